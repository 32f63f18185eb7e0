"""What is saved comes back as it was, or is refused by the name of its field."""

import enum
import functools
from dataclasses import dataclass, field, make_dataclass
from pathlib import Path
from typing import Any, ClassVar

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptick import Entity, GameError, Property
from hoptick.storage import Storage


class Hat(enum.Enum):
    STRAW = 1


@dataclass
class Slot:
    coins: int = 0


@dataclass
class FancySlot(Slot):
    gems: int = 0


@dataclass
class Slip:
    coins = 0


class StructSlip(msgspec.Struct):
    coins = 0


class Undecorated(Slot):
    gems: int = 0


class NoDataclass:
    coins: int = 0


def holding(annotation):
    return make_dataclass("Save", [("it", annotation, None)])


def round_trip(annotation, value):
    kind, first, second = holding(annotation), Storage(), Storage(tell=pytest.fail)
    with first.open("save", kind).edit() as save:
        save.it = value
    second._files = first._files
    return second.open("save", kind).value.it


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        (Slip, r"Slip\.coins.*`coins: int = "),
        (StructSlip, r"StructSlip\.coins"),
        (holding(Slip | None), r"Slip\.coins"),
        (holding(dict[str, list[tuple[int, Slip]]]), r"Slip\.coins"),
        (Undecorated, r"gems.*@dataclass"),
        (NoDataclass, "@dataclass"),
        (Slot(), "no brackets"),
        (holding(list[Entity]), r"Save\.it, a Entity"),
        (holding("Missing"), "Missing"),
    ],
)
def test_a_class_with_a_field_that_would_not_be_saved_is_refused(kind, words):
    with pytest.raises(GameError, match=words):
        Storage().open("save", kind)


def test_constants_methods_and_derived_attributes_are_no_slips():
    @dataclass
    class Save:
        MOST = 3
        names: ClassVar[tuple] = ("a",)
        coins: int = 0
        _secret: int = 0

        def __post_init__(self):
            self.at_start = self.coins

        @functools.cached_property
        def rich(self):
            return self.coins > 9

    storage, again = Storage(), Storage()
    again._files = storage._files
    with storage.open("save", Save).edit() as save:
        save.coins, save._secret = 10, 4
        assert save.rich
    assert again.open("save", Save).value == Save(10, 4)


@pytest.mark.parametrize(
    ("annotation", "value", "words"),
    [
        (int, Property(3), r"Save\.it, a Property: store its `\.value`"),
        (list[Slot], [Slot(), Slot(Property(3))], r"Save\.it\[1\]\.coins, a Property"),
        (dict, {"a": [Path("x")]}, r"Save\.it\['a'\]\[0\]"),
        (Any, print, r"Save\.it"),
        (dict, {(1, 2): 3}, r"key \(1, 2\) of Save\.it"),
        (dict, {1.5: 3}, r"dict\[float, \.\.\.\]"),
        (dict, {Hat.STRAW: 3}, r"dict\[Hat, \.\.\.\]"),
        (dict, {1: 1, "1": 2}, "same as text"),
        (list, [(1, 2)], r"it\[0\]: this tuple would come back as a list"),
        (list, [Slot()], "Slot would come back as a dict"),
        (dict, {"a": {1}}, "set would come back as a list"),
        (Any, Hat.STRAW, "Hat would come back"),
        (list[Slot], [FancySlot()], "FancySlot would come back as a Slot"),
    ],
)
def test_a_value_that_would_not_come_back_is_refused_by_name(annotation, value, words):
    with pytest.raises(GameError, match=words):
        round_trip(annotation, value)


def test_a_value_that_contains_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(GameError, match="contains itself"):
        round_trip(list, loop)


def test_an_attribute_that_is_no_field_is_refused():
    slot = Slot()
    slot.coinz = 3
    with pytest.raises(GameError, match=r"it\[0\]\.coinz.*fields are coins"):
        round_trip(list[Slot], [slot])


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
        (dict[str, int], {"sword": 1, "apple": 2}),
        (dict[int, str], {10: "a", 2: "b"}),
        (dict, {10: "a", "x": {-2: "b"}, "3": "c"}),
        (dict[str, int], {7: 1}),
        (dict[int | str, Slot], {2: Slot(1), "1": Slot(2)}),
        (list[dict[Hat, tuple[int, int]]], [{Hat.STRAW: (1, 2)}]),
    ],
)
def test_a_dict_keeps_its_order_and_its_keys(annotation, value):
    assert repr(round_trip(annotation, value)) == repr(value)


def test_a_change_of_order_alone_is_saved(tmp_path):
    kind = make_dataclass("Save", [("bag", dict[str, int], field(default_factory=dict))])
    for bag in {"a": 1, "b": 2}, {"b": 2, "a": 1}:
        with Storage(tmp_path).open("save", kind).edit() as save:
            save.bag = bag
        assert list(Storage(tmp_path).open("save", kind).value.bag) == list(bag)


KEYS = st.integers() | st.text("abé")
NESTED = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner),
    max_leaves=10,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(NESTED)
def test_any_nest_of_lists_and_dicts_comes_back_exactly(value):
    assert repr(round_trip(Any, value)) == repr(value)


def test_a_whole_number_that_a_tool_wrote_with_a_point_is_an_int(tmp_path):
    @dataclass
    class Purse:
        coins: int = 0
        best: float = 0

    (tmp_path / "purse.json").write_text('{"version": 1, "data": {"coins": 12.0, "best": 3.0}}')
    purse = Storage(tmp_path).open("purse", Purse).value
    assert (repr(purse.coins), repr(purse.best)) == ("12", "3.0")
