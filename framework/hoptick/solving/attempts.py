"""One attempt: play known input, go on at random, and report each state on the way."""

from __future__ import annotations

import enum
import random
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from hoptick.physics import Body
from hoptick.solving.distances import Distances
from hoptick.solving.problem import Inputs, Point, Problem, leg_to
from hoptick.world import Journey

_DIRECTIONS = "left", "right", "up", "down"
_PATIENCE_SECONDS = 1.5
_LONGEST_SECONDS = 12
_DOOMED_SECONDS = 0.3
_LOOK_EVERY = 3


class End(enum.Enum):
    ALIVE = enum.auto()
    DIED = enum.auto()
    WON = enum.auto()
    CRASHED = enum.auto()


class Task(NamedTuple):
    start: Inputs
    """Input that has been played before, which leads to the state to go on from."""
    then: Inputs = ()
    seed: int | None = None
    """The seed of the random play that follows `then`. With None there is no such play."""


class State(NamedTuple):
    """What tells two moments apart. Of the ways to one state, the search keeps the best."""

    leg: int
    progress: float
    kinds: int
    """A checksum of the changes that are likely to open a way, such as a key that is gone."""
    column: int
    row: int
    grounded: bool
    taken: int
    details: int


class Visit(NamedTuple):
    state: State
    ticks: int
    place: Point
    distance: float | None


class Outcome(NamedTuple):
    end: End
    inputs: Inputs
    """All that was played after the task's `start`."""
    visits: list[Visit]
    place: Point
    """Where the hero was at the end."""


