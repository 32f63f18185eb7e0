"""Turns the views of scenes into one frame of commands."""

import dataclasses
import itertools
import math
from collections.abc import Iterable
from operator import itemgetter
from weakref import WeakKeyDictionary

from hoptick.rendering import lighting, particles
from hoptick.rendering.commands import (
    Area,
    Clipped,
    Command,
    Fill,
    Frame,
    Offscreen,
    offscreen_side,
    overlap,
)
from hoptick.rendering.images import Measurer, Size
from hoptick.rendering.looks import Looks
from hoptick.rendering.page import Page
from hoptick.rendering.placing import place_run
from hoptick.rendering.stamps import Stamps, nearby_scale
from hoptick.rendering.tilemap import TileMaps
from hoptick.rendering.viewport import Viewport, viewport
from hoptick.scene import Scene, View
from hoptick.scene.bursts import Burst
from hoptick.scene.colors import BLACK, rgba
from hoptick.scene.order import Run, sorted_by_y

_MIN_STRETCH, _MAX_STRETCH = 0.55, 1.6  # of a map's chunks, in mid-zoom


class _ViewNotes:
    """What is kept about one view from frame to frame."""

    def __init__(self) -> None:
        self.world, self.fixed = Looks(), Looks()
        self.zoom: float | None = None
        self.map_scale = 1.0
        """The scale of the chunks that its maps were last drawn from."""


class Planner:
    """Plans frames, and keeps bounded caches of what it has laid out. It never changes a scene."""

    def __init__(self, measurer: Measurer) -> None:
        self._stamps = Stamps(measurer)
        self._maps = TileMaps(self._stamps)
        self._notes: WeakKeyDictionary[View, _ViewNotes] = WeakKeyDictionary()

    def plan(
        self, size: Size, scenes: Iterable[tuple[Scene, float]], *, clear: bool = False
    ) -> Frame:
        """Fit scenes, from the back to the front, into a target of `size`.

        Each comes with how far, from 0 to 1, the frame is through its last tick. With `clear`,
        the frame is black wherever they leave the target uncovered.
        """
        commands: list[Command] = []
        covered = False
        for scene, between in scenes:
            drawn, opaque = self._scene(size, scene, min(max(between, 0.0), 1.0))
            commands += drawn
            covered = covered or opaque
        if clear and not covered:
            commands.insert(0, Fill((0, 0, *size), BLACK))
        return Frame(commands, covered or clear)

    def forget(self) -> None:
        """Drop every cache."""
        self._stamps.forget()
        self._maps.forget()
        self._notes.clear()

    def _scene(self, size: Size, scene: Scene, between: float) -> Frame:
        main, *others = scene._views
        screen = viewport(size, main, between)
        if not (screen.rect[2] and screen.rect[3]):
            return Frame([], False)
        opaque = _is_opaque(scene)
        runs = sorted_by_y(scene._order.runs()) if scene.y_sort else scene._order.runs()
        commands: list[Command] = []
        if main.visible:
            commands += _bars(size, [screen.rect]) if opaque else []
            commands.append(Clipped(screen.rect, self._world(main, screen, between, runs)))
        ports = [
            (view, port)
            for view in others
            if view.visible and (port := _within(viewport(size, view, between), screen.rect))
        ]
        if opaque and not main.visible:
            commands += _bars(size, [port.rect for _, port in ports])
        for view, port in ports:
            drawn = self._world(view, port, between, runs) + self._fixed(view, port, between, runs)
            commands.append(Clipped(port.rect, drawn))
        if fixed := self._fixed(main, screen, between, runs):
            commands.append(Clipped(screen.rect, fixed))
        return Frame(commands, opaque)

    def _world(self, view: View, port: Viewport, between: float, runs: list[Run]) -> list[Command]:
        if not port.angle:
            return self._upright_world(view, port, between, runs)
        # The world is drawn upright and then turned as one picture, so tiles show no seams.
        width, height = port.rect[2:]
        cos, sin = abs(math.cos(math.radians(port.angle))), abs(math.sin(math.radians(port.angle)))
        across, down = (
            offscreen_side(px + 4)
            for px in (width * cos + height * sin, width * sin + height * cos)
        )
        upright = dataclasses.replace(port, rect=(0, 0, across, down), angle=0.0)
        frame = Frame(self._upright_world(view, upright, between, runs), _is_opaque(view.scene))
        left, top = width // 2 - across // 2, height // 2 - down // 2
        smooth = not view.scene.pixel_art
        return [Offscreen((across, down), frame, left, top, -port.angle, smooth=smooth)]

    def _upright_world(
        self, view: View, port: Viewport, between: float, runs: list[Run]
    ) -> list[Command]:
        scene, notes, zoom = view.scene, self._notes_on(view), port.scale / port.view_scale
        zooming = notes.zoom is not None and abs(zoom - notes.zoom) > 1e-9
        notes.zoom = zoom
        if not zooming:
            notes.map_scale = port.scale
        elif scene.pixel_art or not _MIN_STRETCH < port.scale / notes.map_scale < _MAX_STRETCH:
            notes.map_scale = nearby_scale(port.scale)
        page = Page(scene, port, between, self._stamps, fixed=False, zooming=zooming)
        notes.world.begin(page)
        if scene.background is not None:
            page.add(Fill((0, 0, *page.size), rgba(scene.background)))
        darkness = lighting.light_map(page)
        layers: list[tuple[float, Run | list[Burst]]] = [
            (run.layer, run) for run in runs if not run.fixed and run.view in (None, view)
        ]
        if scene._bursts:  # Within a layer, particles are in front of visuals.
            layers = sorted([*layers, *particles.by_layer(scene)], key=itemgetter(0))
        for layer, each in layers:
            if darkness is not None and layer >= scene.unlit_layer:
                page.add(darkness)
                darkness = None
            if isinstance(each, Run):
                place_run(page, notes.world, each)
            else:
                particles.write(page, each, notes.world.specks)
        if darkness is not None:
            page.add(darkness)
        return page.finish(self._maps, port.scale / notes.map_scale)

    def _fixed(self, view: View, port: Viewport, between: float, runs: list[Run]) -> list[Command]:
        main = view.scene._views[0]
        runs = [run for run in runs if run.fixed and (run.view or main) is view]
        if not runs:
            return []
        page = Page(view.scene, port, between, self._stamps, fixed=True, zooming=False)
        looks = self._notes_on(view).fixed
        looks.begin(page)
        for run in runs:
            place_run(page, looks, run)
        return page.finish(self._maps)

    def _notes_on(self, view: View) -> _ViewNotes:
        if (notes := self._notes.get(view)) is None:
            notes = self._notes[view] = _ViewNotes()
        return notes


