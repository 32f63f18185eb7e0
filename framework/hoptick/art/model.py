"""What every art file comes down to: frames, tags and slices."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from hoptick.art import limits
from hoptick.art.names import composed, natural_order
from hoptick.errors import GameError, unknown

if TYPE_CHECKING:
    from PIL.Image import Image

Box: TypeAlias = tuple[int, int, int, int]
"""Left, top, width and height, in px of a frame."""
Slices: TypeAlias = Mapping[str, Mapping[int, Box]]
"""For each name, the box that it has from each of some frames onward."""
Direction: TypeAlias = Literal["forward", "reverse", "pingpong", "pingpong_reverse"]

_PICTURE_SUFFIX = re.compile(r"\.(png|jpe?g|gif|bmp|tga|tiff?|webp|psd|svg|ase(prite)?)$", re.I)


class Frame(NamedTuple):
    size: tuple[int, int]
    """In px, with whatever a packer trimmed off."""
    seconds: float | None = None
    name: str = ""


class Tag(NamedTuple):
    """A named run of frames."""

    frames: Sequence[int]
    direction: Direction = "forward"
    repeat: int = 0
    """How many times it plays, where each way of a ping-pong counts as one. 0 is for ever."""

    def in_order(self) -> list[int]:
        """Return the frames as they show: all the repeats, or else one turn of the loop."""
        way = list(self.frames)
        if self.direction.endswith("reverse"):
            way.reverse()
        limits.check_count(len(way) * self.repeat, limits.MOST_FRAMES, "frames in a repeated tag")
        if not self.direction.startswith("pingpong") or len(way) == 1:
            return way * (self.repeat or 1)
        # The frame at which a ping-pong turns shows once.
        cycle = way + way[-2:0:-1]
        if not self.repeat:
            return cycle
        return [cycle[step % len(cycle)] for step in range(1 + self.repeat * (len(way) - 1))]


class Animation(NamedTuple):
    frames: Sequence[int]
    loops: bool = True


@dataclass(frozen=True, eq=False)
class Art:
    """The contents of one file. Its frames count from 0."""

    path: Path
    frames: Sequence[Frame]
    draw: Callable[[int], Image]
    weight: int
    """About how many bytes it holds."""
    tags: Mapping[str, Tag] = field(default_factory=dict)
    slices: Slices = field(default_factory=dict)
    needs: Sequence[Path] = ()
    """The other files that it is made of."""

    def image(self, frame: int = 0) -> Image:
        """Return a frame as an RGBA image. Raises `GameError` if its pixels are damaged."""
        with limits.blamed_on(self.path):
            if frame >= len(self.frames):
                raise limits.BadFile(f"it no longer has a frame {frame}")
            return self.draw(frame)

    def find(self, part: str | None) -> Animation | None:
        """Return the tag called `part`, or else the frames whose names match it, or else None.

        A `part` of None stands for the whole file.
        """
        if part is None:
            return Animation(range(len(self.frames)))
        part = composed(part)
        if (tag := self.tags.get(part)) is not None:
            with limits.blamed_on(self.path):
                if not tag.frames or max(tag.frames) >= len(self.frames):
                    raise limits.BadFile(f"the tag {part!r} names frames that the file lacks")
                return Animation(tag.in_order(), loops=not tag.repeat)
        names = {index: frame.name for index, frame in enumerate(self.frames) if frame.name}
        pattern = re.compile(fnmatch.translate(part.replace("[", "[[]")))
        found = [index for index, name in names.items() if pattern.match(name)] or [
            index for index, name in names.items() if pattern.match(_PICTURE_SUFFIX.sub("", name))
        ]
        found.sort(key=lambda index: natural_order(names[index]))
        return Animation(found) if found else None

    def missing(self, part: str) -> GameError:
        """Make the error for a `part` that `find` did not find."""
        names = [_PICTURE_SUFFIX.sub("", frame.name) for frame in self.frames if frame.name]
        kind = "tag or frame" if names else "tag"
        return GameError(f"{self.path}: {unknown(kind, part, [*self.tags, *names])}")


def box_at(keys: Mapping[int, Box], frame: int) -> Box | None:
    """Return the box that one of `Slices` has on a frame, or None if it has none there."""
    box = keys.get(max((start for start in keys if start <= frame), default=-1))
    return box if box and box[2] > 0 and box[3] > 0 else None
