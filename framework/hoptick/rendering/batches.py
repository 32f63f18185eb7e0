"""The loops with which back ends go through a batch of `Pictures`. mypyc compiles this."""

import math
from collections.abc import Callable
from typing import Any, Final

from hoptick.rendering.geometry import HALF

_LARGE_PX: Final = 128  # a larger picture turns in steps of a quarter of a degree, not a whole one


class _Turns:
    """The turned pictures of one stamp, each with its offset from the stamp's corner."""

    __slots__ = ("blend", "pictures", "steps")

    def __init__(self, stamp: Any) -> None:
        self.blend: str = stamp.blend
        self.steps = 4 if max(stamp.size) > _LARGE_PX else 1
        self.pictures: dict[int, tuple[Any, float, float]] = {}


def blits(items: list[Any], turned: Callable[[Any, float], Any]) -> list[tuple[str, list[Any]]]:
    """Return each blend in turn, with the pictures to draw in it and their top-left corners.

    `turned` takes a stamp and an angle, and gives a picture that has a `width` and a `height`.
    """
    batches: list[tuple[str, list[Any]]] = []
    batch: list[Any] = []
    known: dict[Any, _Turns] = {}
    blend = ""
    for index in range(0, len(items), 4):
        stamp = items[index]
        x: float = items[index + 1]
        y: float = items[index + 2]
        angle: float = items[index + 3]
        if (turns := known.get(stamp)) is None:
            turns = known[stamp] = _Turns(stamp)
        step = round(angle * turns.steps) % (360 * turns.steps)
        if (ready := turns.pictures.get(step)) is None:
            made, (width, height) = turned(stamp, step / turns.steps), stamp.size
            ready = made, (width - made.width) / 2 + HALF, (height - made.height) / 2 + HALF
            turns.pictures[step] = ready
        if turns.blend != blend:
            blend, batch = turns.blend, []
            batches.append((blend, batch))
        picture, dx, dy = ready
        batch.append((picture, (math.floor(x + dx), math.floor(y + dy))))
    return batches


def queue(
    items: list[Any], prepare: Callable[[Any], tuple[Any, ...]], paint: Callable[[Any, Any], None]
) -> None:
    """Have an SDL texture draw each picture, and set nothing on it that is set already.

    `prepare` takes a stamp. It gives its texture, its colouring for `paint(texture, colouring)`,
    the px of the rim around it, and its width and height with that rim.
    """
    known: dict[Any, tuple[Any, ...]] = {}
    painted: dict[Any, Any] = {}
    last: Any = None
    draw = width = height = last
    rim = 0.0
    for index in range(0, len(items), 4):
        if (stamp := items[index]) is not last:
            if (ready := known.get(last := stamp)) is None:
                ready = known[stamp] = prepare(stamp)
            texture, coloring, rim, width, height = ready
            draw = texture.draw
            if painted.get(texture) != coloring:
                painted[texture] = coloring
                paint(texture, coloring)
        x: float = items[index + 1]
        y: float = items[index + 2]
        draw(None, (x - rim, y - rim, width, height), items[index + 3])
