"""Sound effects and music. With no audio device, all of it is silent."""

import contextlib
import io
import os
import struct
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import ClassVar

import pygame

from hoptick.caching import MEGABYTE, ByteCache
from hoptick.errors import GameError
from hoptick.scene import Sound

_RATE = 44_100
_CHANNELS, _SAMPLE_BYTES = 2, 2
_BUFFER_SAMPLES = 512
_VOICES = 32
_CACHE_BYTES = 32 * MEGABYTE  # about three minutes
_PITCH_DIGITS = 2
_WAV_ENCODINGS = {8: 1, -16: 1, 32: 3, -32: 3}  # by the mixer's sample size: 1 is PCM, 3 is float


def _size_in_bytes(sound: pygame.mixer.Sound) -> int:
    return round(sound.get_length() * _RATE) * _CHANNELS * _SAMPLE_BYTES


class Audio:
    """Plays sounds and music through pygame's mixer."""

    _mixer_users: ClassVar[set["Audio"]] = set()
    """Those that share a mixer that we opened. The last one to close also closes the mixer."""

    def __init__(self, *, silent: bool = False) -> None:
        """A mixer that the program has opened already is shared, and left open."""
        self.sound_volume = 1.0
        self._music_volume = 1.0
        self._music_path: Path | None = None
        self._cache = ByteCache[tuple[Path, float], pygame.mixer.Sound](
            _CACHE_BYTES, _size_in_bytes
        )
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

    @property
    def music_volume(self) -> float:
        """The volume of music, from 0 to 1."""
        return self._music_volume

    @music_volume.setter
    def music_volume(self, volume: float) -> None:
        self._music_volume = volume
        if self.audible and self._music_path is not None:
            pygame.mixer.music.set_volume(_clamped(volume))

    def play(self, sounds: Iterable[Sound]) -> None:
        """Start the sounds of one tick. Equal ones play once, since they would only be louder."""
        if self.audible and self.sound_volume > 0:
            for _, path, pitch, volume in tuple(dict.fromkeys(sounds))[:_VOICES]:
                channel = pygame.mixer.find_channel(True)
                channel.play(self._load(path, round(pitch, _PITCH_DIGITS)))
                channel.set_volume(_clamped(volume * self.sound_volume))

    def music(self, path: Path | None) -> None:
        """Loop the music in this file, or stop it for None. Music that is already on continues."""
        if self.audible and path != self._music_path:
            self._music_path = path
            pygame.mixer.music.stop()
            if path is not None:
                try:
                    _load_music(path)
                except (OSError, pygame.error) as error:
                    raise _unreadable(path, error) from None
                pygame.mixer.music.set_volume(_clamped(self._music_volume))
                pygame.mixer.music.play(loops=-1)

    def forget(self) -> None:
        """Empty the cache, so that changed sound files are read again."""
        self._cache.clear()

    def close(self) -> None:
        self.forget()
        is_last = Audio._mixer_users == {self}
        Audio._mixer_users.discard(self)
        if self.audible and pygame.mixer.get_init():
            self.music(None)
            if is_last:
                pygame.mixer.quit()
        self.audible = False

    def _load(self, path: Path, pitch: float) -> pygame.mixer.Sound:
        return self._cache.fetch((path, pitch), lambda key: self._read(*key))

    def _read(self, path: Path, pitch: float) -> pygame.mixer.Sound:
        try:
            return pygame.mixer.Sound(path if pitch == 1 else _as_wav(self._load(path, 1), pitch))
        except (OSError, pygame.error) as error:
            raise _unreadable(path, error) from None


def _load_music(path: Path) -> None:
    """SDL streams fewer formats than it loads whole, so decode the others, such as ADPCM, first."""
    try:
        pygame.mixer.music.load(path)
    except pygame.error:
        pygame.mixer.music.load(_as_wav(pygame.mixer.Sound(path), 1), "wav")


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


def _as_wav(sound: pygame.mixer.Sound, pitch: float) -> io.BytesIO:
    """Make a WAV file of a sound, with its sample rate multiplied by `pitch`.

    SDL resamples the file as it loads it, which changes the pitch.
    """
    rate, bits, channels = pygame.mixer.get_init() or (0, 0, 0)
    if bits not in _WAV_ENCODINGS:
        raise pygame.error("it needs the mixer opened with size=-16")
    rate, frame, samples = round(rate * pitch), channels * abs(bits) // 8, sound.get_raw()
    form = _WAV_ENCODINGS[bits], channels, rate, rate * frame, frame, abs(bits)
    head = struct.pack("<8sIHHIIHH4sI", b"WAVEfmt ", 16, *form, b"data", len(samples))
    return io.BytesIO(b"RIFF" + struct.pack("<I", len(head) + len(samples)) + head + samples)


def _clamped(volume: float) -> float:
    return min(max(volume, 0), 1)


def _unreadable(path: Path, error: Exception) -> GameError:
    return GameError(f"{path}: cannot read this sound ({error}); save it as WAV or OGG")
