"""Drawing one frame of one scene."""

import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import pygame

from hoptick.backend import lettering, vectors
from hoptick.backend.looks import Look, Looks, radius, shade_of
from hoptick.backend.maps import MapPainter
from hoptick.backend.view import HALF, Viewport
from hoptick.levels import Layer
from hoptick.scene import Anchor, Canvas, Rectangle, Scene, Shape, Sprite, Text, Visual
from hoptick.scene.colors import WHITE, Rgba, rgba
from hoptick.scene.scene import SURE_STEP_PX
from hoptick.scene.visual import NOWHERE, MapLayer

_LARGEST_WHOLE_PIXELS = 2**18  # a larger shape is drawn in chunks, and only those in view
_CHUNK_PX = 256


class Drawn(NamedTuple):
    """What `Visual.drawn` holds, as a plain tuple, which unpacks faster."""

    until: float
    """The first tick on which it may look different."""
    surface: pygame.Surface | None
    dx: float
    dy: float
    """From its position to the surface's top-left corner, in target px."""
    reach: float
    """It lies within this many target px of its position."""
    box: tuple[float, float] | None
    """The size of its anchor, if that matters."""


_HIDDEN = tuple(Drawn(math.inf, None, math.inf, math.inf, 0.0, None))


class Bursts(Visual):
    """Stands in the order of drawing for all the particles of one layer."""


class Run(NamedTuple):
    """Visuals that follow each other in the order of drawing, and scroll alike."""

    fixed: bool
    parallax: tuple[float, float]
    visuals: Sequence[Visual]
    anchors: Sequence[Anchor]


