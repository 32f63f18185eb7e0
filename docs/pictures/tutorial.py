"""Draws the tutorial's arcs by playing the page's own heroes: python tutorial.py [FOLDER]."""

import re
import sys
from pathlib import Path

import trio

from hoptick import Circle, Game, Text
from hoptick.input.holds import parse_hold
from hoptick.testing import open_sim

HERE = Path(__file__).parent
INK, COLORS = "#40305a", ("#e8402f", "#2a6fdb")
ZOOM = 1.25

# For each step: its hero, its caption, and for each run its last tick and its holds.
STEPS = [
    ("Hopper", "one jump", [(58, "right:1-99 jump:12-14")]),
    (
        "Leaper",
        "tapped (red) and held (blue)",
        [(38, "right:1-99 jump:12-13"), (58, "right:1-99 jump:12-50")],
    ),
    ("Forgiven", "pressed late, then early", [(98, "right:1-90 jump:45-49 jump:70-74")]),
    ("Flyer", "a second jump", [(82, "right:1-80 jump:12-30 jump:32-52")]),
    (
        "Climber",
        "two wall jumps, then the air jump",
        [
            (
                200,
                "right:1-130 left:130-150 right:150-194 "
                "jump:112-126 jump:130-147 jump:150-162 jump:164-190",
            )
        ],
    ),
]


async def draw(folder):
    page = {"__name__": "tutorial"}
    text = (HERE.parent / "tutorial.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), page)
    async with open_sim() as sim:
        for number, (hero, caption, runs) in enumerate(STEPS, 1):
            marks = []
            for (ticks, script), color in zip(runs, COLORS, strict=False):
                world = sim.load(game=Game(page["ROOM"], page[hero]))
                holds = [parse_hold(each, world.game.actions) for each in script.split()]
                sim.perform(holds, ticks)
                (feet,) = sim.trail()
                presses = [feet[hold.down - 2] for hold in holds if hold.action == "jump"]
                marks += [Circle(1.5, color, x=x, y=y) for x, y in feet]
                marks += [Circle(6, None, INK, x=x, y=y) for x, y in presses]
            with world.showing(*marks, Text(caption, 18, INK, x=48, y=24, origin=(0, 0.5))):
                world.camera.view = world.map.width * ZOOM, world.map.height * ZOOM
                world.camera.zoom = ZOOM
                world._follow_hero()
                sim.picture(folder / f"tutorial-{number}.png")


if __name__ == "__main__":
    trio.run(draw, Path(sys.argv[1]) if sys.argv[1:] else HERE)
