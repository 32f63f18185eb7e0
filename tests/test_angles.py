"""The helpers for angles are accurate, exact at right angles, and the same on every system."""

import hashlib
import math
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptick import GameError, angles

seeded = settings(derandomize=True, max_examples=200, deadline=None)


def test_the_bits_never_change():
    rows = [
        (*angles.direction(n * 0.37), angles.angle_of(n % 41 - 20, n / 50))
        for n in range(-2000, 2000)
    ]
    packed = b"".join(struct.pack("<3d", *row) for row in rows)
    assert hashlib.sha256(packed).hexdigest()[:16] == "7a7fb059973e51c0"
    assert angles.sin(1).hex() == "0x1.1df0b2b89dd1ep-6"
    assert angles.angle_of(3, 4).hex() == "0x1.a90a731a61dc4p+5"


@pytest.mark.parametrize("turns", [-1000, -1, 0, 1, 10**9])
def test_right_angles_are_exact_and_have_no_negative_zero(turns):
    for angle, way in {0: (1.0, 0.0), 90: (0.0, 1.0), 180: (-1.0, 0.0), -90: (0.0, -1.0)}.items():
        assert repr(angles.direction(angle + 360 * turns)) == repr(way)
        assert angles.angle_of(*way) == angle
    assert angles.rotate(3, 4, 90 + 360 * turns) == (-4, 3)


@seeded
@given(st.floats(-360, 360), st.floats(-1e6, 1e6), st.floats(-1e6, 1e6))
def test_results_agree_with_the_math_module(angle, x, y):
    assert angles.sin(angle) == pytest.approx(math.sin(math.radians(angle)), abs=1e-15)
    assert angles.cos(angle) == pytest.approx(math.cos(math.radians(angle)), abs=1e-15)
    expected = math.degrees(math.atan2(y + 0.0, x + 0.0))
    assert angles.angle_of(x, y) == pytest.approx(expected, abs=1e-13)
    assert angles.length(x, y) == pytest.approx(math.hypot(x, y))


def test_a_difference_goes_the_short_way_round():
    assert angles.difference(350, 10) == 20
    assert angles.difference(10, -730) == -20


@pytest.mark.parametrize("wrong", [math.nan, math.inf])
def test_a_number_that_is_not_finite_is_refused(wrong):
    for function in angles.direction, angles.angle_of, angles.length, angles.difference:
        with pytest.raises(GameError, match="finite number"):
            function(1, wrong)
