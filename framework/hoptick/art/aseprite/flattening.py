"""Makes one picture of the visible layers of a frame."""

import struct
import zlib
from collections import defaultdict

from PIL import Image

from hoptick.art import limits
from hoptick.art.aseprite.blending import blend, cost, multiply
from hoptick.art.aseprite.document import Cel, Document, Layer, Pixels, TileMap
from hoptick.art.limits import BadFile


def flatten(document: Document, frame: int) -> Image.Image:
    """Return a frame as an RGBA image. Raises `BadFile`."""
    return _Painter(document, frame).paint(None)


class _Painter:
    def __init__(self, document: Document, frame: int) -> None:
        self._document, self._frame = document, document.frames[frame]
        self._pixels = self._tiles = 0  # the work so far
        self._tilesets: dict[int | None, Image.Image] = {}
        # The shown layers of each group that is flattened by itself. None is the whole frame.
        self._members: dict[int | None, list[int]] = defaultdict(list)
        for number, layer in enumerate(document.layers):
            if layer.is_shown and document.composes_groups:
                self._members[layer.parent].append(number)
            elif layer.is_shown and not layer.is_group:
                self._members[None].append(number)

    def paint(self, group: int | None) -> Image.Image:
        self._spend(self._document.size)
        canvas = Image.new("RGBA", self._document.size)
        for number in self._back_to_front(group):
            layer = self._document.layers[number]
            if layer.is_group:
                image, place, opacity = self.paint(number), (0, 0), layer.opacity
            elif (cel := self._frame.cels.get(number)) and all(cel.content.size):
                image, place = self._cel(cel, layer)
                opacity = multiply(cel.opacity, layer.opacity)
            else:
                continue
            self._spend(image.size, cost(layer.blend_mode) - 1)
            blend(canvas, image, place, layer.blend_mode, opacity)
        return canvas

    def _back_to_front(self, group: int | None) -> list[int]:
        """A cel's z-index moves it by so many layers, hidden ones included, and settles ties."""
        layers, members = self._document.layers, self._members[group]
        z = {number: cel.z_index for number in members if (cel := self._frame.cels.get(number))}
        if not any(z.values()):
            return members
        counted = [
            number
            for number, layer in enumerate(layers)
            if layer.parent == group or not self._document.composes_groups
        ]
        places = {number: place for place, number in enumerate(counted)}
        return sorted(
            members,
            key=lambda n: (not layers[n].is_background, places[n] + z.get(n, 0), z.get(n, 0)),
        )

    def _spend(self, size: tuple[int, int], times: int = 1) -> None:
        self._pixels += size[0] * size[1] * times
        limits.check_count(self._pixels, limits.MOST_PIXELS_DECODED, "pixels to blend in a frame")

    def _cel(self, cel: Cel, layer: Layer) -> tuple[Image.Image, tuple[int, int]]:
        if isinstance(cel.content, Pixels):
            return self._image(cel.content, layer.is_background), (cel.x, cel.y)
        return self._tile_map(cel, cel.content, layer), (0, 0)

    def _image(self, pixels: Pixels, is_background: bool = False) -> Image.Image:
        self._spend(pixels.size)
        depth = self._document.bytes_per_pixel
        length = pixels.size[0] * pixels.size[1] * depth
        data = _inflate(pixels.data, length) if pixels.is_compressed else bytes(pixels.data)
        if len(data) < length:
            raise BadFile("the pixels of a cel are cut short")
        image = Image.frombytes({1: "P", 2: "LA", 4: "RGBA"}[depth], pixels.size, data)
        if depth == 1:
            palette = bytearray(self._frame.palette)
            if not is_background:
                palette[4 * self._document.transparent_index + 3] = 0
            image.putpalette(palette, "RGBA")
        return image if depth == 4 else image.convert("RGBA")

    def _tile_map(self, cel: Cel, tiles: TileMap, layer: Layer) -> Image.Image:
        """Return the tiles of a cel, laid out on a picture as large as the frame."""
        tileset = self._document.tilesets.get(-1 if layer.tileset is None else layer.tileset)
        if tileset is None:
            raise BadFile("a tile map has no tileset")
        if tileset.pixels is None:
            raise BadFile("a tileset is kept in another file, so save its tiles in this one")
        if layer.tileset not in self._tilesets:
            self._tilesets[layer.tileset] = self._image(tileset.pixels)
        column = self._tilesets[layer.tileset]

        count = tiles.size[0] * tiles.size[1]
        self._tiles += count
        limits.check_count(self._tiles, limits.MOST_TILES, "tiles in a frame")
        data = _inflate(tiles.data, count * tiles.bytes_per_tile)
        values = struct.unpack(f"<{count}{ {1: 'B', 2: 'H', 4: 'I'}[tiles.bytes_per_tile] }", data)

        self._spend(self._document.size)
        image = Image.new("RGBA", self._document.size)
        width, height = tileset.tile_size
        made: dict[int, Image.Image] = {}
        for index, value in enumerate(values):
            number = value & tiles.number_mask
            if number >= tileset.tile_count or (number == 0 and tileset.first_is_empty):
                continue
            x = cel.x + index % tiles.size[0] * width
            y = cel.y + index // tiles.size[0] * height
            if -width < x < image.width and -height < y < image.height:
                if value not in made:
                    self._spend(tileset.tile_size)
                    tile = column.crop((0, number * height, width, (number + 1) * height))
                    made[value] = _flipped(tile, value, tiles)
                image.paste(made[value], (x, y))
        return image


def _flipped(tile: Image.Image, value: int, tiles: TileMap) -> Image.Image:
    if value & tiles.diagonal_mask:
        tile = tile.transpose(Image.Transpose.TRANSPOSE).crop((0, 0, *tile.size))
    if value & tiles.flip_x_mask:
        tile = tile.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    if value & tiles.flip_y_mask:
        tile = tile.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return tile


def _inflate(data: memoryview, length: int) -> bytes:
    """Unpack exactly `length` bytes, however many the data would unpack to."""
    try:
        # Asking for one more lets zlib reach the checksum of a stream of the right length.
        unpacked = zlib.decompressobj().decompress(data, length + 1)
    except zlib.error:
        raise BadFile("its compressed pixels are damaged") from None
    if len(unpacked) != length:
        raise BadFile("its compressed pixels do not have the size that it states")
    return unpacked
