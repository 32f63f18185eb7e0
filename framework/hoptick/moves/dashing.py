"""A burst of speed in any of eight directions."""

from dataclasses import KW_ONLY, dataclass

from hoptick import angles
from hoptick.errors import GameError
from hoptick.moves.state import motion, sign
from hoptick.waits import Duration, all_of, race, span, ticks, until, weak_override
from hoptick.world import Entity


@dataclass(frozen=True)
class Dash:
    """Dash in a straight line the way that the player aims, or else the way the entity faces.

    A jump cuts a dash short. The ground, a ladder or a stomp earns the next one. If the game has no
    key for `action`, the move raises `GameError` as it starts.
    """

    speed: float
    """The speed of the dash in px per second."""
    duration: Duration = 0.15
    """How long a dash lasts."""
    _: KW_ONLY
    keeps: float = 0.5
    """The fraction of the dash's speed that is left at its end."""
    rest: Duration = 0.15
    """The shortest time between two dashes."""
    action: str = "dash"
    """The name of the action that starts a dash."""

    async def __call__(self, entity: Entity) -> None:
        if self.action not in entity.world.game.actions:
            raise GameError(f'Dash needs a key: give the Game `keys={{"{self.action}": "x"}}`')
        body, state = entity.body, motion(entity)
        pushed_off = state.jumped.where(lambda jump: jump.kind in ("ground", "bounce"))
        while True:
            await entity.controls[self.action].press(buffer=ticks(4), when=~state.in_custom_mode)
            with until(pushed_off), weak_override(state, dash_spent=True):
                await self.fly(entity)
                footing = race(body.standing, state.climbing, state.stomped)
                await all_of(span(self.rest), footing)

    async def fly(self, entity: Entity) -> None:
        """Make one dash, and return when it is over."""
        body, state = entity.body, motion(entity)
        x, y = sign(entity.controls.x), sign(entity.controls.y)
        x = x if x or y else state.facing.value
        state.face(x)
        speed = self.speed / angles.length(x, y)
        vx, vy = x * speed, y * speed
        with (
            weak_override(state, mode="dash", gravity_factor=0),
            until(race(state.jumped, state.mode != "dash")),
        ):
            body.vx, body.vy = vx, vy
            if state.fall_speed < 0:
                body.launch(body.vy)
            stomped = (await race(span(self.duration), state.stomped)).place == 1
            # A speed that the game has set meanwhile is not the dash's to take away.
            if body.vx == vx:
                body.vx *= self.keeps
            if body.vy == vy or stomped:
                body.vy *= self.keeps
