"""Plays files through the page's Web Audio, as the `Speakers` of `app/mixing.py`."""

import math
from pathlib import Path
from typing import Any

from hoptick.app.mixing import Gains
from hoptick.caching import MEGABYTE, ByteCache
from hoptick.scene.media import sound_length
from hoptick.web.manifest import place_of

_VOICES = 32
_DECODED_BYTES_A_SECOND = 48_000 * 2 * 4
_CACHE_BYTES = 32 * MEGABYTE
_LONGEST_DECODE_SECONDS = 75  # A streamed tune takes no memory, but has a gap where it loops.


class _Voice:
    def __init__(self, voice: Any, gains: Gains) -> None:
        self._voice = voice
        self._told: object = None
        self.adjust(gains, False)

    @property
    def is_over(self) -> bool:
        return bool(self._voice.over)

    def adjust(self, gains: Gains, paused: bool) -> None:
        if self._told != (gains, paused):
            self._told = gains, paused
            self._voice.adjust(*gains, paused)

    def stop(self) -> None:
        self._voice.stop()


class WebSpeakers:
    """`sound` is the module `page/sound.js`."""

    def __init__(self, sound: Any) -> None:
        self._sound = sound
        self.audible = False
        """A browser allows no sound until the player has pressed something."""
        self._lengths: dict[Path, float] = {}
        self._decoded = ByteCache[Path, tuple[Any, float]](
            _CACHE_BYTES,
            lambda each: round(min(each[1] * _DECODED_BYTES_A_SECOND, _CACHE_BYTES / 2)),
        )
        self._voices: list[_Voice] = []

    def start(self, path: Path, pitch: float, loop: bool, gains: Gains) -> _Voice | None:
        self._voices = [voice for voice in self._voices if not voice.is_over]
        if len(self._voices) >= _VOICES:
            return None
        self._voices.append(voice := _Voice(self._load(path).play(pitch, loop), gains))
        return voice

    def is_streamed(self, path: Path) -> bool:
        return (self._length(path) or math.inf) > _LONGEST_DECODE_SECONDS

    def stream(self, path: Path, gains: Gains) -> _Voice:
        return _Voice(self._sound.stream(place_of(path)), gains)

    def peak(self, path: Path, pitch: float, loop: bool, start: float, end: float) -> float:
        return float(self._load(path).peak(start * pitch, end * pitch))

    def _length(self, path: Path) -> float:
        if path not in self._lengths:
            self._lengths[path] = sound_length(path) or 0
        return self._lengths[path]

    def _load(self, path: Path) -> Any:
        return self._decoded.fetch(
            path, lambda _: (self._sound.decode(place_of(path)), self._length(path))
        )[0]
