"""What the moves of one entity share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from hoptick.input import Controls
from hoptick.physics.falling import set_fall_limit, set_gravity_factor
from hoptick.waits import Condition, Property, Signal, override
from hoptick.waits.conditions import Derived
from hoptick.waits.fingerprints import fingerprint
from hoptick.world import Entity
from hoptick.world.core.hashing import Hashed, attach

_KEY = "moves.motion"
_RANKS = {"ladder": 1, "wall": 2, "ground": 3, "air": 4}
_STOCK_MODES = ("", "dash", "climb", "chase")


class Takeoff(NamedTuple):
    """One jump, as `Motion.jumped` reports it."""

    kind: str
    """One of "ground", "air", "wall", "ladder" and "bounce", or a name of yours."""
    strength: float = 1.0
    """Its speed, as a multiple of the usual."""


def stick(controls: Controls) -> float:
    """The usual steering, in which left and right cancel out."""
    return controls.x


_plain_state = attrgetter(
    *("steer", "barred_side", "barred_steering", "drift", "jump_speed", "jumps_barred"),
    *("drops_barred", "_gravity_factor"),
)
_AT_REST = ["", 1, False, False, False, 0, stick, 0, 0, 0, 0, False, False, 1]
"""The values of the properties and the plain state of a new `Motion`."""


class Motion(Hashed):
    """Where an entity's moves meet, and where sounds and looks listen. Get it with `motion`."""

    jumped = Signal[Takeoff]("a jump")
    dropped = Signal[None]("a drop through the floor")
    stomped = Signal[Entity]("a stomp")
    """Gives the enemy that this entity has stomped."""
    mode = Property("", "a move in charge")
    """The move that has the body to itself, such as "dash". It is "" when none has."""
    facing = Property(1, "facing")
    sliding = Property(False, "sliding down a wall")
    bouncing = Property(False, "bouncing")
    dash_spent = Property(False, "dash spent")
    buffer_ticks = Property(0, "the jump buffer")

    def __init__(self, entity: Entity) -> None:
        self.entity = entity

        # Moves set these for each other, always by a weak override.
        self.steer: Callable[[Controls], float] = stick
        self.barred_side = 0
        """Steering to this side counts as `barred_steering`."""
        self.barred_steering = 0.0
        self.drift = 0.0
        """The vx that running counts as standing still."""
        self.jump_speed = 0.0
        self.jumps_barred = False
        self.drops_barred = False
        self._fall_limit: float | None = None
        self._gravity_factor = 1.0
        self._fall_adds_gravity = False
        self._ways: dict[object, tuple[str, Condition]] = {}
        self._fingerprinted: tuple[list[object], str] = _AT_REST, ""

    @cached_property
    def in_custom_mode(self) -> Condition:
        """Holds while `mode` is one of the game's own, in which no stock move drives the body."""
        mode = self.mode
        return Derived(lambda: mode.value not in _STOCK_MODES, "{} is the game's own", mode)

    @property
    def climbing(self) -> Condition:
        """Holds while it hangs on a ladder."""
        return self.mode == "climb"

    @property
    def steering(self) -> float:
        """From -1 to 1, as the moves understand it."""
        steering = self.steer(self.entity.controls)
        return self.barred_steering if steering * self.barred_side > 0 else steering

    @property
    def gravity(self) -> float:
        """The body's `gravity`, whether physics adds it or `Fall` does."""
        return self.entity.body.gravity

    @gravity.setter
    def gravity(self, gravity: float) -> None:
        self.entity.body.gravity = gravity

    @property
    def gravity_factor(self) -> float:
        """Moves multiply gravity by this, which leaves the body's `gravity_scale` to the game."""
        return self._gravity_factor

    @gravity_factor.setter
    def gravity_factor(self, factor: float) -> None:
        self._gravity_factor = factor
        set_gravity_factor(self.entity.body, 0 if self._fall_adds_gravity else factor)

    @property
    def fall_adds_gravity(self) -> bool:
        """Whether `Fall` adds the body's gravity, so that physics adds none."""
        return self._fall_adds_gravity

    @fall_adds_gravity.setter
    def fall_adds_gravity(self, adds: bool) -> None:
        self._fall_adds_gravity = adds
        set_gravity_factor(self.entity.body, 0 if adds else self._gravity_factor)

    @property
    def fall_limit(self) -> float | None:
        """A limit in px a second that moves use in place of the body's `max_fall`, or None."""
        return self._fall_limit

    @fall_limit.setter
    def fall_limit(self, limit: float | None) -> None:
        self._fall_limit = limit
        set_fall_limit(self.entity.body, limit)

    @property
    def max_fall(self) -> float:
        """The limit on the speed of a fall that applies now, in px a second."""
        limit = self.fall_limit
        return self.entity.body.max_fall if limit is None else limit

    @property
    def fall_speed(self) -> float:
        """The body's speed along its gravity, in px a second. It is negative in a rise."""
        body = self.entity.body
        return body.vy * body.gravity_direction

    @fall_speed.setter
    def fall_speed(self, speed: float) -> None:
        body = self.entity.body
        body.vy = speed * body.gravity_direction

    def override(self, **values: object) -> AbstractContextManager[None]:
        """Set attributes or properties for the length of a `with` block."""
        return override(self, **values)

    @contextmanager
    def allow(self, kind: str, when: Condition) -> Iterator[None]:
        """For a `with` block, let `Jump` answer a press with this kind of jump while `when` holds.

        One press makes one jump. Kinds of your own go first, then ladder, wall, ground and air.
        In a mode of your own, only kinds of your own are made.
        """
        token = object()
        self._ways[token] = kind, when
        try:
            yield
        finally:
            del self._ways[token]

    def possible_jump(self) -> str:
        """The kind of jump that a press would make now, or ""."""
        kinds = [kind for kind, when in self._ways.values() if not self.jumps_barred and when]
        if kinds and self.in_custom_mode:
            kinds = [kind for kind in kinds if kind not in _RANKS]
        return min(kinds, key=lambda kind: _RANKS.get(kind, 0), default="")

    def take_off(self, kind: str, strength: float = 1.0) -> None:
        """Jump now, against gravity, and tell the other moves."""
        body = self.entity.body
        body.launch(-self.jump_speed * strength * body.gravity_direction)
        self.jumped.emit(Takeoff(kind, strength))

    def face(self, side: float) -> None:
        """Turn to a side. 0 changes nothing."""
        if side:
            self.facing.value = sign(side)

    @cached_property
    def _properties(self) -> tuple[Property[Any], ...]:
        return (
            self.mode,
            self.facing,
            self.sliding,
            self.bouncing,
            self.dash_spent,
            self.buffer_ticks,
        )

    def _fingerprint(self) -> str:
        """It is "" while nothing has changed, so that merely calling `motion` changes no hash."""
        state = [each.value for each in self._properties]
        state += _plain_state(self)
        if self._ways:
            state += [kind for kind, _ in self._ways.values()]
        if state != self._fingerprinted[0]:
            self._fingerprinted = state, "" if state == _AT_REST else fingerprint(state)
        return self._fingerprinted[1]


def motion(entity: Entity) -> Motion:
    """The one `Motion` of any entity: `async for jump in motion(hero).jumped`."""
    found: Motion | None = vars(entity).get(_KEY)
    if found is None:
        found = Motion(entity)
        attach(entity, _KEY, found)
    return found


def standing_upside_down(entity: Entity) -> Condition:
    """Holds while it stands on a ceiling."""
    body, standing = entity.body, entity.body.standing
    return Derived(lambda: standing and body.gravity_direction < 0, "{} upside down", standing)


def along_gravity(entity: Entity, gravity: float) -> float:
    """A move's own figure for gravity, turned upward if the body's `gravity` is negative."""
    return -abs(gravity) if entity.body.gravity < 0 else gravity


async def override_while(holds: Condition, target: object, /, **values: object) -> None:
    """Override attributes of `target` each time `holds` does, for as long as it does."""
    while True:
        await holds
        with override(target, **values):
            await (~holds)


def sign(value: float) -> int:
    return (value > 0) - (value < 0)


def approach(value: float, goal: float, most: float) -> float:
    """`value` moved toward `goal`, by at most `most`."""
    return min(value + most, goal) if value < goal else max(value - most, goal)
