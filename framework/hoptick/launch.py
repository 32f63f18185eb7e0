"""Starts a game, and ends it with a clear message where it cannot go on."""

import contextlib
import random
import sys
import traceback
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TypeVar

import trio

from hoptick.app import App
from hoptick.errors import GameError
from hoptick.replay import DiffersError, Replay, write_recording
from hoptick.scheduler import BehaviourError, Stage, open_stage
from hoptick.world import Game

T = TypeVar("T")

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def play(game: Game, level: str | Path | None = None, hero: str | None = None) -> None:
    """Open a game in a window and return when it is over: the last line of a script."""
    with exits():
        on_stage(lambda stage: play_on(stage, game, level, hero))


async def play_on(
    stage: Stage,
    game: Game,
    level: str | Path | None = None,
    hero: str | None = None,
    record: Path | None = None,
) -> None:
    """Play in a window. With no display, write the level's demo as a GIF instead."""
    from hoptick.app import film, loop
    from hoptick.backend.window import has_display

    name, chosen = game.level(level)
    game.hero(hero)
    if not has_display():
        if chosen.demo is None:
            raise GameError(f"there is no display, and the level {name!r} has no demo to film")
        path = _unused(Path(f"{name}.gif"))
        film.save_gif(Replay.demo(stage, game, name), path)
        print(f"There is no display, so the demo of {name} was written to {path} instead.")
        return
    app = App(stage, game, level, hero, seed=random.getrandbits(32), hashing=record is not None)
    try:
        app.begin()
        await loop.show(app)
    finally:
        if record is not None and app.last_played is not None:
            write_recording(app.last_played.recording, record)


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


def _exit(error: Exception, status: int) -> None:
    for line in [str(error), *getattr(error, "__notes__", ())]:
        print(f"hoptick: {' '.join(line.splitlines())}", file=sys.stderr)
    sys.exit(status)


def _unused(path: Path) -> Path:
    number, stem = 1, path.stem
    while path.exists():
        number += 1
        path = path.with_stem(f"{stem}-{number}")
    return path
