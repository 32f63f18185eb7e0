"""Children that stay at an offset from their parent, and the hit boxes that are made of them."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar, overload

from hoptick.errors import MistakeError
from hoptick.physics import Body, Sensor
from hoptick.physics.kernel.boxes import BODY, SENSOR, by_order
from hoptick.physics.kernel.overlaps import find_overlaps, touching
from hoptick.physics.mistakes import number
from hoptick.physics.touches import Kind, kind_name
from hoptick.scheduler import Waker
from hoptick.waits import Property, Steps, Wait, after_physics
from hoptick.waits.base import NextEvent
from hoptick.world.core.entity import E, Entity, Facing

T = TypeVar("T")

MOTION_KEY = "moves.motion"
"""The attribute in which the stock moves keep an entity's `Motion`."""


@dataclass
class Attachment:
    """Where a child is kept: `x` px ahead of its parent's centre, and `y` px below that."""

    parent: Entity
    x: float
    y: float
    facing: Facing | None
    is_mirrored: bool = False

    def direction(self) -> tuple[float, float]:
        """Return the way that counts as ahead, as a vector of length 1."""
        facing: Any = self.facing.value if isinstance(self.facing, Property) else self.facing
        if facing is None:
            return _ahead_of(self.parent)
        try:
            x, y = (facing, 0) if isinstance(facing, int | float) else facing
            length = math.sqrt(x * x + y * y)
            return x / length, y / length
        except (TypeError, ValueError, ZeroDivisionError):
            raise MistakeError(
                f"`facing` is -1, 1 or a direction such as (0, -1) for up, not {facing!r}"
            ) from None


def _ahead_of(entity: Entity) -> tuple[float, float]:
    if (own := entity.world._attachments.of(entity)) is not None:
        return own.direction()
    motion = vars(entity).get(MOTION_KEY)
    if motion is not None and entity.world.space.top_down:
        heading: tuple[float, float] = motion.heading
        return heading
    faces_left = motion is not None and motion.facing.value == -1
    is_flipped = entity._sprite is not None and entity._sprite.flip_x
    return (-1 if faces_left or is_flipped else 1), 0


class Attachments:
    """The attached children of one world, each listed after its parent."""

    def __init__(self) -> None:
        self.links: dict[int, tuple[Entity, Attachment]] = {}  # The keys come from `id`.

    def of(self, child: Entity) -> Attachment | None:
        link = self.links.get(id(child))
        return link and link[1]

    def root(self, entity: Entity) -> Entity:
        """Return the entity that this one moves with, through any number of attachments."""
        while (attachment := self.of(entity)) is not None:
            entity = attachment.parent
        return entity

    def attach(
        self, parent: Entity, child: E | Callable[[], E], x: float, y: float, facing: Facing | None
    ) -> E:
        """Do the work of `Entity.attach`."""
        made = child() if callable(child) and not isinstance(child, Entity) else child
        if not isinstance(made, Entity) or (made._id and made._parent is not parent):
            raise MistakeError(
                f"cannot attach {made!r}: give a new Entity, its class, or a child of {parent}. "
                "To pick a thing up, end it and attach a new one. A visual needs only `show`"
            )
        old = self.of(made)
        attachment = Attachment(parent, number("x", x), number("y", y), facing)
        attachment.is_mirrored = old is not None and old.is_mirrored
        _place(made, attachment, in_step=False)
        self.links[id(made)] = made, attachment
        world = parent.world
        world.space._after_moving = self._follow_step
        return made if made._id else world.spawn(made, parent=parent)

    @contextlib.contextmanager
    def hit_box(
        self,
        owner: Entity,
        size: tuple[float | str, float | None],
        offset: tuple[float, float],
        category: str,
        facing: Facing | None,
    ) -> Iterator[HitBox]:
        """Do the work of `Entity.hit_box`."""
        box = self.attach(owner, HitBox(*size, category), *offset, facing)
        try:
            yield box
        finally:
            box.end()

    def follow(self, in_step: bool = False) -> None:
        """Move every child to its place, and forget those that have ended."""
        for key, (child, attachment) in tuple(self.links.items()):
            if child._has_ended or not child._id:
                del self.links[key]
            else:
                _place(child, attachment, in_step)

    def _follow_step(self) -> None:
        self.follow(in_step=True)


