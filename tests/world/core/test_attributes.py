"""An entity is an ordinary Python object: its names, fields and parts do what they seem to."""

import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import partial
from typing import AnyStr, Generic

import pytest

from hoptick import (
    BehaviourError,
    Body,
    Circle,
    Entity,
    Game,
    GameError,
    Level,
    Player,
    Property,
    Sensor,
    Text,
    tick,
)

FREE_NAMES = [
    "id",
    "running",
    "parent",
    "anchor",
    "enter",
    "start",
    "stop",
    "end",
    "on",
    "once",
    "show",
    "hide",
    "spawn",
    "override",
    "children",
    "visuals",
    "properties",
    "player",
    "origin",
    "name",
    "owner",
]


async def count(entity):
    while True:
        await tick()
        entity.turns += 1


class Busy(Entity):
    body = Body(8, 8)
    look = Circle(4)
    turns = Property(0)
    behaviours = (count,)


def in_the_class(name):
    return type("Thing", (Busy,), {name: "mine"})()


def as_a_property(name):
    return type("Thing", (Busy,), {name: Property("mine")})()


def as_a_field(name, **options):
    fields = {"__annotations__": {name: str, "size": int}}
    return dataclass(type("Thing", (Busy,), fields), **options)("mine", 1)


def assigned(name):
    setattr(thing := Busy(), name, "mine")
    return thing


@pytest.mark.parametrize(
    "make", [in_the_class, as_a_property, as_a_field, partial(as_a_field, slots=True), assigned]
)
async def test_an_entity_may_use_everyday_names(sim, make):
    world = sim.load(Level())
    for name in FREE_NAMES:
        head = world.spawn(Entity)
        thing = head.spawn(make(name))
        tail = world.spawn(Entity, parent=thing)
        await sim.step(2)
        assert getattr(thing, name) == "mine" and thing.turns == 2 and thing.look.scene, name
        setattr(thing, name, "changed")
        world.state()
        head.end()
        assert tail.ended and not thing.look.scene and world.find_all(Busy) == [], name


@pytest.mark.parametrize("name", ["start", "stop", "on", "show", "hide", "spawn", "properties"])
async def test_the_engine_leaves_a_games_own_method_alone(sim, name):
    def own(self, words="mine"):
        calls.append(words)

    own.__code__ = own.__code__.replace(co_name=name)
    calls, world = [], sim.load(Level())
    thing = world.spawn(type("Thing", (Busy,), {name: own}))
    await sim.step()
    getattr(thing, name)()
    thing.end()
    assert calls == ["mine"] and thing.turns == 1


async def test_the_engine_calls_overrides_of_start_and_end(sim):
    log = []

    class Logged(Busy):
        def start(self, script, name=None):
            log.append(script)
            return super().start(script, name)

        def end(self):
            log.append("end")
            super().end()

    head = sim.load(Level()).spawn(Entity)
    thing = head.spawn(Logged)
    head.end()
    assert log == [count, "end"] and thing.ended


def end(self):
    self.look.visible = False


@pytest.mark.parametrize(
    ("members", "advice"),
    [
        ({"vx": 50}, "set `body.vx`"),
        ({"gravity": 0}, "set `body.gravity`"),
        ({"sword": Sensor(8, 8)}, "child entity"),
        ({"ended": False}, "another name"),
        ({"controls": {"left": "a"}}, "another name"),
        ({"world": 1}, "another name"),
        ({"setup": "a joke"}, "another name"),
        ({"setup": lambda self, world: None}, "only `self`"),
        ({"set_up": lambda self: None}, "spell it `setup`"),
        ({"x": Property(0)}, "a number of px"),
        ({"end": end}, r"super\(\).end\(\)"),
        ({"end": count}, "cannot wait"),
        ({"behavoiurs": (count,)}, "spell it `behaviours`"),
        ({"behaviours": {count}}, "not a set"),
        ({"behaviours": ("count",)}, "no quotes"),
    ],
)
def test_a_name_that_cannot_work_is_refused_in_the_class_body(members, advice):
    with pytest.raises(GameError, match=f"class Thing: .*{advice}"):
        type("Thing", (Busy,), members)