class Frame:
    def __init__(
        self,
        target: pygame.Surface,
        scene: Scene,
        view: Viewport,
        between: float,
        looks: Looks,
        maps: MapPainter,
    ) -> None:
        whole = view.rect[2:] == target.size  # then each blit is spared the subsurface's overhead
        self._target, self._surface = target, target if whole else target.subsurface(view.rect)
        self._scene, self._view, self._looks, self._maps = scene, view, looks, maps
        self._back = 1.0 - between
        self._seconds = max(scene.scheduler.tick - self._back, 0) / scene.scheduler.rate
        # Surface, x, y, and so on. A tuple for each would keep the garbage collector busy.
        self._blits: list[Any] = []
        # Map layers in a row wait too, under those blits, to be drawn as one.
        self._layers: list[Layer] = []
        self._layers_view = 0.0, 0.0, 1.0

    def draw(self, run: Run) -> None:
        """This loop is most of the cost of a crowd, so it calls nothing for a settled visual."""
        scene, view, back = self._scene, self._view, self._back
        if run.fixed:
            scale = float(view.view_scale)
            still_x = still_y = moving_x = moving_y = HALF
        else:
            scale = float(view.scale)
            still_x, still_y = moving_x, moving_y = [HALF - px for px in view.corner(run.parallax)]
            # What stands still snaps to the world's pixels, as tiles do. What moves while the
            # camera does snaps to the screen's, or a followed hero would wobble by one.
            if view.panning[0]:
                moving_x = HALF + view.rect[2] // 2 - view.centre[0] * run.parallax[0] * scale
            if view.panning[1]:
                moving_y = HALF + view.rect[3] // 2 - view.centre[1] * run.parallax[1] * scale
        width, height = map(float, self._surface.size)
        tick, sure = float(scene.scheduler.tick), SURE_STEP_PX**2
        where_was = (scene.was if scene.remembers else {}).get
        # Those that look alike share their notes, which then stay in the processor's cache.
        shared = dict[Any, Any]().setdefault
        add, floor, visuals, anchors = self._blits.extend, math.floor, run.visuals, run.anchors

        for visual, anchor, was in zip(visuals, anchors, map(where_was, visuals), strict=True):
            x, y = anchor.cx + visual.x, anchor.cy + visual.y
            if was is None:
                x, y = x * scale + still_x, y * scale + still_y
            else:
                dx, dy = was
                dx, dy = x - dx, y - dy
                if dx * dx + dy * dy > sure and scene.teleported(visual, dx, dy):
                    x, y = x * scale + still_x, y * scale + still_y
                else:
                    x = x * scale + still_x if dx == 0.0 else (x - dx * back) * scale + moving_x
                    y = y * scale + still_y if dy == 0.0 else (y - dy * back) * scale + moving_y
            until, surface, dx, dy, reach, box = visual.drawn
            if box is not None and box != (anchor.width, anchor.height):
                until, reach = -1.0, math.inf
            if tick >= until:
                if not (-reach < x < width + reach and -reach < y < height + reach):
                    continue
                drawn = tuple(self._refresh(visual, anchor, x, y, scale, reach))
                drawn = visual.__dict__["drawn"] = shared(drawn, drawn)
                _, surface, dx, dy, reach, _ = drawn
                if surface is None:
                    continue
            x += dx
            y += dy
            if x >= 0.0 and y >= 0.0:
                if x < width and y < height:
                    add((surface, x, y))
            elif -2.0 * reach < x < width and -2.0 * reach < y < height:
                add((surface, floor(x), floor(y)))  # a blit would round toward zero
        self._flush()

    def _flush(self) -> None:
        if self._layers:
            first, *above = self._layers
            self._maps.draw(self._surface, first, *self._layers_view, self._seconds, above=above)
            self._layers.clear()
        flat = iter(self._blits)
        self._surface.fblits(zip(flat, zip(flat, flat, strict=False), strict=False))
        self._blits.clear()

    def _refresh(
        self, visual: Visual, anchor: Anchor, x: float, y: float, scale: float, reach: float
    ) -> tuple[Any, ...]:
        """Give the visual's new `Drawn`. One that is no single surface is drawn here and now."""
        if not visual.visible or visual.alpha <= 0:
            return _HIDDEN
        room = anchor.width, anchor.height
        shift_x = (visual.origin[0] - 0.5) * room[0] * scale
        shift_y = (visual.origin[1] - 0.5) * room[1] * scale
        shift = abs(shift_x) + abs(shift_y)
        box = room if visual.origin != (0.5, 0.5) or isinstance(visual, Rectangle) else None
        until, look = math.inf, None
        if isinstance(visual, Sprite) and not (visual.repeat or visual.repeat_x):
            if reach == math.inf:
                stretch = max(abs(visual.scale_x), abs(visual.scale_y)) * scale
                size, (across, down) = visual.size, visual.origin
                size = size and (size[0], size[1])  # a list would not hash
                reach = radius(visual.clip.cels, size, (across, down)) * stretch + shift + 2
            if -reach < x < self._surface.width + reach and (
                -reach < y < self._surface.height + reach
            ):
                until, look = visual.next_frame_tick(), self._looks.sprite(visual, scale)
        elif isinstance(visual, Text):
            look = self._text(visual, scale)
            if not isinstance(visual.text, str):
                until = -1.0
        elif isinstance(visual, Shape):
            look = self._shape(visual, anchor, x + shift_x, y + shift_y, scale)
        elif isinstance(visual, MapLayer):
            view = -math.floor(x + shift_x) / scale, -math.floor(y + shift_y) / scale, scale
            if self._blits or view != self._layers_view:
                self._flush()
            self._layers.append(visual.source)
            self._layers_view = view
        else:
            self._flush()
            self._draw_whole(visual, (x + shift_x, y + shift_y), room, scale)
        if look is None:
            return Drawn(-1.0, None, 0.0, 0.0, reach, box)
        surface, left, top = look
        if reach == math.inf and until == math.inf:
            reach = max(surface.size) + abs(left) + abs(top) + shift
        return until, surface, left + shift_x, top + shift_y, float(reach), box

    def _text(self, text: Text, scale: float) -> Look:
        scene = self._scene
        font = scene.font if text.font is None else scene.assets.path(text.font)
        block = lettering.block(text, font, scale)
        surface = self._looks.finished(block, block.paint, shade_of(WHITE, text.alpha))
        (across, down), (width, height) = text.origin, surface.size
        return surface, -round(across * width), -round(down * height)

    def _shape(self, shape: Shape, anchor: Anchor, x: float, y: float, scale: float) -> Look | None:
        backdrop = shape.fixed and anchor is NOWHERE
        room = self._scene.camera.view if backdrop else (anchor.width, anchor.height)
        figure, shade = vectors.figure(shape, room, scale), shade_of(WHITE, shape.alpha)
        _, left, top, width, height = figure
        plain = isinstance(shape, Rectangle) and not (shape.radius or shape.outline or shape.angle)
        small = max(width, 1) * max(height, 1) <= _LARGEST_WHOLE_PIXELS
        if backdrop and isinstance(shape, Rectangle):  # an open side runs from edge to edge
            x -= left if shape.width is None else 0
            y -= top if shape.height is None else 0
        elif small and not (plain and self._looks.zooming):
            whole = functools.partial(figure.paint, left, top, width, height)
            return self._looks.finished(figure, whole, shade), left, top

        x, y = math.floor(x) + left, math.floor(y) + top
        x0, x1 = max(-x, 0), min(self._surface.width - x, width)
        y0, y1 = max(-y, 0), min(self._surface.height - y, height)
        if x1 <= x0 or y1 <= y0:
            return None
        if plain:
            if shape.color is not None:
                self._flush()
                color = shade_of(rgba(shape.color), shape.alpha, 255)
                wash(self._surface.subsurface(x + x0, y + y0, x1 - x0, y1 - y0), color)
            return None
        side = _CHUNK_PX
        for down in range(y0 // side * side, y1, side):
            for across in range(x0 // side * side, x1, side):
                size = min(side, width - across), min(side, height - down)
                part = functools.partial(figure.paint, left + across, top + down, *size)
                chunk = self._looks.finished((figure, across, down), part, shade)
                self._blits += chunk, x + across, y + down
        return None

    def _draw_whole(
        self, visual: Visual, pivot: tuple[float, float], room: tuple[float, float], scale: float
    ) -> None:
        if isinstance(visual, Sprite):
            self._looks.repeat(self._surface, visual, pivot, room, scale, self._seconds)
        elif isinstance(visual, Bursts):
            self._draw_bursts(visual.layer, pivot, scale)
        elif isinstance(visual, Canvas):
            clip = self._target.get_clip()
            self._target.set_clip(self._view.rect)
            try:
                visual.draw(self._target, self._view)
            finally:
                self._target.set_clip(clip)

    def _draw_bursts(self, layer: float, zero: tuple[float, float], scale: float) -> None:
        width, height = self._surface.size
        clock = self._scene.scheduler
        for _, _, burst in sorted(self._scene.bursts, key=lambda entry: entry[1]):
            if burst.kind.layer == layer:
                for speck in burst.specks((clock.tick - self._back - burst.tick) / clock.rate):
                    x, y = speck.x * scale + zero[0], speck.y * scale + zero[1]
                    reach = 2 * speck.size * scale
                    if -reach < x < width + reach and -reach < y < height + reach:
                        dot = self._looks.speck(speck, scale)
                        self._blits += dot, x - dot.width // 2, y - dot.height // 2


def wash(surface: pygame.Surface, color: Rgba) -> None:
    """Cover a whole surface with a colour that may be translucent."""
    if (alpha := color[3]) == 255:
        surface.fill(color)
    elif alpha:
        surface.fill((255 - alpha,) * 4, special_flags=pygame.BLEND_RGBA_MULT)
        added = (*(channel * alpha // 255 for channel in color[:3]), alpha)
        surface.fill(added, special_flags=pygame.BLEND_RGBA_ADD)
