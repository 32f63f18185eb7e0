"""Writes small Aseprite files and atlases for the tests."""

import itertools
import json
import struct
import zlib

import pytest
from PIL import Image


def text(name):
    return struct.pack("<H", len(name.encode())) + name.encode()


def packed(pixels):
    """Return the bytes of pixels that are palette indices or tuples of channels."""
    return b"".join(bytes([pixel] if isinstance(pixel, int) else pixel) for pixel in pixels)


class Aseprite:
    """Each method adds a chunk to the last frame, and returns the file for the next call."""

    def __init__(self, path, size=(1, 1), depth=32, flags=1, transparent=0, milliseconds=100):
        self.path, self.frames = path, []
        self.header = (*size, depth, flags, 100, transparent)
        self.frame(milliseconds)

    def frame(self, milliseconds=100):
        self.frames.append((milliseconds, []))
        return self

    def chunk(self, kind, data):
        self.frames[-1][1].append(struct.pack("<IH", 6 + len(data), kind) + data)
        return self

    def layer(self, flags=1, kind=0, level=0, mode=0, opacity=255):
        data = struct.pack("<3H4xHB3x", flags, kind, level, mode, opacity) + text("layer")
        return self.chunk(0x2004, data + (struct.pack("<I", 0) if kind == 2 else b""))

    def _cel(self, layer, kind, data, at=(0, 0), opacity=255, z=0):
        return self.chunk(0x2005, struct.pack("<HhhBHh5x", layer, *at, opacity, kind, z) + data)

    def cel(self, layer, pixels, size=None, raw=False, **options):
        data = packed(pixels) if raw else zlib.compress(packed(pixels))
        size = struct.pack("<HH", *(size or (len(pixels), 1)))
        return self._cel(layer, 0 if raw else 2, size + data, **options)

    def link(self, layer, frame, **options):
        return self._cel(layer, 1, struct.pack("<H", frame), **options)

    def tileset(self, size, *tiles):
        data = zlib.compress(packed(itertools.chain(*tiles)))
        head = struct.pack("<3I2H16x", 0, 6, len(tiles), *size) + text("tiles")
        return self.chunk(0x2023, head + struct.pack("<I", len(data)) + data)

    def tiles(self, layer, values, **options):
        head = struct.pack("<3H4I10x", len(values), 1, 32, 2**29 - 1, 2**31, 2**30, 2**29)
        data = zlib.compress(struct.pack(f"<{len(values)}I", *values))
        return self._cel(layer, 3, head + data, **options)

    def palette(self, colors, first=0):
        head = struct.pack("<3I8x", 256, first, first + len(colors) - 1)
        return self.chunk(0x2019, head + b"".join(b"\1\0" + bytes(c) + text("c") for c in colors))

    def tag(self, name, first, last, direction=0, repeat=0):
        data = struct.pack("<H8xHHBH10x", 1, first, last, direction, repeat)
        return self.chunk(0x2018, data + text(name))

    def slice(self, name, boxes):
        keys = [struct.pack("<IiiII24x", frame, *box) for frame, box in boxes.items()]
        return self.chunk(0x2022, struct.pack("<II4x", len(keys), 3) + text(name) + b"".join(keys))

    def save(self):
        body = b""
        for milliseconds, chunks in self.frames:
            data = b"".join(chunks)
            body += struct.pack("<I3H2xI", 16 + len(data), 0xF1FA, 0, milliseconds, len(chunks))
            body += data
        head = struct.pack("<I5HIH8xB99x", 128 + len(body), 0xA5E0, len(self.frames), *self.header)
        self.path.write_bytes(head + body)
        return self.path


@pytest.fixture
def aseprite(tmp_path):
    """Begin an Aseprite file in `tmp_path`. Each has a name of its own unless one is given."""
    numbers = itertools.count()

    def begin(*args, name=None, **options):
        return Aseprite(tmp_path / (name or f"sprite{next(numbers)}.aseprite"), *args, **options)

    return begin


@pytest.fixture
def pack(tmp_path):
    """Trim some images and pack them in a row, as TexturePacker does. Return the JSON's path."""

    def pack(images, name="atlas", rotated=False, array=False, entry=None, meta=None, **more):
        page, frames, x = Image.new("RGBA", (64, 16)), {}, 1
        for filename, image in images.items():
            left, top, right, bottom = image.getbbox()
            piece, size = image.crop(image.getbbox()), {"w": right - left, "h": bottom - top}
            page.paste(piece.rotate(-90, expand=True) if rotated else piece, (x, 1))
            frames[filename] = {
                "frame": {"x": x, "y": 1, **size},
                "rotated": rotated,
                "spriteSourceSize": {"x": left, "y": top, **size},
                "sourceSize": {"w": image.width, "h": image.height},
                **(entry or {}),
            }
            x += max(piece.size) + 2
        if array:
            frames = [{"filename": filename, **each} for filename, each in frames.items()]
        page.save(tmp_path / f"{name}.png")
        document = {"frames": frames, "meta": {"image": f"{name}.png", **(meta or {})}, **more}
        (tmp_path / f"{name}.json").write_text(json.dumps(document, indent=1))
        return tmp_path / f"{name}.json"

    return pack


@pytest.fixture
def flag():
    """Make a picture that has a clear border, and looks different when turned or flipped."""

    def flag(color="red"):
        image = Image.new("RGBA", (8, 6))
        image.paste(color, (1, 2, 5, 5))
        image.putpixel((1, 2), (255, 255, 255, 255))
        return image

    return flag
