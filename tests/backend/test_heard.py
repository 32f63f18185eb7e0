"""What the mixer really puts out, captured with SDL's disk driver."""

import itertools
import math
import time
import wave
from array import array
from pathlib import Path

import pygame
import pytest

from hoptick import Entity, Game, Level
from hoptick.backend import audio, samples
from hoptick.hosting import Embedded

RATE, TICK = 44_100, 1 / 60
BUFFER = 512
TONES = Path(__file__).parent / "tones"  # cosines at half volume, encoded with libsndfile


def write_tone(path, hertz, seconds=1.0, level=0.5, rate=RATE):
    """A cosine, so that it is at its loudest where it loops."""
    cycle = [math.cos(math.tau * hertz * n / rate) for n in range(round(seconds * rate))]
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(array("h", [round(32767 * level * each) for each in cycle]).tobytes())


class Studio:
    """A game whose sound goes to a file."""

    def __init__(self, guest, output):
        self.guest, self.world, self._output = guest, guest.world, output
        guest.app.sound_volume = guest.app.music_volume = 1

    def _frames(self):
        return self._output.stat().st_size // 4

    def listen(self, frames=4410, ticks=1):
        """Step, and return the left and right samples, from -1 to 1, that come out after that."""
        for _ in range(ticks):
            self.guest.update(TICK)
        start = self._frames() + 8 * BUFFER  # Some earlier samples have yet to be written.
        return self.between(start, start + frames)

    def between(self, start, end):
        limit = time.monotonic() + 20
        while self._frames() < end:
            assert time.monotonic() < limit
            time.sleep(0.002)
        samples = array("h", self._output.read_bytes()[4 * start : 4 * end])
        return [[each / 32768 for each in samples[side::2]] for side in (0, 1)]


@pytest.fixture
def studio(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "out.raw"))
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "3")
    pygame.mixer.quit()
    write_tone(tmp_path / "low.wav", 400, 4)
    write_tone(tmp_path / "high.wav", 1000)
    with Embedded(Game(Level(), assets=tmp_path), saves=False) as guest:
        guest.update(TICK)
        yield Studio(guest, tmp_path / "out.raw")


def level(samples, hertz):
    """The amplitude of one frequency."""
    turns = [math.tau * hertz * n / RATE for n in range(len(samples))]
    parts = (
        sum(s * f(t) for s, t in zip(samples, turns, strict=True)) for f in (math.sin, math.cos)
    )
    return 2 * math.hypot(*parts) / len(samples)


def near(value):
    return pytest.approx(value, abs=0.012)


def test_an_entitys_loop_is_panned_softened_by_distance_and_ends_with_it(studio):
    source = studio.world.spawn(Entity, (480, 270))
    source.play_sound("low.wav", loop=True)
    places = {480: (0.5, 0.5), 0: (0.5, 0.2), 960: (0.2, 0.5), 1440: (0, 0.125), 2000: (0, 0)}
    for source.x, (left, right) in [*places.items(), (480, (0.5, 0.5))]:
        assert [level(side, 400) for side in studio.listen()] == [near(left), near(right)]
    source.end()
    assert not any(studio.listen()[0])


@pytest.mark.parametrize("pitch", [0.5, 1, 1.5])
def test_pitch_moves_the_frequency(studio, pitch):
    studio.world.play_sound("high.wav", pitch=pitch, loop=True)
    assert level(studio.listen()[0], 1000 * pitch) == near(0.5)


def test_fades_are_even_and_a_stop_ends_in_silence(studio):
    hum = studio.world.play_sound("low.wav", loop=True)
    hum.fade_to(0.2, 1)
    assert [level(studio.listen(ticks=30)[0], 400) for _ in "123"] == [*map(near, (0.3, 0.1, 0.1))]
    hum.stop(fade=1)
    assert [level(studio.listen(ticks=30)[0], 400) for _ in "12"] == [near(0.05), 0]


@pytest.mark.parametrize(("rate", "pitch"), [(RATE, 1), (22_050, 1), (48_000, 1), (22_050, 0.8)])
@pytest.mark.parametrize("as_music", [False, True])
def test_a_loop_has_no_click_at_its_seam(studio, tmp_path, rate, pitch, as_music):
    write_tone(tmp_path / "short.wav", 200, 0.1, rate=rate)
    if as_music:
        studio.world.scene.music = "short.wav"
    else:
        studio.world.play_sound("short.wav", pitch=pitch, loop=True)
    left = studio.listen(12_000)[0]
    steepest = 0.5 * math.tau * 200 / RATE
    assert max(left) == near(0.5)
    assert max(abs(a - b) for a, b in itertools.pairwise(left)) < 1.1 * steepest


