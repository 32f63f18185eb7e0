"""The inspector's two panels: the tree beside the game, and the lane chart below it."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from hoptick.backend.pen import LINE_PX, Area, Pen, Point
from hoptick.devtools.panels import colors, tree
from hoptick.devtools.panels.lanes import Lanes
from hoptick.devtools.panels.probes import Stopwatch, attached
from hoptick.physics import Body
from hoptick.replay import Run
from hoptick.world import Entity, World

LANE_TICKS = 150
_MARGIN_PX = 10
_INDENT_PX = 12
_LANE_PX = 20
_NAMES_PX = 110
_TICKS_A_LABEL = 30
_ROWS_A_NOTCH = 4


class Row(NamedTuple):
    entity: Entity
    depth: int
    parts: list[tuple[str, str]]
    """Each piece of text, with its colour."""
    aside: str = ""
    heading: bool = False


class Probe:
    """What the inspector measures of one run, on the ticks for which `wanted` is true."""

    def __init__(self, wanted: Callable[[World], bool], picked: int | None) -> None:
        self.stopwatch, self.lanes = Stopwatch(), Lanes()
        self._wanted, self.picked = wanted, picked

    def __call__(self, world: World) -> None:
        if self._wanted(world):
            self.stopwatch(world)
            if self.picked is not None and self.lanes.entity is None:
                self.lanes.entity = _find(world, self.picked)
            if self.picked is None or self.lanes.entity is not None:
                self.lanes(world)
        else:
            self.stopwatch.stop()


class Inspector:
    def __init__(self, wanted: Callable[[World], bool]) -> None:
        self.open = False
        self.rows: list[Row] = []
        """Those on screen."""
        self._wanted = wanted
        self._picked: int | None = None  # an id, which holds across a rewind; None is the hero
        self._scroll = 0

    def picked(self, world: World) -> Entity | None:
        return world.hero if self._picked is None else _find(world, self._picked)

    def pick(self, entity: Entity | None) -> None:
        """Put an entity first in the tree, and chart its behaviours. None goes back to the hero."""
        self._picked = None if entity is None or entity is entity.world.hero else entity._id
        self._scroll = 0

    def scroll(self, notches: int) -> None:
        if notches < 0 or len(self.rows) > _ROWS_A_NOTCH:
            self._scroll = max(self._scroll + notches * _ROWS_A_NOTCH, 0)

    def equip(self, run: Run) -> None:
        """Measure a run while the inspector is open, and leave it alone otherwise."""
        probe = attached(run, Probe)
        if probe is not None and not self.open:
            probe.stopwatch.stop()
            run._observers.remove(probe)
        elif self.open and (probe is None or probe.picked != self._picked):
            if probe is None:
                run._observers.append(probe := Probe(self._wanted, self._picked))
            probe.lanes, probe.picked = Lanes(), self._picked
            probe(run.world)

    def entity_at(self, at: Point) -> Entity | None:
        """Whose row is at this point of the tree's panel."""
        index = int((at[1] - _MARGIN_PX) // LINE_PX)
        return self.rows[index].entity if 0 <= index < len(self.rows) else None

    def draw_tree(self, pen: Pen, area: Area, run: Run | None, menus: World | None) -> None:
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
            end = left + width - _MARGIN_PX - pen.measure(row.aside)
            pen.text(row.aside, end, y, colors.FAINT)
            for words, color in row.parts:
                if row.heading and row.entity is picked and color == colors.TEXT:
                    color = colors.PICKED
                x = pen.text(words, x, y, color, end - x - 4)

    def draw_lanes(self, pen: Pen, area: Area, run: Run | None) -> None:
        left, top, width, height = area
        pen.fill(area, colors.PANEL)
        if run is None or (probe := attached(run, Probe)) is None:
            return
        chart, start = probe.lanes, left + _NAMES_PX
        first = max(chart.last - LANE_TICKS + 1, 0)
        tick_px = (width - _NAMES_PX - _MARGIN_PX) / LANE_TICKS
        pen.text(chart.title, left + _MARGIN_PX, top + 6, colors.PICKED, _NAMES_PX - _MARGIN_PX)
        for tick in range(first + -first % _TICKS_A_LABEL, first + LANE_TICKS, _TICKS_A_LABEL):
            x = start + (tick - first) * tick_px
            pen.fill((x, top + 8, 1, height - 12), colors.RAISED)
            pen.text(str(tick), x + 4, top + 6, colors.FAINT, left + width - x - 4)
        room = max(int(height - 2 * _MARGIN_PX - LINE_PX) // _LANE_PX, 0)
        lanes = [lane for lane in chart.lanes.values() if lane.stays[-1].last >= first]
        if len(lanes) > room > 0:
            lanes.sort(key=lambda lane: lane.stays[-1].first <= first)  # the busy ones first
            y = top + _MARGIN_PX + LINE_PX + (room := room - 1) * _LANE_PX
            pen.text(f"and {len(lanes) - room} more", left + _MARGIN_PX, y, colors.FAINT)
        for number, lane in enumerate(lanes[:room]):
            y = top + _MARGIN_PX + LINE_PX + number * _LANE_PX
            pen.text(lane.name, left + _MARGIN_PX, y, colors.NAME, _NAMES_PX - _MARGIN_PX - 4)
            for stay in lane.stays:
                if stay.last >= first:
                    x = start + (max(stay.first, first) - first) * tick_px
                    length = start + (stay.last + 1 - first) * tick_px - x - 1
                    color = colors.LANES[lane.number(stay) % len(colors.LANES)]
                    pen.fill((x, y, max(length, 1), LINE_PX), color)
                    if length > pen.measure(str(stay.at.line)) + 6:
                        words = f"{stay.at.line} {stay.at.awaits}"
                        pen.text(words, x + 3, y, colors.PANEL, length - 4)


def _find(world: World, number: int) -> Entity | None:
    return world.entities.get(number) if number else world.root


def _rows(
    world: World, picked: Entity | None, stopwatch: Stopwatch, title: str = ""
) -> Iterator[Row]:
    fibers = tree.fibers_by_behaviour(world)
    tops = tree.families(world, picked)
    tops.insert(0 if picked in (None, world.root) else 1, world.root)
    for entity, depth in itertools.chain.from_iterable(map(tree.descend, tops)):
        if entity is world.root:
            yield Row(entity, depth, [(title or str(entity), colors.TEXT)], heading=True)
        else:
            place = f"at ({entity.x:.1f}, {entity.y:.1f})"
            yield Row(entity, depth, [(str(entity), colors.TEXT)], place, heading=True)
        values = tree.values_of(entity)
        if entity is picked and isinstance(body := entity._anchor, Body):
            values[:0] = f"vx={body.vx:.1f}", f"vy={body.vy:.1f}", f"grounded={bool(body.grounded)}"
        for index in range(0, len(values), 3):
            yield Row(entity, depth + 1, [("  ".join(values[index : index + 3]), colors.VALUE)])
        for behaviour, at in tree.tasks_of(entity, fibers):
            waited = world.tick - at.since
            parts = [(behaviour.name, colors.NAME), (" awaits ", colors.FAINT)]
            parts.append((at.awaits, colors.WAIT))
            yield Row(
                entity, depth + 1, parts, f"{waited} tick{'s' * (waited != 1)}" * bool(waited)
            )
            cost = f"{spent:.1f} µs" if (spent := stopwatch.microseconds(behaviour)) else ""
            yield Row(entity, depth + 2, [(tree.place_of(at), colors.FAINT)], cost)
