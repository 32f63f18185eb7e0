"""The ways to all the states that a search has reached, and the choice of one to go on from."""

from __future__ import annotations

import heapq
import itertools
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from hoptick.solving.attempts import REGION_CELLS
from hoptick.solving.problem import Area, Inputs, Point, middle
from hoptick.solving.tasks import State, Visit

_STUCK_TASKS = 20
_LEAST_SIGHTINGS = 6
_TICKS_PER_CHANGE = 3
"""A way counts as this much longer for each change of input, so that calm play is preferred."""


class Path(NamedTuple):
    """Input that follows another path for `start` ticks, and then goes its own way."""

    before: Path | None
    start: int
    tail: Inputs
    lead: int
    """How far the old input that guides the search is ahead of this path, in ticks."""

    def inputs(self) -> Inputs:
        parts, end = [self.tail], self.start
        path = self.before
        while path is not None:
            parts.append(path.tail[: max(0, end - path.start)])
            end, path = min(end, path.start), path.before
        return tuple(itertools.chain(*reversed(parts)))


class Way(NamedTuple):
    visit: Visit
    path: Path
    distance: float | None

    @property
    def cost(self) -> int:
        return self.visit.ticks + _TICKS_PER_CHANGE * self.visit.changes

    @property
    def merit(self) -> tuple[object, ...]:
        """How far it got. With no target in sight, a longer way is further."""
        state = self.visit.state
        if self.distance is None:
            return state.rank, state.grounded, False, state.situation.taken, self.visit.ticks
        return state.rank, state.grounded, True, -self.distance


@dataclass
class _Known:
    """The ways to one state."""

    best: Way
    latest: Way
    """It may be the better one, if the state hides a speed or the timing of a platform."""
    tries: int = 0


@dataclass
class _Group:
    """Similar states. Tries are counted by group, so that a dead end soon loses its pull."""

    score: float
    states: list[_Known] = field(default_factory=list)
    distance: float = math.inf
    tries: float = 0


@dataclass
class _Rank:
    """The states at one waypoint and one level of progress, grouped by region in three ways."""

    by_gains: dict[object, _Group] = field(default_factory=dict)
    by_taken: dict[object, _Group] = field(default_factory=dict)
    by_changes: dict[object, _Group] = field(default_factory=dict)
    tries: int = 0


