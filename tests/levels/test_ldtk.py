import pytest

from hoptick.backend.map_picture import render_map
from hoptick.levels import Color, ObjectRef, describe, level_names, read_map, read_maps


def layer(kind, **more):
    size = {"__cWid": 2, "__cHei": 1, "__gridSize": 8, "__tilesetDefUid": 9, "layerDefUid": 1}
    return {"__identifier": kind, "__type": kind} | size | more


def level(name, *layers, **more):
    size = {"pxWid": 16, "pxHei": 8, "iid": name, "uid": ord(name[0])}
    return {"identifier": name, "layerInstances": layers} | size | more


def project(*levels, **more):
    values = [{"value": 1, "identifier": "wall", "color": "#102030"}, {"value": 2}]
    sheet = {"uid": 9, "tileGridSize": 8, "relPath": "sheet.png", "pxWid": 24}
    sheet["enumTags"] = [{"enumValueId": "Grass", "tileIds": [1]}]
    defs = {"layers": [{"uid": 1, "intGridValues": values}], "tilesets": [sheet]}
    return {"jsonVersion": "1.5.3", "defs": defs, "levels": levels} | more


def tile(x, number, flip=0):
    return {"px": [x, 0], "src": [number * 8, 0], "f": flip}


def row(path):
    picture = render_map(read_map(path), tiles_only=True)
    names = {(0, 255, 0, 255): "g", (0, 0, 255, 255): "b"}
    return "".join(names.get(tuple(picture.get_at((x, 7))), ".") for x in range(16))


@pytest.mark.parametrize(
    "cells",
    [{"intGridCsv": [1, 2]}, {"intGrid": [{"coordId": 0, "v": 0}, {"coordId": 1, "v": 1}]}],
)
def test_int_grid_values_are_named_in_old_and_new_files(folder, cells):
    (values,) = read_map(
        folder.write("a.json", project(level("A", layer("IntGrid", **cells))))
    ).layers
    assert list(values.grid.cells()) == [(0, 0, "wall"), (1, 0, "2")]
    assert values.colors == {"wall": Color(16, 32, 48)}


def test_tiles_stack_flip_and_keep_their_order_off_the_grid(folder):
    def drawn(*tiles):
        return row(folder.write("a.ldtk", project(level("A", layer("Tiles", gridTiles=tiles)))))

    assert drawn(tile(0, 1), tile(0, 2, flip=1)) == "ggggbbbb........"
    assert drawn(tile(8, 1), tile(6, 2)) == "......bbbbgggggg"
    assert drawn(tile(6, 2), tile(8, 1)) == "......bbgggggggg"


def test_a_tile_carries_its_enum_tags(folder):
    tiles = layer("Tiles", gridTiles=[tile(0, 1), tile(8, 2)])
    grid = read_map(folder.write("a.ldtk", project(level("A", tiles)))).layers[0].grid
    assert [stack[0].art.tags for _, _, stack in grid.cells()] == [("Grass",), ()]


def test_an_entity_has_its_box_and_typed_fields(folder):
    fields = [
        ("Float", 2),
        ("Array<Point>", [{"cx": 1, "cy": 0}]),
        ("EntityRef", {"entityIid": "e", "levelIid": "B"}),
        ("LocalEnum.Loot", "Key"),
        ("Color", None),
    ]
    entity = {"__identifier": "Door", "px": [8, 8], "__pivot": [0.5, 1], "width": 4, "height": 6}
    entity["fieldInstances"] = [
        {"__identifier": str(n), "__type": kind, "__value": value}
        for n, (kind, value) in enumerate(fields)
    ]
    things = layer("Entities", entityInstances=[entity], __pxTotalOffsetX=100)
    (door,) = read_map(folder.write("a.ldtk", project(level("A", things), level("B")))).objects
    assert (door.class_name, door.bounds) == ("Door", (106, 2, 4, 6))
    assert list(door.properties.values()) == [2, ((112, 4),), ObjectRef("e", "B"), "Key", None]


def test_separate_level_files_give_the_same_levels(folder):
    first = level("A", layer("IntGrid", intGridCsv=[1, 0], autoLayerTiles=[tile(0, 1)]))
    first["__neighbours"] = [{"levelIid": "B", "dir": "e"}]
    levels = [first, level("B", layer("Tiles", gridTiles=[tile(8, 2)]))]
    stubs = []
    for each in levels:
        name = f"apart/{each['identifier']}.ldtkl"
        folder.write(name, each)
        stubs.append(each | {"layerInstances": None, "externalRelPath": name})
    together = read_maps(folder.write("together.ldtk", project(*levels)))
    apart = read_maps(folder.write("apart.ldtk", project(*stubs)))

    def seen(each):
        return describe(each), render_map(each).get_buffer().raw

    assert list(map(seen, apart)) == list(map(seen, together))
    assert seen(read_map(folder.path / "apart/B.ldtkl")) == seen(together[1])
    assert apart[0].neighbours == (("B", "e"),)
    (folder.path / "apart/B.ldtkl").unlink()
    assert "'apart/B.ldtkl' is missing" in folder.refusal(folder.path / "apart.ldtk", "B")


def test_levels_of_several_worlds_are_told_apart(folder):
    worlds = [
        {"identifier": "Day", "levels": [level("Cave"), level("Hill")]},
        {"identifier": "Night", "levels": [level("Cave")]},
    ]
    path = folder.write("a.ldtk", project(worlds=worlds))
    assert level_names(path) == ["Day/Cave", "Day/Hill", "Night/Cave"]
    assert (read_map(path, "hill").world, read_map(path, "Night/Cave").world) == ("Day", "Night")
    assert "could be Day/Cave or Night/Cave" in folder.refusal(path, "Cave")
    assert "did you mean 'Day/Hill'" in folder.refusal(path, "Day/Hil")


def test_a_project_from_before_0_5_is_refused_and_not_misread(folder):
    assert level_names(folder.write("a.json", project(level("A"), jsonVersion="0.5.0"))) == ["A"]
    old = folder.write("a.json", project(level("A"), jsonVersion="0.4.0"))
    assert "is from LDtk 0.4.0" in folder.refusal(old)


def test_only_a_hidden_layer_may_lack_its_picture(folder):
    (folder.path / "sheet.png").unlink()
    hidden, shown = (layer("Tiles", gridTiles=[tile(0, 1)], visible=it) for it in (False, True))
    (read,) = read_map(folder.write("a.ldtk", project(level("A", hidden)))).layers
    assert read.grid.get(0, 0)[0].art.tags == ("Grass",)
    both = folder.write("a.ldtk", project(level("A", shown, hidden)))
    assert "'sheet.png' is missing" in folder.refusal(both)
