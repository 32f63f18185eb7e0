"""Measures a game's pictures and fonts, and converts pictures that a browser cannot decode."""

import contextlib
import io
import os
import re
import sys
import zlib
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

from hoptick import art
from hoptick.art import model
from hoptick.art.measuring import Measured
from hoptick.backend import fonts, images
from hoptick.backend.raster import Rasterizer
from hoptick.cli.bundling import search
from hoptick.errors import GameError
from hoptick.rendering.images import FileImage
from hoptick.web.manifest import Font, Picture

_PAGE_PX = 2048
_ICON_PX = 64
_SVG = b"http://www.w3.org/2000/svg"
_ADJUSTED_BY_BROWSERS = ("icc_profile", "gamma", "chromaticity", "exif")
"""SDL ignores these notes in a file, and a browser would change its colours or turn it."""
_PLAYABLE = re.compile(
    rb"OggS|fLaC|ID3|\x00*\xff[\xe0-\xff]|RIFF....WAVE.*?fmt ....(\x01\x00|\x03\x00|\xfe\xff)",
    re.DOTALL,
)
_HEAD_BYTES = 64 * 1024


class Media:
    """What the manifest says of some files, which are given by their places."""

    def __init__(self, files: dict[str, Path]) -> None:
        self.pictures: dict[str, Picture] = {}
        self.fonts: dict[str, Font] = {}
        self.converted: dict[str, bytes] = {}
        """New files, by their places."""
        for place, path in files.items():
            suffix = path.suffix.lower()
            if suffix in search.SOUNDS.split():
                _check_sound(path)
            try:
                if suffix in search.FONTS.split():
                    self.fonts[place] = Font(*fonts.measure(path))
                elif suffix in search.PICTURES.split() or (suffix == ".json" and _is_atlas(path)):
                    self.pictures[place] = self._picture(place, path)
            except GameError as error:  # As in other bundles, it fails only if the game uses it.
                print(f"hoptick: {error}", file=sys.stderr)

    def _picture(self, place: str, path: Path) -> Picture:
        if (file := art.read(path)) is not None:
            frames = map(file.image, range(len(file.frames)))
            measured = Measured(
                list(file.frames),
                is_art=True,
                tags={name: (list(tag.frames), *tag[1:]) for name, tag in file.tags.items()},
                slices={name: dict(keys) for name, keys in file.slices.items()},
                needs=[Path(os.path.relpath(each, path.parent)).as_posix() for each in file.needs],
            )
            return Picture(measured, self._convert(place, frames, measured.masks))
        surface = images.read(path)
        measured = Measured([model.Frame(surface.size)])
        if path.suffix.lower() == ".svg":
            return Picture(measured, self._as_strict_svg(place, path, images.to_pillow(surface)))
        with contextlib.suppress(GameError):  # SDL reads a few formats that Pillow does not.
            measured.masks.append(zlib.compress(art.mask(path).bits))
        if _is_shown_as_it_is(path):
            return Picture(measured, [(place, 0, 0)])
        return Picture(measured, self._convert(place, [images.to_pillow(surface)], []))

    def _as_strict_svg(
        self, place: str, path: Path, drawn: Image.Image
    ) -> list[tuple[str, int, int]]:
        """SDL draws an SVG file that has no namespace, or is not even XML. A browser does not."""
        data = path.read_bytes()
        try:
            if ElementTree.fromstring(data).tag == "svg":
                place = f".converted/{place}"
                self.converted[place] = data.replace(b"<svg", b"<svg xmlns='%s'" % _SVG, 1)
        except (ElementTree.ParseError, LookupError, ValueError):
            return self._convert(place, [drawn], [])
        return [(place, 0, 0)]

    def _convert(
        self, place: str, frames: Iterable[Image.Image], masks: list[bytes]
    ) -> list[tuple[str, int, int]]:
        """Lay frames in rows on as many PNG files as they need, and return where each one is."""
        corners: list[tuple[str, int, int]] = []
        page: list[tuple[Image.Image, int, int]] = []
        number = x = y = bottom = 0

        def save_page() -> None:
            whole = Image.new("RGBA", (max(x + each.width for each, x, _ in page), bottom))
            for each, left, top in page:
                whole.paste(each, (left, top))
            self.converted[corners[-1][0]] = _png(whole)

        for frame in frames:
            masks.append(zlib.compress(art.Mask.of(frame).bits))
            if x + frame.width > _PAGE_PX:
                x, y = 0, bottom
            if page and y + frame.height > _PAGE_PX:
                save_page()
                page, number, x, y, bottom = [], number + 1, 0, 0, 0
            page.append((frame, x, y))
            corners.append((f".converted/{place}.{number}.png", x, y))
            x, bottom = x + frame.width + 1, max(bottom, y + frame.height + 1)
        if page:
            save_page()
        return corners


def icon(path: Path) -> bytes:
    """Return a picture as a small PNG file."""
    return _png(images.to_pillow(Rasterizer().surface(FileImage(path, None, (_ICON_PX,) * 2))))


def _png(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _is_atlas(path: Path) -> bool:
    with contextlib.suppress(GameError):
        return art.read(path) is not None
    return False


def _is_shown_as_it_is(path: Path) -> bool:
    with contextlib.suppress(OSError), Image.open(path, formats=("PNG", "JPEG", "WEBP")) as image:
        return image.info.keys().isdisjoint(_ADJUSTED_BY_BROWSERS)
    return False


def _check_sound(path: Path) -> None:
    with path.open("rb") as file:
        if not _PLAYABLE.match(file.read(_HEAD_BYTES)):
            raise GameError(f"{path}: a browser cannot play this; save it as OGG, MP3 or plain WAV")
