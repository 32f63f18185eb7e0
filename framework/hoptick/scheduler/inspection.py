"""Finds where a suspended task stands and what it awaits, for the inspector and for errors."""

import linecache
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from hoptick.errors import BehaviourError
from hoptick.scheduler.stepper import Fiber
from hoptick.scheduler.tracebacks import LOOP_HINT, is_user_code

_MAX_TASKS_NAMED = 6


@dataclass(frozen=True, slots=True)
class TaskLocation:
    """The line at which a task is suspended, and a description of what it awaits there."""

    file: str
    line: int
    function: str
    awaits: str
    since: int
    """The tick on which it began to wait."""

    @property
    def source(self) -> str:
        return linecache.getline(self.file, self.line).strip()


def locate_task(fiber: Fiber[Any]) -> TaskLocation:
    """Find the innermost line of the user's code at which a task is suspended."""
    frames = [frame for frame, _ in fiber.task.iter_await_frames()]
    own = next((f for f in reversed(frames) if is_user_code(f)), frames[min(1, len(frames) - 1)])
    since = fiber.since
    if fiber in fiber.stepper.parked:
        awaits, since = "the next tick", fiber.scheduler.tick
    elif fiber.wait is not None:
        awaits = fiber.wait.describe()
    elif inner := frames[frames.index(own) + 1 :]:
        names = [frame.f_code.co_qualname for frame in inner]
        joins = "NurseryManager.__aexit__" in names  # as `race` and `all_of` of coroutines do
        awaits = "its nursery's tasks" if joins else f"trio's {names[0]}"
    else:
        awaits = "its first turn"
    return TaskLocation(own.f_code.co_filename, own.f_lineno, own.f_code.co_name, awaits, since)


def endless_loop_error(fibers: Iterable[Fiber[Any]], tick: int) -> BehaviourError:
    """Make the error for tasks that keep waking each other within one phase."""
    places = [(each.label, locate_task(each)) for each in fibers if each in each.stepper.fibers]
    names = list(dict.fromkeys(f"{label} at {at.file}:{at.line}" for label, at in places))
    listed = " and ".join(names[:_MAX_TASKS_NAMED])
    if len(names) > _MAX_TASKS_NAMED:
        listed += " and more"
    return BehaviourError(f"on tick {tick}, {listed} kept waking without end: {LOOP_HINT}")
