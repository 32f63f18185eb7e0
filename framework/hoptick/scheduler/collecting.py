"""Keeps Python's cycle collector from taking a game's time.

A full collection looks at every object in the process, which takes several frames. Nearly all of
them are modules and loaded maps, which stay alive. So as a level begins in a window they are
frozen, and until it ends a collection looks only at what was made since.
"""

import contextlib
import gc
import sys
from collections.abc import Iterator
from typing import ClassVar

_THRESHOLDS = (20_000, 3, 3)
"""Python collects once 700 or 2,000 more objects are made than freed, which is a few dozen spawns.

A game that ends as many entities as it spawns never reaches this first threshold. The other two
are lower than Python's, so that old garbage does not wait much longer.
"""
_GROWTH = 1.25
"""Garbage must not stay frozen from level to level, so it is collected if the heap has grown so."""


@contextlib.contextmanager
def fewer_collections() -> Iterator[None]:
    """Raise the collector's threshold for a `with` block, unless the program has done so."""
    before = gc.get_threshold()
    if 0 < before[0] < _THRESHOLDS[0]:
        gc.set_threshold(*_THRESHOLDS)
        try:
            yield
        finally:
            gc.set_threshold(*before)
    else:
        yield


class FrozenHeap:
    """Leaves the objects that exist at `freeze` out of garbage collections, until `thaw`."""

    _owner: ClassVar["FrozenHeap | None"] = None  # A process has only one heap.
    _blocks_after_collecting: ClassVar[int] = 0

    def freeze(self) -> None:
        """Freeze the heap, unless it is frozen already."""
        if FrozenHeap._owner is None:
            FrozenHeap._owner = self
            if sys.getallocatedblocks() >= _GROWTH * FrozenHeap._blocks_after_collecting:
                gc.collect()
                FrozenHeap._blocks_after_collecting = sys.getallocatedblocks()
            gc.freeze()

    def thaw(self) -> None:
        if FrozenHeap._owner is self:
            FrozenHeap._owner = None
            gc.unfreeze()


def collect_all() -> None:
    """Collect all garbage, frozen or not."""
    is_frozen = FrozenHeap._owner is not None
    if is_frozen:
        gc.unfreeze()
    gc.collect()
    if is_frozen:
        gc.freeze()
