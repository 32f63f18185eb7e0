"""Properties that hold lists and other objects, and properties used as their values."""

import enum
import math
import operator
import threading
from collections import defaultdict, deque
from dataclasses import dataclass, field

import pytest

from hoptick import Entity, Level, Property, seconds, ticks, whenever
from hoptick.errors import MistakeError


@dataclass
class Stats:
    perks: list = field(default_factory=list)


@dataclass(frozen=True)
class Weapon:
    name: str


class Bag:
    def __init__(self):
        self.items = []


class Mood(enum.Enum):
    CALM = 1


IDLE, SWORD, SHARED = Bag(), Weapon("sword"), ["rope"]

# How to make a value, and how to change it in place.
MUTABLE = {
    "list": (list, lambda value: value.append(1)),
    "dict": (dict, lambda value: value.update(gold=1)),
    "set": (set, lambda value: value.add(1)),
    "deque": (deque, lambda value: value.append(1)),
    "bytearray": (bytearray, lambda value: value.append(1)),
    "defaultdict": (lambda: defaultdict(list), lambda value: value["a"].append(1)),
    "nested": (lambda: {"rows": [[0], [0]]}, lambda value: value["rows"][1].append(1)),
    "list in a tuple": (lambda: (1, []), lambda value: value[1].append(1)),
    "dataclass": (Stats, lambda value: value.perks.append(1)),
    "object": (Bag, lambda value: value.items.append(1)),
    "object in a list": (lambda: [Bag()], lambda value: value[0].items.append(1)),
}
each_mutable = pytest.mark.parametrize(("make", "change"), MUTABLE.values(), ids=MUTABLE)


def holder(sim, make):
    return sim.load(Level()).spawn(type("Seat", (Entity,), {"held": Property(make())}))


@each_mutable
async def test_each_entity_and_each_world_has_its_own_value(sim, make, change):
    kind = type(holder(sim, make))
    world = sim.load(Level())
    world.spawn(kind)
    untouched = world.state()
    change(sim.load(Level()).spawn(kind).held.value)
    assert sim.world.state() != untouched
    sim.load(Level()).spawn(kind)
    assert sim.world.state() == untouched


@pytest.mark.parametrize("constant", [IDLE, SWORD, Mood.CALM, Bag, len, object()])
def test_a_named_constant_stays_itself(constant):
    class Seat(Entity):
        alone = Property(constant)
        listed = Property([constant])

    assert Seat().alone.value is constant and Seat().listed.value[0] is constant


def test_a_named_list_is_copied_all_the_same():
    class Seat(Entity):
        hand = Property(SHARED)

    Seat().hand.value.clear()
    assert Seat().hand.value == SHARED == ["rope"]


def test_a_value_that_cannot_be_copied_is_refused_with_the_fix():
    class Seat(Entity):
        lock = Property(threading.Lock())

    with pytest.raises(MistakeError, match="set the value in `setup`"):
        _ = Seat().lock


@each_mutable
async def test_a_change_inside_the_value_wakes_each_waiter_once(sim, make, change):
    seat, heard = holder(sim, make), []
    seat.on(seat.held.changes(), lambda: heard.append("changes"))
    seat.on(whenever(seat.held), lambda: heard.append("whenever"))
    await sim.step(2)
    heard.clear()
    change(seat.held.value)
    await sim.step(3)
    assert heard == ["changes", "whenever"]


async def test_a_condition_notices_a_change_inside_the_value(sim):
    seat = holder(sim, list)
    seat.once(seat.held == ["ace"], seat.end)
    await sim.step()
    seat.held.value.append("ace")
    await sim.step()
    assert seat.ended


async def test_a_change_made_before_the_wait_does_not_end_it(sim):
    seat = holder(sim, list)
    seat.on(seat.held.changes(), lambda: None)
    await sim.step()
    seat.held.value.append("ace")
    seat.once(seat.held.changes(), seat.end)
    await sim.step(3)
    assert not seat.ended


@pytest.mark.parametrize(
    ("start", "line", "values"),
    [
        ([], "seat.held += ['a']; seat.held += ['b']", [["a"], ["a", "b"]]),
        ([], "seat.held.value += ['a']", [["a"]]),
        ([], "seat.held += []", []),
        ([1], "seat.held *= 2", [[1, 1]]),
        ([1], "seat.held[0] += 1", [[2]]),
        ({"a": 1}, "del seat.held['a']", [{}]),
        ({}, "seat.held |= {'a': 1}", [{"a": 1}]),
        ({1}, "seat.held |= Property({2})", [{1, 2}]),
        ({1, 2}, "seat.held -= {1}", [{2}]),
        ({1, 2}, "seat.held &= {1}", [{1}]),
        ({1}, "seat.held ^= {1}", [set()]),
        (7, "seat.held //= 2; seat.held **= 2; seat.held %= 5; seat.held <<= 1", [3, 9, 4, 8]),
        (False, "seat.held |= True", [True]),
    ],
)
async def test_an_operator_in_place_wakes_who_waits_at_once(sim, start, line, values):
    seat, heard = holder(sim, lambda: start), []
    seat.on(seat.held.changes(), heard.append)
    await sim.step()
    exec(line)
    sim.world.settle()
    assert heard == values
    await sim.step(2)
    assert heard == values


@pytest.mark.parametrize(
    "name",
    [
        "add",
        "sub",
        "mul",
        "truediv",
        "floordiv",
        "mod",
        "pow",
        "lshift",
        "rshift",
        "xor",
        "or_",
        "and_",
    ],
)
def test_arithmetic_acts_on_the_value_from_either_side(name):
    apply = getattr(operator, name)
    results = apply(Property(7), 2), apply(7, Property(2))
    assert [(type(each), each) for each in results] == [(type(apply(7, 2)), apply(7, 2))] * 2


@pytest.mark.parametrize(
    ("value", "use"),
    [
        *[(-2.5, use) for use in (int, float, round, abs, operator.neg, math.floor, math.ceil)],
        (2.567, lambda x: round(x, 1)),
        (9, math.sqrt),
        (3, lambda x: (list(range(x)), "abcd"[x], "*" * x, x + x, divmod(x, 2), sum([x, x]))),
        *[([3, 1], use) for use in (len, list, sorted, max)],
        ([3, 1], lambda x: (3 in x, 2 in x, x[-1], x[:1], [*reversed(x)], [0] + x)),  # noqa: RUF005
        ({"a": 1}, lambda x: ("a" in x, x["a"], list(x))),
        (3, lambda x: (ticks(x).count(60), seconds(x).count(60), bool(seconds(x)))),
    ],
)
def test_a_property_can_stand_for_its_value(value, use):
    assert repr(use(Property(value))) == repr(use(value))


def test_two_properties_still_join_as_conditions():
    lives, coins = Property(0), Property(0)
    either = lives | coins
    coins += 2
    assert either and not lives & coins


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("Property([]).append(1)", r"\.value\.append"),
        ("Property(1) in {1, 2}", r"\.value"),
        ("{1: 'right'}[Property(1)]", r"\.value"),
        ("Property(False) | True", "never changes"),
        ("range(Property(1.5))", "float"),
    ],
)
def test_what_a_property_cannot_do_fails_with_the_fix(line, hint):
    with pytest.raises((AttributeError, TypeError, MistakeError), match=hint):
        exec(line)
