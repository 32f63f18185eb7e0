"""Aseprite's blend modes, with its own rounding, so that a frame looks as it does in the editor.

Pillow does the integer arithmetic on whole channels at once.
"""

import functools
import math
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from PIL import Image, ImageMath

_Plane: TypeAlias = Any
"""One channel of a picture inside `ImageMath`, where `/` rounds towards zero as it does in C."""
_Color: TypeAlias = Sequence[float]
"""Red, green and blue, from 0 to 1."""

_STRIP_PIXELS = 2**16  # blending a strip at a time bounds the memory that it takes


def multiply(a: Any, b: Any) -> Any:
    """Return a * b / 255, rounded, for whole numbers or planes."""
    product = a * b + 128
    return ((product >> 8) + product) >> 8


def _screen(back: int, front: int) -> int:
    return int(back + front - multiply(back, front))


def _hard_light(back: int, front: int) -> int:
    return multiply(back, 2 * front) if front < 128 else _screen(back, 2 * front - 255)


def _soft_light(back: int, front: int) -> int:
    b, f = back / 255, front / 255
    if f <= 0.5:
        return int((b - (1 - 2 * f) * b * (1 - b)) * 255 + 0.5)
    brighter = ((16 * b - 12) * b + 4) * b if b <= 0.25 else math.sqrt(b)
    return int((b + (2 * f - 1) * (brighter - b)) * 255 + 0.5)


def _divide(back: int, front: int) -> int:
    if back == 0:
        return 0
    return 255 if back >= front else (back * 255 + front // 2) // front


def _luminosity(color: _Color) -> float:
    return 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2]


def _with_luminosity(color: _Color, of: _Color) -> _Color:
    change = _luminosity(of) - _luminosity(color)
    color = [part + change for part in color]
    level, low, high = _luminosity(color), min(color), max(color)
    if low < 0 and level > low:
        color = [level + (part - level) * level / (level - low) for part in color]
    if high > 1 and high > level:
        color = [level + (part - level) * (1 - level) / (high - level) for part in color]
    return color


def _with_saturation(color: _Color, of: _Color) -> _Color:
    low, spread = min(color), max(color) - min(color)
    return [(part - low) * (max(of) - min(of)) / spread if spread else 0 for part in color]


_CHANNEL_MODES: dict[str, Callable[[int, int], int]] = {
    "multiply": multiply,
    "screen": _screen,
    "overlay": lambda back, front: _hard_light(front, back),
    "darken": min,
    "lighten": max,
    "color dodge": lambda back, front: _divide(back, 255 - front),
    "color burn": lambda back, front: 255 - _divide(255 - back, front),
    "hard light": _hard_light,
    "soft light": _soft_light,
    "difference": lambda back, front: abs(back - front),
    "exclusion": lambda back, front: back + front - 2 * multiply(back, front),
    "addition": lambda back, front: min(back + front, 255),
    "subtract": lambda back, front: max(back - front, 0),
    "divide": _divide,
}
_COLOR_MODES: dict[str, Callable[[_Color, _Color], _Color]] = {
    "hue": lambda back, front: _with_luminosity(_with_saturation(front, back), back),
    "saturation": lambda back, front: _with_luminosity(_with_saturation(back, front), back),
    "color": lambda back, front: _with_luminosity(front, back),
    "luminosity": _with_luminosity,
}
MODES = (
    *("normal", "multiply", "screen", "overlay", "darken", "lighten", "color dodge", "color burn"),
    *("hard light", "soft light", "difference", "exclusion", "hue", "saturation", "color"),
    *("luminosity", "addition", "subtract", "divide"),
)
"""In the order of their numbers in a file."""


def cost(mode: int) -> int:
    """Return how many pixels of a normal layer one pixel in this mode counts as."""
    if MODES[mode] in _COLOR_MODES:
        return 64
    return 8 if mode else 1


def blend(
    canvas: Image.Image, image: Image.Image, place: tuple[int, int], mode: int, opacity: int
) -> None:
    """Draw `image` on `canvas` with its top left corner at `place`. `opacity` is 0 to 255."""
    x, y = place
    if not opacity or (drawn := image.getbbox()) is None:
        return
    left, right = max(0, x + drawn[0]), min(canvas.width, x + drawn[2])
    top, bottom = max(0, y + drawn[1]), min(canvas.height, y + drawn[3])
    if left >= right:
        return
    rows = max(1, _STRIP_PIXELS // (right - left))
    for start in range(top, bottom, rows):
        end = min(start + rows, bottom)
        back = canvas.crop((left, start, right, end))
        front = image.crop((left - x, start - y, right - x, end - y))
        alpha = front.getchannel("A")
        is_cut_out = mode == 0 and not any(alpha.histogram()[1:255])
        if opacity == 255 and is_cut_out:
            canvas.paste(front, (left, start), alpha)
        elif opacity == 255 and back.getbbox() is None:
            canvas.paste(front, (left, start))
        else:
            canvas.paste(_blended(back, front, MODES[mode], opacity), (left, start))


def _blended(back: Image.Image, front: Image.Image, mode: str, opacity: int) -> Image.Image:
    *back_colors, back_alpha = _planes(back)
    *front_colors, front_alpha = _planes(front)
    front_alpha = multiply(front_alpha, opacity)
    alpha = front_alpha + back_alpha - multiply(back_alpha, front_alpha)

    def over(below: _Plane, above: _Plane) -> _Plane:
        return below + (above - below) * front_alpha / alpha  # Pillow gives 0 for x / 0

    colors = list(map(over, back_colors, front_colors))
    if mode != "normal":
        mixed = _planes((_mix_colors if mode in _COLOR_MODES else _mix_channels)(back, front, mode))
        # A mode takes effect as far as there is something behind the layer, in two steps.
        for weight in back_alpha, multiply(back_alpha, front_alpha):
            colors = [
                color + multiply(over(below, above) - color, weight)
                for color, below, above in zip(colors, back_colors, mixed, strict=True)
            ]
    return Image.merge("RGBA", [plane.im.convert("L") for plane in (*colors, alpha)])


def _planes(image: Image.Image) -> list[_Plane]:
    planes: list[_Plane] = []
    for band in image.split():
        ImageMath.lambda_eval(lambda names: planes.append(names["band"]), band=band.convert("I"))
    return planes


@functools.cache
def _table(mode: str) -> list[bytes]:
    mix = _CHANNEL_MODES[mode]
    return [bytes(mix(back, front) for front in range(256)) for back in range(256)]


def _mix_channels(back: Image.Image, front: Image.Image, mode: str) -> Image.Image:
    table = _table(mode)
    pairs = zip(back.tobytes("raw", "RGB"), front.tobytes("raw", "RGB"), strict=True)
    return Image.frombytes("RGB", back.size, bytes([table[b][f] for b, f in pairs]))


def _mix_colors(back: Image.Image, front: Image.Image, mode: str) -> Image.Image:
    @functools.cache  # pixel art has few pairs of colours
    def mix(*pair: int) -> bytes:
        colors = ([part / 255 for part in pixel.to_bytes(4, sys.byteorder)[:3]] for pixel in pair)
        return bytes(int(255 * part) for part in _COLOR_MODES[mode](*colors))

    pixels = (memoryview(image.tobytes()).cast("I") for image in (back, front))
    return Image.frombytes("RGB", back.size, b"".join(map(mix, *pixels)))
