"""Finding what a name in an editor's map means.

A name is looked up in the game's legend first. Failing that, it may be one of the "usual names"
that maps commonly use, such as "ladder" or "Walls".
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hoptick.levels import Layer, MapObject, Properties, TileArt, ValueLayer
from hoptick.world.loading.legend import DEADLY, LADDER, ONE_WAY, SOLID, Legend, Meaning
from hoptick.world.rules.camera_zone import CameraZone
from hoptick.world.rules.finish import Finish
from hoptick.world.rules.player import Player

SLOPE = replace(SOLID)
"""A solid tile whose shape, unless the editor gives it one, is measured from its picture."""

_USUAL_NAMES: list[tuple[Meaning, str]] = [
    (DEADLY, "deadly spike hazard lava death kill danger acid"),
    (LADDER, "ladder climbable"),
    (ONE_WAY, "oneway onewayplatform semisolid unisolid jumpthrough passthrough"),
    (SOLID, "solid ground wall collision collide collider collidable terrain platform floor"),
    (SLOPE, "slope ramp"),
    (Player, "player playerstart playerspawn hero start startpoint spawn spawnpoint"),
    (Finish, "goal finish exit flag"),
    (CameraZone, "camerazone"),
    (None, "water"),
]
USUAL: Legend = {name: meaning for meaning, names in _USUAL_NAMES for name in names.split()}
"""The names that need no legend. If a longer name contains several, the earliest one wins."""

_BACKGROUND_WORDS = re.compile(
    r"bg|back(ground|drop)?|sky|parallax|deco.*|details?|shad(ows?|ing)|clouds?"
)
_FOREGROUND_WORDS = re.compile(r"fg|fore(ground)?|front|above|over(lay|head)")
_ITEM_WORDS = re.compile(
    r"(coin|item|pickup|collect[ai]ble|gem|prop|object|character)s?|enem(y|ies)"
)
_KIND_PROPERTIES = ("type", "kind", "collision")


def normalize(name: str) -> str:
    """Drop a name's letter case, spaces, underscores and hyphens. A single mark stays as it is."""
    name = unicodedata.normalize("NFC", name)
    return name if len(name) == 1 else re.sub(r"[\s_-]+", "", name.casefold())


def words(name: str) -> list[str]:
    """Split a name into words: "PlayerDeath_zones2" gives "player", "death" and "zones"."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_backdrop(layer: Layer) -> bool:
    """Return whether a layer's parallax or name shows it to be scenery that nobody stands on."""
    return layer.parallax != (1, 1) or is_behind(layer)


def is_behind(layer: Layer) -> bool:
    return is_background_name(" ".join((*layer.groups, layer.name))) and not is_in_front(layer)


def is_background_name(name: str) -> bool:
    return any(map(_BACKGROUND_WORDS.fullmatch, words(name)))


def is_in_front(layer: Layer) -> bool:
    return any(
        _FOREGROUND_WORDS.fullmatch(word) for name in names_of(layer) for word in words(name)
    )


def holds_items(layer: Layer) -> bool:
    """Return whether a layer is named for pickups or creatures, whose shapes are not terrain."""
    return any(map(_ITEM_WORDS.fullmatch, words(layer.name)))


def names_of(item: Layer | TileArt | MapObject) -> list[str]:
    """Return the class, name, tags, flags and groups of something, the most specific first."""
    names = [item.class_name]
    if not isinstance(item, TileArt):
        names.append(item.name)
    if not isinstance(item, Layer):
        names += item.tags
    names += _names_in_properties(item.properties)
    if isinstance(item, Layer):
        names += reversed(item.groups)
    return [name for name in names if name]


def names_of_value(layer: ValueLayer, value: str) -> list[str]:
    """Return the names of an IntGrid value, the most specific first."""
    group = layer.value_groups.get(value)
    return [f"{layer.name}/{value}", value, *([group] if group else [])]


def is_marked_not_solid(item: Layer | TileArt | MapObject) -> bool:
    """Return whether something has properties such as `solid`, and all of them are false."""
    values = [value for name, value in item.properties.items() if usual_meaning(name) is SOLID]
    return bool(values) and all(value is False or value == "false" for value in values)


def usual_meaning(name: str) -> Meaning:
    return USUAL.get(normalize(name).removesuffix("s"))


def describe_object(obj: MapObject) -> str:
    """Describe a map object well enough for its author to find it in the editor."""
    text = f"object {obj.id}" if isinstance(obj.id, int) and obj.id else "the object"
    names = [obj.class_name] if obj.class_name else []
    if obj.name:
        names.append(repr(obj.name))
    if names:
        text += f" ({' '.join(names)})"
    return f"{text} at ({obj.position.x:g}, {obj.position.y:g})"


def _names_in_properties(properties: Properties) -> Iterator[str]:
    """Yield the values of properties such as `type`, then the names of those that are true."""
    flags = []
    for name, value in properties.items():
        if isinstance(value, str) and normalize(name) in _KIND_PROPERTIES and value != "true":
            yield value
        elif value is True or value == "true" or (value and usual_meaning(name) is SLOPE):
            flags.append(name)
    # A tile that is both `solid` and `one-way` is one-way.
    yield from sorted(flags, key=lambda name: usual_meaning(name) is SOLID)


class Match(NamedTuple):
    """A name that was found, and what it means."""

    name: str
    meaning: Meaning
    is_usual: bool
    """True if the meaning is that of a usual name, and False if the legend gave it."""


class NameResolver:
    """Looks names up in a legend, ignoring letter case, separators and a plural "s".

    If `usual_solids` is false, only the legend can make something solid.
    """

    def __init__(self, legend: Legend, *, usual_solids: bool = True) -> None:
        self.usual_solids = usual_solids
        self._legend = {normalize(name): meaning for name, meaning in legend.items()}
        self._cache: dict[tuple[str, bool], Match | None] = {}

    def find(self, names: Sequence[str], *, usual: bool = True) -> Match | None:
        """Return the first name that is in the legend, or else the first that is a usual name.

        If `usual` is false, only the legend counts.
        """
        for among_usual in (False, True) if usual else (False,):
            for name in names:
                if (name, among_usual) not in self._cache:
                    self._cache[name, among_usual] = self._look_up(name, among_usual)
                if match := self._cache[name, among_usual]:
                    return match
        return None

    def find_for(self, item: Layer | TileArt | MapObject, *, usual: bool = True) -> Match | None:
        """Look up all the names of a layer, a tile or an object."""
        match = self.find(names_of(item), usual=usual)
        if match and match.is_usual and callable(match.meaning) and match.name in item.properties:
            return None  # A property such as `start = true` seldom marks the hero's start.
        return match

    def entry_for(self, name: str) -> str | None:
        """Return the normalized name of the legend's entry for this name, if there is one."""
        short = normalize(name)
        forms = (short, short.removesuffix("s"), short + "s") if len(short) > 2 else (short,)
        return next((form for form in forms if form in self._legend), None)

    def _look_up(self, name: str, among_usual: bool) -> Match | None:
        if among_usual:
            singular = normalize(name).removesuffix("s")
            if singular not in USUAL or (USUAL[singular] is SOLID and not self.usual_solids):
                return None
            return Match(name, USUAL[singular], is_usual=True)
        entry = self.entry_for(name)
        return None if entry is None else Match(name, self._legend[entry], is_usual=False)
