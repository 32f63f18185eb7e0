"""`Motion`, the state that the moves of one entity share, and their small helpers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property, lru_cache
from operator import attrgetter
from types import FunctionType
from typing import Any, NamedTuple

from hoptick.input import Controls
from hoptick.physics.falling import set_fall_limit, set_gravity_factor
from hoptick.waits import Condition, Property, Signal, override
from hoptick.waits.conditions import Derived
from hoptick.waits.fingerprints import fingerprint
from hoptick.world import Entity, Hashed, attach_hashed

_KEY = "moves.motion"
_JUMP_PRIORITY = {"ladder": 1, "wall": 2, "ground": 3, "air": 4}
_PLAIN_TYPES = frozenset({bool, int, float, str, FunctionType})
_STOCK_MODES = ("", "dash", "climb", "chase")


class Takeoff(NamedTuple):
    """One jump, as `Motion.jumped` reports it."""

    kind: str
    """The kind of jump: "ground", "air", "wall", "ladder", "bounce" or a name of your own."""
    strength: float = 1.0
    """The speed of the jump, as a multiple of `Motion.jump_speed`."""


def stick(controls: Controls) -> float:
    """Steer by the horizontal axis, on which left and right cancel out."""
    return controls.x


_plain_state = attrgetter(
    *("steer", "barred_side", "barred_steering", "drift", "jump_speed", "jumps_barred"),
    *("drops_barred", "_gravity_factor"),
)
_INITIAL_STATE = ["", 1, False, False, False, 0, stick, 0, 0, 0, 0, False, False, 1]
"""The values of the properties and the plain state of a new `Motion`."""


class Motion(Hashed):
    """The state that an entity's moves share, and the signals that they emit.

    Get it with `motion(entity)`. Use it to add sounds and effects to moves, or to write your own:

        async def jump_sound(hero):
            async for jump in motion(hero).jumped:
                print("a jump from the", jump.kind)
    """

    jumped = Signal[Takeoff]("a jump")
    """A signal that gives a `Takeoff` for each jump."""
    dropped = Signal[None]("a drop through the floor")
    """A signal that is emitted when `DropThrough` drops the entity through a floor."""
    stomped = Signal[Entity]("a stomp")
    """A signal that gives each enemy that this entity stomps."""
    mode = Property("", "a move in charge")
    """The name of the move that has sole control of the body, such as "dash", or "" if none has.

    Most other moves wait until it is "". Override it with a name of your own to take control.
    """
    facing = Property(1, "facing")
    """The side that the entity faces: -1 for left and 1 for right."""
    sliding = Property(False, "sliding down a wall")
    """Whether `WallSlide` is slowing the entity's fall."""
    bouncing = Property(False, "bouncing")
    """Whether the entity is in the air after `Bounce` has launched it."""
    dash_spent = Property(False, "dash spent")
    """Whether the entity has dashed and not yet earned its next dash."""
    buffer_ticks = Property(0, "the jump buffer")
    """For how many ticks a press of jump is remembered. `Buffer` sets it."""

    def __init__(self, entity: Entity) -> None:
        self.entity: Entity = entity
        """The entity that this state belongs to."""

        # Moves set these for each other, always by a weak override.
        self.steer: Callable[[Controls], float] = stick
        """The function that turns the controls into steering from -1 to 1. `Run` sets it."""
        self.barred_side: int = 0
        """The side, -1 or 1, toward which steering is replaced by `barred_steering`, or 0."""
        self.barred_steering: float = 0.0
        """The steering, from -1 to 1, that replaces any toward `barred_side`."""
        self.drift: float = 0.0
        """The `vx`, in px per second, that running treats as standing still."""
        self.jump_speed: float = 0.0
        """The speed at which a jump starts, in px per second. `Jump` sets it."""
        self.jumps_barred: bool = False
        """Whether `Jump` ignores the button for now."""
        self.drops_barred: bool = False
        """Whether `DropThrough` ignores the button for now."""
        self.heading: tuple[float, float] = (1.0, 0.0)
        """The (x, y) direction, of length 1, in which a top-down move last turned the entity."""
        self._fall_limit: float | None = None
        self._gravity_factor = 1.0
        self._fall_adds_gravity = False
        self._allowed_jumps: dict[object, tuple[str, Condition]] = {}
        self._fingerprinted: tuple[list[object], str] = _INITIAL_STATE, ""

    @cached_property
    def in_custom_mode(self) -> Condition:
        """A condition that holds while `mode` is your own, so no stock move drives the body."""
        mode = self.mode
        return Derived(lambda: mode.value not in _STOCK_MODES, "{} is the game's own", mode)

    @property
    def climbing(self) -> Condition:
        """A condition that holds while the entity is on a ladder."""
        return self.mode == "climb"

    @property
    def steering(self) -> float:
        """Which way the player steers, from -1 (left) to 1 (right), after any `barred_side`."""
        steering = self.steer(self.entity.controls)
        return self.barred_steering if steering * self.barred_side > 0 else steering

    @property
    def gravity(self) -> float:
        """The body's `gravity` in px per second squared, whether physics or `Fall` adds it."""
        return self.entity.body.gravity

    @gravity.setter
    def gravity(self, gravity: float) -> None:
        self.entity.body.gravity = gravity

    @property
    def gravity_factor(self) -> float:
        """A factor by which moves multiply gravity, leaving `gravity_scale` to your game."""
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
    def held_gravity(self) -> float | None:
        """The gravity that `Fall` has taken over from physics, in px per second squared.

        It is None while physics adds the gravity itself. To change it, set `gravity`.
        """
        return self.gravity if self._fall_adds_gravity else None

    @property
    def fall_limit(self) -> float | None:
        """The limit in px per second that moves put in place of the body's `max_fall`, or None."""
        return self._fall_limit

    @fall_limit.setter
    def fall_limit(self, limit: float | None) -> None:
        self._fall_limit = limit
        set_fall_limit(self.entity.body, limit)

    @property
    def max_fall(self) -> float:
        """The limit on the speed of a fall that applies now, in px per second."""
        limit = self.fall_limit
        return self.entity.body.max_fall if limit is None else limit

    @property
    def fall_speed(self) -> float:
        """The body's speed along its gravity, in px per second. It is negative while it rises."""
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
        """Within a `with` block, let `Jump` make this kind of jump while `when` holds.

        One press makes one jump. Kinds of your own go first, and then ladder, wall, ground and air.
        In a mode of your own, only kinds of your own are made.
        """
        token = object()
        self._allowed_jumps[token] = kind, when
        self._changed()
        try:
            yield
        finally:
            del self._allowed_jumps[token]
            self._changed()

    def possible_jump(self) -> str:
        """Return the kind of jump that a press would make now, or "" if it would make none."""
        if self.jumps_barred:
            return ""
        kinds = [kind for kind, when in self._allowed_jumps.values() if when]
        if kinds and self.in_custom_mode:
            kinds = [kind for kind in kinds if kind not in _JUMP_PRIORITY]
        return min(kinds, key=lambda kind: _JUMP_PRIORITY.get(kind, 0), default="")

    def take_off(self, kind: str, strength: float = 1.0) -> None:
        """Jump now at `strength` times `jump_speed`, against gravity, and emit `jumped`."""
        body = self.entity.body
        body.launch(-self.jump_speed * strength * body.gravity_direction)
        self.jumped.emit(Takeoff(kind, strength))

    def face(self, side: float) -> None:
        """Face left if `side` is negative, or right if it is positive. Zero changes nothing."""
        if side:
            self.facing.value = sign(side)

    @cached_property
    def _properties(self) -> tuple[Property[Any], ...]:
        return self._depend_on(
            self.mode,
            self.facing,
            self.sliding,
            self.bouncing,
            self.dash_spent,
            self.buffer_ticks,
        )

    def _fingerprint(self) -> str:
        """Return the state to hash. It is "" at first, so calling `motion` changes no hash."""
        state = [each.value for each in self._properties]
        state += _plain_state(self)
        if self._allowed_jumps:
            state += [kind for kind, _ in self._allowed_jumps.values()]
        if state != self._fingerprinted[0]:
            text = "" if state == _INITIAL_STATE else _fingerprint_of(state)
            self._fingerprinted = state, text
        return self._fingerprinted[1]


