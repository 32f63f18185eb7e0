"""What an editor painted follows the tiles that a game changes."""

import json
from pathlib import Path

import pytest
from PIL import Image

from hoptick import Game, Level, Tile
from hoptick.levels import TileLayer
from hoptick.scene.visual import MapLayer

SAMPLES = Path(__file__).parents[4] / "shared" / "levels" / "ldtk"


def layers(world):
    sources = (each.source for each in world.scene.visuals if isinstance(each, MapLayer))
    return {each.name: each.grid for each in sources if isinstance(each, TileLayer)}


def drawn(world, name, columns, rows):
    """The number of the top tile in each cell, as rows of text."""
    grid = layers(world)[name]
    cells = [[grid.get(x, y) for x in range(columns)] for y in range(rows)]
    return ["".join(f"{it[-1].art.id:x}" if it else "." for it in row) for row in cells]


def ruled(editor, rules):
    """A bar of earth on the bottom row, with grass (0) that the editor drew above it."""
    path = editor.ldtk("Walls", ["ground"], "....", "....", "1111")
    project = json.loads(path.read_text())
    project["defs"]["tilesets"] = [
        {"uid": 9, "tileGridSize": 8, "relPath": "sheet.png", "pxWid": 24}
    ]
    project["defs"]["layers"][0] |= {"tilesetDefUid": 9, "autoRuleGroups": [{"rules": rules}]}
    project["levels"][0]["layerInstances"][1]["autoLayerTiles"] = [
        {"px": [8 * x, 8 * y], "src": [8 * (y - 1), 0], "d": [y, 4 * y + x]}
        for y in (2, 1)
        for x in range(4)
    ]
    return editor.write(path.name, project)


RULES = [
    {"uid": 1, "size": 3, "pattern": [0, 0, 0, 0, -1, 0, 0, 1, 0], "tileRectsIds": [[0]]},
    {"uid": 3, "size": 3, "pattern": [0, 0, 0, -1, 1, 0, 0, 0, 0], "tileRectsIds": [[2]]}
    | {"flipX": True, "breakOnMatch": True},
    {"uid": 2, "size": 1, "pattern": [1], "tileRectsIds": [[1]]},
]


async def test_ldtks_rules_draw_shapes_that_the_level_never_had(load, editor):
    world = load(ruled(editor, RULES))
    ground = world.tile_at(12, 20)
    world.set_tile(12, 20, None)
    world.set_tile(28, 12, Tile())
    assert drawn(world, "Walls", 4, 3) == ["...0", "0.02", "2.21"]
    world.set_tile(12, 20, ground)
    world.set_tile(28, 12, None)
    assert drawn(world, "Walls", 4, 3) == ["....", "0000", "1111"]


async def test_rules_that_cannot_be_read_do_not_stop_the_game(load, editor):
    world = load(ruled(editor, [{"uid": "one"}]))
    world.set_tile(12, 20, None)
    assert not world.space.solid_at(12, 20)


@pytest.mark.parametrize("name", ["AutoLayers_1_basic", "AutoLayers_2_stamps"])
async def test_a_level_that_is_built_tile_by_tile_looks_as_the_editor_drew_it(sim, tmp_path, name):
    if not (path := SAMPLES / f"{name}.ldtk").exists():
        pytest.skip("LDtk's samples are not here")
    project = json.loads(path.read_text())
    for tileset in project["defs"]["tilesets"]:
        tileset["relPath"] = tileset["relPath"] and str(SAMPLES / tileset["relPath"])
    records = project["levels"][0]["layerInstances"]
    for record in records:
        record["autoLayerTiles"] = [{"px": [0, 0], "src": [0, 0]}] * bool(record["autoLayerTiles"])
    (grid,) = (each for each in records if each["__type"] == "IntGrid")
    values, grid["intGridCsv"] = grid["intGridCsv"], [1] + [0] * (len(grid["intGridCsv"]) - 1)
    (tmp_path / "bare.ldtk").write_text(json.dumps(project))

    def looks(world):
        cells = (each for grid in layers(world).values() for each in grid.cells())
        filled = (it for it in cells if it[0] and it[1] and values[it[1] * grid["__cWid"] + it[0]])
        return {(x, y, it.art.id, it.flip, it.shift) for x, y, stack in filled for it in stack}

    legend = {grid["__identifier"]: Tile()}
    expected = looks(sim.load(game=Game(Level(path), legend=legend)))
    world = sim.load(game=Game(Level(tmp_path / "bare.ldtk"), legend=legend))
    for number, value in enumerate(values):
        row, column = divmod(number, grid["__cWid"])
        world.set_tile(
            column * grid["__gridSize"], row * grid["__gridSize"], Tile() if value else None
        )
    assert looks(world) == expected != set()


