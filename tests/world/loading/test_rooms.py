"""Rooms of text: crossing, what a room's entities do, doors, checkpoints and the journey."""

import gc
import weakref
from dataclasses import dataclass

import pytest

from hoptick import Body, Entity, Game, GameError, Journey, Level, Player, Sensor, Tile, seconds
from hoptick.moves import Fall, Jump, Run
from hoptick.replay import Replay
from hoptick.scene.visual import MapLayer

HALL = """
#.....
#.P.c.
######
"""
CAVE = """
.......#
..c.%.D#
###.####
"""
CELLAR = """
#...#
#D.f#
#####
"""
ROOMS = {"cave": (6, 0, CAVE), "hall": (0, 0, HALL), "cellar": (7, 3, CELLAR)}
CRACKED = Tile()


@dataclass
class Bag(Journey):
    coins: int = 0


class Hero(Entity):
    body = Body(16, 24)
    behaviours = (Run(200), Fall(), Jump(height=48))


class Coin(Entity):
    body = Sensor(8, 8)


class Flag(Entity):
    body = Sensor(8, 8)


class Door(Entity):
    pass


LEGEND = {"c": Coin, "f": Flag, "D": Door, "%": CRACKED}


def game(rooms=ROOMS, legend=(), **options):
    return Game(Level(rooms=rooms, **options), Hero, LEGEND | dict(legend), carry=Bag)


async def walk_to(sim, way, room):
    sim.hold(way)
    await sim.until(sim.world.enters(room))
    sim.release(way)


async def go(sim, *place):
    sim.world.go_to(*place)
    await sim.step(1)


async def test_the_hero_starts_in_the_room_with_the_start_and_crosses_each_way(sim):
    seen = []

    async def watch(world):
        async for room in world.enters():
            seen.append((room.name, world.find_all(Coin) and world.find(Coin).x))

    world = sim.load(game=game(setup=watch))
    hero = world.hero
    await walk_to(sim, "right", "cave")
    assert (world.camera.bounds, sim.run.report()["room"]) == ((192, 0, 448, 96), "cave")
    await walk_to(sim, "left", "hall")
    await go(sim, (304, 64))
    await sim.until(world.enters("cellar"))
    hero.body.vy = -600
    await sim.until(world.enters("cave"))
    assert [name for name, _ in seen] == ["hall", "cave", "hall", "cave", "cellar", "cave"]
    assert dict(seen) == {"hall": 144, "cave": 272, "cellar": []}
    assert world.hero is hero
    assert world.journey.visited == ["hall", "cave", "cellar"]


async def test_a_hero_that_sways_on_an_edge_does_not_flicker(sim):
    world = sim.load(game=game())
    for x in 193, 191, 194, 191:
        world.hero.x = x
        await sim.step(1)
    assert world.journey.visited == ["hall"]


async def test_what_a_room_spawns_ends_with_it_and_cleans_up_first(sim):
    log = []

    async def shoot(nest):
        nest.world.spawn(Flag, (0, 0))
        try:
            await nest.ended
        finally:
            log.append(("cleanup", nest.world.room.name))
            nest.world.spawn(Flag, (0, 0))

    class Nest(Entity):
        behaviours = (shoot,)

        def setup(self):
            log.append(("setup", self.world.room.name))

    async def keep_a_pet(hero):
        hero.world.spawn(Coin, (0, 0))

    world = sim.load(game=game(legend={"c": Nest}))
    world.hero.start(keep_a_pet)
    await walk_to(sim, "right", "cave")
    assert log == [("setup", "hall"), ("cleanup", "hall"), ("setup", "cave")]
    assert (len(world.find_all(Flag)), len(world.find_all(Coin))) == (1, 1)


async def test_a_new_life_enters_its_room_afresh(sim):
    world = sim.load(game=game())
    world.find(Coin).end()
    world.set_tile(16, 16, None)
    world.hero.end()
    assert (await sim.until(world.enters())).name == "hall"
    assert world.find_all(Coin)
    assert world.space.solid_at(16, 16)


@pytest.mark.parametrize(
    ("below", "deaths"),
    [((0, 9, "#....#\n######"), 0), ((0, 9, "######\n######"), 1), ((9, 9, "######"), 1)],
)
async def test_a_fall_kills_unless_it_ends_in_a_room(sim, below, deaths):
    world = sim.load(game=game({"top": (0, 0, ".P.\n#.#"), "below": below}))
    await sim.step(60)
    assert min(world.deaths.value, 1) == deaths
    assert world.room.name == ("top" if deaths else "below")


async def test_what_is_gone_for_good_stays_gone_in_later_visits_and_loads(sim):
    world = sim.load(game=game())
    world.find(Coin).end_for_good()
    world.set_tile(336, 48, None, for_good=True)
    await go(sim, "D", "cave")
    assert world.find_all(Coin)
    await go(sim, "P", "hall")
    assert not world.find_all(Coin)
    assert world.tile_at(336, 48) is None
    moved = {name: (column + 3, row, text) for name, (column, row, text) in ROOMS.items()}
    later = sim.load(game=game(moved), carry=world.carry)
    assert not later.find_all(Coin)
    assert not later.space.solid_at(336 + 96, 48)
    assert sim.load(game=game()).tile_at(336, 48) is CRACKED


async def test_a_changed_tile_lasts_until_the_hero_leaves_its_room(sim):
    world = sim.load(game=game())
    world.set_tile(336, 48, None)
    await walk_to(sim, "right", "cave")
    assert world.tile_at(336, 48) is None
    await walk_to(sim, "left", "hall")
    assert world.tile_at(336, 48) is CRACKED


