"""The frames of a picture, and when each of them shows."""

import bisect
import itertools
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from weakref import ref

from hoptick.art import Slices
from hoptick.levels import Flip, NineSlice
from hoptick.scene.bitmap import Bitmap

NUDGE = 1e-9
"""Added to a position in a clip, so that rounding never makes a frame a tick late."""


class Cel(NamedTuple):
    """One frame of a picture."""

    path: Path | None
    source: tuple[float, float, float, float] | None = None
    size: tuple[float, float] | None = None
    """In world px, before `flip`. None is the size of the file."""
    color_key: tuple[int, ...] | None = None
    flip: Flip = Flip.NONE
    nine_slice: NineSlice | None = None
    frame: int = 0
    """Which frame of the file it is, for a file that has several."""
    bitmap: ref[Bitmap] | None = None
    """Its pixels, if they are not a file's. The reference is weak, so caches keep none alive."""


@dataclass(frozen=True)
class Clip:
    """Frames in the order in which they show.

    A position in a clip is in seconds if the clip has its own timing, and otherwise in frames.
    """

    cels: tuple[Cel, ...]
    seconds: tuple[float, ...] = ()
    """How long each lasts, if the picture itself says so."""
    loops: bool = True
    """False if the picture itself says how many times it plays."""
    slices: tuple[Slices, ...] = ()
    """For each cel, the slices of its file."""

    @cached_property
    def untimed(self) -> "Clip":
        """The same frames without their own timing."""
        return replace(self, seconds=())

    @cached_property
    def length(self) -> float:
        """The position at which one pass ends."""
        return self._starts[-1] or len(self.cels) or 1

    @cached_property
    def _starts(self) -> list[float]:
        return [0, *itertools.accumulate(self.seconds)]

    def frame_at(self, position: float, loop: bool = True) -> int:
        """Return the number of the frame that shows at `position`."""
        if (count := len(self.cels)) < 2:
            return 0
        frames = self.to_frames(position)
        return int(frames // 1) % count if loop else min(int(frames), count - 1)

    def to_frames(self, position: float) -> float:
        """Return how many frames have gone by at `position`, over all passes."""
        if not self.seconds:
            return position
        passes, rest = divmod(position, self.length)
        index = bisect.bisect(self._starts, rest, hi=len(self.seconds)) - 1
        part = (rest - self._starts[index]) / (self.seconds[index] or 1)
        return passes * len(self.seconds) + index + part

    def to_position(self, frames: float) -> float:
        """Return the position at which so many frames have gone by."""
        if not self.seconds:
            return frames
        passes, index = divmod(int(frames // 1), len(self.seconds))
        return passes * self.length + self._starts[index] + frames % 1 * self.seconds[index]
