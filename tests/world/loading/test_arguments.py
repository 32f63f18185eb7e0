"""An editor's properties as the arguments of what makes an entity."""

from __future__ import annotations

import enum
import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pytest

from hoptick import Body, Duration, Entity, GameError, Sprite, World
from hoptick.levels import Box, Color, MapObject, ObjectRef, Point


class Mood(enum.Enum):
    CALM = "calm"
    VERY_CROSS = "grr"


class Sides(enum.Flag):
    LEFT = enum.auto()
    RIGHT = enum.auto()


@dataclass
class Loot:
    coins: int = 1
    glow: Color | None = None


@dataclass
class Bat(Entity):
    wing_span: float
    health: int = 3

    body = Body(gravity=0)


@dataclass
class Lever(Entity):
    opens: Bat | Lever | None = None


@pytest.fixture
def receive(editor, load):
    """What a parameter of some type gets from a property. Objects 1 and 2 are there to refer to."""

    def convert(hint, value):
        got = []

        def make(it):
            got.append(it)

        make.__annotations__["it"] = hint
        target = editor.thing(box=(8, 16, 4, 4)) | {"id": 1}
        route = editor.thing(box=(1, 1), polyline=[(0, 0), (5, 2)]) | {"id": 2}
        thing = editor.thing("thing", properties={"it": value}) | {"id": 3}
        load(editor.map(editor.objects("all", target, route, thing)), {"thing": make})
        return got[0]

    return convert


@pytest.mark.parametrize(
    ("hint", "value", "expected"),
    [
        (int, 4, 4),
        (int, 4.0, 4),
        (int, "4", 4),
        (float, 4, 4.0),
        (bool, False, False),
        (bool, "True", True),
        (str, "", ""),
        (int | None, 0, 0),
        (Duration, 0.5, 0.5),
        (Mood, "Very Cross", Mood.VERY_CROSS),
        (Mood, "grr", Mood.VERY_CROSS),
        (Mood, 0, Mood.CALM),
        (Sides, "left,right", Sides.LEFT | Sides.RIGHT),
        (Sides, 2, Sides.RIGHT),
        (Literal["up", "down"], "Down", "down"),
        (Color, ("color", "#80ff0000"), Color(255, 0, 0, 128)),
        (Color | None, ("color", ""), None),
        (list[float], ("list", [{"type": "int", "value": 1}]), [1.0]),
        (Loot, ("class", {"Coins": 5, "glow": "#00ff00"}), Loot(5, Color(0, 255, 0))),
        (Loot, ("class", {}), Loot()),
        (ObjectRef, ("object", 1), ObjectRef(1)),
        (Point, ("object", 1), Point(10, 18)),
        (Box, ("object", 1), Box(8, 16, 4, 4)),
        (list[Point], ("object", 2), [Point(1, 1), Point(6, 3)]),
    ],
)
async def test_a_property_arrives_as_its_parameter_s_type(receive, hint, value, expected):
    got = receive(hint, value)
    assert (got, type(got)) == (expected, type(expected))


async def test_a_file_is_found_from_the_map(receive, editor):
    assert receive(Path, ("file", "sheet.png")) == editor.folder / "sheet.png"
    assert receive(Path, "sheet.png") == editor.folder / "sheet.png"


@pytest.mark.parametrize(
    ("hint", "value", "problem"),
    [
        (int, 2.5, "should be a whole number, not 2.5"),
        (int, True, "should be a whole number, not True"),
        (float, "fast", "should be a number, not 'fast'"),
        (float, "nan", "should be a number, not 'nan'"),
        (bool, 1, "should be true or false, not 1"),
        (str, 3, "should be text, not 3"),
        (Color, "reddish", "should be a colour, not 'reddish'"),
        (Mood, "clam", "unknown choice 'clam': did you mean 'CALM'?"),
        (list[int], ("list", [{"type": "string", "value": "x"}]), "item 1: should be a whole"),
        (Loot, ("class", {"coins": "x"}), "property 'coins': should be a whole number"),
        (MapObject, ("object", 9), "points at the object 9, which is not in the map"),
        (Bat, ("object", 1), "points at object 1 at (8, 16), which is no Bat"),
        ("Nowhere", 1, "its type, Nowhere, must be imported"),
    ],
)
async def test_a_wrong_property_names_the_file_the_object_and_the_field(
    receive, hint, value, problem
):
    with pytest.raises(GameError) as caught:
        receive(hint, value)
    assert f"ma carte.tmj: object 3 (thing) at (0, 0): property 'it': {problem}" in str(
        caught.value
    )


@pytest.fixture
def bat(editor, load):
    def make(maker=Bat, **properties):
        thing = editor.thing("BAT", (8, 8, 10, 4), properties)
        return load(editor.map(editor.objects("things", thing)), {"bat": maker}).find(Bat)

    return make


