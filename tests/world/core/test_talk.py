"""`say` and `choose`."""

import pytest
from PIL import Image, ImageChops

import hoptick as ht
from hoptick import Entity, Game, Level, choose, say, ticks
from hoptick.app import key_hint
from hoptick.world import TalkStyle
from hoptick_game import game as sample

LONG = "A lamplighter! A moth has eaten the flame of our great lamp, and extraordinarily quickly."


class Keeper(Entity):
    name, portrait = "Morrow", "heroes/lab/walk_*.svg"


@pytest.fixture
def play(sim):
    def play(script, **options):
        return sim.load(game=Game(Level(setup=script), assets=sample.assets, **options))

    return play


async def chat(world):
    keeper = world.spawn(Keeper)
    with world.hold():
        await say(keeper, LONG, LONG)
        world.answer = ht.Property(await choose(keeper, "Well?", ["Yes", "No", "Later"]))
        await say(world, key_hint(world, "Press {jump}"))


async def test_a_press_shows_the_rest_of_a_page_and_the_next_turns_it(sim, play):
    world = play(lambda world: world.start(say(world, LONG, "Two")))
    await sim.tap("jump")
    assert (world.dialogue.name, world.dialogue.text) == (None, LONG)
    await sim.tap("confirm")
    await sim.step(60)
    assert world.dialogue.text == "Two"
    await sim.tap("jump")
    assert world.dialogue is None and not world.scene.visuals


async def test_a_talk_can_be_skipped_through_and_repeats(sim, play):
    world = play(chat)
    assert world.dialogue.name == "Morrow"
    assert await sim.skip_talk("Later") == [LONG, LONG, "Well?", "Press Space"]
    assert world.answer.value == "Later" and not world.held
    sim.assert_repeats()


async def test_the_up_key_moves_through_the_options_although_it_also_jumps(sim):
    async def ask(world):
        world.answer = await choose(world, "?", ["a", "b", "c"])

    sim.launch(game=Game(Level(setup=ask)))
    await sim.step(10)
    await sim.type("up", "up", "return")
    assert sim.world.answer == "b"


async def test_a_hint_is_typed_in_the_same_time_whatever_the_key(sim, play):
    async def hint(world):
        world.talk_style = TalkStyle(sound="sounds/menu_move.wav")
        await say(world, key_hint(world, "Press {dash} now"))

    blips = []
    for key in "x", "left shift":
        play(hint, keys={"dash": key})
        await sim.step(60)
        blips.append(len(sim.sounds))
    assert blips[0] == blips[1] > 1


async def test_a_second_say_waits_for_the_first_and_does_not_share_its_press(sim, play):
    world = play(lambda world: [world.start(say(world, page)) for page in ("One", "")] and None)
    await sim.step(20)
    await sim.tap("jump")
    await sim.step(5)
    assert world.dialogue.text == ""


async def test_a_box_whose_speaker_is_held_gives_way_to_the_holders(sim, play):
    async def interrupt(world):
        world.start(say(world, "Chatter"))
        await ticks(3)
        with world.hold():
            await say(world, "Halt")

    play(interrupt)
    await sim.step(5)
    assert await sim.skip_talk() == ["Halt", "Chatter"]


async def test_letters_once_typed_never_move(sim, play, tmp_path):
    async def talk(world):
        world.talk_style = TalkStyle(background="black", border=None, speed=120)
        world.scene.background = "black"
        await say(world, LONG)

    play(talk)
    frames = []
    for _ in range(14):
        await sim.step(4)
        sim.picture(tmp_path / "box.png")
        with Image.open(tmp_path / "box.png") as picture:
            frames.append(picture.convert("L"))
    assert frames[0].getbbox()[3] < frames[-1].getbbox()[3]
    assert all(ImageChops.subtract(each, frames[-1]).getextrema()[1] < 40 for each in frames)


@pytest.mark.parametrize(("hero_y", "at_top"), [(270, False), (480, True)])
async def test_the_box_keeps_clear_of_the_hero(sim, play, tmp_path, hero_y, at_top):
    world = play(None)
    world.scene.background, world.camera.follows = "black", False
    world.hero = world.spawn(Entity, (480, hero_y))
    world.start(say(world, "Hello"))
    await sim.step()
    sim.picture(tmp_path / "box.png")
    with Image.open(tmp_path / "box.png") as picture:
        assert (picture.convert("L").getbbox()[3] < picture.height / 2) is at_top


@pytest.mark.parametrize(
    ("talk", "advice"),
    [
        (lambda world: say("Hello"), "speaker comes first"),
        (lambda world: say(world), "each page"),
        (lambda world: say(world, ["a", "b"]), "each page"),
        (lambda world: say(world, "a", portrait="none.png"), "none.png"),
        (lambda world: choose(world, "a", "Yes"), "list of strings"),
        (lambda world: choose(world, "a", []), "list of strings"),
    ],
)
async def test_mistakes_are_named(sim, play, talk, advice):
    play(None).start(talk)
    with pytest.raises(ht.BehaviourError, match=advice):
        await sim.step()


@pytest.mark.parametrize(
    ("answers", "advice"), [((), "needs an answer"), (("yes",), "Yes"), (("No", "No"), "nobody")]
)
async def test_skipping_with_the_wrong_answers_fails(sim, play, answers, advice):
    play(chat)
    with pytest.raises((ht.GameError, AssertionError), match=advice):
        await sim.skip_talk(*answers)