class Archive:
    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._known: dict[State, _Known] = {}
        self._ranks: dict[tuple[int, float], _Rank] = {}
        self._sightings: Counter[Area | None] = Counter()
        self._errands: defaultdict[object, Counter[object]] = defaultdict(Counter)
        """For each entity that has been sought, how often that began in each cell."""
        self.best: Way | None = None
        self.since_gain = 0
        """How many tasks have ended since `best` last changed."""

    @property
    def places(self) -> list[Point]:
        return list({s[1:3]: each.best.visit.place for s, each in self._known.items()}.values())

    @property
    def furthest(self) -> Way | None:
        """The way to tell of. With no target in sight, it is the one that ends furthest away."""
        if (best := self.best) is None or best.distance is not None:
            return best
        ways = [each.best for each in self._known.values()]
        start = ways[0].visit.place
        return max(ways, key=lambda it: (it.merit[:-1], math.dist(it.visit.place, start)))

    def add(self, ways: list[Way]) -> None:
        """Take in what one task has found."""
        self.since_gain += 1
        self._sightings.update({each.visit.lure for each in ways})
        for way in ways:
            if known := self._known.get(way.visit.state):
                known.latest, known.best = way, min(known.best, way, key=lambda each: each.cost)
            else:
                self._add_state(way)
            if self.best is None or way.merit > self.best.merit:
                self.best, self.since_gain = way, 0

    def _add_state(self, way: Way) -> None:
        state = way.visit.state
        known = self._known[state] = _Known(way, way)
        region = state.column // REGION_CELLS, state.row // REGION_CELLS, state.grounded
        rank, situation = self._ranks.setdefault(state.rank, _Rank()), state.situation
        for groups, kind, score in (
            (rank.by_gains, situation.gains, situation.gains),
            (rank.by_taken, situation.taken, situation.taken),
            (rank.by_changes, situation.changes, 0),
        ):
            if (key := (region, kind)) not in groups:
                groups[key] = _Group(score, tries=0 if state.grounded else 2)
            groups[key].states.append(known)
            if way.distance is not None:
                groups[key].distance = min(groups[key].distance, way.distance)

    def choose(self) -> tuple[Way | None, bool]:
        """Return a way to go on from, and whether to explore there and not head for the target."""
        if not self._ranks:
            return None, False
        chance, ranks = self._chance, sorted(self._ranks)
        # The furthest waypoint or progress may have been reached in a state that leads nowhere.
        doubt = min(0.4, self._ranks[ranks[-1]].tries / 300, self.since_gain / 100)
        while len(ranks) > 1 and chance.random() < doubt:
            del ranks[-1 - len(ranks) // 40 :]
        rank = self._ranks[ranks[-1]]
        rank.tries += 1
        if self.best and self.best.distance is None and chance.random() < 0.3:
            return self.best, True  # With no place to head for, the task may be to stay alive.
        group, is_detour = self._choose_group(rank)
        known = min(group.states, key=self._staleness)
        group.tries += 1 if known.best.visit.state.grounded else 2
        known.tries += 1
        return known.latest if known.tries > 2 and chance.random() < 0.4 else known.best, is_detour

    def choose_errand(self, between: Callable[[Point, Area], float]) -> tuple[Way, Area] | None:
        """Now and then while it is stuck, return an entity to go to, and the way nearest to it.

        A key or a lever may be as hard to reach as the goal, so it is sought in the same manner.
        """
        chance = self._chance
        if self.since_gain < _STUCK_TASKS or not self._ranks or chance.random() > 0.4:
            return None
        groups = _richest([*self._ranks[max(self._ranks)].by_gains.values()])
        visits = [chance.choice(chance.choice(groups).states).best.visit for _ in range(4)]
        # What moves is never seen in one place for long, and is gone before the hero gets there.
        lures = [it.lure for it in visits if it.lure and it.lure != it.target]
        lures = [each for each in lures if self._sightings[each] >= _LEAST_SIGHTINGS]
        if not lures:
            return None
        lure = min(lures, key=lambda each: self._errands[each, groups[0].score].total())
        tries, weight = self._errands[lure, groups[0].score], chance.choice((0.5, 2))
        knowns = (
            each for group in groups for each in group.states if each.best.visit.state.grounded
        )
        near = heapq.nsmallest(80, knowns, lambda it: math.dist(it.best.visit.place, middle(lure)))
        if not near:
            return None
        way, length = min(
            ((each.best, between(each.best.visit.place, lure)) for each in near),
            key=lambda it: it[1] + weight * tries[it[0].visit.state[1:3]],
        )
        tries[way.visit.state[1:3]] += 1 if length > 1 else 3  # It has been there already.
        return way, lure

    def _choose_group(self, rank: _Rank) -> tuple[_Group, bool]:
        chance = self._chance
        aimed = [each for each in rank.by_gains.values() if each.distance < math.inf]
        if aimed and chance.random() > min(0.7, self.since_gain / 60):
            weight = chance.choice((0.3, 1, 3))
            if self.since_gain >= _STUCK_TASKS and chance.random() < 0.6:
                aimed = _richest(aimed)  # A key is worth carrying all the way back.
            return min(reversed(aimed), key=lambda it: it.distance + weight * it.tries), False
        # Of two groupings, prefer the one that still has something new to offer.
        groupings = chance.sample((rank.by_gains, rank.by_taken, rank.by_changes), 2)
        pull = chance.choice((0, 0.03, 0.1))
        group = min((_freshest(each, pull) for each in groupings), key=lambda it: it.tries)
        return group, chance.random() < (0.85 if self._is_old_ground(group) else 0.55)

    def _is_old_ground(self, group: _Group) -> bool:
        """Return whether heading for the target from here would only end where it is stuck."""
        best, way = self.best, group.states[0].best
        return (
            best is not None
            and best.distance is not None
            and group.distance > best.distance + 2 * REGION_CELLS
            and way.visit.state.situation.changes == best.visit.state.situation.changes
        )

    def _staleness(self, known: _Known) -> float:
        way = known.best
        worth = way.visit.state.situation.worth
        return known.tries + 0.5 * (way.distance or 0) - 3 * worth + 2 * self._chance.random()


def _richest(groups: list[_Group]) -> list[_Group]:
    most = max(each.score for each in groups)
    return [each for each in groups if each.score == most]


def _freshest(groups: dict[object, _Group], pull: float) -> _Group:
    """Return a group that is new, little tried and rich in gains. The target has a `pull`."""

    def staleness(aged: tuple[int, _Group]) -> float:
        age, group = aged
        distance = group.distance if group.distance < math.inf else 0
        return group.tries - group.score + min(2, age / 20) + pull * distance

    return min(enumerate(reversed(groups.values())), key=staleness)[1]
