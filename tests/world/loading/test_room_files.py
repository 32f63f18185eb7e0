"""LDtk worlds and Tiled worlds as rooms."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from hoptick import Body, Entity, Game, GameError, Level
from hoptick.cli.bundling.search import files_of_level
from hoptick.levels import ObjectRef, Point
from hoptick.moves import Fall, Run
from hoptick.replay import Replay


class Hero(Entity):
    body = Body(6, 6)
    behaviours = (Run(100), Fall())


@dataclass
class Door(Entity):
    to: ObjectRef


class Gate(Entity):
    pass


@dataclass
class Lever(Entity):
    gate: Gate | None
    spot: Point


LEGEND = {"Door": Door, "Gate": Gate, "Lever": Lever}
FLOOR = ("....", "....", "1111")


def thing(name, x, y, iid="", **fields):
    listed = [{"__identifier": k, "__type": kind, "__value": v} for k, (kind, v) in fields.items()]
    size = {"width": 8, "height": 8, "fieldInstances": listed}
    return {"__identifier": name, "px": [x, y], "iid": iid or name, **size}


def ref(iid, level):
    return "EntityRef", {"entityIid": iid, "levelIid": level}


def room(name, x, y, *things, rows=FLOOR, **more):
    size = {"__cWid": len(rows[0]), "__cHei": len(rows), "__gridSize": 8, "__tilesetDefUid": 9}
    cells = [int(cell != ".") for row in rows for cell in row]
    grid = {"intGridCsv": cells, "layerDefUid": 1}
    layers = [
        {"__identifier": "Things", "__type": "Entities", "entityInstances": things, **size},
        {"__identifier": "Walls", "__type": "IntGrid", **grid, **size},
    ]
    place = {"worldX": x, "worldY": y, "pxWid": 8 * len(rows[0]), "pxHei": 8 * len(rows)}
    return {"identifier": name, "iid": name, "layerInstances": layers, **place, **more}


def project(editor, **contents):
    defs = {"tilesets": [{"uid": 9, "tileGridSize": 8, "relPath": "sheet.png", "pxWid": 24}]}
    return editor.write("world.ldtk", {"jsonVersion": "1.5.3", "defs": defs, **contents})


def load(sim, path, **options):
    return sim.load(game=Game(Level(path, rooms=True, **options), Hero, LEGEND))


@pytest.mark.parametrize("external", [False, True])
@pytest.mark.parametrize(
    ("layout", "first", "second"),
    [
        ("Free", (-70, 5), (-38, 5)),
        ("GridVania", (-32, 24), (0, 24)),
        ("LinearHorizontal", (-1, -1), (-1, -1)),
        ("LinearVertical", (-1, -1), (-1, -1)),
    ],
)
async def test_every_ldtk_layout_joins_its_levels(sim, editor, layout, first, second, external):
    mood = [{"__identifier": "mood", "__type": "String", "__value": "dark"}]
    rows = ("....", "....", "1...") if layout == "LinearVertical" else FLOOR
    start = thing("Player", 0, 8)
    levels = [room("A", *first, start, rows=rows), room("B", *second, fieldInstances=mood)]
    for level in levels * external:
        level["externalRelPath"] = editor.write(f"{level['iid']}.ldtkl", level).name
        level["layerInstances"] = None
    world = load(sim, project(editor, worldLayout=layout, levels=levels))
    assert world.rooms["B"].properties == {"mood": "dark"}
    sim.hold("right")
    assert await sim.until(world.enters()) is world.rooms["B"]
    assert world.deaths.value == 0
    if external:
        assert {"A.ldtkl", "B.ldtkl"} < {each.name for each in files_of_level(sim.game, "main")}


@pytest.mark.parametrize("apart_by", ["depth", "world"])
async def test_only_a_door_leads_to_another_depth_or_world(sim, editor, apart_by):
    front = room("Front", 0, 0, thing("Player", 0, 8), thing("Door", 8, 8, to=ref("Gate", "Back")))
    back = room("Back", 0, 0, thing("Gate", 0, 0), rows=("....", "1111", "1111"))
    if apart_by == "depth":
        world = load(sim, project(editor, levels=[back | {"worldDepth": 1}, front]))
    else:
        worlds = [{"identifier": each["iid"], "levels": [each]} for each in (back, front)]
        world = load(sim, project(editor, worlds=worlds))
    assert not world.space.solid_at(20, 12)
    world.go_to(world.find(Door).to)
    await sim.step(20)
    assert world.room.name.endswith("Back")
    assert (world.hero.body.feet, world.space.solid_at(20, 12)) == ((4, 8), True)
    world.hero.end()
    await sim.step(20)
    assert world.room.name.endswith("Front")
    assert world.hero.body.feet == (4, 16)


async def test_fields_are_in_world_coordinates_and_a_thing_that_is_gone_is_none(sim, editor):
    lever = thing("Lever", 8, 8, gate=ref("Gate", "A"), spot=("Point", {"cx": 1, "cy": 0}))
    levels = [room("A", 100, 200, thing("Player", 0, 8), lever, thing("Gate", 16, 8))]
    world = load(sim, project(editor, levels=levels))
    assert (world.find(Lever).spot, world.find(Lever).gate) == ((112, 204), world.find(Gate))
    world.find(Gate).end_for_good()
    world.hero.end()
    await sim.until(world.enters())
    assert (world.find(Lever).gate, world.journey.gone) == (None, ["Gate"])


async def test_a_file_follows_its_rooms_but_a_recording_without_them_does_not(sim, editor):
    path = project(editor, levels=[room("A", 64, 0, thing("Player", 0, 8)), room("B", 96, 0)])
    sim.game = Game(heroes=Hero)
    sim.load(path)
    sim.hold("right")
    await sim.step(90)
    assert [sim.run.report()[key] for key in ("room", "x", "deaths")] == ["B", 125, 0]
    sim.run.recording.rooms = False
    replay = Replay(sim.stage, sim.game, sim.run.recording, check=False)
    replay.finish()
    assert (replay.world.room, replay.world.hero.x) == (None, 29)


@pytest.fixture
def tiled_maps(editor):
    for name, things in ("m_0_0", [editor.thing("Player", (0, 8, 8, 8))]), ("m_-1_0", []):
        layers = editor.tiles("Ground", *FLOOR), editor.objects("Things", *things)
        path = editor.map(*layers, properties=editor.properties({"title": name}))
        path.rename(path.with_name(f"{name}.tmj"))


LISTED = [{"fileName": "M_-1_0.tmj", "x": -22, "y": 3}, {"fileName": "m_0_0.tmj", "x": 10, "y": 3}]
PATTERN = {"regexp": r"m_(-?\d+)_(\d+)\.tmj", "multiplierX": 32, "offsetX": 10, "offsetY": 3}


@pytest.mark.parametrize("contents", [{"maps": LISTED}, {"patterns": [PATTERN]}])
async def test_a_tiled_world_has_rooms(sim, editor, tiled_maps, contents):
    world = sim.load(game=Game(Level(editor.write("a.world", contents)), Hero))
    sim.hold("left")
    entered = await sim.until(world.enters())
    assert (entered.bounds, entered.properties) == ((-22, 3, 32, 24), {"title": "m_-1_0"})
    packed = {each.name for each in files_of_level(sim.game, "main")}
    assert packed == {"a.world", "m_0_0.tmj", "m_-1_0.tmj", "sheet.png"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "cut off"),
        ("{}", "has no maps"),
        ('{"maps": [{"x": 1}]}', "fileName"),
        ('{"maps": [{"fileName": "lost.tmx"}]}', "'lost.tmx' is missing"),
        (json.dumps({"patterns": [{"regexp": "("}]}), "not a regular expression"),
        (json.dumps({"patterns": [{"regexp": "m_(.)"}]}), "two groups"),
        (json.dumps({"patterns": [{"regexp": "(m)(_)"}]}), "whole numbers"),
        (json.dumps({"patterns": [{"regexp": "x(.)(.)"}]}), "no file fits"),
    ],
)
async def test_a_faulty_world_is_named_with_its_cause(sim, editor, tiled_maps, text, words):
    (path := editor.folder / "a.world").write_text(text)
    with pytest.raises(GameError, match=rf"a\.world: .*{words}"):
        sim.load(game=Game(Level(path)))


@dataclass
class Stairs(Entity):
    to: str
    room: Path


async def test_a_door_in_tiled_names_a_map_by_its_file_and_an_object_in_it(sim, editor):
    stairs = editor.thing("Stairs", properties={"to": "landing", "room": ("file", "attic.tmj")})
    landing = editor.thing("", (16, 8, 8, 8), name="landing")
    for name, *things in ("hall", editor.thing("Player"), stairs), ("attic", landing):
        path = editor.map(editor.tiles("Ground", *FLOOR), editor.objects("Things", *things))
        path.rename(path.with_name(f"{name}.tmj"))
    maps = [{"fileName": "hall.tmj", "x": 0, "y": 0}, {"fileName": "attic.tmj", "x": 500, "y": 0}]
    level = Level(editor.write("house.world", {"maps": maps}))
    world = sim.load(game=Game(level, Hero, {"Stairs": Stairs}))
    world.go_to(world.find(Stairs).to, world.find(Stairs).room)
    await sim.until(world.enters("attic"))
    assert world.hero.body.feet == (520, 16)


async def test_a_room_has_one_name_however_its_files_accents_are_stored(sim, editor):
    path = editor.map(editor.tiles("Ground", *FLOOR))
    path = path.rename(path.with_name("cafe\u0301.tmj"))
    level = Level(editor.write("a.world", {"maps": [{"fileName": path.name}]}))
    world = sim.load(game=Game(level, Hero))
    world.go_to((8, 8), path)
    assert list(world.rooms) == ["caf\u00e9"]


def test_rooms_of_text_that_are_numbered_in_rooms_are_refused():
    text = "P...\n####"
    Level(rooms={"hall": (0, 0, text), "cave": (3, 0, text)})
    with pytest.raises(GameError, match=r"'cave' lies on top of 'hall'.*column 4"):
        Level(rooms={"hall": (0, 0, text), "cave": (1, 0, text)})
