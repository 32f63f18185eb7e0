"""The ways to all the states that a search has reached, and the choice of one to go on from."""

from __future__ import annotations

import itertools
import math
import random
from dataclasses import dataclass, field
from typing import NamedTuple

from hoptick.solving.attempts import REGION_CELLS
from hoptick.solving.problem import Inputs, Point
from hoptick.solving.tasks import State, Visit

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
        self.best: Way | None = None
        self.since_gain = 0
        """How many tasks have ended since `best` last changed."""

    @property
    def places(self) -> list[Point]:
        return list({s[1:3]: each.best.visit.place for s, each in self._known.items()}.values())

    def add(self, ways: list[Way]) -> None:
        """Take in what one task has found."""
        self.since_gain += 1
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
        group, is_detour = self._choose_group(rank)
        known = min(group.states, key=self._staleness)
        group.tries += 1 if known.best.visit.state.grounded else 2
        known.tries += 1
        return known.latest if known.tries > 2 and chance.random() < 0.4 else known.best, is_detour

    def _choose_group(self, rank: _Rank) -> tuple[_Group, bool]:
        chance = self._chance
        aimed = [each for each in rank.by_gains.values() if each.distance < math.inf]
        if aimed and chance.random() > min(0.7, self.since_gain / 60):
            weight = chance.choice((0.3, 1, 3))
            return min(reversed(aimed), key=lambda it: it.distance + weight * it.tries), False
        # Of two groupings, prefer the one that still has something new to offer.
        groupings = chance.sample((rank.by_gains, rank.by_taken, rank.by_changes), 2)
        pull = chance.choice((0, 0.03, 0.1))
        group = min((_freshest(each, pull) for each in groupings), key=lambda it: it.tries)
        return group, chance.random() < 0.55

    def _staleness(self, known: _Known) -> float:
        way = known.best
        worth = way.visit.state.situation.worth
        return known.tries + 0.5 * (way.distance or 0) - 3 * worth + 2 * self._chance.random()


def _freshest(groups: dict[object, _Group], pull: float) -> _Group:
    """Return a group that is new, little tried and rich in gains. The target has a `pull`."""

    def staleness(aged: tuple[int, _Group]) -> float:
        age, group = aged
        distance = group.distance if group.distance < math.inf else 0
        return group.tries - group.score + min(2, age / 20) + pull * distance

    return min(enumerate(reversed(groups.values())), key=staleness)[1]
