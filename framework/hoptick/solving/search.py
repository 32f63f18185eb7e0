"""The search: keep the best known way to each state, and play on from the promising ones.

Which task comes next depends only on the seed and on earlier outcomes, taken in order. So the
answer does not depend on how many workers there are, or on how fast they run.
"""

from __future__ import annotations

import functools
import random
from collections import deque
from collections.abc import Callable

from hoptick.solving.archive import Archive, Path, Way
from hoptick.solving.attempts import Attempt, End
from hoptick.solving.distances import Distances
from hoptick.solving.probing import probe
from hoptick.solving.problem import Area, Inputs
from hoptick.solving.tasks import Outcome, Play, Task, Visit
from hoptick.solving.workers import MOST_CORES, Workers

_PATIENT_TASKS = 10


class Search:
    def __init__(self, start: Attempt, seed: int = 0, guide: Inputs = ()) -> None:
        """`start` is never played. `guide` is old input that nearly works."""
        self._chance, self._guide, self._start = random.Random(seed), guide, start
        self.buttons = probe(start.problem)
        self._distances = Distances(start.world, start.cell_px, self.buttons.jump_px)
        self._far_target = functools.cache(lambda leg: start.legs[leg].far_target())
        self._origins: deque[tuple[Path | None, int, int]] = deque()
        """For each task under way: the path it starts on, its tick there, and that in the guide."""
        self.archive = Archive(self._chance)
        self.ticks = 0
        """How many ticks of new play have been tried. Going back to a state is not counted."""
        self.end = start.end
        self._last: Path | None = None

    @property
    def inputs(self) -> Inputs:
        """The input that won or crashed, or else the one that got furthest."""
        if self._last is not None:
            return self._last.inputs()
        best = self.archive.furthest
        return best.path.inputs()[: best.visit.ticks] if best else ()

    def target_of(self, visit: Visit) -> Area | None:
        return visit.target or self._far_target(visit.state.rank[0])

    async def run(self, workers: Workers, goes_on: Callable[[Search], bool]) -> None:
        """Search until the goal is reached, the game crashes or `goes_on` returns false."""
        while self.end is End.ALIVE and goes_on(self):
            # While it gains ground, each task should build on the last. Once stuck, go wide.
            width = min(3 + self.archive.since_gain // 16, MOST_CORES) if self.ticks else 1
            while len(workers) < width:
                workers.put(self._next_task())
            self._learn(await workers.take())
        workers.forget()

    def _learn(self, outcome: Outcome) -> None:
        before, tick, in_guide = self._origins.popleft()
        path = Path(before, tick, outcome.inputs, in_guide - tick)
        self.ticks += max(1, len(outcome.inputs))
        if outcome.end in (End.WON, End.CRASHED):
            self.end, self._last = outcome.end, path
        else:
            self.archive.add([Way(each, path, self._distance(each)) for each in outcome.visits])

    def _distance(self, visit: Visit) -> float | None:
        target = self.target_of(visit)
        return target and self._distances.between(visit.place, target)

    def _next_task(self) -> Task:
        chance, errand = self._chance, self.archive.choose_errand(self._distances.between)
        way, is_detour = (errand[0], False) if errand else self.archive.choose()
        if way is None:
            path, tick, place = None, 0, self._start.place
            target = self._start.target or self._far_target(0)
        else:
            path, tick, place = way.path, way.visit.ticks, way.visit.place
            target = errand[1] if errand else self.target_of(way.visit)
            if is_detour or target is None:
                target = way.visit.lure if chance.random() < 0.7 else None
            if chance.random() < 0.15:  # The state may be a bad one, so branch off before it.
                tick = max(0, tick - chance.randrange(40))
        then: Inputs = ()
        in_guide = tick + (path.lead if path else 0)
        if self._guide and not self.ticks:
            then = self._guide
        elif self._guide and chance.random() < 0.5:
            in_guide = max(0, in_guide + chance.randint(-8, 8))
            then = self._guide[in_guide : in_guide + chance.choice((100, 400))]
        self._origins.append((path, tick, in_guide))
        route = self._distances.route(place, target) if target else []
        play = Play(
            chance.getrandbits(32), self.buttons, route, self.archive.since_gain >= _PATIENT_TASKS
        )
        return Task(path.inputs()[:tick] if path else (), then, play)
