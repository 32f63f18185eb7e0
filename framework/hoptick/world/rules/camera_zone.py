"""A rectangle of a map that the camera keeps within."""

from hoptick.levels import MapObject
from hoptick.world.core.entity import Entity


class CameraZone(Entity):
    """What an object with the usual name "camera zone" becomes. It may have a `zoom` property."""

    def __init__(self, area: MapObject) -> None:
        self._area = area

    async def _confine_camera(self) -> None:
        box = self._area.bounds
        if box.width and box.height:  # A point or a line of that name has no inside.
            properties = {name.casefold(): value for name, value in self._area.properties.items()}
            zoom = properties.get("zoom")
            with self.world.camera.zone(box, zoom=zoom or None):  # type: ignore[arg-type]
                await self.ended

    behaviours = (_confine_camera,)
