"""Starts a game, with or without the developer tools, and turns errors into exit statuses."""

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
from hoptick.crashes import keep_crash
from hoptick.errors import BehaviourError, GameError, unwrap_group
from hoptick.files import unused_path
from hoptick.project import capture_imported_game
from hoptick.replay import DivergenceError, Playthrough, Replay, write_recording
from hoptick.replay.determinism import is_game_code
from hoptick.scheduler import Stage, open_stage
from hoptick.scheduler.stage import STALL_SECONDS
from hoptick.storage import game_folder
from hoptick.world import Game, Level, World

if TYPE_CHECKING:
    from hoptick.rendering import RendererName

T = TypeVar("T")

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_LONGEST_WHOLE_GIF_SECONDS, _GIF_EXCERPT_SECONDS = 90, 20  # Minutes of film fill 100 MB.


def play(
    game: Game,
    level: str | Path | None = None,
    hero: str | None = None,
    *,
    watch: bool = False,
    tools: bool = True,
) -> None:
    """Open a game in a window, and return when it is over. Call it at the end of a script.

        if __name__ == "__main__":
            play(game)

    `level` is the name or file of the level to start at, and `hero` is the name of the hero to
    play. With `watch`, the game reloads when you save its code, a level or a picture. With no
    display, the level's demo is written as a GIF instead.

    Pass `tools=False` for a game that goes to players. The developer keys then do nothing, and a
    behaviour that runs for a long time without waiting is never stopped. A bundled game has no
    tools in any case.

    If the game fails, this prints the cause and raises `SystemExit`. The status is 2 for bad input,
    1 for an error in the game's code and 130 for Ctrl-C.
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
    from hoptick.backend.window import has_display

    game.hero(hero)
    if level is not None or game.named_levels or game.flow is None:  # A flow may need none.
        name, chosen = game.level(level)
        if chosen.drop_in is not None or chosen is not game.named_levels.get(name):
            # Load the file before a window opens, so that a bad one gives a one-line error.
            with _crash_kept(App(stage, game), tools):
                run = Playthrough(stage, game, chosen, hero)
            with contextlib.closing(run.world):
                print_guesses(run.world)
    if not has_display():
        _write_demo_gif(stage, game, level, renderer)
        if record is not None:
            print(f"Nothing was played, so {record} was not written.")
        return
    seed, folder = random.getrandbits(32), game_folder(game)
    app = App(stage, game, level, hero, seed=seed, hashing=record is not None, folder=folder)
    with _crash_kept(app, tools):
        app.begin()
    await show(app, watch=watch, record=record, tools=tools, renderer=renderer)


@contextlib.contextmanager
def _crash_kept(app: App, tools: bool) -> Iterator[None]:
    """Write a crash file if a level's own code fails in the block, before any window is open."""
    try:
        yield
    except Exception as error:
        if tools and not getattr(sys, "frozen", False):
            keep_crash(app, None, error)
        raise


def _write_demo_gif(
    stage: Stage, game: Game, level: str | Path | Level | None, renderer: "RendererName | None"
) -> None:
    from hoptick.app import export

    if level is None and not game.named_levels:
        raise GameError("there is no display, and the game has no level to film")
    name, chosen = game.level(level)
    if chosen.demo is None:
        raise GameError(f"there is no display, and the level {name!r} has no demo to film")
    path = unused_path(Path(f"{name}.gif"))
    replay = Replay.demo(stage, game, name)
    is_long = replay.source.ticks > _LONGEST_WHOLE_GIF_SECONDS * game.rate
    export.save_gif(replay, path, renderer, _GIF_EXCERPT_SECONDS if is_long else math.inf)
    what = "the start of the demo" if is_long else "the demo"
    print(f"There is no display, so {what} of {name} was written to {path} instead.")


async def show(
    app: App,
    *,
    watch: bool = False,
    record: Path | None = None,
    tools: bool = True,
    renderer: "RendererName | None" = None,
) -> None:
    """Run an app in a window, after `app.begin`. This is the only place that loads the tools."""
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
        # A bundle saves this recording beside its crash report.
        error.recording = last.recording if last else None  # type: ignore[attr-defined]
        raise
    finally:
        if bench is not None:
            bench.close()
            app = bench.app
        if record is not None:
            _record(app, record)


def _record(app: App, path: Path) -> None:
    if app.recording is not None:
        write_recording(app.recording, path)
    elif sys.exception() is None:
        print(f"hoptick: no level was played, so {path} was not written", file=sys.stderr)


def print_guesses(world: World) -> None:
    """Print what had to be guessed in loading a map."""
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
    """Turn an error or a Ctrl-C in the block into a message and an exit status."""
    try:
        try:
            yield
        except BaseExceptionGroup as group:  # Ctrl-C can arrive while a nursery is closing.
            if isinstance(unwrap_group(group), KeyboardInterrupt):
                raise KeyboardInterrupt from None
            raise
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except GameError as error:
        _exit(error, BAD_INPUT)
    except DivergenceError as error:
        _exit(error, FAILED)
    except BehaviourError as error:
        if isinstance(error.__cause__, GameError):
            _exit(error, BAD_INPUT)
        if error.__cause__ is not None:
            traceback.print_exception(error.__cause__)
        _exit(error, FAILED)
    except Exception as error:  # It may come from a plain function, such as a level's setup.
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
