import dungeon
from dungeon import Hero, Imp

from hoptick.moves import walk_to


def alone(sim):
    world = sim.load(game=dungeon.game)
    for imp in world.find_all(Imp)[:-1]:
        imp.end()
    return world, world.hero


async def test_an_imp_comes_round_a_wall_and_hurts_once_a_second(sim):
    world, hero = alone(sim)
    world.spawn(Imp, (176, 240))
    await sim.until(hero.hearts == 2)
    await sim.step(55)
    assert hero.hearts.value == 2
    await sim.until(world.died, within=2)


async def test_the_sword_hits_only_the_way_that_the_hero_heads(sim):
    world, hero = alone(sim)
    await sim.tap("up")
    above, below = (world.spawn(Imp, (hero.x, hero.y + dy)) for dy in (-40, 40))
    await sim.tap("sword", ticks=5)
    assert (bool(above.ended), bool(below.ended)) == (True, False)


async def test_slaying_the_last_imp_finishes_the_level(sim):
    world, hero = alone(sim)
    imp = world.find(Imp)
    hero.start(walk_to(hero, imp, 140))
    await sim.until(lambda: hero.body.distance_to(imp) < 20)
    assert not world.finished
    await sim.tap("sword")
    await sim.until(world.finished, within=1)
    assert world.find(Hero).hearts.value == 3
