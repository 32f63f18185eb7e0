"""What is kept only to make crowds cheap gives the same answers as a search would."""

import functools

import pytest

from hoptick import Body, Entity, Game, Level, Signal, ticks
from hoptick.physics import Block


class Animal(Entity):
    body = Body(20, 20, gravity=0)


class Cat(Animal):
    pass


def empty(sim):
    return sim.load(Level(), game=Game())


def slab(left, top=-50, **options):
    return Block([[(left, top), (left + 30, top), (left + 30, 50), (left, 50)]], **options)


async def test_finding_follows_spawns_and_ends_after_a_class_was_first_asked_for(sim):
    world = empty(sim)
    first = world.spawn(Animal)
    assert (world.find_all(Animal), world.find_all(Cat)) == ([first], [])
    cat, last = world.spawn(Cat), world.spawn(Animal)
    first.end()
    assert (world.find_all(Animal), world.find_all(Cat)) == ([cat, last], [cat])
    assert world.find(Animal) is cat


async def test_stop_takes_the_newest_of_a_name_as_others_come_and_go(sim):
    owner = empty(sim).spawn(Entity)

    async def nap(length):
        await ticks(length)

    old, brief = owner.start(nap(100)), owner.start(nap(1))
    assert owner.stop("other") is None
    middle, young = owner.start(nap(100)), owner.start(nap(2))
    await sim.step(3)
    assert owner.running == [old, middle] and brief.completed and young.completed
    for expected in (middle, old, None):
        assert owner.stop("nap") is expected
        await sim.step()


async def test_a_handler_gets_the_value_only_if_it_needs_one(sim):
    owner, bell, heard = empty(sim).spawn(Entity), Signal(), []

    class Ear:
        def bare(self):
            heard.append("bare")

        def needy(self, value):
            heard.append(value)

    def optional(value="optional"):
        heard.append(value)

    @functools.wraps(Ear().needy)
    def wrapped(*values):
        heard.extend(values)

    for handler in (Ear().bare, Ear().needy, optional, wrapped, heard.append):
        owner.on(bell, handler)
    bell.emit(7)
    await sim.step()
    assert heard == ["bare", 7, "optional", 7, 7]


async def test_at_wall_remembers_a_wall_that_was_left_before_anyone_asked(sim):
    world = empty(sim)
    world.space.add_shape(slab(10))
    body = world.spawn(Animal).body
    assert body.right_wall
    body.vx = -60
    await sim.step(3)
    assert body.at_wall.within(ticks(3)) and not body.at_wall.within(ticks(2))


async def test_a_zone_is_noticed_when_it_is_walked_into_or_laid_on_a_body(sim):
    world = empty(sim)
    world.space.add_shape(slab(1000, solid=False, zone="water"))
    walker, sitter = world.spawn(Animal).body, world.spawn(Animal, (-3000, 0)).body
    walker.vx = 600
    assert not sitter.in_zone("water")
    await sim.until(walker.in_zone("water"), 3)
    assert walker.right == 1010
    world.space.add_shape(slab(-3010, solid=False, zone="water"))
    assert sitter.in_zone("water")


@pytest.mark.parametrize("left", [-200, -20, 120, 300])
async def test_new_terrain_is_seen_by_questions_of_every_width_that_were_asked_before(sim, left):
    space = empty(sim).space
    for x in range(-5000, 5000, 100):
        space.solid_at(x, 900)
    areas = [(left - reach, -10, left + 5, 10) for reach in (0, 150, 400)]
    assert not any(space.pieces(*area) for area in areas)
    space.add_shape(block := slab(left))
    assert all(space.pieces(*area) for area in areas)
    space.remove_shape(block)
    assert not any(space.pieces(*area) for area in areas)
