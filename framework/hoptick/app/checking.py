"""Checks that a launched game repeats, and finds the lines at which its flow changes a level.

A recording holds only input, so a change that the flow makes is missing from every replay. The
flow's lines are traced, and the level is compared before and after each one.
"""

import contextlib
import sys
from collections.abc import Callable, Iterator
from functools import partial
from types import FrameType
from typing import Any, NamedTuple

from hoptick.app.app import App
from hoptick.replay import Recording
from hoptick.replay.determinism import check_twice, is_game_code
from hoptick.scheduler import running
from hoptick.waits.fingerprints import fingerprint
from hoptick.world import Entity, World

_ADVICE = "so a replay or a rewind lacks it; use `app.play(carry=...)` or the level's `setup`"


class _Look(NamedTuple):
    """A level as it was when a line of the flow began."""

    world: World
    line: str
    state: tuple[bytes, str]
    task_count: int


def check_levels(app: App) -> list[str]:
    """Play each level of the app's sitting twice more, and return a message for each fault."""
    faults: dict[str, None] = {}
    for index, run in enumerate(_runs(app)):
        faults |= dict.fromkeys(check_twice(partial(app._reopen, run, index), run))
    return list(faults)


def check_flow(app: App, play: Callable[[], None]) -> list[str]:
    """Begin a new app, call `play` to step it, and name each line that changes a level directly."""
    app.hashing = app.ui.offline = True
    watcher = _FlowWatcher(app)
    with contextlib.closing(app.ui), watcher.tracing():
        app.begin()
        play()
    faults = [f"{line}: the flow changes the level here, {_ADVICE}" for line in watcher.changes]
    # A behaviour that only shows things does no harm, so a start counts only if a replay differs.
    if watcher.starts and not faults and not _replays(app):
        what = "the flow starts a behaviour in the level here"
        faults = [f"{line}: {what}, {_ADVICE}" for line in watcher.starts]
    return faults


def _runs(app: App) -> list[Recording]:
    return [] if app.recording is None else app.recording.runs


def _replays(app: App) -> bool:
    for index, recording in enumerate(_runs(app)):
        run = app._reopen(recording, index)
        with contextlib.closing(run.world):
            for snapshot in recording.snapshots():
                run._advance(snapshot)
        if run.recording.hashes != recording.hashes:
            return False
    return True


class _FlowWatcher:
    def __init__(self, app: App) -> None:
        self._app = app
        self._last: _Look | None = None
        self.changes: dict[str, None] = {}
        """The lines that changed a level."""
        self.starts: dict[str, None] = {}
        """The lines that started or cancelled a behaviour of a level."""

    @contextlib.contextmanager
    def tracing(self) -> Iterator[None]:
        before = sys.gettrace()
        sys.settrace(self._enter)
        try:
            yield
        finally:
            sys.settrace(before)

    def _enter(self, frame: FrameType, event: str, _: object) -> Any:
        fiber = running()
        if fiber is None or fiber.scheduler is not self._app.ui._scheduler:
            return None
        return self._trace(frame, event, None) if self._is_flow_code(frame) else None

    def _is_flow_code(self, frame: FrameType) -> bool:
        """What the method of a level's entity changes is blamed on the line that called it."""
        if not is_game_code(frame):
            return False
        owner = frame.f_locals.get("self")
        return not isinstance(owner, Entity) or owner in self._app.ui.entities.values()

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        last, self._last = self._last, None
        if (run := self._app.run) is None or run is not self._app._last_played:
            return self._trace
        world = run.world
        world.offline = True  # A check must not upload a score, or the like.
        state, task_count = (world.state(), _plain_attributes(world)), len(world._scheduler.fibers)
        if last is not None and last.world is world:
            if state != last.state:
                self.changes[last.line] = None
            elif task_count != last.task_count:
                self.starts[last.line] = None
        place: FrameType | None = frame
        if event == "return":  # An `await` that suspends the flow counts as a return too.
            place = frame.f_back
            while place is not None and place.f_trace != self._trace:
                place = place.f_back
        if place is not None:
            line = f"{place.f_code.co_filename}:{place.f_lineno}"
            self._last = _Look(world, line, state, task_count)
        return self._trace


def _plain_attributes(world: World) -> str:
    """Fingerprint the plain attributes of a world and its entities, which the hash leaves out.

    The engine's own objects are skipped, since merely reading a property or a signal makes one.
    """
    values: list[object] = []
    for owner in world, *world.entities.values():
        for name, value in vars(owner).items():
            if name[0] != "_" and not type(value).__module__.startswith("hoptick."):
                values += name, value
    return fingerprint(values)
