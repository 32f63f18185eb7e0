"""Reading and resizing surfaces: 32-bit ARGB, with or without a window."""

import io
from pathlib import Path

import pygame
from PIL import Image

from hoptick import art
from hoptick.errors import GameError

MAX_PIXELS = 2**27
"""The most pixels that one picture can have, whether it is read or made."""
_MAX_SCALED_PX = 2**15 - 1  # SDL stretches in 16-bit fixed point


def weight(surface: pygame.Surface) -> int:
    """Return how many bytes a surface's pixels take."""
    return 4 * surface.width * surface.height


def is_opaque(surface: pygame.Surface) -> bool:
    """Return whether a surface in our format has pixels, and none lets anything through."""
    if not (surface.width and surface.height and surface.get_at((0, 0)).a == 255):
        return False
    return pygame.mask.from_surface(surface, 254).count() == surface.width * surface.height


def check_size(size: tuple[int, int]) -> None:
    """Refuse a picture that is too large to make."""
    if max(size[0] * size[1], *size) > MAX_PIXELS:
        raise GameError(
            f"a picture of {size[0]:,} x {size[1]:,} px is past the limit of {MAX_PIXELS:,} pixels"
        )


def blank(size: tuple[int, int]) -> pygame.Surface:
    """Return a transparent surface."""
    check_size(size)
    return pygame.Surface(size, pygame.SRCALPHA, 32)


def resize(
    surface: pygame.Surface, size_px: tuple[int, int], *, smooth: bool = False
) -> pygame.Surface:
    """Return `surface` at another size. It stays crisp when it grows, unless `smooth`."""
    if size_px == surface.size:
        return surface
    if not smooth and size_px[0] >= surface.width and size_px[1] >= surface.height:
        return stretch(surface, size_px)
    _check_stretch(size_px)
    # pygame's smoothscale mixes in the colour of transparent pixels, which darkens outlines.
    return from_pillow(to_pillow(surface).resize(size_px, Image.Resampling.HAMMING))


def stretch(surface: pygame.Surface, size_px: tuple[int, int]) -> pygame.Surface:
    """Return `surface` at another size, without blending its pixels."""
    if size_px == surface.size:
        return surface
    _check_stretch(size_px)
    return pygame.transform.scale(surface, size_px)


def _check_stretch(size_px: tuple[int, int]) -> None:
    if max(size_px) > _MAX_SCALED_PX:
        raise GameError(f"cannot stretch a picture past {_MAX_SCALED_PX:,} px")
    check_size(size_px)


def to_pillow(surface: pygame.Surface, mode: str = "RGBA") -> Image.Image:
    """Return a copy for Pillow. The mode "RGBa" says that its colours are premultiplied."""
    return Image.frombytes(mode, surface.size, pygame.image.tobytes(surface, "RGBA"))


def from_pillow(image: Image.Image) -> pygame.Surface:
    pixels = image.convert("RGBA").tobytes("raw", "BGRA")
    return pygame.image.frombuffer(pixels, image.size, "BGRA").copy()


def read(path: Path, svg_size: tuple[int, int] | None = None, frame: int = 0) -> pygame.Surface:
    """Read one frame of a picture file. An SVG file is drawn at `svg_size`, if that is given."""
    if (file := art.read(path)) is not None:
        return from_pillow(file.image(frame))
    try:
        data = io.BytesIO(path.read_bytes())
        if svg_size:
            loaded = pygame.image.load_sized_svg(data, svg_size)
        else:
            loaded = pygame.image.load(data, path.name)
        surface = converted(loaded)
    except OSError as error:
        raise GameError(f"{path}: cannot read this picture: {error.strerror}") from None
    except pygame.error as error:
        raise GameError(f"{path}: cannot read this picture ({error}); save it as PNG") from None
    except GameError as error:
        raise GameError(f"{path}: {error}") from None
    return surface


def converted(loaded: pygame.Surface) -> pygame.Surface:
    """Return a picture that pygame has just loaded, in our format."""
    # Surface.convert_alpha needs a window. A blit onto transparency is an exact copy without one.
    surface = blank(loaded.size)
    if loaded.get_masks()[3] and loaded.get_colorkey() is None:
        loaded.set_alpha(None)  # copying is eight times as fast as blending
    surface.blit(loaded, (0, 0))
    return surface
