"""Waits for a moment in a sprite's animation."""

from __future__ import annotations

import math
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from hoptick.errors import GameError
from hoptick.scheduler import Waker
from hoptick.waits import Steps, Wait
from hoptick.waits.base import parked

if TYPE_CHECKING:
    from hoptick.scene.sprite import Sprite


class EndOfPass(Wait[None]):
    __slots__ = ("_picture", "_sprite")

    def __init__(self, sprite: Sprite) -> None:
        self._sprite, self._picture = sprite, sprite.picture

    def _watch(self, waker: Waker) -> Steps[None]:
        sprite, jumps, end = self._sprite, -1, 0
        while sprite.scene is not None and sprite.picture == self._picture:
            if jumps != sprite._jumps:
                jumps = sprite._jumps
                end = sprite._next_start(0) if sprite.loop else len(sprite._clip.cels)
            if (due := sprite._tick_at(end)) <= waker.scheduler.tick:
                return
            yield from _until_tick_or_change(sprite, due, waker)

    def __str__(self) -> str:
        return f"the end of {self._picture!r}"


class FrameReached(Wait[bool]):
    __slots__ = ("_again", "_index", "_picture", "_sprite")

    def __init__(self, sprite: Sprite, index: int, again: bool = False) -> None:
        """With `again`, a showing of the frame that has begun already does not count."""
        self._sprite, self._picture, self._index, self._again = sprite, sprite.picture, index, again

    def _watch(self, waker: Waker) -> Steps[bool]:
        sprite, index, jumps, start = self._sprite, self._index, -1, 0
        is_old_showing = self._again
        while sprite.scene is not None and sprite.picture == self._picture:
            count = len(sprite._clip.cels)
            if not (isinstance(index, int) and 0 <= index < count):
                raise GameError(
                    f"{self._picture!r} has no frame {index!r}: its frames are 0 to {count - 1}"
                )
            if sprite.frame != index:
                is_old_showing = False
            elif not is_old_showing:
                return True
            if jumps != sprite._jumps:
                jumps, start = sprite._jumps, sprite._next_start(index)
            if start >= count and not sprite.loop:
                return False
            if (due := sprite._tick_at(start)) <= waker.scheduler.tick:
                return True
            yield from _until_tick_or_change(sprite, due, waker)
        return False

    def __aiter__(self) -> AsyncIterator[bool]:
        return _Showings(self)

    def __str__(self) -> str:
        return f"frame {self._index} of {self._picture!r}"


class _Showings(AsyncIterator[bool]):
    """Takes one turn each time that a frame shows, and ends when it cannot show again."""

    def __init__(self, first: FrameReached) -> None:
        self._wait, self._later = first, FrameReached(first._sprite, first._index, again=True)

    async def __anext__(self) -> bool:
        wait, self._wait = self._wait, self._later
        if not await wait:
            raise StopAsyncIteration
        return True


def _until_tick_or_change(sprite: Sprite, due: float, waker: Waker) -> Steps[None]:
    timers = waker.scheduler.timers
    waker.scheduler.admit(sprite)
    if sprite._watchers is None:
        sprite._watchers = {}
    timer = {} if due == math.inf else timers.setdefault(int(due), {})
    try:
        yield from parked((timer, sprite._watchers), waker, lambda: True)
    finally:
        if not timer and due < math.inf:
            timers.pop(int(due), None)
