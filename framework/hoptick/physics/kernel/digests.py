"""The state of boxes as bytes to hash. Each box keeps its bytes until they are out of date."""

from __future__ import annotations

import struct
from typing import Final

from hoptick.physics.kernel.boxes import BLOCKED, HANGING, Box

_pack: Final = struct.Struct("<5d").pack
_pack_numbers: Final = struct.Struct("<14d").pack


def motions(boxes: list[Box]) -> bytes:
    """Positions, velocities and contacts. Recordings of every version rely on these bytes."""
    parts: list[bytes] = []
    for box in boxes:
        if (
            box._x != box._packed_x
            or box._y != box._packed_y
            or box.vx != box._packed_vx
            or box.vy != box._packed_vy
            or box._contacts != box._packed_contacts
        ):
            box._packed_x = x = box._x + 0.0  # which turns -0.0 into 0.0
            box._packed_y = y = box._y + 0.0
            box._packed_vx = vx = box.vx + 0.0
            box._packed_vy = vy = box.vy + 0.0
            box._packed_contacts = box._contacts
            box._packed = _pack(x, y, vx, vy, box._contacts & ~(HANGING | BLOCKED))
        parts.append(box._packed)
    return b"".join(parts)


def settings(box: Box) -> bytes:
    """Its size, its settings, and all else that decides how it will move."""
    # These fields have no setter that could mark the bytes as out of date.
    plain = box.max_fall, box.step, box.corner, box._fall_limit, box._floor_vx, box._floor_vy
    if box._settings_changed or plain != box._packed_from:
        box._settings_changed, box._packed_from = False, plain
        box._packed_settings = _pack_settings(box)
    return box._packed_settings


class JoinedSettings:
    """The `settings` of many boxes. While none changes, `read` gives the very same object."""

    def __init__(self) -> None:
        self._parts: list[object] = []
        self._whole = b""

    def read(self, boxes: list[Box]) -> bytes:
        has_changed = len(boxes) != len(self._parts)
        if has_changed:
            self._parts = [None] * len(boxes)
        parts = self._parts
        for place, box in enumerate(boxes):
            part: object = settings(box)
            if part is not parts[place]:
                parts[place], has_changed = part, True
        if has_changed:
            self._whole = b"".join([box._packed_settings for box in boxes])
        return self._whole


def _pack_settings(box: Box) -> bytes:
    surface = box._surface
    numbers: list[float] = [
        box._half_width,
        box._half_height,
        box._gravity,
        box._gravity_scale,
        box._gravity_factor,
    ]
    numbers += [box._down, float(surface.jump), float(surface.bounce), *box._packed_from]
    current = -1 if box._carrier is None else box._carrier._order
    ignored = sorted(box._ignores), sorted([each.__name__ for each in box._ignored_classes])
    rest = box._stops, box._pushed_out, current, box._stays, box._category, surface.name, ignored
    packed = _pack_numbers(*[each + 0.0 for each in numbers]) + ascii(rest).encode()
    outline = box._outline
    if outline is not None or box._angle != 0.0 or box._bounce != 0.0:
        extra = [box._angle, box._bounce]
        if outline is not None:
            extra.append(outline.radius)
            extra += [each for part in outline.parts for point in part for each in point]
        packed += struct.pack(f"<{len(extra)}d", *[each + 0.0 for each in extra])
    return packed
