"""Build the sound effects in sounds/: ``python assets/make_sounds.py``."""

from synth import BELL, BUBBLE, MARIMBA, PLUCK, THUD, Part, Voice, hertz, hiss, mix, save, tone

LOUDNESS = 0.18
QUIET_LOUDNESS = 0.11
HEARD_OFTEN = {"land", "menu_move"}


def run(voice: Voice, notes: str, gap: float, ring: float, start: float = 0) -> list[Part]:
    """Notes that begin `gap` seconds apart and each last `ring` seconds."""
    return [
        (start + n * gap, 1, tone(voice, hertz(note), ring)) for n, note in enumerate(notes.split())
    ]


def effects() -> dict[str, list[Part]]:
    drops = [(0.06, 420), (0.15, 640), (0.22, 520), (0.33, 820)]
    return {
        "jump": [(0, 1, tone(BUBBLE, 300, 0.17, glide=2.5))],
        "land": [(0, 1, tone(THUD, 190, 0.11, glide=0.5)), (0, 0.7, hiss(0.07, 900, 400))],
        "bounce": [(0, 1, tone(PLUCK, 180, 0.36, glide=3.2, wobble=0.09))],
        "coin": [(0, 0.8, tone(BELL, hertz("G5"), 0.09)), *run(BELL, "E6", 0, 0.42, start=0.06)],
        "emblem": run(BELL, "C5 G5 C6 D6 E6 G6", 0.06, 0.7),
        "checkpoint": run(MARIMBA, "G4 C5 E5", 0.09, 0.4) + run(BELL, "G5", 0, 0.7, start=0.27),
        "stomp": [
            (0, 1, tone(THUD, 380, 0.11, glide=0.3)),
            (0, 0.6, hiss(0.06, 1500, 500)),
            (0.06, 0.6, tone(BUBBLE, 380, 0.13, glide=2)),
        ],
        "die": [
            *run(PLUCK, "E5 C5 A4", 0.1, 0.14),
            (0.3, 1, tone(PLUCK, hertz("F4"), 0.45, glide=0.55, wobble=0.025)),
        ],
        "splash": [
            (0, 1, hiss(0.6, 2400, 500, attack=0.02)),
            (0, 0.6, tone(THUD, 240, 0.14, glide=0.4)),
            *((start, 0.2, tone(BUBBLE, pitch, 0.08, glide=1.9)) for start, pitch in drops),
        ],
        "goal": [
            *run(PLUCK, "G4 C5 E5 G5 E5 A5 B5", 0.11, 0.22),
            *run(BELL, "C4 E5 G5 C6", 0.02, 1.1, start=0.82),
        ],
        "dash": [
            (0, 1, hiss(0.24, 600, 3000, attack=0.03)),
            (0, 0.2, tone(BUBBLE, 260, 0.18, glide=3)),
        ],
        "menu_move": run(THUD, "E5", 0, 0.08),
        "menu_pick": run(MARIMBA, "G5 C6", 0.07, 0.28),
        "menu_back": run(MARIMBA, "E5 C5", 0.07, 0.24),
    }


def main() -> None:
    for name, parts in effects().items():
        save(f"sounds/{name}", mix(parts), QUIET_LOUDNESS if name in HEARD_OFTEN else LOUDNESS)


if __name__ == "__main__":
    main()
