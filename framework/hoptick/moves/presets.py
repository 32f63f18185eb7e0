"""Moves that are tuned to go together."""

import math
from collections.abc import Awaitable, Callable

from hoptick.errors import GameError
from hoptick.moves.climbing import Climb, WallJump, WallKick, WallSlide
from hoptick.moves.dashing import Dash
from hoptick.moves.falling import DropThrough, Fall, FastFall, Hang
from hoptick.moves.jumping import Bounce, Footing, Jump, KeepMomentum, RoundCorners, Sustain
from hoptick.moves.running import Run
from hoptick.world import Entity

Move = Callable[[Entity], Awaitable[object]]
"""A behaviour: an async function, or an object like one, that takes the entity."""

_COYOTE_SECONDS = 0.1


def modern(tile_px: float = 32, *, dash: str | None = "dash") -> tuple[Move, ...]:
    """Return all the moves of a modern platformer hero, scaled to tiles of `tile_px` px.

        class Hero(Player):
            body = Body(24, 32)
            behaviours = modern(dash=None)

    A held jump clears three tiles. `dash` is the action that dashes, and None leaves that move out.
    A tile size that is not above 0 raises `GameError`.
    """
    if not 0 < tile_px < math.inf:
        raise GameError(f"a tile must be more than 0 px wide, not {tile_px!r}")
    px = tile_px / 8  # the figures below are for 8 px tiles
    return (
        Run(90 * px, acceleration=1000 * px, braking=1000 * px, drag=400 * px, air_control=0.65),
        Fall(900 * px, max_speed=160 * px),
        Jump(105 * px, coyote=_COYOTE_SECONDS, buffer=0.1),
        Sustain(0.2),
        Hang(below=40 * px),
        FastFall(240 * px),
        RoundCorners(4 * px),
        KeepMomentum(),
        Bounce(),
        Footing(),
        WallSlide(30 * px),
        WallJump(reach=2 * px, after=_COYOTE_SECONDS),
        WallKick(130 * px, lock=0.16, steers_away=True),
        DropThrough(),
        Climb(45 * px),
        *([Dash(240 * px, 0.15, action=dash)] if dash else []),
    )
