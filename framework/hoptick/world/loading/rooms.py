"""Taking the hero from room to room, and starting and ending each room's entities."""

import math

from hoptick.levels import MapObject, Room
from hoptick.physics import Body
from hoptick.scheduler import running
from hoptick.world.core.entity import Entity, end_entity
from hoptick.world.core.places import Places, put_feet
from hoptick.world.core.world import World
from hoptick.world.loading import names
from hoptick.world.loading.layers import frame_map, zoom_to
from hoptick.world.loading.playable import give_a_start, notes_on, scale_of
from hoptick.world.loading.room_maps import RoomMaps
from hoptick.world.loading.room_terrain import RoomTerrain, edges, plane_of
from hoptick.world.loading.spawning import Spawner
from hoptick.world.rules.player import Player
from hoptick.world.tiles.terrain import Section
from hoptick.world.tiles.tile import Tile

_STICKY_PX = 2  # The hero's centre must be this far out of its room to leave it.


class Rooms(Places):
    """The rooms of one world. The first player's hero decides which is the present one."""

    room: Room

    def __init__(self, world: World, maps: RoomMaps) -> None:
        super().__init__(world)
        self.rooms, self._maps = maps.rooms, maps
        self._terrain = RoomTerrain(world, maps)
        self.next: Room | None = None
        """The room that a door or a new life leads to, until it is entered."""
        self._is_spawning = False
        self._behind: list[Section] = []  # the rooms that the camera is sliding away from

    def build(self) -> None:
        """Lay the first room, and spawn the starts and that room's entities."""
        world, maps, home = self.world, self._maps, self._maps.home
        world.rooms = dict(self.rooms)
        world._places = world._rooms = self
        # Reading every room would take too long, so list whatever a room could have.
        meanings = (*maps.legend.values(), *names.USUAL.values())
        world.terrain.update(each.role for each in meanings if isinstance(each, Tile) and each.role)
        self._start_room = maps.rooms[home.map.name]
        checkpoint = self.checkpoint()
        first = (checkpoint and checkpoint[1]) or maps.chosen or self._start_room
        self._show(first)
        world.camera.bounds = edges(first)
        frame_map(world, home.map, grow=False)
        starts = [*filter(maps.is_start, home.spawns), *home.spare_starts[: world.players - 1]]
        Spawner(world, home.map, starts).spawn_all()
        is_elsewhere, notes = first is not self._start_room, []
        if (is_elsewhere and not checkpoint) or maps.is_foreign:
            notes = give_a_start(world, self._terrain.load(first).classified, anew=is_elsewhere)
        if maps.is_foreign:
            zoom_to(world, home.map, scale_of(home), grow=False)
            world.notes = notes_on(home, notes)
        self._start_room = first
        self._spawn()

    def begin(self) -> None:
        """Announce the first room, once the behaviours of the level's `setup` are waiting."""
        if self.next is not None and self.next is not self.room:
            self.follow()
        else:
            self.next = None
            self._announce()

    def adopt(self, entity: Entity, parent: Entity | None) -> None:
        """Note whether a new entity belongs to the room: it does if whatever spawns it does."""
        fiber = running()
        owner = parent or (fiber and getattr(fiber.label, "owner", None))
        if (parent is None and self._is_spawning) or getattr(owner, "_is_of_a_room", False):
            vars(entity)["_is_of_a_room"] = not isinstance(entity, Player)

    def follow(self) -> None:
        """Enter the room that the hero has been sent to, or has moved into."""
        hero = self.world._hero
        if self._behind and not self.world.camera._is_sliding:
            self._hide_behind()
        if self.next is not None:
            room, self.next = self.next, None
            self._enter(room, cut=True)
        elif hero is not None and not hero._has_ended:
            x, y = hero._anchor._x, hero._anchor._y
            left, top, right, bottom = self._sticky
            is_out = not (left <= x <= right and top <= y <= bottom)
            if is_out and (found := self._terrain.rooms_in(x, y, x, y)):
                touching = self._terrain.rooms_in(*self._sticky)
                self._enter(found[0], cut=not any(each is found[0] for each in touching))
            elif self.world.players > 1 and not is_out:
                self._bring_back_strays(hero)

    def _bring_back_strays(self, first: Entity) -> None:
        """Return the other heroes that have gone into another room, where nothing is drawn."""
        left, top, right, bottom = self._sticky
        for start in self.starts:
            hero = start._hero if isinstance(start, Player) else None
            if hero is not None and not hero._has_ended:
                x, y = hero.x, hero.y
                is_out = not (left <= x <= right and top <= y <= bottom)
                if is_out and self._terrain.rooms_in(x, y, x, y):
                    put_feet(hero, first._anchor.feet)

    def room_for(self, feet: tuple[float, float], likely: Room | None) -> Room:
        x, y = feet[0], feet[1] - 1
        likely = likely or self.room
        holding = [
            room
            for room in self.rooms.values()
            if (box := room.bounds).left <= x < box.left + box.width
            and box.top <= y < box.top + box.height
        ]
        plane = plane_of(likely)
        return max(holding, key=lambda it: (it is likely, plane_of(it) == plane), default=likely)

    def prepare_for(self, feet: tuple[float, float], room: Room | None) -> None:
        room = room or self.room_for(feet, None)
        self._terrain.use_plane_of(room)
        if room is not self.room or self.next is not None:
            self.next = room

    def move_starts(self, feet: tuple[float, float], room: Room | None) -> None:
        self._start_room = room or self.room_for(feet, None)
        super().move_starts(feet, room)

    def begin_life(self, start: Entity) -> None:
        self.next = self.room_for((start.x, start.y), self._start_room)
        self._terrain.use_plane_of(self.next)

    def place_other_start(self, start: Entity) -> None:
        """Move another player's start to the first hero, unless it is in the present room."""
        hero = self.world._hero
        if hero is not None and self.room_for((start.x, start.y), None) is not self.room:
            start.x, start.y = hero._anchor.feet

    def catches(self, hero: Entity) -> bool:
        x, y, body = hero.x, hero.y, hero._anchor
        if self._terrain.rooms_in(x, y, x, y):
            return True
        if not isinstance(body, Body) or body.standing:  # It has landed on a room's roof.
            return False
        top, bottom = sorted((y, math.inf * body.gravity_direction))
        return bool(self._terrain.rooms_in(x, top, x, bottom))

    def objects_in(self, room: Room | None) -> list[MapObject]:
        classified = self._terrain.load(room or self.room).classified
        return [*(spawn.object for spawn in classified.spawns), *classified.map.objects]

    def _enter(self, room: Room, *, cut: bool) -> None:
        world, old = self.world, self.room
        for _ in range(2):  # The second round ends what the cleanup of the first has spawned.
            for entity in list(world.entities.values()):
                if vars(entity).get("_is_of_a_room") and entity is not world._hero:
                    end_entity(entity)
            world.settle()
        heroes = self._gather_heroes(room)
        spared = [(it.left, it.top, it.right, it.bottom) for it in heroes if isinstance(it, Body)]
        left = self._terrain.load(old)
        for layer in left.layers:
            world._tiles.reset(layer, spared)
        self._behind.append(left.section)
        self._show(room)
        if plane_of(old) != plane_of(room):
            world.space.changed(-math.inf, -math.inf, math.inf, math.inf)
        for camera in (view.camera for view in world.scene._views):
            if cut:
                camera.bounds = edges(room)
                camera.cut()
            else:
                camera._cross(edges(room))
        if cut or not world.camera._is_sliding:
            self._hide_behind()
        self._terrain.drop_far_from(room)
        self._spawn()
        self._announce()

    def _gather_heroes(self, room: Room) -> list[object]:
        """Bring along the other players' heroes, and return the anchors of all the heroes."""
        first = self.world._hero
        if first is None:
            return []
        others = [start._hero for start in self.world.find_all(Player) if start.player]
        living = [hero for hero in others if hero is not None and not hero._has_ended]
        for hero in living:
            if room not in self._terrain.rooms_in(hero.x, hero.y, hero.x, hero.y):
                put_feet(hero, first._anchor.feet)
        return [hero._anchor for hero in (first, *living)]

    def _show(self, room: Room) -> None:
        world, (_, top, _, bottom) = self.world, edges(room)
        self.room = vars(world)["room"] = room
        self._sticky = edges(room, _STICKY_PX)
        self._terrain.use_plane_of(room)
        classified, section, _ = self._terrain.load(room)
        world.map, tile_px = classified.map, classified.map.tile_height
        if not world.space.top_down:
            world.death_line, world.upper_death_line = bottom + tile_px, top - tile_px
        section.set_shown(True)

    def _hide_behind(self) -> None:
        present = self._terrain.load(self.room).section
        for section in self._behind:
            section.set_shown(section is present)
        self._behind = []

    def _spawn(self) -> None:
        classified = self._terrain.load(self.room).classified
        spawns = [each for each in classified.spawns if not self._maps.is_start(each)]
        self._is_spawning = True
        try:
            Spawner(self.world, classified.map, spawns, self.room.name).spawn_all()
        finally:
            self._is_spawning = False

    def _announce(self) -> None:
        if self.room.name not in (visited := self.world._journey.visited):
            visited.append(self.room.name)
        self.world.settle()
        self.entered.emit(self.room)
        self.world.settle()
