import gc
import os
import sys
import time
import weakref

import pytest
from PIL import Image

from hoptick import GameError, Signal
from hoptick.debugging.tree import describe_world
from hoptick.devtools.panels import colors
from hoptick.project import find_game


def leap(desk):
    """Stops on tick 75, in mid-jump."""
    desk.ticks(60)
    desk.down("right")
    desk.down("space")
    desk.ticks(15)
    assert desk.world.hero.body.vy < 0


async def straight_run(sim, level):
    sim.load(level, game=find_game(), seed=7)
    await sim.step(60)
    await sim.tap("right", "jump", ticks=15)
    return sim.world.state()


@pytest.fixture(params=["sample", "pond"])
def tweak(request):
    """A level, the file of its hero, and an edit that makes the jump higher."""
    if request.param == "sample":
        file = request.getfixturevalue("sample_copy") / "heroes" / "meadow.py"
        return "meadow", file, "= 25 * UNIT", "= 30 * UNIT"
    return "shore", request.getfixturevalue("pond") / "frog.py", "= 400", "= 500"


async def test_an_edit_in_mid_jump_reruns_cleanly_and_a_syntax_error_does_not(
    sim, open_desk, tweak
):
    level, file, old, new = tweak
    with open_desk(sim, level, watch=True) as desk:
        leap(desk)
        low = desk.world.hero.y
        desk.save(file, old, new)
        assert (desk.tick, desk.bench.error) == (75, [])
        assert desk.world.hero.y < low - 10
        assert desk.world.state() == await straight_run(sim, level)
        assert desk.pixels(colors.OLD_TRAIL)
        assert desk.pixels(colors.TRAIL)

        good, red = desk.run, desk.pixels(colors.ERROR)
        desk.save(file, new, "= ((")
        assert f"{file}:" in desk.bench.error[0]
        assert "SyntaxError" in desk.bench.error[0]
        assert desk.pixels(colors.ERROR) > red + 5000
        desk.ticks(5)
        assert (desk.run, desk.tick) == (good, 80)
        assert desk.world.controls()["jump"].down
        assert find_game() is good.game

        desk.save(file, "= ((", old)
        assert (desk.tick, desk.bench.error) == (80, [])


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("frog.py", "HOP_SPEED = 400", "import lily_pad", "frog.py:3: ModuleNotFoundError"),
        ("frog.py", "HOP_SPEED = 400", "raise SystemExit", "frog.py:3: SystemExit"),
        ("frog.py", "= -HOP_SPEED", "= 1 / 0", "hop of Frog#4 on tick 61"),
        ("frog.py", '"frog.svg"', '"forg.svg"', "did you mean 'frog.svg'"),
        ("pond.py", "game = Game", "other = Game", "has no Game called 'game'"),
        ("pond.py", '"shore":', '"bank":', "unknown level 'shore'"),
        ("pond.py", "await world.finished", "world.nonsense", "flow of the world"),
        ("shore.txt", "P", "?", "unknown mark '?'"),
        ("frog.svg", "<svg", "<", "cannot read this picture"),
    ],
)
async def test_a_bad_edit_is_shown_and_the_last_good_version_goes_on(
    sim, open_desk, pond, capsys, name, old, new, message
):
    with open_desk(sim, watch=True) as desk:
        leap(desk)
        good, module, text = desk.run, sys.modules["frog"], (pond / name).read_text()
        desk.save(pond / name, old, new)
        assert message in desk.bench.error[0]
        assert message in capsys.readouterr().err
        desk.ticks(5)
        assert (desk.run, desk.tick, sys.modules["frog"]) == (good, 80, module)
        assert len(sim.stage._schedulers) == 2
        desk.write(pond / name, text)
        assert (desk.tick, desk.bench.error) == (80, [])


