"""Sounds as a game sees them, in game time. `app/mixing.py` decides what is heard."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from hoptick.errors import GameError
from hoptick.scheduler import Waker
from hoptick.waits import Condition, Duration, Steps, Wait, condition, to_ticks

if TYPE_CHECKING:
    from hoptick.scene.scene import Scene
    from hoptick.scene.visual import Anchor

_LOWEST_PITCH, _HIGHEST_PITCH = 1 / 8, 8


class Sound(NamedTuple):
    """A sound that began on this tick, as `scene.sounds` lists it."""

    name: str | Path
    """The name that it was played by."""
    path: Path
    """The file that the name led to."""
    pitch: float = 1
    """Its pitch: 2 is an octave higher and half as long."""
    volume: float = 1
    """Its volume: 1 is as it was recorded."""


class Started(Sound):
    """A `Sound` that also leads to its handle."""

    handle: SoundHandle


class Source(NamedTuple):
    """The entity that a sound comes from."""

    anchor: Anchor
    has_ended: Callable[[], bool]


class _Fade(NamedTuple):
    """A level that moves evenly from `start` to `goal` between two ticks."""

    start: float
    goal: float
    first: float = 0
    last: float = 0

    def at(self, tick: int) -> float:
        if tick >= self.last:
            return self.goal
        return self.start + (self.goal - self.start) * (tick - self.first) / (
            self.last - self.first
        )


def checked_volume(volume: float, what: object) -> float:
    """Return a volume, or raise `GameError` if it is not a number of 0 or more."""
    if not (hasattr(volume, "__float__") and 0 <= volume < math.inf):
        raise GameError(f"{what}: volume must be 0 or more, not {volume!r}")
    return volume


class SoundHandle(Wait[None]):
    """A sound that `play_sound` has started.

        with engine.play_sound("hum.wav", loop=True) as hum:
            await hum.fade_to(0.2, 3)
        await world.play_sound("bell.wav")

    Awaiting it waits for the sound's end, and as a `with` block it stops the sound when the block
    ends. It counts game time, so it behaves the same with no audio device.
    """

    __slots__ = ("_loop", "_out", "_scene", "_since", "_sound", "_source", "_volume")

    def __init__(self, scene: Scene, sound: Sound, loop: bool, source: Source | None) -> None:
        name, _, pitch, volume = sound
        if not (hasattr(pitch, "__float__") and _LOWEST_PITCH <= pitch <= _HIGHEST_PITCH):
            raise GameError(f"{name}: pitch goes from 1/8 to {_HIGHEST_PITCH}, not {pitch!r}")
        self._scene, self._sound, self._loop, self._source = scene, sound, loop, source
        self._since = self._now
        self._out: _Fade | None = None
        self.volume = volume

    @property
    def volume(self) -> float:
        """Its volume, where 1 is as it was recorded. Setting less than 0 raises `GameError`."""
        return self._volume.at(self._now)

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = _Fade(volume, checked_volume(volume, self._sound.name))

    @property
    def playing(self) -> Condition:
        """A condition that holds until the sound is over or has been stopped.

        Testing it raises `GameError` for a file that does not tell its length, such as MIDI.
        """
        return condition(self._is_playing, f"{self._sound.name} playing")

    def fade_to(self, volume: float, duration: Duration) -> Wait[None]:
        """Move `volume` evenly to a new value over `duration` seconds.

        The wait, which need not be awaited, ends with the fade, or when the volume is set again.
        """
        checked_volume(volume, self._sound.name)
        self._volume = fade = self._fade(self.volume, volume, duration)
        return condition(lambda: self._volume is not fade or self._now >= fade.last, "a fade")

    def stop(self, fade: Duration = 0) -> None:
        """Stop the sound, after fading it out for `fade` seconds. The earliest stop counts."""
        out = self._fade(1 if self._out is None else self._out.at(self._now), 0, fade)
        if self._out is None or out.last < self._out.last:
            self._out = out

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._out is None:  # A fade that the block has begun may finish.
            self.stop()

    @property
    def _now(self) -> int:
        return self._scene._scheduler.tick

    @property
    def _level(self) -> float:
        """Its volume, with the fade of a `stop`."""
        return self.volume * (1 if self._out is None else self._out.at(self._now))

    @property
    def _is_stopped(self) -> bool:
        closed = self._scene._scheduler.closed
        if self._out is not None and (closed or self._now >= self._out.last):
            return True
        return self._loop and (closed or (self._source is not None and self._source.has_ended()))

    def _fade(self, start: float, goal: float, duration: Duration) -> _Fade:
        last = self._now + to_ticks(duration, self._scene._scheduler.rate)
        return _Fade(start, goal, self._now, last)

    def _is_playing(self) -> bool:
        if self._is_stopped or self._loop:
            return not self._is_stopped
        _, path, pitch, _ = self._sound
        if (length := self._scene._assets._sound_length(path)) is None:
            raise GameError(
                f"{path}: cannot tell how long it is; save it as OGG or uncompressed WAV"
            )
        return self._now < self._since + to_ticks(length / pitch, self._scene._scheduler.rate)

    def _watch(self, waker: Waker) -> Steps[None]:
        return (~self.playing)._watch(waker)

    def __str__(self) -> str:
        return f"the end of {self._sound.name}"
