"""Finding what an editor's name means: in the game's legend, else among the usual names."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hoptick.levels import Layer, MapObject, Properties, TileArt, ValueLayer
from hoptick.world.loading.legend import DEADLY, LADDER, ONE_WAY, SOLID, Legend, Meaning
from hoptick.world.rules.finish import Finish
from hoptick.world.rules.player import Player

SLOPE = replace(SOLID)
"""Solid, and if the editor gives it no shape, as high on each side as its picture is."""

_USUAL_NAMES: list[tuple[Meaning, str]] = [
    (DEADLY, "deadly spike hazard lava death kill danger acid"),
    (LADDER, "ladder climbable"),
    (ONE_WAY, "oneway onewayplatform semisolid unisolid jumpthrough passthrough"),
    (SOLID, "solid ground wall collision collide collider collidable terrain platform floor"),
    (SLOPE, "slope ramp"),
    (Player, "player playerstart playerspawn hero start startpoint spawn spawnpoint"),
    (Finish, "goal finish exit flag"),
    (None, "water"),
]
USUAL: Legend = {name: meaning for meaning, names in _USUAL_NAMES for name in names.split()}
"""In order of precedence, where a longer name holds several of them."""

_BACK = re.compile(r"bg|back(ground|drop)?|sky|parallax|deco.*|details?|shad(ows?|ing)|clouds?")
_FRONT = re.compile(r"fg|fore(ground)?|front|above|over(lay|head)")
_LOOSE = re.compile(r"(coin|item|pickup|collect[ai]ble|gem|prop|object|character)s?|enem(y|ies)")
_KIND_PROPERTIES = ("type", "kind", "collision")


def key(name: str) -> str:
    """What is left of a name without letter case, spaces, underscores and hyphens."""
    name = unicodedata.normalize("NFC", name)
    return name if len(name) == 1 else re.sub(r"[\s_-]+", "", name.casefold())


def words(name: str) -> list[str]:
    """The words of PlayerDeath_zones2 are player, death and zones."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_backdrop(layer: Layer) -> bool:
    """Whether a layer is plainly scenery, which nobody stands on."""
    return layer.parallax != (1, 1) or is_behind(layer)


def is_behind(layer: Layer) -> bool:
    return sounds_behind(" ".join((*layer.groups, layer.name))) and not is_in_front(layer)


def sounds_behind(name: str) -> bool:
    return any(map(_BACK.fullmatch, words(name)))


def is_in_front(layer: Layer) -> bool:
    return any(_FRONT.fullmatch(word) for name in names_of(layer) for word in words(name))


def holds_loose_things(layer: Layer) -> bool:
    """Whether it is named for pickups or creatures, whose collision shapes are no terrain."""
    return any(map(_LOOSE.fullmatch, words(layer.name)))


def names_of(thing: Layer | TileArt | MapObject) -> list[str]:
    """All that something is called, the most telling first."""
    names = [thing.class_name]
    if not isinstance(thing, TileArt):
        names.append(thing.name)
    if not isinstance(thing, Layer):
        names += thing.tags
    names += _flags(thing.properties)
    if isinstance(thing, Layer):
        names += reversed(thing.groups)
    return [name for name in names if name]


def names_of_value(layer: ValueLayer, value: str) -> list[str]:
    """All that an IntGrid value is called, the most telling first."""
    group = layer.value_groups.get(value)
    return [f"{layer.name}/{value}", value, *([group] if group else [])]


def opts_out(thing: Layer | TileArt | MapObject) -> bool:
    """Whether it has properties such as `solid`, and all of them are switched off."""
    values = [value for name, value in thing.properties.items() if usual(name) is SOLID]
    return bool(values) and all(value is False or value == "false" for value in values)


def usual(name: str) -> Meaning:
    return USUAL.get(key(name).removesuffix("s"))


def _flags(properties: Properties) -> Iterator[str]:
    flags = []
    for name, value in properties.items():
        if isinstance(value, str) and key(name) in _KIND_PROPERTIES and value != "true":
            yield value
        elif value is True or value == "true" or (value and usual(name) is SLOPE):
            flags.append(name)
    # A tile that is both `solid` and `one-way` is one-way.
    yield from sorted(flags, key=lambda name: usual(name) is SOLID)


class Found(NamedTuple):
    name: str
    meaning: Meaning
    usual: bool
    """False if it is the legend that says so."""


class NameResolver:
    """A legend that is looked up loosely. A name also stands for its plural or its singular.

    Without `usual_solids`, nothing is solid that the legend does not name.
    """

    def __init__(self, legend: Legend, *, usual_solids: bool = True) -> None:
        self.usual_solids = usual_solids
        self._given = {key(name): meaning for name, meaning in legend.items()}
        self._known: dict[tuple[str, bool], Found | None] = {}

    def find(self, names: Sequence[str], *, usual: bool = True) -> Found | None:
        """The first name that the legend has, else the first usual one."""
        for among_usual in (False, True) if usual else (False,):
            for name in names:
                if (name, among_usual) not in self._known:
                    self._known[name, among_usual] = self._look_up(name, among_usual)
                if found := self._known[name, among_usual]:
                    return found
        return None

    def about(self, thing: Layer | TileArt | MapObject, *, usual: bool = True) -> Found | None:
        found = self.find(names_of(thing), usual=usual)
        if found and found.usual and callable(found.meaning) and found.name in thing.properties:
            return None  # `start = true` is seldom where the hero starts
        return found

    def entry_for(self, name: str) -> str | None:
        """Return the `key` of the legend's line for this name, if it has one."""
        short = key(name)
        forms = (short, short.removesuffix("s"), short + "s") if len(short) > 2 else (short,)
        return next((form for form in forms if form in self._given), None)

    def _look_up(self, name: str, among_usual: bool) -> Found | None:
        if among_usual:
            singular = key(name).removesuffix("s")
            if singular not in USUAL or (USUAL[singular] is SOLID and not self.usual_solids):
                return None
            return Found(name, USUAL[singular], usual=True)
        entry = self.entry_for(name)
        return None if entry is None else Found(name, self._given[entry], usual=False)
