"""Angles and directions that give the same bits on every system, so that recordings repeat.

`math.sin`, `math.atan2` and their like differ in the last digit between systems and in browsers.
These functions use only arithmetic and square roots, whose results IEEE 754 fixes.

Angles are in degrees. An angle of 0 points to the right, and angles grow clockwise on the screen,
as a sprite's do, so 90 points down. Results are exact at the multiples of 90. Each function raises
`GameError` for a number that is NaN or infinite.

    bullet.body.vx, bullet.body.vy = angles.direction(ship.body.angle, 400)
"""

import math

from hoptick.errors import GameError

__all__ = ["angle_of", "cos", "difference", "direction", "length", "rotate", "sin"]

_RADIANS = math.pi / 180
# The coefficients of Taylor series, from the highest power down.
_SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in range(8, 0, -1))
_COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in range(8, 0, -1))
_ARCTANGENT = tuple((-1) ** n / (2 * n + 1) for n in range(20, 0, -1))
_TAN_22_5 = math.sqrt(2) - 1


def direction(angle: float, length: float = 1) -> tuple[float, float]:
    """Return the (x, y) that points along `angle` and has that length, such as a velocity."""
    _check(angle, length)
    within_turn = math.fmod(angle, 360)
    quarters = round(within_turn / 90)
    radians = (within_turn - 90 * quarters) * _RADIANS
    x = 1 + _series(_COSINE, radians)
    y = radians + radians * _series(_SINE, radians)
    x, y = ((x, y), (-y, x), (-x, -y), (y, -x))[quarters % 4]
    return x * length + 0.0, y * length + 0.0  # Adding zero turns -0.0 into 0.0.


def sin(angle: float) -> float:
    """Return the sine of an angle in degrees."""
    return direction(angle)[1]


def cos(angle: float) -> float:
    """Return the cosine of an angle in degrees."""
    return direction(angle)[0]


def angle_of(x: float, y: float) -> float:
    """Return the angle along which (x, y) points, from -180 to 180. It is 0 for (0, 0).

    To aim at something, write `angle_of(hero.x - turret.x, hero.y - turret.y)`.
    """
    _check(x, y)
    short, long = sorted((abs(x), abs(y)))
    if long == 0:
        return 0.0
    tangent, angle = short / long, 0.0
    if tangent > _TAN_22_5:  # The series is quick only near zero, so measure from 45 degrees.
        tangent, angle = (tangent - 1) / (tangent + 1), 45.0
    angle += (tangent + tangent * _series(_ARCTANGENT, tangent)) / _RADIANS
    if abs(y) > abs(x):
        angle = 90 - angle
    if x < 0:
        angle = 180 - angle
    return -angle if y < 0 else angle


def length(x: float, y: float) -> float:
    """Return the length of (x, y), such as a distance or a speed."""
    _check(x, y)
    return math.sqrt(x * x + y * y)


def rotate(x: float, y: float, angle: float) -> tuple[float, float]:
    """Return the point (x, y) turned clockwise about (0, 0)."""
    _check(x, y)
    cosine, sine = direction(angle)
    return x * cosine - y * sine + 0.0, x * sine + y * cosine + 0.0


def difference(start: float, end: float) -> float:
    """Return the shortest turn from one angle to another, from -180 to 180, clockwise."""
    _check(start, end)
    turn = float(end - start) % 360
    return turn - 360 if turn > 180 else turn


def _series(coefficients: tuple[float, ...], x: float) -> float:
    """Return the sum of the terms in x squared, x to the fourth and so on, by Horner's rule."""
    square, total = x * x, 0.0
    for coefficient in coefficients:
        total = (total + coefficient) * square
    return total


def _check(first: float, second: float) -> None:
    if not (math.isfinite(first) and math.isfinite(second)):
        wrong = second if math.isfinite(first) else first
        raise GameError(f"an angle, a length or a coordinate must be a finite number, not {wrong}")
