"""Makes the stamps of sprites, tiles and all else, so that each is flipped and scaled alike."""

import functools
import math
from typing import Any, NamedTuple

from hoptick.caching import MEGABYTE, ByteCache
from hoptick.levels import Flip
from hoptick.rendering import nine_slice
from hoptick.rendering.images import (
    FileImage,
    Image,
    Measurer,
    Recolored,
    Resized,
    Size,
    Stamp,
    flipped,
)
from hoptick.rendering.lettering import Lettering
from hoptick.scene import ColorLike, Visual
from hoptick.scene.clips import Cel
from hoptick.scene.colors import WHITE, Rgba, rgba
from hoptick.scene.visual import Blend

_ALPHA_STEPS = 51
_MAX_ENLARGED_PIXELS = 2**21  # a bitmap that grows past this is stretched as it is drawn
_LARGE_PIXELS, _MAX_LAST_SIZES = 2**17, 256
_MAX_RECENT = 2**13
_MIN_STRETCH, _MAX_STRETCH = 0.3, 2.5
_CLEAR = (0, 0, 0, 0)


class Paint(NamedTuple):
    """How an image is coloured, and mixed with what is behind it."""

    tint: Rgba = WHITE
    blend: Blend = "normal"
    flash: Rgba | None = None
    as_in_tiled: bool = False
    """Whether a translucent pixel is tinted as it would look on white, as Tiled does it."""


PLAIN = Paint()


def faded(color: Rgba, alpha: float, steps: int = _ALPHA_STEPS) -> Rgba:
    """Multiply a colour's alpha. It goes in steps, so that a fade reuses its stamps."""
    if alpha >= 1:
        return color
    return color[0], color[1], color[2], round(max(alpha, 0) * steps) * color[3] // steps


def paint_of(visual: Visual, tint: ColorLike | None = None) -> Paint:
    """Return the paint that a visual's alpha, blend and flash ask for."""
    own = visual._settings
    if tint is None and own.alpha >= 1 and own.flash is None and own.blend == "normal":
        return PLAIN
    return _paint(tint, round(min(max(own.alpha, 0), 1) * _ALPHA_STEPS), own.blend, own.flash)


@functools.lru_cache(1024)
def _paint(tint: ColorLike | None, step: int, blend: Blend, flash: ColorLike | None) -> Paint:
    color = faded(WHITE if tint is None else _rgba(tint), step / _ALPHA_STEPS)
    return Paint(color, blend, None if flash is None else _rgba(flash))


def painted(color: ColorLike, paint: Paint) -> Rgba:
    """Return what a flat colour looks like in a paint."""
    red, green, blue, alpha = _rgba(color)
    if paint.flash is not None:
        part = paint.flash[3] / 255
        pairs = zip((red, green, blue), paint.flash, strict=False)
        red, green, blue = (round(own + (cover - own) * part) for own, cover in pairs)
    return red, green, blue, alpha * paint.tint[3] // 255


def _rgba(color: Any) -> Rgba:
    """Like `rgba`, but faster, for a colour that a visual has already checked."""
    if isinstance(color, str):
        return rgba(color)
    return color[0], color[1], color[2], 255 if len(color) == 3 else color[3]


def nearby_scale(scale: float, steps: int = 1) -> float:
    """Return the scale to draw at while `scale` keeps changing: one of `steps` to a doubling."""
    return float(2 ** (math.ceil(steps * math.log2(scale) - 0.25) / steps))


