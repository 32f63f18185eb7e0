"""`Bullets`: one entity that flies thousands of bullets, none of which has a script of its own."""

from __future__ import annotations

import contextlib
import copy
import hashlib
import math
import operator
from array import array
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from hoptick import angles
from hoptick.errors import GameError, MistakeError, near_miss
from hoptick.physics import Collision
from hoptick.physics.collisions import collision_with
from hoptick.physics.kernel.broadphase import MAX_COORDINATE
from hoptick.physics.kernel.flights import Flight
from hoptick.physics.touches import KINDS, Kind, kind_name
from hoptick.scene import Visual
from hoptick.waits import Duration, Signal, Wait, after_physics, to_ticks
from hoptick.world.core.anchor import PointAnchor
from hoptick.world.core.entity import Entity
from hoptick.world.core.hashing import Hashed, attach_hashed

if TYPE_CHECKING:
    from hoptick.world.core.world import World

_MAX_BULLETS = 100_000
_MAX_SPEED = 100_000
_MAX_RADIUS = 10_000
_TERRAIN = "terrain"
_SETTINGS = ("radius", "lifetime", "pierce", "gravity", "turns")
_FIXED = {
    "targets": "those are chosen when it is made, so spawn another `Bullets`",
    **dict.fromkeys(("speed", "vx", "vy"), "each bullet gets its own from `fire` or `fan`"),
}


class _FlightAnchor(PointAnchor):
    """An anchor whose visuals are drawn at each bullet of a flight, and are as large as one."""

    __slots__ = ("flight",)

    def __init__(self, flight: Flight) -> None:
        super().__init__()
        self.flight = flight

    if not TYPE_CHECKING:
        width = height = property(lambda self: 2 * self.flight.radius)


class _HashedFlight(Hashed):
    def __init__(self, flight: Flight) -> None:
        self._flight = flight

    def _fingerprint(self) -> str:
        return hashlib.blake2b(array("d", self._flight.numbers()), digest_size=8).hexdigest()


