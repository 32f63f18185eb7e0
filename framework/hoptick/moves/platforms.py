"""Behaviours that move platforms. Physics carries their riders."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from hoptick import angles
from hoptick.errors import GameError
from hoptick.moves.state import motion, sign
from hoptick.waits import Duration, before_physics, ease, span, tween, until
from hoptick.world import Entity

_FLUSH_PX = 1e-3


@dataclass(frozen=True)
class Shuttle:
    """Move a `Platform` to and fro, turning round at walls, floors and ceilings.

    A one-way platform also turns when a rider's head meets a ceiling. A solid one crushes.
    If the game sets its velocity, it goes on at that one.
    """

    vx: float = 0
    """The horizontal velocity that it starts with, in px per second."""
    vy: float = 0
    """The vertical velocity that it starts with, in px per second."""

    async def __call__(self, entity: Entity) -> None:
        body, vx, vy = entity.body, self.vx, self.vy
        # Physics lets a body through terrain that it starts in, so it must head for the open.
        if _is_buried(entity, sign(vx), sign(vy)) and not _is_buried(entity, -sign(vx), -sign(vy)):
            vx, vy = -vx, -vy
        mode, given = motion(entity).mode, (body.vx, body.vy)
        while True:
            await before_physics()
            if mode:
                await (~mode)
                given = body.vx, body.vy
                continue
            if body.vx != given[0] and (body.vx or body.free(sign(given[0]) * _FLUSH_PX, 0)):
                vx = body.vx
            if body.vy != given[1] and (body.vy or body.free(0, sign(given[1]) * _FLUSH_PX)):
                vy = body.vy
            if vx and not body.free(sign(vx) * _FLUSH_PX, 0):
                vx = -vx
            body.vx, body.vy = vx, vy
            if vy and _is_stopped(entity, vy):
                vy = -vy
                body.vy = 0 if _is_stopped(entity, vy) else vy
            given = body.vx, body.vy


def _is_buried(platform: Entity, across: int, down: int) -> bool:
    """Whether the middle of one of its sides, such as (0, 1) for the bottom, is in terrain."""
    body = platform.body
    x = body.x + across * (body.width / 2 - _FLUSH_PX)
    y = body.y + down * (body.height / 2 - _FLUSH_PX)
    hit = platform.world.space.ray((x, y), (x + _FLUSH_PX / 2, y), ignore=body)
    return hit is not None and hit.owner is None


def _is_stopped(platform: Entity, vy: float) -> bool:
    body = platform.body
    if not body.free(0, sign(vy) * _FLUSH_PX):
        return True
    dy = vy * platform.world.dt
    return body.one_way and any(_is_pinned(each, dy) for each in _riders(platform, dy))


def _is_pinned(rider: Entity, dy: float) -> bool:
    """Whether a rider cannot move by `dy`. In a stack of solid riders, only the top ones count."""
    if rider.body.solid and (others := _riders(rider, dy)):
        return any(_is_pinned(each, dy) for each in others)
    return not rider.body.free(0, dy)


def _riders(carrier: Entity, dy: float) -> list[Entity]:
    """Those who stand on the side of `carrier` that leads as it moves by `dy`."""
    body, down = carrier.body, -sign(dy)
    face = body.top if down > 0 else body.bottom
    top, bottom = (face - 1, face) if down > 0 else (face, face + 1)
    near = carrier.world.space.overlapping(body.left, top, body.right, bottom, Entity)
    return [
        each
        for each in near
        if each.body.standing
        and each.body.gravity_direction == down
        and (each.body.y - face) * down + each.body.height / 2 < _FLUSH_PX
    ]


@dataclass(frozen=True)
class FollowPath:
    """Move from the starting place through `points` and back, for ever.

    Nothing stops it, but it waits while a `mode` is set. An empty path, or a speed that is not
    above 0, raises `GameError`.
    """

    points: Sequence[tuple[float, float]]
    """The places to visit, as (x, y) in px from where the entity starts."""
    speed: float
    """The average speed in px per second."""
    _: KW_ONLY
    loop: bool = False
    """Whether the last point leads straight to the start."""
    pause: Duration = 0
    """How long it waits at each point."""
    curve: Callable[[float], float] = ease.linear
    """The easing function for each leg of the path, such as one from `ease`."""

    def __post_init__(self) -> None:
        if not self.points or not self.speed > 0:
            raise GameError("a path needs at least one point and a speed above 0")

    async def __call__(self, entity: Entity) -> None:
        start = entity.x, entity.y
        out = [(start[0] + dx, start[1] + dy) for dx, dy in self.points]
        back = [] if self.loop else out[-2::-1]
        for x, y in itertools.cycle([*out, *back, start]):
            await self._go_to(entity, x, y)
            await span(self.pause)

    async def _go_to(self, entity: Entity, x: float, y: float) -> None:
        mode = motion(entity).mode
        while True:
            await (~mode)
            time = angles.length(x - entity.x, y - entity.y) / self.speed
            with until(mode):
                await tween(entity, max(time, entity.world.dt), self.curve, x=x, y=y)
                return
