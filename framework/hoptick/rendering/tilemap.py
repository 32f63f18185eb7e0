"""Draws the layers of a map from squares that are laid out once, as they come into view."""

import itertools
import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from hoptick.caching import MEGABYTE, ByteCache
from hoptick.levels import Box, Layer, Tile
from hoptick.rendering.commands import Area, Clipped, Command, Pictures, overlap
from hoptick.rendering.images import Collage, Size, Stamp
from hoptick.rendering.stamps import PLAIN, Paint, Stamps, faded, new_stamp
from hoptick.rendering.tile_layout import Layout, Placed, layout_of
from hoptick.rendering.tile_text import TextArt
from hoptick.scene import clips, pictures
from hoptick.scene.colors import Rgba

_CHUNK_PX = 256
_PIECE_BYTES = 160
_MAX_STAMPS = 2**13  # of one layer


class ShownLayer(NamedTuple):
    layer: Layer
    left: int
    top: int
    """How many target px the page's corner lies from the world's (0, 0), before parallax."""
    paint: Paint = PLAIN


class _Framing(NamedTuple):
    """How far a layer is scrolled in px, its own scale, and the part of the page it may draw on."""

    left: int
    top: int
    scale: float
    area: Area


@dataclass(eq=False)
class _LaidOut:
    layout: Layout
    tint: Rgba
    key: object = field(default_factory=object)  # names its chunks without keeping it alive
    stamps: dict[tuple[int, int, int], tuple[Tile, Stamp | None]] = field(default_factory=dict)
    """Those of its still tiles, by each tile's `id` and size."""

    def version(self, view: Box) -> Hashable:
        return self.key if self.layout.version is None else (self.layout.version(view), self.tint)


class _Live(NamedTuple):
    """A tile that is animated, or that lies over one, and so is drawn for each frame."""

    placed: Placed
    clip: clips.Clip
    tint: Rgba
    stamps: dict[int, Stamp | None]
    """By the number of the frame."""


class _Chunk(NamedTuple):
    """A square of some layers at one scale."""

    still: Stamp | None
    """All that never changes, as one image."""
    left: int
    top: int
    live: list[_Live]
    opaque: bool
    pieces: int


