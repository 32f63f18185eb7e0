"""Leaving the level, and coming back when it restarts."""

from __future__ import annotations

from hoptick import Entity, condition


async def end_outside(thing: Entity) -> None:
    """End once it is as low as a hero would die, or wholly past a side or the top of the map."""
    world, body = thing.world, thing.body

    def outside() -> bool:
        if body.y >= world.death_line:
            return True
        area = world.map
        return area is not None and (
            body.right < area.left or body.left > area.left + area.width or body.bottom < area.top
        )

    await condition(outside)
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
