"""The state of boxes as bytes to hash. Each box keeps its bytes until they are out of date."""

from __future__ import annotations

import struct
from typing import Any, Final

from hoptick.physics.kernel.boxes import BLOCKED, HANGING, Box

_pack: Final = struct.Struct("<5d").pack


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
        values: Any = (
            box.hw,
            box.hh,
            box.pull,
            box.pull_scale,
            box.down,
            box._gravity_factor,
            box._fall_limit,
            box.max_fall,
            box.step,
            box.corner,
            box.floor_vx,
            box.floor_vy,
            box.stops,
            box.ejects,
            box.dropped is None,
            -1 if box.ride is None else box.ride.order,
            box.stays,
            box.label,
            box.passes,
            box.passes_classes,
            box.material,
        )
        if values != box.packed_from:
            box.packed_from = values
            box.packed_settings = _pack_settings(box, values[:-4])
    return b"".join([box.packed_settings for box in boxes])


def _pack_settings(box: Box, numbers: Any) -> bytes:
    surface = box.material
    floats = [each + 0.0 for each in (*numbers, surface.jump, surface.bounce)]
    classes = [each.__name__ for each in box.passes_classes]
    names = [box.label, surface.name, sorted(box.passes), sorted(classes)]
    return struct.pack(f"<{len(floats)}d", *floats) + ascii(names).encode()
