"""Animated GIF, PNG and WebP files."""

import io
from pathlib import Path

from PIL import Image, ImageSequence

from hoptick.art import limits
from hoptick.art.model import Art, Frame

_FORMATS = ("GIF", "PNG", "WEBP")


def read(path: Path) -> Art | None:
    """Read an animated picture, or return None if it has only one frame."""
    data = limits.read_bytes(path)
    frames: list[Frame] = []
    with limits.decoding():
        picture = Image.open(io.BytesIO(data), formats=_FORMATS)
        size, count = picture.size, getattr(picture, "n_frames", 1)
        if count == 1:
            return None
        limits.check_size(size, "it")
        limits.check_count(count, limits.MOST_FRAMES, "frames")
        for frame in ImageSequence.Iterator(picture):
            pixels = count * frame.width * frame.height  # a frame of a GIF can enlarge it
            limits.check_count(pixels, limits.MOST_PIXELS_DECODED, "pixels in all its frames")
            frame.load()  # a WebP frame has no duration until then
            frames.append(Frame(size, _seconds(frame.info.get("duration", 0))))
    # An animated PNG may begin with a still picture for programs that cannot play it.
    first = 1 if picture.info.get("default_image") else 0

    def draw(index: int) -> Image.Image:
        nonlocal picture
        with limits.decoding():
            if first + index < picture.tell():  # each frame is drawn over those before it
                picture = Image.open(io.BytesIO(data), formats=_FORMATS)
            picture.seek(first + index)
            return picture.convert("RGBA").crop((0, 0, *size))

    return Art(path, frames[first:], draw, weight=len(data) + 8 * size[0] * size[1])


def _seconds(milliseconds: float) -> float:
    """Browsers show a frame of 10 ms or less for 100 ms, and files are made to suit them."""
    return milliseconds / 1000 if milliseconds > 10 else 0.1
