import wave

import pygame
import pytest
from PIL import Image, ImageSequence

from hoptick.backend.audio import Audio
from hoptick.backend.gif import GifWriter
from hoptick.errors import GameError


def frame(x):
    surface = pygame.Surface((40, 20), 0, 32)
    surface.fill((211, 244, 247))
    surface.fill((201, 3, 77), (x, 5, 6, 6))
    return surface


def test_a_gif_shows_each_frame_exactly_for_a_25th_of_a_second(tmp_path):
    places = [0, 4, 4, 4, 30, 0]
    with GifWriter(tmp_path / "run.gif") as gif:
        for x in places:
            gif.add(frame(x))
    shown = []
    with Image.open(tmp_path / "run.gif") as film:
        assert (film.n_frames, film.info["loop"]) == (4, 0)
        for each in ImageSequence.Iterator(film):
            shown += [each.convert("RGB").tobytes()] * (each.info["duration"] // 40)
    assert shown == [pygame.image.tobytes(frame(x), "RGB") for x in places]


def test_a_failed_gif_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "run.gif"
    path.write_text("old")
    with pytest.raises(ZeroDivisionError), GifWriter(path) as gif:
        gif.add(frame(0))
        gif.add(frame(1 / 0))
    with pytest.raises(GameError, match="at least one frame"), GifWriter(path):
        pass
    with pytest.raises(GameError, match="cannot write"), GifWriter(path / "inside.gif"):
        pass
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.fixture
def beep(tmp_path):
    path = tmp_path / "béep.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 22050, 0, "NONE", ""))
        file.writeframes(b"\0\x10" * 22050 * 4)
    return path


@pytest.fixture
def audio(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    audio = Audio()
    yield audio
    audio.close()


@pytest.mark.parametrize("pitch", [0.5, 1, 1.5])
def test_pitch_changes_the_length(audio, beep, pitch):
    audio.start(beep, pitch, False, (1, 1))
    assert pygame.mixer.Channel(0).get_sound().get_length() == pytest.approx(4 / pitch, rel=0.01)


def test_a_damaged_sound_is_named(audio, beep):
    beep.write_text("no sound")
    with pytest.raises(GameError, match="béep"):
        audio.start(beep, 1, False, (1, 1))
    with pytest.raises(GameError, match="béep"):
        audio.stream(beep, (1, 1))


def test_with_no_device_nothing_is_audible(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none such")
    audio = Audio()
    assert not audio.audible and not pygame.mixer.get_init()
    audio.close()


def test_an_error_of_the_callers_is_not_blamed_on_the_gif(tmp_path):
    with pytest.raises(FileNotFoundError), GifWriter(tmp_path / "run.gif"):
        (tmp_path / "missing.png").read_bytes()
    assert not any(tmp_path.iterdir())
