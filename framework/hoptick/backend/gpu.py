"""The back end that draws through SDL's renderer: Metal, Direct3D or OpenGL."""

import math
from collections.abc import Sequence
from typing import Any

import pygame
from pygame._sdl2 import video

from hoptick.backend import images
from hoptick.backend.raster import Rasterizer
from hoptick.caching import MEGABYTE, ByteCache
from hoptick.errors import GameError
from hoptick.rendering import batches, figures
from hoptick.rendering.commands import (
    Area,
    Clipped,
    Command,
    Fill,
    Frame,
    Lines,
    Offscreen,
    Pictures,
    Triangles,
)
from hoptick.rendering.geometry import strips
from hoptick.rendering.images import Image, Size, Stamp
from hoptick.scene.colors import WHITE, Rgba
from hoptick.scene.visual import Blend

_MAX_TEXTURE_PX = 8192  # every GPU of the last ten years manages this
_PROFILE_ROWS = 4  # of a line's cross-section, for each px of its width
_DOT_PX = 64
_NEAREST, _LINEAR = 0, 1

# SDL's blend factors. Textures hold colours that are already multiplied by their alpha, so that
# filtering leaves no dark fringe, and an off-screen target mixes like any other picture.
_ZERO, _ONE, _ONE_MINUS_SOURCE_ALPHA, _TARGET_COLOR, _SUM = 1, 2, 6, 7, 1
_OVER, _KEEP = (_ONE, _ONE_MINUS_SOURCE_ALPHA, _SUM), (_ZERO, _ONE, _SUM)
_FACTORS = {
    "normal": (_OVER, _OVER),
    "add": ((_ONE, _ONE, _SUM), _KEEP),
    "multiply": ((_TARGET_COLOR, _ONE_MINUS_SOURCE_ALPHA, _SUM), _KEEP),
}


def _weight(texture: video.Texture) -> int:
    return 4 * texture.width * texture.height


