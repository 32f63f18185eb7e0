"""The default flow, which plays the levels in order, and the parts that other flows reuse."""

from collections.abc import Callable
from pathlib import Path

from hoptick.app.app import App
from hoptick.app.fades import fade_in, fade_out
from hoptick.app.menus import menu
from hoptick.app.options_menu import load_settings
from hoptick.app.ui.items import Fact, Item
from hoptick.errors import MistakeError
from hoptick.storage import Saved
from hoptick.waits import race, seconds
from hoptick.world import SELF_PAUSE, Level, World

RESULTS_DELAY_SECONDS = 1.0


def clock(time: float) -> str:
    """Format a `time` in seconds as a stopwatch shows it: 65.25 becomes "1:05.25"."""
    minutes, hundredths = divmod(round(time * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def level_after(app: App) -> str | None:
    """Return the name of the level that follows the one on screen, in the game's order.

    The result is None after the last level, with no level on screen, and for a level file that the
    game does not list.
    """
    names = list(app.game.named_levels)
    if app.run is None or not app.run.is_named:
        return None
    following = names.index(app.run.world.name) + 1
    return names[following] if following < len(names) else None


async def default_flow(app: App) -> None:
    """The flow of a game that has none of its own."""
    load_settings(app)
    await play_levels(app)


async def play_levels(
    app: App,
    first: str | None = None,
    on_finish: Callable[[World], object] | None = None,
    *,
    carry: object = None,
) -> None:
    """Play the levels in order, with a pause menu and a results menu, until the player quits.

    Play begins at `first`, unless the command line names a level. `on_finish` is called with each
    world as it is finished, which is a good moment to save progress.

    The first level gets `carry`, and each later one gets what the level before it ended with. A
    restart goes back to what the level began with. If `carry` is a `Saved`, it is written at each
    finish and each `world.save()`, and a restart goes back to the latest `world.save()`, if any.

    Raises `GameError` if a level is unknown, or if its setup pauses it.
    """
    level: str | Path | Level | None = app.level or first
    saved = carry if isinstance(carry, Saved) else None

    def save_point(value: object) -> None:
        nonlocal carry
        if saved is not None:
            saved.save(carry := value)

    def finish(world: World) -> None:
        if saved is not None:
            saved.save(world.carry)
        if on_finish is not None:
            on_finish(world)

    while True:
        with app.play(level, carry=carry) as world:
            assert app.run is not None
            # This is not always what was passed in, since a rewind may have prepared the run.
            carry = app.run.recording._carry_in(app.game)
            world._save_with(save_point)
            if world.paused:
                raise MistakeError(f"the setup of {world.name!r} paused it, but {SELF_PAUSE}")
            fade_in(app)
            choice = await _play(app, world, finish)
            if choice == "Quit":
                return
            if choice == "Next level":
                level = level_after(app)
                carry = None if app.game.carry is None else world.carry


async def _play(app: App, world: World, on_finish: Callable[[World], object]) -> str | None:
    choice = None
    while choice in (None, "Resume"):
        lost = world._game_over & ~world.held  # The level may have some last words.
        place, _ = await race(app.ui.controls()["pause"].press(), world.finished, lost)
        if world.finished:
            on_finish(world)
        if world.finished or place:
            await seconds(RESULTS_DELAY_SECONDS)
            if not (world.finished or lost):  # It has given another life.
                continue
        with world.paused.override(True):
            if world.finished:
                choice = await menu(app, "Finished!", _results(app), closable=False)
            elif lost:
                choice = await menu(app, "Game over", ["Try again", "Quit"], closable=False)
            else:
                choice = await menu(app, "Paused", ["Resume", "Restart", "Quit"])
            if choice not in (None, "Resume", "Quit"):
                await fade_out(app)
    return choice


def _results(app: App) -> list[Item | str]:
    assert app.run is not None
    next_level = ["Next level"] if level_after(app) else []
    return [Fact("Time", detail=clock(app.run.time)), *next_level, "Play again", "Quit"]
