"""What is solid in a world that is built from an editor's map."""

import pytest
from PIL import Image

from hoptick import Body, Entity, GameError, Player, Tile
from hoptick.backend import render
from hoptick.levels import Grid

HALF = [(0, 0), (8, 0), (8, 2), (4, 2), (4, 6), (0, 6)]


def picture_of(world, width, height):
    """One pixel for each px of the world, from the map's corner."""
    camera = world.camera
    camera.view, camera.zoom = (width, height), 1
    camera.x, camera.y = world.map.left + width / 2, world.map.top + height / 2
    world.scene.background = "black"
    return render.picture(world.scene)


def assert_solid_where_drawn(world, width, height):
    picture, left, top = picture_of(world, width, height), world.map.left, world.map.top
    pixels = [(x, y) for x in range(width) for y in range(height)]
    drawn = {(x, y) for x, y in pixels if any(picture.get_at((x, y))[:3])}
    assert drawn
    assert {
        (x, y) for x, y in pixels if world.space.solid_at(left + x + 0.5, top + y + 0.5)
    } == drawn
    return drawn


@pytest.mark.parametrize("flips", range(8))
async def test_a_half_solid_tile_is_solid_where_it_is_drawn_in_every_flip(editor, load, flips):
    layer = editor.tiles("anything", "1.", "..") | {"data": [1 | flips << 29, 0, 0, 0]}
    half = editor.tile(1, shapes=[editor.thing(box=(0, 0), polygon=HALF)])
    assert len(assert_solid_where_drawn(load(editor.map(layer, tiles=[half])), 16, 16)) == 32


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
async def test_a_turned_tile_object_is_solid_where_it_is_drawn(editor, load, degrees):
    thing = editor.thing(box=(32, 32, 16, 16), gid=1 | 1 << 31, rotation=degrees)
    half = editor.tile(1, shapes=[editor.thing(box=(0, 0), polygon=HALF)])
    assert_solid_where_drawn(load(editor.map(editor.objects("Walls", thing), tiles=[half])), 64, 64)


async def test_a_32_px_tile_object_at_64_64_turned_90_degrees_covers_64_to_96(editor, load):
    thing = editor.thing(box=(64, 64, 32, 32), gid=2, rotation=90)
    world = load(editor.map(editor.objects("solid", thing), width=16, height=16))
    square = {(x, y) for x in range(64, 96) for y in range(64, 96)}
    assert assert_solid_where_drawn(world, 104, 104) == square


async def test_every_frame_of_a_flipped_animated_tile_is_flipped(editor, load, sim):
    frames = [{"tileid": 0, "duration": 100}, {"tileid": 2, "duration": 100}]
    layer = editor.tiles("art", "1") | {"data": [1 | 1 << 31]}
    world = load(editor.map(layer, tiles=[editor.tile(1, animation=frames)]))
    for color in ("red", "blue"):
        picture = picture_of(world, 8, 8)
        filled, empty = ((7, 4), (0, 4)) if color == "red" else ((0, 1), (7, 1))
        assert picture.get_at(filled) == render.pygame.Color(color)
        assert picture.get_at(empty)[:3] == (0, 0, 0)
        await sim.step(7)


async def test_chunks_at_negative_positions_are_drawn_and_solid_in_place(editor, load):
    chunk = {"x": -16, "y": -16, "width": 16, "height": 16, "data": [0] * 17 + [2] + [0] * 238}
    layer = {"type": "tilelayer", "name": "Ground", "chunks": [chunk]}
    world = load(editor.map(layer, infinite=True))
    assert world.space.solid_at(-116, -116)
    assert len(assert_solid_where_drawn(world, 24, 24)) == 64


async def test_a_layer_s_offset_moves_its_solids_with_its_picture(editor, load):
    layer = editor.tiles("Ground", "2..", "...", offsetx=5, offsety=3)
    assert (5, 3) in assert_solid_where_drawn(load(editor.map(layer)), 24, 16)