async def test_a_tile_does_not_come_back_around_the_hero(sim):
    world = sim.load(game=game({"a": (0, 0, "P.%\n###"), "b": (3, 0, "...\n###")}))
    world.set_tile(80, 16, None)
    await walk_to(sim, "right", "b")
    assert world.tile_at(80, 16) is None


async def test_a_checkpoint_is_where_new_lives_and_later_loads_start(sim):
    world = sim.load(game=game())
    await go(sim, "D", "cellar")
    world.set_checkpoint(world.find(Flag))
    feet = world.find(Flag).body.feet
    await go(sim, "P", "hall")
    world.hero.end()
    await sim.until(world.enters("cellar"))
    assert world.hero.body.feet == feet
    later = sim.load(game=game(), carry=world.carry)
    assert (later.room.name, later.hero.body.feet) == ("cellar", feet)
    assert len(later.find_all(Player)) == 1
    lost = Bag(checkpoint=("attic", 0, 0), gone=["a key", "main/hall/marks/x,y"])
    assert sim.load(game=game(), carry=lost).room.name == "hall"


async def test_the_journey_works_without_rooms_and_only_in_its_own_level(sim):
    flat = Game({"one": "P.cf\n####", "two": "P.cf\n####"}, Hero, LEGEND, carry=Bag)
    world = sim.load("one", game=flat)
    world.find(Coin).end_for_good()
    world.set_checkpoint(world.find(Flag))
    world.set_tile(48, 48, None, for_good=True)
    for name, expected in ("one", (112, 0, False)), ("two", (16, 1, True)):
        later = sim.load(name, game=flat, carry=world.carry)
        assert (later.hero.x, len(later.find_all(Coin)), later.space.solid_at(48, 48)) == expected


async def test_a_worlds_own_journey_is_hashed(sim):
    world = sim.load(game=Game("P.cf\n####", Hero, LEGEND))
    before = world.state()
    world.journey.gone.append("a key")
    assert world.state() != before
    world.journey.gone.clear()
    assert world.state() == before


async def test_a_rooms_own_behaviour_can_send_the_hero_away(sim):
    async def send(coin):
        await coin.body.touches(Hero)
        coin.world.go_to("D", room="cellar")
        await seconds(1)

    world = sim.load(game=game(legend={"c": type("Portal", (Coin,), {"behaviours": (send,)})}))
    await walk_to(sim, "right", "cellar")
    assert (world.hero.body.feet, world.journey.visited) == ((272, 160), ["hall", "cellar"])


async def test_a_level_can_start_in_any_room(sim):
    world = sim.load(game=game(part="Cellar"))
    await sim.step(5)
    assert (world.journey.visited, bool(world.hero.body.grounded)) == (["cellar"], True)
    world = sim.load(game=game(setup=lambda world: world.go_to("D", "cave")))
    assert (world.journey.visited, world.hero.x) == (["cave"], 400)


async def test_other_players_come_along(sim):
    world = sim.load(game=game(players=2))
    sim.hold("left", player=1)
    await sim.step(5)
    await walk_to(sim, "right", "cave")
    assert [hero.x > 192 for hero in world.find_all(Hero)] == [True, True]


@pytest.mark.parametrize(("slide", "shown"), [(0, 1), (0.25, 2)])
async def test_both_rooms_are_drawn_while_the_camera_slides(sim, slide, shown):
    world = sim.load(game=game())
    world.camera.slide = slide
    await walk_to(sim, "right", "cave")
    assert sum(isinstance(each, MapLayer) for each in world.scene.visuals) == shown
    await sim.step(20)
    assert sum(isinstance(each, MapLayer) for each in world.scene.visuals) == 1


async def test_a_run_through_unlisted_rooms_replays(sim):
    sim.game = Game(heroes=Hero, legend=LEGEND)
    sim.load(Level(rooms=ROOMS))
    await walk_to(sim, "right", "cellar")
    replay = Replay(sim.stage, sim.game, sim.run.recording)
    replay.finish()
    assert replay.world.state() == sim.world.state()


async def test_rooms_that_are_far_behind_are_let_go(sim):
    rooms = {f"r{n}": (8 * n, 0, f"{'.' if n else 'P'}.c.....\n########") for n in range(9)}
    world = sim.load(game=game(rooms))
    await walk_to(sim, "right", "r1")
    kept = weakref.ref(world.map), weakref.ref(world.find(Coin))
    await walk_to(sim, "right", "r8")
    gc.collect()
    assert [each() for each in kept] == [None, None]


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda world: world.enters("cavee"), "did you mean"),
        (lambda world: world.go_to("cave"), "is a room"),
        (lambda world: world.go_to("D", "hall"), "in the room 'hall'"),
        (lambda world: world.go_to(7), "takes an entity"),
        (lambda world: world.set_checkpoint((0, 0)), "takes an entity"),
        (lambda world: world.hero.end_for_good(), "not placed by a map"),
        (lambda world: world.set_tile(0, 0, CRACKED, for_good=True), "only clearing"),
        (lambda world: Level(rooms={"hall": HALL}), "a column, a row"),
        (lambda world: Level(HALL, rooms=True), "rooms are given as"),
    ],
)
async def test_slips_are_explained(sim, slip, words):
    with pytest.raises(GameError, match=f"(?i){words}"):
        slip(sim.load(game=game()))


async def test_a_second_hero_that_strays_into_another_room_is_brought_back(sim):
    rooms = {"west": (0, 0, "#.P.\n####"), "east": (4, 0, "...#\n####")}
    world = sim.load(game=Game(Level(rooms=rooms, players=2), Hero))
    sim.hold("right", player=1)
    places = []
    for _ in range(90):
        await sim.step()
        places.append(world.find_all(Hero)[-1].x)
    assert 120 < max(places) <= 130 and world.room.name == "west"
