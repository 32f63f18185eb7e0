"""Makes the canvases that images describe, as `backend/raster.py` makes surfaces."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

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
from hoptick.rendering.lettering import Lettering
from hoptick.scene.colors import WHITE
from hoptick.web import vectors
from hoptick.web.canvases import OPERATIONS, Canvas, RecentCanvases
from hoptick.web.fonts import Fonts
from hoptick.web.manifest import Manifest, Picture, place_of

_LARGE_PIXELS = 2**20
_MAX_SVG_PIXELS = 2**24
_SOLIDIFYING_DRAWS = 4


class Rasterizer:
    """Turns images into canvases."""

    def __init__(self, manifest: Manifest, measure: Callable[[str, str], float]) -> None:
        self._manifest, self._fonts = manifest, Fonts(manifest, measure)
        self._lettering = Lettering(self)
        self._pictures: dict[Path, Picture] = {}
        self.canvases = RecentCanvases(0)
        """The back end replaces this to suit the size of its screen."""

    def file_size(self, path: Path, frame: int = 0) -> Size:
        return self._picture(path).measured.frames[frame].size

    def text_size(self, glyphs: Glyphs) -> Size:
        return self._fonts.size(glyphs, self._lines(glyphs))

    def line_size(self, glyphs: Glyphs) -> Size:
        return self._fonts.line_size(glyphs)

    def has_character(self, font: Path | None, character: str) -> bool:
        return self._fonts.has_character(font, character)

    def is_opaque(self, image: Image) -> bool:
        return False  # Reading pixels back would cost more than drawing what they hide.

    def draw_stamps(self, target: Canvas, items: list[Any]) -> None:
        """Draw the items of a `Pictures` command."""
        stamps = items[0::4]
        canvases = {stamp: self._stamped(stamp) for stamp in dict.fromkeys(stamps)}
        looks = [
            (canvas.number, *stamp.size, stamp.tint[3] / 255, OPERATIONS[stamp.blend], stamp.smooth)
            for stamp, canvas in canvases.items()
        ]
        numbers = {stamp: number for number, stamp in enumerate(canvases)}
        flat = items.copy()
        flat[0::4] = map(numbers.__getitem__, stamps)
        target.call("stamp", looks, flat)

    def _stamped(self, stamp: Stamp) -> Canvas:
        """Return a stamp's image with its colour. It is faded and stretched as it is drawn."""

        def make(_key: object) -> Canvas:
            image = stamp.image if stamp.smooth else self._unenlarged(stamp.image)
            if stamp.tint[:3] != WHITE[:3]:
                image = Recolored(image, (*stamp.tint[:3], 255), (0, 0, 0, 0))
            is_lasting = not stamp.fleeting and math.prod(stamp.size) <= _LARGE_PIXELS
            if is_lasting and stamp.blend != "normal":
                image = Resized(image, stamp.size)  # Stretching as it blends takes twice as long.
            return self._image(image)

        # A stamp is a much cheaper key than its image, but a fleeting one does not come again.
        return self.canvases.fetch((stamp.image, stamp.tint) if stamp.fleeting else stamp, make)

    def _unenlarged(self, image: Image) -> Image:
        """Stretching a backdrop in each frame costs little, and saves most of its memory."""
        if not (isinstance(image, FileImage) and isinstance(image.path, Path)):
            return image
        width, height = (image.source or self.file_size(image.path, image.frame))[-2:]
        grows = image.size[0] >= width and image.size[1] >= height and not (width % 1 or height % 1)
        if grows and math.prod(image.size) > _LARGE_PIXELS and image.path.suffix.lower() != ".svg":
            return image._replace(size=(int(width), int(height)))
        return image

    def _image(self, image: Image) -> Canvas:
        return self.canvases.fetch(image, self._finished)

    def _finished(self, image: Image) -> Canvas:
        (canvas := self._make(image)).call("finish")
        return canvas

    def _make(self, image: Image) -> Canvas:
        match image:
            case FileImage():
                return self._cut(image)
            case Drawing():
                return vectors.drawn(image)
            case Glyphs():
                return self._fonts.drawn(image, self._lines(image))
            case Resized(original, size):
                return _resized(self._image(original), size)
            case Flipped():
                return _flipped(self._image(image.image), image)
            case Recolored():
                return _recolored(self._image(image.image), image)
            case Collage(pieces, size):
                self.draw_stamps(
                    canvas := Canvas(size), [each for piece in pieces for each in piece]
                )
                return canvas

    def _lines(self, glyphs: Glyphs) -> tuple[str, ...]:
        return self._lettering.lines(glyphs) if glyphs.wrap_px else tuple(glyphs.words.splitlines())

    def _picture(self, path: Path) -> Picture:
        if path not in self._pictures:
            if (found := self._manifest.pictures.get(place_of(path))) is None:
                raise GameError(f"{path}: this picture could not be read when the game was bundled")
            self._pictures[path] = found
        return self._pictures[path]

    def _cut(self, image: FileImage) -> Canvas:
        sheet: str | int
        if isinstance(image.path, Path):
            sheet, x, y = self._picture(image.path).corners[image.frame]
            whole = self.file_size(image.path, image.frame)
        else:
            bitmap = image.path()
            assert bitmap is not None  # What is being drawn holds its picture.
            (pixels := Canvas(whole := bitmap.size)).call("putPixels", bitmap._rgba)
            sheet, x, y = pixels.number, 0, 0
        left, top, width, height = image.source or (0, 0, *whole)
        if str(sheet).lower().endswith(".svg"):
            return _from_vectors(sheet, whole, (left, top, width, height), image.size)
        # A part is cut out before it shrinks, or its neighbours would be blended into its edge.
        grows = image.size[0] >= width and image.size[1] >= height
        part = Canvas(image.size if grows else (math.ceil(width), math.ceil(height)))
        part.set(imageSmoothingEnabled=False)
        part.call("draw", sheet, x + left, y + top, width, height, 0, 0, *part.size)
        if image.color_key:
            part.call("clearColor", *image.color_key[:3])
        return _resized(part, image.size)


