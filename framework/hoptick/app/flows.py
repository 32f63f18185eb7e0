"""The flow of a game that has none, and the parts of it that other flows need too."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from hoptick.app.ui.items import Fact, Item
from hoptick.app.ui.menus import menu
from hoptick.app.ui.overlays import fade_in, fade_out
from hoptick.errors import MistakeError
from hoptick.waits import race, seconds
from hoptick.world import Level, World
from hoptick.world.core.pausing import SELF_PAUSE

if TYPE_CHECKING:
    from hoptick.app.app import App

CHEER_SECONDS = 1.0


def clock(time: float) -> str:
    """Seconds as a stopwatch shows them: "1:05.25"."""
    minutes, hundredths = divmod(round(time * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def level_after(app: App) -> str | None:
    """The name of the level that follows the one on screen, in the game's order."""
    names = list(app.game.named_levels)
    if app.run is None or not app.run.is_named:
        return None
    return next(iter(names[names.index(app.run.world.name) + 1 :]), None)


async def play_levels(
    app: App, first: str | None = None, on_finish: Callable[[World], object] | None = None
) -> None:
    """Play each level in turn, with a pause menu, and a menu at each finish.

    It begins at `first`, unless the command line names a level. `on_finish` is called with each
    world as it is finished: the place to save.
    """
    level: str | Path | Level | None = app.level or first
    while True:
        with app.play(level) as world:
            if world.paused:
                raise MistakeError(f"the setup of {world.name!r} paused it, but {SELF_PAUSE}")
            fade_in(app)
            choice = await _play(app, world, on_finish)
            if choice == "Quit":
                return
            if choice == "Next level":
                level = level_after(app)


async def _play(app: App, world: World, on_finish: Callable[[World], object] | None) -> str | None:
    choice = None
    while choice in (None, "Resume"):
        await race(world.finished, app.ui.controls()["pause"].press())
        if world.finished:
            if on_finish is not None:
                on_finish(world)
            await seconds(CHEER_SECONDS)
        with world.paused.override(True):
            if world.finished:
                choice = await menu(app, "Finished!", _results(app), closable=False)
            else:
                choice = await menu(app, "Paused", ["Resume", "Restart", "Quit"])
            if choice not in (None, "Resume", "Quit"):
                await fade_out(app)
    return choice


def _results(app: App) -> list[Item | str]:
    assert app.run is not None
    onward = ["Next level"] if level_after(app) else []
    return [Fact("Time", detail=clock(app.run.time)), *onward, "Play again", "Quit"]
