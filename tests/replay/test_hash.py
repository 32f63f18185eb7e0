"""What the hash of a run must tell apart, and what it must not."""

import copy
import itertools
import os
import random
import subprocess
import sys
from collections import OrderedDict, deque
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from types import SimpleNamespace

import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptick import Body, Entity, Game, Level, Property, Surface, tick, ticks
from hoptick.moves import motion
from hoptick.waits.fingerprints import fingerprint

NAMES = {"motion": motion, "Property": Property, "Surface": Surface}
"""For the lines of code that the tests run."""


@dataclass(slots=True)
class Loot:
    gold: object


class Room:
    def __init__(self, name):
        self.name, self.doors = name, set()


class Hero(Entity):
    body = Body(24, 32)
    held = Property(None)

    def __init__(self):
        self.made = Property(0)
        self.spare = None


class Bat(Entity):
    pass


def ring(names):
    rooms = [Room(name) for name in names]
    for one, other in zip(rooms, rooms[1:] + rooms[:1], strict=True):
        one.doors.add(other)
        other.doors.add(one)
    return rooms[0]


def wrapped(core, times, copies=1):
    for _ in range(times):
        core = [core] * copies
    return core


def test_values_that_differ_have_different_fingerprints():
    def kinds(n):
        return [
            *(n, n + 0.5, str(n), b"%d" % n, 10**5000 + n, Fraction(n, 7), date(2000, 1, n)),
            *([n], (n,), {n}, frozenset({n}), deque([n]), {"a": n}, {n: "a"}, {"a": {"b": [n]}}),
            *(Loot(n), Loot({n}), Room(n), SimpleNamespace(a=n), Property(n), random.Random(n)),
            *(pygame.Vector2(n, 0), pygame.Rect(n, 0, 1, 1), wrapped(n, 5000), wrapped(n, 99, 2)),
            ring([*"abcdefgh", n, *"ijklmnop"]),
        ]

    others = [None, True, [], {}, set(), [1, 2], [2, 1], [[1], 2], {1: 2, 3: 4}, {1: 4, 3: 2}]
    others += [ring("abc"), ring("bca"), OrderedDict(a=1, b=2), OrderedDict(b=2, a=1), min, max]
    values = [*kinds(1), *kinds(2), *others]
    assert len({fingerprint([each]) for each in values}) == len(values)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"a": 3.0}, {"a": 3}),
        (-0.0, 0.0),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
        ({0, 8}, {8, 0}),
        ([[1.5]] * 2, [[1.5], [1.5]]),
        (object(), object()),
        (ring("abcdef"), ring("abcdef")),
    ],
)
def test_values_that_play_the_same_have_one_fingerprint(one, other):
    assert fingerprint([one]) == fingerprint([other])


VALUES = st.recursive(
    st.none() | st.integers(-2, 2) | st.text("a', ", max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, database=None)
@given(VALUES, VALUES)
def test_fingerprints_are_equal_exactly_when_values_are(one, other):
    assert fingerprint([one]) == fingerprint([copy.deepcopy(one)])
    assert (fingerprint([one]) == fingerprint([other])) == (one == other)


def test_every_process_gives_the_same_fingerprint():
    code = """
from hoptick.waits.fingerprints import fingerprint
class Room:
    pass
rooms = [Room() for _ in range(9)]
for number, room in enumerate(rooms):
    room.number, room.doors = number, set(rooms)
words = set("the quick brown fox")
print(fingerprint([words, dict.fromkeys(words), {frozenset(words), ("a", 1)}, rooms[0], object()]))
"""
    seen = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(seen) == 1


def state_after(sim, line):
    world = sim.load("P\n#", Hero, seed=1)
    world.state()  # so that anything that is kept from one hash to the next must be renewed
    exec(line, globals() | NAMES | {"world": world, "hero": world.hero, "body": world.hero.body})
    return world.state()


async def test_the_hash_tells_each_of_these_changes_apart(sim):
    lines = """
        pass
        world.random.random()
        world.random.random(); world.random.random()
        [world.random.getrandbits(32) for _ in range(624)]
        world.random.seed(2)
        world.score = Property(0)
        world.score = Property({"a": 1})
        world.deaths += 1
        world.spawn(Bat)
        world.spawn(Entity)
        hero.held = {"gold": 1}
        hero.held = {"gold": 2}
        hero.held = {hero}
        hero.held = {hero.parent}
        hero.made.value = 1
        hero.late = Property(0)
        hero.late = Property(1)
        hero.spare = Property(0)
        body.width = 10
        body.gravity = 1
        body.gravity_scale = 2
        body.max_fall = 1
        body.step = 1
        body.corner = 1
        body.solid = True
        body.one_way = True
        body.category = "ghost"
        body.ignores = "body"
        body.pushed_out = False
        body.surface = Surface(bounce=2)
        motion(hero).mode = "dash"
        motion(hero).facing = -1
        motion(hero).dash_spent = True
        motion(hero).drift = 5
        motion(hero).jump_speed = 5
        motion(hero).gravity_factor = 0.5
        motion(hero).fall_limit = 5
    """
    first_with = {}
    for line in map(str.strip, lines.strip().splitlines()):
        assert first_with.setdefault(state_after(sim, line), line) == line


@pytest.mark.parametrize("line", ["motion(hero)", "world.paused = True", "body.standing"])
async def test_looking_on_does_not_change_the_hash(sim, line):
    assert state_after(sim, line) == state_after(sim, "pass")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("hero.held = {'gold': n}", "from tick 3, in Hero#"),
        ("hero.held = Loot({n})", "from tick 3, in Hero#"),
        ("hero.late = Property(n)", "from tick 3, in Hero#"),
        ("hero.body.max_fall = 900 + n", "from tick 3, in Hero#"),
        ("motion(hero).drift = n", "from tick 3, in Hero#"),
        ("hero.world.random.seed(n)", "from tick 3, in the world's own state"),
        ("hero.spare = [n]", r"by tick 5, in Hero#\d+\.spare"),
        ("hero.world.score = n", r"by tick 5, in world\.score"),
    ],
)
async def test_a_run_that_differs_is_caught_and_the_place_is_named(sim, line, message):
    counter = itertools.count(1)

    async def differ(hero):
        await ticks(3)
        exec(line, globals() | NAMES | {"hero": hero, "n": next(counter)})

    sim.load(game=Game("P\n#", type("Hero", (Hero,), {"behaviours": (differ,)})))
    await sim.step(5)
    with pytest.raises(AssertionError, match=message):
        sim.assert_repeats()


async def test_a_run_full_of_objects_repeats(sim):
    async def hoard(hero):
        while True:
            await tick()
            hero.held = {hero, hero.world, hero.body, Room(hero.world.random.random())}
            hero.spare = ring("abc"), hero.start(ticks(1)), lambda: hero

    sim.load(game=Game(Level("P\n#"), type("Hero", (Hero,), {"behaviours": (hoard,)})))
    await sim.step(40)
    sim.assert_repeats()
