"""The frame of draw.py through two views at different zooms, against the same through one.

Each view is as large as the target, so two of them fill twice as many pixels as one.
"""

import tempfile
from pathlib import Path

import pygame
import trio
from draw import SIZE, Ours, make_layers, make_script, take_turns, write_art

from hoptick import Entity, open_stage

SECOND_ZOOM = 0.75


async def race(rounds: int, folder: Path) -> list[float]:
    layers, script = make_layers(), make_script(0.0)
    async with open_stage() as stage:
        two, one = (
            Ours(stage, folder, layers, pygame.Surface(SIZE, 0, 32), Entity) for _ in range(2)
        )
        with two.world.open_view((0, 0, *SIZE), zoom=SECOND_ZOOM) as view:
            centre, _ = script[0]
            view.camera.look_at(*centre)
            seconds = take_turns([two, one], [script, script], rounds)
    pictures = [pygame.image.tobytes(side.screen, "RGB") for side in (two, one)]
    assert pictures[0] != pictures[1], "the second view was not drawn"
    return seconds


def compare(quick: bool) -> list[float]:
    """CPU seconds a frame, with two views and with one."""
    with tempfile.TemporaryDirectory() as folder:
        write_art(Path(folder))
        return trio.run(race, 5 if quick else 20, Path(folder))
