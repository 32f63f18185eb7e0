"""Starts a game, and ends it with a clear message where it cannot go on."""

import contextlib
import math
import random
import sys
import traceback
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import trio

from hoptick.app import App
from hoptick.crashes import slug
from hoptick.errors import BehaviourError, GameError
from hoptick.files import unused
from hoptick.project import capture_imported_game
from hoptick.replay import DiffersError, Replay, write_recording
from hoptick.replay.determinism import is_game_code
from hoptick.scheduler import Stage, open_stage
from hoptick.scheduler.stage import STALL_SECONDS
from hoptick.storage import game_folder
from hoptick.world import Game, Level, World

if TYPE_CHECKING:
    from hoptick.rendering import RendererName

T = TypeVar("T")

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def play(
    game: Game,
    level: str | Path | None = None,
    hero: str | None = None,
    *,
    watch: bool = False,
    tools: bool = True,
) -> None:
    """Open a game in a window and return when it is over: the last line of a script.

    With `watch`, saving the game's code, a level or a picture reloads it. Give `tools=False` for
    a game that goes to players: the developer keys then do nothing, and a behaviour that runs for
    long without waiting is never stopped. A bundled game has no tools in any case.
    """
    if not capture_imported_game(game):
        with exits():
            on_stage(
                lambda stage: play_on(stage, game, level, hero, watch=watch, tools=tools),
                stall_seconds=STALL_SECONDS if tools else math.inf,
            )


async def play_on(
    stage: Stage,
    game: Game,
    level: str | Path | Level | None = None,
    hero: str | None = None,
    record: Path | None = None,
    *,
    watch: bool = False,
    tools: bool = True,
    renderer: "RendererName | None" = None,
) -> None:
    """Play in a window. With no display, write the level's demo as a GIF instead."""
    from hoptick.app import export
    from hoptick.backend.window import has_display

    game.hero(hero)
    if level is not None or game.named_levels or game.flow is None:  # a flow may make its own
        name, chosen = game.level(level)
        if chosen.drop_in is not None or chosen is not game.named_levels.get(name):
            # Before any window and outside the flow, so that a bad file is one plain line.
            with contextlib.closing(game.load(stage, chosen, hero)) as world:
                say_guesses(world)
    if not has_display():
        if level is None and not game.named_levels:
            raise GameError("there is no display, and the game has no level to film")
        name, chosen = game.level(level)
        if chosen.demo is None:
            raise GameError(f"there is no display, and the level {name!r} has no demo to film")
        path = unused(Path(f"{name}.gif"))
        export.save_gif(Replay.demo(stage, game, name), path, renderer)
        print(f"There is no display, so the demo of {name} was written to {path} instead.")
        if record is not None:
            print(f"Nothing was played, so {record} was not written.")
        return
    seed, folder = random.getrandbits(32), game_folder(game)
    app = App(stage, game, level, hero, seed=seed, hashing=record is not None, folder=folder)
    app.begin()
    await show(app, watch=watch, record=record, tools=tools, renderer=renderer)


async def show(
    app: App,
    *,
    watch: bool = False,
    record: Path | None = None,
    tools: bool = True,
    renderer: "RendererName | None" = None,
) -> None:
    """Run an app that has begun in a window. A shipped game never imports the tools."""
    from hoptick.app import loop

    bench = None
    try:
        if tools and not getattr(sys, "frozen", False):
            from hoptick.devtools.loop import ToolLoop
            from hoptick.devtools.workbench import Workbench

            bench = workbench = Workbench(app, watch=watch)
            await loop.show(
                app, lambda _, window, audio: ToolLoop(workbench, window, audio), renderer
            )
        elif not watch:
            await loop.show(app, renderer=renderer)
        elif tools:
            raise GameError("a bundled game has no files to watch")
        else:
            raise GameError("`watch=True` is one of the tools, so it cannot go with `tools=False`")
    except Exception as error:
        last = (bench.app if bench else app)._last_played
        error.recording = last and last.recording  # type: ignore[attr-defined]  # for a crash file
        raise
    finally:
        if bench is not None:
            bench.close()
            app = bench.app
        if record is not None:
            _record(app, record)


def _record(app: App, path: Path) -> None:
    """Write the last run to `path`, and beside it each earlier one that was finished."""
    runs = [*app._finished_runs, *([app._last_played.recording] if app._last_played else [])]
    if (last := next((each for each in reversed(runs) if each.ticks), None)) is None:
        if sys.exception() is None:
            print(f"hoptick: no level was played, so {path} was not written", file=sys.stderr)
        return
    write_recording(last, path)
    for recording in app._finished_runs:
        if recording is not last:
            beside = unused(path.with_stem(f"{path.stem}-{slug(recording.level)}"))
            write_recording(recording, beside)
            print(f"hoptick: your finish of {recording.level} is in {beside}", file=sys.stderr)


def say_guesses(world: World) -> None:
    for note in world.notes:
        print(f"hoptick: {note}", file=sys.stderr)


def on_stage(work: Callable[[Stage], Awaitable[T]], stall_seconds: float = STALL_SECONDS) -> T:
    """Run `work` in a Trio run of its own."""

    async def main() -> T:
        async with open_stage(stall_seconds) as stage:
            return await work(stage)

    return trio.run(main)


@contextlib.contextmanager
def exits() -> Iterator[None]:
    """Turn what can end a game into a message and an exit status."""
    try:
        try:
            yield
        except BaseExceptionGroup as group:  # Ctrl-C can arrive while a nursery is closing
            if group.subgroup(KeyboardInterrupt):
                raise KeyboardInterrupt from None
            raise
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except GameError as error:
        _exit(error, BAD_INPUT)
    except DiffersError as error:
        _exit(error, FAILED)
    except BehaviourError as error:
        if isinstance(error.__cause__, GameError):
            _exit(error, BAD_INPUT)
        if error.__cause__ is not None:
            traceback.print_exception(error.__cause__)
        _exit(error, FAILED)
    except Exception as error:  # from a plain function of the game's, such as a level's setup
        place = error.__traceback__
        while place is not None and not is_game_code(place.tb_frame):
            place = place.tb_next
        if place is None:
            raise
        traceback.print_exception(error.with_traceback(place))
        sys.exit(FAILED)


def _exit(error: Exception, status: int) -> None:
    for line in [str(error), *getattr(error, "__notes__", ())]:
        print(f"hoptick: {' '.join(line.splitlines())}", file=sys.stderr)
    sys.exit(status)