class TileMaps:
    """Lays out tile layers, image layers and tile objects."""

    def __init__(self, stamps: Stamps, *, parallax: bool = True) -> None:
        self._stamps, self._parallax = stamps, parallax
        self._layers: WeakKeyDictionary[Layer, _LaidOut] = WeakKeyDictionary()
        self._chunks = ByteCache[Any, _Chunk](
            64 * MEGABYTE, lambda chunk: _PIECE_BYTES * chunk.pieces
        )

    def forget(self) -> None:
        self._layers.clear()
        self._chunks.clear()

    def draw(
        self,
        layers: Sequence[ShownLayer],
        size: Size,
        scale: float,
        seconds: float,
        stretch: float = 1.0,
    ) -> Iterator[tuple[list[Command], bool]]:
        """Yield the commands for layers that scroll together, and whether they cover the page.

        In mid-zoom a chunk would be made for one frame only. So with a `stretch`, those of another
        scale are enlarged by that much instead.
        """

        def kind(shown: ShownLayer) -> tuple[_Framing | None, Paint, Layer | None]:
            paint = shown.paint
            if paint.blend == "normal" and shown.layer.blend != "normal":
                paint = paint._replace(blend=shown.layer.blend)
            alone = None if paint == PLAIN else shown.layer
            return self._framing(shown, size, scale), paint, alone

        seen = [shown for shown in layers if shown.layer.visible and shown.layer.opacity > 0]
        for (framing, paint, _), alike in itertools.groupby(seen, kind):
            if framing is None:
                continue
            pile, (left, top, own_scale, area) = [self._laid_out(s.layer) for s in alike], framing
            part = left + area[0], top + area[1], area[2], area[3]
            commands, covers = self._draw_pile(pile, paint, part, own_scale, seconds, stretch)
            yield (commands, covers) if area[2:] == size else ([Clipped(area, commands)], False)

    def _laid_out(self, layer: Layer) -> _LaidOut:
        if (known := self._layers.get(layer)) is None:
            red, green, blue, alpha = layer.tint
            tint = red, green, blue, round(alpha * layer.opacity)
            known = self._layers[layer] = _LaidOut(layout_of(layer, self._stamps.measurer), tint)
        return known

    def _framing(self, shown: ShownLayer, size: Size, scale: float) -> _Framing | None:
        layer, left, top, _ = shown
        if self._parallax:
            (speed_x, speed_y), origin = layer.parallax, layer.parallax_origin
            left = round(left - (1 - speed_x) * (left + size[0] / 2 - origin.x * scale))
            top = round(top - (1 - speed_y) * (top + size[1] / 2 - origin.y * scale))
            scale *= layer.parallax_scale
        area: Area | None = 0, 0, *size
        if layer.clip:
            x, y, width, height = (round(side * scale) for side in layer.clip)
            area = overlap((x - left, y - top, width, height), size)
        return _Framing(left, top, scale, area) if area and scale > 0 else None

    def _draw_pile(
        self,
        pile: list[_LaidOut],
        paint: Paint,
        page: Area,
        scale: float,
        seconds: float,
        stretch: float,
    ) -> tuple[list[Command], bool]:
        # Rounding undoes the float noise of the division, which would miss the cache.
        chunk_scale, side = round(scale / stretch, 10), _CHUNK_PX
        x, y, width, height = page

        def on_page(left: int, top: int, across: int, down: int) -> Area:
            x0, y0 = round(left * stretch), round(top * stretch)
            x1, y1 = round((left + across) * stretch), round((top + down) * stretch)
            return x0 - x, y0 - y, x1 - x0, y1 - y0

        def add(items: list[Any], stamp: Stamp, area: Area, angle: float) -> None:
            if stamp.size != area[2:]:
                stamp = Stamp(stamp.image, area[2:], stamp.tint, stamp.blend, fleeting=True)
            if area[2] > 0 and area[3] > 0:
                items += stamp, area[0], area[1], angle

        def make(key: Any) -> _Chunk:
            # A change of one tile makes a new layer, which takes over the chunks that are alike.
            _, left, top = key
            world = Box(*(px / chunk_scale for px in (left, top, side, side)))
            contents = *(each.version(world) for each in pile), paint, chunk_scale, left, top
            return self._chunks.fetch(
                contents, lambda _: self._chunk(pile, paint, left, top, chunk_scale)
            )

        name = (*(each.key for each in pile), paint, chunk_scale)
        still: list[Any] = []
        commands: list[Command] = [Pictures(still)]
        covers, step = paint == PLAIN, side * stretch
        for row in range(math.floor(y / step), math.ceil((y + height) / step)):
            for column in range(math.floor(x / step), math.ceil((x + width) / step)):
                chunk = self._chunks.fetch((name, column * side, row * side), make)
                covers = covers and chunk.opaque
                if chunk.still is not None and stretch == 1:
                    still += chunk.still, chunk.left - x, chunk.top - y, 0.0
                elif chunk.still is not None:
                    add(still, chunk.still, on_page(chunk.left, chunk.top, *chunk.still.size), 0.0)
                if chunk.live and (
                    square := overlap(on_page(column * side, row * side, side, side), page[2:])
                ):
                    items: list[Any] = []
                    for live in chunk.live:
                        if stamp := self._live_stamp(live, paint, seconds):
                            left, top, across, down = on_page(*live.placed[1:5])
                            area = left - square[0], top - square[1], across, down
                            add(items, stamp, area, live.placed.degrees)
                    commands.append(Clipped(square, [Pictures(items)]))
        return commands, covers

    def _chunk(self, pile: list[_LaidOut], paint: Paint, x: int, y: int, scale: float) -> _Chunk:
        side = _CHUNK_PX
        world = Box(x / scale, y / scale, side / scale, side / scale)
        still: list[tuple[Stamp, Placed]] = []
        live: list[_Live] = []
        live_areas: list[Area] = []
        used = 0  # how many layers have anything here
        for layer in pile:
            tiles = layer.layout.find(world, scale)
            used += bool(tiles) * (1 + layer.layout.overlapping)
            if len(stamps := layer.stamps) > _MAX_STAMPS:
                stamps.clear()
            for placed in tiles:
                tile, _, _, width, height, _ = placed
                # What lies over an animated tile must be drawn after it, for each frame too.
                if tile.art.animation or (live_areas and _touches(_bounds(placed), live_areas)):
                    live.append(_Live(placed, pictures.tile_clip(tile), layer.tint, {}))
                    live_areas.append(_bounds(placed))
                    continue
                if (key := (id(tile), width, height)) not in stamps:
                    cel = pictures.tile_clip(tile).cels[0]
                    stamps[key] = tile, self._stamp(tile, cel, (width, height), layer.tint, PLAIN)
                if (stamp := stamps[key][1]) is not None:
                    still.append((stamp, placed))

        bounds = [_bounds(placed) for _, placed in still]
        left = max(min((area[0] for area in bounds), default=x), x)
        top = max(min((area[1] for area in bounds), default=y), y)
        right = min(max((area[0] + area[2] for area in bounds), default=x), x + side)
        bottom = min(max((area[1] + area[3] for area in bounds), default=y), y + side)
        if right <= left or bottom <= top:
            return _Chunk(None, x, y, live, False, 3 * len(live))
        size = right - left, bottom - top
        pieces = tuple((stamp, at.x - left, at.y - top, at.degrees) for stamp, at in still)
        image = Collage(pieces, size, overlapping=used > 1)
        opaque = size == (side, side) and self._stamps.measurer.is_opaque(image)
        count = len(pieces) + 3 * len(live)
        return _Chunk(new_stamp(image, size, paint), left, top, live, opaque, count)

    def _live_stamp(self, live: _Live, paint: Paint, seconds: float) -> Stamp | None:
        placed, clip, tint, stamps = live
        frame = clip.frame_at(seconds + clips.NUDGE) if clip.seconds else 0
        if frame not in stamps:
            size = placed.width, placed.height
            stamps[frame] = self._stamp(placed.tile, clip.cels[frame], size, tint, paint)
        return stamps[frame]

    def _stamp(
        self, tile: Tile, cel: clips.Cel, size: Size, tint: Rgba, paint: Paint
    ) -> Stamp | None:
        tint = faded(tint, tile.alpha * paint.tint[3] / 255, steps=255)
        paint = Paint(tint, paint.blend, paint.flash, as_in_tiled=True)
        if isinstance(tile.art, TextArt) and min(size) > 0:
            return new_stamp(tile.art.image_at(size, self._stamps.measurer), size, paint)
        return self._stamps.of_cel(cel, size, cel.flip, paint)


def _bounds(placed: Placed) -> Area:
    """Return an upright box that holds a tile, however it is turned."""
    _, x, y, width, height, degrees = placed
    if not degrees:
        return x, y, width, height
    side = math.ceil(math.hypot(width, height)) + 2
    return x + (width - side) // 2, y + (height - side) // 2, side, side


def _touches(area: Area, others: list[Area]) -> bool:
    left, top, width, height = area
    right, bottom = left + width, top + height
    return any(x < right and y < bottom and x + w > left and y + h > top for x, y, w, h in others)
