"""The state of boxes as bytes to hash. Each box keeps its bytes until they are out of date."""

from __future__ import annotations

import struct
from typing import Final

from hoptick.physics.kernel.boxes import BLOCKED, HANGING, Box

_pack: Final = struct.Struct("<5d").pack
_pack_numbers: Final = struct.Struct("<14d").pack


def motions(boxes: list[Box]) -> bytes:
    """Positions, velocities and contacts. Recordings of every version rely on these bytes."""
    for box in boxes:
        if (
            box.cx != box.packed_x
            or box.cy != box.packed_y
            or box.vx != box.packed_vx
            or box.vy != box.packed_vy
            or box.contacts != box.packed_contacts
        ):
            box.packed_x = x = box.cx + 0.0  # which turns -0.0 into 0.0
            box.packed_y = y = box.cy + 0.0
            box.packed_vx = vx = box.vx + 0.0
            box.packed_vy = vy = box.vy + 0.0
            box.packed_contacts = box.contacts
            box.packed = _pack(x, y, vx, vy, box.contacts & ~(HANGING | BLOCKED))
    return b"".join([box.packed for box in boxes])


def settings(boxes: list[Box]) -> bytes:
    """Sizes, settings, and all else that decides how the boxes will move."""
    for box in boxes:
        # These fields have no setter that could mark the bytes as out of date.
        plain = (
            box.max_fall,
            box.step,
            box.corner,
            box._gravity_factor,
            box._fall_limit,
            box.floor_vx,
            box.floor_vy,
        )
        if box.settings_changed or plain != box.packed_from:
            box.settings_changed, box.packed_from = False, plain
            box.packed_settings = _pack_settings(box)
    return b"".join([box.packed_settings for box in boxes])


def _pack_settings(box: Box) -> bytes:
    surface = box.material
    numbers: list[float] = [box.hw, box.hh, box.pull, box.pull_scale, box.down]
    numbers += [float(surface.jump), float(surface.bounce), *box.packed_from]
    ride = -1 if box.ride is None else box.ride.order
    ignored = sorted(box.passes), sorted([each.__name__ for each in box.passes_classes])
    rest = box.stops, box.ejects, ride, box.stays, box.label, surface.name, ignored
    return _pack_numbers(*[each + 0.0 for each in numbers]) + ascii(rest).encode()
