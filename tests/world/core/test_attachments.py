import pytest

from hoptick import (
    BehaviourError,
    Body,
    Entity,
    GameError,
    Level,
    Property,
    Sensor,
    Sprite,
    ticks,
    until,
)
from hoptick.moves import EightWay, motion
from hoptick.scene import Bitmap


class Knight(Entity):
    body = Body(20, 20, gravity=0)


class Dummy(Entity):
    body = Sensor(10, 10, category="dummy")


class Wall(Entity):
    body = Body(10, 10, gravity=0, solid=True)


class Shield(Entity):
    body = Sensor(4, 4)
    sprite = Sprite(Bitmap(["#"], {"#": "red"}))


def swing(knight, kind, *size, length=10, **options):
    """Open a hit box, and return the list that gathers what it hits."""
    hit = []

    async def attack(_):
        with knight.hit_box(*size, **options) as box, until(ticks(length)):
            async for victim in box.hits(kind):
                hit.append(victim)

    knight.start(attack)
    return hit


async def test_a_child_is_in_place_on_every_tick_and_ends_with_its_parent(sim, world):
    knight = world.spawn(Knight)
    shield = knight.attach(Shield, 15, -3)
    gem = shield.attach(Entity, 2)
    knight.body.vx = 600
    for _ in range(5):
        await sim.step()
        assert (shield.x, shield.y, gem.x) == (knight.x + 15, -3, knight.x + 17)
    knight.end()
    await sim.step()
    assert shield.ended and gem.ended


async def test_a_child_touches_in_the_tick_in_which_its_parent_moves(sim, world):
    knight, _ = world.spawn(Knight), world.spawn(Dummy, (30, 0))
    touching = knight.attach(Shield, 15).body.touching(Dummy)
    knight.body.vx = 600
    await sim.step()
    assert touching


async def test_a_child_and_its_sprite_flip_with_the_parent(sim, world):
    knight = world.spawn(Knight)
    shield, label = knight.attach(Shield, 15), knight.attach(Entity, 5, facing=1)
    gem = shield.attach(Entity, 2)
    motion(knight).face(-1)
    await sim.step()
    assert (shield.x, gem.x, label.x, shield.sprite.flip_x) == (-15, -17, 5, True)
    motion(knight).face(1)
    knight.attach(shield, 20)
    await sim.step()
    assert (shield.x, shield.sprite.flip_x) == (20, False)


async def test_a_hit_box_gives_each_victim_once_for_each_block(sim, world):
    knight, near, wall = (
        world.spawn(Knight),
        world.spawn(Dummy, (20, 0)),
        world.spawn(Wall, (28, 0)),
    )
    later = world.spawn(Dummy, (60, 0))
    later.body.vx = -600
    knight.attach(Shield, 15)
    hit = swing(knight, Entity, 30, 10, x=15)
    await sim.step(12)
    assert hit == [near, wall, later]
    assert len(knight.children) == 1
    again = swing(knight, "dummy", 30, 10, x=15)
    world.settle()
    assert again == [near]


async def test_a_hit_box_catches_what_passes_right_through_it_only_while_it_is_open(sim, world):
    knight, gone = world.spawn(Knight), world.spawn(Dummy, (20, -50))
    gone.body.vy = 6000
    await sim.step()
    bullet = world.spawn(Dummy, (20, -50))
    bullet.body.vy = 6000
    hit = swing(knight, Dummy, 10, 10, x=20)
    await sim.step(3)
    assert hit == [bullet]


async def test_turning_round_sweeps_nothing(sim, world):
    knight, _ = world.spawn(Knight), world.spawn(Dummy)
    hit = swing(knight, Dummy, 10, 10, x=30)
    await sim.step()
    motion(knight).face(-1)
    await sim.step(3)
    assert hit == []


async def test_a_hit_box_turns_to_any_direction(sim, world):
    knight, heading = world.spawn(Knight), Property((0, -5))
    with knight.hit_box(30, 10, x=20, facing=heading) as box:
        assert (box.left, box.top, box.right, box.bottom) == (-5, -35, 5, -5)
        heading.value = -1, 0
        await sim.step()
        assert (box.left, box.top, box.right, box.bottom) == (-35, -5, -5, 5)


async def test_a_hit_box_waits_until_its_victim_is_vulnerable(sim, world):
    knight, dummy = world.spawn(Knight), world.spawn(Dummy, (20, 0))
    with dummy.invulnerable():
        hit = swing(knight, Dummy, 30, 10, x=15)
        await sim.step(3)
        assert hit == []
    await sim.step()
    assert hit == [dummy]


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda it: it.hit_box(10).__enter__(), "a width and a height"),
        (lambda it: it.attach(Sprite("a.png")), "needs only `show`"),
        (lambda it: it.attach(it), "cannot attach"),
        (lambda it: it.attach(Entity, (1, 2)), "x"),
        (lambda it: it.attach(Entity, facing=(0, 0)), "a direction"),
    ],
)
async def test_a_slip_is_explained(world, slip, advice):
    with pytest.raises(GameError, match=advice):
        slip(world.spawn(Knight))


@pytest.mark.parametrize("name", ["hit_box", "invulnerable"])
async def test_a_block_without_with_is_reported(sim, world, name):
    async def slip(knight):
        getattr(knight, name)(*[4, 4][: 2 * (name == "hit_box")])
        await ticks(1)

    world.spawn(Knight).start(slip)
    with pytest.raises(BehaviourError, match="put `with` before it"):
        await sim.step(2)


async def test_seen_from_above_a_hit_box_points_the_way_that_its_entity_walks(sim):
    class Walker(Knight):
        behaviours = (EightWay(60),)

    sim.load(Level("...\n.P.\n...", top_down=True), Walker)
    sim.hold("down")
    await sim.step(2)
    with sim.hero.hit_box(30, 10, x=20) as box:
        assert (box.x, box.y, box.body.height) == (sim.hero.x, sim.hero.y + 20, 30)
