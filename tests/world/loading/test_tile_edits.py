"""Reading and changing tiles while a level runs."""

import pytest
from PIL import Image

from hoptick import Body, EdgeSheet, Entity, Game, GameError, Level, Light, Tile
from hoptick.app.export import save_picture
from hoptick.levels import TileLayer
from hoptick.scene.visual import MapLayer

BRICK, LAVA = Tile(), Tile(zone="deadly")


class Faller(Entity):
    body = Body(6, 6, gravity=900)


def fill_floor(world):
    world.fill(BRICK, 0, 8, 3, 1, size=8)
    world.fill(BRICK, 0, 24, 3, 1, size=8)


ROWS = ("...", "222", "...", "222")
KINDS = {
    "code": lambda editor: Level(setup=fill_floor),
    "Tiled": lambda editor: Level(editor.map(editor.tiles("brick", *ROWS))),
    "LDtk": lambda editor: Level(editor.ldtk("Grid", ["other", "brick"], *ROWS)),
}


@pytest.fixture(params=KINDS)
def world(request, sim, editor):
    return sim.load(game=Game(KINDS[request.param](editor), legend={"brick": BRICK}))


def pictures(world):
    layers = [each.source for each in world.scene.visuals if isinstance(each, MapLayer)]
    grids = [layer.grid for layer in layers if isinstance(layer, TileLayer)]
    return {(x, y): stack[0].art.source for grid in grids for x, y, stack in grid.cells()}


async def test_tile_at_gives_the_legends_own_tile(world):
    assert world.tile_at(12, 12) is BRICK
    assert world.tile_at(12, 20) is world.tile_at(-500, 12) is None


async def test_a_body_falls_when_its_tile_is_cleared(sim, world):
    faller = world.spawn(Faller, feet=(12, 8))
    await sim.step(20)
    world.set_tile(12, 12, None)
    assert not faller.body.grounded
    await sim.step(30)
    assert faller.body.feet == (12, 24)


@pytest.mark.parametrize("place", [(12, 20), (-100, -100)])
async def test_a_tile_can_be_set_where_there_was_none(world, place):
    world.set_tile(*place, BRICK)
    assert world.tile_at(*place) is BRICK
    assert world.space.solid_at(*place)
    world.set_tile(*place, LAVA)
    assert world.tile_at(*place) is LAVA
    assert not world.space.solid_at(*place)


async def test_the_hash_follows_the_tiles(world):
    before, seen = world.state(), set()
    for x, tile in (4, None), (12, None), (12, LAVA):
        world.set_tile(x, 12, tile)
        seen.add(world.state())
        world.set_tile(x, 12, BRICK)
        assert world.state() == before
    assert len(seen - {before}) == 3


async def test_fill_clears_the_tiles_whose_middles_it_covers(world):
    world.fill(None, 2, 0, 2, 9, size=8)
    assert [world.tile_at(x, y) for y in (12, 28) for x in (4, 12, 20)] == [None, None, BRICK] * 2
    assert not world.space.solid_at(4, 12)


@pytest.mark.parametrize("arguments", [(0, 0, "#"), (0, float("nan"), None), ((0, 0), 0, None)])
async def test_a_wrong_tile_or_point_is_refused(world, arguments):
    with pytest.raises(GameError):
        world.set_tile(*arguments)


async def test_a_tiled_cell_gets_its_picture_and_its_shape_back(load, editor):
    slope = editor.tile(3, shapes=[editor.thing(polygon=[(0, 8), (8, 0), (8, 8)])])
    world = load(editor.map(editor.tiles("Ground", ".322"), tiles=[slope]))
    before, pieces, ground = pictures(world), world.space.pieces(0, 0, 32, 8), world.tile_at(12, 4)
    world.set_tile(12, 4, None)
    assert (1, 0) not in pictures(world)
    world.set_tile(12, 4, ground)
    assert (pictures(world), world.space.pieces(0, 0, 32, 8)) == (before, pieces)
    world.set_tile(4, 4, ground)
    assert pictures(world)[0, 0] == before[3, 0]


async def test_an_edited_level_looks_like_one_that_was_drawn_so(sim, tmp_path):
    Image.effect_noise((32, 32), 90).convert("RGB").save(tmp_path / "edges.png")
    rock = Tile(EdgeSheet(tmp_path / "edges.png", tile_px=8))

    def load(rows):
        world = sim.load(game=Game(rows, legend={"#": rock}))
        world.scene.ambient = "gray"
        world.show(Light(200, x=16, y=16, shadows=True))
        return world

    drawn = pixels(load("..#..\n.#.#.\n#####"), tmp_path)
    world = load(".....\n.###.\n#####")
    assert pixels(world, tmp_path) != drawn
    world.set_tile(80, 48, None)
    world.set_tile(80, 16, rock)
    assert pixels(world, tmp_path) == drawn


def pixels(world, folder):
    save_picture(world, folder / "shot.png")
    with Image.open(folder / "shot.png") as shot:
        return shot.tobytes()