def with_edges(editor, *layers, air=0):
    """A map whose tile n + 1 is open at the top for 1 in n, the right 2, bottom 4 and left 8."""
    Image.new("RGB", (128, 8)).save(editor.folder / "edges.png")
    ids = [[air if n >> side & 1 else 1 for side in range(4)] for n in range(16)]
    tiles = [
        {"tileid": n, "wangid": [it for edge in ids[n] for it in (edge, 0)]} for n in range(16)
    ]
    sheet = {"firstgid": 1, "image": "edges.png", "tilewidth": 8, "tileheight": 8}
    return editor.map(*layers, tilesets=[sheet | {"wangsets": [{"wangtiles": tiles}]}])


BLOCK = (".....", ".913.", ".802.", ".c46.", ".....")


def block(editor, name):
    data = [0 if cell == "." else int(cell, 16) + 1 for row in BLOCK for cell in row]
    return editor.tiles(name, *["....."] * 5) | {"data": data}


@pytest.mark.parametrize("air", [0, 2])
@pytest.mark.parametrize("hidden", [False, True])
async def test_the_tiles_of_a_tiled_terrain_set_join_up(load, editor, air, hidden):
    name = "Art" if hidden else "Ground"
    under = [block(editor, "Collision") | {"visible": False}] * hidden
    sky = editor.tiles("Sky", *["11111"] * 5)
    world = load(with_edges(editor, sky, *under, block(editor, name), air=air))
    ground = world.tile_at(20, 12)
    world.set_tile(20, 12, None)
    world.set_tile(4, 20, Tile())
    assert drawn(world, name, 5, 5) == [".....", ".b.b.", "5012.", ".c46.", "....."]
    assert drawn(world, "Sky", 5, 5) == ["00000"] * 5
    world.set_tile(20, 12, ground)
    world.set_tile(4, 20, None)
    assert drawn(world, name, 5, 5) == list(BLOCK)


async def test_a_corner_set_is_read_from_xml(load, editor):
    corners = ["0,1,0,1,0,1,0,1", "0,0,0,0,0,1,0,1", "0,1,0,1,0,0,0,0"]
    tiles = "".join(f'<wangtile tileid="{n}" wangid="{it}"/>' for n, it in enumerate(corners))
    (editor.folder / "set.tsx").write_text(
        '<tileset tilewidth="8" tileheight="8"><image source="sheet.png"/>'
        f'<wangsets><wangset type="corner">{tiles}</wangset></wangsets></tileset>'
    )
    ground = editor.tiles("Ground", "11111")
    world = load(editor.map(ground, tilesets=[{"firstgid": 1, "source": "set.tsx"}]))
    world.set_tile(20, 4, None)
    assert drawn(world, "Ground", 5, 1) == ["01.20"]


async def test_rules_whose_numbers_another_tool_has_rewritten_still_run(load, editor):
    world = load(ruled(editor, json.loads(json.dumps(RULES), parse_int=float)))
    world.set_tile(12, 20, None)
    assert drawn(world, "Walls", 4, 3) == ["....", "0.00", "2.21"]


async def test_rules_that_cannot_be_read_get_a_warning(load, editor, caplog):
    load(ruled(editor, [RULES[0] | {"size": None}])).set_tile(12, 20, None)
    assert "layer 'Walls' is not repainted" in caplog.text
