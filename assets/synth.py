"""The small synthesizer behind make_sounds.py and make_music.py. Times are in seconds."""

import math
import random
import struct
import wave
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

RATE = 22050
PACKAGE = Path(__file__).parent / "hoptick_assets"
PEAK_LIMIT = 0.8
LOUDNESS_WINDOW = RATE // 10
RELEASE = 0.03

Samples = list[float]


@dataclass(frozen=True)
class Voice:
    """A timbre, as sine partials: (multiple of the pitch, level, decay rate a second)."""

    partials: tuple[tuple[float, float, float], ...]
    attack: float = 0.005


BUBBLE = Voice(((1, 1, 10), (2, 0.25, 16), (3, 0.12, 22)))
THUD = Voice(((1, 1, 26), (2, 0.35, 40)), attack=0.003)
BELL = Voice(((1, 1, 5), (2, 0.3, 8), (4, 0.08, 16)))
MARIMBA = Voice(((1, 1, 6), (2, 0.12, 12), (4, 0.22, 30)))
PLUCK = Voice(((1, 1, 4), (2, 0.4, 7), (3, 0.25, 10), (5, 0.06, 18)))
FLUTE = Voice(((1, 1, 1.4), (2, 0.2, 2), (3, 0.1, 3)), attack=0.025)
BASS = Voice(((1, 1, 2.5), (2, 0.45, 4), (3, 0.18, 7)), attack=0.01)
PAD = Voice(((1, 1, 0.5), (1.004, 0.5, 0.5), (2, 0.15, 1)), attack=0.3)


def hertz(note: str) -> float:
    """The pitch of a note such as ``A4`` or ``F#5``."""
    semitone = "C D EF G A B".index(note[0]) + note.count("#") + 12 * int(note[-1])
    return 440 * math.pow(2, (semitone - 57) / 12)


def shape(samples: Samples, attack: float) -> Samples:
    """Fade in from silence and out to it, so that neither end clicks."""
    last = len(samples) - 1
    return [
        value * min(1, n / RATE / attack, (last - n) / RATE / RELEASE)
        for n, value in enumerate(samples)
    ]


def tone(
    voice: Voice, pitch: float, seconds: float, *, glide: float = 1, wobble: float = 0
) -> Samples:
    """A note whose pitch ends `glide` times as high, wavering by the fraction `wobble`."""
    partials = [part for part in voice.partials if part[0] * pitch * max(1, glide) < RATE / 2]
    samples = []
    phase = 0.0
    for n in range(round(seconds * RATE)):
        time = n / RATE
        bend = math.pow(glide, time / seconds) * (1 + wobble * math.sin(math.tau * 20 * time))
        phase += math.tau * pitch * bend / RATE
        samples.append(
            sum(
                level * math.exp(-decay * time) * math.sin(phase * multiple)
                for multiple, level, decay in partials
            )
        )
    return shape(samples, voice.attack)


def hiss(seconds: float, start_hz: float, end_hz: float, attack: float = 0.005) -> Samples:
    """Fading noise through a sweeping band-pass (Chamberlin's filter: keep under 4 kHz)."""
    noise = random.Random(0)
    count = round(seconds * RATE)
    samples = []
    low = band = 0.0
    for n in range(count):
        centre = start_hz + (end_hz - start_hz) * n / count
        tuning = 2 * math.sin(math.pi * centre / RATE)
        low += tuning * band
        band += tuning * (noise.uniform(-1, 1) - low - 0.7 * band)
        samples.append(band * (1 - n / count) ** 2)
    return shape(samples, attack)


Part = tuple[float, float, Samples]
"""A sound within a mix: its start time, its level and its samples."""


def mix(parts: Iterable[Part], loop_seconds: float | None = None) -> Samples:
    """Add parts together. In a loop, what rings past the end is heard at the start."""
    placed = [(round(start * RATE), level, samples) for start, level, samples in parts]
    end = max(start + len(samples) for start, _, samples in placed)
    count = end if loop_seconds is None else round(loop_seconds * RATE)
    total = [0.0] * count
    for start, level, samples in placed:
        for n, value in enumerate(samples, start):
            total[n % count] += level * value
    return total


def save(name: str, samples: Samples, loudness: float) -> None:
    """Write a WAV whose loudest tenth of a second has the RMS level `loudness`, peaks allowing."""
    loudest = max(
        math.hypot(*samples[start : start + LOUDNESS_WINDOW]) / math.sqrt(LOUDNESS_WINDOW)
        for start in range(0, len(samples), LOUDNESS_WINDOW // 4)
    )
    gain = 32767 * min(loudness / loudest, PEAK_LIMIT / max(map(abs, samples)))
    path = PACKAGE / f"{name}.wav"
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(RATE)
        file.writeframes(struct.pack(f"<{len(samples)}h", *(round(s * gain) for s in samples)))
