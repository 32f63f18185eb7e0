"""Makes the pixels that images describe, for the software and the GPU back end alike."""

import io
import math
from pathlib import Path
from weakref import ref

import pygame
from PIL import Image as Pillow

from hoptick.backend import images
from hoptick.caching import MEGABYTE, ByteCache
from hoptick.errors import GameError
from hoptick.rendering.images import (
    Collage,
    Drawing,
    FileImage,
    Flipped,
    Glyphs,
    Image,
    Recolored,
    Resized,
    Size,
    Stamp,
)
from hoptick.scene import Bitmap
from hoptick.scene.colors import WHITE

_NO_CHARACTER = "\uffff"
_MAX_SVG_PIXELS = 2**24
_ALIGN = {"left": pygame.FONT_LEFT, "center": pygame.FONT_CENTER, "right": pygame.FONT_RIGHT}


class Rasterizer:
    """Turns images into surfaces, and keeps those that were used most recently.

    Its surfaces are shared. Copy one before drawing on it or changing its alpha.
    """

    def __init__(self) -> None:
        self._files = ByteCache[tuple[Path, Size | None, int], pygame.Surface](
            256 * MEGABYTE, images.weight
        )
        self._images = ByteCache[Image, pygame.Surface](64 * MEGABYTE, images.weight)
        self._fonts = ByteCache[Glyphs, pygame.font.Font](32 * MEGABYTE, lambda _: MEGABYTE)

    def forget(self, *, files: bool = True) -> None:
        """Drop what was made. With `files`, changed pictures and fonts are read again too."""
        self._images.clear()
        if files:
            self._files.clear()
            self._fonts.clear()

    def file_size(self, path: Path, frame: int = 0) -> Size:
        return self._file(path, frame=frame).size

    def text_size(self, glyphs: Glyphs) -> Size:
        return self.surface(glyphs).size

    def line_size(self, glyphs: Glyphs) -> Size:
        font = self._font(glyphs)
        return font.size(glyphs.words)[0], font.get_linesize()

    def has_character(self, font: Path | None, character: str) -> bool:
        # pygame gives no sign of a missing character but the box that it draws for every one.
        drawn, missing = (
            self.surface(Glyphs(each, font, 32, "left", 0)) for each in (character, _NO_CHARACTER)
        )
        return drawn.size != missing.size or drawn.get_buffer().raw != missing.get_buffer().raw

    def is_opaque(self, image: Image) -> bool:
        return images.is_opaque(self.surface(image))

    def surface(self, image: Image) -> pygame.Surface:
        """Return an image's pixels. Raises `GameError` if it needs a file that cannot be read."""
        return self._images.fetch(image, self._make)

    def stamped(self, stamp: Stamp, angle: float = 0) -> pygame.Surface:
        """Return a stamp's image stretched, tinted and turned about its centre."""
        surface = images.stretch(self.surface(stamp.image), stamp.size)
        if stamp.tint != WHITE:
            surface = surface.copy()
            surface.fill(stamp.tint, special_flags=pygame.BLEND_RGBA_MULT)
        if not angle % 360:
            return surface
        images.check_size((sum(surface.size), sum(surface.size)))
        if not stamp.smooth or angle % 90 == 0:
            return pygame.transform.rotate(surface, -angle)
        # A clear rim lets the edges blend. Pillow, unlike rotozoom, leaves no dark fringe.
        rimmed = images.to_pillow(surface).crop((-1, -1, surface.width + 1, surface.height + 1))
        return images.from_pillow(rimmed.rotate(-angle, Pillow.Resampling.BILINEAR, expand=True))

    def _make(self, image: Image) -> pygame.Surface:
        match image:
            case FileImage():
                return self._cut(image)
            case Drawing(document, size):
                images.check_size(size)
                return images.converted(pygame.image.load(io.BytesIO(document.encode()), "a.svg"))
            case Glyphs():
                return self._letters(image)
            case Resized(original, size):
                return images.resize(self.surface(original), size)
            case Flipped(original, quarter_turns, mirror_x, mirror_y):
                turned = pygame.transform.rotate(self.surface(original), -90 * quarter_turns)
                return pygame.transform.flip(turned, mirror_x, mirror_y)
            case Recolored():
                return self._recolored(image)
            case Collage():
                return self._collage(image)

    def _file(self, path: Path, svg_size: Size | None = None, frame: int = 0) -> pygame.Surface:
        return self._files.fetch((path, svg_size, frame), lambda key: images.read(*key))

    def _cut(self, image: FileImage) -> pygame.Surface:
        path, size = image.path, image.size
        sheet = self._file(path, frame=image.frame) if isinstance(path, Path) else _pixels(path)
        left, top, width, height = image.source or (0, 0, *sheet.size)
        is_svg, zoom = isinstance(path, Path) and path.suffix.lower() == ".svg", 1.0
        if not is_svg and any(side % 1 for side in (left, top, width, height)):
            return self._cut_through_pixels(image, left, top, width, height)
        if is_svg and isinstance(path, Path):  # it is drawn afresh at the size at which it is seen
            zoom = min(
                max(size[0] / width, size[1] / height),
                math.sqrt(_MAX_SVG_PIXELS / (sheet.width * sheet.height)),
            )
            wanted = max(1, round(sheet.width * zoom)), max(1, round(sheet.height * zoom))
            sheet = sheet if wanted == sheet.size else self._file(path, wanted)
        part = images.blank((max(1, round(width * zoom)), max(1, round(height * zoom))))
        part.blit(sheet, (-round(left * zoom), -round(top * zoom)), None, pygame.BLEND_RGBA_MAX)
        if image.color_key:
            keyed = pygame.mask.from_threshold(part, image.color_key[:3], (1, 1, 1, 255))
            keyed.to_surface(part, setcolor=(0, 0, 0, 0), unsetcolor=None)
        return images.resize(part, size, smooth=is_svg)

    def _cut_through_pixels(
        self, image: FileImage, left: float, top: float, width: float, height: float
    ) -> pygame.Surface:
        """Enlarge the whole pixels around a part first, so that those on its edge show in part."""
        x, y = math.floor(left), math.floor(top)
        columns, rows = math.ceil(left + width) - x, math.ceil(top + height) - y
        zoom_x, zoom_y = image.size[0] / width, image.size[1] / height
        size = math.ceil(columns * zoom_x), math.ceil(rows * zoom_y)
        whole = self._cut(image._replace(source=(x, y, columns, rows), size=size))
        corner = int((left - x) * zoom_x), int((top - y) * zoom_y)
        return whole.subsurface(corner, image.size).copy()

    def _font(self, glyphs: Glyphs) -> pygame.font.Font:
        return self._fonts.fetch(glyphs._replace(words="", align="", wrap_px=0), _read_font)

    def _letters(self, glyphs: Glyphs) -> pygame.Surface:
        font = self._font(glyphs)
        font.align = _ALIGN[glyphs.align]
        try:
            letters = font.render(glyphs.words, True, "white", None, glyphs.wrap_px)
        except pygame.error:  # nothing in it has any width
            return images.blank((0, font.get_height()))
        return images.converted(letters)  # which also drops the padding at the end of its rows

    def _recolored(self, image: Recolored) -> pygame.Surface:
        original = self.surface(image.image)
        colors = images.blank(original.size)
        if image.on_white:
            colors.fill(WHITE)
        colors.blit(original, (0, 0))
        *cover, amount = image.cover
        kept = [channel * (255 - amount) // 255 for channel in image.tint[:3]]
        colors.fill(kept, special_flags=pygame.BLEND_RGB_MULT)
        colors.fill([each * amount // 255 for each in cover], special_flags=pygame.BLEND_RGB_ADD)
        recolored = original.copy()
        recolored.fill((255, 255, 255, 0), special_flags=pygame.BLEND_RGBA_MAX)
        recolored.blit(colors, (0, 0), special_flags=pygame.BLEND_RGB_MIN)
        return recolored

    def _collage(self, collage: Collage) -> pygame.Surface:
        # pygame's plain blit gets the colour wrong where both pictures are translucent.
        prepare = pygame.Surface.premul_alpha if collage.overlapping else lambda piece: piece
        made: dict[tuple[Stamp, float], pygame.Surface] = {}
        blits, (width, height) = [], collage.size
        for stamp, x, y, angle in collage.pieces:
            is_large = stamp.size[0] > width or stamp.size[1] > height
            if (piece := made.get((stamp, angle))) is None:
                piece = self.stamped(stamp, angle)
                piece = made[stamp, angle] = piece if is_large else prepare(piece)
            if angle:
                x += (stamp.size[0] - piece.width) // 2
                y += (stamp.size[1] - piece.height) // 2
            if not is_large:
                blits.append((piece, (x, y)))
            elif part := piece.get_rect().clip(-x, -y, width, height):  # prepare only what shows
                blits.append((prepare(piece.subsurface(part).copy()), (x + part.x, y + part.y)))
        surface = images.blank(collage.size)
        surface.fblits(blits, pygame.BLEND_PREMULTIPLIED if collage.overlapping else 0)
        if collage.overlapping and not images.is_opaque(surface):
            return images.from_pillow(images.to_pillow(surface, "RGBa"))
        return surface


def _pixels(reference: ref[Bitmap]) -> pygame.Surface:
    bitmap = reference()
    assert bitmap is not None  # what is being drawn holds its picture
    return images.converted(pygame.image.frombuffer(bitmap._rgba, bitmap.size, "RGBA"))


def _read_font(glyphs: Glyphs) -> pygame.font.Font:
    if not pygame.font.get_init():
        pygame.font.init()
    if (path := glyphs.font) is None:
        font = pygame.font.Font(None, math.ceil(glyphs.px / 0.6875))  # pygame shrinks its own so
    else:
        try:
            font = pygame.font.Font(io.BytesIO(path.read_bytes()), glyphs.px)
            font.size("x")  # a file that is no font only fails when it is used
        except (OSError, pygame.error) as error:
            raise GameError(f"{path}: cannot read this font ({error}); use TTF or OTF") from None
    font.bold, font.italic = glyphs.bold, glyphs.italic
    font.underline, font.strikethrough = glyphs.underline, glyphs.strikeout
    return font
