"""A player's seat: the loop that spawns their hero, and spawns it again when it dies."""

from __future__ import annotations

from hoptick.errors import GameError
from hoptick.physics import Body
from hoptick.scene import Rectangle
from hoptick.waits import Condition, after_physics, condition
from hoptick.world.entity import Entity

_PLAIN_HERO_COLOR = "#ff6b6b"


async def play(seat: Player) -> None:
    world = seat.world
    while True:
        hero = seat.spawn_hero()
        await after_physics()  # so that even a deadly start costs a tick
        await doom(hero)
        hero.end()
        world.deaths += 1
        world.died.emit(hero)


def doom(hero: Entity) -> Condition:
    gone = hero.ended | condition(lambda: hero.y >= hero.world.death_line, "a fall")
    return gone | hero.body.in_zone("deadly") if isinstance(hero._anchor, Body) else gone


async def admit(first: Player, player: int) -> None:
    await first.world.controls(player).joined
    first.spawn(Player(player))


class Player(Entity):
    """Stands where its hero's feet start. Move it, and the next life starts there.

    A hero dies when it is ended, reaches `world.death_line` or enters a "deadly" zone.
    """

    behaviours = (play,)

    def __init__(self, player: int = 0) -> None:
        self.player = player

    def setup(self) -> None:
        if self.player == 0:
            for player in range(1, self.world.players):
                self.start(admit(self, player))

    def spawn_hero(self) -> Entity:
        if self.world.hero_type is None:
            raise GameError("the level has a start but no hero: give the Game its `heroes`")
        hero = self.world.hero_type()
        hero.player = self.player
        self.spawn(hero, feet=(self.x, self.y))
        if not hero.visuals:
            hero.show(Rectangle(color=_PLAIN_HERO_COLOR, radius=4))
        if self.player == 0:
            self.world.hero = hero
        return hero
