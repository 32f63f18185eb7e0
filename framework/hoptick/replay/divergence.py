"""Eight bytes a tick from which to tell which one entity differs between two runs.

They are two sums modulo a prime: of each entity's checksum, and of that times its id. If one
entity differs, the second sum's change divided by the first's is that entity's id.
"""

import struct

from hoptick.world import World
from hoptick.world.core.hashing import VERSION

CHECKSUM_BYTES = 8
_PRIME = 2**31 - 1
_SUMS = struct.Struct("<II")


def checksums(world: World, version: int = VERSION) -> bytes:
    total = weighted = 0
    for number, checksum in world._hasher.checksums(version):
        total += checksum
        weighted += checksum * number
    return _SUMS.pack(total % _PRIME, weighted % _PRIME)


def diverged_entity(world: World, expected: bytes, version: int = VERSION) -> str | None:
    """The entity by which `world` differs from the one that gave the clue, if it is only one."""
    total, weighted = (
        (a - b) % _PRIME
        for a, b in zip(
            _SUMS.unpack(checksums(world, version)), _SUMS.unpack(expected), strict=True
        )
    )
    if not total:
        agree = version > 1 and not weighted  # Version 1 has no contacts in its clues.
        return "the world's own state, such as `world.random` or a property" if agree else None
    number = weighted * pow(total, -1, _PRIME) % _PRIME
    if entity := world.entities.get(number):
        return str(entity)
    return f"entity #{number}, which is missing" if 0 < number <= world._spawn_count + 1 else None
