"""The browser's canvases, which are drawn on by a list of calls that is sent once a frame."""

import itertools
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import msgspec

from hoptick.errors import GameError
from hoptick.rendering.images import Size
from hoptick.scene.colors import Rgba

K = TypeVar("K", bound=Hashable)

OPERATIONS = {"normal": "source-over", "add": "lighter", "multiply": "multiply"}
"""What a canvas calls each blend."""
_MAX_SIDE_PX = 16_384
_ENTRY_BYTES = 4096  # what a canvas costs beside its pixels

_numbers = itertools.count()
_calls: list[tuple[Any, ...]] = []


class Canvas:
    """A canvas, which starts out transparent and is freed with this object.

    The first one that is made is the page's own.
    """

    __slots__ = ("number", "size")

    def __init__(self, size: Size) -> None:
        self.number = next(_numbers)
        self.resize(size)

    def __del__(self) -> None:
        self.call("free")

    def resize(self, size: Size) -> None:
        if max(size) > _MAX_SIDE_PX:
            raise GameError(f"a browser draws pictures of up to {_MAX_SIDE_PX:,} px a side")
        self.size = size
        self.call("resize", max(size[0], 1), max(size[1], 1))

    def call(self, name: str, *arguments: object) -> None:
        """Call a method of its 2D context, or one of the few that `page/canvas.js` adds."""
        _calls.append((self.number, name, arguments))

    def set(self, **settings: object) -> None:
        """Set attributes of its 2D context."""
        _calls.append((self.number, "set", (settings,)))

    def fill(self, color: Rgba, operation: str, area: tuple[int, ...] | None = None) -> None:
        self.set(fillStyle=css(color), globalCompositeOperation=operation)
        self.call("fillRect", *(area or (0, 0, *self.size)))

    def cover_with(self, other: "Canvas", operation: str = "source-over") -> None:
        """Draw another canvas over the whole of this one."""
        self.set(globalCompositeOperation=operation)
        self.call("draw", other.number, 0, 0, *self.size)


class RecentCanvases:
    """Keeps the canvases that are in use, and drops the others once enough new ones have been made.

    A cache of a fixed size would have to be large enough for the busiest frame of any game, and a
    page has little memory to spare. This one holds what the last frames drew, and little more.
    """

    def __init__(self, spare_bytes: int) -> None:
        self._spare_bytes, self._made_bytes = spare_bytes, 0
        self._used: dict[Hashable, Canvas] = {}
        self._used_before: dict[Hashable, Canvas] = {}

    def fetch(self, key: K, make: Callable[[K], Canvas]) -> Canvas:
        if (canvas := self._used.get(key)) is None:
            if (canvas := self._used_before.pop(key, None)) is None:
                canvas = make(key)
                self._made_bytes += weight(canvas) + _ENTRY_BYTES
            self._used[key] = canvas
        return canvas

    def end_frame(self) -> None:
        if self._made_bytes > self._spare_bytes:
            self._used_before, self._used, self._made_bytes = self._used, {}, 0


def weight(canvas: Canvas) -> int:
    return 4 * canvas.size[0] * canvas.size[1]


def css(color: Rgba) -> str:
    return f"#{bytes(color).hex()}"


def take_calls() -> str:
    """Return the calls that have not been sent yet, as JSON."""
    calls = _calls.copy()
    del _calls[: len(calls)]  # The garbage collector may free a canvas at any moment.
    return msgspec.json.encode(calls).decode()
