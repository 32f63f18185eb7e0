"""Build the loops in music/: ``python assets/make_music.py``.

A bar is a chord and eight steps of melody. A step is a note, ``-`` to hold one or ``.`` to rest.
In the bass and backing patterns, a digit picks a note of the chord, from 0 at the bottom.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import synth
from synth import Part, Voice

LOUDNESS = 0.12
STEPS_PER_BAR = 8
RING_SECONDS = 0.12
ECHO_STEPS = 3
MIDDLE_C = synth.hertz("C4")  # the bass drops a second octave under chords from here up
CHORDS = {
    "C": "C4 E4 G4",
    "Dm": "D4 F4 A4",
    "Em": "E4 G4 B4",
    "F": "F3 A3 C4",
    "G": "G3 B3 D4",
    "Am": "A3 C4 E4",
}

tone = cache(synth.tone)


@dataclass(frozen=True)
class Tune:
    beats_per_minute: int
    lead: Voice
    backing: Voice
    backing_pattern: str
    bass_pattern: str
    echo_level: float
    drum_level: float
    bars: tuple[tuple[str, str], ...]
    swing: float = 0
    """How late the off-beats fall, as a fraction of a step."""


TUNES = {
    "meadow": Tune(
        beats_per_minute=132,
        lead=synth.FLUTE,
        backing=synth.MARIMBA,
        backing_pattern=". 1 2 . . 1 2 1",
        bass_pattern="0 - . . 2 - . .",
        echo_level=0.1,
        drum_level=1,
        swing=0.22,
        bars=(
            ("C", "E5 - G5 E5 C5 - . D5"),
            ("Am", "E5 - A5 G5 E5 - . ."),
            ("F", "F5 - A5 F5 C5 - D5 E5"),
            ("G", "D5 - - - G4 - . ."),
            ("C", "E5 - G5 E5 C5 - . D5"),
            ("Am", "E5 - A5 B5 C6 - A5 ."),
            ("G", "G5 - F5 E5 D5 - B4 -"),
            ("C", "C5 - - - . . E5 G5"),
            ("F", "A5 - - F5 A5 - C6 -"),
            ("C", "G5 - - E5 C5 - . ."),
            ("Dm", "F5 - - D5 F5 - A5 -"),
            ("G", "G5 - D5 - B4 - C5 D5"),
            ("C", "E5 - G5 E5 C6 - G5 ."),
            ("F", "A5 - G5 F5 C5 - F5 -"),
            ("G", "D5 - G5 F5 D5 - B4 -"),
            ("C", "C5 - - - . . G4 C5"),
        ),
    ),
    "lab": Tune(
        beats_per_minute=112,
        lead=synth.MARIMBA,
        backing=synth.BUBBLE,
        backing_pattern="0 . 2 1 . 2 . 1",
        bass_pattern="0 . . 0 . . 2 .",
        echo_level=0.2,
        drum_level=0.9,
        bars=(
            ("Dm", "D5 . F5 A5 - . G5 F5"),
            ("G", "G5 - . D5 - . B4 ."),
            ("Dm", "D5 . F5 A5 - . C6 A5"),
            ("G", "B5 - . G5 - - . ."),
            ("F", "A5 . A5 F5 - . C5 F5"),
            ("Em", "G5 . G5 E5 - . B4 E5"),
            ("Dm", "F5 . E5 D5 - . A4 C5"),
            ("G", "D5 - - . G4 A4 B4 D5"),
            ("C", "E5 . G5 C6 - . G5 E5"),
            ("F", "F5 . A5 C6 - . A5 F5"),
            ("G", "G5 . D5 B4 - . D5 G5"),
            ("Am", "E5 - - . A4 . C5 ."),
        ),
    ),
    "cave": Tune(
        beats_per_minute=100,
        lead=synth.BELL,
        backing=synth.PAD,
        backing_pattern="1 - - - 2 - - -",
        bass_pattern="0 - - - - - 2 -",
        echo_level=0.35,
        drum_level=0.5,
        bars=(
            ("Am", "A4 - C5 - E5 - - D5"),
            ("F", "C5 - A4 - F5 - - -"),
            ("C", "E5 - G5 - E5 - - C5"),
            ("G", "D5 - B4 - G4 - - -"),
            ("Am", "A4 - C5 - E5 - - G5"),
            ("F", "A5 - F5 - C5 - - -"),
            ("Dm", "D5 - F5 - A5 - - F5"),
            ("Em", "G5 - E5 - B4 - - -"),
            ("F", "C6 - A5 - F5 - G5 A5"),
            ("G", "B5 - G5 - D5 - - -"),
            ("Am", "E5 - C5 - A4 - - -"),
            ("Em", ". . E5 - B4 - G4 -"),
        ),
    ),
}


def notes(pattern: str) -> Iterator[tuple[int, str, int]]:
    """Each note of a bar as (first step, mark, length in steps)."""
    marks = pattern.split()
    for step, mark in enumerate(marks):
        if mark not in "-.":
            after = "".join(marks[step + 1 :])
            yield step, mark, 1 + len(after) - len(after.lstrip("-"))


def render(tune: Tune) -> synth.Samples:
    step_seconds = 30 / tune.beats_per_minute
    kick = synth.tone(synth.THUD, 130, 0.14, glide=0.45)
    brush = synth.hiss(0.11, 1800, 1200)
    shaker = synth.hiss(0.05, 3800, 3400, attack=0.012)
    drums = [(0.5, kick), (0.06, shaker), (0.2, brush), (0.08, shaker)] * 2

    def when(step: int) -> float:
        return (step + tune.swing * (step % 2)) * step_seconds

    def play(voice: Voice, pitch: float, steps: int) -> synth.Samples:
        return tone(voice, pitch, steps * step_seconds + RING_SECONDS)

    parts: list[Part] = []
    for bar, (chord_name, melody) in enumerate(tune.bars):
        first = bar * STEPS_PER_BAR
        chord = [synth.hertz(note) for note in CHORDS[chord_name].split()]
        for step, note, steps in notes(melody):
            sound = play(tune.lead, synth.hertz(note), steps)
            parts.append((when(first + step), 0.7, sound))
            parts.append((when(first + step + ECHO_STEPS), 0.7 * tune.echo_level, sound))
        for voice, pattern, level, pitch_ratio in (
            (tune.backing, tune.backing_pattern, 0.25, 1),
            (synth.BASS, tune.bass_pattern, 0.55, 1 / 2 if chord[0] < MIDDLE_C else 1 / 4),
        ):
            for step, digit, steps in notes(pattern):
                sound = play(voice, chord[int(digit)] * pitch_ratio, steps)
                parts.append((when(first + step), level, sound))
        for step, (level, sound) in enumerate(drums):
            parts.append((when(first + step), level * tune.drum_level, sound))
    return synth.mix(parts, loop_seconds=len(tune.bars) * STEPS_PER_BAR * step_seconds)


def main() -> None:
    for name, tune in TUNES.items():
        synth.save(f"music/{name}", render(tune), LOUDNESS)


if __name__ == "__main__":
    main()
