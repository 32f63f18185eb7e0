"""Finds the entity in which two runs diverge, from eight recorded bytes a tick.

The bytes are two sums modulo a prime: the sum of the entities' checksums, and the sum of each
checksum times its entity's id. If exactly one entity differs, the change in the second sum divided
by the change in the first is that entity's id.
"""

import struct

from hoptick.world import HASH_VERSION, World

CHECKSUM_BYTES = 8
_PRIME = 2**31 - 1
_SUMS = struct.Struct("<II")


def checksums(world: World, version: int = HASH_VERSION) -> bytes:
    """Return the two sums for the current tick, as a recording stores them."""
    total = weighted = 0
    for number, checksum in world._hasher.checksums(version):
        total += checksum
        weighted += checksum * number
    return _SUMS.pack(total % _PRIME, weighted % _PRIME)


def diverged_entity(world: World, expected: bytes, version: int = HASH_VERSION) -> str | None:
    """Name the entity in which `world` differs from the one whose checksums were `expected`.

    Returns None if that cannot be told, as when several entities differ.
    """
    total, weighted = _SUMS.unpack(checksums(world, version))
    expected_total, expected_weighted = _SUMS.unpack(expected)
    total, weighted = (total - expected_total) % _PRIME, (weighted - expected_weighted) % _PRIME
    if not total:
        # The checksums of version 1 leave out contacts, so there an entity may still differ.
        agree = version > 1 and not weighted
        return "the world's own state, such as `world.random` or a property" if agree else None
    number = weighted * pow(total, -1, _PRIME) % _PRIME
    if entity := world.entities.get(number):
        return str(entity)
    return f"entity #{number}, which is missing" if 0 < number <= world._spawn_count + 1 else None
