"""A player's start point, which spawns their hero and respawns it when it dies."""

from __future__ import annotations

from hoptick.errors import GameError, MistakeError
from hoptick.physics import Body
from hoptick.scene import Rectangle
from hoptick.scene.attributes import RENAME
from hoptick.waits import Condition, after_physics, condition
from hoptick.waits.conditions import Derived
from hoptick.waits.time import span
from hoptick.world.core.entity import Entity, end_entity
from hoptick.world.core.world import World

_PLAIN_HERO_COLOR = "#ff6b6b"


async def play(start: Player) -> None:
    """Keep a hero alive for this start's player."""
    world = start.world
    if any(other._id < start._id for other in _starts_of(start.player, world)):
        if (player := _player_with_no_start(start)) is None:
            end_entity(start)
            return
        start.player = player
        await world.controls(player).joined
    while True:
        hero = start.spawn_hero()
        await after_physics()  # Otherwise a start in a deadly zone would respawn for ever.
        await _death_of(hero)
        end_entity(hero)
        world.deaths += 1
        if world._limits_lives:
            world.lives.value = max(world.lives.value - 1, 0)
        world.died.emit(hero)
        await _next_life(world)


async def _next_life(world: World) -> None:
    """Wait until there is a life to use, and for the respawn delay."""
    if world._limits_lives and not world.lives:
        heroes = [start._hero for start in world.find_all(Player)]
        world._game_over.set(all(hero is None or hero._has_ended for hero in heroes))
    if world.respawn_delay:
        await span(world.respawn_delay)
    if world._limits_lives:
        await (world.lives > 0)
        world._game_over.set(False)


def _death_of(hero: Entity) -> Condition:
    """Return the condition on which a hero dies."""
    world = hero.world

    def has_fallen() -> bool:
        y = hero._anchor._y
        if y <= world.upper_death_line and isinstance(hero._anchor, Body):
            return hero.body.gravity_direction < 0 and not world._places.catches(hero)
        return y >= world.death_line and not world._places.catches(hero)

    gone = hero.ended | condition(has_fallen, "a fall")
    if not isinstance(hero._anchor, Body):
        return gone
    deadly, spared = hero.body.in_zone("deadly"), hero._is_invulnerable
    hurt = Derived(lambda: deadly and not spared.value, "{}", deadly, spared)
    # This is `gone | hurt`, without the nested calls that would be made twice on every tick.
    return Derived(lambda: hero._has_ended or has_fallen() or hurt, "{} or {}", gone, hurt)


async def join_player(first: Player, player: int) -> None:
    """Give a player who joins a start at the first player's, unless the map has one for them."""
    await first.world.controls(player).joined
    if not _starts_of(player, first.world):
        first.spawn(Player(player))


def _starts_of(player: int, world: World) -> list[Player]:
    return [start for start in world.find_all(Player) if start.player == player]


def _player_with_no_start(spare: Player) -> int | None:
    """Choose a player for a start whose own player has one already, or None if all have one."""
    for player in range(spare.world.players):
        if not _starts_of(player, spare.world):
            return player
    if spare.world.tick:
        raise MistakeError(
            f"player {spare.player} has a start already: move that one, as in "
            "`world.find(Player).x = 64`, or end it first"
        )
    return None


class Player(Entity):
    """A player's start point. It spawns their hero, and spawns a new one after each death.

    The mark `P` in a text level makes one. The hero's feet start at its position, so a checkpoint
    only has to move it:

        start = world.find(Player)
        start.x, start.y = flag.body.feet

    A hero dies when it is ended, reaches `world.death_line` or enters a "deadly" zone.

    `player` is the player's number, from 0, and each player has one start. A second start for the
    same player goes to the next player who has none. If there is no such player, it is dropped
    while the level loads, and raises `GameError` later on.
    """

    behaviours = (play,)
    """The one behaviour of a start, which spawns a hero and replaces it whenever it dies."""
    _hero: Entity | None = None

    def __init__(self, player: int = 0) -> None:
        self.player = player

    def setup(self) -> None:
        """Let the other players join at this start, if it is the first player's."""
        self.world._places.add_start(self)
        if self.player == 0:
            for player in range(1, self.world.players):
                self.start(join_player(self, player))

    def spawn_hero(self) -> Entity:
        """Spawn a hero here and return it. Raise `GameError` if the game has no heroes.

        A hero that has no visuals is drawn as a plain rectangle.
        """
        if self.world.hero_type is None:
            raise GameError("the level has a start but no hero: give the Game its `heroes`")
        hero = self.world.hero_type()
        if not isinstance(hero, Entity):
            raise MistakeError(f"a hero must be a subclass of Entity, and {hero!r} is not")
        if not isinstance(hero.player, int):
            raise MistakeError(f"{hero}: `player` is the number of a hero's player. {RENAME}")
        vars(hero)["player"] = self.player
        if self.player == 0:
            self.world._places.begin_life(self)
        elif self.world._rooms is not None and self.world.tick:
            self.world._rooms.place_other_start(self)
        self.spawn(hero, feet=(self.x, self.y))
        self._hero = hero
        if not hero._visuals:
            hero._show_visual(Rectangle(color=_PLAIN_HERO_COLOR, radius=4))
        if self.player == 0:
            self.world.hero = hero
        return hero
