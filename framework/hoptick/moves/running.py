"""Running left and right."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from hoptick.input import Controls
from hoptick.moves.state import approach, motion, stick
from hoptick.waits import tick, weak_override
from hoptick.world import Entity


def left_wins(controls: Controls) -> float:
    """Steer fully or not at all, and left if both sides are held. Use it as `Run.steer`."""
    if controls["left"]:
        return -1
    return 1 if controls["right"] else 0


@dataclass(frozen=True)
class Run:
    """Run left and right as the player steers.

    `Run(200)` starts and stops at once. `Run(200, acceleration=1500, braking=2000)` takes a moment.
    """

    speed: float
    """The top speed in px per second."""
    _: KW_ONLY
    acceleration: float = math.inf
    """How fast it gains speed while the player steers, in px per second squared."""
    braking: float = math.inf
    """How fast it slows down while the player does not steer, in px per second squared."""
    drag: float = math.inf
    """How fast it loses any speed above the top, as after a dash, in px per second squared."""
    air_control: float = 1
    """The factor that multiplies `acceleration`, `braking` and `drag` in the air."""
    sprint: float | None = None
    """The top speed while the action "sprint" is held, in px per second."""
    steer: Callable[[Controls], float] = stick
    """The function that turns the controls into steering from -1 to 1."""

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        mode = state.mode
        with weak_override(state, steer=self.steer):
            while True:
                await tick()
                if not mode:
                    state.face(steering := state.steering)
                    body.vx = state.drift + self.step(entity, body.vx - state.drift, steering)

    def step(self, entity: Entity, vx: float, steering: float) -> float:
        """Return the horizontal velocity that follows `vx` after one tick of this steering."""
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
    """Run left and right, easing toward the speed that the player steers for."""

    speed: float
    """The top speed in px per second."""
    closes: float = 0.25
    """The fraction of the gap to the steered speed that is closed on each tick."""

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        while True:
            await tick()
            if not state.mode:
                state.face(state.steering)
                body.vx += (state.drift + self.speed * state.steering - body.vx) * self.closes
