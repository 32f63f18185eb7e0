from dataclasses import dataclass

import pytest

from hoptick import Body, Entity, Game, GameError, Level, Property, Sensor, choose, ticks
from hoptick.moves import Invulnerable, Stomp

FLOOR = """
    .P..
    ####
"""


class Hero(Entity):
    body = Body(20, 20)


class Graced(Hero):
    behaviours = (Invulnerable(ticks(30)),)


class Slime(Entity):
    body = Sensor(20, 20)
    behaviours = (Stomp(Hero),)


async def die(sim):
    await sim.step()
    sim.hero.end()
    await sim.step()


async def test_the_next_hero_comes_after_the_respawn_delay(sim):
    world = sim.load(FLOOR, Hero)
    world.respawn_delay, first = 0.5, sim.hero
    await die(sim)
    assert world.deaths == 1
    await sim.step(28)
    assert world.hero is first
    await sim.step()
    assert not world.hero.ended


async def test_the_last_life_ends_the_game_until_another_is_given(sim):
    world = sim.load(FLOOR, Hero)
    world.limit_lives(2)
    await die(sim)
    assert world.lives == 1 and not world.game_over
    await die(sim)
    await sim.step(5)
    assert world.lives == 0 and world.game_over and world.hero.ended
    world.lives += 1
    await sim.step()
    assert not world.game_over and not world.hero.ended


async def test_the_game_is_over_only_when_every_player_is_out(sim):
    world = sim.load(Level("P.P\n###", players=2), Hero)
    world.limit_lives(1)
    await sim.tap("jump", player=1)
    await die(sim)
    assert not world.game_over
    world.find(Hero).end()
    await sim.step()
    assert world.game_over


async def test_the_stock_flow_offers_another_try_after_the_last_life(sim):
    sim.launch(game=Game(Level(FLOOR, setup=lambda world: world.limit_lives(1)), Hero))
    await die(sim)
    first = sim.world
    await sim.step(90)
    assert first.paused
    await sim.type("return")
    await sim.step(60)
    assert sim.world is not first and sim.world.lives == 1


@pytest.mark.parametrize("danger", ["spikes", "slime"])
async def test_a_danger_spares_a_hero_only_while_it_is_invulnerable(sim, danger):
    world = sim.load(".PA.\n####", Graced)
    hero = sim.hero
    if danger == "spikes":
        hero.x += 32
    else:
        world.spawn(Slime, (hero.x, hero.y))
    await sim.step(28)
    assert hero.is_invulnerable and not hero.ended
    await sim.step(4)
    assert hero.ended


async def test_overlapping_blocks_blink_as_one_and_leave_the_picture_as_it_was(sim):
    sim.load(FLOOR, Graced)
    hero, seen = sim.hero, set()
    await sim.step(3)
    with hero.invulnerable():
        for _ in range(40):
            await sim.step()
            seen.add(hero.visuals[0].alpha)
        assert hero.is_invulnerable
    await sim.step()
    assert seen == {0.25, 1} and hero.visuals[0].alpha == 1 and not hero.is_invulnerable


async def test_a_game_may_keep_these_names_for_itself(sim):
    @dataclass
    class Own(Hero):
        attach: str = "sword"
        invulnerable = Property(True)
        hit_box = (1, 2)

        def setup(self):
            self.is_invulnerable = True

    world = sim.load(".PA.\n####", Own)
    world.lives, world.game_over = 1, Property(False)
    sim.hero.x += 32
    await sim.step(2)
    world.game_over = True
    assert world.deaths == 1 and not sim.hero.ended and sim.hero.attach == "sword"
    assert world.lives == 1 and world.game_over.value is True


async def test_bad_numbers_are_refused(world):
    with pytest.raises(GameError, match="from 1"):
        world.limit_lives(0)
    with pytest.raises(GameError, match="0 or more"):
        world.respawn_delay = -1


@pytest.mark.parametrize(("answer", "title"), [("Yes", None), ("No", "Game over")])
async def test_the_stock_flow_lets_a_level_have_its_last_words(sim, answer, title):
    async def offer(world):
        world.limit_lives(1)
        await world.game_over
        with world.hold():
            if await choose(world, "Continue?", ["Yes", "No"]) == "Yes":
                world.lives += 1

    app = sim.launch(game=Game(Level(FLOOR, setup=offer), Hero))
    await sim.step(5)
    sim.hero.end()
    await sim.step(120)
    assert app.menu is None
    await sim.skip_talk(answer)
    await sim.step(120)
    assert (app.menu and app.menu.title) == title
