"""Going left and right."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from hoptick.input import Controls
from hoptick.moves.state import approach, motion, stick
from hoptick.waits import tick, weak_override
from hoptick.world import Entity


def left_wins(controls: Controls) -> float:
    """A `steer` for `Run`: all or nothing, and left if both are held."""
    return -1 if controls["left"] else 1 if controls["right"] else 0


@dataclass(frozen=True)
class Run:
    """Run as steered. Each rate is in px/s², and by default takes no time."""

    speed: float
    _: KW_ONLY
    acceleration: float = math.inf
    braking: float = math.inf
    """With no steering."""
    drag: float = math.inf
    """How fast it loses speed that is over the limit, such as after a dash."""
    air_control: float = 1
    """Multiplies all three in the air."""
    sprint: float | None = None
    """The speed while the action "sprint" is held."""
    steer: Callable[[Controls], float] = stick

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        with weak_override(state, steer=self.steer):
            while True:
                await tick()
                if not state.mode:
                    state.face(state.steering)
                    body.vx = state.drift + self.step(entity, body.vx - state.drift, state.steering)

    def step(self, entity: Entity, vx: float, steering: float) -> float:
        """What one tick makes of `vx`."""
        dt = entity.world.dt * (1 if entity.body.standing else self.air_control)
        if not dt:
            return vx
        if not steering:
            return approach(vx, 0, self.braking * dt)
        goal = steering * (self.sprint if self.sprint and entity.controls["sprint"] else self.speed)
        if (goal - vx) * steering > 0:
            vx = approach(vx, goal, self.acceleration * dt)
        return approach(vx, max(-abs(goal), min(vx, abs(goal))), self.drag * dt)


@dataclass(frozen=True)
class EasedRun:
    """Run with soft starts and stops."""

    speed: float
    closes: float = 0.25
    """The part of the gap to the steered speed that it closes each tick."""

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        while True:
            await tick()
            if not state.mode:
                state.face(state.steering)
                body.vx += (state.drift + self.speed * state.steering - body.vx) * self.closes
