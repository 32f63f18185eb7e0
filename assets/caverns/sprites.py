"""Everything that moves, packed into one sheet in the format that Aseprite exports."""

import json
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from caverns import creatures, props
from caverns.pixels import Picture
from caverns.rooms import read_rooms

SHEET_WIDTH = 512
Drawing = Callable[[float], Picture]
"""Draws one frame, given how far through the animation it is, as an angle in radians."""

LOOPS: dict[str, tuple[Drawing, int, int]] = {
    # The name of each animation: its drawing, its frames, and the milliseconds of each.
    "hero_idle": (partial(creatures.hero, "idle"), 6, 150),
    "hero_run": (partial(creatures.hero, "run"), 8, 60),
    "hero_jump": (partial(creatures.hero, "jump"), 3, 80),
    "hero_climb": (partial(creatures.hero, "jump"), 1, 100),
    "hero_fall": (partial(creatures.hero, "fall"), 3, 80),
    "hero_dash": (partial(creatures.hero, "dash"), 3, 50),
    "hero_hurt": (partial(creatures.hero, "hurt"), 1, 100),
    "hero_slash": (partial(creatures.hero, "slash"), 5, 50),
    "keeper": (creatures.keeper, 8, 200),
    "keeper_face": (creatures.keeper_face, 4, 110),
    "beetle": (creatures.beetle, 4, 110),
    "bat": (creatures.bat, 6, 60),
    "puffcap": (creatures.puffcap, 6, 160),
    "puffcap_swell": (partial(creatures.puffcap, swollen=True), 4, 50),
    "moth": (creatures.moth, 8, 55),
    "moth_rest": (partial(creatures.moth, resting=True), 4, 220),
    "moth_face": (creatures.moth_face, 4, 90),
    "spore": (props.spore, 4, 70),
    "gem": (props.gem, 6, 120),
    "crystal": (props.crystal, 6, 220),
    "torch": (partial(props.torch, lit=False), 1, 100),
    "torch_lit": (props.torch, 6, 90),
    "shrine_lit": (props.shrine, 6, 100),
    "lamp": (partial(props.lamp, lit=False), 1, 100),
    "lamp_lit": (props.lamp, 6, 90),
    "door": (props.door, 6, 120),
    "flame": (props.flame_item, 6, 90),
    **{name: (partial(props.still, name), 1, 100) for name in props.STILLS},
    **{f"map_{room.name}": (partial(props.chart, room), 1, 100) for room in read_rooms()},
}


def write(folder: Path) -> None:
    sheet, tags = Picture(SHEET_WIDTH, 2048), []
    frames: list[dict[str, object]] = []
    left = top = bottom = 0
    for name, (drawing, count, milliseconds) in LOOPS.items():
        first = len(frames)
        tags.append({"name": name, "from": first, "to": first + count - 1, "direction": "forward"})
        for number in range(count):
            picture = drawing(math.tau * number / count)
            width, height = picture.image.size
            if left + width > SHEET_WIDTH:
                left, top = 0, bottom
            sheet.paste(picture, left, top)
            place = {"x": left, "y": top, "w": width, "h": height}
            frames.append(
                {"filename": f"{name} {number}", "frame": place, "duration": milliseconds}
            )
            left, bottom = left + width + 1, max(bottom, top + height + 1)
    sheet.image.crop((0, 0, SHEET_WIDTH, bottom)).save(folder / "sprites.png", optimize=True)
    meta = {"image": "sprites.png", "size": {"w": SHEET_WIDTH, "h": bottom}, "frameTags": tags}
    (folder / "sprites.json").write_text(json.dumps({"frames": frames, "meta": meta}) + "\n")
