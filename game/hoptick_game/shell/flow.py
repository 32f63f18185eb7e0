"""The game's flow: from the title screen to a level, and from each level to the next."""

from pathlib import Path

from hoptick import App, Level, Wait, World, race, seconds
from hoptick.app import fade_in, fade_out, level_after, load_settings
from hoptick_game.shell.adventure import ADVENTURE, forget_adventure, play_adventure
from hoptick_game.shell.looks import MENU
from hoptick_game.shell.progress import counts_for_progress, saved_progress
from hoptick_game.shell.screens import (
    QUIT,
    RESTART,
    RESUME,
    START_OVER,
    TITLE,
    game_over,
    pause_menu,
    results,
)
from hoptick_game.shell.title import title

RESULTS_DELAY_SECONDS = 1.2
"""The time from touching the goal to seeing the results."""
LAB_ROOM = "lab-"


async def flow(app: App) -> None:
    app.style = MENU
    load_settings(app)
    level: str | Path | Level | None = app.level or await title(app)
    while level is not None:
        choice = await play(app, level)
        if choice == QUIT:
            return
        if choice == TITLE:
            level = await title(app)
        elif choice == START_OVER:
            forget_adventure(app)
        elif choice != RESTART:
            level = choice


async def play(app: App, level: str | Path | Level) -> str:
    """Play a level. Return the name of the next one, or a choice from the pause menu."""
    is_adventure = app.game.level(level)[1] is app.game.named_levels[ADVENTURE]
    with play_adventure(app) if is_adventure else app.play(level) as world:
        fade_in(app)
        if counts_for_progress(app):
            with saved_progress(app).edit() as progress:
                progress.level = world.name
        choice = RESUME
        while choice == RESUME:
            choice = await next_choice(app, world)
        with world.paused.override(True):
            await fade_out(app)
    return choice


async def next_choice(app: App, world: World) -> str:
    """Wait for the goal, the last death, a pause or a change of room."""
    buttons, doors = app.ui.controls(), lab_doors(app, world)
    presses: list[Wait[None]] = [buttons[action].press() for action in doors]
    lost = world.game_over & ~world.held
    place, _ = await race(*presses, buttons["pause"].press(), world.finished, lost)
    if world.finished:
        return await finish(app, world)
    if lost:
        await seconds(RESULTS_DELAY_SECONDS)
        with world.paused.override(True):
            return await game_over(app, world) if lost else RESUME
    if place < len(doors):
        return list(doors.values())[place]
    with world.paused.override(True):
        return await pause_menu(app, world)


def lab_doors(app: App, world: World) -> dict[str, str]:
    """In a lab room, the rooms that "next" and "previous" lead to. The ten form a ring."""
    rooms = [name for name in app.game.named_levels if name.startswith(LAB_ROOM)]
    if world.name not in rooms:
        return {}
    here = rooms.index(world.name)
    return {"next": rooms[(here + 1) % len(rooms)], "previous": rooms[here - 1]}


async def finish(app: App, world: World) -> str:
    assert app.run is not None
    time, deaths, to_beat = app.run.time, world.deaths.value, None
    if counts_for_progress(app):
        with saved_progress(app).edit() as progress:
            if world.name == ADVENTURE:
                time += progress.adventure_seconds
            to_beat = progress.best_seconds.get(world.name)
            progress.best_seconds[world.name] = min(time, to_beat or time)
            progress.level = level_after(app) or world.name
        if world.name == ADVENTURE:
            forget_adventure(app)  # so that it can be played again
    await seconds(RESULTS_DELAY_SECONDS)
    with world.paused.override(True):
        return await results(app, world, time, deaths, to_beat)
