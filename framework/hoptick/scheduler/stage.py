"""The nursery in which worlds live."""

from __future__ import annotations

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

import trio

from hoptick.errors import MistakeError
from hoptick.scheduler.guards import catch_missing_awaits
from hoptick.scheduler.scheduler import Scheduler
from hoptick.scheduler.stalls import catch_stalls
from hoptick.scheduler.stepper import running, switchboard_installed

STALL_SECONDS = 4.0


@dataclass(frozen=True, slots=True)
class Stage:
    """Holds any number of worlds, each with its own time. Made by `open_stage`."""

    _nursery: trio.Nursery
    _schedulers: dict[Scheduler, None] = field(default_factory=dict)
    _missing_awaits: list[str] = field(default_factory=list)
    """Those of the code that drives the worlds, such as a test."""


@contextlib.asynccontextmanager
async def open_stage(stall_seconds: float = STALL_SECONDS) -> AsyncIterator[Stage]:
    """Open a stage in any Trio program. Leaving it closes its worlds.

    A behaviour that computes or sleeps for `stall_seconds` without waiting is stopped with an
    error, except in a bundled game. `math.inf` turns that off.
    """
    if running():
        raise MistakeError("a behaviour cannot open a stage: make a World on `world.stage`")
    errors: list[BaseException] = []
    with contextlib.ExitStack() as guards:
        guards.enter_context(switchboard_installed())
        async with trio.open_nursery() as nursery:
            stage = Stage(nursery)
            guards.enter_context(catch_missing_awaits(stage._missing_awaits))
            guards.enter_context(catch_stalls(stage._schedulers, stall_seconds))
            # Errors are carried out by hand, so that cleanup does not see them as its own
            # and the caller does not get them wrapped in a group.
            try:
                yield stage
            except BaseException as error:
                errors.append(error)
            while stage._schedulers:
                try:
                    next(iter(stage._schedulers)).close()
                except BaseException as error:
                    errors.append(error)
            nursery.cancel_scope.cancel()
    if errors:
        raise errors.pop(0)
