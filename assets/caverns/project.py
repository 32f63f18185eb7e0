"""Writing the rooms as an LDtk project, with the tiles that its rules would choose."""

import json
import random
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

from caverns.definitions import (
    ENTITY_FIELDS,
    LAYERS,
    LEVEL_FIELDS,
    TILED_LAYERS,
    UID_LIMIT,
    Json,
    definitions,
    filled,
    rule_uid,
    uid,
)
from caverns.pixels import INK
from caverns.rooms import SCREEN, Room, read_rooms
from caverns.scenery import COLUMNS, CORNERS, SIDES, TILE, VARIANTS, Shape, shape_of, tile_id

VERSION = "1.5.3"
HOME = "Hearth"
"""The room whose shrine a door leads to. Any other reference is to its own room's gate."""


def iid(*names: object) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, repr(("caverns", *names))))


def reference(room: Room, mark: str) -> Json:
    cell = next(cell for cell in room.cells() if room.at(*cell) == mark)
    return {
        "entityIid": iid(room.name, cell),
        "layerIid": iid(room.name, "Things"),
        "levelIid": iid(room.name),
        "worldIid": iid("world"),
    }


def field(owner: str, name: str, kind: str, value: str | Json) -> Json:
    text = value if isinstance(value, str) else value["entityIid"]
    stored = {"id": "V_String", "params": [text]}
    if kind == "Color":
        stored = {"id": "V_Int", "params": [int(text[1:], 16)]}
    return {
        "__identifier": name,
        "__type": kind,
        "__value": value,
        "__tile": None,
        "defUid": uid("field", owner, name),
        "realEditorValues": [stored],
    }


def entities(room: Room, home: Room) -> Iterator[Json]:
    for x, y in room.cells():
        if room.at(x, y) not in room.things:
            continue
        kind, given = room.things[room.at(x, y)]
        target = (home, "S") if kind == "Door" else (room, "G")
        px = x * TILE + TILE // 2, (y + 1) * TILE
        yield {
            "__identifier": kind,
            "__grid": [x, y],
            "__pivot": [0.5, 1],
            "__tags": [],
            "__tile": None,
            "__smartColor": "#FFC15E",
            "__worldX": room.left * TILE + px[0],
            "__worldY": room.top * TILE + px[1],
            "iid": iid(room.name, (x, y)),
            "defUid": uid("entity", kind),
            "px": px,
            "fieldInstances": [
                field(kind, name, form, given.get(name) or reference(*target))
                for name, form in ENTITY_FIELDS[kind].items()
            ],
            **filled(TILE, "width height"),
        }


def layer(room: Room, name: str, home: Room) -> Json:
    chance = random.Random(room.name + name)

    def tile(x: int, y: int, kind: str, shape: Shape | None = None) -> Json:
        number = tile_id(kind, chance.randrange(VARIANTS), shape or frozenset())
        source = number % COLUMNS * TILE, number // COLUMNS * TILE
        origin = [] if name == "Decor" else [rule_uid(kind, shape)]
        place = [*origin, y * room.width + x]
        return {"px": (x * TILE, y * TILE), "src": source, "f": 0, "t": number, "d": place, "a": 1}

    def joined(kind: str, is_filled: Callable[[int, int], bool]) -> Iterator[Json]:
        for x, y in room.cells():
            if is_filled(x, y):
                around = {(i, j) for i, j in SIDES + CORNERS if not is_filled(x + i, y + j)}
                yield tile(x, y, kind, shape_of(around))

    def is_wall(x: int, y: int) -> bool:
        """Leave out the wall that is deep behind rock, which would never be seen."""
        near = {room.at(x + i, y + j) for i in range(-2, 3) for j in range(-2, 3)}
        return room.has_wall(x, y) and near != {"#"}

    values, ruled, marks = [], [], [room.at(*cell) for cell in room.cells()]
    if name == "Rock":
        values = ["#=^".find(mark) + 1 for mark in marks]
        pieces = {"=": "plank", "^": "thorns"}
        ruled = [tile(*at, pieces[room.at(*at)]) for at in room.cells() if room.at(*at) in pieces]
        ruled += joined("rock", lambda x, y: room.at(x, y) == "#")
    elif name == "Breakable":
        values = [int(mark == "%") for mark in marks]
    elif name == "Background":
        values = [int(is_wall(*cell)) for cell in room.cells()]
        ruled = list(joined("wall", is_wall))
    rock = room.settings["rock"] if name in TILED_LAYERS else None
    return {
        "__identifier": name,
        "__type": LAYERS[name][0],
        "__cWid": room.width,
        "__cHei": room.height,
        "__gridSize": TILE,
        "__opacity": 1,
        "__tilesetRelPath": rock and f"{rock}.png",
        "iid": iid(room.name, name),
        "levelId": uid("level", room.name),
        "layerDefUid": uid("layer", name),
        "visible": True,
        "optionalRules": [],
        "intGridCsv": values,
        "autoLayerTiles": ruled,
        "gridTiles": [tile(*each) for each in room.plants()] if name == "Decor" else [],
        "entityInstances": list(entities(room, home)) if name == "Things" else [],
        **filled(rock and uid("tileset", rock), "__tilesetDefUid overrideTilesetUid"),
        **filled(0, "__pxTotalOffsetX __pxTotalOffsetY pxOffsetX pxOffsetY seed"),
    }


