"""The layers, rules, entities and tilesets of the LDtk project, as LDtk 1.5.3 writes them."""

import zlib
from typing import Any

from caverns.rooms import MARKS
from caverns.scenery import (
    COLUMNS,
    CORNERS,
    ROCKS,
    SHAPES,
    SIDES,
    TILE,
    TILESET_SIZE,
    VARIANTS,
    Shape,
    tile_id,
)

Json = dict[str, Any]

LAYERS = {
    # From front to back: each layer's type, and the names of its values, which count from 1.
    "Things": ("Entities", ()),
    "Rock": ("IntGrid", ("solid", "one_way", "thorns")),
    "Breakable": ("IntGrid", ("cracked",)),
    "Decor": ("Tiles", ()),
    "Background": ("IntGrid", ("masonry",)),
}
TILED_LAYERS = ("Rock", "Decor", "Background")
ENTITY_FIELDS: dict[str, dict[str, str]] = {
    **{kind: {} for kind in MARKS.values()},
    "Sign": {"words": "String"},
    "Treasure": {"item": "String", "words": "String"},
    "Plate": {"gate": "EntityRef"},
    "Moth": {"gate": "EntityRef"},
    "Door": {"to": "EntityRef"},
}
LEVEL_FIELDS = {"ambient": "Color", "haze": "Color", "music": "String"}
UID_LIMIT = 10**8


def uid(*names: object) -> int:
    """Return the number of a definition. It stays the same when others are added."""
    return zlib.crc32(repr(names).encode()) % UID_LIMIT


def filled(value: object, names: str) -> Json:
    """Give the same value to each of these keys."""
    return dict.fromkeys(names.split(), value)