def test_a_bodys_field_is_refused_whichever_comes_first():
    class Shot(Entity):
        def __init__(self):
            self.vx = 50
            self.body = Body(4, 4)

    with pytest.raises(GameError, match=r"body\.vx"):
        Shot()


async def test_a_bodys_names_are_free_where_they_cannot_be_meant_for_a_body(sim):
    class Spark(Entity):
        vx = gravity = 5

    class Guard(Entity):
        gravity = 900
        body = Body(8, 8, gravity=gravity)

        def setup(self):
            self.left = self.x - 50

    world = sim.load(Level())
    spark, guard = world.spawn(Spark), world.spawn(Guard)
    spark.vx, guard.left = 6, 7
    assert (spark.vx, guard.left) == (6, 7)


async def test_a_position_in_origin_is_refused_when_a_level_places_the_entity(sim):
    class Homing(Entity):
        origin = (100, 200)

    with pytest.raises(GameError, match="fractions"):
        sim.load("H\n#", legend={"H": Homing})


@pytest.mark.parametrize("option", ["eq", "frozen", "slots", "order", "unsafe_hash", "kw_only"])
@pytest.mark.parametrize("inherits", [False, True])
async def test_dataclass_entities_are_told_apart(sim, option, inherits):
    @dataclass(**{option: True})
    class Bat(Entity):
        speed: float = 60
        x: float = 5
        body = Body(8, 8)
        look = Circle(4)

    kind = type("Big", (Bat,), {}) if inherits else Bat
    world = sim.load(Level())
    one, two = world.spawn(kind()), world.spawn(kind(x=9))
    assert two not in [one] and len({one, two}) == 2
    assert (one.body.x, two.body.x, len(one.visuals)) == (5, 9, 1)
    one.end()
    assert world.find_all(Bat) == [two]


@pytest.mark.parametrize("slots", [False, True])
async def test_parts_that_are_dataclass_fields_are_not_shared(sim, slots):
    @dataclass(slots=slots)
    class Bat(Entity):
        body: Body = Body(8, 8)  # noqa: RUF009
        look: Circle = Circle(4)  # noqa: RUF009
        health: Property = Property(3)  # noqa: RUF009
        shield: Property = field(default_factory=lambda: Property(1))

    world = sim.load(Level())
    one, two = world.spawn(Bat), world.spawn(Bat(health=5))
    one.health, one.shield = 0, 0
    assert one.body is not two.body and one.visuals != two.visuals == [two.look]
    assert [one.health.value, two.health.value, one.shield.value, two.shield.value] == [0, 5, 0, 1]


async def test_a_mixin_may_bring_a_body_and_a_place(sim):
    class Heavy:
        body = Body(8, 8)
        x = 40

    class Crate(Heavy, Entity):
        pass

    crate = sim.load(Level()).spawn(Crate)
    await sim.step(5)
    assert crate.x == 40 and crate.y == crate.body.y > 0


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from Python 3.14")
async def test_an_annotation_may_name_what_only_type_checkers_import(sim):
    @dataclass
    class Bat(Entity):
        start: Cave  # noqa: F821
        speed: float

        def hurt(self, by: Cave):  # noqa: F821
            pass

    bat = sim.load(Level()).spawn(Bat("cave", 3))
    bat.on(tick(), partial(bat.hurt, "wind"))
    await sim.step(2)
    assert (bat.start, bat.speed) == ("cave", 3)


async def test_an_entity_may_be_abstract_or_generic(sim):
    class Weapon(Busy, ABC, Generic[AnyStr]):
        id: int

        @abstractmethod
        def fire(self): ...

    class Bow(Weapon[str]):
        def fire(self):
            return self.id

    assert sim.load(Level()).spawn(Bow).fire() > 0
    with pytest.raises(TypeError, match="abstract"):
        Weapon()


