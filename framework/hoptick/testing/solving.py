"""`sim.solve`: searches in copies of the open level, and plays what it finds in the real one."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hoptick.errors import MistakeError, unknown
from hoptick.solving.attempts import End
from hoptick.solving.problem import Problem, playable_actions
from hoptick.solving.solver import Solver, not_repeated
from hoptick.testing.twins import Twins

if TYPE_CHECKING:
    from hoptick.testing.sim import Sim


async def solve(
    sim: Sim,
    goal: object,
    actions: Sequence[str],
    waypoints: Sequence[object] | None,
    progress: Any,
    ticks: int,
    seed: int,
) -> None:
    __tracebackhide__ = True
    load, run = sim._run_factory(), sim.run
    if isinstance(actions, str):
        raise MistakeError(f"`actions` is a list of names, such as [{actions!r}]")
    for action in actions:
        if action not in sim.game.actions:
            raise unknown("action", action, sim.game.actions)
    if goal is run.world.finished:
        goal = None
    if goal is None:  # The level's own hints lead to its finish, and from its start.
        progress = progress or run.level.progress
        waypoints = run.level.waypoints if waypoints is None and not sim.tick else waypoints
    problem = Problem(
        load,
        tuple(actions) or playable_actions(sim.game),
        waypoints or (),
        Twins(sim, run.world, run).with_a_place(goal),
        progress,
        list(run.recording.snapshots()),
        lambda given, copy: Twins(sim, run.world, copy).goal(given),
    )
    with contextlib.closing(problem.begin().world) as copy:
        copy.settle()
        run.world.settle()
        if copy.state() != run.world.state():
            raise MistakeError(
                "`solve` searches in copies that are made by replaying the input, and this world "
                "differs from its replay. Make the test's changes in the level's `setup` or `carry`"
            )
    if not isinstance(waypoints, list | tuple | None):
        raise MistakeError(f"`waypoints` is a list, not {waypoints!r}")
    solver = Solver(problem, seed)
    end = await solver.run(lambda search: search.ticks < ticks)
    if end is End.ALIVE:
        picture = Path(tempfile.mkdtemp(prefix="hoptick-")) / "reached.png"
        solver.save_picture(picture)
        raise AssertionError(f"{solver.where_stuck()}\npicture of what was reached: {picture}")
    sim.release()
    for bits in solver.inputs:
        sim._step(problem.snapshot(bits))
    if end is End.CRASHED:
        raise not_repeated("crashed")
