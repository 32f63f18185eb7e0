"""What completion offers is what the reference documents, and released names keep working."""

import ast
import collections
import contextlib
import enum
import inspect
import pkgutil
import random
import re
import runpy
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import hoptick
from hoptick import app, hosting, levels, moves

ROOT = Path(__file__).parent.parent
RELEASED_NAMES = Path(__file__).with_name("released_names.txt")


@dataclass
class Progress:
    coins: int = 0


@pytest.fixture(scope="module")
def reference():
    """The functions of the script that writes the reference."""
    return runpy.run_path(str(ROOT / "docs" / "make_api.py"))


async def samples(sim):
    """Return real objects of the classes that users meet, by the names that the manual uses."""
    running = sim.launch("meadow")
    await sim.step(30)
    world, hero = sim.world, sim.hero
    found = {
        "sim": sim,
        "lanes": sim.lanes(),
        "app": running,
        "world": world,
        "game": world.game,
        "entity": world.spawn(hoptick.Entity),
        "body": hero.body,
        "state": hero.body.grounded,
        "controls": hero.controls,
        "button": hero.controls["jump"],
        "behaviour": hero.start(hoptick.tween(hero, 1, x=3)),
        "touch": hero.body.touches(hoptick.Entity),
        "hit": world.space.ray((hero.x, hero.y), (hero.x, hero.y + 500)),
        "motion": moves.motion(hero),
        "saved": running.storage.open("purse", Progress),
        "sprite": hero.sprite,
        "map": levels.read_map(next((ROOT / "assets").rglob("*.tm[xj]"))),
        "embedded": hosting.Embedded(world.game),
        "property": hoptick.Property(1),
        "signal": hoptick.Signal(),
        "platform": hoptick.Platform(8, 8),
        "sensor": hoptick.Sensor(8, 8),
        "level": hoptick.Level(),
        "tile": hoptick.Tile(),
        "surface": hoptick.Surface("mud"),
        "text": hoptick.Text("a"),
        "panel": hoptick.Panel("a"),
        "circle": hoptick.Circle(3),
        "rectangle": hoptick.Rectangle(),
        "line": hoptick.Line((0, 0), (1, 1)),
        "polygon": hoptick.Polygon([(0, 0), (1, 1), (0, 1)]),
        "canvas": hoptick.Canvas(print),
        "particles": hoptick.Particles(),
        "sheet": hoptick.Sheet("a.png", (8, 8)),
        "item": app.Item("a"),
        "slider": app.Slider("a", running, "music_volume"),
        "toggle": app.Toggle("a", running, "full_screen"),
        "waits": [hoptick.tick(), hoptick.seconds(1), ~hero.body.grounded, hoptick.paint()],
        "moves": moves.modern(32),
    }
    await sim.type("escape")  # So that `app.menu` is a menu.
    await sim.step(5)
    return found


def public(names):
    return {name for name in names if not name.startswith("_")}


def path_of(cls):
    return f"{cls.__module__}.{cls.__qualname__}"


def is_ours(cls):
    return cls.__module__.partition(".")[0] == "hoptick"


def reachable(objects):
    """Yield the framework's objects that public attributes and containers lead to."""
    waiting, seen, counts = list(objects), {}, collections.Counter()
    while waiting:
        each = waiting.pop()
        if id(each) in seen or isinstance(each, enum.Enum):
            continue
        seen[id(each)] = each
        if isinstance(each, dict | list | tuple | set):
            waiting += list(each.values() if isinstance(each, dict) else each)[:50]
        if is_ours(type(each)) and not isinstance(each, type):
            yield each
            counts[type(each)] += 1
            if counts[type(each)] > 200:  # Some attributes make a new object on each read.
                continue
            for name in public(dir(each)):
                with contextlib.suppress(AttributeError, hoptick.GameError):
                    waiting.append(getattr(each, name))


def offered(thing, cls):
    """Return what completion offers, without what comes from Python's own base classes."""
    foreign = [base for base in cls.__mro__ if not is_ours(base)]
    return public(dir(thing)).difference(*map(dir, foreign))


def existing(thing):
    """Return the names that an object has, and those that its class declares for later."""
    cls = thing if isinstance(thing, type) else type(thing)
    return set(dir(thing)).union(*map(inspect.get_annotations, cls.__mro__))


