"""Tiled maps and LDtk projects, written on the spot from rows of digits."""

import json

import pytest
from PIL import Image

from hoptick import Body, Entity, Game, Level

TYPES = {bool: "bool", int: "int", float: "float", str: "string"}


class Crate(Entity):
    body = Body(6, 6)


class Editor:
    """Its tiles are 8 px: 1 is half filled, unevenly; 2 is full; 3 is a 45° slope."""

    def __init__(self, folder):
        self.folder, self._ids = folder, 0
        sheet = Image.new("RGBA", (24, 8))
        sheet.paste("red", (0, 0, 8, 2))
        sheet.paste("red", (0, 2, 4, 6))
        sheet.paste("lime", (8, 0, 16, 8))
        for x in range(8):
            sheet.paste("blue", (16 + x, 7 - x, 17 + x, 8))
        sheet.save(folder / "sheet.png")

    def properties(self, values):
        """A pair is a Tiled type and its value."""
        pairs = {k: v if isinstance(v, tuple) else (TYPES[type(v)], v) for k, v in values.items()}
        return [{"name": k, "type": kind, "value": v} for k, (kind, v) in pairs.items()]

    def tiles(self, name, *rows, **more):
        data = [int(cell) if cell != "." else 0 for row in rows for cell in row]
        size = {"width": len(rows[0]), "height": len(rows)}
        return {"type": "tilelayer", "name": name, "data": data, **size, **more}

    def objects(self, name, *objects, **more):
        return {"type": "objectgroup", "name": name, "objects": objects, **more}

    def thing(self, kind="", box=(0, 0, 8, 8), properties=(), **more):
        self._ids += 1
        for line in {"polygon", "polyline"} & set(more):
            more[line] = [{"x": x, "y": y} for x, y in more[line]]
        place = dict(zip(("x", "y", "width", "height"), box, strict=False))
        typed = self.properties(dict(properties))
        return {"id": self._ids, "type": kind, "properties": typed, **place, **more}

    def tile(self, gid, kind="", shapes=(), properties=(), **more):
        if shapes:
            more["objectgroup"] = self.objects("", *shapes)
        return {
            "id": gid - 1,
            "type": kind,
            "properties": self.properties(dict(properties)),
            **more,
        }

    def map(self, *layers, tiles=(), **more):
        first = next((each for each in layers if "width" in each), {"width": 8, "height": 8})
        sheet = {"firstgid": 1, "name": "sheet", "image": "sheet.png", "tiles": tiles}
        cell = {"tilewidth": 8, "tileheight": 8}
        record = {"width": first["width"], "height": first["height"], "layers": layers, **cell}
        return self.write("ma carte.tmj", record | {"tilesets": [sheet | cell]} | more)

    def ldtk(self, layer, values, *rows, entities=(), separate=False):
        """A project of one level, with an IntGrid of 8 px cells and a layer of entities."""
        size = {"__cWid": len(rows[0]), "__cHei": len(rows), "__gridSize": 8}
        cells = [int(cell) if cell != "." else 0 for row in rows for cell in row]
        layers = [
            {"__identifier": "Things", "__type": "Entities", "entityInstances": entities, **size},
            {"__identifier": layer, "__type": "IntGrid", "intGridCsv": cells, **size},
        ]
        layers = [each | {"layerDefUid": uid} for uid, each in enumerate(layers)]
        level = {"identifier": "Cave", "pxWid": 8 * len(rows[0]), "pxHei": 8 * len(rows)}
        if separate:
            self.write("Cave.ldtkl", level | {"layerInstances": layers})
        level |= {"externalRelPath": "Cave.ldtkl"} if separate else {"layerInstances": layers}
        named = [{"value": n, "identifier": name} for n, name in enumerate(values, 1)]
        defs = {"layers": [{"uid": 1, "intGridValues": named}]}
        return self.write("world.ldtk", {"jsonVersion": "1.5.3", "defs": defs, "levels": [level]})

    def write(self, name, record):
        (self.folder / name).write_text(json.dumps(record))
        return self.folder / name


@pytest.fixture
def editor(tmp_path):
    return Editor(tmp_path)


@pytest.fixture
def load(sim):
    """Opens a map as a level of a small game's own."""
    return lambda path, legend=(): sim.load(game=Game(Level(path), Crate, dict(legend)))


@pytest.fixture
def terrain():
    """Draws a world's terrain as rows of marks, by what is at the middle of each 8 px cell."""
    marks = {"solid": "#", "one_way": "=", "ladder": "H", "deadly": "A"}

    def at(world, x, y):
        for outline, kind in world.space.pieces(x, y, x, y):
            xs, ys = zip(*outline, strict=True)
            if min(xs) < x < max(xs) and min(ys) < y < max(ys):
                return marks[kind]
        return "."

    def draw(world):
        columns, rows = range(4, world.map.width, 8), range(4, world.map.height, 8)
        return " ".join("".join(at(world, x, y) for x in columns) for y in rows)

    return draw
