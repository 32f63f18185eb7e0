"""Colours, however they are written."""

import functools
from typing import TypeAlias

from hoptick.errors import GameError, unknown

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
        return _channel(red), _channel(green), _channel(blue), _channel(alpha)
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


def _channel(value: float) -> int:
    return round(min(max(value, 0), 255))


@functools.lru_cache(1024)
def _parse(text: str) -> Rgba:
    from PIL import ImageColor  # slow to import, and many runs name no colour

    try:
        return rgba(ImageColor.getrgb(text.strip()))
    except ValueError:
        if text.startswith("#"):
            raise GameError(f"{text!r} is not a colour: write '#rrggbb' or '#rrggbbaa'") from None
        raise unknown("colour", text, ImageColor.colormap) from None
