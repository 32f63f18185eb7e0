"""The title screen: the logo and a row of buttons, over the levels playing themselves."""

import contextlib
import itertools

from hoptick import (
    App,
    GameError,
    Sprite,
    Text,
    World,
    ease,
    override,
    paint,
    race,
    seconds,
    tick,
    tween,
)
from hoptick.app import Curtain, Item, fade_in, fade_out, menu, options
from hoptick_game.shell.adventure import ADVENTURE
from hoptick_game.shell.looks import BUTTON_ROW
from hoptick_game.shell.progress import saved_progress
from hoptick_game.shell.screens import ACTIONS, QUIT, choose_level

LOGO_AT = (480, 105)
LOGO_BOB_PX, LOGO_BOB_SECONDS = 8, 1.6
LONGEST_DEMO_SECONDS = 25
DEMO_FADE_SECONDS = 0.5


async def title(app: App) -> str | None:
    """Give the level to play, or None to quit."""
    curtain = app.ui.spawn(Curtain(app, behind_menus=True))
    fade_in(app)
    with override(app.ui.scene, music="music/meadow.wav"):
        winner = await race(choose(app), play_demos(app, curtain))
    curtain.end()
    return None if winner.value == QUIT else str(winner.value)


async def choose(app: App) -> object:
    logo = Sprite("ui/logo.svg", x=LOGO_AT[0], y=LOGO_AT[1])
    levels, saved = app.game.named_levels, saved_progress(app).value.level
    first = saved if saved in levels else next(iter(levels))

    async def pick_level() -> str | None:
        with logo.override(visible=False):
            return await choose_level(app, first)

    async def set_options() -> None:
        with logo.override(visible=False):
            await options(app, ACTIONS)

    items = [
        Item("Continue" if saved in levels else "Play", key=first, hint=levels[first].title),
        Item("Caverns", key=ADVENTURE, hint="An adventure, which is saved at each shrine"),
        Item("Levels", action=pick_level, hint="Each has its own way to jump"),
        Item("Options", action=set_options, hint="Volume, keys and buttons"),
        Item(QUIT, hint="Progress is saved as you go"),
    ]
    with app.ui.showing(logo):
        buttons = menu(app, "", items, columns=len(items), closable=False, style=BUTTON_ROW)
        winner = await race(buttons, bob(logo))
        await fade_out(app)
    return winner.value


async def bob(logo: Sprite) -> None:
    for way in itertools.cycle((1, -1)):
        await tween(logo, LOGO_BOB_SECONDS, ease.smooth, y=logo.y + way * LOGO_BOB_PX)


async def play_demos(app: App, curtain: Curtain) -> None:
    for name in itertools.cycle(app.game.named_levels):
        # A demo that is missing or out of date is no reason to keep anyone from playing.
        with contextlib.suppress(GameError), app.demo(name) as world:
            # Give every demo the same shape of view, or the logo would change size with each.
            world.camera.view = world.camera.view[1] * 16 / 9, world.camera.view[1]
            world.start(hide_captions)
            curtain.open(DEMO_FADE_SECONDS)
            await race(world.finished, seconds(LONGEST_DEMO_SECONDS))
            await seconds(1)
            await curtain.close(DEMO_FADE_SECONDS)
        await tick()


async def hide_captions(world: World) -> None:
    """Hide captions, signs and counters, which would crowd the logo."""
    while True:
        await paint()
        for visual in world.scene.visuals:
            if visual.fixed or isinstance(visual, Text):
                visual.visible = False
