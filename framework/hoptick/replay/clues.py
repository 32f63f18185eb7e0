"""Eight bytes a tick from which to tell which one entity differs between two runs.

They are two sums modulo a prime: of each entity's checksum, and of that times its id. If one
entity differs, the second sum's change divided by the first's is that entity's id.
"""

import struct
import zlib

from hoptick.physics import Body
from hoptick.world import World
from hoptick.world.hashing import plain

CLUE_BYTES = 8
_PRIME = 2**31 - 1
_SUMS = struct.Struct("<II")
_MOTION = struct.Struct("<dddd")


def clue(world: World) -> bytes:
    total = weighted = 0
    pack, properties_of = _MOTION.pack, world.hashed.get
    for number, entity in world.entities.items():
        at = entity._anchor
        if isinstance(at, Body):  # adding 0.0 turns -0.0 into 0.0
            motion = pack(at.cx + 0.0, at.cy + 0.0, at.vx + 0.0, at.vy + 0.0)
        else:
            motion = pack(at.x + 0.0, at.y + 0.0, 0.0, 0.0)
        values = b"[]"
        if properties := properties_of(number):
            values = ascii([plain(each.value) for each in properties]).encode()
        checksum = zlib.crc32(motion + values)
        total += checksum
        weighted += checksum * number
    return _SUMS.pack(total % _PRIME, weighted % _PRIME)


def culprit(world: World, expected: bytes) -> str | None:
    """The entity by which `world` differs from the one that gave the clue, if it is only one."""
    total, weighted = (
        (a - b) % _PRIME
        for a, b in zip(_SUMS.unpack(clue(world)), _SUMS.unpack(expected), strict=True)
    )
    if not total:
        return None
    number = weighted * pow(total, -1, _PRIME) % _PRIME
    if entity := world.entities.get(number):
        return str(entity)
    return f"entity #{number}, which is missing" if 0 < number <= world.spawned + 1 else None
