"""What the camera may show of a map, and where a hero falls out of it."""

import pytest


def chunks(*corners):
    cells = [2] * 48 + [0] * 208
    made = [{"x": x, "y": y, "width": 16, "height": 16, "data": cells} for x, y in corners]
    return {"type": "tilelayer", "name": "ground", "chunks": made}


def is_in_view(world):
    body, camera = world.hero.body, world.camera
    (left, top), (right, bottom) = camera.to_world(0, 0), camera.to_world(*camera.view)
    return left <= body.left and body.right <= right and top <= body.top and body.bottom <= bottom


@pytest.mark.parametrize("top", [0, -64])
async def test_a_hero_on_top_of_an_infinite_map_is_in_view_with_room_to_jump(
    editor, load, sim, top
):
    ground = chunks(*((x, top + y) for x in range(0, 96, 16) for y in (0, 16)))
    start = editor.objects("things", editor.thing("player", (200, top * 8 - 8, 8, 8)))
    world = load(editor.map(ground, start, infinite=True))
    await sim.step(30)
    assert is_in_view(world)
    world.hero.y -= 80
    await sim.step()
    assert is_in_view(world)


@pytest.mark.parametrize("infinite", [False, True])
@pytest.mark.parametrize(("x", "y"), [(-900, 100), (1900, 100), (100, -900), (100, 1900)])
async def test_a_hero_outside_the_tiles_is_in_view_and_lives(editor, load, sim, infinite, x, y):
    ground = chunks((0, 0), (64, 64)) if infinite else editor.tiles("ground", *["2" * 80] * 80)
    things = editor.thing("player", (x, y - 8, 8, 8)), editor.thing("floor", (x - 40, y, 80, 8))
    world = load(editor.map(ground, editor.objects("things", *things), infinite=infinite))
    await sim.step(30)
    assert is_in_view(world)
    assert (world.deaths, world.hero.body.bottom) == (0, y)


async def test_a_floor_that_leads_out_of_a_map_can_be_followed(editor, load):
    things = editor.thing("player", (8, 48, 8, 8)), editor.thing("floor", (0, 56, 2000, 8))
    assert load(editor.map(editor.objects("things", *things))).camera.bounds[2] >= 2000


async def test_walls_hazards_and_scenery_past_a_map_s_edge_stay_unseen(editor, load):
    things = (
        editor.thing("player", (8, 0, 8, 8)),
        editor.thing("wall", (-100, -500, 100, 1000)),
        editor.thing("floor", (-8, 64, 80, 60)),
        editor.thing("lava", (-500, 200, 1000, 8)),
        editor.thing("", (500, 0, 8, 8), gid=1),
    )
    assert load(editor.map(editor.objects("things", *things))).camera.bounds == (0, 0, 64, 64)


async def test_with_no_start_a_hero_may_begin_on_top_of_an_infinite_map(editor, sim):
    world = sim.load(editor.map(chunks((0, 0)), infinite=True))
    await sim.step(5)
    assert world.hero.body.bottom == 0
    assert is_in_view(world)