async def test_two_saves_of_one_size_within_a_second_both_count(sim, open_desk, pond):
    file = pond / "frog.py"
    with open_desk(sim, watch=True) as desk:
        stamp = file.stat()
        for speed in 500, 600:
            game = desk.run.game
            draft = pond / "frog.py~"
            draft.write_text(file.read_text().replace(str(speed - 100), str(speed)))
            os.utime(draft, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
            draft.replace(file)
            for _ in range(2000):
                if desk.run.game is game:
                    time.sleep(0.01)
                    desk.settle()
            assert speed == sys.modules["frog"].HOP_SPEED


async def test_a_saved_level_and_a_saved_picture_are_taken_up(sim, open_desk, pond):
    with open_desk(sim, watch=True) as desk:
        desk.ticks(10)
        x = desk.world.hero.x
        desk.save(pond / "shore.txt", "..P.", "...P")
        assert (desk.tick, desk.world.hero.x) == (10, x + 32)
        assert (bool(desk.pixels("#22aa44")), desk.pixels("#aa2299")) == (True, 0)
        desk.save(pond / "frog.svg", "#22aa44", "#aa2299")
        assert (desk.pixels("#22aa44"), bool(desk.pixels("#aa2299"))) == (0, True)


async def test_a_saved_atlas_is_taken_up(sim, open_desk, pond):
    page = Image.new("RGB", (16, 8), "#22aa44")
    page.paste("#aa2299", (8, 0, 16, 8))
    page.save(pond / "skins.png")
    (pond / "skins.json").write_text('{"frames": {"a": {"frame": {"x":0, "y":0, "w":8, "h":8}}}}')
    with open_desk(sim, watch=True) as desk:
        desk.ticks(10)
        desk.save(pond / "frog.py", '"frog.svg"', '"skins.json#a"')
        assert (bool(desk.pixels("#22aa44")), desk.pixels("#aa2299")) == (True, 0)
        desk.save(pond / "skins.json", '"x":0', '"x": 8')
        assert (desk.pixels("#22aa44"), bool(desk.pixels("#aa2299"))) == (0, True)


async def test_a_level_file_outside_the_game_is_watched(sim, open_desk, tmp_path, sample_copy):
    (tmp_path / "levels").mkdir()
    (file := tmp_path / "levels" / "sketch.txt").write_text("P...\n####\n")
    with open_desk(sim, str(file), watch=True) as desk:
        desk.ticks(10)
        desk.save(file, "P...", "..P.")
        assert (desk.tick, desk.world.hero.x, desk.world.name) == (10, 80, "sketch")


async def test_files_that_the_game_does_not_read_reload_nothing(sim, open_desk, pond):
    with open_desk(sim, watch=True) as desk:
        for name in "log.txt", "run.json", "scratch.py":
            (pond / name).write_text("(")
        desk.save(pond / "frog.py", "= 400", "= 500")
        assert desk.bench.notice == "reloaded frog.py"


async def test_a_missing_module_is_mended_by_writing_it(sim, open_desk, pond):
    with open_desk(sim, watch=True) as desk:
        desk.save(pond / "frog.py", "HOP_SPEED = 400", "from tuning import HOP_SPEED")
        desk.write(pond / "tuning.py", "HOP_SPEED = 450")
        assert (sys.modules["frog"].HOP_SPEED, desk.bench.error) == (450, [])


async def test_the_tree_quotes_the_code_that_runs(sim, open_desk, pond):
    with open_desk(sim, watch=True) as desk:
        desk.save(pond / "frog.py", "HOP_SPEED = 400", "HOP_SPEED = ((\n\n")
        assert "[frog.py:8 await tick()]" in describe_world(desk.world)
        desk.save(pond / "frog.py", "= ((", "= 400")
        desk.ticks(1)
        assert "[frog.py:10 await tick()]" in describe_world(desk.world)


async def test_a_reload_in_the_past_stays_there_and_keeps_the_future(sim, open_desk, pond):
    with open_desk(sim, watch=True) as desk:
        leap(desk)
        desk.press("f5")
        desk.scrub_to(65)
        desk.save(pond / "frog.py", "= 400", "= 500")
        desk.ticks(5)
        assert desk.tick == 65
        desk.scrub_to(75)
        assert desk.world.state() == await straight_run(sim, "shore")


async def test_a_crash_waits_on_screen_for_its_mend(sim, open_desk, pond):
    with open_desk(sim, watch=True) as desk:
        desk.save(pond / "frog.py", "= -HOP_SPEED", "= -HOP_SPEEED")
        desk.ticks(20)
        desk.down("space")
        desk.ticks(20)
        assert (desk.tick, desk.loop.over) == (21, False)
        assert "NameError" in desk.bench.error[0]
        assert "hoptick replay crash-shore.json" in desk.bench.error[1]
        desk.save(pond / "frog.py", "SPEEED", "SPEED")
        assert (desk.tick, desk.bench.error) == (21, [])
        desk.press("f5")
        desk.ticks(5)
        assert (desk.tick, desk.world.hero.body.vy < 0) == (26, True)


async def test_play_goes_on_from_the_tick_before_a_crash(sim, open_desk, pond):
    with open_desk(sim, watch=True) as desk:
        desk.save(pond / "frog.py", "= -HOP_SPEED", "= None + 1")
        desk.ticks(20)
        desk.press("space")
        desk.ticks(5)
        desk.press("f5")
        assert (desk.tick, desk.bench.error) == (20, [])
        desk.ticks(5)
        assert desk.tick == 25


async def test_a_crash_of_the_flow_waits_for_its_mend_too(sim, open_desk, pond):
    with open_desk(sim, "lily", watch=True) as desk:
        desk.save(pond / "pond.py", "finishes.append", "finishes.apend")
        desk.down("right")
        desk.ticks(60)
        assert ("apend" in desk.bench.error[0], desk.loop.over) == (True, False)
        desk.save(pond / "pond.py", "apend", "append")
        assert sys.modules["pond"].finishes == []
        desk.press("f5")
        assert len(sys.modules["pond"].finishes) == 1


async def test_nothing_of_an_old_version_is_kept(sim, open_desk, tweak):
    level, file, old, new = tweak
    with open_desk(sim, level, watch=True) as desk:
        desk.press("f1")
        leap(desk)
        desk.save(file, old, new)
        assert Signal[type(desk.world.hero)]  # as an annotation would
        gone = weakref.ref(desk.run.game), weakref.ref(type(desk.world.hero))
        desk.save(file, new, old)
        desk.save(file, old, new)
        for _ in range(2):
            gc.collect()
        assert [each() for each in gone] == [None, None]


async def test_without_watchfiles_the_message_says_what_to_install(
    sim, open_desk, pond, monkeypatch
):
    monkeypatch.setitem(sys.modules, "watchfiles", None)
    with pytest.raises(GameError, match="pip install watchfiles"), open_desk(sim, watch=True):
        pass
