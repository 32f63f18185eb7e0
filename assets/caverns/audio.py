"""The adventure's sounds and its four tunes."""

from pathlib import Path

from make_music import Tune, render
from make_sounds import run
from synth import BASS, BELL, BUBBLE, FLUTE, MARIMBA, PAD, PLUCK, THUD, Part, hiss, mix, save, tone

LOUDNESS, QUIET_LOUDNESS, MUSIC_LOUDNESS = 0.16, 0.06, 0.11
HEARD_OFTEN = {"blip", "jump", "kindle", "gem", "crumble", "spit"}
RUMBLE_SECONDS = 0.8

TUNES = {
    "hearth": Tune(
        beats_per_minute=92,
        lead=FLUTE,
        backing=PLUCK,
        backing_pattern="0 1 2 1 0 1 2 1",
        bass_pattern="0 - - - - - . .",
        echo_level=0.25,
        drum_level=0,
        bars=(
            ("F", "A4 - - C5 F5 - E5 -"),
            ("C", "E5 - - - G4 - - ."),
            ("Dm", "F4 - A4 - D5 - C5 A4"),
            ("Am", "C5 - - - - - . ."),
            ("F", "A4 - - C5 F5 - G5 -"),
            ("C", "G5 - E5 - C5 - - ."),
            ("Dm", "D5 - F5 - E5 - D5 -"),
            ("C", "C5 - - - - - . G4"),
        ),
    ),
    "depths": Tune(
        beats_per_minute=108,
        lead=MARIMBA,
        backing=BUBBLE,
        backing_pattern="0 . 2 . 1 2 . 1",
        bass_pattern="0 - . 0 - . 2 -",
        echo_level=0.4,
        drum_level=0.55,
        bars=(
            ("Dm", "D5 - . A4 D5 E5 F5 -"),
            ("C", "E5 - . C5 G4 - . ."),
            ("Dm", "D5 - . A4 D5 F5 A5 -"),
            ("G", "B5 - G5 - D5 - . ."),
            ("F", "C6 - A5 . F5 - G5 A5"),
            ("C", "G5 - E5 . C5 - . E5"),
            ("Am", "A5 - E5 . C5 - A4 C5"),
            ("Dm", "D5 - - - . . . ."),
            ("F", ". . F4 A4 C5 - A4 ."),
            ("G", ". . G4 B4 D5 - B4 ."),
            ("Am", ". . A4 C5 E5 - G5 -"),
            ("Am", "E5 - - - C5 - A4 -"),
        ),
    ),
    "murk": Tune(
        beats_per_minute=76,
        lead=BELL,
        backing=PAD,
        backing_pattern="0 - - - 2 - - -",
        bass_pattern="0 - - - - - - -",
        echo_level=0.5,
        drum_level=0,
        bars=(
            ("Am", "E5 - - . . . B5 -"),
            ("F", "A5 - - . . . . ."),
            ("Am", "E5 - - . C5 - B4 -"),
            ("Em", "G4 - - . . . . ."),
            ("Dm", "F5 - - . . . E6 -"),
            ("Em", "B5 - - . F5 - E5 -"),
        ),
    ),
    "moth": Tune(
        beats_per_minute=156,
        lead=PLUCK,
        backing=MARIMBA,
        backing_pattern="0 2 1 2 0 2 1 2",
        bass_pattern="0 0 . 0 0 . 2 0",
        echo_level=0.15,
        drum_level=1.4,
        bars=(
            ("Em", "E5 - B4 E5 G5 - F5 E5"),
            ("F", "F5 - C5 F5 A5 - G5 F5"),
            ("Em", "E5 - B4 E5 B5 - A5 G5"),
            ("Dm", "F5 - D5 - A4 - D5 F5"),
            ("Am", "A5 - E5 A5 C6 - B5 A5"),
            ("G", "B5 - G5 - D5 - G5 B5"),
            ("F", "C6 - A5 F5 C6 - A5 F5"),
            ("Em", "B5 - - - E5 F5 G5 F5"),
        ),
    ),
}


def effects() -> dict[str, list[Part]]:
    thump = tone(THUD, 120, 0.3, glide=0.35)
    return {
        "jump": [(0, 1, tone(BUBBLE, 240, 0.11, glide=1.9)), (0, 0.4, hiss(0.07, 900, 1800))],
        "flap": [
            (0, 1, hiss(0.16, 500, 1700, 0.02)),
            (0.02, 0.25, tone(BELL, 880, 0.25, glide=1.5)),
        ],
        "dash": [(0, 1, hiss(0.26, 2800, 500, attack=0.02))],
        "swing": [(0, 1, hiss(0.15, 1200, 3800, attack=0.05))],
        "hit": [(0, 1, tone(THUD, 330, 0.1, glide=0.4)), (0, 0.9, hiss(0.09, 3200, 900))],
        "pop": [(0, 1, tone(BUBBLE, 620, 0.22, glide=0.25)), (0, 0.8, hiss(0.25, 1900, 300))],
        "hurt": [(0, 1, tone(PLUCK, 392, 0.3, glide=0.45, wobble=0.07)), (0, 1, thump)],
        "die": [*run(PLUCK, "A4 F4 D4 A3", 0.16, 0.5), (0, 1, thump)],
        "crumble": [(0, 1, hiss(0.25, 1100, 200)), (0, 0.6, thump)],
        "gem": run(BELL, "A5 E6", 0.05, 0.3),
        "treasure": [
            *run(PLUCK, "D4 A4 D5 F5 A5", 0.09, 0.4),
            *run(BELL, "D5 F#5 A5 D6", 0.02, 1.2, 0.5),
        ],
        "save": run(BELL, "F5 A5 C6 E6", 0.11, 0.8),
        "kindle": [(0, 1, hiss(0.5, 300, 1500, attack=0.08)), (0.05, 0.2, tone(FLUTE, 440, 0.4))],
        "spit": [(0, 1, tone(BUBBLE, 170, 0.15, glide=2.6, wobble=0.1))],
        "roar": [
            (0, 1, tone(BASS, 150, 1, glide=0.5, wobble=0.2)),
            (0, 1, hiss(1, 2600, 400, 0.1)),
        ],
        "slam": [
            (0, 1, tone(BASS, 80, 0.5, glide=0.5)),
            (0, 1, thump),
            (0, 1, hiss(0.5, 800, 100)),
        ],
        "blip": run(THUD, "A4", 0, 0.05),
    }


def write(folder: Path) -> None:
    for name, parts in effects().items():
        save(
            f"{folder.name}/{name}", mix(parts), QUIET_LOUDNESS if name in HEARD_OFTEN else LOUDNESS
        )
    grinding = [(n / 10, 1, hiss(0.3, 160 + 50 * (n % 3), 120, attack=0.04)) for n in range(8)]
    save(f"{folder.name}/rumble", mix(grinding, loop_seconds=RUMBLE_SECONDS), LOUDNESS)
    for name, tune in TUNES.items():
        save(f"{folder.name}/tune_{name}", render(tune), MUSIC_LOUDNESS)