async def test_names_match_in_any_spelling_and_defaults_fill_the_rest(bat):
    made = bat(**{"Wing Span": 2, "author": "me"})
    assert (made.wing_span, made.health) == (2, 3)


async def test_a_missing_property_is_named(bat):
    with pytest.raises(GameError, match="'wing_span': is missing, and Bat needs it"):
        bat()


@pytest.mark.parametrize("slip", ["helth", "haelth", "healths"])
async def test_a_near_miss_of_a_parameter_is_an_error(bat, slip):
    with pytest.raises(
        GameError, match=f"'{slip}': Bat has no such parameter; did you mean 'health'"
    ):
        bat(wing_span=2, **{slip: 9})


async def test_a_partial_gives_defaults_that_properties_still_beat(bat):
    made = bat(functools.partial(Bat, wing_span=5, health=1), health=7)
    assert (made.wing_span, made.health) == (5, 7)


async def test_a_parameter_without_a_type_is_checked_by_its_default(bat):
    assert bat(lambda span=1: Bat(span), span=2.5).wing_span == 2.5
    with pytest.raises(GameError, match="'span': should be a number, not 'wide'"):
        bat(lambda span=1: Bat(span), span="wide")


async def test_a_body_of_no_size_takes_its_object_s(bat):
    body = bat(wing_span=1).body
    assert (body.left, body.top, body.width, body.height) == (8, 8, 10, 4)


async def test_an_object_s_property_beats_its_template_s_and_that_its_tile_s(editor, load):
    got = {}
    tile = editor.tile(2, "chest", properties={"a": "tile", "b": "tile", "c": "tile"})
    sheet = {"name": "s", "image": "sheet.png", "tilewidth": 8, "tileheight": 8, "tiles": [tile]}
    editor.write("sheet.tsj", sheet)
    tileset = {"firstgid": 1, "source": "sheet.tsj"}
    pattern = editor.thing(gid=2, properties={"b": "template", "c": "template"})
    editor.write("chest.tj", {"type": "template", "object": pattern, "tileset": tileset})
    chest = editor.thing(template="chest.tj", properties={"c": "object"})
    path = editor.map(editor.objects("things", chest), tilesets=[tileset])
    load(path, {"chest": lambda **properties: got.update(properties)})
    assert got == {"a": "tile", "b": "template", "c": "object"}


async def test_a_function_can_ask_for_the_world_its_object_and_its_picture(editor, load):
    got = []

    def make(world: World, it: MapObject, picture: Sprite):
        got.extend([world, it.name, picture.picture.art.id])

    path = editor.map(editor.objects("things", editor.thing("sign", gid=3, name="Welcome")))
    assert [load(path, {"sign": make}), "Welcome", 2] == got


async def test_a_reference_gives_the_entity_even_if_it_comes_later(editor, load):
    lever = editor.thing("lever", properties={"opens": ("object", 2)})
    path = editor.map(editor.objects("x", lever, editor.thing("bat", properties={"wing span": 1})))
    world = load(path, {"lever": Lever, "bat": Bat})
    assert world.find(Lever).opens is world.find(Bat)
    assert len(world.find_all(Bat)) == 1


async def test_references_in_a_circle_are_refused(editor, load):
    levers = [editor.thing("lever", properties={"opens": ("object", n)}) for n in (2, 1)]
    with pytest.raises(GameError, match="go in a circle"):
        load(editor.map(editor.objects("x", *levers)), {"lever": Lever})


async def test_a_long_chain_of_references_is_refused_in_one_line(editor, load):
    levers = [editor.thing("lever", properties={"opens": ("object", n)}) for n in range(2, 900)]
    with pytest.raises(GameError, match="chain of more than 32") as caught:
        load(editor.map(editor.objects("x", *levers)), {"lever": Lever})
    assert len(str(caught.value)) < 500


async def test_an_ldtk_entity_s_fields_are_arguments_too(editor, load):
    got = []

    def make(route: list[Point], mood: Mood):
        got.extend([route, mood])

    fields = [
        {"__identifier": "Route", "__type": "Array<Point>", "__value": [{"cx": 1, "cy": 0}]},
        {"__identifier": "mood", "__type": "LocalEnum.Mood", "__value": "Very_cross"},
    ]
    guard = {"__identifier": "Guard", "px": [0, 0], "fieldInstances": fields}
    load(editor.ldtk("Walls", ["rock"], "11", entities=[guard]), {"guard": make})
    assert got == [[Point(12, 4)], Mood.VERY_CROSS]


async def test_a_class_that_the_legend_lacks_is_left_alone(editor, load):
    assert not load(editor.map(editor.objects("things", editor.thing("dragon")))).entities