class GpuBackend:
    """Carries out commands in a window.

    Every frame is drawn whole, and every texture can be made again from its image. So nothing is
    lost with a render target, and after the device is reset it is enough to call `forget`.
    """

    def __init__(self, window: pygame.Window, *, vsync: bool = False) -> None:
        """Raises `GameError` if SDL has no accelerated renderer that can do all that is needed."""
        self.rasterizer = Rasterizer()
        self._textures = ByteCache[Any, video.Texture](768 * MEGABYTE, _weight)
        self._targets = ByteCache[Any, video.Texture](192 * MEGABYTE, _weight)
        self._whole: Area = (0, 0, 0, 0)  # all of the target that is being drawn on
        self._depth = 0  # how many off-screen targets are being drawn on
        try:
            self._sdl = video.Renderer(window, accelerated=1, vsync=vsync, target_texture=True)
            compose = self._sdl.compose_custom_blend_mode
            self._modes = {name: compose(*factors) for name, factors in _FACTORS.items()}
            for mode in self._modes.values():
                self._sdl.draw_blend_mode = mode
        except RuntimeError as error:  # pygame has several kinds of error, and all are these
            self.__dict__.pop("_sdl", None)
            raise GameError(f"cannot draw on the GPU: {error}") from None

    @property
    def size(self) -> Size:
        """The size of the window in real pixels, which on a dense display is more than it says."""
        self._sdl.set_viewport(None)
        return self._sdl.get_viewport().size

    def forget(self) -> None:
        self._textures.clear()
        self._targets.clear()

    def close(self) -> None:
        """Let go of the renderer. This has to come before its window is destroyed."""
        self.forget()
        del self._sdl

    def draw(self, frame: Frame) -> None:
        self._whole = (0, 0, *self.size)
        self._run(frame.commands, self._whole)

    def draw_surface(self, surface: pygame.Surface) -> None:
        """Stretch a picture that was drawn in software over the whole window."""
        texture = self._targets.fetch(
            ("surface", surface.size),
            lambda _: video.Texture(self._sdl, surface.size, streaming=True),
        )
        texture.blend_mode = pygame.BLENDMODE_NONE
        # Both have the same layout but for alpha, so pygame need not convert the pixels.
        pixels: Any = surface.get_buffer()
        texture.update(pygame.image.frombuffer(pixels, surface.size, "BGRA"))
        texture.draw(None, (0, 0, *self.size))

    def present(self) -> None:
        self._sdl.present()

    def capture(self, frame: Frame, size: Size) -> pygame.Surface:
        """Draw a frame off the screen, and return its pixels."""
        if max(size) > _MAX_TEXTURE_PX:
            raise GameError(f"the GPU draws pictures of up to {_MAX_TEXTURE_PX:,} px a side")
        self._sdl.target = self._drawn_offscreen(frame, size, smooth=False)
        try:
            return self._sdl.to_surface(pygame.Surface(size, 0, 32))
        finally:
            self._sdl.target = None

    def _run(self, commands: Sequence[Command], area: Area) -> None:
        sdl = self._sdl
        sdl.set_viewport(area)
        for command in commands:
            match command:
                case Pictures(items):
                    batches.queue(items, self._prepare, self._paint)
                case Fill(part, color, "normal") if color[3] == 255 and part == area == self._whole:
                    sdl.draw_color = color
                    sdl.clear()  # which is quicker than filling, most of all on emulated OpenGL
                case Fill(part, color, blend):
                    sdl.draw_color, sdl.draw_blend_mode = _premultiplied(color), self._modes[blend]
                    sdl.fill_rect(part)
                case Lines():
                    self._lines(command)
                case Triangles(color, triangles):
                    sdl.draw_color, sdl.draw_blend_mode = color, self._modes["normal"]
                    for corners in triangles:
                        sdl.fill_triangle(*[(x + 0.5, y + 0.5) for x, y in corners])
                case Clipped((left, top, width, height), inner):
                    self._run(inner, (area[0] + left, area[1] + top, width, height))
                    sdl.set_viewport(area)
                case Offscreen(size, frame, left, top, angle, blend, smooth):
                    texture = self._drawn_offscreen(frame, size, smooth)
                    sdl.set_viewport(area)
                    self._paint(texture, (WHITE, blend))
                    texture.draw(None, (left, top, *size), angle)

    def _prepare(self, stamp: Stamp) -> tuple[Any, ...]:
        texture = self._textures.fetch((stamp.image, stamp.smooth), self._upload_image)
        rim = 1.0 if stamp.smooth else 0.0
        width, height = stamp.size[0] + 2 * rim, stamp.size[1] + 2 * rim
        return texture, (stamp.tint, stamp.blend), rim, width, height

    def _paint(self, texture: video.Texture, coloring: tuple[Rgba, Blend]) -> None:
        tint, blend = coloring
        red, green, blue, texture.alpha = _premultiplied(tint)
        texture.color, texture.blend_mode = (red, green, blue), self._modes[blend]

    def _lines(self, command: Lines) -> None:
        for color, width, closed, points in command.items:
            points = [(x + 0.5, y + 0.5) for x, y in points]
            rows = max(round(width * _PROFILE_ROWS), 1)
            profile = self._textures.fetch(("line", rows), self._upload_profile)
            self._paint(profile, (color, "normal"))
            for corners in strips(points, closed, width + 1):
                profile.draw_quad(*corners)
            if width > 2:
                image = figures.dot(min(math.ceil(width), _DOT_PX), WHITE)
                dot = self._textures.fetch((image, True), self._upload_image)
                self._paint(dot, (color, "normal"))
                r = width / 2 * dot.width / image.size[0]
                for x, y in points:
                    dot.draw_quad((x - r, y - r), (x + r, y - r), (x + r, y + r), (x - r, y + r))

    def _drawn_offscreen(self, frame: Frame, size: Size, smooth: bool) -> video.Texture:
        sdl, quality = self._sdl, _LINEAR if smooth else _NEAREST
        texture = self._targets.fetch(
            (size, smooth, self._depth),
            lambda _: video.Texture(sdl, size, target=True, scale_quality=quality),
        )
        before = sdl.target, self._whole
        sdl.target, self._whole = texture, (0, 0, *size)
        self._depth += 1
        try:
            sdl.draw_color = 0, 0, 0, 0
            sdl.clear()
            self._run(frame.commands, self._whole)
        finally:
            self._depth -= 1
            sdl.target, self._whole = before
        return texture

    def _upload_image(self, key: tuple[Image, bool]) -> video.Texture:
        image, smooth = key
        surface = self.rasterizer.surface(image)
        width, height = (min(side, _MAX_TEXTURE_PX - 2) for side in surface.size)
        surface = images.resize(surface, (width, height))
        if smooth:  # a clear rim lets the edges blend
            rimmed = images.blank((width + 2, height + 2))
            rimmed.blit(surface, (1, 1))
            surface = rimmed
        return self._upload(surface, smooth)

    def _upload_profile(self, key: tuple[str, int]) -> video.Texture:
        """Make the cross-section of a line, which fades out over one px on each side."""
        inner = key[1]
        surface = images.blank((1, min(inner + _PROFILE_ROWS, _MAX_TEXTURE_PX)))
        for row in range(surface.height):
            covered = min(row + 0.5, surface.height - row - 0.5, inner, _PROFILE_ROWS)
            surface.set_at((0, row), (255, 255, 255, round(255 * covered / _PROFILE_ROWS)))
        return self._upload(surface, smooth=True)

    def _upload(self, surface: pygame.Surface, smooth: bool) -> video.Texture:
        quality = _LINEAR if smooth else _NEAREST
        texture = video.Texture(self._sdl, surface.size, static=True, scale_quality=quality)
        texture.update(surface.premul_alpha())
        return texture


def _premultiplied(color: Rgba) -> Rgba:
    red, green, blue, alpha = color
    return red * alpha // 255, green * alpha // 255, blue * alpha // 255, alpha
