"""Keeps Python's full garbage collections short while a level is played in real time.

A full collection looks at every object in the process, which takes several frames. Nearly all of
them are modules and loaded maps, which stay alive. So as a level begins they are frozen, and until
it ends a collection looks only at what was made since.
"""

import gc
import sys
from typing import ClassVar

_GROWTH = 1.25
"""Garbage must not stay frozen from level to level, so it is collected if the heap has grown so."""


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
