"""Where a map object becomes an entity.

`classify.py` has already chosen the class for each object. Here that class is called, with the
object's custom properties as arguments, and the new entity is spawned where the object was.
"""

from collections.abc import Sequence
from typing import Any

from hoptick.errors import GameError, callable_name
from hoptick.levels import Box, Map, MapObject, Point, limits
from hoptick.levels.files import LevelFileError, as_game_error, error_context
from hoptick.levels.shapes import bounding_box, corners, rotate_and_move
from hoptick.physics import Body
from hoptick.scene import Sprite
from hoptick.world.core.entity import Entity, placing_origin
from hoptick.world.core.world import World
from hoptick.world.loading.arguments import EMPTY
from hoptick.world.loading.classify import Spawn
from hoptick.world.loading.names import describe_object
from hoptick.world.loading.values import Converter
from hoptick.world.rules.camera_zone import CameraZone
from hoptick.world.rules.player import Player


class Spawner:
    """Makes and spawns the entities of one map.

    Each entity is made once: when its turn comes, or earlier if another's property refers to it.
    """

    def __init__(self, world: World, tilemap: Map, spawns: Sequence[Spawn], room: str = "") -> None:
        self._world, self._map, self._room = world, tilemap, room
        self._corner = tilemap.world_position if room else Point(0, 0)
        keys = set(world._journey.gone)
        gone = {id(each.object) for each in spawns if keys and self._key_of(each) in keys}
        self._spawns = [each for each in spawns if id(each.object) not in gone]
        self._where = tilemap.source or tilemap.name
        self._by_object = {id(each.object): each for each in spawns}
        self._made: dict[int, Entity | None] = {}
        self._being_made: set[int] = set()
        self._binder = Converter(tilemap, self._entity_of, lambda obj: id(obj) in gone).binder

    def spawn_all(self) -> None:
        """Spawn the entities in the order that the map lists their objects."""
        for spawn in self._spawns:
            entity = self._entity_of(spawn.object)
            if entity is not None and not entity._id:
                self._place(entity, spawn)

    def _key_of(self, spawn: Spawn) -> str:
        """Return an entity's name in a `Journey`, which stays the same when its map is edited."""
        obj = spawn.object
        if isinstance(obj.id, str):  # LDtk's ids are unique everywhere.
            return obj.id
        x, y = obj.position.x - self._corner.x, obj.position.y - self._corner.y
        own = obj.id or f"{spawn.layer.name} at {x:.12g},{y:.12g}"
        return f"{self._world.name}/{self._room}/{own}"

    def _entity_of(self, obj: MapObject) -> Entity | None:
        """Return an object's entity, making it if need be, or None if the object becomes none."""
        key = id(obj)
        if key in self._being_made:
            raise self._reference_error(obj, "go in a circle")
        if len(self._being_made) > limits.MAX_NESTING:
            raise self._reference_error(obj, f"make a chain of more than {limits.MAX_NESTING}")
        if key not in self._made and (spawn := self._by_object.get(key)):
            self._being_made.add(key)
            self._made[key] = self._make_entity(spawn)
            self._being_made.remove(key)
        return self._made.get(key)

    def _reference_error(self, obj: MapObject, how: str) -> GameError:
        advice = "give such a parameter the type MapObject"
        return GameError(
            f"{self._where}: {describe_object(obj)}: references to entities {how}; {advice}"
        )

    def _make_entity(self, spawn: Spawn) -> Entity | None:
        """Call the legend's class or function, with the object's properties as its arguments."""
        if spawn.match.is_usual:  # The map's properties were not meant for a built-in class.
            return CameraZone(spawn.object) if spawn.make is CameraZone else spawn.make()
        obj = spawn.object

        def supply(hint: Any) -> object:
            if hint in (Sprite, "Sprite") and obj.tile:
                return Sprite(obj.tile, angle=obj.rotation)
            if hint in (type(self._world), "World"):
                return self._world
            return obj if hint in (MapObject, "MapObject") else EMPTY

        with as_game_error(self._where), error_context(describe_object(obj)):
            made = spawn.make(**self._binder.bind(spawn.make, obj.properties, supply))
            if made is not None and not isinstance(made, Entity):
                raise LevelFileError(
                    f"{callable_name(spawn.make)} must give an Entity or None, not {made!r}"
                )
        return made

    def _place(self, entity: Entity, spawn: Spawn) -> None:
        """Spawn an entity so that its `origin` lies on the same point of its object's box."""
        obj, anchor = spawn.object, entity._anchor
        across, down = placing_origin(entity)
        box = obj.bounds
        if isinstance(anchor, Body):  # A body that has no size takes that of its object.
            anchor.width = anchor.width or box.width or self._map.tile_width
            anchor.height = anchor.height or box.height or self._map.tile_height
        x = box.left + box.width * across + anchor.width * (0.5 - across)
        y = box.top + box.height * down + anchor.height * (0.5 - down)
        vars(entity)["_map_key"] = self._key_of(spawn)
        self._world.spawn(entity, (x, y))
        # An entity that shows nothing of its own keeps the picture that it had in the editor.
        needs_picture = not (entity._visuals or spawn.match.is_usual or isinstance(entity, Player))
        if needs_picture and obj.tile and obj.visible:
            centre = _centre_of_picture(obj, obj.tile.box(obj.size.y))
            entity.sprite = Sprite(
                obj.tile,
                x=centre.x - x,
                y=centre.y - y,
                angle=obj.rotation,
                alpha=obj.opacity,
            )


def _centre_of_picture(obj: MapObject, box: Box) -> Point:
    return bounding_box(rotate_and_move(corners(box), obj.points[0], obj.rotation)).centre
