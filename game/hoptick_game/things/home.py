"""Leaving the level, and coming back when it restarts."""

from __future__ import annotations

from math import inf

from hoptick import Entity


async def end_outside(thing: Entity) -> None:
    """End once it is as low as a hero would die, or wholly past a side or the top of the map."""
    body, area = thing.body, thing.world.map
    gone = body.in_area(-inf, thing.world.death_line + body.height / 2, inf, inf)
    if area is not None:
        gone |= ~body.in_area(area.left, area.top, area.left + area.width, inf)
    await gone
    thing.end()


async def restock(home: Home) -> None:
    while True:
        thing = home.kind()
        (across, down), body = thing.origin, thing.body
        home.spawn(
            thing, (home.x + body.width * (0.5 - across), home.y + body.height * (0.5 - down))
        )
        await home.world.died
        thing.end()


class Home(Entity):
    """Where a thing starts. Each death of a hero puts a new one there in place of the old."""

    behaviours = (restock,)

    def __init__(self, kind: type[Entity]) -> None:
        self.kind = kind
        self.origin = kind.origin
