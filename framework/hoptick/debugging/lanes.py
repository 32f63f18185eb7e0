"""The lane chart: the line that each behaviour of one entity was on after each tick."""

import string
from collections import Counter, deque
from dataclasses import dataclass, field

from hoptick.debugging.tree import describe_location, fibers_by_behaviour, tasks_of
from hoptick.scheduler import TaskLocation
from hoptick.world import Entity, World

TICKS_KEPT = 600
_TICKS_PER_ROW = 80
_TICKS_PER_LABEL = 10
_MARKS = string.ascii_letters + string.digits


@dataclass(slots=True)
class Span:
    """The ticks, both ends included, that a task spent on one line."""

    first: int
    last: int
    location: TaskLocation


@dataclass(slots=True)
class Lane:
    """One row of the chart, which follows one task."""

    name: str
    spans: deque[Span] = field(default_factory=deque)
    lines: dict[tuple[str, int], int] = field(default_factory=dict)
    """A number for each file and line, counted in the order in which they were reached."""

    def number(self, span: Span) -> int:
        return self.lines[span.location.file, span.location.line]


class Lanes:
    """A chart of the line that each of an entity's behaviours was on after each tick.

    `sim.lanes()` starts one, and `str(chart)` gives its last 600 ticks as text. With no entity it
    follows the hero from one life to the next, or the world's own behaviours if there is no hero.
    """

    def __init__(self, entity: Entity | None = None) -> None:
        self._entity, self._title = entity, "nobody"
        self._first = self._last = 0
        self._lanes: dict[str, Lane] = {}

    def __call__(self, world: World) -> None:
        tick = self._last = world.tick
        self._first = max(self._first or tick, tick - TICKS_KEPT + 1)
        entity = self._entity or world.hero or world.root
        self._title, seen = str(entity), Counter[str]()
        for behaviour, location in tasks_of(entity, fibers_by_behaviour(world)):
            seen[behaviour.name] = count = seen[behaviour.name] + 1
            self._add(behaviour.name if count == 1 else f"{behaviour.name} {count}", location)
        for name, lane in tuple(self._lanes.items()):
            while lane.spans and lane.spans[0].last < self._first:
                lane.spans.popleft()
            if not lane.spans:
                del self._lanes[name]

    def _add(self, name: str, location: TaskLocation) -> None:
        lane, tick = self._lanes.setdefault(name, Lane(name)), self._last
        number = lane.lines.setdefault((location.file, location.line), len(lane.lines))
        span = lane.spans[-1] if lane.spans and lane.spans[-1].last >= tick - 1 else None
        # A loop that comes back to the same line starts a new span, unless it does so every tick.
        if span and lane.number(span) == number and location.since - span.location.since <= 1:
            span.last, span.location = tick, location
        else:
            lane.spans.append(Span(tick, tick, location))

    def __str__(self) -> str:
        width = max(map(len, ["tick", *self._lanes])) + 2
        lines = [f"{self._title}, ticks {self._first} to {self._last}"]
        rows = {name: self._marks(lane) for name, lane in self._lanes.items()}
        for start in range(self._first, self._last + 1, _TICKS_PER_ROW):
            labels = range(start, min(start + _TICKS_PER_ROW, self._last + 1), _TICKS_PER_LABEL)
            lines.append("tick".ljust(width) + "".join(f"{n:<{_TICKS_PER_LABEL}}" for n in labels))
            part = slice(start - self._first, start - self._first + _TICKS_PER_ROW)
            lines += [name.ljust(width) + marks[part] for name, marks in rows.items()]
            lines.append("")
        for name, lane in self._lanes.items():
            locations = {lane.number(span): span.location for span in lane.spans}
            lines += [
                f"{name:{width}}{_mark(n)}  {describe_location(locations[n])}"
                for n in sorted(locations)
            ]
        return "\n".join(line.rstrip() for line in lines)

    def _marks(self, lane: Lane) -> str:
        marks = ""
        for span in lane.spans:
            marks = marks.ljust(span.first - self._first)
            marks = marks.ljust(span.last - self._first + 1, _mark(lane.number(span)))
        return marks


def _mark(number: int) -> str:
    return _MARKS[number % len(_MARKS)]
