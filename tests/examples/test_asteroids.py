import asteroids
from asteroids import Rock, Ship


async def test_a_shot_splits_a_rock_in_two(sim):
    world = sim.load(game=asteroids.game)
    await sim.step()
    rock, ship = world.find_all(Rock)[0], world.find(Ship)
    rock.body.teleport(ship.x, ship.y - 130)
    await sim.tap("fire")
    await sim.until(rock.ended)
    assert sorted(each.size for each in world.find_all(Rock)) == [28, 28, 56, 56, 56]


async def test_the_ship_turns_thrusts_and_wraps_round(sim):
    world = sim.load(game=asteroids.game)
    await sim.step()
    for rock in world.find_all(Rock):
        rock.end()
    ship = world.find(Ship)
    await sim.tap("right", ticks=22)
    await sim.tap("up", ticks=160)
    assert abs(ship.body.angle) < 5 and ship.body.vx > 200 and ship.x < asteroids.WIDTH / 2


async def test_a_rock_wrecks_the_ship_only_after_its_grace(sim):
    world = sim.load(game=asteroids.game)
    await sim.step()
    rock, ship = world.find_all(Rock)[0], world.find(Ship)
    rock.body.teleport(ship.x, ship.y)
    rock.body.vx = rock.body.vy = 0
    await sim.step(100)
    assert ship.crashes == 0
    await sim.step(30)
    assert ship.crashes == 1