def rule(kind: str, value: int, shape: Shape | None = None) -> Json:
    """Return the rule that draws a value: for one shape of its neighbours, or else anywhere."""
    pattern = [value]
    if shape is not None:
        corners = [(x, y) for x, y in CORNERS if not {(x, 0), (0, y)} & shape]
        wanted = {cell: -value if cell in shape else value for cell in (*SIDES, *corners, (0, 0))}
        pattern = [wanted.get((x, y), 0) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    return {
        "uid": rule_uid(kind, shape),
        "size": 1 if shape is None else 3,
        "pattern": pattern,
        "tileRectsIds": [[tile_id(kind, n, shape or frozenset())] for n in range(VARIANTS)],
        "checker": "None",
        "tileMode": "Single",
        "perlinScale": 0.2,
        "perlinOctaves": 2,
        **filled(True, "active breakOnMatch"),
        **filled(False, "flipX flipY invalidated perlinActive"),
        **filled(1, "alpha chance xModulo yModulo outOfBoundsValue"),
        **filled(0, "xOffset yOffset tileXOffset tileYOffset pivotX pivotY perlinSeed"),
        **filled(0, "tileRandomXMin tileRandomXMax tileRandomYMin tileRandomYMax"),
    }


def rule_uid(kind: str, shape: Shape | None) -> int:
    return uid("rule", kind, sorted(shape or ()))


def layer(name: str) -> Json:
    kind, values = LAYERS[name]
    rules = {
        "Rock": [rule("plank", 2), rule("thorns", 3), *(rule("rock", 1, s) for s in SHAPES)],
        "Background": [rule("wall", 1, shape) for shape in SHAPES],
    }.get(name)
    group = {
        "uid": uid("group", name),
        "name": name,
        "rules": rules,
        "active": True,
        "requiredBiomeValues": [],
        "biomeRequirementMode": 0,
        **filled(False, "isOptional usesWizard"),
        **filled(None, "color icon"),
    }
    colors = "#7498b0", "#c9935c", "#ff6f91"
    return {
        "identifier": name,
        "uid": uid("layer", name),
        "gridSize": TILE,
        "intGridValues": [
            {"value": n + 1, "identifier": each, "color": colors[n], "tile": None, "groupUid": 0}
            for n, each in enumerate(values)
        ],
        "autoRuleGroups": [group] if rules else [],
        "tilesetDefUid": uid("tileset", "moss") if name in TILED_LAYERS else None,
        **filled(kind, "__type type"),
        **filled(1, "displayOpacity inactiveOpacity"),
        **filled(0, "guideGridWid guideGridHei pxOffsetX pxOffsetY tilePivotX tilePivotY"),
        **filled(0, "parallaxFactorX parallaxFactorY"),
        **filled(True, "hideFieldsWhenInactive canSelectWhenInactive renderInWorldView"),
        **filled(False, "hideInList useAsyncRender parallaxScaling"),
        **filled([], "requiredTags excludedTags uiFilterTags intGridValuesGroups"),
        **filled(None, "doc uiColor autoTilesKilledByOtherLayerUid autoSourceLayerDefUid"),
        "biomeFieldUid": None,
    }


def field(owner: str, name: str, kind: str) -> Json:
    return {
        "identifier": name,
        "uid": uid("field", owner, name),
        "__type": kind,
        "type": f"F_{kind}",
        "editorDisplayMode": "RefLinkBetweenCenters" if kind == "EntityRef" else "NameAndValue",
        "editorDisplayScale": 1,
        "editorDisplayPos": "Above",
        "editorLinkStyle": "CurvedArrow",
        "allowedRefs": "Any",
        "allowedRefTags": [],
        **filled(True, "editorShowInWorld editorCutLongValues allowOutOfLevelRef"),
        **filled(False, "isArray canBeNull editorAlwaysShow useForSmartColor exportToToc"),
        **filled(False, "searchable symmetricalRef autoChainRef"),
        **filled(None, "doc arrayMinLength arrayMaxLength editorDisplayColor editorTextSuffix"),
        **filled(None, "editorTextPrefix min max regex acceptFileTypes defaultOverride"),
        **filled(None, "textLanguageMode allowedRefsEntityUid tilesetUid"),
    }


def entity(name: str) -> Json:
    return {
        "identifier": name,
        "uid": uid("entity", name),
        "fieldDefs": [field(name, *each) for each in ENTITY_FIELDS[name].items()],
        "color": "#FFC15E",
        "renderMode": "Rectangle",
        "tileRenderMode": "FitInside",
        "limitScope": "PerLevel",
        "limitBehavior": "MoveLastOne",
        "showName": True,
        "fillOpacity": 0.3,
        "maxCount": 0,
        "pivotX": 0.5,
        **filled(TILE, "width height"),
        **filled(1, "pivotY tileOpacity lineOpacity"),
        **filled([], "tags nineSliceBorders"),
        **filled(
            False, "exportToToc allowOutOfBounds resizableX resizableY keepAspectRatio hollow"
        ),
        **filled(None, "doc minWidth maxWidth minHeight maxHeight tilesetId tileRect uiTileRect"),
    }


def tileset(name: str) -> Json:
    return {
        "identifier": name.title(),
        "uid": uid("tileset", name),
        "relPath": f"{name}.png",
        "__cWid": COLUMNS,
        "__cHei": TILESET_SIZE[1] // TILE,
        "pxWid": TILESET_SIZE[0],
        "pxHei": TILESET_SIZE[1],
        "tileGridSize": TILE,
        **filled(0, "spacing padding"),
        **filled([], "tags enumTags customData savedSelections"),
        **filled(None, "embedAtlas tagsSourceEnumUid cachedPixelData"),
    }


def definitions() -> Json:
    return {
        "layers": [layer(name) for name in LAYERS],
        "entities": [entity(name) for name in ENTITY_FIELDS],
        "tilesets": [tileset(name) for name in ROCKS],
        "levelFields": [field("level", *each) for each in LEVEL_FIELDS.items()],
        **filled([], "enums externalEnums"),
    }
