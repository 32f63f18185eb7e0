"""The test kit, as a user meets it."""

import random
import re
import shlex
import subprocess
import sys

import pytest
import trio
from PIL import Image

from hoptick import BehaviourError, Body, Entity, Game, GameError, Signal, Tile, tick, ticks
from hoptick.testing import open_sim

FLAT = """
    #......#
    #......#
    #..P...#
    ########
"""


async def test_a_test_that_waits_in_vain_shows_the_last_ticks_and_who_awaits_what(sim):
    sim.load(FLAT)
    bell = Signal("the bell")

    async def three():
        await ticks(4)
        await bell

    async def two():
        await three()

    async def one(_):
        await two()

    sim.hold("right")
    with pytest.raises(AssertionError) as caught:
        await sim.until(sim.hero.start(one), within=ticks(30))
    message = str(caught.value)
    assert message.startswith(f"waited 30 ticks in vain for: one of {sim.hero}")
    assert re.search(r"tick 30: feet \(.*, 96.00\), .* grounded; holding right", message)
    assert re.search(r"one awaits the bell, since tick 4  \[test_sim.py:\d+ await bell", message)
    assert "jump awaits jump: press while grounded within 4 ticks" in message


@pytest.mark.parametrize(("limit", "comes"), [(5, True), (4, False)])
async def test_until_waits_as_long_as_it_is_told(sim, world, limit, comes):
    try:
        await sim.until(lambda: world.tick == 5, within=ticks(limit))
    except AssertionError:
        assert not comes
    assert world.tick == limit


async def test_a_level_takes_a_hero_class_and_marks_of_the_tests_own(sim):
    class Brick(Entity):
        body = Body(10, 10)

    sim.load("P.b\n%%%", Brick, legend={"%": Tile(), "b": Brick})
    await sim.step(30)
    assert [each.body.feet for each in sim.world.find_all(Brick)] == [(80, 32), (16, 32)]


async def test_an_unknown_mark_is_placed_and_named(sim):
    with pytest.raises(GameError, match="row 2, column 3: unknown mark '§'"):
        sim.load("P..\n##§")


@pytest.mark.trio
async def test_a_test_that_never_steps_gets_an_error_and_no_hang():
    with pytest.raises(GameError, match="nothing steps the world"):
        async with open_sim() as sim:
            sim.load(FLAT)
            sim.hero.once(ticks(1), (event := trio.Event()).set)
            await event.wait()


@pytest.mark.trio
async def test_a_step_with_no_await_fails_the_test(recwarn):
    with pytest.raises(GameError, match=r"test_sim.py:\d+: nothing waited for Sim.step\(\)"):
        async with open_sim() as sim:
            sim.load(FLAT)
            sim.step(3)
    assert "never awaited" in str(recwarn.pop().message)


async def test_a_picture_is_compared_with_the_one_kept(sim, tmp_path):
    sim.load(FLAT)
    with pytest.raises(AssertionError, match="--update-pictures"):
        sim.assert_picture(tmp_path / "start.png")
    sim.picture(tmp_path / "start.png")
    sim.assert_picture(tmp_path / "start.png")
    await sim.tap("jump", ticks=10)
    with pytest.raises(AssertionError, match="of its pixels differ, marked red in"):
        sim.assert_picture(tmp_path / "start.png")


def dasher_game(level):
    async def move(hero):
        while True:
            await tick()
            hero.body.vx = 120 * hero.controls.x

    async def dash(hero):
        async for _ in hero.controls["dash"].press():
            with hero.body.override(height=12):  # the planted bug needs this duck
                hero.body.bottom = 64
                await ticks(15)
            hero.body.bottom = 64

    class Dasher(Entity):
        body = Body(16, 30, pushed_out=False)
        behaviours = (move, dash)

    low_wall = Tile(outline=((0, 0), (0.25, 0), (0.25, 0.5), (0, 0.5)))
    return Game(level, Dasher, {"|": low_wall}, keys={"dash": "x"})


def stays_left(world):
    return world.hero.x < 4 * 32


async def test_a_search_finds_a_gap_that_only_a_dash_fits_and_shrinks_it_to_two_presses(sim):
    sim.load(game=dasher_game("#...#...#\n#.P.|...#\n#########"))
    with pytest.raises(AssertionError, match="stays_left broke on tick") as caught:
        sim.search(stays_left, ticks=120)
    given = str(caught.value).partition("given: ")[2].split()
    assert sorted(hold.partition(":")[0] for hold in given) == ["dash", "right"]


async def test_a_search_passes_when_the_wall_is_whole(sim):
    sim.load(game=dasher_game("#...#...#\n#.P.#...#\n#########"))
    sim.search(stays_left, ticks=120, tries=40)
    assert sim.tick == 120


async def test_a_search_shrinks_a_crash_too(sim):
    class Fragile(Entity):
        body = Body(8, 8)

        def setup(self):
            self.on(self.controls["down"].press(when=self.controls["left"].down), lambda: 1 / 0)

    sim.load(FLAT, Fragile)
    with pytest.raises(BehaviourError, match="ZeroDivisionError") as caught:
        sim.search(lambda world: True, ["left", "right", "down"], ticks=40)
    assert sorted(caught.value.__notes__[0].split()[1:]) == ["down:1-2", "left:1-2"]


async def test_a_run_on_the_worlds_own_chance_repeats_and_one_on_the_global_does_not(sim):
    def walker(chance):
        class Walker(Entity):
            def setup(self):
                self.on(tick(), lambda: setattr(self, "x", chance(self.world).random()))

        return Walker

    sim.load(FLAT, walker(lambda world: world.random))
    await sim.step(5)
    sim.assert_repeats()
    sim.load(FLAT, walker(lambda world: random))
    await sim.step(5)
    with pytest.raises(
        AssertionError, match=r"differ from tick 1, in Walker(.|\n)*global `random`"
    ):
        sim.assert_repeats()


def test_with_no_configuration_a_failure_leaves_a_picture_and_a_recording(
    hoptick_command, tmp_path
):
    (tmp_path / "test_mine.py").write_text(
        f"async def test_passes(sim):\n    sim.load({FLAT!r})\n    assert sim.hero.body.grounded\n"
        f"async def test_fails(sim):\n    sim.load({FLAT!r})\n    sim.hold('right', 'jump')\n"
        "    await sim.step(25)\n    assert sim.hero.body.grounded\n"
    )
    command = [sys.executable, "-m", "pytest", "-q"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in output and "holds input only" not in output
    picture = Image.open(re.search("picture of tick 25: (.*)", output)[1]).convert("RGB")
    assert (255, 45, 122) in {colour for _, colour in picture.getcolors(2**20)}
    replay = shlex.split(re.search("recording: hoptick (.*) --window", output)[1])
    assert '"tick": 25' in hoptick_command(*replay).stdout


def test_importing_hoptick_loads_no_pygame_and_prints_nothing():
    code = "import sys, hoptick.testing.plugin, hoptick.moves; sys.exit('pygame' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