def _fingerprint_of(state: list[object]) -> str:
    if _PLAIN_TYPES.issuperset(map(type, state)):
        return _shared_fingerprint(*state)
    return fingerprint(state)


@lru_cache(32, typed=True)
def _shared_fingerprint(*state: object) -> str:
    """The entities of a crowd go through the same few states, so they share the work."""
    return fingerprint(list(state))


def motion(entity: Entity) -> Motion:
    """Return the entity's `Motion`, which is made on first use."""
    found: Motion | None = vars(entity).get(_KEY)
    if found is None:
        found = Motion(entity)
        attach_hashed(entity, _KEY, found)
    return found


def standing_upside_down(entity: Entity) -> Condition:
    """Holds while it stands on a ceiling."""
    body, standing = entity.body, entity.body.standing
    return Derived(lambda: standing and body.gravity_direction < 0, "{} upside down", standing)


def along_gravity(entity: Entity, gravity: float) -> float:
    """Return a move's own `gravity`, made negative if the body's `gravity` is negative."""
    return -abs(gravity) if entity.body.gravity < 0 else gravity


async def override_while(holds: Condition, target: object, /, **values: object) -> None:
    """Override attributes of `target` whenever the condition `holds` is true. It never returns."""
    while True:
        await holds
        with override(target, **values):
            await (~holds)


def sign(value: float) -> int:
    return (value > 0) - (value < 0)


def approach(value: float, goal: float, limit: float) -> float:
    """Return `value` moved toward `goal` by at most `limit`."""
    if value < goal:  # `min` and `max` would take three times as long.
        return goal if goal < value + limit else value + limit
    return goal if goal > value - limit else value - limit
