"""Playing a map that was made for another game, and `hoptick map`."""

import json
from pathlib import Path

import pytest
from PIL import Image

from hoptick import Body, Entity, Game, GameError, Level
from hoptick.world import DropIn

MAPS = Path(__file__).parents[4] / "shared" / "levels"
MANIFEST = MAPS / "manifest.json"
ENTRIES = json.loads(MANIFEST.read_text()) if MANIFEST.exists() else []
SKY, FLOOR, LEDGE = "2222 " * 4, ".... .... .... 2222", ".... ...2 .... ...."


@pytest.fixture
def room(editor):
    """Three layers, none of which has a usual name."""
    layers = {"Layer 1": SKY, "Layer 2": FLOOR, "Layer 3": LEDGE}
    return editor.map(*(editor.tiles(name, *rows.split()) for name, rows in layers.items()))


async def test_with_no_usual_name_the_largest_layer_that_leaves_room_is_solid(sim, room, terrain):
    world = sim.load(room)
    assert terrain(world) == ".... .... .... ####"
    assert world.notes[0] == "took as solid: layer 'Layer 2'"
    await sim.step(10)
    assert sim.hero.body.grounded
    assert sim.hero.body.bottom == 24


async def test_a_game_s_own_level_gets_no_guesses(load, room, terrain):
    world = load(room)
    assert "#" not in terrain(world)
    assert world.hero is None


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("Collision Layer 2", "#"),
        ("PlayerDeathZones", "A"),
        ("one way planks", "="),
        ("bg_walls", "."),
    ],
)
async def test_a_usual_name_counts_among_other_words(sim, editor, terrain, name, mark):
    path = editor.map(editor.tiles(name, "2.", ".."), editor.tiles("ground", "..", "22"))
    assert terrain(sim.load(path)) == f"{mark}. ##"


async def test_chosen_solids_replace_the_usual_ones(sim, editor, terrain):
    path = editor.map(
        *(editor.tiles(n, r) for n, r in [("ground", "2.."), ("Ice", ".2."), ("x", "..2")])
    )
    assert terrain(sim.load(Level(path, drop_in=DropIn(solid=("ice",), ladder=("x",))))) == ".#H"
    assert terrain(sim.load(Level(path, drop_in=DropIn(one_way=("ice",))))) == "#=."


async def test_a_choice_that_is_not_in_the_map_is_refused_with_near_names(sim, room):
    with pytest.raises(GameError, match=r"--one-way: unknown .* 'Layr 3': did you mean 'Layer 3'"):
        sim.load(Level(room, drop_in=DropIn(one_way=("Layr 3",))))


async def test_the_hero_starts_clear_of_spikes_and_walls(sim, editor):
    ground = editor.tiles("ground", "2.......", "2.......", "2.......", "22222222")
    spikes = editor.tiles("spikes", "........", "........", ".2222...", "........")
    world = sim.load(editor.map(ground, spikes))
    await sim.step(30)
    assert sim.hero.body.left >= 38
    assert world.deaths.value == 0


async def test_a_start_inside_the_ground_is_lifted_out(sim, editor):
    start = editor.objects("things", editor.thing("player", (12, 14), point=True))
    sim.load(editor.map(editor.tiles("ground", "...", "222"), start))
    await sim.step(10)
    assert sim.hero.body.bottom == pytest.approx(8)


async def test_in_a_map_with_nothing_to_stand_on_the_hero_is_fenced_in(sim, editor):
    world = sim.load(editor.map(editor.tiles("Ground", *SKY.split())))
    assert world.notes[0] == "took nothing as solid"
    sim.hold("left")
    await sim.step(60)
    assert (sim.hero.body.left, sim.hero.body.bottom, world.deaths.value) == (0, 32, 0)


