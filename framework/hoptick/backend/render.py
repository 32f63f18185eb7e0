"""Scenes as pictures. None of this needs a display, and none of it changes a game."""

import io
import itertools
import operator
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import pygame

from hoptick.backend import cover, images, lettering
from hoptick.backend.frame import Bursts, Frame, Run, wash
from hoptick.backend.looks import Looks
from hoptick.backend.maps import MapPainter
from hoptick.backend.view import Viewport, viewport
from hoptick.files import replace_file
from hoptick.scene import Scene
from hoptick.scene.colors import Rgba, rgba
from hoptick.scene.visual import NOWHERE, UNDRAWN

__all__ = ["Renderer", "Viewport", "picture", "save_png", "viewport"]

_BARS = (0, 0, 0)


@dataclass
class _Notes:
    """What was worked out for the last frame of a scene. The scene keeps it."""

    order_key: object = None
    runs: list[Run] = field(default_factory=list)
    looks_key: object = None
    zoom: float | None = None
    scale: float = 1.0


class Renderer:
    """Draws scenes, and keeps bounded caches of what they look like."""

    def __init__(self) -> None:
        self._looks = Looks()
        self._maps = MapPainter()
        self._edition = object()

    def draw(self, target: pygame.Surface, scene: Scene, between: float = 1.0) -> None:
        """Fit `scene` into `target`, as it was `between` (0 to 1) of the way through its last tick.

        A target without alpha is the fastest.
        """
        between = min(max(between, 0.0), 1.0)
        view = viewport(target.size, scene, between)
        if not (view.rect[2] and view.rect[3]):
            return
        if scene.drawn is None:
            scene.drawn = _Notes()
        notes: _Notes = scene.drawn
        looks, zoom = self._looks, view.scale / view.view_scale
        zooming = notes.zoom is not None and abs(zoom - notes.zoom) > 1e-9
        looks.packed, looks.crisp, notes.zoom = not target.get_masks()[3], scene.pixel_art, zoom

        key = self._edition, view.scale, view.view_scale, looks.packed, looks.crisp, zooming
        if notes.looks_key != key:
            _forget_looks(scene, view.scale / notes.scale if zooming else None)
            notes.looks_key, notes.scale = key, view.scale
        layers = {burst.kind.layer for _, _, burst in scene.bursts}
        if notes.order_key != (scene.revision, layers):
            notes.order_key, notes.runs = (scene.revision, layers), _runs(scene, layers)

        if scene.background is not None:
            hidden = bool(notes.runs) and cover.covers(notes.runs[0].visuals[0], view)
            _clear(target, view, rgba(scene.background), hidden)
        frame = Frame(target, scene, view, between, looks, self._maps)
        for run in notes.runs:
            looks.zooming = zooming and not run.fixed
            frame.draw(run)

    def forget(self, *, files: bool = True) -> None:
        """Drop every cache. With `files`, changed pictures and fonts are read again too."""
        self._edition = object()
        self._looks.forget()
        self._maps.forget()
        cover.forget()
        if files:
            lettering.forget()
            images.forget()


def picture(scenes: Scene | Iterable[Scene], size: tuple[int, int] | None = None) -> pygame.Surface:
    """Scenes drawn one over another, by default at the size of the first one's view."""
    scenes = [scenes] if isinstance(scenes, Scene) else list(scenes)
    if size is None:
        width, height = scenes[0].camera.view
        size = round(width), round(height)
    images.check_size(size)
    surface, renderer = pygame.Surface(size, 0, 32), Renderer()
    for scene in scenes:
        renderer.draw(surface, scene)
    return surface


def save_png(surface: pygame.Surface, path: str | Path) -> None:
    data = io.BytesIO()
    pygame.image.save(surface, data, "picture.png")
    replace_file(Path(path), data.getvalue())


def _forget_looks(scene: Scene, growth: float | None) -> None:
    """In mid-zoom each visual keeps its reach, so that those out of view are not drawn afresh."""
    for visual in scene.visuals:
        drawn: tuple[object, ...] = UNDRAWN
        if growth is not None and not visual.fixed:
            *_, reach, box = visual.drawn
            drawn = -1, None, 0.0, 0.0, max(reach - 2, 0) * growth + 2, box
        vars(visual)["drawn"] = drawn


def _clear(target: pygame.Surface, view: Viewport, color: Rgba, hidden: bool) -> None:
    inner = pygame.Rect(view.rect)
    if not hidden:
        wash(target.subsurface(inner), color)
    if color[3] == 255:
        width, height = target.size
        target.fill(_BARS, (0, 0, width, inner.top))
        target.fill(_BARS, (0, inner.bottom, width, height))
        target.fill(_BARS, (0, 0, inner.left, height))
        target.fill(_BARS, (inner.right, 0, width, height))


def _runs(scene: Scene, burst_layers: set[float]) -> list[Run]:
    visuals = [*scene.visuals, *(Bursts(layer=layer) for layer in burst_layers)]
    visuals.sort(key=operator.attrgetter("layer"))
    visuals.sort(key=operator.attrgetter("fixed"))
    runs, anchor_of = [], scene.anchors.get
    for (fixed, speed), alike in itertools.groupby(
        visuals, operator.attrgetter("fixed", "parallax")
    ):
        members = list(alike)
        anchors = list(map(anchor_of, members, itertools.repeat(NOWHERE)))
        parallax = speed if isinstance(speed, tuple) else (speed, speed)
        runs.append(Run(fixed, parallax, members, anchors))
    return runs
