"""Decodes sound files into the mixer's format, at any pitch and with no click where they loop."""

import contextlib
import io
import itertools
import math
import struct
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, cast

import pygame

from hoptick.errors import GameError

LONGEST_SECONDS = 600
"""The length of the longest tune that is kept in memory, at about 10 MB a minute."""

_PEAK_BLOCK_SECONDS = 0.05
_SEAM_FRAMES = 64  # This is more than SDL's resampler looks to either side.
_SECONDS_AT_ONCE = 2  # The rest of a loop is decoded in a thread, while it plays.
_PCM, _FLOAT = 1, 3
_WAV_ENCODINGS = {8: _PCM, -16: _PCM, 32: _FLOAT, -32: _FLOAT}  # by the mixer's sample size


class Samples:
    """A decoded sound at one pitch. A file that cannot be read raises `GameError`."""

    def __init__(self, path: Path, pitch: float, loop: bool) -> None:
        self._decoder: threading.Thread | None = None
        self._is_wanted = True
        try:
            if loop:
                self._start_loop(_opened(path, pitch) or _decoded_by_sdl(path, pitch))
            elif pitch == 1:
                self.sound = pygame.mixer.Sound(path)
            else:
                source = _decoded_by_sdl(path, pitch)
                self.sound = _resampled(source.form, b"".join(source.seconds))
        except (OSError, pygame.error) as error:
            raise GameError(
                f"{path}: cannot read this sound ({error}); save it as WAV or OGG"
            ) from None
        self._bytes = _bytes_of(self.sound)
        self.size = len(self._bytes)
        self._peaks: dict[int, float] = {}

    def _start_loop(self, source: "_Source") -> None:
        own = _mixers_form()
        frames = max(round(source.frames * own.rate / source.form.rate), 1)
        self.sound = pygame.mixer.Sound(buffer=bytes(frames * own.frame_bytes))
        steps = _fill(_bytes_of(self.sound), source)
        if source.frames > _SECONDS_AT_ONCE * source.form.rate:
            self._finish(itertools.islice(steps, _SECONDS_AT_ONCE))
            self._decoder = threading.Thread(target=self._finish, args=[steps], daemon=True)
            self._decoder.start()
        else:
            self._finish(steps)

    def _finish(self, steps: Iterator[None]) -> None:
        for _ in steps:
            if not self._is_wanted:
                return

    def stop_decoding(self) -> None:
        """Leave the rest of a long loop silent. Call this before the mixer is closed."""
        self._is_wanted = False
        if self._decoder is not None:
            self._decoder.join()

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


class _Source(NamedTuple):
    """A sound's samples, with a rate that includes the pitch, so that SDL resamples them."""

    form: _Form
    frames: int
    seconds: Iterator[bytes]
    """The samples of one second after another."""


def decodes_in_pieces(path: Path) -> bool:
    """Return whether a file can loop on a channel without first being decoded whole."""
    with contextlib.suppress(OSError):
        return _opened(path, 1) is not None
    return False


def _opened(path: Path, pitch: float) -> _Source | None:
    """Open a WAV, Vorbis, FLAC or MP3 file at its own rate, or return None for any other.

    SDL would decode it whole, silence all sound meanwhile, and blur the ends of a loop.
    """
    import miniaudio  # type: ignore[import-untyped]  # It is slow to import.

    data = path.read_bytes()  # Its own way of opening files fails on accents under Windows.
    readers = {
        b"RIFF": miniaudio.wav_get_info,
        b"OggS": miniaudio.vorbis_get_info,
        b"fLaC": miniaudio.flac_get_info,
    }
    is_mp3 = data.startswith((b"ID3", b"\xff"))
    if not (read_info := miniaudio.mp3_get_info if is_mp3 else readers.get(data[:4])):
        return None

    def seconds(stream: Iterator[Any]) -> Iterator[bytes]:
        with contextlib.suppress(miniaudio.DecodeError):  # A damaged tune plays as far as it can.
            yield from (each.tobytes() for each in stream)

    with contextlib.suppress(miniaudio.DecodeError):
        info = read_info(data)
        form = _Form(_PCM, min(info.nchannels, 2), round(info.sample_rate * pitch), 16)
        stream = miniaudio.stream_memory(
            data, nchannels=form.channels, sample_rate=info.sample_rate, frames_to_read=form.rate
        )
        if 0 < info.num_frames <= LONGEST_SECONDS * info.sample_rate and form.rate:
            return _Source(form, info.num_frames, seconds(stream))
    return None


def _decoded_by_sdl(path: Path, pitch: float) -> _Source:
    own, data = _mixers_form(), pygame.mixer.Sound(path).get_raw()
    if not own.encoding:
        raise pygame.error("it needs the mixer opened with size=-16")
    form = own._replace(rate=round(own.rate * pitch))
    step = form.rate * form.frame_bytes
    seconds = (data[start : start + step] for start in range(0, len(data), step))
    return _Source(form, len(data) // form.frame_bytes, seconds)


def _fill(target: memoryview, source: _Source) -> Iterator[None]:
    """Resample a loop into the mixer's form, and yield after each second of it."""
    own, form = _mixers_form(), source.form
    seam, step = _SEAM_FRAMES * form.frame_bytes, own.rate * own.frame_bytes

    def write(number: int, before: bytes, data: bytes, after: bytes) -> None:
        # SDL takes silence to lie beyond both ends, which would click. So give it what is there.
        padded = before[-seam:].rjust(seam, b"\0") + data + after[:seam]
        skip = round(_SEAM_FRAMES * own.rate / form.rate) * own.frame_bytes
        place = target[number * step : (number + 1) * step]
        part = _resampled(form, padded).get_raw()[skip : skip + len(place)]
        place[: len(part)] = part

    first = current = after_first = next(source.seconds, b"")
    before = b""
    for number, after in enumerate(itertools.chain(source.seconds, [first])):
        write(number, before, current, after)
        before, current, after_first = current, after, after_first if number else after
        yield
    write(0, before, first, after_first)


def _mixers_form() -> _Form:
    rate, bits, channels = pygame.mixer.get_init() or (0, 0, 0)
    return _Form(_WAV_ENCODINGS.get(bits, 0), channels, rate, abs(bits))


def _bytes_of(sound: pygame.mixer.Sound) -> memoryview:
    return memoryview(cast("Any", sound)).cast("B")


def _resampled(form: _Form, data: bytes) -> pygame.mixer.Sound:
    fields = *form[:3], form.rate * form.frame_bytes, form.frame_bytes, form.bits
    head = struct.pack("<8sIHHIIHH4sI", b"WAVEfmt ", 16, *fields, b"data", len(data))
    whole = b"RIFF" + struct.pack("<I", len(head) + len(data)) + head + data
    return pygame.mixer.Sound(io.BytesIO(whole))
