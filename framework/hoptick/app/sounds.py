"""Collects the sounds of a world, whenever they were played."""

from hoptick.scene import Scene, Sound


class SoundReader:
    """Returns each sound of a scene once, provided that `take` is called after every tick.

    A scene starts a new list of sounds with each tick. Sounds played between two ticks join the old
    list, so the reader keeps that list until it has read it to the end.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene, self._list = scene, scene.sounds
        self._read = len(self._list) if scene._scheduler.tick else 0

    def take(self) -> list[Sound]:
        """The sounds that were played since the last call, or since the level began to load."""
        new = self._list[self._read :]
        if self._scene.sounds is not self._list:
            self._list = self._scene.sounds
            new += self._list
        self._read = len(self._list)
        return new