def _is_opaque(scene: Scene) -> bool:
    return scene.background is not None and rgba(scene.background)[3] == 255


def _within(port: Viewport, screen: Area) -> Viewport | None:
    """Cut a view that hangs over the edge of the screen down to the part that is on it."""
    left, top, width, height = port.rect
    part = overlap((left - screen[0], top - screen[1], width, height), screen[2:])
    if part is None or part[2:] == (width, height):
        return part and port
    rect = part[0] + screen[0], part[1] + screen[1], part[2], part[3]
    centre = port.to_world(rect[0] + rect[2] / 2, rect[1] + rect[3] / 2)
    return dataclasses.replace(port, rect=rect, centre=centre)


def _bars(size: Size, pictures: list[Area]) -> list[Command]:
    """Paint black all of the target that lies outside the pictures."""
    if pictures == [(0, 0, *size)]:
        return []
    xs = sorted({0, size[0], *(x for left, _, width, _ in pictures for x in (left, left + width))})
    ys = sorted({0, size[1], *(y for _, top, _, height in pictures for y in (top, top + height))})
    return [
        Fill((x0, y0, x1 - x0, y1 - y0), BLACK)
        for y0, y1 in itertools.pairwise(ys)
        for x0, x1 in itertools.pairwise(xs)
        if not any(x <= x0 < x + width and y <= y0 < y + height for x, y, width, height in pictures)
    ]
