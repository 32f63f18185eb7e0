"""Loading a big Tiled map, against pytiled-parser. Run this file to print the figures."""

import base64
import json
import random
import tempfile
import time
import tracemalloc
import zlib
from array import array
from pathlib import Path

from PIL import Image

from hoptick.levels import read_map

FORMS = ("csv", "zlib", "json")
WIDTH = 1000
ROWS = 600


def write_map(folder: Path, form: str, rows: int) -> Path:
    """A map of one layer, about half filled from 256 tiles."""
    chance = random.Random(1)
    cells = chance.choices([0] * 256 + list(range(1, 257)), k=WIDTH * rows)
    Image.new("RGBA", (256, 256)).save(folder / "sheet.png")
    size = {"width": WIDTH, "height": rows}
    tile = {"tilewidth": 16, "tileheight": 16}
    level = size | tile | {"orientation": "orthogonal", "renderorder": "right-down"}
    level |= {"version": "1.10", "tiledversion": "1.10.2", "infinite": 0}
    level |= {"nextlayerid": 2, "nextobjectid": 1}
    sheet = tile | {"firstgid": 1, "name": "sheet", "tilecount": 256, "columns": 16}
    sheet |= {"margin": 0, "spacing": 0}
    layer = size | {"id": 1, "name": "ground", "opacity": 1, "visible": 1}
    path = folder / f"{form}-{rows}.{'tmj' if form == 'json' else 'tmx'}"
    if form == "json":
        sheet |= {"image": "sheet.png", "imagewidth": 256, "imageheight": 256}
        layer |= {"type": "tilelayer", "x": 0, "y": 0, "data": cells}
        path.write_text(json.dumps(level | {"tilesets": [sheet], "layers": [layer]}))
        return path
    if form == "csv":
        data = f'<data encoding="csv">{",".join(map(str, cells))}</data>'
    else:
        text = base64.b64encode(zlib.compress(array("I", cells))).decode()
        data = f'<data encoding="base64" compression="zlib">{text}</data>'
    image = '<image source="sheet.png" width="256" height="256"/>'
    inner = _element("tileset", sheet, image) + _element("layer", layer, data)
    path.write_text(_element("map", level, inner))
    return path


def _element(tag: str, attributes: dict, inner: str) -> str:
    listed = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    return f"<{tag} {listed}>{inner}</{tag}>"


def _timed(read, path: Path):
    start = time.process_time()
    result = read(path)
    return time.process_time() - start, result


def race(form: str, quick: bool) -> tuple[float, float]:
    """Best CPU seconds, ours and pytiled-parser's, for 600,000 cells in one form."""
    from pytiled_parser import parse_map

    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = write_map(Path(folder), form, ROWS)
        for _ in range(3 if quick else 7):
            seconds, our_map = _timed(read_map, path)
            ours.append(seconds)
            seconds, their_map = _timed(parse_map, path)
            theirs.append(seconds)
    rows = [[0] * WIDTH for _ in range(ROWS)]
    for x, y, (tile,) in our_map.layers[0].grid.cells():
        rows[y][x] = tile.art.id + 1
    if rows != their_map.layers[0].data:
        raise AssertionError(f"the two readers disagree about the {form} map")
    return min(ours), min(theirs)


def compare(quick: bool) -> tuple[float, float]:
    """CPU seconds, ours and pytiled-parser's, in the form where our lead is smallest."""
    return min((race(form, quick) for form in FORMS), key=lambda pair: pair[1] / pair[0])


def growth(form: str) -> tuple[float, float]:
    """How many times the CPU time and the peak memory grow from 60,000 cells to 600,000."""
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        for rows in (ROWS // 10, ROWS):
            path = write_map(Path(folder), form, rows)
            seconds = min(_timed(read_map, path)[0] for _ in range(7))
            tracemalloc.start()
            read_map(path)
            costs.append((seconds, tracemalloc.get_traced_memory()[1]))
            tracemalloc.stop()
    return costs[1][0] / costs[0][0], costs[1][1] / costs[0][1]


if __name__ == "__main__":
    for each in FORMS:
        our_seconds, their_seconds = race(each, quick=False)
        time_growth, memory_growth = growth(each)
        print(
            f"{each}: {our_seconds * 1e3:.0f} ms, pytiled-parser {their_seconds * 1e3:.0f} ms;"
            f" ten times the cells: {time_growth:.1f}x time, {memory_growth:.1f}x memory"
        )
