"""The numbers in the corners of the screen."""

from collections.abc import Callable

from hoptick import Panel, Sprite, World, paint
from hoptick.app import clock
from hoptick_game.palette import CREAM, INK
from hoptick_game.shell.looks import CLOCK, COIN, EMBLEM, SKULL
from hoptick_game.things.tally import tally

SCREEN_HEIGHT = 540
"""The sizes below are for a view this high, and are scaled to the level's own."""
MARGIN, ROW, ICON, TEXT = 12, 36, 32, 17
WIDTH = 104
LAYER = 10


async def show_counters(world: World) -> None:
    """Coins and emblems on the left, if the level has any. Time and deaths on the right."""
    await paint()  # By now the level has set its view and counted its pickups.
    found = tally(world)
    if found.all_coins:
        counter(world, COIN, lambda: f"{found.coins}/{found.all_coins}", 0)
    if found.all_emblems:
        row = 1 if found.all_coins else 0
        counter(world, EMBLEM, lambda: f"{found.emblems}/{found.all_emblems}", row)
    if world.name in world.game.named_levels:
        # The clock shows tenths of a second, so its last digit is cut off.
        stopwatch = counter(world, CLOCK, lambda: clock(world.time)[:-1], 0, right=True)

        def stop() -> None:
            stopwatch.text = stopwatch.words

        world.root.once(world.finished, stop)
        await world.deaths
        counter(world, SKULL, lambda: f"{world.deaths}", 1, right=True)


def counter(
    world: World, icon: str, words: Callable[[], str], row: int, *, right: bool = False
) -> Panel:
    """Show a rounded panel of text, with an icon over its left end."""
    scale = world.camera.view[1] / SCREEN_HEIGHT
    left = world.camera.view[0] / scale - MARGIN - WIDTH if right else MARGIN
    x, y = (left + ICON / 2) * scale, (MARGIN + ICON / 2 + row * ROW) * scale
    pill = Panel(words, TEXT * scale, CREAM, background=f"{INK}c8", x=x, y=y, origin=(0, 0.5))
    pill.min_size, pill.radius = ((WIDTH - ICON / 2) * scale, 0), 10 * scale
    pill.padding, pill.align = (9 * scale, 3 * scale), "right"
    for visual in pill, Sprite(icon, (ICON * scale, ICON * scale), x=x, y=y):
        visual.fixed, visual.layer = True, LAYER
        world.show(visual)
    return pill
