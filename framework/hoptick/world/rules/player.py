"""A player's seat: the loop that spawns their hero, and spawns it again when it dies."""

from __future__ import annotations

from hoptick.errors import GameError, MistakeError
from hoptick.physics import Body
from hoptick.scene import Rectangle
from hoptick.scene.attributes import RENAME
from hoptick.waits import Condition, after_physics, condition
from hoptick.world.core.entity import Entity, end_entity

_PLAIN_HERO_COLOR = "#ff6b6b"


async def play(seat: Player) -> None:
    world = seat.world
    if any(other._id < seat._id for other in _seats_of(seat.player, seat)):
        if (player := _player_with_no_seat(seat)) is None:
            end_entity(seat)
            return
        seat.player = player
        await world.controls(player).joined
    while True:
        hero = seat.spawn_hero()
        await after_physics()  # so that even a deadly start costs a tick
        await death_of(hero)
        end_entity(hero)
        world.deaths += 1
        world.died.emit(hero)


def death_of(hero: Entity) -> Condition:
    world = hero.world

    def has_fallen() -> bool:
        if hero.y <= world.upper_death_line and isinstance(hero._anchor, Body):
            return hero.body.gravity_direction < 0
        return hero.y >= world.death_line

    gone = hero.ended | condition(has_fallen, "a fall")
    return gone | hero.body.in_zone("deadly") if isinstance(hero._anchor, Body) else gone


async def join_player(first: Player, player: int) -> None:
    await first.world.controls(player).joined
    if not _seats_of(player, first):
        first.spawn(Player(player))


def _seats_of(player: int, asker: Player) -> list[Player]:
    return [seat for seat in asker.world.find_all(Player) if seat.player == player]


def _player_with_no_seat(spare: Player) -> int | None:
    """Find whom to give a second start for one player. A level may have more than it needs."""
    for player in range(spare.world.players):
        if not _seats_of(player, spare):
            return player
    if spare.world.tick:
        raise MistakeError(
            f"player {spare.player} has a start already: move that one, as in "
            "`world.find(Player).x = 64`, or end it first"
        )
    return None


class Player(Entity):
    """Stands where its hero's feet start. Move it, and the next life starts there.

    A hero dies when it is ended, reaches `world.death_line` or enters a "deadly" zone.

    Each player has one start. A second one for the same player goes to the next player who has
    none, and is dropped if the level has no more players.
    """

    behaviours = (play,)

    def __init__(self, player: int = 0) -> None:
        self.player = player

    def setup(self) -> None:
        if self.player == 0:
            for player in range(1, self.world.players):
                self.start(join_player(self, player))

    def spawn_hero(self) -> Entity:
        if self.world.hero_type is None:
            raise GameError("the level has a start but no hero: give the Game its `heroes`")
        hero = self.world.hero_type()
        if not isinstance(hero, Entity):
            raise MistakeError(f"a hero must be a subclass of Entity, and {hero!r} is not")
        if not isinstance(hero.player, int):
            raise MistakeError(f"{hero}: `player` is the number of a hero's player. {RENAME}")
        vars(hero)["player"] = self.player
        self.spawn(hero, feet=(self.x, self.y))
        if not hero._visuals:
            hero._show_visual(Rectangle(color=_PLAIN_HERO_COLOR, radius=4))
        if self.player == 0:
            self.world.hero = hero
        return hero
