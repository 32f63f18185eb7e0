"""Works out the shadows that terrain casts.

Light stops where it would come out of the terrain again. So the ground and the walls that it falls
on are lit, and all that lies behind them is dark. Points are complex numbers.
"""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hoptick.rendering.commands import Area, Point, Triangles
from hoptick.rendering.page import Page
from hoptick.scene.colors import BLACK

Edge = tuple[complex, complex]

_SLACK_PX = 0.25  # of the world: a light that lies on a surface is not beneath it
_TINY = 1e-6


def cast(page: Page, light: complex, area: Area) -> Triangles | None:
    """Return the shadows in an area of the page, measured from its corner, or None if it has none.

    `light` is where the light is on the page.
    """
    scale, (left, top, width, height) = page.scale, area
    page_corner = complex(*page.viewport.corner())
    corner = page_corner + complex(left, top)
    source, first, last = (
        point / scale for point in (light + page_corner, corner, corner + complex(width, height))
    )
    xs, ys = (source.real, first.real, last.real), (source.imag, first.imag, last.imag)
    pieces = page.scene._terrain(min(xs), min(ys), max(xs), max(ys))
    reach = 2 * (max(xs) - min(xs) + max(ys) - min(ys))
    triangles: list[tuple[Point, Point, Point]] = []
    for start, end in _edges(tuple(tuple(outline) for outline, kind in pieces if kind == "solid")):
        along = (end - start) / abs(end - start)
        if ((source - start) / along).imag <= _SLACK_PX + 1 / scale:  # the edge faces the light
            continue
        first_ray, last_ray = ((point - source) / abs(point - source) for point in (start, end))
        middle_ray = (first_ray + last_ray) / abs(first_ray + last_ray)
        far = reach + 2 * max(abs(start - source), abs(end - source))
        shadow = [start, end, *(source + ray * far for ray in (last_ray, middle_ray, first_ray))]
        inside = _clipped([point * scale - corner for point in shadow], width, height)
        points = [(point.real - 0.5, point.imag - 0.5) for point in inside]
        triangles += [(points[0], *pair) for pair in itertools.pairwise(points[1:])]
    return Triangles(BLACK, triangles) if triangles else None


@functools.lru_cache(64)
def _edges(outlines: tuple[Sequence[Point], ...]) -> list[Edge]:
    """A light seldom has other terrain around it than it had in the last frame."""
    return list(outer_edges(outlines))


def outer_edges(outlines: Iterable[Sequence[Point]]) -> Iterator[Edge]:
    """Yield the edges of clockwise outlines, without the stretches where two outlines touch."""
    # On each line, an edge that runs one way cancels one that runs the other way.
    lines: dict[tuple[float, ...], list[tuple[float, int, complex]]] = defaultdict(list)
    for outline in outlines:
        corners = [complex(*point) for point in outline]
        for start, end in itertools.pairwise([*corners, corners[0]]):
            if (length := abs(end - start)) > _TINY:
                along = (end - start) / length
                if (round(along.real, 6), along.imag) < (0, 0):
                    along = -along
                line = round(along.real, 4), round(along.imag, 4), round((start / along).imag, 2)
                lines[line] += [((start / along).real, 1, start), ((end / along).real, -1, end)]
    for ends in lines.values():
        ends.sort(key=lambda each: each[0])
        surplus, since = 0, 0j
        for _, together in itertools.groupby(ends, lambda each: round(each[0], 3)):
            here = list(together)
            before, point = surplus, here[0][2]
            surplus += sum(change for _, change, _ in here)
            if before * surplus <= 0:
                if before and abs(point - since) > _TINY:
                    yield (since, point) if before > 0 else (point, since)
                since = point


def _clipped(polygon: list[complex], width: float, height: float) -> list[complex]:
    """Return the part of a convex polygon that lies within a px of a rectangle at (0, 0)."""
    for outward, limit in (1, width + 1), (-1, 1), (1j, height + 1), (-1j, 1):
        beyond = [(point / outward).real - limit for point in polygon]
        if max(beyond, default=0) <= 0:
            continue
        kept = []
        for index, point in enumerate(polygon):
            if beyond[index - 1] * beyond[index] < 0:
                part = beyond[index] / (beyond[index] - beyond[index - 1])
                kept.append(point + (polygon[index - 1] - point) * part)
            if beyond[index] <= 0:
                kept.append(point)
        polygon = kept
    return polygon
