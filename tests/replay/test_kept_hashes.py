"""The hash keeps text from tick to tick, which must never make it differ from one made afresh."""

import copy
import random

import pytest

from hoptick import Body, Entity, Game, Level, Property
from hoptick.moves import motion
from hoptick.world.core.chance import Random


class Thing(Entity):
    body, health, bag = Body(8, 8), Property(3), Property(None)


def borrow(world, thing, number):
    thing.side = motion(thing).facing


def grow_a_list(world, thing, number):
    if isinstance(thing.bag.value, list):
        thing.bag.value.append(number)
    else:
        thing.bag = [number]


def allow_a_jump(world, thing, number):
    if block := vars(thing).pop("block", None):
        block.__exit__(None, None, None)
    else:
        thing.block = motion(thing).allow("air", thing.body.grounded)
        thing.block.__enter__()


EDITS = (
    borrow,
    grow_a_list,
    allow_a_jump,
    lambda world, thing, number: setattr(thing, "health", number),
    lambda world, thing, number: setattr(thing, "bag", (number,)),
    lambda world, thing, number: setattr(world, "score", Property(number)),
    lambda world, thing, number: setattr(world, "score", None),
    lambda world, thing, number: setattr(world, "deaths", number),
    lambda world, thing, number: setattr(motion(thing), "drift", number),
    lambda world, thing, number: motion(thing).face(number - 2),
    lambda world, thing, number: world.random.random(),
    lambda world, thing, number: world.random.gauss(),
    lambda world, thing, number: world.random.randrange(9),
    lambda world, thing, number: world.random.seed(number),
    lambda world, thing, number: world.random.setstate(random.Random(number).getstate()),
    lambda world, thing, number: world.journey.gone.append(str(number)),
    lambda world, thing, number: (world.spawn(Thing), thing.end()),
)


@pytest.mark.parametrize("seed", range(6))
async def test_a_hash_does_not_depend_on_the_hashes_before_it(sim, seed):
    chance = random.Random(seed)
    script = [(chance.choice(EDITS), chance.randrange(3), chance.randrange(5)) for _ in range(40)]

    def hashes(count, *, every_time):
        world = sim.load(Level(), game=Game(Level()))
        for _ in range(3):
            world.spawn(Thing)
        found = []
        for edit, place, number in script[:count]:
            edit(world, world.find_all(Thing)[place], number)
            if every_time:
                found.append(world.state())
        return found if every_time else world.state()

    afresh = [hashes(count, every_time=False) for count in range(1, len(script) + 1)]
    assert hashes(len(script), every_time=True) == afresh


def test_the_worlds_generator_gives_pythons_own_numbers():
    def draws(chance):
        cards = list(range(20))
        chance.shuffle(cards)
        twin = copy.deepcopy(chance)
        return cards, chance.gauss(), chance.randbytes(5), chance.uniform(1, 2), twin.randint(0, 99)

    assert draws(Random(5)) == draws(random.Random(5))
