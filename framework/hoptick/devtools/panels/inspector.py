"""The inspector's two panels: the tree beside the game, and the lane chart below it."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from hoptick.backend.pen import LINE_PX, Area, Pen, Point
from hoptick.debugging import tree
from hoptick.debugging.lanes import Lanes
from hoptick.devtools.panels import colors
from hoptick.devtools.panels.probes import Stopwatch, attached
from hoptick.physics import Body
from hoptick.replay import Playthrough
from hoptick.world import Entity, World

LANE_TICKS = 150
_MARGIN_PX = 10
_INDENT_PX = 12
_LANE_PX = 20
_NAMES_PX = 110
_TICKS_PER_LABEL = 30
_ROWS_PER_NOTCH = 4


class Row(NamedTuple):
    """One line of the tree panel."""

    entity: Entity
    depth: int
    parts: list[tuple[str, str]]
    """Each piece of text, with its colour."""
    right_text: str = ""
    heading: bool = False


class Probe:
    """Times and charts the behaviours of one run, on the ticks for which `should_measure` holds."""

    def __init__(self, should_measure: Callable[[World], bool], picked: int | None) -> None:
        self.stopwatch, self.lanes = Stopwatch(), Lanes()
        self._should_measure, self.picked = should_measure, picked

    def __call__(self, world: World) -> None:
        if self._should_measure(world):
            self.stopwatch(world)
            if self.picked is not None and self.lanes._entity is None:
                self.lanes._entity = _find(world, self.picked)
            if self.picked is None or self.lanes._entity is not None:
                self.lanes(world)
        else:
            self.stopwatch.stop()


class Inspector:
    """Draws both panels, and remembers the picked entity and the scroll position."""

    def __init__(self, should_measure: Callable[[World], bool]) -> None:
        self.open = False
        self.rows: list[Row] = []
        """The rows of the tree that are on screen."""
        self._should_measure = should_measure
        self._picked: int | None = None
        """The id of the picked entity, since an id survives a rewind. None means the hero."""
        self._scroll = 0

    def picked(self, world: World) -> Entity | None:
        return world.hero if self._picked is None else _find(world, self._picked)

    def pick(self, entity: Entity | None) -> None:
        """Put an entity first in the tree, and chart its behaviours. None goes back to the hero."""
        self._picked = None if entity is None or entity is entity.world.hero else entity._id
        self._scroll = 0

    def scroll(self, notches: int) -> None:
        if notches < 0 or len(self.rows) > _ROWS_PER_NOTCH:
            self._scroll = max(self._scroll + notches * _ROWS_PER_NOTCH, 0)

    def attach(self, run: Playthrough) -> None:
        """Keep a probe on a run while the inspector is open, and remove it once that is closed."""
        probe = attached(run, Probe)
        if probe is not None and not self.open:
            probe.stopwatch.stop()
            run._observers.remove(probe)
        elif self.open and (probe is None or probe.picked != self._picked):
            if probe is None:
                run._observers.append(probe := Probe(self._should_measure, self._picked))
            probe.lanes, probe.picked = Lanes(), self._picked
            probe(run.world)

    def entity_at(self, at: Point) -> Entity | None:
        """Return the entity whose row is at this point of the tree panel."""
        index = int((at[1] - _MARGIN_PX) // LINE_PX)
        return self.rows[index].entity if 0 <= index < len(self.rows) else None

    def draw_tree(self, pen: Pen, area: Area, run: Playthrough | None, menus: World | None) -> None:
        left, top, width, height = area
        pen.fill(area, colors.PANEL)
        picked = None if run is None else self.picked(run.world)
        rows: list[Iterator[Row]] = []
        if run is not None:
            probe = attached(run, Probe)
            rows.append(_rows(run.world, picked, probe.stopwatch if probe else Stopwatch()))
        if menus is not None:
            rows.append(_rows(menus, None, Stopwatch(), "the menus"))
        last = self._scroll + max(int((height - _MARGIN_PX) // LINE_PX), 0)
        self.rows = list(itertools.islice(itertools.chain(*rows), self._scroll, last))
        for number, row in enumerate(self.rows):
            x, y = left + _MARGIN_PX + row.depth * _INDENT_PX, top + _MARGIN_PX + number * LINE_PX
            if row.heading:
                pen.fill((x - 4, y, left + width - x, LINE_PX), colors.RAISED)
            end = left + width - _MARGIN_PX - pen.measure(row.right_text)
            pen.text(row.right_text, end, y, colors.FAINT)
            for words, color in row.parts:
                if row.heading and row.entity is picked and color == colors.TEXT:
                    color = colors.PICKED
                x = pen.text(words, x, y, color, end - x - 4)

    def draw_lanes(self, pen: Pen, area: Area, run: Playthrough | None) -> None:
        left, top, width, height = area
        pen.fill(area, colors.PANEL)
        if run is None or (probe := attached(run, Probe)) is None:
            return
        chart, start = probe.lanes, left + _NAMES_PX
        first = max(chart._last - LANE_TICKS + 1, 0)
        tick_px = (width - _NAMES_PX - _MARGIN_PX) / LANE_TICKS
        pen.text(chart._title, left + _MARGIN_PX, top + 6, colors.PICKED, _NAMES_PX - _MARGIN_PX)
        first_label = math.ceil(first / _TICKS_PER_LABEL) * _TICKS_PER_LABEL
        for tick in range(first_label, first + LANE_TICKS, _TICKS_PER_LABEL):
            x = start + (tick - first) * tick_px
            pen.fill((x, top + 8, 1, height - 12), colors.RAISED)
            pen.text(str(tick), x + 4, top + 6, colors.FAINT, left + width - x - 4)
        room = max(int(height - 2 * _MARGIN_PX - LINE_PX) // _LANE_PX, 0)
        lanes = [lane for lane in chart._lanes.values() if lane.spans[-1].last >= first]
        if len(lanes) > room > 0:
            # Not all fit, so prefer the lanes in which something has happened.
            lanes.sort(key=lambda lane: lane.spans[-1].first <= first)
            room -= 1
            y = top + _MARGIN_PX + LINE_PX + room * _LANE_PX
            pen.text(f"and {len(lanes) - room} more", left + _MARGIN_PX, y, colors.FAINT)
        for number, lane in enumerate(lanes[:room]):
            y = top + _MARGIN_PX + LINE_PX + number * _LANE_PX
            pen.text(lane.name, left + _MARGIN_PX, y, colors.NAME, _NAMES_PX - _MARGIN_PX - 4)
            for span in lane.spans:
                if span.last >= first:
                    x = start + (max(span.first, first) - first) * tick_px
                    length = start + (span.last + 1 - first) * tick_px - x - 1
                    color = colors.LANES[lane.number(span) % len(colors.LANES)]
                    pen.fill((x, y, max(length, 1), LINE_PX), color)
                    if length > pen.measure(str(span.location.line)) + 6:
                        words = f"{span.location.line} {span.location.awaits}"
                        pen.text(words, x + 3, y, colors.PANEL, length - 4)


def _find(world: World, number: int) -> Entity | None:
    return world.entities.get(number) if number else world.root


def _rows(
    world: World, picked: Entity | None, stopwatch: Stopwatch, title: str = ""
) -> Iterator[Row]:
    fibers = tree.fibers_by_behaviour(world)
    tops = tree.top_level_entities(world, picked)
    tops.insert(0 if picked in (None, world.root) else 1, world.root)
    for entity, depth in itertools.chain.from_iterable(map(tree.walk, tops)):
        if entity is world.root:
            yield Row(entity, depth, [(title or str(entity), colors.TEXT)], heading=True)
        else:
            place = f"at ({entity.x:.1f}, {entity.y:.1f})"
            yield Row(entity, depth, [(str(entity), colors.TEXT)], place, heading=True)
        values = tree.describe_properties(entity)
        if entity is picked and isinstance(body := entity._anchor, Body):
            values[:0] = f"vx={body.vx:.1f}", f"vy={body.vy:.1f}", f"grounded={bool(body.grounded)}"
            if body.angle:
                values.insert(3, f"angle={body.angle:.1f}")
        for index in range(0, len(values), 3):
            yield Row(entity, depth + 1, [("  ".join(values[index : index + 3]), colors.VALUE)])
        for behaviour, location in tree.tasks_of(entity, fibers):
            waited = world.tick - location.since
            parts = [(behaviour.name, colors.NAME), (" awaits ", colors.FAINT)]
            parts.append((location.awaits, colors.WAIT))
            duration = "1 tick" if waited == 1 else f"{waited} ticks"
            yield Row(entity, depth + 1, parts, duration if waited else "")
            cost = f"{spent:.1f} µs" if (spent := stopwatch.microseconds(behaviour)) else ""
            yield Row(entity, depth + 2, [(tree.describe_location(location), colors.FAINT)], cost)