class Bullets(Entity):
    """Any number of bullets of one kind, which fly until they hit something or their time is up.

        async def gun(ship):
            shots = ship.spawn(Bullets(Circle(4, "gold"), [Rock, "terrain"]))
            ship.on(shots.hits(Rock), lambda hit: hit.owner.end())
            async for _ in seconds(0.1):
                shots.fire(ship.x, ship.y, 0, -600)

    Each bullet is a circle, and is plain data, so thousands are cheap. `look` is a visual, or None.
    It is drawn at each bullet, as is any other visual that this entity shows.

    `targets` is an entity class, a category or "terrain", or a list of them. A bullet never hits
    this entity's parent, or anything that is invulnerable. Each other argument sets the attribute
    of the same name. A number that is out of range raises `GameError`, and so does the spawn if a
    class has no body or a category looks misspelt.
    """

    look: Visual | None
    """Its own copy of the visual that it was given. A change to it shows on every bullet."""
    _ticks: int  # for which a new bullet flies, or 0 before the spawn
    _hits: Signal[Collision]
    _hashed: _HashedFlight

    def __init__(
        self,
        look: Visual | None,
        targets: Kind | Iterable[Kind] = (),
        *,
        radius: float = 4,
        lifetime: Duration = 3,
        pierce: int = 0,
        gravity: float = 0,
        turns: bool = False,
    ) -> None:
        if not isinstance(look, Visual | None):
            raise MistakeError(
                f'`Bullets` takes a visual first, such as `Circle(4, "gold")`, not {look!r}'
            )
        if isinstance(targets, KINDS) or not isinstance(targets, Iterable):
            targets = (targets,)
        kinds = tuple(targets)
        for kind in kinds:
            kind_name(kind)
        self._flight = Flight(_TERRAIN in kinds)
        self._kinds = tuple(kind for kind in dict.fromkeys(kinds) if kind != _TERRAIN)
        vars(self).update(
            _anchor=_FlightAnchor(self._flight), _hits=Signal[Collision]("a bullet's hit")
        )
        attach_hashed(self, "_hashed", _HashedFlight(self._flight))
        self.radius, self.lifetime, self.pierce = radius, lifetime, pierce
        self.gravity, self.turns = gravity, turns
        if look is not None or not hasattr(self, "look"):
            self.look = copy.copy(look)

    def __init_subclass__(cls, **options: Any) -> None:
        for name, value in vars(cls).items():
            if name in _SETTINGS and not hasattr(type(value), "__get__"):
                raise MistakeError(
                    f"class {cls.__name__}: `{name}` would do nothing here: pass it on, as in "
                    f"`super().__init__(look, targets, {name}={value!r})`"
                )
        super().__init_subclass__(**options)

    if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt attribute.

        def __setattr__(self, name, value):
            is_new = not (name.startswith("_") or hasattr(self, name))
            if is_new and (meant := near_miss(name, _SETTINGS)):
                raise MistakeError(f"{self}: `{name}` would do nothing: spell it `{meant}`")
            if is_new and self._is_set_up and name in _FIXED:
                raise MistakeError(f"{self}: `{name}` would do nothing: {_FIXED[name]}")
            super().__setattr__(name, value)

    @property
    def radius(self) -> float:
        """The radius of every bullet in px, from 0 to 10,000."""
        return self._flight.radius

    @radius.setter
    def radius(self, value: float) -> None:
        self._flight.radius = _within("radius", value, 0, _MAX_RADIUS)
        self._hashed._changed()

    @property
    def lifetime(self) -> Duration:
        """How long each bullet that is fired from now on flies, in seconds or as `ticks(n)`."""
        return self._lifetime

    @lifetime.setter
    def lifetime(self, value: Duration) -> None:
        if not (count := to_ticks(value, self.world.game.rate if self._id else 1)):
            raise GameError("a bullet's `lifetime` must be more than 0")
        self._lifetime, self._ticks = value, count if self._id else 0

    @property
    def pierce(self) -> int:
        """How many bodies a bullet passes through, before the one at which it ends."""
        return self._flight.pierce

    @pierce.setter
    def pierce(self, value: int) -> None:
        self._flight.pierce = _whole("pierce", value, "bodies")
        self._hashed._changed()

    @property
    def gravity(self) -> float:
        """The downward acceleration of every bullet, in px per second squared."""
        return self._flight.gravity

    @gravity.setter
    def gravity(self, value: float) -> None:
        self._flight.gravity = _within("gravity", value, -_MAX_SPEED, _MAX_SPEED)
        self._hashed._changed()

    @property
    def turns(self) -> bool:
        """Whether the visuals, which should point right, turn the way that each bullet flies."""
        return self._flight.turns

    @turns.setter
    def turns(self, value: bool) -> None:
        self._flight.turns = bool(value)

    @property
    def count(self) -> int:
        """How many bullets are in the air."""
        return len(self._flight.bullets)

    def positions(self) -> list[tuple[float, float]]:
        """Return the centre of each bullet in the air as (x, y) in px, oldest first."""
        return [(each.x, each.y) for each in self._flight.bullets]

    def fire(self, x: float, y: float, vx: float, vy: float) -> None:
        """Add a bullet at (x, y) in px of the world, with a velocity in px per second.

        Nothing happens once this entity has ended. It raises `GameError` before the spawn, for a
        speed over 100,000, and if 100,000 bullets are in the air already.
        """
        try:
            is_fine = abs(x) + abs(y) <= MAX_COORDINATE and abs(vx) + abs(vy) <= _MAX_SPEED
        except TypeError:
            is_fine = False
        if not is_fine:
            for name, value in ("x", x), ("y", y):
                _within(name, value, -MAX_COORDINATE, MAX_COORDINATE)
            for name, value in ("vx", vx), ("vy", vy):
                _within(name, value, -_MAX_SPEED, _MAX_SPEED)
        if not self._ticks:
            raise MistakeError(
                f"these {type(self).__name__} are not in a world yet: spawn them first, as in "
                "`shots = hero.spawn(Bullets(...))`"
            )
        flight = self._flight
        if len(flight.bullets) >= _MAX_BULLETS:
            raise GameError(
                f"{self} has {_MAX_BULLETS:,} bullets in the air: fire fewer, or give them a "
                "shorter `lifetime`"
            )
        if not self._has_ended:
            flight.fire(float(x), float(y), float(vx), float(vy), self._ticks)
            self._hashed._changed()

    def fan(
        self, x: float, y: float, angle: float, speed: float, count: int, spread: float = 360
    ) -> None:
        """Fire `count` bullets from (x, y), evenly over `spread` degrees that centre on `angle`.

        An angle of 0 points right, and 90 points down. The default spread is a ring, whose first
        bullet flies along `angle`. It raises `GameError` as `fire` does.
        """
        count = _whole("count", count, "bullets")
        for name, value in ("angle", angle), ("spread", spread):
            _within(name, value, -MAX_COORDINATE, MAX_COORDINATE)
        speed = _within("speed", speed, -_MAX_SPEED, _MAX_SPEED)
        if abs(spread) >= 360 or count < 2:
            first, gap = angle, math.copysign(360, spread) / max(count, 1)
        else:
            first, gap = angle - spread / 2, spread / (count - 1)
        for number in range(count):
            self.fire(x, y, *angles.direction(first + number * gap, speed))

    def hits(self, kind: Kind | None = None) -> Wait[Collision]:
        """Return a wait for the next hit of any of these bullets, which gives a `Collision`.

        `async for` and `on` get every hit, in order, but skip those on an entity that has ended
        meanwhile. `kind` keeps only the hits on an entity class or a category, such as "terrain".
        It raises `GameError` if the bullets have no targets, or pass through all of that kind.
        """
        if kind == _TERRAIN and not self._flight.meets_terrain:
            raise MistakeError(f'{self} passes through terrain: add "terrain" to its targets')
        if not (self._kinds or self._flight.meets_terrain):
            raise MistakeError(f"{self} has no targets to hit: write `Bullets(look, Enemy)`")
        if kind is not None:
            kind_name(kind)
            if self._ticks:
                self.world.space._vocabulary.check_kind(kind)
            if kind != _TERRAIN and not any(_may_be_both(kind, each) for each in self._kinds):
                name = getattr(kind, "__name__", repr(kind))
                if self._kinds or isinstance(kind, type):  # Terrain may have any category.
                    raise MistakeError(f"{self} passes through {name}: add it to its targets")

        def counts(hit: Collision) -> bool:
            is_there = hit.owner is None or not hit.owner._has_ended
            return is_there and (kind is None or hit._is_with(kind))

        return self._hits.where(counts)

    def clear(self) -> None:
        """Remove every bullet in the air."""
        self._flight.bullets = []
        self._hashed._changed()

    def _enter(self, world: World, number: int, parent: Entity | None) -> None:
        self._targets = [world.space._group(kind).members for kind in self._kinds]
        self._ticks = to_ticks(self._lifetime, world.game.rate)
        super()._enter(world, number, parent)
        self._start_behaviour(fly)
        if world.rooms:
            self._start_behaviour(stay_in_the_room)

    def _spares(self, entity: Entity) -> bool:
        return entity is self._parent or entity._is_invulnerable.value


