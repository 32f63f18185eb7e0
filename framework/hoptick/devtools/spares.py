"""Spare runs that trail the one on screen, so that a step back need not start from tick 0.

A world cannot be copied, so each spare is a whole run of its own, fed the recorded input in the
time that frames have left over. A step back uses one up, and another starts from tick 0.
"""

import contextlib
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, TextIO

from hoptick.devtools.game_modules import GameModules
from hoptick.devtools.shared_state import SharedState
from hoptick.errors import BehaviourError, GameError
from hoptick.input import NO_INPUT
from hoptick.replay import Playthrough, Recording, Replay
from hoptick.world import Game, World

LAG_SECONDS = (10, 20, 30, 45)
"""How far behind each spare keeps, in game time."""
_WORTHWHILE_SECONDS = 20
"""A spare is made only once it would save re-running this much."""
_CHECK_SECONDS = 5
"""How often, in game time, the game's modules are checked for state. It is less than any lag."""


class Spares:
    """The spare runs of the one run that is on screen."""

    def __init__(self, restart: Callable[[Playthrough], Playthrough]) -> None:
        self._restart = restart
        self._runs: list[Playthrough] = []
        self._of: Playthrough | None = None
        self._shared: SharedState | None = None
        """It is None if spares could disturb the game, or have failed."""
        self._checked_on = 0
        self._modules: tuple[Game | None, list[ModuleType]] = None, []

    def follow(self, shown: Playthrough | None, *, is_rerun: bool = False) -> None:
        """Note which run is on screen. The spares of another go, unless this one repeats it."""
        before, self._of = self._of, shown
        if shown is before:
            return
        if (
            is_rerun
            and shown
            and before
            and (shown.game, shown._index) == (before.game, before._index)
        ):
            self._drop(after=shown.world.tick)
            return
        self.close()
        if shown is not None and (modules := self._modules_of(shown.game)):
            self._shared, self._checked_on = SharedState(modules), 0

    def take(self, index: int, tick: int, *, after: int) -> Playthrough | None:
        """Give up the spare that is nearest before `tick` of a run, if it is later than `after`."""
        if self._of is None or self._of._index != index:
            return None
        fit = [run for run in self._runs if after < run.world.tick <= tick]
        if (run := max(fit, key=_tick, default=None)) is not None:
            self._runs.remove(run)
        return run

    def work(self, recording: Recording, seconds: float, *, may_load: bool) -> None:
        """Spend about `seconds` on bringing the spares nearer, the nearest first."""
        if (shown := self._of) is None or self._shared is None:
            return
        now, rate = shown.world.tick, shown.game.rate
        goals = [now - lag * rate for lag in LAG_SECONDS]
        goals = [goal for goal in goals if goal >= _WORTHWHILE_SECONDS * rate]
        if not goals:
            return
        deadline = time.perf_counter() + seconds
        if abs(now - self._checked_on) >= _CHECK_SECONDS * rate:
            self._checked_on = now
            if not self._shared.is_untouched():
                return self.close()
        try:
            with _unnoticed():
                self._runs.sort(key=_tick, reverse=True)
                for place, goal in enumerate(goals):
                    if place == len(self._runs):
                        if may_load:
                            self._runs.append(self._restart(shown))
                            self._checked_on = 0  # Loading runs the game's code too.
                        return
                    if not _catch_up(self._runs[place], recording, goal, deadline):
                        return
        except Exception:  # The run does not repeat. A rewind will meet that too, and explain it.
            self.close()

    def close(self) -> None:
        """Drop all spares, and make no more of this run."""
        self._drop()
        self._shared = None

    def _modules_of(self, game: Game) -> list[ModuleType]:
        if self._modules[0] is not game:
            self._modules = game, []
            with contextlib.suppress(GameError):  # No module holds it, so it cannot be checked.
                self._modules = game, GameModules(game).all()
        return self._modules[1]

    def _drop(self, after: int = -1) -> None:
        for run in [run for run in self._runs if run.world.tick > after]:
            self._runs.remove(run)
            with _unnoticed():
                discard(run.world)


def _tick(run: Playthrough) -> int:
    return run.world.tick


def _catch_up(run: Playthrough, recording: Recording, goal: int, deadline: float) -> bool:
    """Step a run towards the tick `goal`. Return False if the time ran out."""
    return all(time.perf_counter() < deadline for _ in replayed(run, recording, goal))


def replayed(run: Playthrough, recording: Recording, goal: int) -> Iterator[None]:
    """Step `run` on recorded input until it is at tick `goal`, and yield after each tick."""
    snapshots = recording.snapshots(after=run.world.tick)
    while run.world.tick < goal:
        if isinstance(run, Replay):  # A replay reads the recording itself, and checks it.
            run.step()
        else:
            run._advance(next(snapshots, NO_INPUT))
        yield


def discard(world: World) -> None:
    """Close a world that nobody will see again, ignoring errors in its cleanup."""
    world.live = False
    with contextlib.suppress(BehaviourError):
        world.close()


class _OnlyOtherThreads:
    """A stream that drops what this thread writes."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._muted = stream, threading.get_ident()

    def write(self, text: str) -> int:
        return len(text) if threading.get_ident() == self._muted else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextlib.contextmanager
def _unnoticed() -> Iterator[None]:
    """Keep behaviours from printing, logging or stopping at a `breakpoint()` a second time."""
    before, handlers = (sys.stdout, sys.stderr, sys.breakpointhook), list(logging.root.handlers)
    thread = threading.get_ident()

    def is_from_elsewhere(record: logging.LogRecord) -> bool:
        return record.thread != thread

    sys.stdout, sys.stderr = _OnlyOtherThreads(sys.stdout), _OnlyOtherThreads(sys.stderr)
    sys.breakpointhook = lambda *args, **options: None
    for handler in handlers:
        handler.addFilter(is_from_elsewhere)
    try:
        yield
    finally:
        sys.stdout, sys.stderr, sys.breakpointhook = before
        for handler in handlers:
            handler.removeFilter(is_from_elsewhere)
