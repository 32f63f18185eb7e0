import math

import pytest
import shooter
from shooter import Boss, Bullet, Ship, Shot

from hoptick import Panel


@pytest.fixture
async def duel(sim):
    world = sim.load(game=shooter.game)
    await sim.tap("fire")
    return world.find(Ship), world.find(Boss)


def headings(bullets):
    return sorted(round(math.degrees(math.atan2(b.body.vy, b.body.vx))) % 360 for b in bullets)


def sign(world):
    return [each.words for each in world.scene.visuals if isinstance(each, Panel)]


async def test_the_fight_waits_for_a_press(sim):
    world = sim.load(game=shooter.game)
    await sim.step(60)
    assert not world.find_all(Boss)
    await sim.tap("fire")
    assert world.find_all(Boss)
    assert sign(world) == []


async def test_the_ship_is_no_faster_on_a_diagonal_and_stays_on_screen(sim, duel):
    ship, _ = duel
    start = ship.x, ship.y
    await sim.tap("left", "up", ticks=30)
    assert math.dist(start, (ship.x, ship.y)) == pytest.approx(Ship.speed / 2)
    await sim.tap("left", "down", ticks=150)
    assert (ship.x, ship.y) == (24, shooter.HEIGHT - 28)


async def test_a_held_trigger_fires_every_eight_ticks(sim, duel):
    await sim.until(lambda: not sim.world.find_all(Shot))
    sim.hold("fire")
    await sim.step(8)
    assert len(sim.world.find_all(Shot)) == 1
    await sim.step()
    assert len(sim.world.find_all(Shot)) == 2


async def test_a_ring_is_even(sim, duel):
    _, boss = duel
    boss.stop("attack")
    boss.y = 100
    boss.start(shooter.rings)
    await sim.step()
    angles = headings(boss.children)
    assert angles == list(range(angles[0], 360, 15))


async def test_a_snipe_aims_at_where_the_ship_was(sim, duel):
    ship, boss = duel
    boss.stop("attack")
    boss.y = 100
    boss.start(shooter.snipe)
    await sim.step()
    ship.x += 300
    assert headings(await sim.until(lambda: boss.children)) == [76, 90, 104]


async def test_bullets_that_leave_the_screen_end(sim, duel):
    _, boss = duel
    boss.stop("attack")
    boss.y = 100
    boss.fire(0, 300, "white")
    (bullet,) = boss.children
    await sim.until(bullet.ended)
    assert bullet.x > shooter.WIDTH


async def test_half_health_cuts_the_pattern_short_and_clears_the_screen(sim, duel):
    _, boss = duel
    await sim.until(lambda: boss.sprite.tint)
    boss.health = Boss.full_health // 2 + 1
    await sim.step()
    assert not boss.enraged
    assert boss.children
    boss.health.value -= 1
    await sim.step()
    assert boss.enraged
    assert not boss.children
    assert boss.sprite.tint is None


async def test_a_hit_costs_a_life_and_the_next_comes_only_after_the_blinking(sim, duel):
    ship, boss = duel
    boss.stop("attack")
    sim.world.spawn(Bullet, (ship.x, ship.y))
    await sim.until(ship.lives == 2)
    await sim.step(89)
    assert ship.lives == 2
    await sim.step()
    assert ship.lives == 1


async def test_a_ship_that_only_sits_there_loses_and_may_try_again(sim, duel):
    ship, _ = duel
    await sim.until(lambda: sign(sim.world), within=120)
    assert ship.ended
    assert "Shot down" in sign(sim.world)[0]
    assert not sim.world.finished
    await sim.tap("fire")
    assert sim.world.find(Ship).lives == 3


async def test_shots_bring_the_boss_down_and_the_fight_replays(sim, duel):
    ship, boss = duel
    sim.hold("fire")
    while not (boss.ended or ship.ended):
        sim.release("left", "right", "up", "down")
        sim.hold(*safest_move(sim.world, ship, boss))
        await sim.step(3)
    await sim.until(sim.world.finished)
    assert not sim.world.find_all(Bullet)
    sim.assert_repeats()


def safest_move(world, ship, boss):
    near = [b.body for b in world.find_all(Bullet) if ship.body.distance_to(b) < 130]

    def cost(move):
        dx, dy = (
            ((more in move) - (less in move)) * Ship.speed / math.sqrt(len(move) or 1)
            for less, more in (("left", "right"), ("up", "down"))
        )
        hits = sum(
            math.hypot(b.x - ship.x + (b.vx - dx) * t, b.y - ship.y + (b.vy - dy) * t) < 22
            for b in near
            for t in (0.03, 0.07, 0.12, 0.2)
        )
        return hits, math.hypot(ship.x + dx / 20 - boss.x, ship.y + dy / 20 - 420)

    across, along = [(), ("left",), ("right",)], [(), ("up",), ("down",)]
    return min((a + b for a in across for b in along), key=cost)