def test_a_crowd_of_loud_sounds_does_not_clip_and_the_volume_comes_back(studio, tmp_path):
    write_tone(tmp_path / "loud.wav", 300, level=0.95)
    studio.world.scene.music = "low.wav"
    studio.listen()
    start = studio._frames()
    crowd = [studio.world.play_sound("loud.wav", pitch=1 + n / 50, loop=n < 4) for n in range(40)]
    studio.listen()
    assert 0.2 < max(map(abs, studio.between(start, studio._frames())[0])) < 0.999
    for each in crowd:
        each.stop()
    assert level(studio.listen(ticks=40)[0], 400) == near(0.5)


def test_a_quiet_sound_is_quiet_from_its_first_sample_and_equal_ones_play_once(studio):
    for _ in range(3):
        studio.world.play_sound("low.wav", volume=0.2)
    studio.listen()
    assert max(studio.between(0, studio._frames())[0]) == near(0.1)


def test_sounds_pause_with_their_world_and_music_and_menus_go_on(studio):
    studio.world.play_sound("low.wav")
    studio.guest.update(TICK)
    studio.world.paused = True
    assert not any(studio.listen()[0])
    studio.guest.app.ui.play_sound("high.wav", loop=True, volume=0.5)
    studio.world.scene.music = "high.wav"
    assert max(studio.listen()[0]) > 0.2
    studio.world.paused = False
    assert level(studio.listen()[0], 400) > 0.3


def test_music_cross_fades_and_has_a_volume_of_its_own(studio):
    def tunes(ticks):
        left = studio.listen(ticks=ticks)[0]
        return [level(left, 400), level(left, 1000)]

    scene = studio.world.scene
    scene.music = "low.wav"
    assert tunes(1) == [near(0.5), near(0)]
    scene.music = "high.wav"
    assert tunes(30) == [near(0.354), near(0.354)]
    assert tunes(31) == [near(0), near(0.5)]
    scene.music_volume, studio.guest.app.music_volume = 0.5, 0.8
    assert tunes(1) == [near(0), near(0.2)]
    scene.music = None
    assert tunes(30) == [near(0), near(0.141)]
    assert tunes(31) == [0, 0]


def test_long_compressed_tunes_cross_fade_too(studio):
    scene = studio.world.scene
    scene.music = TONES / "400 Hz for 40 s.ogg"
    assert level(studio.listen()[0], 400) == near(0.5)
    scene.music = TONES / "1000 Hz for 40 s.ogg"
    left = studio.listen(ticks=30)[0]
    assert [level(left, 400), level(left, 1000)] == [near(0.354), near(0.354)]


@pytest.mark.parametrize("name", ["200 Hz at 22050.ogg", "200 Hz at 48000.flac"])
def test_a_compressed_loop_has_no_click_between_its_seconds_or_at_its_seam(studio, name):
    loop = samples.Samples(TONES / name, 1, loop=True)
    loop._decoder.join()
    left = [each / 32768 for each in array("h", loop.sound.get_raw() * 2)[::2]]
    assert len(left) == 2 * 2.5 * RATE
    assert min(max(left[start : start + 441]) for start in range(0, len(left), 441)) > 0.45
    assert max(abs(a - b) for a, b in itertools.pairwise(left)) < 1.3 * 0.5 * math.tau * 200 / RATE


def test_of_two_streamed_tunes_one_fades_out_and_then_the_other_in(studio, tmp_path, monkeypatch):
    monkeypatch.setattr(audio, "_LONGEST_DECODE_SECONDS", 0.5)
    monkeypatch.setattr(samples, "LONGEST_SECONDS", 0.5)
    for name in "low", "high":
        (tmp_path / f"{name}.wav").rename(tmp_path / f"{name}.tune")
    studio.world.scene.music = "low.tune"
    assert level(studio.listen()[0], 400) == near(0.5)
    studio.world.scene.music = "high.tune"
    assert level(studio.listen(ticks=15)[0], 400) == near(0.354)
    assert 0 < level(studio.listen(ticks=25)[0], 1000) < 0.3
    assert level(studio.listen(ticks=60)[0], 1000) == near(0.5)


def test_a_level_that_closes_stops_its_loops_and_lets_other_sounds_finish(studio):
    studio.world.play_sound("high.wav", loop=True)
    studio.world.play_sound("low.wav")
    studio.guest.update(TICK)
    studio.world.close()
    left = studio.listen()[0]
    assert [level(left, 400), level(left, 1000)] == [near(0.5), near(0)]
