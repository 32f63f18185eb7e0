"""What the moves of one entity share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from hoptick.input import Controls
from hoptick.waits import Condition, Property, Signal, override
from hoptick.world import Entity

_KEY = "moves.motion"
_RANKS = {"ladder": 1, "wall": 2, "ground": 3, "air": 4}


class Takeoff(NamedTuple):
    """One jump, as `Motion.jumped` reports it."""

    kind: str
    """One of "ground", "air", "wall", "ladder" and "bounce", or a name of yours."""
    strength: float = 1.0
    """Its speed, as a multiple of the usual."""


def stick(controls: Controls) -> float:
    """The usual steering, in which left and right cancel out."""
    return controls.x


class Motion:
    """Where an entity's moves meet, and where sounds and looks listen. Get it with `motion`."""

    jumped = Signal[Takeoff]("a jump")
    dropped = Signal[None]("a drop through the floor")
    stomped = Signal[Entity]("a stomp")
    """Gives the enemy that this entity has stomped."""
    mode = Property("", "a move in charge")
    """The move that has the body to itself, such as "dash". Most others wait until it is ""."""
    facing = Property(1, "facing")
    sliding = Property(False, "sliding down a wall")
    bouncing = Property(False, "bouncing")
    dash_spent = Property(False, "dash spent")
    buffer_ticks = Property(0, "the jump buffer")

    def __init__(self, entity: Entity) -> None:
        self.entity = entity

        # Moves set these for each other, always by an override.
        self.steer: Callable[[Controls], float] = stick
        self.barred_side = 0
        """Steering to this side counts as `barred_steering`."""
        self.barred_steering = 0.0
        self.drift = 0.0
        """The vx that running counts as standing still."""
        self.jump_speed = 0.0
        self.jumps_barred = False
        self.held_gravity: float | None = None
        """The gravity that `Fall` has taken over from the body."""
        self._ways: dict[object, tuple[str, Condition]] = {}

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
        """The pull on the body before its `gravity_scale`, whether physics adds it or `Fall`."""
        return self.entity.body.gravity if self.held_gravity is None else self.held_gravity

    @gravity.setter
    def gravity(self, gravity: float) -> None:
        if self.held_gravity is None:
            self.entity.body.gravity = gravity
        else:
            self.held_gravity = gravity

    def override(self, **values: object) -> AbstractContextManager[None]:
        """Set attributes or properties for the length of a `with` block."""
        return override(self, **values)

    @contextmanager
    def allow(self, kind: str, when: Condition) -> Iterator[None]:
        """For a `with` block, let `Jump` answer a press with this kind of jump while `when` holds.

        One press makes one jump. Kinds of your own go first, then ladder, wall, ground and air.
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
        return min(kinds, key=lambda kind: _RANKS.get(kind, 0), default="")

    def take_off(self, kind: str, strength: float = 1.0) -> None:
        """Jump now, and tell the other moves."""
        self.entity.body.launch(-self.jump_speed * strength)
        self.jumped.emit(Takeoff(kind, strength))

    def face(self, side: float) -> None:
        """Turn to a side. 0 changes nothing."""
        if side:
            self.facing.value = sign(side)


def motion(entity: Entity) -> Motion:
    """The one `Motion` of any entity: `async for jump in motion(hero).jumped`."""
    found: Motion | None = vars(entity).get(_KEY)
    if found is None:
        found = vars(entity)[_KEY] = Motion(entity)
    return found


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