async def fly(bullets: Bullets) -> None:
    world, flight = bullets.world, bullets._flight
    try:
        while True:
            await after_physics()
            if not flight.bullets:
                continue
            flight.tick = world.tick
            bullets._hashed._changed()
            for _, shape, point, normal, velocity in flight.step(
                world.space._broadphase, bullets._targets, bullets._spares, world.dt
            ):
                bullets._hits.emit(collision_with(shape, point, normal, velocity))
    finally:
        Bullets.clear(bullets)


async def stay_in_the_room(bullets: Bullets) -> None:
    """Remove the bullets that are in the air whenever the hero goes to another room."""
    last = bullets.world.room
    async for room in bullets.world._places.entered:
        if room is not last:
            Bullets.clear(bullets)
        last = room


def _may_be_both(one: Kind, other: Kind) -> bool:
    """Return False only for two entity classes that have no subclass in common."""
    if not (isinstance(one, type) and isinstance(other, type)):
        return True
    if not (issubclass(one, Entity) and issubclass(other, Entity)):
        return True
    return issubclass(one, other) or any(_may_be_both(each, other) for each in one.__subclasses__())


def _within(name: str, value: Any, least: float, most: float) -> float:
    if not hasattr(value, "__float__"):
        raise MistakeError(f"a bullet's `{name}` is one number, not {value!r}")
    if not least <= float(value) <= most:
        raise GameError(f"a bullet's `{name}` must be from {least:g} to {most:g}, not {value!r}")
    return float(value)


def _whole(name: str, value: Any, things: str) -> int:
    with contextlib.suppress(TypeError):
        if (count := operator.index(value)) >= 0:
            return count
    raise MistakeError(f"`{name}` is a whole number of {things}, such as 2, not {value!r}")
