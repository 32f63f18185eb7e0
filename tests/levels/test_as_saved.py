"""A Tiled map and an LDtk project of our own, saved in the ways that people save them."""

import codecs
import json
import shutil
from pathlib import Path

import pytest

from hoptick.backend.map_picture import render_map
from hoptick.levels import describe, level_names, needed_files, read_map

DATA = Path(__file__).parent / "data"
SIDE_FILE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X"
both_editors = pytest.mark.parametrize("name", ["keep.tmx", "keep.ldtk"])


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(DATA, tmp_path / "Mes cartes é (2)")


def seen(path):
    level = read_map(path)
    objects = [(each.text, each.properties, each.bounds) for each in level.objects]
    return describe(level).partition(":")[2], objects, render_map(level).get_buffer().raw


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_an_ldtk_project_gives_its_levels_layers_and_entities():
    assert level_names(DATA / "keep.ldtk") == ["Yard", "Hall"]
    yard = read_map(DATA / "keep.ldtk")
    names = ["background", "Clouds", "Terrain", "Terrain", "Entities"]
    assert [layer.name for layer in yard.layers] == names
    assert yard.neighbours == (("Hall", "e"),)
    assert yard.objects[1].properties == {"label": "Crème brûlée"}


@both_editors
@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: codecs.BOM_UTF8 + data,
        lambda data: b"\n\n" + data + b"\n\n",
        lambda data: data.rstrip(),
        lambda data: data.replace(b"keep/", b"keep\\\\").replace(b"keep.png", b".//KEEP.PNG"),
    ],
    ids=["line ends", "byte-order mark", "blank lines", "no last line end", "Windows paths"],
)
def test_the_way_that_its_text_is_saved_changes_nothing(copy, name, change):
    for path in files_in(copy):
        if path.suffix != ".png":
            path.write_bytes(change(path.read_bytes().replace(b"\r\n", b"\n")))
    assert seen(copy / name) == seen(DATA / name)


@both_editors
def test_the_side_files_that_macos_leaves_are_ignored(copy, name):
    (copy / "keep.tiled-project").write_text("{}")
    for path in files_in(copy):
        path.with_name(f"._{path.name}").write_bytes(SIDE_FILE)
    assert seen(copy / name) == seen(DATA / name)


@pytest.mark.parametrize(
    ("name", "saved_as"),
    [
        ("keep.tmx", "other.xml"),
        ("keep.tmx", "OTHER.XML"),
        ("keep.tmx", "other.TMX"),
        ("keep.ldtk", "other.json"),
        ("keep.ldtk", "other.LDTK"),
    ],
)
def test_any_suffix_that_an_editor_saves_is_read(copy, name, saved_as):
    assert seen((copy / name).rename(copy / saved_as)) == seen(DATA / name)


def test_a_level_file_finds_a_project_that_is_saved_as_json(copy):
    (copy / "keep.ldtk").rename(copy / "keep.json")
    assert seen(copy / "keep/Yard.ldtkl") == seen(DATA / "keep.ldtk")


def test_a_map_saved_as_javascript_is_read_as_data(folder):
    plain = folder.tmj([{"type": "tilelayer", "data": [2]}])
    record = json.dumps(json.loads(plain.read_text()), indent=1)
    script = f'(function(name,data){{\n TileMaps[name] = data;\n }})("map",\n{record});'
    assert seen(folder.write("map.js", script)) == seen(plain)


@both_editors
def test_the_needed_files_are_enough_and_each_is_needed(copy, name):
    needed = needed_files(read_map(copy / name))
    for path in set(files_in(copy)) - set(needed):
        path.unlink()
    assert seen(copy / name) == seen(DATA / name)
    assert len(needed) == {"keep.tmx": 3, "keep.ldtk": 4}[name]


def test_a_map_needs_its_project_and_the_files_that_its_properties_name(folder):
    def named(file):
        return f'<properties><property name="it" type="file" value="{file}"/></properties>'

    expected = {folder.write(name, "{}") for name in ("a.tiled-project", "tune.ogg", "talk.txt")}
    template = folder.write("npc.tx", f"<template><object>{named('talk.txt')}</object></template>")
    things = f'<object type="npc" template="npc.tx"/><object>{named("gone.txt")}</object>'
    level = folder.read(f"{named('TUNE.ogg')}<objectgroup>{things}</objectgroup>")
    needed = needed_files(level)
    assert len(needed) == 5
    assert all(any(map(each.samefile, needed)) for each in (*expected, template, level.source))


@pytest.mark.parametrize(
    "unused",
    [
        '<tileset firstgid="50" source="gone.tsx"/>',
        '<tileset firstgid="50" source="sheet.png"/>',
        '<tileset firstgid="50"><image source="gone.png"/></tileset>',
        '<tileset firstgid="50"><image format="png"><data>AAAA</data></image></tileset>',
        '<tileset firstgid="50"><tile id="0"><image source="gone.png"/></tile></tileset>',
    ],
)
def test_a_tileset_is_only_needed_once_a_tile_of_it_is_used(folder, unused):
    tilesets = folder.sheet() + unused
    assert folder.read(folder.layer(1), tileset=tilesets).layers[0].grid.count() == 1
    assert "layer 'ground'" in folder.refusal(folder.tmx(folder.layer(50), tileset=tilesets))


def test_the_tileset_of_a_template_is_not_needed_if_its_tile_is_replaced(folder):
    folder.write("a.tx", '<template><tileset source="gone.tsx"/><object gid="1"/></template>')
    things = '<objectgroup><object template="a.tx" {}/></objectgroup>'
    assert folder.read(things.format('gid="2"')).objects[0].tile.art.id == 1
    assert "'gone.tsx' is missing" in folder.refusal(folder.tmx(things.format("")))
