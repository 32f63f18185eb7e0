"""Removes enemies and platforms that leave the level, and respawns them when a hero dies."""

from __future__ import annotations

from math import inf

from hoptick import Entity


async def end_outside(thing: Entity) -> None:
    """End a thing that falls below the death line, or leaves by a side or the top of the map."""
    body, area = thing.body, thing.world.map
    gone = body.in_area(-inf, thing.world.death_line + body.height / 2, inf, inf)
    if area is not None:
        gone |= ~body.in_area(area.left, area.top, area.left + area.width, inf)
    await gone
    thing.end()


async def respawn(home: Home) -> None:
    while True:
        thing = home.kind()
        origin_x, origin_y = thing.origin
        x = home.x + thing.body.width * (0.5 - origin_x)
        y = home.y + thing.body.height * (0.5 - origin_y)
        home.spawn(thing, (x, y))
        await home.world.died
        thing.end()


class Home(Entity):
    """The spawn point of a thing. Whenever a hero dies, a new thing replaces the old one."""

    behaviours = (respawn,)

    def __init__(self, kind: type[Entity]) -> None:
        self.kind = kind
        self.origin = kind.origin
