"""Lines of a legend that would do nothing are refused, with the likely fix."""

import sys
import unicodedata

import pytest

from hoptick import Body, Entity, Game, GameError, Level, Player, Tile
from hoptick.world import DropIn


class Foe(Entity):
    body = Body(8, 8)


@pytest.fixture
def with_objects(editor):
    def write(*kinds, layer="things"):
        return editor.map(editor.objects(layer, *map(editor.thing, kinds)))

    return write


@pytest.fixture
def load_text(sim):
    return lambda text, legend: sim.load(game=Game(Level(text), Foe, legend))


@pytest.mark.parametrize(
    ("in_map", "in_legend"),
    [("Gobiln", "goblin"), ("Goblin", "gobin"), ("enemies", "enemy"), ("platform", "platfrom")],
)
async def test_an_object_that_nearly_matches_the_legend_is_refused(
    with_objects, load, in_map, in_legend
):
    problem = rf"ma carte.tmj: layer 'things': object 1 .*'{in_map}'.*'{in_legend}'"
    with pytest.raises(GameError, match=problem):
        load(with_objects(in_map), {in_legend: Foe})


async def test_one_misspelt_object_among_many_is_found_and_can_be_allowed(with_objects, load):
    path = with_objects("spider", "slider", "spider")
    with pytest.raises(GameError, match=r"object 2 .*add 'slider': None"):
        load(path, {"spider": Foe})
    assert len(load(path, {"spider": Foe, "slider": None}).find_all(Foe)) == 2


async def test_layers_tiles_and_values_are_checked_too(editor, load):
    with pytest.raises(GameError, match="the map says 'Plnaks'"):
        load(editor.map(editor.tiles("Plnaks", "2")), {"planks": Tile(one_way=True)})
    with pytest.raises(GameError, match=r"tile 1 of 'sheet'.*'ladder'.*'lader'"):
        path = editor.map(editor.tiles("a", "2"), tiles=[editor.tile(2, "ladder")])
        load(path, {"lader": Tile(zone="rope")})
    with pytest.raises(GameError, match="value 'gravel'"):
        load(editor.ldtk("Grid", ["gravel"], "1"), {"gravle": Tile()})


@pytest.mark.parametrize(
    ("kinds", "layer", "names"),
    [
        (["start"], "things", ["star", "goblin"]),
        (["player"], "things", ["slayer"]),
        (["door1", "ball"], "things", ["door2", "bell"]),
        (["bat"], "Enemies", ["enemy", "bat"]),
        (["torch", ""], "Torches", ["torch"]),
    ],
)
async def test_names_that_are_merely_alike_or_absent_pass(with_objects, load, kinds, layer, names):
    world = load(with_objects(*kinds, layer=layer), dict.fromkeys(names, Foe))
    assert len(world.find_all(Foe)) == len(set(kinds) & set(names))


async def test_someone_else_s_map_is_not_held_to_the_legend(with_objects, sim):
    level = Level(with_objects("slider"), drop_in=DropIn())
    assert sim.load(game=Game(level, legend={"spider": Foe})).find_all(Foe) == []


@pytest.mark.parametrize(
    ("settings", "meant"),
    [
        ({"zone": "ladders"}, "ladder"),
        ({"zone": "Deadly"}, "deadly"),
        ({"zone": True}, "ladder"),
        ({"category": "terain"}, "terrain"),
    ],
)
def test_a_tile_refuses_a_near_miss_of_a_built_in_name(settings, meant):
    with pytest.raises(GameError, match=f"'{meant}'"):
        Tile(**settings)


@pytest.mark.parametrize(
    ("legend", "fix"),
    [
        ({".": Tile()}, "use another mark"),
        ({" ": Foe}, "use another mark"),
        ({1: Tile()}, "in quotes"),
        ({"x": Tile}, "needs brackets"),
        ({"x": Foe()}, "no brackets"),
        ({"x": "wall.png"}, r"Tile\(picture\)"),
    ],
)
async def test_a_line_that_could_never_work_is_refused(load_text, legend, fix):
    with pytest.raises(GameError, match=fix):
        load_text("P.x\n###", {"x": None} | legend)


@pytest.mark.parametrize(
    ("row", "name"), [("P==", "=="), ("P.#", "#="), ("P1.", "P1"), ("Pbat", "bat"), ("P.o", "o ")]
)
async def test_a_mark_of_several_characters_is_refused(load_text, row, name):
    with pytest.raises(GameError, match="one character"):
        load_text(f"{row}\n###", {name: Foe})


async def test_a_text_level_may_share_its_legend_with_maps(load_text):
    accented = unicodedata.normalize("NFD", "é")
    legend = {".": None, "b": Foe, "bat": Foe, "Grid/1": Tile(), accented: Foe}
    assert len(load_text("b.é\n###", legend).find_all(Foe)) == 2


LAZY_ANNOTATIONS = """
from dataclasses import dataclass
from hoptick import Entity

@dataclass
class Base(Entity):
    friend: Unseen | None = None

@dataclass
class Bat(Base):
    speed: float = 1

def make(world: World, speed: float, friends: list[Unseen] = ()) -> Unseen:
    return Bat(speed=speed + world.tick)
"""


@pytest.mark.parametrize("maker", ["Bat", "make"])
async def test_annotations_may_use_names_imported_only_for_type_checking(editor, load, maker):
    future = "from __future__ import annotations" if sys.version_info < (3, 14) else ""
    names = {"__name__": __name__}
    exec(future + LAZY_ANNOTATIONS, names)
    path = editor.map(editor.objects("things", editor.thing("bat", properties={"speed": "7"})))
    assert load(path, {"bat": names[maker]}).find(names["Bat"]).speed == 7


@pytest.mark.parametrize("legend", [{}, {"player": Player}])
@pytest.mark.parametrize(("players", "places"), [(1, {0: 4}), (2, {0: 4, 1: 24})])
async def test_a_map_s_starts_go_to_one_player_each(editor, sim, legend, players, places):
    starts = (editor.thing("player", (x, 0, 8, 8)) for x in (0, 20, 40))
    level = Level(editor.map(editor.objects("things", *starts)), players=players)
    world = sim.load(game=Game(level, Foe, legend))
    await sim.tap("left", player=players - 1)
    await sim.step()
    assert [(hero.player, hero.x) for hero in world.find_all(Foe)] == list(places.items())