def neighbours(room: Room, rooms: list[Room]) -> Iterator[Json]:
    for other in rooms:
        north, south = room.top - other.top - other.height, other.top - room.top - room.height
        west, east = room.left - other.left - other.width, other.left - room.left - room.width
        gaps = {"n": north, "s": south, "w": west, "e": east}
        if max(gaps.values()) == 0:
            way = "".join(letter for letter, gap in gaps.items() if gap == 0)
            yield {"levelIid": iid(other.name), "dir": way}


def level(room: Room, rooms: list[Room]) -> Json:
    home = next(each for each in rooms if each.name == HOME)
    return {
        "identifier": room.name,
        "iid": iid(room.name),
        "uid": uid("level", room.name),
        "worldX": room.left * TILE,
        "worldY": room.top * TILE,
        "worldDepth": 0,
        "pxWid": room.width * TILE,
        "pxHei": room.height * TILE,
        "useAutoIdentifier": False,
        "fieldInstances": [field("level", k, v, room.settings[k]) for k, v in LEVEL_FIELDS.items()],
        "layerInstances": [layer(room, name, home) for name in LAYERS],
        "__neighbours": list(neighbours(room, rooms)),
        **filled(INK, "__bgColor __smartColor"),
        **filled(0.5, "bgPivotX bgPivotY"),
        **filled(None, "bgColor bgRelPath bgPos __bgPos externalRelPath"),
    }


def write(folder: Path) -> None:
    rooms = read_rooms()
    project = {
        "__header__": {"fileType": "LDtk Project JSON", "app": "LDtk", "appVersion": VERSION},
        "iid": iid(),
        "dummyWorldIid": iid("world"),
        "jsonVersion": VERSION,
        "appBuildId": 473702,
        "nextUid": UID_LIMIT,
        "identifierStyle": "Free",
        "worldLayout": "GridVania",
        "imageExportMode": "None",
        "levelNamePattern": "Room_%idx",
        "backupLimit": 10,
        **filled(SCREEN[0] * TILE, "worldGridWidth defaultLevelWidth"),
        **filled(SCREEN[1] * TILE, "worldGridHeight defaultLevelHeight"),
        **filled(TILE, "defaultGridSize defaultEntityWidth defaultEntityHeight"),
        **filled(0, "defaultPivotX defaultPivotY"),
        **filled(INK, "bgColor defaultLevelBgColor"),
        **filled(True, "minifyJson exportLevelBg"),
        **filled(False, "externalLevels exportTiled simplifiedExport backupOnSave"),
        **filled(None, "pngFilePattern backupRelPath tutorialDesc"),
        **filled([], "customCommands flags toc worlds"),
        "defs": definitions(),
        "levels": [level(room, rooms) for room in rooms],
    }
    (folder / "caverns.ldtk").write_text(json.dumps(project, separators=(",", ":")) + "\n")
