"""A chart of the line on which each behaviour of one entity stood after each tick."""

import string
from collections import Counter, deque
from dataclasses import dataclass, field

from hoptick.devtools.panels.tree import fibers_by_behaviour, place_of, tasks_of
from hoptick.scheduler.reports import TaskLocation
from hoptick.world import Entity, World

TICKS_KEPT = 600
_TICKS_A_ROW = 80
_TICKS_A_LABEL = 10
_MARKS = string.ascii_letters + string.digits


@dataclass(slots=True)
class Stay:
    """The ticks, both ends included, that a task spent on one line."""

    first: int
    last: int
    at: TaskLocation


@dataclass(slots=True)
class Lane:
    name: str
    stays: deque[Stay] = field(default_factory=deque)
    lines: dict[tuple[str, int], int] = field(default_factory=dict)
    """The number of each file and line, in the order that they were reached."""

    def number(self, stay: Stay) -> int:
        return self.lines[stay.at.file, stay.at.line]


class Lanes:
    """Call it with the world after each tick. `str` gives the chart of the last 600 as text.

    With no entity it follows the hero, from one life to the next, or if there is none the world.
    """

    def __init__(self, entity: Entity | None = None) -> None:
        self.entity, self.title = entity, "nobody"
        self.first = self.last = 0
        self.lanes: dict[str, Lane] = {}

    def __call__(self, world: World) -> None:
        tick = self.last = world.tick
        self.first = max(self.first or tick, tick - TICKS_KEPT + 1)
        entity = self.entity or world.hero or world.root
        self.title, seen = str(entity), Counter[str]()
        for behaviour, at in tasks_of(entity, fibers_by_behaviour(world)):
            seen[behaviour.name] = count = seen[behaviour.name] + 1
            self._note(behaviour.name if count == 1 else f"{behaviour.name} {count}", at)
        for name, lane in tuple(self.lanes.items()):
            while lane.stays and lane.stays[0].last < self.first:
                lane.stays.popleft()
            if not lane.stays:
                del self.lanes[name]

    def _note(self, name: str, at: TaskLocation) -> None:
        lane, tick = self.lanes.setdefault(name, Lane(name)), self.last
        number = lane.lines.setdefault((at.file, at.line), len(lane.lines))
        stay = lane.stays[-1] if lane.stays and lane.stays[-1].last >= tick - 1 else None
        # Coming back to the same line is news after a long wait, but not on every tick.
        if stay and lane.number(stay) == number and at.since - stay.at.since <= 1:
            stay.last, stay.at = tick, at
        else:
            lane.stays.append(Stay(tick, tick, at))

    def __str__(self) -> str:
        width = max(map(len, ["tick", *self.lanes])) + 2
        lines = [f"{self.title}, ticks {self.first} to {self.last}"]
        rows = {name: self._marks(lane) for name, lane in self.lanes.items()}
        for start in range(self.first, self.last + 1, _TICKS_A_ROW):
            labels = range(start, min(start + _TICKS_A_ROW, self.last + 1), _TICKS_A_LABEL)
            lines.append("tick".ljust(width) + "".join(f"{n:<{_TICKS_A_LABEL}}" for n in labels))
            part = slice(start - self.first, start - self.first + _TICKS_A_ROW)
            lines += [name.ljust(width) + marks[part] for name, marks in rows.items()]
            lines.append("")
        for name, lane in self.lanes.items():
            places = {lane.number(stay): stay.at for stay in lane.stays}
            lines += [f"{name:{width}}{_mark(n)}  {place_of(places[n])}" for n in sorted(places)]
        return "\n".join(line.rstrip() for line in lines)

    def _marks(self, lane: Lane) -> str:
        marks = ""
        for stay in lane.stays:
            marks = marks.ljust(stay.first - self.first)
            marks = marks.ljust(stay.last - self.first + 1, _mark(lane.number(stay)))
        return marks


def _mark(number: int) -> str:
    return _MARKS[number % len(_MARKS)]
