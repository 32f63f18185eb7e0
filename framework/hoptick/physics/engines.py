"""The interface through which a space moves its bodies, and the box physics that is behind it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hoptick.physics.blocks import Point, Rect
from hoptick.physics.kernel import digests, stepping
from hoptick.physics.kernel.boxes import BODY, PLATFORM, SENSOR, Box
from hoptick.physics.kernel.platforms import move_platforms
from hoptick.physics.kernel.stepping import Changes
from hoptick.physics.mistakes import check_speeds

if TYPE_CHECKING:
    from hoptick.physics.space import Space


class Engine:
    """What moves one family of bodies. A space makes one when the first of them joins it.

    The space itself keeps all that the families share: terrain, touches, zones, queries and waits.
    """

    roles: tuple[int, ...] = ()
    """The roles of the bodies that it moves."""

    def __init__(self, space: Space) -> None:
        self.space = space

    def body_changed(self, body: Box) -> None:
        """Any body has joined the space or left it, or has a new shape or new settings."""

    def terrain_changed(self, rect: Rect) -> None:
        """The terrain has changed within a rectangle."""

    def move(self, dt: float, crushed: list[Box]) -> None:
        """Move its bodies by one step. The newest engine goes first, and the box physics last."""

    def find_contacts(self, boxes: list[Box] | None, dt: float, changes: Changes) -> None:
        """Update the contacts of these boxes, or of all after a step. The oldest goes first."""

    def joint_ends(self) -> list[tuple[Point, Point]]:
        """Return the two ends of each of its joints, for the inspector to draw."""
        return []

    def digest(self, boxes: list[Box], of_settings: bool) -> bytes:
        """Return the motion or the settings of some of its bodies, as bytes to hash."""
        raise NotImplementedError


class BoxEngine(Engine):
    """Moves bodies, sensors and platforms with the kernel."""

    roles = (BODY, SENSOR, PLATFORM)

    def __init__(self, space: Space) -> None:
        super().__init__(space)
        self._settings = digests.JoinedSettings()

    def move(self, dt: float, crushed: list[Box]) -> None:
        space, broadphase = self.space, self.space._broadphase
        self._changes: Changes = []
        try:
            starts = move_platforms(broadphase, space._going(PLATFORM), dt, crushed)
            stepping.move_bodies(broadphase, space._going(BODY), dt, starts, self._changes)
            stepping.move_sensors(broadphase, space._going(SENSOR), dt)
        except TypeError:
            check_speeds(space._bodies)
            raise
        for box, start in starts.items():
            box._previous_x, box._previous_y = start
            broadphase.track_start(box)

    def find_contacts(self, boxes: list[Box] | None, dt: float, changes: Changes) -> None:
        broadphase = self.space._broadphase
        if boxes is None:
            changes += self._changes
            stepping.update_stale_contacts(broadphase, dt, changes)
            return
        for box in boxes:
            if box._role in (BODY, PLATFORM):
                stepping.update_contacts(broadphase, box, dt, changes)

    def digest(self, boxes: list[Box], of_settings: bool) -> bytes:
        try:
            if not of_settings:
                return digests.motions(boxes)
            return digests.settings(boxes[0]) if len(boxes) == 1 else self._settings.read(boxes)
        except TypeError:
            check_speeds(self.space._bodies)
            raise
