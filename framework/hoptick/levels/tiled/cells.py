"""Decoding the cells of a tile layer. No step here loops over cells in Python."""

import binascii
import sys
import zlib
from array import array

import msgspec

from hoptick.levels.files import CellBudget, LevelFileError
from hoptick.levels.grid import CellRange, Chunk
from hoptick.levels.tiled import schema

_CSV_SLICE = 2**16  # characters at a time, so that the numbers never all exist as objects
_NUMBERS = msgspec.json.Decoder(list[int])
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


def read_chunks(layer: schema.Layer, level: schema.Map, budget: CellBudget) -> list[Chunk]:
    """The layer's global tile ids, flip bits included."""
    chunks = layer.chunks
    if chunks is None:
        data = layer.data or ""
        if level.infinite and (not data or (isinstance(data, str) and data.isspace())):
            return []
        width = level.width if layer.width is None else layer.width
        height = level.height if layer.height is None else layer.height
        chunks = [schema.Chunk(0, 0, width, height, data)]
    budget.spend(sum(chunk.width * chunk.height for chunk in chunks))
    blocks = {}
    for chunk in chunks:
        count = chunk.width * chunk.height
        codes = _decode(chunk.data, layer, count)
        if len(codes) != count:
            found = "more" if len(codes) > count else f"{len(codes):,}"
            raise LevelFileError(
                f"should have {chunk.width} x {chunk.height} cells, but has {found}"
            )
        area = CellRange(chunk.x, chunk.y, chunk.x + chunk.width, chunk.y + chunk.height)
        blocks[chunk.y, chunk.x] = Chunk(area, codes)
    return [blocks[corner] for corner in sorted(blocks)]


def _decode(data: list[int] | str, layer: schema.Layer, count: int) -> "array[int]":
    codes = array("I")
    try:
        if isinstance(data, list):
            _extend(codes, data)
        elif layer.encoding == "csv":
            data = data.rstrip().removesuffix(",")
            start = 0
            while start < len(data) and len(codes) <= count:
                end = data.find(",", start + _CSV_SLICE)
                end = len(data) if end < 0 else end
                _extend(codes, _NUMBERS.decode(f"[{data[start:end]}]"))
                start = end + 1
        elif layer.encoding == "base64":
            packed = binascii.a2b_base64(data)
            codes.frombytes(_unpack(packed, layer.compression, (count + 1) * codes.itemsize))
            if sys.byteorder == "big":
                codes.byteswap()
        else:
            raise LevelFileError(f"has the unknown encoding {layer.encoding!r}")
    except (ValueError, OverflowError, zlib.error, msgspec.DecodeError) as error:
        raise LevelFileError(f"its cells are damaged ({error})") from None
    return codes


def _extend(codes: "array[int]", numbers: list[int]) -> None:
    try:
        codes.fromlist(numbers)
    except OverflowError:  # some exporters write flipped tiles as signed numbers
        codes.frombytes(array("i", numbers).tobytes())


def _unpack(packed: bytes, compression: str | None, max_bytes: int) -> bytes:
    if not compression:
        return packed
    if compression in ("zlib", "gzip"):
        stream = zlib.decompressobj(_ZLIB_OR_GZIP)
        plain = stream.decompress(packed, max_bytes)
        if len(plain) < max_bytes and not stream.eof:
            raise ValueError("the compressed data is cut off")
        return plain
    if compression != "zstd":
        raise LevelFileError(f"has the unknown compression {compression!r}")
    return _unpack_zstd(packed, max_bytes)


def _unpack_zstd(packed: bytes, max_bytes: int) -> bytes:
    if sys.platform == "emscripten":  # zstandard has no wheel for browsers, whose Python has this.
        from compression import zstd

        try:
            return zstd.ZstdDecompressor().decompress(packed, max_bytes)
        except zstd.ZstdError as error:
            raise ValueError(error) from None
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(packed).read(max_bytes)
    except zstandard.ZstdError as error:
        raise ValueError(error) from None
