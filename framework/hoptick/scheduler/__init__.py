"""Real Trio tasks, stepped in a fixed order, one tick at a time."""

from hoptick.scheduler.scheduler import Phase, Scheduler, Waker, Watchers, notify
from hoptick.scheduler.stage import Stage, open_stage
from hoptick.scheduler.stepper import PARK, TICK, Fiber, running

__all__ = [
    "PARK",
    "TICK",
    "Fiber",
    "Phase",
    "Scheduler",
    "Stage",
    "Waker",
    "Watchers",
    "notify",
    "open_stage",
    "running",
]
