"""From the bytes of an Aseprite file to a `Document`."""

import struct
from typing import Any, get_args

from hoptick.art import limits
from hoptick.art.aseprite.blending import MODES
from hoptick.art.aseprite.document import Cel, Document, Frame, Layer, Pixels, TileMap, Tileset
from hoptick.art.limits import BadFile
from hoptick.art.model import Box, Direction, Tag
from hoptick.art.names import composed

_FILE_MAGIC, _FRAME_MAGIC = b"\xe0\xa5", 0xF1FA
_HAS_LAYER_OPACITY, _COMPOSES_GROUPS = 1, 2  # flags of the file
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64  # flags of a layer
_GROUP_LAYER, _TILE_LAYER = 1, 2
_RAW_CEL, _LINKED_CEL, _COMPRESSED_CEL, _TILE_CEL = range(4)
_IS_EXTERNAL, _HAS_TILES, _FIRST_IS_EMPTY = 1, 2, 4  # flags of a tileset
_HAS_CENTER, _HAS_PIVOT = 1, 2  # flags of a slice
_DIRECTIONS: dict[int, Direction] = dict(enumerate(get_args(Direction)))


class _Cursor:
    """Reads little-endian values in turn, and never past the end of its bytes."""

    def __init__(self, data: memoryview) -> None:
        self._data, self._offset = data, 0

    def take(self, count: int) -> memoryview:
        start, self._offset = self._offset, self._offset + count
        if count < 0 or self._offset > len(self._data):
            raise BadFile("it is cut short or damaged")
        return self._data[start : self._offset]

    def rest(self) -> memoryview:
        return self.take(len(self._data) - self._offset)

    def values(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))

    def text(self) -> str:
        return composed(str(self.take(*self.values("H")), "utf-8", "replace"))


def parse(data: bytes) -> Document:
    """Read everything but the pixels. Raises `BadFile`."""
    if data.startswith(b"ASEF"):
        raise BadFile("it is an Adobe swatch file, not an Aseprite file")
    if data[4:6] != _FILE_MAGIC:
        raise BadFile("it is not an Aseprite file")
    return _Parser(_Cursor(memoryview(data))).document


