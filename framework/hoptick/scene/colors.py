"""Colours, however they are written."""

import functools
import re
from colorsys import hls_to_rgb, hsv_to_rgb
from typing import TypeAlias

from hoptick.errors import GameError, unknown
from hoptick.scene.color_names import NAMED

ColorLike: TypeAlias = str | tuple[float, ...]
"""A CSS name, "#rrggbb", "#rrggbbaa", or three or four channels from 0 to 255."""
Rgba: TypeAlias = tuple[int, int, int, int]

WHITE: Rgba = (255, 255, 255, 255)
BLACK: Rgba = (0, 0, 0, 255)


def rgba(color: ColorLike) -> Rgba:
    """Return a colour's four channels. They are clamped, since a tween may overshoot."""
    if isinstance(color, str):
        return _parse(color)
    try:
        red, green, blue, alpha = (*color, 255) if len(color) == 3 else color
        return _clamped(red, green, blue, alpha)
    except (TypeError, ValueError):
        raise GameError(
            f"{color!r} is not a colour: give a name, '#rrggbb', or 3 or 4 numbers up to 255"
        ) from None


def stored(color: ColorLike) -> tuple[float, ...]:
    """Return the tuple that a colour attribute keeps.

    An opaque name gives three channels, and a tuple keeps its length.
    """
    channels = rgba(color)
    return channels[: 3 + (channels[3] < 255) if isinstance(color, str) else len(color)]


def tween_ends(
    start: ColorLike | None, goal: ColorLike | None, none: Rgba | None = None
) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Return two colours as tuples of one length, to tween between.

    None stands for the colour `none`, or without one, for the other end made transparent.
    """
    first, last = (none if each is None else rgba(each) for each in (start, goal))
    first = first or (*(last or BLACK)[:3], 0)
    last = last or (*first[:3], 0)
    count = 3 if first[3] == last[3] == 255 else 4
    return first[:count], last[:count]


@functools.lru_cache(1024)
def _clamped(red: float, green: float, blue: float, alpha: float) -> Rgba:
    return _channel(red), _channel(green), _channel(blue), _channel(alpha)


def _channel(value: float) -> int:
    return round(min(max(value, 0), 255))


@functools.lru_cache(1024)
def _parse(text: str) -> Rgba:
    written = text.strip().lower()
    digits = NAMED.get(written) or written[1:] * written.startswith("#")
    if re.fullmatch(r"[0-9a-f]{3,4}", digits):
        digits = "".join(2 * digit for digit in digits)
    if re.fullmatch(r"([0-9a-f]{2}){3,4}", digits):
        return rgba(tuple(bytes.fromhex(digits)))
    if channels := _from_function(written):
        return rgba(channels)
    if text.startswith("#"):
        raise GameError(f"{text!r} is not a colour: write '#rrggbb' or '#rrggbbaa'")
    raise unknown("colour", text, NAMED)


def _from_function(text: str) -> tuple[int, ...] | None:
    """Read "rgb(255, 0, 0)", "rgb(100%, 0%, 0%)", "hsl(0, 100%, 50%)" and their like."""
    found = re.fullmatch(r"(rgba?|hs[lvb])\(((?:\s*\d+\.?\d*%?\s*[,)]){3,4})", text)
    if found is None or text.find(")") != len(text) - 1:
        return None
    kind, numbers = found[1], [float(each) for each in re.findall(r"[\d.]+", found[2])]
    if len(numbers) != len(kind):
        return None
    if kind.startswith("rgb") and "%" not in text:
        return None if "." in text else tuple(map(int, numbers))
    if kind.startswith("rgb"):
        parts = [number / 100 for number in numbers]
    else:
        hue, saturation, third = numbers[0] / 360, numbers[1] / 100, numbers[2] / 100
        is_hsl = kind == "hsl"
        parts = list(
            hls_to_rgb(hue, third, saturation) if is_hsl else hsv_to_rgb(hue, saturation, third)
        )
    return tuple(int(part * 255 + 0.5) for part in parts)