@pytest.mark.parametrize("px", [8, 16, 128])
async def test_the_hero_jumps_as_many_tiles_whatever_their_size(sim, editor, px):
    floor = editor.objects("solid", editor.thing(box=(0, 7 * px, 8 * px, px)))
    sim.load(editor.map(floor, tilewidth=px, tileheight=px))
    body = sim.hero.body
    await sim.step(2)
    await sim.tap("jump", ticks=20)
    assert 3 < 7 - body.bottom / px < 4
    assert px / 2 < body.height < px


async def test_a_named_hero_or_a_game_s_own_beats_the_sized_one(sim, room):
    class Mine(Entity):
        body = Body(3, 3)

    assert type(sim.load(room, "basic").hero).__name__ == "Basic"
    assert type(sim.load(room, game=Game(heroes=Mine)).hero) is Mine


@pytest.mark.parametrize(
    "entry", [e for e in ENTRIES if "expect" not in e], ids=lambda e: e["path"]
)
async def test_the_hero_can_stand_in_a_real_map(sim, entry):
    world = sim.load(MAPS / entry["path"])
    await sim.step(60)
    assert sim.hero.body.grounded
    assert (world.deaths.value, world.finished.value) == (0, False)


def test_choices_are_said_on_stderr_and_survive_in_a_recording(hoptick_command, room):
    choices = ["--solid", "layer 3", "--deadly", "layer_2", "--hold", "left:1-30"]
    run = hoptick_command("simulate", room, "--ticks", 60, "--last", *choices, "--record", "r.json")
    assert "took as solid: layer 'Layer 3'" in run.stderr
    assert "--one-way" in run.stderr
    assert json.loads(run.stdout)["deaths"] > 0
    assert hoptick_command("replay", "r.json").stdout == run.stdout


def test_play_with_no_display_still_says_what_it_took_as_solid(hoptick_command, room):
    run = hoptick_command("play", room, "--solid", "layer 3")
    assert "took as solid: layer 'Layer 3'" in run.stderr
    assert "no display" in run.stderr + run.stdout


def test_map_describes_a_file_and_draws_its_tiles_on_transparency(hoptick_command, editor):
    path = editor.map(editor.tiles("Ground", "2."), editor.objects("things", editor.thing("bat")))
    run = hoptick_command("map", path, "--png", "out.png", "--tiles-only")
    assert "Ground: 1 tile from sheet" in run.stdout
    assert "1 'bat'" in run.stdout
    picture = Image.open(editor.folder / "out.png")
    assert picture.size == (16, 8)
    assert (picture.getpixel((0, 0)), picture.getpixel((8, 0))[3]) == ((0, 255, 0, 255), 0)


def test_map_draws_a_text_level_even_with_marks_the_game_lacks(hoptick_command, tmp_path):
    (tmp_path / "a.txt").write_text("P?\n##\n")
    assert hoptick_command("map", "a.txt", "--png", "out.png", "--tiles-only").returncode == 0
    picture = Image.open(tmp_path / "out.png")
    assert (picture.getpixel((16, 16))[3], picture.getpixel((16, 48))[3]) == (0, 255)


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["map", "meadow"], "built in code"),
        (["map", "ma carte.tmj", "--png", "sheet.png"], "is part of the level"),
        (["map", "ma carte.tmj", "--level", "cave"], "unknown level 'cave'"),
        (["simulate", "basic", "--ticks", 1, "--solid", "x"], "--solid is for a Tiled or LDtk"),
    ],
)
def test_a_wrong_request_is_one_line_and_status_2(hoptick_command, room, arguments, problem):
    run = hoptick_command(*arguments)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert problem in run.stderr


async def test_slopes_outside_the_chosen_solids_are_not_solid(sim, editor, terrain):
    layers = editor.tiles("a", "2.", ".."), editor.tiles("b", ".2", "..")
    path = editor.map(*layers, tiles=[editor.tile(2, "slope")])
    assert terrain(sim.load(path)) == "## .."
    assert terrain(sim.load(Level(path, drop_in=DropIn(solid=("b",))))) == ".# .."
