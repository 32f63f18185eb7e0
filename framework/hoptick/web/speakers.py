"""Plays files through the page's Web Audio, as the `Speakers` of `app/mixing.py`."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from hoptick.app.mixing import Gains
from hoptick.caching import MEGABYTE, ByteCache
from hoptick.scene.media import sound_length
from hoptick.web.manifest import place_of

_VOICES = 32
_DECODED_BYTES_A_SECOND = 48_000 * 2 * 4
_CACHE_BYTES = 12 * MEGABYTE
_LONGEST_DECODE_SECONDS = 75  # A streamed tune takes no memory, but has a gap where it loops.


@dataclass
class _Sound:
    decoded: Any
    weight: int


class _Voice:
    def __init__(self, voice: Any, gains: Gains, sound: _Sound | None = None) -> None:
        self._voice, self._sound = voice, sound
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
        self._cache = ByteCache[Path, _Sound](_CACHE_BYTES, lambda sound: sound.weight)
        self._in_use = WeakValueDictionary[Path, _Sound]()
        self._voices: list[_Voice] = []

    def start(self, path: Path, pitch: float, loop: bool, gains: Gains) -> _Voice | None:
        self._voices = [voice for voice in self._voices if not voice.is_over]
        if len(self._voices) >= _VOICES:
            return None
        sound = self._load(path)
        self._voices.append(voice := _Voice(sound.decoded.play(pitch, loop), gains, sound))
        return voice

    def is_streamed(self, path: Path) -> bool:
        return (self._length(path) or math.inf) > _LONGEST_DECODE_SECONDS

    def stream(self, path: Path, gains: Gains) -> _Voice:
        return _Voice(self._sound.stream(place_of(path)), gains)

    def peak(self, path: Path, pitch: float, loop: bool, start: float, end: float) -> float:
        return float(self._load(path).decoded.peak(start * pitch, end * pitch))

    def _length(self, path: Path) -> float:
        if path not in self._lengths:
            self._lengths[path] = sound_length(path) or 0
        return self._lengths[path]

    def _load(self, path: Path) -> _Sound:
        def decode(path: Path) -> _Sound:
            weight = round(self._length(path) * _DECODED_BYTES_A_SECOND)
            return _Sound(self._sound.decode(place_of(path)), weight)

        # What is playing is never decoded again, even if it has been pushed out of the cache.
        sound = self._in_use[path] = self._in_use.get(path) or self._cache.fetch(path, decode)
        return sound
