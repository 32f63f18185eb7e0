"""Decides what is heard and how loud: voices, panning, pauses, cross-fades and the limiter.

It needs no pygame. A back end only has to be a `Speakers`, which starts files at given volumes.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from hoptick.scene import Scene, Sound, SoundHandle
from hoptick.scene.camera import turn
from hoptick.scene.sounds import Started
from hoptick.waits import to_ticks

Gains = tuple[float, float]
"""The volumes of the left and the right speaker, from 0 to 1."""

_MAX_LOOPS = 16  # Only the loudest are heard, which leaves voices for other sounds.
_EDGE_PAN = 0.6  # How much the far speaker loses, for a sound at the side of the view.
_CEILING = 0.98
_LOOK_AROUND_SECONDS = 0.1
_RECOVERY_SECONDS = 0.5


class Voice(Protocol):
    """One file that a back end is playing."""

    @property
    def is_over(self) -> bool: ...

    def adjust(self, gains: Gains, paused: bool) -> None: ...

    def stop(self) -> None: ...


class Speakers(Protocol):
    """All that the mixer asks of a back end."""

    audible: bool

    def start(self, path: Path, pitch: float, loop: bool, gains: Gains) -> Voice | None:
        """Start a sound, or return None if every voice is in use."""

    def is_streamed(self, path: Path) -> bool:
        """Return whether a tune must be streamed, which only one can be at a time."""

    def stream(self, path: Path, gains: Gains) -> Voice | None:
        """Start a streamed tune, which loops."""

    def peak(self, path: Path, pitch: float, loop: bool, start: float, end: float) -> float:
        """Return the largest sample, from 0 to 1, between two times in seconds."""


@dataclass(eq=False)
class _Track:
    """A sound or a tune that is heard, or is about to be."""

    path: Path
    pitch: float = 1
    loop: bool = True
    voice: Voice | None = None
    gains: Gains = (0, 0)
    seconds: float = 0
    """How long it has played."""
    paused: bool = False
    pauses: bool = True
    """This is False for a sound that began during the present pause, which is meant to be heard."""
    streamed: bool = False
    level: float = 0
    """How far a tune has faded in, from 0 to 1."""
    volume: float = 1
    """The `music_volume` of a tune's scene."""

    def stop(self) -> None:
        if self.voice is not None:
            self.voice.stop()