def test_an_equality_that_the_game_wrote_is_kept():
    class Card(Entity):
        def __eq__(self, other):
            return True

    assert Card() == Card()


@pytest.mark.parametrize("method", ["__init__", "setup", "arm"])
async def test_a_property_made_on_an_instance_survives_assignment(sim, method):
    def arm(self):
        self.health = Property(3)
        self.health = 2

    bat = sim.load(Level()).spawn(type("Bat", (Entity,), {method: arm}))
    if method == "arm":
        bat.arm()
    bat.once(bat.health <= 0, bat.end)
    await sim.step()
    bat.health = 0
    await sim.step()
    assert bat.ended


async def test_an_attribute_that_refers_to_anothers_property_never_overwrites_it(sim):
    world = sim.load(Level())
    bar, one, two = world.spawn(Entity), world.spawn(Busy), world.spawn(Busy)
    two.turns = 7
    bar.watched = one.turns
    bar.watched = two.turns
    with pytest.raises(GameError, match=r"watched\.value"):
        bar.watched = 0
    assert (one.turns.value, two.turns.value) == (0, 7)


async def test_an_assigned_visual_replaces_the_one_of_that_name(sim):
    class Rock(Entity):
        look = Circle(5)

        def setup(self):
            self.look = Circle(50)
            self.glow = Circle(60)

    world = sim.load(Level())
    rock = world.spawn(Rock)
    assert [each.radius for each in rock.visuals] == [50, 60]
    rock.look, rock.glow = Circle(7), None
    assert [each.radius for each in rock.visuals] == [7]


async def test_an_attribute_that_refers_to_a_shown_visual_leaves_it_shown(sim):
    menu = sim.load(Level()).spawn(Entity)
    rows = [menu.show(Text(words)) for words in ("Play", "Quit")]
    for menu.chosen in *rows, None:
        assert menu.visuals == rows


async def test_a_visual_that_another_entity_shows_cannot_replace_one(sim):
    world = sim.load(Level())
    one, two = world.spawn(Busy), world.spawn(Busy)
    with pytest.raises(GameError, match="shown already"):
        two.look = one.look


class Link(Entity):
    def end(self):
        super().end()


@pytest.mark.parametrize("kind", [Entity, Link])
async def test_a_long_chain_of_children_ends(sim, kind):
    link = head = sim.load(Level()).spawn(kind)
    for _ in range(1200):
        link = link.spawn(kind)
    head.end()
    assert link.ended


async def test_descendants_end_depth_first_and_oldest_first(sim):
    order = []

    class Noted(Entity):
        def end(self):
            order.append(self)
            super().end()

    head = sim.load(Level()).spawn(Entity)
    elder, younger = head.spawn(Noted), head.spawn(Noted)
    grandchild = elder.spawn(Noted)
    head.end()
    assert order == [elder, grandchild, younger]


class Hero(Entity):
    body = Body(24, 32)


@pytest.mark.parametrize(
    ("text", "players", "places"),
    [
        ("P.P\n###", 2, {0: 16, 1: 80}),
        ("P.2\n###", 2, {0: 16, 1: 80}),
        ("2.P\n###", 2, {0: 80, 1: 16}),
        ("PP2\n###", 2, {0: 16, 1: 80}),
        ("P..\n###", 2, {0: 16, 1: 16}),
        ("P.P\n###", 1, {0: 16}),
    ],
)
async def test_each_player_gets_one_hero_however_many_starts_there_are(sim, text, players, places):
    world = sim.load(game=Game(Level(text, players=players), Hero, {"2": partial(Player, 1)}))
    await sim.tap("left", player=players - 1)
    await sim.step()
    assert sorted((hero.player, hero.x) for hero in world.find_all(Hero)) == [*places.items()]


async def test_a_second_start_made_during_play_is_refused(sim):
    world = sim.load("P.\n##", Hero)
    await sim.step()
    world.spawn(Player, (48, 32))
    with pytest.raises(BehaviourError, match="has a start already"):
        await sim.step()