class Stamps:
    """Hands out stamps, and the same one again for the same request."""

    def __init__(self, measurer: Measurer) -> None:
        self.measurer = measurer
        self.lettering = Lettering(measurer)
        self._stamps = ByteCache[Any, Stamp](16 * MEGABYTE, lambda _: 512)
        # Drawing a large SVG takes many frames' time, so a zoom stretches its last size.
        self._last_sizes: dict[Cel, Size] = {}
        self._recent: dict[Any, Stamp | None] = {}  # what `of_cel` gave for small pictures

    def forget(self) -> None:
        self.lettering.forget()
        self._stamps.clear()
        self._last_sizes.clear()
        self._recent.clear()

    def of_image(
        self,
        image: Image,
        size: Size,
        paint: Paint = PLAIN,
        smooth: bool = False,
        fleeting: bool = False,
    ) -> Stamp:
        key = image, size, paint, smooth, fleeting
        return self._stamps.fetch(key, lambda _: new_stamp(*key))

    def of_cel(
        self,
        cel: Cel,
        size: Size,
        flip: Flip = Flip.NONE,
        paint: Paint = PLAIN,
        smooth: bool = False,
        fleeting: bool = False,
    ) -> Stamp | None:
        """Return a stamp of one frame of a picture, or None if there is nothing to see.

        `flip` is the whole flip, the cel's own included, and `size` is measured after it.
        `fleeting` says that this size is wanted for one frame only, so a nearby one is stretched.
        """
        key = cel, size, flip, paint, smooth, fleeting
        if (stamp := self._recent.get(key)) is None:
            stamp = self._of_cel(*key)
            if len(self._recent) > _MAX_RECENT:
                self._recent.clear()
            if size[0] * size[1] <= _LARGE_PIXELS:
                self._recent[key] = stamp
        return stamp

    def _of_cel(
        self, cel: Cel, size: Size, flip: Flip, paint: Paint, smooth: bool, fleeting: bool
    ) -> Stamp | None:
        if (origin := cel.path or cel.bitmap) is None or size[0] < 1 or size[1] < 1:
            return None
        width, height = size[::-1] if Flip.DIAGONAL in flip else size
        own_width, own_height = self.source_size(cel)
        if own_width <= 0 or own_height <= 0:
            return None
        if cel.nine_slice is not None:
            return self._stamps.fetch((cel, size, flip, paint, smooth), self._nine_sliced)
        is_svg = cel.path is not None and cel.path.suffix.lower() == ".svg"
        last = self._last_sizes.get(cel) if fleeting else None
        if last and all(
            _MIN_STRETCH < a / b < _MAX_STRETCH for a, b in zip((width, height), last, strict=True)
        ):
            width, height = last
        elif fleeting:
            steps = 2 if is_svg else 1
            width = math.ceil(own_width * nearby_scale(width / own_width, steps))
            height = math.ceil(own_height * nearby_scale(height / own_height, steps))
        if is_svg and width * height > _LARGE_PIXELS:
            if len(self._last_sizes) > _MAX_LAST_SIZES:
                self._last_sizes.clear()
            self._last_sizes[cel] = width, height
        if width * height > _MAX_ENLARGED_PIXELS and not is_svg:
            width, height = min(width, math.ceil(own_width)), min(height, math.ceil(own_height))
        image = FileImage(origin, cel.source, (width, height), cel.color_key, cel.frame)
        return self.of_image(flipped(image, flip), size, paint, smooth, fleeting)

    def cel_size(self, cel: Cel) -> tuple[float, float]:
        """Return the size of a frame in px of the world, after its own flip."""
        width, height = cel.size or (self.measurer.file_size(cel.path) if cel.path else (0, 0))
        return (height, width) if cel.flip and Flip.DIAGONAL in cel.flip else (width, height)

    def source_size(self, cel: Cel) -> tuple[float, float]:
        """Return the size of a frame in px of its file."""
        if cel.source:
            return cel.source[2:]
        return self.measurer.file_size(cel.path, cel.frame) if cel.path else (0, 0)

    def _nine_sliced(self, key: tuple[Cel, Size, Flip, Paint, bool]) -> Stamp:
        cel, size, flip, paint, smooth = key
        assert cel.path is not None and cel.nine_slice is not None
        width, height = map(round, self.source_size(cel))
        picture = FileImage(cel.path, cel.source, (width, height), cel.color_key, cel.frame)
        whole = nine_slice.grown(picture, (width, height), cel.nine_slice)
        image = Resized(whole, size[::-1] if Flip.DIAGONAL in flip else size)
        return new_stamp(flipped(image, flip), size, paint, smooth)


def new_stamp(
    image: Image, size: Size, paint: Paint = PLAIN, smooth: bool = False, fleeting: bool = False
) -> Stamp:
    """Make a stamp that its caller will keep, where `Stamps` need not."""
    tint = paint.tint
    if paint.flash is not None or (paint.as_in_tiled and tint[:3] != WHITE[:3]):
        image = Recolored(image, (*tint[:3], 255), paint.flash or _CLEAR, paint.as_in_tiled)
        tint = 255, 255, 255, tint[3]
    return Stamp(image, size, tint, paint.blend, smooth, fleeting)
