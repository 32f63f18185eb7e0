"""What a level is given at its start is its own, is hashed and recorded, and can be saved."""

import json
import math
from dataclasses import dataclass, field

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptick import BehaviourError, Game, GameError, Level, Tile, ticks
from hoptick.app import play_levels
from hoptick.replay import Replay, write_recording
from hoptick.world.core.carry import carry_to_data


@dataclass
class Bag:
    hearts: int = 3
    best: float = math.inf
    items: list[str] = field(default_factory=list)
    seen: set[int] = field(default_factory=set)


async def shrine(world):
    world.carry.hearts += 1
    await ticks(5)
    world.carry.items.append("key")
    world.save()
    await ticks(5)
    world.carry.items.append("unsaved")


GAME = Game({"shrine": Level(setup=shrine), "empty": Level()}, carry=Bag)


async def test_a_level_changes_its_own_copy(sim):
    bag = Bag(hearts=1)
    world = sim.load("shrine", game=GAME, carry=bag)
    await sim.step(6)
    assert (world.carry, bag) == (Bag(hearts=2, items=["key"]), Bag(hearts=1))


async def test_a_carry_is_hashed_only_while_it_differs_from_its_defaults(sim):
    without = sim.load(Level(), game=Game()).state()
    world = sim.load("empty", game=GAME)
    assert world.state() == without
    world.carry.items.append("key")
    assert world.state() != without


async def test_a_recording_starts_from_the_same_carry(sim, tmp_path):
    sim.load("shrine", game=GAME, carry=Bag(hearts=7, seen={2, 1}))
    await sim.step(6)
    write_recording(sim.run.recording, tmp_path / "run.json")
    replay = Replay.open(sim.stage, GAME, tmp_path / "run.json")
    replay.finish()
    assert replay.world.carry == Bag(hearts=8, items=["key"], seen={1, 2})


async def test_a_whole_float_in_an_int_field_is_saved_as_an_int(sim, tmp_path):
    async def halve(world):
        world.carry.hearts = 8 / 2
        world.save()

    async def flow(app):
        with app.play(carry=app.storage.open("bag", Bag)) as world:
            await world.finished

    sim.launch(game=Game(Level(setup=halve), carry=Bag, flow=flow), folder=tmp_path)
    await sim.step()
    assert '"hearts": 4,' in (tmp_path / "bag.json").read_text()


async def test_a_save_as_a_level_opens_is_written_by_the_stock_flow(sim, tmp_path):
    def arrive(world):
        world.carry.hearts = 9
        world.save()

    async def flow(app):
        await play_levels(app, carry=app.storage.open("bag", Bag))

    sim.launch(game=Game(Level(setup=arrive), carry=Bag, flow=flow), folder=tmp_path)
    await sim.step()
    assert '"hearts": 9,' in (tmp_path / "bag.json").read_text()


async def test_a_game_that_names_no_carry_is_told_to(sim):
    async def pay(world):
        world.carry.hearts += 1

    with pytest.raises(BehaviourError, match=r"carry=Bag"):
        sim.load(game=Game(Level(setup=pay)))


async def test_a_check_tells_apart_terrain_that_code_has_laid(sim):
    places = iter(range(0, 960, 32))
    sim.load(game=Game(Level(setup=lambda world: world.fill(Tile(), next(places), 0, 1, 1))))
    await sim.step()
    with pytest.raises(AssertionError, match=r"differ by tick 1, in the tiles of `world\.fill`"):
        sim.assert_repeats()


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.builds(Bag, st.integers(), st.floats(allow_nan=False), st.lists(st.text())))
def test_any_carry_comes_back_from_strict_json(bag):
    text = json.dumps(carry_to_data(Bag, bag), allow_nan=False)
    assert GAME.read_carry(json.loads(text)) == bag


@pytest.mark.parametrize(
    ("game", "carry", "words"),
    [
        (GAME, Bag, r"such as `Bag\(\)`"),
        (GAME, {"hearts": 1}, r"such as `Bag\(\)`"),
        (GAME, Bag(hearts="many"), "hearts"),
        (GAME, Bag(items=[print]), r"Bag.items\[0\]"),
        (Game(Level()), Bag(), "carry=Bag"),
    ],
)
async def test_a_carry_that_does_not_fit_is_refused_at_once(sim, game, carry, words):
    with pytest.raises(GameError, match=words):
        sim.load(game=game, carry=carry)


def test_the_class_is_checked_when_the_game_is_made():
    @dataclass
    class NoDefault:
        hearts: int

    for kind, words in (Bag(), "no brackets"), (NoDefault, "default"), (int, "@dataclass"):
        with pytest.raises(GameError, match=words):
            Game(carry=kind)


async def test_a_save_point_writes_the_carry_as_it_was_then(sim, tmp_path):
    async def flow(app):
        with app.play("shrine", carry=app.storage.open("bag", Bag)):
            await ticks(20)

    game = Game(GAME.levels, carry=Bag, flow=flow)
    for _ in range(2):
        sim.launch(game=game, folder=tmp_path)
        await sim.step(15)
    data = json.loads((tmp_path / "bag.json").read_text())["data"]
    assert (data["hearts"], data["items"]) == (5, ["key", "key"])


async def test_a_game_may_keep_attributes_of_these_names(sim):
    world = sim.load(Level(), game=Game())
    before = world.state()
    world.carry, world.save = ["crate"], "slot 1"
    assert world.state() == before
