"""Overrides belong to the blocks that opened them."""

import weakref

from hoptick.waits import override, weak_override


class Lamp:
    glow = 1


def test_an_override_that_is_never_left_does_not_outlive_its_block():
    lamp = Lamp()
    override(lamp, glow=2).__enter__()
    lamp.glow = 3
    with override(lamp, glow=4):
        pass
    assert lamp.glow == 3


def test_an_ended_override_does_not_keep_its_target_alive():
    lamp = Lamp()
    with override(lamp, glow=2):
        reference = weakref.ref(lamp)
    del lamp
    assert reference() is None


def test_a_weak_override_that_was_assigned_over_affects_no_later_one():
    lamp = Lamp()
    with weak_override(lamp, glow=2):
        lamp.glow = 3
        with weak_override(lamp, glow=4):
            pass
        lamp.glow = 5
        with override(lamp, glow=6):
            pass
        assert lamp.glow == 5
    assert lamp.glow == 5
