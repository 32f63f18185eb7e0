"""The unit of work: go back to a known state, play on, and report each state on the way."""

from __future__ import annotations

import contextlib
import itertools
import random
from typing import NamedTuple

from hoptick.solving.attempts import Attempt, End
from hoptick.solving.distances import Step
from hoptick.solving.goals import box_of, nearest
from hoptick.solving.probing import Buttons
from hoptick.solving.problem import Area, Inputs, Point, Problem
from hoptick.solving.states import Situation
from hoptick.solving.steering import Steering

_PATIENCE_SECONDS = 1.6
"""Random play ends when it has gained no ground for this long."""
_LONGEST_SECONDS = 20
_DOOMED_SECONDS = 0.3, 1.2
"""The least and the most time before a death in which no state is worth going on from."""
_LOOK_EVERY = 3


class Play(NamedTuple):
    """How to go on at random."""

    seed: int
    buttons: Buttons
    route: list[Step]
    is_patient: bool
    """Whether to wait for moving platforms. That is slow, so only a search that is stuck does."""


class Task(NamedTuple):
    start: Inputs
    """Input that has been played before, which leads to the state to go on from."""
    then: Inputs = ()
    play: Play | None = None
    """What follows `then`. With None, nothing does, and no states are reported."""


class State(NamedTuple):
    """What tells two moments apart. Of the ways to one state, the search keeps the best."""

    rank: tuple[int, float]
    """The number of waypoints passed, and the game's own measure of progress."""
    column: int
    row: int
    grounded: bool
    situation: Situation


class Visit(NamedTuple):
    state: State
    ticks: int
    changes: int
    """How many times the input has changed since the start."""
    place: Point
    target: Area | None
    lure: Area | None
    """The place of some entity, which may be worth a detour."""


class Outcome(NamedTuple):
    end: End
    inputs: Inputs
    """All that was played after the task's `start`."""
    visits: list[Visit]
    place: Point
    """Where the hero was at the end."""


def perform_anew(problem: Problem, task: Task) -> Outcome:
    with contextlib.closing(Attempt(problem)) as attempt:
        attempt.play(task.start)
        return perform(attempt, task)


def perform(attempt: Attempt, task: Task) -> Outcome:
    """Do a task in an attempt that has played its `start`."""
    if task.play is None:
        first = attempt.ticks
        attempt.play(task.then)
        return Outcome(attempt.end, task.then[: attempt.ticks - first], [], attempt.place)
    chance, world = random.Random(task.play.seed), attempt.world
    steering = Steering(attempt, task.play.buttons, task.play.route, chance, task.play.is_patient)
    rate, size, safe = world.game.rate, attempt.cell_px, attempt.ticks
    patience = _PATIENCE_SECONDS * rate * chance.choice((0.5, 1, 1, 2))
    limit = safe + len(task.then) + patience
    longest = safe + len(task.then) + _LONGEST_SECONDS * rate
    played: list[int] = []
    visits: dict[State, Visit] = {}
    seen: set[int] = set()
    last_look, best = None, None
    inputs = itertools.chain(task.then, steering)
    # A jump is seen through, since only its landing shows whether it was any good.
    while attempt.end is End.ALIVE and attempt.ticks <= limit + rate * (not attempt.grounded):
        played.append(bits := next(inputs))
        attempt.step(bits)
        ticks, grounded = attempt.ticks, attempt.grounded
        lands, safe = grounded and safe < ticks - 1, ticks if grounded else safe
        if attempt.end is not End.ALIVE or (ticks % _LOOK_EVERY and not lands):
            continue
        x, y = attempt.place
        look = int(x // size), int(y // size), grounded, attempt.leg, ticks // 24
        if world.held or steering.is_busy:
            limit = min(longest, max(limit, ticks + patience))
        if look != last_look and not world.held:
            last_look, rank = (
                look,
                (attempt.leg, attempt.progress),
            )
            state = State(rank, *look[:3], attempt.observer.situation())
            if state not in visits:
                lure = _choose_lure(attempt, chance)
                visits[state] = Visit(state, ticks, attempt.changes, (x, y), attempt.target, lure)
            steering.follow()
            merit = rank, steering.along, state.situation.taken
            is_news = state.situation.changes not in seen and len(seen) < 12
            seen.add(state.situation.changes)
            if best is not None and (merit > best or is_news):
                limit = min(longest, max(limit, ticks + patience))
            best = max(best or merit, merit)
    least, most = (attempt.ticks - each * rate for each in _DOOMED_SECONDS)
    # The last moments may lead to a death that was not played, so they are never kept.
    doomed = min(max(safe, most), least) if attempt.end is End.DIED else least
    found = [each for each in visits.values() if each.ticks <= doomed]
    return Outcome(attempt.end, tuple(played), found, attempt.place)


def _choose_lure(attempt: Attempt, chance: random.Random) -> Area | None:
    """Pick a class, so that one key counts as much as a hundred coins, and then a near one."""
    world = attempt.world
    things = [it for it in world.entities.values() if it._anchor.width and it is not world.hero]
    if not things:
        return None
    kind = chance.choice(list(dict.fromkeys(map(type, things))))
    boxes = [box_of(each) for each in things if type(each) is kind]
    return nearest(world, chance.sample(boxes, (len(boxes) + 1) // 2))