async def test_a_collision_shape_may_reach_far_out_of_its_cell(editor, load):
    plank = editor.tile(2, shapes=[editor.thing(box=(0, 0, 300, 8))])
    world = load(editor.map(editor.tiles("Ground", "2"), tiles=[plank]))
    assert world.space.solid_at(299, 4)
    assert not world.space.solid_at(301, 4)


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        *[
            (name, "#")
            for name in ("Solid", "GROUND", "walls", "Collisions", "Terrain", "platforms")
        ],
        *[(name, "=") for name in ("one-way", "One Way", "one_way", "OneWay")],
        *[(name, "H") for name in ("ladder", "Ladders")],
        *[(name, "A") for name in ("Spikes", "hazards", "lava")],
        *[(name, ".") for name in ("Background", "trees", "A", "#")],
    ],
)
async def test_a_layer_s_usual_name_says_what_it_is(editor, load, terrain, name, mark):
    assert terrain(load(editor.map(editor.tiles(name, ".2")))) == f".{mark}"


async def test_a_hidden_layer_is_solid_but_not_drawn(editor, load, terrain):
    world = load(editor.map(editor.tiles("collision", "2", visible=False)))
    assert terrain(world) == "#"
    assert picture_of(world, 8, 8).get_at((4, 4))[:3] == (0, 0, 0)


async def test_a_group_s_name_covers_its_layers(editor, load, terrain):
    group = {"type": "group", "name": "Terrain", "layers": [editor.tiles("rocks", "2.")]}
    assert terrain(load(editor.map(group, width=2, height=1))) == "#."


async def test_a_tile_s_own_name_beats_its_layer_s(editor, load, terrain):
    tiles = [editor.tile(1, "Ladder"), editor.tile(3, properties={"one way": True})]
    assert terrain(load(editor.map(editor.tiles("Ground", "123"), tiles=tiles))) == "H#="


async def test_where_some_tiles_say_they_are_solid_the_others_are_not(editor, load, terrain):
    tiles = [editor.tile(2, properties={"collides": True})]
    assert terrain(load(editor.map(editor.tiles("Ground", "12"), tiles=tiles))) == ".#"


async def test_a_tile_can_opt_out_of_its_solid_layer(editor, load, terrain):
    tiles = [editor.tile(1, properties={"solid": False})]
    assert terrain(load(editor.map(editor.tiles("Ground", "12"), tiles=tiles))) == ".#"


@pytest.mark.parametrize(
    ("layer", "more", "mark"),
    [("main", {}, "#"), ("bg", {}, "."), ("Coins", {}, "."), ("main", {"parallaxx": 0.5}, ".")],
)
async def test_collision_shapes_count_except_in_scenery(editor, load, terrain, layer, more, mark):
    tiles = [editor.tile(2, shapes=[editor.thing()])]
    assert terrain(load(editor.map(editor.tiles(layer, "2", **more), tiles=tiles))) == mark


async def test_the_legend_beats_the_usual_names_in_any_spelling(editor, load, terrain):
    path = editor.map(editor.tiles("Platforms", "2."), editor.tiles("Thin Ice", ".2"))
    assert terrain(load(path, {"platform": Tile(one_way=True), "thin_ice": Tile()})) == "=#"
    assert terrain(load(path, {"PLATFORMS": None})) == ".."


async def test_a_slope_with_no_shape_follows_its_picture(editor, load):
    world = load(editor.map(editor.tiles("main", "3"), tiles=[editor.tile(3, "slope")]))
    assert world.space.solid_at(6, 4)
    assert not world.space.solid_at(2, 4)


async def test_a_slope_is_measured_again_when_its_picture_has_changed(editor, load):
    path = editor.map(editor.tiles("main", "3"), tiles=[editor.tile(3, "slope")])
    assert not load(path).space.solid_at(2, 4)
    Image.new("RGBA", (24, 8), "red").save(editor.folder / "sheet.png")
    assert load(path).space.solid_at(2, 4)


async def test_bodies_stand_on_rectangles_polygons_and_polylines(editor, load, sim):
    shapes = [
        editor.thing(box=(0, 40, 16, 8)),
        editor.thing(box=(20, 30), polygon=[(0, 0), (16, 0), (8, 20)]),
        editor.thing(box=(40, 20), polyline=[(0, 0), (16, 0), (16, 30)]),
        editor.thing(box=(60, 50, 16, 0)),
    ]
    world = load(editor.map(editor.objects("Collision", *shapes)))
    crates = [world.spawn(world.hero_type, (x, 0)) for x in (8, 28, 48, 68)]
    await sim.step(40)
    assert [crate.body.bottom for crate in crates] == pytest.approx([40, 30, 20, 50])
    assert not world.space.solid_at(52, 25), "an open line has no inside"


