"""Drawing the layers of a map."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import pygame

from hoptick.backend import images
from hoptick.backend.map_layout import Layout, Placed, layout_of
from hoptick.backend.map_text import TextArt
from hoptick.levels import Box, Color, Flip, Layer, TileArt

_CHUNK_PX = 256
_LEAST_CHUNK_CACHE_PIXELS = 2**25
_CACHED_SCREENS = 16
_PLAIN = Color(255, 255, 255, 255)


class _Chunk(NamedTuple):
    """A square of a layer at one scale: what stands still baked, and the rest listed."""

    baked: pygame.Surface | None
    corner: tuple[int, int]
    live: list[Placed]
    shade: Color


class _Pile(NamedTuple):
    """One square of layers that scroll together, from the back to the front."""

    chunks: list[_Chunk]

    @property
    def size(self) -> tuple[int, int]:
        baked = sum(math.prod(each.baked.size) for each in self.chunks if each.baked)
        return baked + sum(64 * len(each.live) for each in self.chunks), 1


@dataclass(eq=False)
class _LayerState:
    layout: Layout
    shade: Color
    last_scale: float
    key: object = field(default_factory=object)  # names its chunks without keeping it alive


class MapPainter:
    """Draws tile layers, image layers and tile objects from chunks that it bakes as they show."""

    def __init__(self, *, parallax: bool = True) -> None:
        self.parallax = parallax
        self._layers: WeakKeyDictionary[Layer, _LayerState] = WeakKeyDictionary()
        self._chunks = images.PixelCache[_Pile](_LEAST_CHUNK_CACHE_PIXELS)
        self._pictures = images.SurfaceCache(2**24)

    def draw(
        self,
        target: pygame.Surface,
        layer: Layer,
        left: float,
        top: float,
        scale: float = 1.0,
        seconds: float = 0.0,
        *,
        above: Sequence[Layer] = (),
    ) -> None:
        """Draw `layer`, with the world's (left, top) at the top-left corner of `target`.

        The layers `above` follow it, at less cost than a call for each. A hidden layer and a
        `ValueLayer` draw nothing. A target without alpha is the fastest.
        """
        shown = [
            (self._state(each, scale), self._framing(target, each, left, top, scale))
            for each in (layer, *above)
            if each.visible and each.opacity > 0
        ]
        whole = target.get_clip()
        for (steady, (x, y, zoom, view)), alike in itertools.groupby(
            shown, lambda each: (each[0].last_scale == scale, each[1])
        ):
            states = [state for state, _ in alike]
            target.set_clip(view)
            if steady:
                self._draw_chunks(target, states, view, x, y, zoom, seconds)
                continue
            for state in states:  # in mid-zoom a chunk would be baked for one frame only
                state.last_scale = scale
                box = _world_box(x + view.x, y + view.y, view.width, view.height, zoom)
                tiles = state.layout.find(box, zoom)
                target.fblits(self._blits(tiles, state.shade, x, y, seconds, zooming=True))
        target.set_clip(whole)

    def _state(self, layer: Layer, scale: float) -> _LayerState:
        if (state := self._layers.get(layer)) is None:
            shade = layer.tint._replace(alpha=round(layer.tint.alpha * layer.opacity))
            state = self._layers[layer] = _LayerState(layout_of(layer), shade, scale)
        return state

    def _framing(
        self, target: pygame.Surface, layer: Layer, left: float, top: float, scale: float
    ) -> tuple[int, int, float, pygame.Rect]:
        """Return how far a layer is scrolled in px, its own scale, and where it may draw."""
        zoom, view = scale, target.get_clip()
        if self.parallax:
            (speed_x, speed_y), origin = layer.parallax, layer.parallax_origin
            left -= (1 - speed_x) * (left + target.width / scale / 2 - origin.x)
            top -= (1 - speed_y) * (top + target.height / scale / 2 - origin.y)
            zoom *= layer.parallax_scale
        x, y = round(left * scale), round(top * scale)
        if layer.clip:
            view = view.clip(pygame.Rect([round(side * zoom) for side in layer.clip]).move(-x, -y))
        return x, y, zoom, view

    def forget(self) -> None:
        """Drop all that is baked. Call it with `images.forget` when picture files change."""
        self._chunks.clear()
        self._pictures.clear()

    def _draw_chunks(
        self,
        target: pygame.Surface,
        states: list[_LayerState],
        view: pygame.Rect,
        x: int,
        y: int,
        scale: float,
        seconds: float,
    ) -> None:
        # SDL's run-length blits are much faster, but they spoil the alpha of their target.
        packed = not target.get_masks()[3]
        if packed:
            wanted = _CACHED_SCREENS * target.width * target.height
            self._chunks.most_pixels = max(_LEAST_CHUNK_CACHE_PIXELS, wanted)
        side, keys = _CHUNK_PX, tuple([state.key for state in states])
        for top in range((y + view.top) // side * side, y + view.bottom, side):
            for left in range((x + view.left) // side * side, x + view.right, side):
                pile = self._chunks.get((keys, scale, left, top, packed))
                for baked, corner, live, shade in (
                    pile or self._pile(states, left, top, scale, packed)
                ).chunks:
                    if baked:
                        target.blit(baked, (corner[0] - x, corner[1] - y))
                    if live:
                        blits = self._blits(live, shade, x, y, seconds)
                        target.set_clip(view.clip(left - x, top - y, side, side))
                        target.fblits(blits)
                        target.set_clip(view)

    def _pile(
        self, states: list[_LayerState], left: int, top: int, scale: float, packed: bool
    ) -> _Pile:
        key = tuple([state.key for state in states]), scale, left, top, packed
        if (pile := self._chunks.get(key)) is not None:
            return pile
        if len(states) == 1:
            chunks = [self._bake(states[0], left, top, scale, packed)]
        else:  # each layer's own is kept too, so that hiding one bakes nothing anew
            piles = [self._pile([state], left, top, scale, packed) for state in states]
            chunks = _flattened([pile.chunks[0] for pile in piles])
        return self._chunks.put(key, _Pile(chunks))

    def _bake(self, state: _LayerState, left: int, top: int, scale: float, packed: bool) -> _Chunk:
        tiles = state.layout.find(_world_box(left, top, _CHUNK_PX, _CHUNK_PX, scale), scale)
        live: list[Placed] = []
        live_rects: list[pygame.Rect] = []
        still = []
        for each, (picture, corner) in zip(
            tiles, self._blits(tiles, state.shade, left, top, 0), strict=True
        ):
            rect = picture.get_rect(topleft=corner)
            # What lies over an animated tile must be drawn after it, so it cannot be baked either.
            if each.tile.art.animation or rect.collidelist(live_rects) >= 0:
                live.append(each)
                live_rects.append(rect)
            elif rect.width > _CHUNK_PX or rect.height > _CHUNK_PX:  # mix only what falls inside
                if part := rect.clip(0, 0, _CHUNK_PX, _CHUNK_PX):
                    still.append(
                        (picture.subsurface(part.move(-rect.x, -rect.y)).copy(), part.topleft)
                    )
            elif rect:
                still.append((picture, corner))
        if not still:
            return _Chunk(None, (left, top), live, state.shade)
        square = images.blank((_CHUNK_PX, _CHUNK_PX))
        if state.layout.overlapping:
            # pygame's plain blit gets the colour wrong where both pictures are translucent.
            mixed = {picture: picture.premul_alpha() for picture in {pair[0] for pair in still}}
            square.fblits([(mixed[each], at) for each, at in still], pygame.BLEND_PREMULTIPLIED)
            square = images.from_pillow(images.to_pillow(square, "RGBa"))
        else:
            square.fblits(still)
        used = square.get_bounding_rect()
        if not used:
            return _Chunk(None, (left, top), live, state.shade)
        baked = square.subsurface(used).copy()
        if packed and not pygame.image.tobytes(baked, "RGBA")[3::4].strip(b"\xff"):
            opaque = pygame.Surface(used.size, 0, 32)
            opaque.blit(baked, (0, 0))
            baked = opaque
        elif packed:
            baked.set_alpha(255, pygame.RLEACCEL)
        return _Chunk(baked, (left + used.x, top + used.y), live, state.shade)

    def _blits(
        self,
        tiles: list[Placed],
        shade: Color,
        left: int,
        top: int,
        seconds: float,
        *,
        zooming: bool = False,
    ) -> list[tuple[pygame.Surface, tuple[int, int]]]:
        blits = []
        for tile, x, y, width, height, degrees in tiles:
            art = _frame(tile.art, seconds) if tile.art.animation else tile.art
            key = (art, tile.flip, tile.alpha, width, height, degrees, shade, zooming)
            if (picture := self._pictures.get(key)) is None:
                alpha = round(shade.alpha * min(max(tile.alpha, 0), 1))
                size = (max(width, 0), max(height, 0))
                picture = _picture(art, tile.flip, size, shade._replace(alpha=alpha), zooming)
                if degrees and min(size):
                    picture = _turned(picture, degrees)
                self._pictures.put(key, picture)
            if degrees:
                x, y = x + (width - picture.width) // 2, y + (height - picture.height) // 2
            blits.append((picture, (x - left, y - top)))
        return blits


def _flattened(chunks: list[_Chunk]) -> list[_Chunk]:
    """The same picture in fewer blits: what lies on an opaque chunk is baked into a copy of it."""
    kept: list[_Chunk] = []
    for chunk in chunks:
        if chunk.baked and kept and (base := kept[-1]).baked and not base.live:
            at = chunk.corner[0] - base.corner[0], chunk.corner[1] - base.corner[1]
            opaque = not base.baked.get_masks()[3]
            if opaque and base.baked.get_rect().contains(at, chunk.baked.size):
                both = base.baked.copy()
                both.blit(chunk.baked, at)
                kept[-1] = chunk._replace(baked=both, corner=base.corner)
                continue
        if chunk.baked or chunk.live:
            kept.append(chunk)
    return kept


def _world_box(x: int, y: int, width: int, height: int, scale: float) -> Box:
    return Box(x / scale, y / scale, width / scale, height / scale)


def _frame(art: TileArt, seconds: float) -> TileArt:
    # Whole microseconds, so that a frame changes on the tick it should and not one later.
    lengths = [round(frame.seconds * 1e6) for frame in art.animation]
    moment = round(seconds * 1e6) % (sum(lengths) or 1)
    for frame, length in zip(art.animation, lengths, strict=True):
        moment -= length
        if moment < 0:
            return frame.art
    return art.animation[0].art


def _picture(
    art: TileArt, flip: Flip, size: tuple[int, int], shade: Color, zooming: bool
) -> pygame.Surface:
    if isinstance(art, TextArt) and min(size):
        return _shaded(art.paint(size), shade)
    if art.image is None or not min(size):
        return images.blank((0, 0))
    diagonal = Flip.DIAGONAL in flip
    width, height = size[::-1] if diagonal else size
    if zooming and art.image.suffix.lower() == ".svg":
        # Drawing an SVG afresh for every frame of a zoom is too slow: reuse a nearby size.
        zoom = 2 ** (math.ceil(2 * math.log2(width / art.width)) / 2)
        near = (math.ceil(art.width * zoom), math.ceil(art.height * zoom))
        picture = images.cut(art.image, art.source, near, art.color_key)
        picture = pygame.transform.scale(picture, (width, height), images.blank((width, height)))
    else:
        picture = images.cut(art.image, art.source, (width, height), art.color_key, art.nine_slice)
    if diagonal:
        picture = pygame.transform.rotate(picture, -90)  # which is the diagonal flip, mirrored
    if flip:
        picture = pygame.transform.flip(picture, (Flip.X in flip) != diagonal, Flip.Y in flip)
    return picture if shade == _PLAIN else _shaded(picture, shade)


def _shaded(picture: pygame.Surface, shade: Color) -> pygame.Surface:
    shaded = picture.copy()
    if shade[:3] != _PLAIN[:3]:
        # Tiled tints a translucent pixel as it would look on white.
        on_white = images.blank(picture.size)
        on_white.fill(_PLAIN)
        on_white.blit(picture, (0, 0))
        shaded.fill((255, 255, 255, 0), special_flags=pygame.BLEND_RGBA_MAX)
        shaded.blit(on_white, (0, 0), special_flags=pygame.BLEND_RGB_MIN)
    shaded.fill(shade, special_flags=pygame.BLEND_RGBA_MULT)
    return shaded


def _turned(picture: pygame.Surface, degrees: float) -> pygame.Surface:
    images.check_size((sum(picture.size), sum(picture.size)))
    return pygame.transform.rotate(picture, -degrees)