class _Parser:
    def __init__(self, file: _Cursor) -> None:
        count, width, height, depth, flags, speed, transparent = file.values("6x4HIH8xB99x")
        if not (count and width and height) or depth not in (8, 16, 32):
            raise BadFile("its header is damaged")
        limits.check_size((width, height), "it")
        self.document = Document(
            (width, height), depth // 8, transparent, bool(flags & _COMPOSES_GROUPS)
        )
        self._has_layer_opacity = bool(flags & _HAS_LAYER_OPACITY)
        self._groups: list[int] = []  # those that the next layer may be in, outermost first
        self._palette = bytearray(b"\0\0\0\xff" * 256)
        self._has_new_palette = False
        self._cels: dict[int, Cel] = {}
        self._parts = 0
        for _ in range(count):
            self._read_frame(_Cursor(file.take(file.values("I")[0] - 4)), speed)

    def _count(self, parts: int) -> range:
        """Return `range(parts)`, if the file has not yet asked for too much work."""
        self._parts += parts
        limits.check_count(self._parts, limits.MOST_CHUNKS, "cels, colours and other parts")
        return range(parts)

    def _read_frame(self, frame: _Cursor, speed: int) -> None:
        frames = self.document.frames
        magic, old_count, milliseconds, count = frame.values("3H2xI")
        if magic != _FRAME_MAGIC:
            raise BadFile(f"frame {len(frames)} is damaged")
        self._cels = {}
        for _ in self._count(count or old_count):
            size, kind = frame.values("IH")
            chunk = _Cursor(frame.take(size - 6))
            match kind:
                case 0x0004:
                    self._read_old_palette(chunk, brightest=255)
                case 0x0011:
                    self._read_old_palette(chunk, brightest=63)
                case 0x2004:
                    self._read_layer(chunk)
                case 0x2005:
                    self._read_cel(chunk)
                case 0x2018:
                    self._read_tags(chunk)
                case 0x2019:
                    self._read_palette(chunk)
                case 0x2022:
                    self._read_slice(chunk)
                case 0x2023:
                    self._read_tileset(chunk)
        frames.append(
            Frame((milliseconds or speed or 100) / 1000, self._cels, bytes(self._palette))
        )

    def _read_layer(self, chunk: _Cursor) -> None:
        layers = self.document.layers
        flags, kind, level, mode, opacity = chunk.values("3H4xHB3x")
        name = chunk.text()
        limits.check_count(level, limits.MOST_NESTING, "groups within groups")
        if level > len(self._groups):
            raise BadFile(f"the layer {name!r} is in a group that does not exist")
        del self._groups[level:]
        parent = self._groups[-1] if self._groups else None
        is_shown = flags & (_VISIBLE | _REFERENCE) == _VISIBLE
        is_shown &= parent is None or layers[parent].is_shown
        if is_shown and mode >= len(MODES):
            raise BadFile(f"the layer {name!r} has the unknown blend mode {mode}")
        if kind == _GROUP_LAYER:
            self._groups.append(len(layers))
        is_background = bool(flags & _BACKGROUND)
        layers.append(
            Layer(
                parent,
                kind == _GROUP_LAYER,
                is_shown,
                is_background,
                blend_mode=0 if is_background else mode,
                opacity=opacity if self._has_layer_opacity and not is_background else 255,
                tileset=chunk.values("I")[0] if kind == _TILE_LAYER else None,
            )
        )

    def _read_cel(self, chunk: _Cursor) -> None:
        layer, x, y, opacity, kind, z_index = chunk.values("HhhBHh5x")
        frames = self.document.frames
        if layer >= len(self.document.layers):
            raise BadFile(f"frame {len(frames)} has a cel on a layer that does not exist")
        content: Pixels | TileMap
        if kind == _LINKED_CEL:
            (source,) = chunk.values("H")
            if source >= len(frames) or layer not in frames[source].cels:
                raise BadFile(f"frame {len(frames)} has a link to a cel that does not exist")
            content = frames[source].cels[layer].content
        elif kind in (_RAW_CEL, _COMPRESSED_CEL):
            content = Pixels(chunk.values("HH"), chunk.rest(), kind == _COMPRESSED_CEL)
            limits.check_size(content.size, "a cel")
        elif kind == _TILE_CEL:
            width, height, bits, *masks = chunk.values("3H4I10x")
            if bits not in (8, 16, 32):
                raise BadFile(f"a tile map has {bits} bits for each tile")
            content = TileMap((width, height), chunk.rest(), bits // 8, *masks)
        else:
            raise BadFile(f"frame {len(frames)} has a cel of the unknown type {kind}")
        self._cels[layer] = Cel(x, y, opacity, z_index, content)

    def _read_tileset(self, chunk: _Cursor) -> None:
        number, flags, count, width, height = chunk.values("3I2H16x")
        name = chunk.text()
        if not (width and height):
            raise BadFile(f"the tileset {name!r} is damaged")
        if flags & _IS_EXTERNAL:
            chunk.take(8)
        pixels = None
        if flags & _HAS_TILES:
            pixels = Pixels((width, height * count), chunk.take(*chunk.values("I")))
            limits.check_size(pixels.size, f"the tileset {name!r}")
        self.document.tilesets[number] = Tileset(
            (width, height), count, pixels, bool(flags & _FIRST_IS_EMPTY)
        )

    def _read_palette(self, chunk: _Cursor) -> None:
        if self.document.bytes_per_pixel > 1:
            return
        self._has_new_palette = True
        first, last = chunk.values("4xII8x")
        for index in self._count(max(0, min(last, 255) + 1 - first)):
            has_name, color = chunk.values("H4s")
            start = 4 * (first + index)
            self._palette[start : start + 4] = color
            if has_name & 1:
                chunk.text()

    def _read_old_palette(self, chunk: _Cursor, brightest: int) -> None:
        if self.document.bytes_per_pixel > 1 or self._has_new_palette:
            return
        index = 0
        for _ in self._count(*chunk.values("H")):
            skipped, count = chunk.values("BB")
            index += skipped
            for _ in self._count(count or 256):
                color = [min(255, round(part * 255 / brightest)) for part in chunk.take(3)]
                if index < 256:
                    self._palette[4 * index : 4 * index + 3] = color
                index += 1

    def _read_tags(self, chunk: _Cursor) -> None:
        for _ in self._count(*chunk.values("H8x")):
            first, last, direction, repeat = chunk.values("HHBH10x")
            tag = Tag(range(first, last + 1), _DIRECTIONS.get(direction, "forward"), repeat)
            self.document.tags.setdefault(chunk.text(), tag)

    def _read_slice(self, chunk: _Cursor) -> None:
        count, flags = chunk.values("II4x")
        name = chunk.text()
        keys: dict[int, Box] = {}
        for _ in self._count(count):
            frame, x, y, width, height = chunk.values("IiiII")
            chunk.take((16 if flags & _HAS_CENTER else 0) + (8 if flags & _HAS_PIVOT else 0))
            keys[frame] = x, y, width, height
        self.document.slices.setdefault(name, keys)