class Attempt:
    """A world that is played by the search, with the input that it has had."""

    def __init__(self, problem: Problem) -> None:
        self.problem, run = problem, problem.begin()
        self.world = world = run.world
        waypoints = *problem.waypoints, problem.goal
        self._legs = [leg_to(problem.bind(each, run), world) for each in waypoints]
        self._progress = problem.progress and problem.bind(problem.progress, run)
        self._deaths = world.deaths.value
        self._first = {n: type(each).__name__ for n, each in world.entities.items()}
        self.played: list[int] = []
        self.leg = 0
        self.end = End.WON if self._legs[-1].is_reached() else End.ALIVE

    def step(self, bits: int) -> None:
        world, legs = self.world, self._legs
        self.played.append(bits)
        try:
            world.step(self.problem.snapshot(bits))
        except Exception:  # The search plays this input again, to report the error.
            self.end = End.CRASHED
            return
        if legs[-1].is_reached():
            self.end = End.WON
        elif world.deaths.value > self._deaths or (world.hero and world.hero._has_ended):
            self.end = End.DIED
        elif self.leg < len(legs) - 1 and legs[self.leg].is_reached():
            self.leg += 1

    def catch_up(self, inputs: Inputs) -> None:
        for bits in inputs[len(self.played) :]:
            if self.end is End.ALIVE:
                self.step(bits)

    @property
    def place(self) -> Point:
        hero = self.world.hero or self.world.root
        return hero.x, hero.y

    @property
    def target(self) -> Point | None:
        return self._legs[self.leg].place()

    @property
    def _grounded(self) -> bool:
        body = self.world.hero and self.world.hero._anchor
        return not isinstance(body, Body) or not body.gravity or bool(body.grounded)

    def perform(self, task: Task, distances: Distances, useful: int) -> Outcome:
        """Play a task. `useful` has the bits of the actions that are known to matter."""
        self.catch_up(task.start)
        rate, played = self.world.game.rate, self.played
        visits: dict[State, Visit] = {}
        safe = len(played)
        self._limit = safe + len(task.then) + _PATIENCE_SECONDS * rate
        last_look, best = None, None
        for bits in self._inputs(task, distances, useful):
            if self.end is not End.ALIVE:
                break
            self.step(bits)
            if task.seed is None or self.end is not End.ALIVE:
                continue
            ticks, (x, y), grounded = len(played), self.place, self._grounded
            safe = ticks if grounded else safe
            look = x // distances.cell_px, y // distances.cell_px, grounded, self.leg, ticks // 16
            if ticks % _LOOK_EVERY == 0 and look != last_look:
                last_look, visit = look, self._visit(distances)
                visits.setdefault(visit.state, visit)
                merit = visit.state[:2], -(visit.distance or 0)
                if best is None or merit > best or self.world.held:
                    best = merit
                    self._limit = max(self._limit, ticks + _PATIENCE_SECONDS * rate)
        found = list(visits.values())
        if self.end is End.DIED:  # The last moments before a death are no place to go on from.
            doomed = min(max(safe, len(played) - 1.5 * rate), len(played) - _DOOMED_SECONDS * rate)
            found = [each for each in found if each.ticks <= doomed]
        return Outcome(self.end, tuple(played[len(task.start) :]), found, self.place)

    def _inputs(self, task: Task, distances: Distances, useful: int) -> Iterator[int]:
        yield from task.then
        if task.seed is None:
            return
        chance, problem, world = random.Random(task.seed), self.problem, self.world
        last_tick = len(self.played) + _LONGEST_SECONDS * world.game.rate
        aim = chance.choice((0.0, 0.5, 0.8, 0.95))
        whim = chance.choice((-1, 1)), chance.choice((-1, 0, 1))
        longest = chance.choice((0.25, 0.5, 0.5, 0.8)) * world.game.rate
        buttons = [each for each in problem.actions if each not in _DIRECTIONS]
        likings = {each: chance.choice((0.1, 0.4, 0.6, 0.9)) for each in buttons}
        while len(self.played) < min(self._limit, last_tick):
            target = self.target
            x, y = distances.heading(self.place, target) if target and aim else whim
            if chance.random() > max(aim, 0.5):
                x, y = chance.choice((-1, 0, 1)), chance.choice((-1, 0, 1))
            if not world.space.top_down:
                x = x or chance.choice((0, whim[0]))
                y = y if chance.random() < (0.6 if aim else 0.3) else 0
            held = ["left"] * (x < 0) + ["right"] * (x > 0) + ["up"] * (y < 0) + ["down"] * (y > 0)
            for action, liking in likings.items():
                matters = useful & problem.bits([action]) or world.controls()[action]._watchers
                if chance.random() < (liking if matters else 0.02):
                    held.append(action)
            bits, ticks = problem.bits(held), 3 + int(chance.random() * longest)
            if chance.random() < 0.04:  # Wait, as for a platform or an enemy.
                bits, ticks = 0, ticks * 4
                self._limit += ticks
            elif self.played and self.played[-1] & bits & problem.bits(buttons):
                if self._grounded or chance.random() < 0.4:  # Let go, to press again.
                    yield bits & ~problem.bits(buttons)
            grounded, reacts = self._grounded, chance.random() < 0.5
            for done in range(ticks):
                yield bits
                if reacts and done > 2 and self._grounded != grounded:
                    break
                grounded = self._grounded

    def _visit(self, distances: Distances) -> Visit:
        world, size, place, target = self.world, distances.cell_px, self.place, self.target
        gone = [] if world.rooms else [k for n, k in self._first.items() if n not in world.entities]
        carried = {} if world.carry is None else _fields_of(world.carry)
        blocks = [
            (body._x // size, body._y // size)
            for body in world.space._bodies
            if type(body) is Body and body.solid and body is not (world.hero and world.hero._anchor)
        ]
        properties = [*world._hasher._world_properties().values()]
        properties += world.hero._watched_properties().values() if world.hero else ()
        values = [*(each._value for each in properties), *carried.values()]
        names = sorted({each for value in values for each in _names_in(value)})
        kinds = sorted(set(gone)), names, blocks, world.room and world.room.depth
        details = [each for each in values if isinstance(each, int | str)], world._tiles.checksum
        state = State(
            self.leg,
            self._progress(world) if self._progress else 0,
            zlib.crc32(ascii(kinds).encode()),
            int(place[0] // size),
            int(place[1] // size),
            self._grounded,
            len(gone) + len(world.journey.gone if world.rooms else ()),
            zlib.crc32(ascii(details).encode()),
        )
        return Visit(state, len(self.played), place, target and distances.between(place, target))


def _fields_of(carry: object) -> dict[str, object]:
    """Return the fields of a carry, but for those of `Journey`, which change at every turn."""
    names = [n for n in carry.__dataclass_fields__ if n not in Journey.__dataclass_fields__]  # type: ignore[attr-defined]
    return {name: getattr(carry, name) for name in names}


def _names_in(value: object) -> list[str]:
    """Return the items of a collection, such as an inventory."""
    if not isinstance(value, list | tuple | set | frozenset | dict):
        return []
    return [str(each) for each in value if isinstance(each, str | int | enum.Enum)]
