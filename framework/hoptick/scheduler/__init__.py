"""Runs behaviours as real Trio tasks, in a fixed order, one tick at a time."""

from hoptick.scheduler import stepper
from hoptick.scheduler.inspection import TaskLocation, locate_task
from hoptick.scheduler.scheduler import Phase, Scheduler, Stage, Waker, Watchers, notify, running
from hoptick.scheduler.stage import open_stage
from hoptick.scheduler.stepper import PARK, TICK
from hoptick.scheduler.tracebacks import ATTRIBUTE_HINTS, is_user_code

Fiber = stepper.Fiber[Scheduler]
"""A task as the rest of the engine sees it: one that a `Scheduler` drives."""

__all__ = [
    "ATTRIBUTE_HINTS",
    "PARK",
    "TICK",
    "Fiber",
    "Phase",
    "Scheduler",
    "Stage",
    "TaskLocation",
    "Waker",
    "Watchers",
    "is_user_code",
    "locate_task",
    "notify",
    "open_stage",
    "running",
]
