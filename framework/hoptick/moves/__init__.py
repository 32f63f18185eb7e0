"""Ready-made behaviours: running, jumping, climbing, patrolling, walking paths and more.

List them in the `behaviours` of any entity that has a body:

    class Hero(Player):
        body = Body(24, 32)
        behaviours = (Run(200), Jump(height=100, coyote=0.1))

Lengths are in px and speeds in px per second. A duration is in seconds, or is `ticks(n)`.
"""

from hoptick.moves.climbing import Climb, WallJump, WallKick, WallSlide
from hoptick.moves.crates import Pushable
from hoptick.moves.dashing import Dash
from hoptick.moves.enemies import CarefulPatrol, Chase, Invulnerable, Patrol, Stomp
from hoptick.moves.falling import DropThrough, Fall, FastFall, Hang
from hoptick.moves.jumping import (
    AirJumps,
    Bounce,
    Buffer,
    Coyote,
    Footing,
    Jump,
    KeepMomentum,
    RoundCorners,
    ShortHop,
    Sustain,
)
from hoptick.moves.looks import Lean, Squash
from hoptick.moves.platforms import FollowPath, Shuttle
from hoptick.moves.presets import Move, modern
from hoptick.moves.running import EasedRun, Run, left_wins
from hoptick.moves.state import Motion, Takeoff, motion, override_while
from hoptick.moves.top_down import EightWay, GridWalk, walk_path, walk_to
from hoptick.waits import weak_override

__all__ = [
    "AirJumps",
    "Bounce",
    "Buffer",
    "CarefulPatrol",
    "Chase",
    "Climb",
    "Coyote",
    "Dash",
    "DropThrough",
    "EasedRun",
    "EightWay",
    "Fall",
    "FastFall",
    "FollowPath",
    "Footing",
    "GridWalk",
    "Hang",
    "Invulnerable",
    "Jump",
    "KeepMomentum",
    "Lean",
    "Motion",
    "Move",
    "Patrol",
    "Pushable",
    "RoundCorners",
    "Run",
    "ShortHop",
    "Shuttle",
    "Squash",
    "Stomp",
    "Sustain",
    "Takeoff",
    "WallJump",
    "WallKick",
    "WallSlide",
    "left_wins",
    "modern",
    "motion",
    "override_while",
    "walk_path",
    "walk_to",
    "weak_override",
]
