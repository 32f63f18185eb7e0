"""The back end that draws with the processor, on a pygame surface."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import pygame

from hoptick.backend import images
from hoptick.backend.raster import Rasterizer
from hoptick.caching import MEGABYTE, ByteCache
from hoptick.rendering import batches
from hoptick.rendering.commands import (
    Clipped,
    Command,
    Custom,
    Fill,
    Frame,
    Lines,
    Offscreen,
    Pictures,
    Triangles,
)
from hoptick.rendering.geometry import strips
from hoptick.rendering.images import Image, Size, Stamp
from hoptick.scene.colors import WHITE
from hoptick.scene.visual import Blend

_MIN_CACHE_BYTES = 192 * MEGABYTE
_CACHED_SCREENS = 16
_HAIRLINE_PX = 1.4
_STRIP_PX = 16
_BACKDROP_PX = 512
_FLAGS = {"normal": 0, "add": pygame.BLEND_RGB_ADD, "multiply": pygame.BLEND_RGB_MULT}


class SoftwareBackend:
    """Carries out commands on `target`, which may be another surface for each frame."""

    def __init__(self, rasterizer: Rasterizer) -> None:
        self.target = pygame.Surface((0, 0))
        self._rasterizer = rasterizer
        self._ready = ByteCache[Any, pygame.Surface](_MIN_CACHE_BYTES, images.weight)
        self._scratch = pygame.Surface((0, 0))

    @property
    def size(self) -> Size:
        return self.target.size

    def forget(self) -> None:
        self._ready.clear()

    def draw(self, frame: Frame) -> None:
        target = self.target
        if (wanted := _CACHED_SCREENS * images.weight(target)) > self._ready.max_bytes:
            self._ready = ByteCache(wanted, images.weight)
        if not (frame.opaque and target.get_masks()[3]):
            self._run(frame.commands, target, target)
            return
        # Drawing is several times faster on a surface without alpha, even with a copy at the end.
        if self._scratch.size != target.size:
            self._scratch = pygame.Surface(target.size, 0, 32)
        self._run(frame.commands, self._scratch, self._scratch)
        target.blit(self._scratch, (0, 0))

    def _run(
        self, commands: Sequence[Command], surface: pygame.Surface, whole: pygame.Surface
    ) -> None:
        for command in commands:
            match command:
                case Pictures(items):
                    self._pictures(surface, items)
                case Fill():
                    self._fill(surface, command)
                case Lines():
                    _lines(surface, command)
                case Triangles(color, triangles):
                    for corners in triangles:
                        pygame.draw.polygon(surface, color, _rounded(corners))
                case Clipped(area, inner):
                    # Each blit on a subsurface costs a little more.
                    part = surface if area[2:] == surface.size else surface.subsurface(area)
                    self._run(inner, part, whole)
                case Offscreen():
                    self._offscreen(surface, command)
                case Custom(draw, viewport):
                    clip = whole.get_clip()
                    whole.set_clip(viewport.rect)
                    try:
                        draw(whole, viewport)
                    finally:
                        whole.set_clip(clip)

    def _pictures(self, surface: pygame.Surface, items: list[Any]) -> None:
        packed, fetch = not surface.get_masks()[3], self._fetch
        if not any(items[3::4]):
            distinct = set(stamps := items[0::4])
            if all(map(_is_stretched_backdrop, distinct)):
                for index, stamp in enumerate(stamps):
                    self._stretch_what_shows(surface, stamp, *items[4 * index + 1 : 4 * index + 3])
                return
            if all(stamp.blend == "normal" for stamp in distinct):
                ready = {stamp: fetch((stamp, 0.0, packed)) for stamp in distinct}
                places = zip(items[1::4], items[2::4], strict=True)
                surface.fblits(zip(map(ready.__getitem__, stamps), places, strict=True))
                return
        for blend, blits in batches.blits(
            items, lambda stamp, angle: fetch((stamp, angle, packed))
        ):
            surface.fblits(blits, _FLAGS[blend])

    def _stretch_what_shows(self, surface: pygame.Surface, stamp: Stamp, x: int, y: int) -> None:
        picture = self._ready.fetch(stamp.image, self._unpacked)
        across, down = stamp.size[0] / picture.width, stamp.size[1] / picture.height
        shown = (
            -x / across - 1,
            -y / down - 1,
            surface.width / across + 3,
            surface.height / down + 3,
        )
        if part := picture.get_rect().clip(shown):
            left, top = round(part.left * across), round(part.top * down)
            size = round(part.right * across) - left, round(part.bottom * down) - top
            surface.blit(images.stretch(picture.subsurface(part), size), (x + left, y + top))

    def _fetch(self, key: tuple[Stamp, float, bool]) -> pygame.Surface:
        stamp, angle, _ = key
        if not stamp.fleeting:
            return self._ready.fetch(key, self._prepare)
        if angle or stamp.tint != WHITE or stamp.blend != "normal":
            return self._prepare((stamp, angle, False))
        return images.stretch(self._ready.fetch(stamp.image, self._unpacked), stamp.size)

    def _unpacked(self, image: Image) -> pygame.Surface:
        picture = self._rasterizer.surface(image)
        return _on_color(picture, WHITE) if images.is_opaque(picture) else picture

    def _prepare(self, key: tuple[Stamp, float, bool]) -> pygame.Surface:
        """Return a stamp in the form that is fastest to blit."""
        stamp, angle, packed = key
        picture = self._rasterizer.stamped(stamp, angle)
        if stamp.blend != "normal":
            return _for_blending(picture, stamp.blend)
        if not packed:  # SDL's run-length blits are much faster, but spoil their target's alpha
            return picture
        if images.is_opaque(picture):
            return _on_color(picture, WHITE)
        picture = picture.copy()
        picture.set_alpha(255, pygame.RLEACCEL)
        return picture

    def _fill(self, surface: pygame.Surface, command: Fill) -> None:
        (left, top, width, height), color, blend = command
        is_solid = color[3] == 255 and blend == "normal" and not surface.get_masks()[3]
        if not is_solid or height < 8 * _STRIP_PX or width != surface.width:
            _mix(surface, command)
            return
        # Where SDL's fill has no vector instructions, as on ARM, copying is five times as fast.
        strip = self._ready.fetch((color, width), lambda _: _solid((width, _STRIP_PX), color))
        last = top + height - _STRIP_PX
        surface.fblits([(strip, (left, y)) for y in (*range(top, last, _STRIP_PX), last)])

    def _offscreen(self, surface: pygame.Surface, command: Offscreen) -> None:
        (width, height), frame = command.size, command.frame
        picture = pygame.Surface(command.size, 0 if frame.opaque else pygame.SRCALPHA, 32)
        self._run(frame.commands, picture, picture)
        if command.angle:
            # Blending the pixels of a whole screen would take longer than a frame lasts.
            picture = pygame.transform.rotate(picture, -command.angle)
        if command.blend != "normal" and not frame.opaque:
            picture = _for_blending(picture, command.blend)
        left = command.left + (width - picture.width) // 2
        top = command.top + (height - picture.height) // 2
        surface.blit(picture, (left, top), None, _FLAGS[command.blend])


def _is_stretched_backdrop(stamp: Stamp) -> bool:
    """Whether it is large and has this size for one frame only, as scenery has in mid-zoom."""
    is_plain = stamp.tint == WHITE and stamp.blend == "normal"
    return stamp.fleeting and is_plain and max(stamp.size) > _BACKDROP_PX


def _solid(size: Size, color: tuple[int, ...]) -> pygame.Surface:
    surface = pygame.Surface(size, 0, 32)
    surface.fill(color)
    return surface


def _on_color(picture: pygame.Surface, color: tuple[int, ...]) -> pygame.Surface:
    opaque = _solid(picture.size, color)
    opaque.blit(picture, (0, 0))
    return opaque


def _for_blending(picture: pygame.Surface, blend: Blend) -> pygame.Surface:
    """pygame's blends ignore alpha, so put the picture on the colour that changes nothing."""
    return _on_color(picture, (0, 0, 0) if blend == "add" else WHITE)