def _place(child: Entity, attachment: Attachment, in_step: bool) -> None:
    across, down = attachment.direction()
    parent, anchor = attachment.parent._anchor, child._anchor
    x, y = parent.x + attachment.x * across, parent.y + attachment.x * down + attachment.y
    if attachment.is_mirrored != (across < 0):
        attachment.is_mirrored = across < 0
        if child._sprite is not None:
            child._sprite.flip_x = not child._sprite.flip_x
    if isinstance(child, HitBox):
        x, y = child._fit(attachment.parent, x, y, down * down)
    if not isinstance(anchor, Body):
        anchor.teleport(x, y)
        return
    if anchor._role == BODY or anchor._role == SENSOR:
        anchor.vx = anchor.vy = 0.0
        # It has come the same way as its parent. Turning round is a jump, and sweeps nothing.
        anchor._previous_x, anchor._previous_y = x, y
        if in_step and isinstance(parent, Body):
            anchor._previous_x -= parent._x - parent._previous_x
            anchor._previous_y -= parent._y - parent._previous_y
    if x != anchor._x or y != anchor._y:
        anchor._place(x, y)


class HitBox(Entity):
    """An attached sensor that lasts for a `with` block. `Entity.hit_box` makes one.

    with hero.hit_box(30, 20, x=20) as blade, until(seconds(0.2)):
        async for slime in blade.hits(Slime):
            slime.health -= 1
    """

    def __init__(self, width: float | str, height: float | None, category: str) -> None:
        if isinstance(width, str) != (height is None):
            raise MistakeError(
                "a hit box takes a width and a height, as in `hit_box(30, 20, x=15)`, or else only "
                'the name of an Aseprite slice, as in `hit_box("sword")`'
            )
        self._slice = width if isinstance(width, str) else None
        self._size = (0.0, 0.0) if isinstance(width, str) else (width, height or 0)
        self._is_on = True
        self._already_hit: dict[Kind, set[int]] = {}
        self.body = Sensor(*self._size, category=category)

    def setup(self) -> None:
        """Switch the box off from the start, if its slice is not on the present frame."""
        self._opened = self.world._scheduler.half_tick
        self._switch()

    @property
    def left(self) -> float:
        """The x of its left edge, in px."""
        return self.body.left

    @property
    def top(self) -> float:
        """The y of its top edge, in px."""
        return self.body.top

    @property
    def right(self) -> float:
        """The x of its right edge, in px."""
        return self.body.right

    @property
    def bottom(self) -> float:
        """The y of its bottom edge, in px."""
        return self.body.bottom

    @overload
    def hits(self, kind: type[T]) -> Wait[T]: ...
    @overload
    def hits(self, kind: str) -> Wait[Any]: ...
    def hits(self, kind: Kind) -> Wait[Any]:
        """Return a wait that gives each entity of a class or category that the box meets, once.

        Those that it overlaps already count too, oldest first. It passes over its own entity, what
        is attached to that, and whatever is invulnerable. A class that has no body, or a category
        that looks misspelt, raises `GameError`.
        """
        self.world.space._group(kind)

        def steps(waker: Waker) -> Steps[Any]:
            while (victim := self._next_victim(kind)) is None:
                yield from after_physics()._watch(waker)
            return victim

        return NextEvent(f"a hit on {kind_name(kind)}", steps)

    def _next_victim(self, kind: Kind) -> Entity | None:
        body, world = self.body, self.world
        if body._space is None:
            return None
        pairs = find_overlaps(world.space._broadphase, [body], world.space._group(kind).members)
        # What has passed right through the box counts only just after a step that it was open for.
        now = world._scheduler.half_tick
        sweeps = now % 2 and now > self._opened
        root, done = world._attachments.root, self._already_hit.setdefault(kind, set())
        for other in sorted((other for _, other, _ in pairs), key=by_order):
            victim: Entity = other.owner
            is_spared = victim._id in done or victim._is_invulnerable or root(victim) is root(self)
            if not is_spared and (sweeps or touching(body, other)):
                done.add(victim._id)
                return victim
        return None

    def _fit(self, owner: Entity, x: float, y: float, upright: float) -> tuple[float, float]:
        """Take the right size, and return where the centre belongs.

        `upright` goes from 0 for a box that points sideways to 1 for one that points up or down.
        """
        length, breadth = self._size
        change = (breadth - length) * upright
        width, height = length + change, breadth - change
        if self._slice is not None:
            edges = owner.sprite.hit_box(self._slice)
            self._is_on = edges is not None
            if edges is not None:
                left, top, right, bottom = edges
                width, height = round(right - left, 6), round(bottom - top, 6)
                x, y = x - owner.x + (left + right) / 2, y - owner.y + (top + bottom) / 2
        if (width, height) != (self.body.width, self.body.height):
            self.body._resize(width, height)
        if self._id:
            self._switch()
        return x, y

    def _switch(self) -> None:
        if not self._is_on:
            self.world.space._remove_body(self.body)
        elif self.body._space is None:
            self.world.space._add_body(self.body, self)
