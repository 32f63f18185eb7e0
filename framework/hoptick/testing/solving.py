"""`sim.solve`: searches in copies of the open level, and plays what it finds in the real one."""

from __future__ import annotations

import contextlib
import inspect
import tempfile
import types
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hoptick.errors import MistakeError, unknown
from hoptick.physics import Body
from hoptick.replay import Playthrough
from hoptick.solving.attempts import End
from hoptick.solving.problem import Problem, playable_actions
from hoptick.solving.solver import Solver, not_repeated
from hoptick.waits import Condition, Wait
from hoptick.world import Entity, World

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
        goal,
        progress,
        list(run.recording.snapshots()),
        lambda given, copy: _about(given, sim, run.world, copy),
    )
    with contextlib.closing(problem.begin().world) as copy:
        copy.settle()
        run.world.settle()
        if copy.state() != run.world.state():
            raise MistakeError(
                "`solve` searches in copies that are made by replaying the input, and this world "
                "differs from its replay. Make the test's changes in the level's `setup` or `carry`"
            )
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


def _about(given: Any, sim: Sim, real: World, copy: Playthrough) -> Any:
    """Turn a goal that speaks of the real world into one that speaks of a copy."""
    if isinstance(given, tuple):
        return tuple(_about(each, sim, real, copy) for each in given)
    twin = _twin(given, real, copy.world)
    if isinstance(twin, Condition) and twin is not given:
        return lambda world: bool(twin)
    if isinstance(given, Wait):
        raise MistakeError(
            "`solve` tries many copies of the world, and this wait belongs to one. Give a "
            "function, such as `lambda: sim.hero.x > 300`"
        )
    if isinstance(given, type | Entity) or not callable(given):
        return twin
    function = given
    if inspect.isfunction(given) and given.__closure__:
        cells = tuple(_twin_cell(cell, real, copy.world) for cell in given.__closure__)
        function = types.FunctionType(
            given.__code__, given.__globals__, None, given.__defaults__, cells
        )
        function.__kwdefaults__ = given.__kwdefaults__
    if inspect.iscoroutinefunction(given):
        return given  # It is refused later on.
    takes_world = any(p.default is p.empty for p in inspect.signature(given).parameters.values())

    def ask(world: World) -> Any:
        run, sim._run = sim._run, copy
        try:
            return function(world) if takes_world else function()
        finally:
            sim._run = run

    return ask


def _twin_cell(cell: types.CellType, real: World, copy: World) -> types.CellType:
    with contextlib.suppress(ValueError):  # The variable has no value yet.
        if (twin := _twin(cell.cell_contents, real, copy)) is not cell.cell_contents:
            return types.CellType(twin)
    return cell


def _twin(given: Any, real: World, copy: World) -> Any:
    """Return what stands in the copy for the world, its carry, an entity or one of their parts."""
    if type(given) in (list, tuple) and any(isinstance(each, Entity) for each in given):
        return [_twin(each, real, copy) for each in given]
    if given is real:
        return copy
    if given is real.carry:
        return copy.carry
    if isinstance(given, Entity):
        return copy.entities.get(given._id, given)
    if isinstance(given, Body | Condition):
        for owner in real, *real.entities.values():
            for name, value in vars(owner).items():
                if value is given:
                    return getattr(_twin(owner, real, copy), name)
    return given
