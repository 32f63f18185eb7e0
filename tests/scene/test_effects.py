"""Emitters, and tweens of colours."""

import pytest

from hoptick import (
    Circle,
    Entity,
    Game,
    GameError,
    Level,
    Light,
    Panel,
    Particles,
    Sprite,
    seconds,
    tween,
)
from hoptick.scene import Bitmap

SMOKE = Particles(speed=0, life=5)


@pytest.fixture
async def world(sim):
    return sim.load(game=Game(Level()))


def specks(world):
    return [speck[:3] for *_, burst in sorted(world.scene._bursts) for speck in burst.specks(0)]


async def test_an_emitter_keeps_its_rate_until_its_block_ends(sim, world):
    async def smoke():
        with world.scene.emit(SMOKE, (10, 20), rate=25, offset=(1, 2)):
            await seconds(2)

    world.start(smoke())
    await sim.step(180)
    assert len(specks(world)) == 50 and {each[:2] for each in specks(world)} == {(11, 22)}


async def test_an_emitter_follows_its_entity_ends_with_it_and_repeats(sim):
    runs = []
    for _ in range(2):
        world = sim.load(game=Game(Level()))
        rocket = world.spawn(Entity())
        with world.scene.emit(SMOKE, rocket, rate=600):
            for rocket.x in range(0, 100, 10):
                await sim.step()
            rocket.end()
            await sim.step(10)
        runs.append(specks(world))
    assert runs[0] == runs[1] and len(runs[0]) == 100
    assert len({round(x / 5) for x, _, _ in runs[0]}) == 19  # they lie all along its way


async def test_an_emitter_refuses_a_place_that_is_no_point(world):
    with pytest.raises(GameError, match=r"pair \(x, y\)"):
        world.scene.emit(SMOKE, 100, 200)


@pytest.mark.parametrize(
    ("make", "name", "goal", "halfway", "end"),
    [
        (lambda: Circle(1, "black"), "color", "#c80000", (100, 0, 0), (200, 0, 0)),
        (lambda: Circle(1, "black"), "color", [0, 0, 0, 55], (0, 0, 0, 155), (0, 0, 0, 55)),
        (lambda: Circle(1), "outline", "red", (255, 0, 0, 128), (255, 0, 0)),
        (lambda: Circle(1, flash="white"), "flash", None, (255, 255, 255, 128), None),
        (lambda: Sprite(Bitmap([["red"]])), "tint", "red", (255, 128, 128), (255, 0, 0)),
        (lambda: Panel("a"), "background", "black", (16, 19, 33, 236), (0, 0, 0)),
        (lambda: Panel("a"), "border", "blue", (0, 0, 255, 128), (0, 0, 255)),
        (lambda: Light(1), "color", "blue", (128, 128, 255), (0, 0, 255)),
        (None, "ambient", "black", (128, 128, 128), (0, 0, 0)),
        (None, "background", None, (211, 244, 247, 128), None),
    ],
)
async def test_every_colour_tweens_to_any_colour(sim, world, make, name, goal, halfway, end):
    target = world.show(make()) if make else world.scene
    world.start(tween(target, 10 / 60, **{name: goal}))
    await sim.step(5)
    assert getattr(target, name) == halfway
    await sim.step(5)
    assert getattr(target, name) == end