def _from_vectors(sheet: object, whole: Size, part: tuple[float, ...], size: Size) -> Canvas:
    left, top, width, height = part
    # It is drawn evenly and then squeezed. Firefox would keep its proportions, and leave seams.
    zoom = max(size[0] / width, size[1] / height)
    if width * height * zoom**2 > _MAX_SVG_PIXELS:
        zoom = math.sqrt(_MAX_SVG_PIXELS / (width * height))
    across, down = (max(math.floor(side * zoom + 1e-6), 1) for side in (width, height))
    canvas = Canvas((across, down))
    canvas.call("scale", zoom, zoom)
    canvas.call("draw", sheet, -left, -top, *whole)
    return _resized(canvas, size)


def _resized(original: Canvas, size: Size) -> Canvas:
    if size == original.size:
        return original
    shrinks = size[0] < original.size[0] or size[1] < original.size[1]
    canvas = Canvas(size)
    canvas.set(imageSmoothingEnabled=shrinks, imageSmoothingQuality="high")
    canvas.cover_with(original)
    return canvas


def _flipped(original: Canvas, flip: Flipped) -> Canvas:
    width, height = original.size
    canvas = Canvas((height, width) if flip.quarter_turns % 2 else (width, height))
    cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[flip.quarter_turns % 4]
    x, y = -1 if flip.mirror_x else 1, -1 if flip.mirror_y else 1
    centre = canvas.size[0] / 2, canvas.size[1] / 2
    canvas.call("transform", x * cos, y * sin, -x * sin, y * cos, *centre)
    canvas.call("draw", original.number, -width / 2, -height / 2)
    return canvas


def _recolored(original: Canvas, image: Recolored) -> Canvas:
    canvas = Canvas(original.size)
    canvas.cover_with(original)
    if image.tint[:3] != WHITE[:3]:
        # A canvas multiplies a translucent pixel as if it lay on white. Drawing the canvas over
        # itself makes such pixels nearly solid first, and the original's alpha is put back after.
        is_white = isinstance(image.image, Glyphs)
        for _ in range(0 if image.on_white or is_white else _SOLIDIFYING_DRAWS):
            canvas.cover_with(canvas)
        canvas.fill(image.tint, "multiply")
        canvas.cover_with(original, "destination-in")
    if image.cover[3]:
        canvas.fill(image.cover, "source-atop")
    return canvas
