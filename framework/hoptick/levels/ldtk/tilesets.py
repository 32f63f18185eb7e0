"""The tile art of an LDtk project."""

from pathlib import Path

from hoptick.levels.files import LevelFileError, exists, find
from hoptick.levels.ldtk import schema
from hoptick.levels.model import TileArt


class Tilesets:
    """Makes the art for a part of a tileset when a level first uses it."""

    def __init__(self, project_path: Path, definitions: list[schema.TilesetDef]) -> None:
        self._project_path = project_path
        self._definitions = {each.uid: each for each in definitions}
        self._arts: dict[tuple[int, tuple[int, int, int, int], bool], TileArt] = {}
        self.pictures: dict[int, Path] = {}

    def has(self, uid: int | None) -> bool:
        return uid in self._definitions

    def get(self, uid: int | None) -> schema.TilesetDef:
        if uid is None or uid not in self._definitions:
            raise LevelFileError(f"uses the tileset {uid}, which the project does not define")
        return self._definitions[uid]

    def has_picture(self, tileset: schema.TilesetDef) -> bool:
        return bool(tileset.rel_path and exists(self._project_path, tileset.rel_path))

    def part(self, rect: schema.TileRect | None) -> TileArt | None:
        """The picture of an entity or a tile field, if it has one."""
        if rect is None or rect.tileset_uid not in self._definitions:
            return None
        source = rect.src_rect or (rect.x, rect.y, rect.w, rect.h)
        return self.art(self.get(rect.tileset_uid), source) if min(source[2:]) else None

    def art(
        self, tileset: schema.TilesetDef, source: tuple[int, int, int, int], *, blank: bool = False
    ) -> TileArt:
        """The art of a part of a tileset. With `blank` it has no picture, and needs no file."""
        key = (tileset.uid, source, blank)
        if key not in self._arts:
            # LDtk's built-in icons have no file.
            if tileset.rel_path and tileset.uid not in self.pictures and not blank:
                self.pictures[tileset.uid] = find(self._project_path, tileset.rel_path, "picture")
            step, padding = tileset.tile_grid_size + tileset.spacing, tileset.padding
            row, column = (source[1] - padding) // step, (source[0] - padding) // step
            number = row * tileset.columns + column
            data = [each.data for each in tileset.custom_data if each.tile_id == number]
            self._arts[key] = TileArt(
                self.pictures.get(tileset.uid),
                source,
                *source[2:],
                id=number,
                tileset=tileset.identifier,
                tags=tuple(t.enum_value_id for t in tileset.enum_tags if number in t.tile_ids),
                properties={"data": data[0]} if data else {},
            )
        return self._arts[key]
