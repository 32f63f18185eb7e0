"""Decodes sound files into the mixer's format, at any pitch and with no click where they loop."""

import contextlib
import io
import math
import struct
import wave
from pathlib import Path
from typing import Any, NamedTuple, cast

import pygame

from hoptick.errors import GameError

_PEAK_BLOCK_SECONDS = 0.05
_SEAM_FRAMES = 64  # This is more than SDL's resampler looks to either side.
_PCM, _FLOAT = 1, 3
_WAV_ENCODINGS = {8: _PCM, -16: _PCM, 32: _FLOAT, -32: _FLOAT}  # by the mixer's sample size


class Samples:
    """A decoded sound at one pitch. A file that cannot be read raises `GameError`."""

    def __init__(self, path: Path, pitch: float, loop: bool) -> None:
        try:
            self.sound = _decoded(path, pitch, loop)
        except (OSError, pygame.error) as error:
            raise GameError(
                f"{path}: cannot read this sound ({error}); save it as WAV or OGG"
            ) from None
        self._bytes = memoryview(cast("Any", self.sound)).cast("B")
        self.size = len(self._bytes)
        self._peaks: dict[int, float] = {}

    def peak(self, start: float, end: float) -> float:
        """Return the largest sample, from 0 to 1, between two times in seconds, as if it looped."""
        length = self.sound.get_length()
        blocks = math.ceil(length / _PEAK_BLOCK_SECONDS) or 1
        first, last = (int(time / (length or math.inf) * blocks) for time in (start, end))
        numbers = range(first, min(last + 1, first + blocks))
        return max(self._block_peak(number % blocks, blocks) for number in numbers)

    def _block_peak(self, number: int, blocks: int) -> float:
        if number not in self._peaks:
            if (pygame.mixer.get_init() or (0, 0))[1] != -16:
                return 1  # A host program has chosen another format.
            values = self._bytes.cast("h")
            part = values[len(values) * number // blocks : len(values) * (number + 1) // blocks]
            self._peaks[number] = max(max(part, default=0), -min(part, default=0)) / 2**15
        return self._peaks[number]


class _Form(NamedTuple):
    encoding: int
    channels: int
    rate: int
    bits: int

    @property
    def frame_bytes(self) -> int:
        return self.channels * self.bits // 8


def _decoded(path: Path, pitch: float, loop: bool) -> pygame.mixer.Sound:
    """Load a sound as if its rate were `pitch` times higher, so that SDL resamples it."""
    rate, bits, channels = pygame.mixer.get_init() or (0, 0, 0)
    own = _Form(_WAV_ENCODINGS.get(bits, 0), channels, rate, abs(bits))
    plain = _plain_wav(path) if loop else None
    if plain is None and pitch == 1:
        return pygame.mixer.Sound(path)
    form, data = plain or (own, pygame.mixer.Sound(path).get_raw())
    if not form.encoding:
        raise pygame.error("it needs the mixer opened with size=-16")
    form = form._replace(rate=round(form.rate * pitch))
    seam = _SEAM_FRAMES * form.frame_bytes
    if not loop or len(data) < seam:
        return _resampled(form, data)
    # SDL takes silence to lie beyond both ends, which would click. So give it the other end there.
    padded = _resampled(form, data[-seam:] + data + data[:seam]).get_raw()
    start, length = (
        round(size / form.frame_bytes * rate / form.rate) * own.frame_bytes
        for size in (seam, len(data))
    )
    return pygame.mixer.Sound(buffer=padded[start : start + length])


def _plain_wav(path: Path) -> tuple[_Form, bytes] | None:
    """Return the samples of an uncompressed WAV file as they are, or None for any other file."""
    with contextlib.suppress(wave.Error, EOFError), wave.open(str(path)) as file:
        form = _Form(_PCM, file.getnchannels(), file.getframerate(), 8 * file.getsampwidth())
        data = file.readframes(file.getnframes())
        return form, data[: len(data) - len(data) % form.frame_bytes]
    return None


def _resampled(form: _Form, data: bytes) -> pygame.mixer.Sound:
    fields = *form[:3], form.rate * form.frame_bytes, form.frame_bytes, form.bits
    head = struct.pack("<8sIHHIIHH4sI", b"WAVEfmt ", 16, *fields, b"data", len(data))
    whole = b"RIFF" + struct.pack("<I", len(head) + len(data)) + head + data
    return pygame.mixer.Sound(io.BytesIO(whole))
