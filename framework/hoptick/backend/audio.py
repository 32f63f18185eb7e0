"""Plays files through pygame's mixer, as the `Speakers` of `app/mixing.py`."""

from __future__ import annotations

import contextlib
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar
from weakref import WeakSet, WeakValueDictionary

import pygame

from hoptick.backend.samples import Samples, decodes_in_pieces
from hoptick.caching import MEGABYTE, ByteCache
from hoptick.scene.media import sound_length

Gains = tuple[float, float]

_RATE = 44_100
_CHANNELS, _SAMPLE_BYTES = 2, 2
_BUFFER_SAMPLES = 512
_VOICES = 32
_CACHE_BYTES = 32 * MEGABYTE  # about three minutes
_PITCH_DIGITS = 2
_LONGEST_DECODE_SECONDS = 30  # SDL silences all sound while it decodes a compressed file.


class _ChannelVoice:
    """A sound on one of the mixer's channels."""

    _newest: ClassVar[WeakValueDictionary[int, _ChannelVoice]] = WeakValueDictionary()
    """The voice that each channel was last given to."""

    def __init__(
        self, channel: pygame.mixer.Channel, samples: Samples, loop: bool, gains: Gains
    ) -> None:
        self._channel, self._samples, self._newest[channel.id] = channel, samples, self
        self.adjust(gains, False)  # Otherwise the first buffer might be mixed at full volume.
        channel.play(samples.sound, -1 if loop else 0)
        self.adjust(gains, False)

    @property
    def is_over(self) -> bool:
        is_taken = self._newest.get(self._channel.id) is not self
        return is_taken or self._channel.get_sound() is not self._samples.sound

    def adjust(self, gains: Gains, paused: bool) -> None:
        if (pygame.mixer.get_init() or (0, 0, 0))[2] == 1:  # SDL ignores a pair in mono.
            self._channel.set_volume(max(gains))
        else:
            self._channel.set_volume(*gains)
        if paused:
            self._channel.pause()
        else:
            self._channel.unpause()

    def stop(self) -> None:
        if not self.is_over:
            self._channel.stop()


class _StreamVoice:
    """The one tune that SDL can decode as it plays."""

    is_over = False

    def __init__(self, path: Path, gains: Gains) -> None:
        pygame.mixer.music.load(path)
        self.adjust(gains, False)
        pygame.mixer.music.play(loops=-1)

    def adjust(self, gains: Gains, paused: bool) -> None:
        pygame.mixer.music.set_volume(gains[0])

    def stop(self) -> None:
        pygame.mixer.music.stop()


class Audio:
    """The audio device. If there is none, `audible` is False, and nothing may be started."""

    _mixer_users: ClassVar[set[Audio]] = set()
    """Those that share a mixer that we opened. The last one to close also closes the mixer."""

    def __init__(self, *, silent: bool = False) -> None:
        """A mixer that the program has opened already is shared, and left open."""
        self._cache = ByteCache[tuple[Path, float, bool], Samples](
            _CACHE_BYTES, lambda samples: samples.size
        )
        self._in_use = WeakValueDictionary[tuple[Path, float, bool], Samples]()
        self._loaded = WeakSet[Samples]()
        self._streamed: dict[Path, bool] = {}
        self._voices = WeakSet[_ChannelVoice | _StreamVoice]()
        try:
            if not silent and pygame.mixer.get_init() is None:
                bits = -8 * _SAMPLE_BYTES
                with _silenced_stderr():
                    pygame.mixer.init(_RATE, bits, _CHANNELS, _BUFFER_SAMPLES, allowedchanges=0)
                pygame.mixer.set_num_channels(_VOICES)
                Audio._mixer_users = {self}
            elif not silent and Audio._mixer_users:
                Audio._mixer_users.add(self)
            self.audible = not silent
        except (pygame.error, NotImplementedError):
            self.audible = False

    def start(self, path: Path, pitch: float, loop: bool, gains: Gains) -> _ChannelVoice | None:
        samples = self._load(path, pitch, loop)
        channel: pygame.mixer.Channel | None = pygame.mixer.find_channel()
        if channel is None:
            return None
        self._voices.add(voice := _ChannelVoice(channel, samples, loop, gains))
        return voice

    def is_streamed(self, path: Path) -> bool:
        if path not in self._streamed:
            is_long = (sound_length(path) or math.inf) > _LONGEST_DECODE_SECONDS
            self._streamed[path] = is_long and not decodes_in_pieces(path)
        return self._streamed[path]

    def stream(self, path: Path, gains: Gains) -> _ChannelVoice | _StreamVoice | None:
        try:
            self._voices.add(voice := _StreamVoice(path, gains))
        except (OSError, pygame.error):  # SDL loads some formats that it cannot stream, like ADPCM.
            return self.start(path, 1, True, gains)
        return voice

    def peak(self, path: Path, pitch: float, loop: bool, start: float, end: float) -> float:
        return self._load(path, pitch, loop).peak(start, end)

    def forget(self) -> None:
        """Empty the cache, so that changed sound files are read again."""
        self._cache.clear()
        self._in_use.clear()
        self._streamed.clear()

    def close(self) -> None:
        self.forget()
        for samples in self._loaded:
            samples.stop_decoding()
        is_last = Audio._mixer_users == {self}
        Audio._mixer_users.discard(self)
        if self.audible and pygame.mixer.get_init():
            for voice in self._voices:
                voice.stop()
            if is_last:
                pygame.mixer.quit()
        self.audible = False

    def _load(self, path: Path, pitch: float, loop: bool) -> Samples:
        key = path, round(pitch, _PITCH_DIGITS), loop
        # What is playing is never decoded again, even if it has been pushed out of the cache.
        samples = self._in_use.get(key) or self._cache.fetch(key, lambda _: Samples(*key))
        self._in_use[key] = samples
        self._loaded.add(samples)
        return samples


@contextlib.contextmanager
def _silenced_stderr() -> Iterator[None]:
    """With no sound card, ALSA writes a screenful of complaints straight to descriptor 2."""
    with contextlib.ExitStack() as stack:
        if sys.platform == "linux" and sys.__stderr__ is not None:
            saved_stderr = os.dup(2)
            stack.callback(os.close, saved_stderr)
            stack.callback(os.dup2, saved_stderr, 2)
            os.dup2(stack.enter_context(Path(os.devnull).open("wb")).fileno(), 2)
        yield