def _mix(surface: pygame.Surface, command: Fill) -> None:
    area, color, blend = command
    if (alpha := color[3]) == 255 and blend == "normal":
        surface.fill(color, area)
        return
    scaled = [channel * alpha // 255 for channel in color[:3]]
    if blend == "add":
        surface.fill(scaled, area, pygame.BLEND_RGB_ADD)
    elif blend == "multiply":
        surface.fill([channel + 255 - alpha for channel in scaled], area, pygame.BLEND_RGB_MULT)
    elif alpha and surface.get_masks()[3]:  # the sums below only hold on an opaque surface
        veil = images.blank(area[2:])
        veil.fill(color)
        surface.blit(veil, area[:2])
    elif alpha:
        surface.fill((255 - alpha,) * 4, area, pygame.BLEND_RGBA_MULT)
        surface.fill((*scaled, alpha), area, pygame.BLEND_RGBA_ADD)


def _lines(surface: pygame.Surface, command: Lines) -> None:
    hairlines, hairline = pygame.draw.aalines, pygame.draw.aaline
    for color, width, closed, points in command.items:
        if width <= _HAIRLINE_PX:
            if closed or len(points) > 2:
                hairlines(surface, color, closed, points)
            else:  # which takes half the time
                hairline(surface, color, points[0], points[1])
            continue
        # pygame has no thick smooth line with round ends: fill a core, and edge it with hairlines.
        if width > 2.5:
            for corners in strips(points, closed, max(width - 3.5, 0)):
                pygame.draw.polygon(surface, color, _rounded(corners))
        for inset in range(1, min(ceil(width), 4) + 1):
            for a, b, c, d in strips(points, closed, max(width - inset, 0)):
                pygame.draw.aaline(surface, color, a, b)
                pygame.draw.aaline(surface, color, d, c)
        if width >= 3:
            for centre in _rounded(points):
                pygame.draw.aacircle(surface, color, centre, (width - 1) / 2)


def _rounded(points: Sequence[tuple[float, float]]) -> list[tuple[int, int]]:
    return [(round(x), round(y)) for x, y in points]
