"""Opens a stage: the Trio nursery in which worlds run, with its checks for common mistakes."""

from __future__ import annotations

import contextlib
from collections.abc import AsyncIterator

import trio

from hoptick.errors import MistakeError
from hoptick.scheduler.collecting import fewer_collections
from hoptick.scheduler.guards import catch_missing_awaits
from hoptick.scheduler.scheduler import Scheduler, Stage, running
from hoptick.scheduler.stalls import catch_stalls
from hoptick.scheduler.stepper import Stepper, router_installed

STALL_SECONDS = 4.0


@contextlib.asynccontextmanager
async def open_stage(stall_seconds: float = STALL_SECONDS) -> AsyncIterator[Stage]:
    """Open a stage, on which worlds can run inside any Trio program.

        async with open_stage() as stage:
            world = World(stage, game)
            world.step()

    Leaving the block closes every world on the stage. A behaviour that computes or sleeps for
    `stall_seconds` of real time without waiting is stopped with an error, except in a bundled game.
    Pass `math.inf` to turn that off.

    It raises `MistakeError` if it is opened inside a behaviour.
    """
    if running():
        raise MistakeError("a behaviour cannot open a stage: make a World on `world.stage`")
    errors: list[BaseException] = []
    with contextlib.ExitStack() as guards:
        guards.enter_context(router_installed())
        guards.enter_context(fewer_collections())
        async with trio.open_nursery() as nursery:
            stage = Stage(nursery)
            guards.enter_context(catch_missing_awaits(stage._missing_awaits))
            guards.enter_context(catch_stalls(lambda: _steppers(stage), stall_seconds))
            # Hold errors until the nursery has closed. Otherwise cleanup code would see them as
            # its own, and the caller would get them wrapped in an exception group.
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


def _steppers(stage: Stage) -> list[Stepper[Scheduler]]:
    # The watchdog thread calls this, so copy the dict before looping over it.
    return [scheduler.stepper for scheduler in list(stage._schedulers)]
