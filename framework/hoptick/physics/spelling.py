"""Catches a misspelt zone or category, and a class that no body can belong to.

A name that a level merely lacks is fine, since one hero goes through many levels. So a name is
refused only when it is a near miss of a stock name, or of one that the level has.
"""

from __future__ import annotations

import sys
import weakref
from collections.abc import Iterable
from types import FrameType

from hoptick.errors import MistakeError, near_miss
from hoptick.physics.blocks import Block
from hoptick.scheduler import is_user_code

_STOCK_ZONES = ("ladder", "deadly")
_STOCK_CATEGORIES = ("terrain", "body", "sensor", "platform")

given_categories: set[str] = set()
"""Each category that any body has had, even one in a class of which none is spawned yet."""
classes_with_a_body: weakref.WeakSet[type] = weakref.WeakSet()


class Names:
    """The zones or the categories of a space, and the names that were asked for but not found."""

    def __init__(self, sort: str, stock: Iterable[str], also_accepted: Iterable[str] = ()) -> None:
        self._sort, self._also_accepted = sort, also_accepted
        self._known = set(stock)
        self._missing: dict[str, str] = {}  # where each was first asked for

    def ask(self, name: str, place: str | None = None) -> None:
        """Raise `MistakeError` if `name` is a near miss. `place` is where it was written."""
        if name in self._known or name in self._missing or name in self._also_accepted:
            return
        if not isinstance(name, str):
            raise MistakeError(f"a {self._sort} is a name, not {name!r}")
        self._check(name, self._known, place)
        self._missing[name] = place or game_code_line()

    def add(self, name: str) -> None:
        """Note a name that exists. Raise `MistakeError` if an earlier question just missed it."""
        if name not in self._known:
            self._known.add(name)
            self._missing.pop(name, None)
            for asked, place in self._missing.items():
                if asked not in self._also_accepted:
                    self._check(asked, [name], place)

    def _check(self, name: str, known: Iterable[str], place: str | None) -> None:
        if (meant := near_miss(name, known)) is not None:
            where = f" (written at {place})" if place else ""
            raise MistakeError(f"unknown {self._sort} {name!r}{where}: did you mean {meant!r}?")


class Vocabulary:
    """The zones, categories and classes of owner that one space has seen."""

    def __init__(self) -> None:
        self.zones = Names("zone", _STOCK_ZONES)
        self.categories = Names("category", _STOCK_CATEGORIES, given_categories)
        self.owners: set[type] = set()
        self._accepted: set[type | str] = set()

    def add_blocks(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            self.categories.add(block.category)
            if block.zone:
                self.zones.add(block.zone)

    def check_kind(self, kind: object, place: str | None = None) -> None:
        """Raise `MistakeError` if no body could be of this kind, or it is likely misspelt."""
        if isinstance(kind, type | str) and kind in self._accepted:
            return
        if isinstance(kind, str):
            if kind not in given_categories and any(kind == each.__name__ for each in self.owners):
                raise MistakeError(
                    f"{kind!r} is no category: write the class {kind} with no quotes"
                )
            self.categories.ask(kind, place)
        elif not isinstance(kind, type):
            raise MistakeError(f"a kind is a class or the name of a category, not {kind!r}")
        elif not (_may_have_body(kind) or any(kind in each.__mro__ for each in self.owners)):
            where = f" (named at {place})" if place else ""
            raise MistakeError(
                f"{kind.__name__}{where} has no body, so nothing can touch or find one: name an "
                "entity class that has a body, or put `body = Sensor(width, height)` in this one"
            )
        self._accepted.add(kind)


def _may_have_body(kind: type) -> bool:
    """Whether the class, or one derived from it, declares a body or has a method that sets one."""
    if kind is object or "body" in vars(kind):
        return True
    if type(kind).__instancecheck__ is not type.__instancecheck__ and not hasattr(kind, "body"):
        return True  # any class at all may fit a protocol
    family = [kind]
    for member in family:
        family += type.__subclasses__(member)
    bases = {base for member in family for base in member.__mro__}
    return any(base in classes_with_a_body or _mentions_body(base) for base in bases)


def _mentions_body(cls: type) -> bool:
    if cls.__module__.partition(".")[0] == "hoptick":
        return False
    members = vars(cls)
    methods = [getattr(each, "__func__", each) for each in members.values()]
    codes = [getattr(getattr(each, "__wrapped__", each), "__code__", None) for each in methods]
    return "body" in members or any(code and "body" in code.co_names for code in codes)


def split_kinds(kinds: tuple[type | str, ...]) -> tuple[tuple[str, ...], tuple[type, ...]]:
    """Return the categories and the classes apart. Raise `MistakeError` for anything else."""
    for kind in kinds:
        if not isinstance(kind, type | str):
            raise MistakeError(f"`ignores` takes classes and names of categories, not {kind!r}")
    categories = tuple(each for each in kinds if isinstance(each, str))
    return categories, tuple(each for each in kinds if isinstance(each, type))


def game_code_line() -> str:
    """The file and line of the game's own code that is running."""
    frame: FrameType | None = sys._getframe()
    while frame is not None and not is_user_code(frame):
        frame = frame.f_back
    return "" if frame is None else f"{frame.f_code.co_filename}:{frame.f_lineno}"
