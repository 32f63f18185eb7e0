import cutscene
import pytest
from cutscene import Actor, Lamp

FIRST_LINE = "It is nearly dark. Why is the lamp out?"
QUESTION = ["Give it back", "Keep it"]


def outcome(world):
    actors = [(a.name, a.x, a.sprite.y, a.sprite.picture) for a in world.find_all(Actor)]
    return actors, world.find(Lamp).lit.value, world.dialogue, len(world.scene.visuals)


async def read_until(sim, done):
    for _ in range(100):
        await sim.step(15)
        if done():
            return
        await sim.tap("confirm")
    raise AssertionError(sim.story())


async def test_the_first_line_waits_for_the_player(sim):
    world = sim.load(game=cutscene.game)
    await sim.step(900)
    assert (world.dialogue.name, world.dialogue.text) == ("Fox", FIRST_LINE)


async def test_a_skip_stops_at_the_question_and_cannot_answer_it(sim):
    world = sim.load(game=cutscene.game)
    for _ in range(3):
        await sim.tap("skip")
        assert list(world.dialogue.options) == QUESTION


@pytest.mark.parametrize(
    ("moves", "lit"), [([], True), (["down"], False), (["up"], False), (["down", "down"], True)]
)
async def test_the_answer_decides_whether_the_lamp_is_lit(sim, moves, lit):
    world = sim.load(game=cutscene.game)
    for action in "skip", "confirm", *moves, "confirm":
        await sim.tap(action)
    await read_until(sim, lambda: world.finished)
    assert world.find(Lamp).lit.value is lit


async def test_skipping_at_any_moment_ends_as_watching_does(sim):
    world = sim.load(game=cutscene.game)
    await read_until(sim, lambda: world.finished)
    watched = outcome(world)
    for delay in range(1, 330, 13):
        world = sim.load(game=cutscene.game)
        for _ in range(2):
            await sim.step(delay)
            await sim.tap("skip")
            await sim.tap("confirm")
            await sim.tap("confirm")
        await sim.until(world.finished, within=1)
        assert outcome(world) == watched
        assert sim.sounds.count("sounds/checkpoint.wav") == 1
