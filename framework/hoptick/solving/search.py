"""The search: keep the best known way to each state, and play on from the promising ones.

Which task comes next depends only on the seed and on earlier outcomes, taken in order. So the
answer does not depend on how many workers there are, or on how fast they run.
"""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field

import trio

from hoptick.solving.attempts import End, Outcome, State, Task, Visit
from hoptick.solving.problem import Inputs, Point
from hoptick.solving.workers import Workers

_REGION_CELLS = 3
_TICKS_PER_CHANGE = 3
"""A way counts as this much longer for each change of input, so that calm play is preferred."""


@dataclass
class Way:
    """The best known input that leads to a state."""

    visit: Visit
    inputs: Inputs
    """It may go on past the visit, because the ways of one attempt share it."""
    cost: int
    tries: int = 0


@dataclass
class Region:
    """Nearby states. Tries are counted by region, so that a dead end soon loses its pull."""

    rank: tuple[int, float]
    ways: list[Way] = field(default_factory=list)
    distance: float = math.inf
    tries: int = 0


class Search:
    def __init__(self, seed: int = 0, guide: Inputs = ()) -> None:
        """`guide` is old input that nearly works, and is tried again from many states."""
        self._chance, self._guide = random.Random(seed), guide
        self._ways: dict[State, Way] = {}
        self._regions: dict[object, Region] = {}
        self._since_gain = 0
        self._best: Way | None = None
        self.ticks = 0
        """How many ticks of new play have been tried. Going back to a state is not counted."""
        self.end = End.ALIVE
        self.inputs: Inputs = ()
        """The input that won or crashed, or else the one that got furthest."""

    @property
    def furthest(self) -> Visit | None:
        return self._best and self._best.visit

    @property
    def reached(self) -> list[Point]:
        return list({state[3:5]: way.visit.place for state, way in self._ways.items()}.values())

    async def run(self, workers: Workers, goes_on: Callable[[Search], bool]) -> None:
        """Search until the goal is reached, the game crashes or `goes_on` returns false."""
        workers.put(Task((), self._guide, self._chance.getrandbits(32)))
        while self.end is End.ALIVE and goes_on(self):
            self._learn(*workers.take())
            # While it gains ground, each task should build on the last. Once stuck, go wide.
            while len(workers) < min(3 + self._since_gain // 8, 64):
                workers.put(self._next_task())
            await trio.lowlevel.checkpoint()

    def _learn(self, task: Task, outcome: Outcome) -> None:
        inputs = task.start + outcome.inputs
        self.ticks += max(1, len(outcome.inputs))
        self._since_gain += 1
        if outcome.end in (End.WON, End.CRASHED):
            self.end, self.inputs = outcome.end, inputs
            return
        changes = [0, *itertools.accumulate(a != b for a, b in itertools.pairwise(inputs))]
        for visit in outcome.visits:
            state, cost = visit.state, visit.ticks + _TICKS_PER_CHANGE * changes[visit.ticks - 1]
            if way := self._ways.get(state):
                if cost < way.cost:
                    way.visit, way.inputs, way.cost = visit, inputs, cost
                continue
            way = self._ways[state] = Way(visit, inputs, cost)
            key = state[:3], state.column // _REGION_CELLS, state.row // _REGION_CELLS
            region = self._regions.setdefault(key, Region(state[:2]))
            region.ways.append(way)
            if visit.distance is not None:
                region.distance = min(region.distance, visit.distance)
            if self._best is None or _merit(visit) > _merit(self._best.visit):
                self._best, self._since_gain = way, 0
                self.inputs = inputs[: visit.ticks]

    def _next_task(self) -> Task:
        chance = self._chance
        if not self._regions:
            return Task((), (), chance.getrandbits(32))
        region = self._choose_region()
        way = min(
            region.ways,
            key=lambda each: (
                each.tries
                + 2 * (not each.visit.state.grounded)
                - each.visit.state.taken
                + 0.5 * (each.visit.distance or 0)
                + 2 * chance.random()
            ),
        )
        region.tries += 1
        way.tries += 1
        # A state may be a bad one to be in, so sometimes branch off a little before it.
        ticks = max(0, way.visit.ticks - chance.choice((0, 0, 0, chance.randrange(60))))
        then: Inputs = ()
        if self._guide and chance.random() < 0.5:
            resume = max(0, ticks + chance.randint(-12, 6))
            then = self._guide[resume : resume + chance.choice((200, 1000))]
        return Task(way.inputs[:ticks], then, chance.getrandbits(32))

    def _choose_region(self) -> Region:
        chance, regions = self._chance, list(self._regions.values())
        ranks = sorted({each.rank for each in regions})
        while len(ranks) > 1 and chance.random() < min(0.5, self._since_gain / 400):
            ranks.pop()  # The furthest waypoint or progress may have been reached in a bad way.
        regions = [each for each in reversed(regions) if each.rank == ranks[-1]]
        aimed = [each for each in regions if each.distance < math.inf]
        if aimed and chance.random() > min(0.5, self._since_gain / 60):
            weight = chance.choice((0.3, 1, 3))
            return min(aimed, key=lambda each: each.distance + weight * each.tries)
        # Explore: take the newest of the regions that have been tried least.
        return min(enumerate(regions), key=lambda each: each[1].tries + 0.05 * each[0])[1]


def _merit(visit: Visit) -> tuple[object, ...]:
    """Rank visits by how far they got. With no target in sight, a longer way is further."""
    if visit.distance is None:
        return visit.state[:2], False, visit.ticks
    return visit.state[:2], True, -visit.distance
