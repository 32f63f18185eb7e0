"""Animated GIFs, written a frame at a time."""

import struct
from collections.abc import Generator
from pathlib import Path
from typing import Self, cast

import pygame
from PIL import GifImagePlugin, Image, ImageChops

from hoptick.errors import GameError
from hoptick.files import replacing

FRAME_RATE = 25
_FRAME_MS = 1000 // FRAME_RATE
_MAX_DELAY_MS = 600_000  # A GIF stores a delay as 16 bits of hundredths of a second.
_MAX_SIZE_PX = 2**16 - 1
_COLORS = 255  # The 256th index marks the pixels that have not changed.
_EXACT_COLORS = 48
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_KEEP_LAST_FRAME = 1
_SAME = [255] + [0] * 255

Rgb = tuple[int, int, int]


class GifWriter:
    """Writes an animated GIF, at 25 frames a second.

        with GifWriter("run.gif") as gif:
            for surface in frames:
                gif.add(surface)

    The file appears, complete, when the `with` block ends without an error. Only two frames are
    held in memory at a time. Raises `GameError` if the file cannot be written or no frame was
    added.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        """The file that is being written."""
        self.frames = 0
        """How many frames have been added."""
        self._last: Image.Image | None = None
        self._patch: tuple[Image.Image, tuple[int, int]] | None = None
        self._patch_ms = 0

    def __enter__(self) -> Self:
        self._writing = self._write_file()
        next(self._writing)
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        if kind is None:
            next(self._writing, None)
        else:  # Discard the file, but do not report the block's own error as a failed write.
            self._writing.close()

    def add(self, surface: pygame.Surface) -> None:
        """Show `surface` for the next 25th of a second.

        Raises `GameError` if its size differs from the first frame's, or is over 65,535 px a side.
        """
        image = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
        last, self._last = self._last, image
        self.frames += 1
        if last is None:
            if max(image.size) > _MAX_SIZE_PX:
                raise GameError(f"{self.path}: a GIF is at most {_MAX_SIZE_PX:,} px a side")
            self._file.write(struct.pack("<6sHH3x", b"GIF89a", *image.size) + _LOOP_FOR_EVER)
            self._patch = _indexed(image), (0, 0)
        elif last.size != image.size:
            raise GameError(f"{self.path}: a frame of {image.size} px follows {last.size}")
        else:
            change = ImageChops.difference(last, image)
            box = change.getbbox()
            if box or self._patch_ms >= _MAX_DELAY_MS:
                box = box or (0, 0, 1, 1)
                self._write_patch()
                self._patch = _patch(image.crop(box), change.crop(box)), box[:2]
        self._patch_ms += _FRAME_MS

    def _write_patch(self) -> None:
        assert self._patch is not None
        parts = GifImagePlugin.getdata(
            *self._patch,
            duration=self._patch_ms,
            disposal=_KEEP_LAST_FRAME,
            transparency=_COLORS,
            include_color_table=True,
        )
        try:
            self._file.writelines(parts)
        except OSError as error:
            raise GameError(f"{self.path}: cannot write this file: {error.strerror}") from None
        parts.clear()  # some versions of Pillow keep this list alive
        self._patch_ms = 0

    def _write_file(self) -> Generator[None, None, None]:
        """Open the file, pause while frames are added, and then finish it."""
        if self.path.is_dir():
            raise GameError(f"{self.path}: cannot write this file: it is a folder")
        with replacing(self.path) as self._file:
            yield
            if not self.frames:
                raise GameError(f"{self.path}: a GIF needs at least one frame")
            self._write_patch()
            self._file.write(b";")


def _patch(image: Image.Image, change: Image.Image) -> Image.Image:
    red, green, blue = change.split()
    same = ImageChops.lighter(ImageChops.lighter(red, green), blue).point(_SAME)
    patch = _indexed(image)
    patch.paste(_COLORS, mask=same)
    return patch


def _indexed(image: Image.Image) -> Image.Image:
    """Reduce an image to a palette. Flat colours stay exact, or each patch would leave a trail."""
    counted = cast("list[tuple[int, Rgb]]", image.getcolors(image.width * image.height))
    common = [color for _, color in sorted(counted, reverse=True)]
    chosen = dict.fromkeys(common[:_EXACT_COLORS])
    # Then the commonest of each region of colour space, in finer regions while there is room.
    for shift in 6, 5, 4, 3:
        regions = {(r >> shift, g >> shift, b >> shift): (r, g, b) for r, g, b in reversed(common)}
        picked = set(regions.values())
        chosen |= dict.fromkeys(color for color in common if color in picked)
        if len(chosen) >= _COLORS:
            break
    colors = list(chosen)[:_COLORS]
    palette = Image.new("P", (1, 1))
    palette.putpalette(bytes(channel for color in colors for channel in color))

    def nearest(picture: Image.Image) -> Image.Image:
        return picture.quantize(palette=palette, dither=Image.Dither.NONE)

    # Pillow matches colours coarsely, so give each index the commonest colour that lands on it.
    exact = colors[:_EXACT_COLORS][::-1]
    strip = Image.frombytes("RGB", (len(exact), 1), b"".join(map(bytes, exact)))
    colors += [colors[0]] * (_COLORS + 1 - len(colors))
    for index, color in zip(nearest(strip).tobytes(), exact, strict=True):
        colors[index] = color
    indexed = nearest(image)
    indexed.putpalette(b"".join(map(bytes, colors)))
    return indexed