async def test_completion_on_real_objects_offers_just_what_is_documented(sim, reference):
    entries, wrong = reference["entries"](), set()
    met = list(reachable((await samples(sim)).values()))
    for each in met:
        if isinstance(each, random.Random):  # Python documents what `world.random` offers.
            continue
        cls = type(each)
        documented = [path_of(base) for base in cls.__mro__ if path_of(base) in entries]
        names = set(reference["members"](entries[documented[0]].target)) if documented else set()
        if public([cls.__name__]) and path_of(cls) not in entries and offered(each, cls) - names:
            wrong.add(f"{path_of(cls)} is not in the reference")
            continue
        wrong |= {f"{path_of(cls)}.{name} is not listed" for name in offered(each, cls) - names}
        wrong |= {f"{path_of(cls)}.{name} does not exist" for name in names - existing(each)}
    assert {"Entity", "Body", "World", "App", "Scene", "Map"} <= {type(e).__name__ for e in met}
    assert not wrong, "\n".join(sorted(wrong))


def test_completion_on_a_class_offers_nothing_that_the_reference_lacks(reference):
    missing = []
    for path, entry in reference["entries"]().items():
        if entry.target.is_class:
            cls = pkgutil.resolve_name(":".join(path.rsplit(".", 1)))
            names = offered(cls, cls) - set(reference["members"](entry.target))
            missing += [f"{path}.{name}" for name in sorted(names)]
    assert not missing, "\n".join(missing)


def test_every_name_in_the_reference_has_a_docstring(reference):
    missing = reference["undocumented"]()
    assert not missing, "\n".join(missing)


def test_the_reference_shows_how_each_name_is_really_used(reference):
    text = reference["reference"]()
    for line in "async with open_stage(", "Jump(speed=None", "- `vx", "- `grounded", "- `camera":
        assert f"\n{line}" in text
    for name in "Space", "Map", "MapObject":
        assert f"\n### {name}\n" in text


def test_the_reference_is_current(reference):
    written = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    is_current = reference["reference"]() == written
    assert is_current, "run python docs/make_api.py"


def problems_with(owner, member):
    """Yield what is wrong with a member written as `name` or as `name(parameter,...)`."""
    name, *parameters = re.findall(r"\w+", member)
    if name not in existing(owner):
        yield f"{name} is gone"
    elif parameters:
        accepted = inspect.signature(getattr(owner, name)).parameters
        if not any(each.kind is each.VAR_KEYWORD for each in accepted.values()):
            yield from (f"{name} has lost {each}=" for each in parameters if each not in accepted)


async def test_every_name_in_the_first_manual_still_works(sim):
    objects, wrong = await samples(sim), []
    lines = RELEASED_NAMES.read_text(encoding="utf-8").splitlines()
    for line in lines:
        if not line.startswith("#"):
            path, *members = line.split()
            first, *rest = path.split(".")
            if first == "hoptick":
                owner = pkgutil.resolve_name(path)
            else:
                owner = objects[first]
                for name in rest:
                    owner = getattr(owner, name)
            wrong += [f"{path}: {text}" for each in members for text in problems_with(owner, each)]
    assert len(lines) > 50 and not wrong, "\n".join(wrong)


def test_there_are_at_most_60_top_level_names_and_each_can_be_imported():
    assert len(hoptick.__all__) <= 60
    assert all(getattr(hoptick, name) and name in dir(hoptick) for name in hoptick.__all__)
    assert not hasattr(hoptick, "Scheduler")


def test_games_and_stock_moves_touch_no_private_name_of_another_object():
    root = Path(__file__).parent.parent
    files = [*(root / "game").rglob("*.py"), *(root / "framework/hoptick/moves").glob("*.py")]
    private = [
        f"{file.name}:{node.lineno}"
        for file in files
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not node.attr.endswith("__")
        and ast.unparse(node.value) != "self"
    ]
    assert len(files) > 20 and private == []


def test_the_pytest_plugin_loads_neither_the_world_nor_the_test_kit():
    code = "import sys, hoptick.testing.plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "hoptick.testing.plugin" in loaded
    assert not {"hoptick.waits", "hoptick.testing.sim", "pygame"} & set(loaded)
