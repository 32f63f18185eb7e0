"""Visuals that move, turn, scale and fade together."""

from __future__ import annotations

import copy
from typing import Self, TypeVar, Unpack

from hoptick.errors import GameError
from hoptick.scene.visual import Canvas, MapLayer, Visual, _Options

V = TypeVar("V", bound=Visual)

_MAX_DEPTH = 64


class _GroupOptions(_Options, total=False):
    """The keywords that a `Group` takes."""

    scale_x: float
    scale_y: float


class Group(Visual):
    """Visuals that move, turn, scale and fade as one. Groups may hold groups.

        card = world.show(Group(Rectangle(60, 84, radius=6), Text("A♠", color="black"), x=100))
        await tween(card, 0.3, x=400, angle=15, scale_x=2, scale_y=2)

    Each child is placed from the group's position. Its `layer` orders it among the other children
    only, and the group's `fixed`, `view` and `parallax` hold for all of them. The group's `alpha`
    multiplies each child's, and its `flash` and `blend`, where they are set, replace each child's.
    A turned child in an unevenly scaled group is stretched along its own sides, never skewed.
    """

    __slots__ = ("_children",)

    scale_x: float = 1
    """How many times wider it is drawn. A negative number mirrors it."""
    scale_y: float = 1
    """How many times taller it is drawn. A negative number turns it upside down."""

    def __init__(self, *children: Visual, **options: Unpack[_GroupOptions]) -> None:
        self._children: dict[Visual, None] = {}
        super().__init__()
        self._set(**options)
        for child in children:
            self.add(child)

    @property
    def children(self) -> tuple[Visual, ...]:
        """The visuals in it, in the order in which they were added."""
        return tuple(self._children)

    def add(self, visual: V) -> V:
        """Put `visual` into the group, taking it from wherever it was, and return it.

        Raises `GameError` for a canvas or a map's layer, which cannot turn or scale, if the group
        would contain itself, and if groups would be nested more than 64 deep.
        """
        if not isinstance(visual, Visual) or isinstance(visual, Canvas | MapLayer):
            hint = ": write `Group(*visuals)`" if isinstance(visual, list | tuple) else ""
            raise GameError(
                f"a Group holds sprites, texts, shapes, lights and groups, not {visual!r}{hint}"
            )
        above = [self, *self._groups()]
        if visual in above:
            raise GameError("a Group cannot contain itself")
        if len(above) + _depth(visual) > _MAX_DEPTH:
            raise GameError(f"groups can be nested up to {_MAX_DEPTH} deep")
        if visual.scene is not None:
            visual.scene.hide(visual)
        elif visual._group is not None:
            visual._group.remove(visual)
        if self.scene is not None:
            self.scene._attach(visual, None, self.owner)
        visual._group = self
        self._children[visual] = None
        return visual

    def remove(self, visual: Visual) -> None:
        """Take `visual` out of the group and stop drawing it, if it is one of the children."""
        if visual in self._children:
            del self._children[visual]
            visual._group = None
            if visual.scene is not None:
                visual.scene.hide(visual)

    def _members(self) -> tuple[Visual, ...]:
        return self.children

    def _copy_into(self, twin: Self) -> None:
        twin._children = dict.fromkeys(map(copy.copy, self._children))
        for child in twin._children:
            child._group = twin


def _depth(visual: Visual) -> int:
    return 1 + max(map(_depth, visual._members()), default=0) if isinstance(visual, Group) else 0
