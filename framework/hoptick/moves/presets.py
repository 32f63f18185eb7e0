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

_COYOTE_SECONDS = 0.1


def modern(tile_px: float = 32, *, dash: str | None = "dash") -> tuple[Move, ...]:
    """All the moves of a present-day platformer hero, scaled to tiles of this size.

    A held jump clears three tiles. `dash` names that move's action; None leaves it out.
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
