"""Draws the visible part of a repeated sprite."""

import itertools
import math

from hoptick.rendering.commands import Clipped, Pictures, overlap
from hoptick.rendering.images import Collage, Stamp
from hoptick.rendering.look import box_about, flip_of
from hoptick.rendering.page import Page
from hoptick.rendering.stamps import PLAIN, Paint, paint_of
from hoptick.scene import Sprite
from hoptick.scene.visual import NOWHERE

_MIN_BLOCK_PX = 64  # smaller tiles are joined into blocks, or a screen would take too many stamps
_MIN_TILE_PX = 0.25

Span = tuple[int, int, int]
"""Where a block starts along one axis, its length, and how many tiles it holds."""


def write(page: Page, sprite: Sprite, x: float, y: float, _angle: float) -> None:
    scene, stamps, scale = page.scene, page.stamps, page.scale
    anchor = scene._places[sprite].anchor if sprite in scene._places else NOWHERE
    cel = sprite._clip.cels[sprite.frame]
    scale_x, scale_y = page.scales_of(sprite)
    flip = flip_of(-scale_x if sprite.flip_x else scale_x, -scale_y if sprite.flip_y else scale_y)
    tile = stamps.cel_size(cel) if sprite.repeat else sprite.size or stamps.cel_size(cel)
    tile = tile[0] * abs(scale_x) * scale, tile[1] * abs(scale_y) * scale
    if not (_MIN_TILE_PX <= tile[0] < math.inf and _MIN_TILE_PX <= tile[1] < math.inf):
        return
    room = sprite.size or (anchor.width, anchor.height)
    area = (room[0] * scale, room[1] * scale) if sprite.repeat else tile
    endless = [sprite.repeat and not sprite.size and not room[axis] for axis in (0, 1)]
    endless[0] |= sprite.repeat_x
    box = box_about(sprite.origin, area[0] or tile[0], area[1] or tile[1], flip)
    starts = x + box[0], y + box[1]

    (left, right), (top, bottom) = (
        (0, page.size[axis])
        if endless[axis]
        else (math.floor(starts[axis]), math.floor(starts[axis] + area[axis]))
        for axis in (0, 1)
    )
    if (seen := overlap((left, top, right - left, bottom - top), page.size)) is None:
        return
    spans = []
    for axis in 0, 1:
        drift = sprite.scroll[axis] * page.seconds * scale
        # Tiles that drift or never end keep their widths as they move. The others are rounded
        # as the edges of their area are, so that the last tile ends exactly where the area does.
        if drift or endless[axis]:
            start, count = math.floor(starts[axis] + drift) + 1e-6, math.inf
        else:
            start, count = starts[axis], math.ceil(area[axis] / tile[axis] - 1e-6)
        spans.append(_spans(start - seen[axis], tile[axis], count, seen[2 + axis]))

    def one(width: int, height: int, paint: Paint) -> Stamp | None:
        return stamps.of_cel(cel, (width, height), flip ^ cel.flip, paint, fleeting=page.zooming)

    def block(width: int, columns: int, height: int, rows: int) -> Stamp | None:
        paint = paint_of(sprite, sprite.tint)
        if columns == rows == 1:
            return one(width, height, paint)
        across, down = _evenly(width, columns), _evenly(height, rows)
        tiles = {
            (w, h): one(w, h, PLAIN) for w in {w for _, w in across} for h in {h for _, h in down}
        }
        pieces = [(each, u, v, 0.0) for v, h in down for u, w in across if (each := tiles[w, h])]
        return stamps.of_image(
            Collage(tuple(pieces), (width, height), False), (width, height), paint
        )

    widths, heights = ({span[1:] for span in each} for each in spans)
    blocks = {(*across, *down): block(*across, *down) for across in widths for down in heights}
    items: list[object] = []
    for (top, height, rows), (left, width, columns) in itertools.product(spans[1], spans[0]):
        if stamp := blocks[width, columns, height, rows]:
            items += stamp, left, top, 0.0
    page.add(Clipped(seen, [Pictures(items)]))


def _spans(start: float, step: float, count: float, length: int) -> list[Span]:
    """Return the blocks that lie between 0 and `length`, of `count` tiles from `start` on."""
    joined = math.ceil(_MIN_BLOCK_PX / step)
    first, end = math.floor(-start / step / joined), math.ceil((length - start) / step / joined)
    numbers = [int(min(block * joined, count)) for block in range(first, end + 1)]
    edges = [(math.floor(start + number * step), number) for number in numbers]
    return [
        (edge, next_edge - edge, next_number - number)
        for (edge, number), (next_edge, next_number) in itertools.pairwise(edges)
        if next_edge > edge
    ]


def _evenly(length: int, count: int) -> list[tuple[int, int]]:
    """Return the start and length of each of `count` parts."""
    edges = [length * number // count for number in range(count + 1)]
    return [(edge, after - edge) for edge, after in itertools.pairwise(edges) if after > edge]
