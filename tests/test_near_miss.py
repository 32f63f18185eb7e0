"""A near miss is strict enough to refuse a name for."""

import pytest

from hoptick.errors import near_miss

KNOWN = ["ladder", "wall", "door1", "one-way", "enemy"]


@pytest.mark.parametrize("name", ["ladders", "Ladder", "lader", "laddre", "ladfer"])
def test_a_slip_of_the_keyboard_is_a_near_miss(name):
    assert near_miss(name, KNOWN) == "ladder"


def test_separators_and_plurals_are_near_misses():
    assert [near_miss(name, KNOWN) for name in ("One Way", "enemies")] == ["one-way", "enemy"]


@pytest.mark.parametrize("name", ["ladder", "ball", "door2", "door", "water", ""])
def test_a_known_name_and_another_word_are_not(name):
    assert near_miss(name, KNOWN) is None
