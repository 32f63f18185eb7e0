import base64
import gzip
import struct
import tracemalloc
import zlib

import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hoptick.errors import GameError
from hoptick.levels import Color, ObjectRef, describe, limits, read_map

PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
GIDS = st.just(0) | st.builds(lambda n, flip: n | flip << 29, st.integers(1, 3), st.integers(0, 7))
seeded = settings(
    derandomize=True,
    max_examples=25,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def gids(level):
    cells = level.layers[0].grid.cells()
    return {(x, y): tile.art.id + 1 | tile.flip << 29 for x, y, (tile,) in cells}


def packed(data, compression):
    return base64.b64encode(PACKERS[compression](data)).decode()


def packed_layer(data, compression):
    text = packed(data, compression)
    return f'<layer><data encoding="base64" compression="{compression}">\n {text}\n</data></layer>'


def objects(*each):
    return f"<objectgroup>{''.join(each)}</objectgroup>"


def properties(**values):
    listed = (f'<property name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<properties>{''.join(listed)}</properties>"


@seeded
@given(st.lists(st.tuples(GIDS, GIDS, GIDS), min_size=1, max_size=4))
def test_every_encoding_gives_the_same_cells(folder, rows):
    flat, size = [gid for row in rows for gid in row], (3, len(rows))
    expected = {(n % 3, n // 3): gid for n, gid in enumerate(flat) if gid}
    data = struct.pack(f"<{len(flat)}I", *flat)
    tiles = "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in flat)
    bodies = [folder.layer(",\r\n".join(map(str, flat))), f"<layer><data>{tiles}</data></layer>"]
    for body in bodies + [packed_layer(data, name) for name in PACKERS]:
        assert gids(folder.read(body, size)) == expected
    records = [{"data": flat}, {"data": struct.unpack(f"<{len(flat)}i", data)}]
    records += [{"data": packed(data, n), "encoding": "base64", "compression": n} for n in PACKERS]
    for record in records:
        assert gids(read_map(folder.tmj([{"type": "tilelayer"} | record], size))) == expected


def test_a_long_csv_layer_keeps_every_cell_in_place(folder):
    flat = [n * n % 7 % 4 for n in range(90_000)]
    level = folder.read(folder.layer(",".join(map(str, flat))), (300, 300))
    assert gids(level) == {(n % 300, n // 300): gid for n, gid in enumerate(flat) if gid}


@seeded
@given(st.data())
def test_a_damaged_map_is_read_or_refused_but_never_crashes(folder, data):
    thing = f'<object gid="1" x="1" rotation="9">{properties(a=1)}</object>'
    whole = folder.tmx(folder.layer("1,2") + objects(thing), (2, 1)).read_bytes()
    start = data.draw(st.integers(0, len(whole)))
    damage = data.draw(st.sampled_from([b"", b"-", b"9" * 12, b"nan", b"\xff", b"<", b"."]))
    path = folder.write("map.tmx", whole[:start] + damage + whole[start + 1 :])
    try:
        said = describe(read_map(path))
    except GameError as error:
        said = str(error)
    assert said.startswith(("map: Tiled level", str(path)))


def test_a_turned_tile_object_swings_about_its_bottom_left_corner(folder):
    thing = '<object gid="1" x="64" y="64" width="32" height="32" rotation="90"/>'
    assert folder.read(objects(thing)).objects[0].bounds == (64, 64, 32, 32)


@pytest.mark.parametrize(
    ("alignment", "corner"),
    [("unspecified", (20, 12)), ("topleft", (20, 20)), ("center", (16, 16)), ("right", (12, 16))],
)
def test_a_tile_object_follows_its_tilesets_alignment(folder, alignment, corner):
    sheet = folder.sheet(attributes=f'firstgid="1" objectalignment="{alignment}"')
    level = folder.read(objects('<object gid="1" x="20" y="20"/>'), tileset=sheet)
    assert level.objects[0].bounds == (*corner, 8, 8)


@pytest.mark.parametrize(
    ("inner", "shape", "bounds"),
    [
        ("", "rectangle", (1, 2, 10, 4)),
        ("<ellipse/>", "ellipse", (1, 2, 10, 4)),
        ("<capsule/>", "capsule", (1, 2, 10, 4)),
        ("<point/>", "point", (1, 2, 0, 0)),
        ("<text>Hi</text>", "text", (1, 2, 10, 4)),
        ('<polygon points="0,0 4,-2 4,3"/>', "polygon", (1, 0, 4, 5)),
        ('<polyline points="0,0 -1.5,1e1"/>', "polyline", (-0.5, 2, 1.5, 10)),
    ],
)
def test_every_shape_has_its_bounds(folder, inner, shape, bounds):
    level = folder.read(objects(f'<object x="1" y="2" width="10" height="4">{inner}</object>'))
    assert (level.objects[0].shape, level.objects[0].bounds) == (shape, bounds)


def test_an_objects_property_beats_its_templates_which_beats_its_tiles(folder):
    tile = f'<tile id="1" type="Door">{properties(a="tile", b="tile", c="tile")}</tile>'
    folder.write("sheet.tsx", folder.sheet(tile, attributes=""))
    folder.write(
        "things/door.tx",
        '<template><tileset firstgid="7" source="../sheet.tsx"/><object gid="8" name="door"'
        f' rotation="90">{properties(a="template", b="template")}</object></template>',
    )
    thing = f'<object template="things/door.tx" rotation="0">{properties(a="object")}</object>'
    (door,) = folder.read(objects(thing), tileset="").objects
    assert door.properties == {"a": "object", "b": "template", "c": "tile"}
    assert (door.name, door.class_name, door.rotation, door.tile.art.id) == ("door", "Door", 0, 1)


def test_properties_arrive_typed(folder):
    level = folder.read("""<properties>
      <property name="n" type="int" value="-3"/><property name="f" type="float" value="2"/>
      <property name="b" type="bool" value="false"/><property name="s">two\nlines</property>
      <property name="c" type="color" value="#80ff0000"/>
      <property name="p" type="file" value="a/b"/><property name="none" type="object" value="0"/>
      <property name="l" type="list"><item type="object" value="4"/><item value="5"/></property>
      <property name="k" type="class" propertytype="Loot"><properties>
        <property name="value" type="int" value="7"/></properties></property></properties>""")
    values = level.properties
    assert values == {
        "n": -3,
        "f": 2,
        "b": False,
        "s": "two\nlines",
        "c": Color(255, 0, 0, 128),
        "p": folder.path / "a" / "b",
        "none": None,
        "l": (ObjectRef(4), "5"),
        "k": {"value": 7},
    }
    assert [type(values[name]) for name in "nfb"] == [int, float, bool]
    assert values["k"].class_name == "Loot"


def test_old_json_keeps_properties_and_tiles_in_tables(folder):
    old = {
        "tiles": {"1": {"type": "Ice"}},
        "tileproperties": {"1": {"grip": "0.5"}},
        "tilepropertytypes": {"1": {"grip": "float"}},
    }
    path = folder.tmj([{"type": "tilelayer", "data": [2]}], tileset=old, properties={"a": 1})
    level = read_map(path)
    (tile,) = level.layers[0].grid.get(0, 0)
    assert (tile.art.class_name, tile.art.properties) == ("Ice", {"grip": 0.5})
    assert level.properties == {"a": 1}


def test_groups_fold_into_their_layers(folder):
    effects = 'offsetx="3" opacity="0.5" parallaxy="0.5" tintcolor="#ff8000"'
    inner = f'<objectgroup {effects}><object x="1"/></objectgroup>'
    level = folder.read(f'<group name="far" visible="0" {effects}>{inner}</group>')
    (layer,) = level.layers
    assert (layer.groups, layer.visible, layer.opacity) == (("far",), False, 0.25)
    assert (layer.parallax, layer.tint) == ((1, 0.25), (255, 64, 0, 255))
    assert level.objects[0].position == (7, 0)


def test_a_path_written_on_windows_is_found(folder):
    folder.write(
        "Sets/sheet.tsx", folder.sheet(attributes="").replace("sheet.png", r"..\SHEET.png")
    )
    level = folder.read(folder.layer(1), tileset=r'<tileset firstgid="1" source="sets\Sheet.TSX"/>')
    assert folder.path / "sheet.png" in level.files


def test_what_is_missing_is_named(folder):
    path = folder.tmx(folder.layer(1), tileset='<tileset firstgid="1" source="gone.tsx"/>')
    assert "tileset 'gone.tsx' is missing" in folder.refusal(path)
    (folder.path / "sheet.png").unlink()
    assert "picture 'sheet.png' is missing" in folder.refusal(folder.tmx(folder.layer(1)))
    assert "cannot be read" in folder.refusal(folder.path / "gone.tmx")


@pytest.mark.parametrize("orientation", ["isometric", "hexagonal", "staggered"])
def test_only_orthogonal_maps_are_read(folder, orientation):
    assert orientation in folder.refusal(folder.tmx("", attributes=f'orientation="{orientation}"'))


def test_a_file_cut_off_anywhere_is_refused(folder):
    for path in folder.tmx(folder.layer(1)), folder.tmj([{"type": "tilelayer", "data": [1]}]):
        whole = path.read_bytes().rstrip()
        for length in range(1, len(whole), 7):
            assert "cut off" in folder.refusal(folder.write(path.name, whole[:length]))


@pytest.mark.parametrize("cells", ["1", "1,1,1", "1,x", "1,99999999999"])
def test_a_layer_with_the_wrong_cells_is_named(folder, cells):
    assert "layer 'ground'" in folder.refusal(folder.tmx(folder.layer(cells), (2, 1)))


def test_a_template_that_refers_to_itself_is_refused(folder):
    folder.write("a.tx", '<template><object template="b.tx"/></template>')
    folder.write("b.tx", '<template><object template="a.tx"/></template>')
    assert "refers to itself" in folder.refusal(folder.tmx(objects('<object template="a.tx"/>')))


def test_groups_nest_up_to_the_limit(folder):
    def nested(depth):
        return folder.tmx("<group>" * depth + folder.layer(1) + "</group>" * depth)

    assert len(read_map(nested(limits.MAX_NESTING)).layers[0].groups) == limits.MAX_NESTING
    assert "nested deeper" in folder.refusal(nested(limits.MAX_NESTING + 1))
    assert "nested deeper" in folder.refusal(nested(100_000))
    assert "nested deeper" in folder.refusal(folder.write("a.tmj", '{"layers":[' * 100_000))


def test_cells_are_counted_over_all_layers_up_to_the_limit(folder, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 4)
    assert len(folder.read(folder.layer("1,1") * 2, (2, 1)).layers) == 2
    assert "limit of 4 cells" in folder.refusal(folder.tmx(folder.layer(1) * 5))


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_a_compression_bomb_is_refused_before_it_is_unpacked(folder, compression):
    path = folder.tmx(packed_layer(bytes(20_000_000), compression))
    tracemalloc.start()
    try:
        assert "but has more" in folder.refusal(path)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_entities_are_refused_but_an_old_doctype_is_not(folder):
    rest = '<map tilewidth="8" tileheight="8"/>'
    assert "entity" in folder.refusal(
        folder.write("a.tmx", f'<!DOCTYPE map [<!ENTITY a "b">]>{rest}')
    )
    assert read_map(folder.write("a.tmx", f'<!DOCTYPE map SYSTEM "map.dtd">{rest}')).tile_width == 8


def member(name, kind, value, class_name=""):
    return {"name": name, "type": kind, "value": value, "propertyType": class_name}


CLASSES = [
    {"name": "Loot", "members": [member("worth", "int", 1), member("glow", "color", "")]},
    {
        "name": "Bat",
        "members": [
            member("speed", "float", 60),
            member("cry", "file", "cry.wav"),
            member("loot", "class", {"worth": 5}, "Loot"),
        ],
    },
    {"name": "Mood", "type": "enum", "values": ["calm"]},
]


def test_a_project_gives_the_defaults_and_member_types_of_its_classes(folder):
    project = folder.write("game.tiled-project", {"propertyTypes": CLASSES})
    loot = {"name": "loot", "type": "class", "propertytype": "Loot", "value": {"glow": "#ff0000"}}
    objects = [
        {"type": "Bat"},
        {"type": "Bat", "properties": [member("speed", "float", 90), loot]},
        {"type": "Chest", "properties": [loot]},
    ]
    level = read_map(folder.tmj([{"objects": objects}], **{"class": "Loot"}))
    plain, changed, chest = (each.properties for each in level.objects)
    cry, red = folder.path / "cry.wav", Color(255, 0, 0)
    assert plain == {"speed": 60, "cry": cry, "loot": {"worth": 5, "glow": None}}
    assert changed == {"speed": 90, "cry": cry, "loot": {"worth": 5, "glow": red}}
    assert chest == {"loot": {"worth": 1, "glow": red}}
    assert level.properties == {"worth": 1, "glow": None}
    assert project in level.files


def test_a_tiles_property_beats_the_default_of_its_class(folder):
    folder.write("game.tiled-project", {"propertyTypes": CLASSES})
    speed = '<properties><property name="speed" type="float" value="7"/></properties>'
    sheet = folder.sheet(f'<tile id="0" type="Bat">{speed}</tile><tile id="1" type="Bat"/>')
    things = '<objectgroup><object gid="1"/><object gid="2"/></objectgroup>'
    level = folder.read(things, tileset=sheet)
    assert [each.properties["speed"] for each in level.objects] == [7, 60]


@pytest.mark.parametrize(("folders", "counts"), [(["."], True), (["other"], False)])
def test_a_project_further_up_counts_only_if_it_holds_the_map(folder, folders, counts):
    folder.write("../game.tiled-project", {"folders": folders, "propertyTypes": CLASSES})
    assert bool(folder.read("", attributes='class="Loot"').properties) == counts


def test_a_damaged_project_or_a_class_that_holds_itself_is_named(folder):
    path = folder.tmx("", attributes='class="Box"')
    folder.write("game.tiled-project", "{")
    assert "game.tiled-project: is cut off" in folder.refusal(path)
    box = {"name": "Box", "members": [member("inner", "class", {}, "Box")]}
    folder.write("game.tiled-project", {"propertyTypes": [box]})
    assert "the class 'Box' holds itself" in folder.refusal(path)


@pytest.mark.parametrize("mode", ["normal", "add", "screen"])
def test_only_a_layer_mode_that_cannot_be_drawn_gives_a_warning(folder, caplog, mode):
    folder.read(folder.layer(1, f'mode="{mode}"'))
    assert ("layer 'ground' has the mode" in caplog.text) == (mode == "screen")


def test_only_a_hidden_layer_may_lack_its_picture(folder):
    (folder.path / "sheet.png").unlink()
    tileset = folder.write("set.tsx", folder.sheet('<tile id="1" type="spikes"/>', ""))
    link, hidden = '<tileset firstgid="1" source="set.tsx"/>', folder.layer("2", 'visible="0"')
    level = folder.read(hidden, tileset=link)
    assert level.layers[0].grid.get(0, 0)[0].art.class_name == "spikes"
    assert level.files == (level.source, tileset)
    both = folder.tmx(hidden + folder.layer("2"), tileset=link)
    assert "'sheet.png' is missing" in folder.refusal(both)
