"""`sim.assert_repeats` in a launched game names the lines at which the flow changes a level."""

import random
from dataclasses import dataclass

import pytest

from hoptick import Body, Entity, Game, Level, Property, Signal, Text, ticks
from hoptick.app import play_levels


@dataclass
class Bag:
    coins: int = 0


class Hero(Entity):
    body = Body(24, 32)
    health = Property(3)
    hit = Signal()

    def hurt(self):
        self.health -= 1


async def poison(world):
    await ticks(2)
    world.hero.hurt()


async def idle(world):
    await ticks(2)


def game_that(does):
    async def flow(app):
        with app.play() as world:
            await ticks(3)
            does(world)
            await ticks(30)

    return Game("#.P.#\n#####", Hero, flow=flow, carry=Bag)


CHANGES = [
    lambda world: setattr(world.carry, "coins", 5),
    lambda world: setattr(world.hero, "health", 1),
    lambda world: setattr(world.hero, "speed", 500),
    lambda world: world.hero.hurt(),
    lambda world: world.hero.body.teleport(70, 10),
    lambda world: world.spawn(Entity),
    lambda world: world.random.random(),
    lambda world: world.start(poison),
]


@pytest.mark.parametrize("change", CHANGES)
async def test_a_direct_change_is_named_by_its_line(sim, change):
    sim.launch(game=game_that(change))
    await sim.step(10)
    with pytest.raises(AssertionError, match=f"py:{change.__code__.co_firstlineno}: the flow"):
        sim.assert_repeats()


async def test_reading_pausing_and_showing_are_no_changes(sim):
    def harmless(world):
        world.show(Text(f"{world.hero.health.value} {world.hero.hit} {world.deaths.value}"))
        world.start(idle)
        world.time_scale = 0.5
        world.paused = True
        world.paused = False

    sim.launch(game=game_that(harmless))
    await sim.step(10)
    state = sim.world.state()
    sim.assert_repeats()
    assert sim.world.state() == state


async def test_a_level_that_is_over_is_checked_too(sim):
    async def flow(app):
        for name in "lucky", "plain":
            with app.play(name):
                await ticks(5)

    levels = {"lucky": Level(setup=lambda world: random.random()), "plain": Level()}
    sim.launch(game=Game(levels, flow=flow))
    await sim.step(8)
    with pytest.raises(AssertionError, match="global `random`"):
        sim.assert_repeats()


async def test_the_stock_flow_hands_the_carry_on_and_a_restart_goes_back(sim):
    async def earn(world):
        world.carry.coins += 1
        await world.controls()["right"].press()
        world.finished = True

    levels = {"one": Level(), "two": Level()}
    flow = lambda app: play_levels(app, carry=Bag(10))  # noqa: E731
    app = sim.launch(game=Game(levels, setup=earn, carry=Bag, flow=flow))
    await sim.tap("right")
    await sim.until(lambda: app.menu)
    await sim.type("return")
    await sim.until(lambda: sim.world.name == "two" and sim.tick > 30)
    await sim.type("escape", "down", "return")
    await sim.until(lambda: sim.tick == 5)
    assert [(run.level, run.carry) for run in app.recording.runs] == [
        ("one", {"coins": 10}),
        ("two", {"coins": 11}),
        ("two", {"coins": 11}),
    ]
    sim.assert_repeats()


async def test_the_stock_flow_saves_at_a_finish_and_restarts_from_a_save_point(sim, tmp_path):
    async def earn(world):
        await world.controls()["left"].press()
        world.carry.coins += 1
        world.save()
        world.carry.coins += 10
        await world.controls()["right"].press()
        world.finished = True

    async def flow(app):
        await play_levels(app, carry=app.storage.open("bag", Bag))

    game = Game(Level(), setup=earn, carry=Bag, flow=flow)
    app = sim.launch(game=game, folder=tmp_path)
    await sim.tap("left")
    await sim.tap("right")
    await sim.until(lambda: app.menu)
    await sim.type("return")  # This chooses "Play again".
    await sim.until(lambda: not sim.world.finished)
    assert sim.world.carry == Bag(1)
    sim.launch(game=game, folder=tmp_path)
    assert sim.world.carry == Bag(11)
