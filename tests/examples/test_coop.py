import coop
from coop import Coin, Hero

from hoptick.moves import walk_to


async def test_the_screen_splits_when_the_second_player_joins_and_keys_move_one_each(sim):
    sim.launch(game=coop.game)
    await sim.step(5)
    assert len(sim.world.scene.views) == 1
    await sim.type("down")
    await sim.step(5)
    first, second = sim.world.find_all(Hero)
    _, left, right, minimap = sim.world.scene.views
    assert (left.follow, right.follow, minimap.camera.zoom) == (first, second, 0.25)
    before = first.x, second.x
    sim.key_down("a")
    sim.key_down("right")
    await sim.step(10)
    assert first.x < before[0]
    assert second.x > before[1]


async def test_every_coin_can_be_reached_and_the_last_finishes_the_level(sim):
    async def gather(hero):
        while coin := world.space.nearest(hero.x, hero.y, Coin):
            assert await walk_to(hero, coin, 900)

    world = sim.load(game=coop.game)
    total = len(world.find_all(Coin))
    await sim.tap("left", player=1, ticks=2)
    heroes = world.find_all(Hero)
    for hero in heroes:
        hero.start(gather)
    await sim.until(world.finished, within=30)
    assert sum(hero.coins.value for hero in heroes) == total
    assert all(hero.coins.value for hero in heroes)
