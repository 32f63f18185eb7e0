"""The palette, and a few ways to draw pixel art. Each ramp of colours goes from dark to light."""

import math
from collections.abc import Sequence

from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

Ramp = Sequence[str]

INK = "#141226"
RED = ("#6e1f45", "#b02f4c", "#e8524f", "#ff8f6b")
GOLD = ("#a8542c", "#e8903a", "#ffc15e", "#fff0b0")
BONE = ("#8a7494", "#c4b0b4", "#f4ecd8", "#ffffff")
WOOD = ("#3d2838", "#6b4040", "#9c6648", "#c9935c")
STEEL = ("#2c2c4c", "#4c5278", "#7e88ac", "#bcc8e0")
AQUA = ("#1c5c78", "#2aa0a8", "#6ff0dc", "#e0fff4")
LEAF = ("#1c4a4c", "#2c7a58", "#58b060", "#b0e078")
PLUM = ("#2c1c4c", "#4e2f80", "#7a4fc0", "#b48cf0")
ROSE = ("#70245c", "#c03c7c", "#ff6f91", "#ffc4c8")


class Picture:
    """A transparent picture to draw on, without smoothing."""

    def __init__(self, width: int, height: int) -> None:
        self.image = Image.new("RGBA", (width, height))
        self.draw = ImageDraw.Draw(self.image)

    def dot(self, x: float, y: float, color: str) -> None:
        self.draw.point((round(x), round(y)), color)

    def box(self, left: float, top: float, width: int, height: int, color: str) -> None:
        left, top = round(left), round(top)
        self.draw.rectangle((left, top, left + width - 1, top + height - 1), color)

    def line(self, color: str, *points: tuple[float, float], width: int = 1) -> None:
        self.draw.line([(round(x), round(y)) for x, y in points], color, width)

    def polygon(self, color: str, *points: tuple[float, float]) -> None:
        self.draw.polygon([(round(x), round(y)) for x, y in points], color)

    def ball(
        self, x: float, y: float, rx: float, ry: float, ramp: Ramp, floor: float = math.inf
    ) -> None:
        """Draw an ellipse that is lit from the upper left, and cut off below `floor`."""
        for row in range(math.floor(y - ry), math.ceil(min(y + ry, floor))):
            for column in range(math.floor(x - rx), math.ceil(x + rx)):
                u, v = (column + 0.5 - x) / rx, (row + 0.5 - y) / ry
                if u * u + v * v <= 1:
                    light = 1 - math.hypot(u + 0.3, v + 0.5) / 1.6
                    self.dot(column, row, pick(ramp, light))

    def rows(self, left: float, top: float, text: str, colors: dict[str, str]) -> None:
        """Draw pixels that are written as letters, with a space between rows."""
        for y, row in enumerate(text.split()):
            for x, letter in enumerate(row):
                if letter != ".":
                    self.dot(round(left) + x, round(top) + y, colors[letter])

    def paste(self, other: "Picture", left: int = 0, top: int = 0) -> None:
        self.image.alpha_composite(other.image, (left, top))

    def outlined(self, color: str = INK) -> "Picture":
        """Return a copy with a line one pixel wide around all that is drawn."""
        result = Picture(*self.image.size)
        padded = Image.new("L", (self.image.width + 2, self.image.height + 2))
        padded.paste(self.image.getchannel("A"), (1, 1))
        grown = padded.filter(ImageFilter.Kernel((3, 3), (0, 1, 0, 1, 1, 1, 0, 1, 0), 1))
        result.image.paste(color, mask=grown.crop((1, 1, padded.width - 1, padded.height - 1)))
        result.paste(self)
        return result

    def mirrored(self) -> "Picture":
        """Return a copy with its own mirror image laid behind it."""
        result = Picture(*self.image.size)
        result.image.paste(self.image.transpose(Image.Transpose.FLIP_LEFT_RIGHT))
        result.paste(self)
        return result

    def darkened(self, color: str) -> "Picture":
        result = Picture(*self.image.size)
        tint = Image.new("RGBA", self.image.size, color)
        result.image.paste(ImageChops.multiply(self.image, tint))
        return result


def pick(ramp: Ramp, light: float) -> str:
    """Return the colour of a ramp for a brightness from 0 to 1."""
    return ramp[max(0, min(len(ramp) - 1, int(light * len(ramp))))]


def blend(first: str, second: str, part: float) -> str:
    pairs = zip(ImageColor.getrgb(first), ImageColor.getrgb(second), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * part):02x}" for a, b in pairs)