class Mixer:
    """Makes the speakers follow the scenes, once a frame."""

    def __init__(self, speakers: Speakers) -> None:
        self._speakers = speakers
        self._sounds: dict[SoundHandle, _Track] = {}
        self._tunes: dict[Path, _Track] = {}
        self._music_scene: Scene | None = None
        self._last_wanted: Path | None = None
        self._limit = 1.0

    def follow_sounds(
        self, new: Iterable[Sound], scenes: Sequence[Scene], paused: Sequence[Scene], volume: float
    ) -> None:
        """Take up the `new` sounds and the loops of the `scenes`, and drop the ended ones."""
        loops = [each for scene in scenes for each in scene._loops if not each._is_stopped]
        loops = sorted(loops, key=_loudness, reverse=True)[:_MAX_LOOPS]
        loops = [each for each in loops if _loudness(each)]
        # Equal sounds that begin together play once, since more would only be louder.
        shots: dict[Sound, SoundHandle] = {}
        for sound in new:
            if isinstance(sound, Started) and not (sound.handle._loop or sound.handle._is_stopped):
                shots[sound] = max(shots.get(sound, sound.handle), sound.handle, key=_loudness)
        for handle in (*loops, *shots.values()):
            if handle not in self._sounds and any(_placed(handle)):
                _, path, pitch, _ = handle._sound
                self._sounds[handle] = _Track(path, pitch, handle._loop, pauses=handle._loop)
        for handle, track in tuple(self._sounds.items()):
            if (
                handle._is_stopped
                or (track.loop and handle not in loops)
                or (track.paused and handle._scene not in scenes)
                or (track.voice is not None and track.voice.is_over)
            ):
                self._sounds.pop(handle).stop()
                continue
            track.paused = handle._scene in paused and track.pauses
            track.pauses = track.pauses or handle._scene not in paused
            level, (left, right) = min(handle._level * volume, 1), _placed(handle)
            track.gains = level * left, level * right

    def follow_music(self, scenes: Sequence[Scene], seconds: float, volume: float) -> None:
        """Fade toward the music of the frontmost scene that has any."""
        front = next((scene for scene in reversed(scenes) if scene.music), None)
        self._music_scene = scene = front or (self._music_scene if self._tunes else None)
        if scene is None:
            return
        rate, tunes = scene._scheduler.rate, self._tunes
        fade = to_ticks(scene.music_fade, rate) / rate
        step = seconds / fade if fade else 1
        wanted = None if front is None else front.music_path
        if wanted is not None and wanted not in tunes:
            streamed = self._speakers.is_streamed(wanted)
            if streamed and any(each.streamed for each in tunes.values()):
                step *= 2  # The old tune has to go first, in half the time.
            else:
                is_first = not tunes and self._last_wanted != wanted
                tunes[wanted] = _Track(wanted, streamed=streamed, level=float(is_first))
        for path, tune in tuple(tunes.items()):
            if path == wanted:
                tune.level, tune.volume = min(tune.level + step, 1), scene.music_volume
            else:
                tune.level -= step
                if tune.level <= 0:
                    tunes.pop(path).stop()
            # With this curve, two tunes that cross are together as loud as one.
            gain = math.sin(tune.level * math.pi / 2) * min(tune.volume * volume, 1)
            tune.gains = gain, gain
        self._last_wanted = wanted

    def play(self, seconds: float) -> None:
        """Tell the speakers, with all turned down as far as is needed for the sum not to clip."""
        for track in (*self._tunes.values(), *self._sounds.values()):
            track.seconds += seconds if track.voice and not track.paused else 0
        try:
            self._play(seconds)
        finally:  # A sound that got no voice, or could not be read, must not start late.
            self._sounds = {key: track for key, track in self._sounds.items() if track.voice}

    def _play(self, seconds: float) -> None:
        tracks = [*self._tunes.values(), *self._sounds.values()]
        peaks = [(track.gains, self._peak(track)) for track in tracks if not track.paused]
        loudest = max(sum(gains[side] * peak for gains, peak in peaks) for side in (0, 1))
        most = _CEILING / loudest if loudest > 1 else 1
        self._limit = min(self._limit + seconds / _RECOVERY_SECONDS, most)
        for track in sorted(tracks, key=lambda each: each.voice is None):  # Make room first.
            gains = max(track.gains[0], 0) * self._limit, max(track.gains[1], 0) * self._limit
            if track.voice is not None:
                track.voice.adjust(gains, track.paused)
            elif track.streamed:
                track.voice = self._speakers.stream(track.path, gains)
            elif not track.paused:
                track.voice = self._start(track, gains)

    def _start(self, track: _Track, gains: Gains) -> Voice | None:
        """Start a track, in place of the oldest sound that is no loop if no voice is free."""
        voice = self._speakers.start(track.path, track.pitch, track.loop, gains)
        if voice is None:
            for handle, old in self._sounds.items():
                if old.voice is not None and not old.loop:
                    self._sounds.pop(handle).stop()
                    return self._speakers.start(track.path, track.pitch, track.loop, gains)
        return voice

    def _peak(self, track: _Track) -> float:
        if track.streamed:
            return 1
        start, end = track.seconds - _LOOK_AROUND_SECONDS, track.seconds + _LOOK_AROUND_SECONDS
        return self._speakers.peak(track.path, track.pitch, track.loop, max(start, 0), end)


def _loudness(handle: SoundHandle) -> float:
    return handle._level * max(_placed(handle))


def _placed(handle: SoundHandle) -> Gains:
    """Return what a sound's place does to its volume, in the view in which it is loudest."""
    if handle._source is None:
        return 1, 1
    anchor, scene = handle._source.anchor, handle._scene
    heard: list[Gains] = [(0, 0)]
    for camera in [view.camera for view in scene._views if view.visible] or [scene.camera]:
        width, height = (side / camera.zoom for side in camera.view)
        x, y = turn(anchor._x - camera.x, anchor._y - camera.y, -camera.angle)
        outside = math.hypot(max(abs(x) - width / 2, 0), max(abs(y) - height / 2, 0))
        gain, pan = max(1 - outside / width, 0) ** 2, _EDGE_PAN * x / (width / 2)
        heard.append((gain * min(max(1 - pan, 0), 1), gain * min(max(1 + pan, 0), 1)))
    return max(heard, key=max)
