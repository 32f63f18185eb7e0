"""Starts a game, and ends it with a clear message where it cannot go on."""

import contextlib
import random
import sys
import traceback
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import trio

from hoptick.app import App
from hoptick.errors import GameError
from hoptick.files import unused
from hoptick.project import is_only_wanted
from hoptick.replay import DiffersError, Replay
from hoptick.replay.twice import is_game_code
from hoptick.scheduler import BehaviourError, Stage, open_stage
from hoptick.storage import user_folder
from hoptick.world import Game, Level, World

if TYPE_CHECKING:
    from hoptick.rendering import RendererName

T = TypeVar("T")

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def play(
    game: Game, level: str | Path | None = None, hero: str | None = None, *, watch: bool = False
) -> None:
    """Open a game in a window and return when it is over: the last line of a script.

    With `watch`, saving the game's code, a level or a picture reloads it.
    """
    if not is_only_wanted(game):
        with exits():
            on_stage(lambda stage: play_on(stage, game, level, hero, watch=watch))


async def play_on(
    stage: Stage,
    game: Game,
    level: str | Path | Level | None = None,
    hero: str | None = None,
    record: Path | None = None,
    *,
    watch: bool = False,
    renderer: "RendererName | None" = None,
) -> None:
    """Play in a window. With no display, write the level's demo as a GIF instead."""
    from hoptick.app import film
    from hoptick.backend.window import has_display
    from hoptick.devtools.window import show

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
        film.save_gif(Replay.demo(stage, game, name), path, renderer)
        print(f"There is no display, so the demo of {name} was written to {path} instead.")
        if record is not None:
            print(f"Nothing was played, so {record} was not written.")
        return
    seed, folder = random.getrandbits(32), user_folder(game.save_name)
    app = App(stage, game, level, hero, seed=seed, hashing=record is not None, folder=folder)
    app.begin()
    await show(app, watch=watch, record=record, renderer=renderer)


def say_guesses(world: World) -> None:
    for note in world.notes:
        print(f"hoptick: {note}", file=sys.stderr)


def on_stage(work: Callable[[Stage], Awaitable[T]]) -> T:
    """Run `work` in a Trio run of its own."""

    async def main() -> T:
        async with open_stage() as stage:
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