async def test_a_polygon_past_the_limit_names_its_object(editor, load):
    saw = editor.thing(box=(0, 0), polygon=[(n, n % 2) for n in range(2001)])
    with pytest.raises(GameError, match=r"carte.tmj: object 1 at \(0, 0\): .*2001 corners"):
        load(editor.map(editor.objects("solid", saw)))


@pytest.mark.parametrize("separate", [False, True])
async def test_int_grid_values_go_by_their_own_name_then_their_layer_s(
    editor, load, terrain, separate
):
    path = editor.ldtk("Collisions", ["dirt", "Ladders", "water", None], "1234", separate=separate)
    assert terrain(load(path)) == "#H.#"
    assert terrain(load(path, {"4": Tile(zone="deadly"), "collisions/dirt": None})) == ".H.A"


async def test_an_int_grid_with_no_tiles_is_drawn_all_the_same(editor, load):
    assert_solid_where_drawn(load(editor.ldtk("IntGrid", ["walls"], ".1", "1.")), 16, 16)


async def test_one_character_marks_keep_their_letter_case(sim):
    with pytest.raises(GameError, match="row 2, column 3: unknown mark 'p'"):
        sim.load("P..\n##p\n")


async def test_a_large_map_is_read_only_where_bodies_are(editor, load, sim, monkeypatch):
    asked, get = [], Grid.get
    monkeypatch.setattr(Grid, "get", lambda grid, *cell: asked.append(cell) or get(grid, *cell))
    world = load(editor.map(editor.tiles("Ground", "." * 300, *["2" * 300] * 299)))
    world.spawn(Player, (12, 8))
    await sim.step(5)
    assert sim.hero.body.grounded
    assert 0 < len(asked) < 2000


async def test_layers_past_the_start_and_all_terrain_hide_entities(editor, load):
    start = editor.objects("things", editor.thing("player"))
    for layers, expected in [
        (["Ground", start, "vines"], [-1, 1]),
        ([start, "sky", "Ground", "vines"], [-1, -1, 1]),
        (["Ground", "vines", "Foreground"], [-1, -1, 1]),
    ]:
        made = [editor.tiles(each, "2") if isinstance(each, str) else each for each in layers]
        shown = [each for each in load(editor.map(*made)).scene.visuals if hasattr(each, "source")]
        assert [each.layer for each in shown] == expected


async def test_a_map_s_colour_and_tile_size_set_the_scene(editor, sim):
    path = editor.map(editor.tiles("Ground", *["2" * 200] * 100), backgroundcolor="#102030")
    world = sim.load(path)
    assert world.scene.background == (16, 32, 48)
    assert (world.camera.zoom, world.scene.pixel_art) == (4, True)


async def test_touching_a_goal_finishes_the_level(editor, load, sim):
    things = editor.thing(name="Start", box=(0, 0, 8, 8)), editor.thing("Goal", (0, 40, 8, 8))
    world = load(editor.map(editor.objects("things", *things)))
    await sim.step(5)
    assert not world.finished
    await sim.until(world.finished, within=1)


async def test_of_several_starts_the_player_s_is_taken(editor, load, sim):
    things = editor.thing("spawn", (0, 0, 8, 8)), editor.thing("Player_Start", (40, 0, 8, 8))
    assert len(load(editor.map(editor.objects("things", *things))).find_all(Player)) == 1
    assert sim.hero.x == 44


async def test_a_layer_of_tiles_can_become_entities_that_keep_their_pictures(editor, load):
    class Coin(Entity):
        body = Body(gravity=0)

    world = load(editor.map(editor.tiles("Coins", ".2", "2.")), {"coin": Coin})
    first, second = world.find_all(Coin)
    assert (first.x, first.y, second.x, second.y) == (12, 4, 4, 12)
    assert picture_of(world, 16, 16).get_at((12, 4))[:3] == (0, 255, 0)
    first.end()
    assert picture_of(world, 16, 16).get_at((12, 4))[:3] == (0, 0, 0)


async def test_solid_false_frees_a_layer_but_leaves_a_ladder_a_ladder(editor, load, terrain):
    off = {"properties": editor.properties({"solid": False})}
    layers = editor.tiles("Ground", "2.", **off), editor.tiles("Ladders", ".2", **off)
    assert terrain(load(editor.map(*layers))) == ".H"
    assert terrain(load(editor.map(*layers), {"ground": Tile()})) == "#H"
