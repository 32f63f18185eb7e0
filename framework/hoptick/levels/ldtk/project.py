"""An LDtk project: its worlds, and where each level is kept."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec

from hoptick.levels import files
from hoptick.levels.files import LevelFileError, error_context
from hoptick.levels.ldtk import schema
from hoptick.levels.ldtk.level import LevelReader
from hoptick.levels.model import Box, Map, Point
from hoptick.levels.rooms import Listing, Room, moved_properties

T = TypeVar("T")

# Older versions stored tiles and offsets differently, and would be silently misread.
_BEFORE_0_5 = re.compile(rb'"jsonVersion"\s*:\s*"(0\.[0-4]\.\d+)')


def open_ldtk(path: Path, data: bytes) -> dict[str, Listing]:
    """List each level by name. An .ldtkl file gives only its own level."""
    if path.suffix.lower() != ".ldtkl":
        return _levels(path, _parse(data, schema.Project))
    # LDtk keeps the levels of game.ldtk in the folder game, and their definitions in the project.
    own = _parse(data, schema.Level)
    project_path = _project_of(path)
    with error_context(project_path.name):
        project = _parse(files.read_bytes(project_path), schema.Project)
    if levels := _levels(project_path, project, own.uid):
        return levels
    raise LevelFileError(f"is not one of the levels of {project_path}")


def _project_of(level_path: Path) -> Path:
    name = files.relative_path(level_path, ".").name
    try:
        return files.find(level_path, f"../{name}.ldtk", "project")
    except LevelFileError:
        with suppress(LevelFileError):
            return files.find(level_path, f"../{name}.json", "project")
        raise


def _parse(data: bytes, kind: type[T]) -> T:
    if old := _BEFORE_0_5.search(data):
        raise LevelFileError(
            f"is from LDtk {old[1].decode()}, before 0.5; save it again in a newer LDtk"
        )
    try:
        return files.decode_json(data, kind)
    except msgspec.ValidationError as error:
        raise LevelFileError(f"is not a valid LDtk {kind.__name__.lower()}: {error}") from None


def _levels(path: Path, project: schema.Project, only_uid: int | None = None) -> dict[str, Listing]:
    worlds = project.worlds or [schema.World("", project.world_layout, project.levels)]
    names: dict[str | int | None, str] = {}

    def read(level: schema.Level, name: str, world: str, position: Point) -> Map:
        with files.as_game_error(path), error_context(f"level {name!r}"):
            sources = [path]
            if level.layer_instances is None and (written := level.external_rel_path):
                sources.append(files.find(path, written, "level file"))
                with error_context(written):
                    level = _parse(files.read_bytes(sources[-1]), schema.Level)
            return LevelReader(sources, project, level, names).read(name, world, position)

    def describe(level: schema.Level, name: str, world: str, position: Point) -> Room:
        with files.as_game_error(path), error_context(f"level {name!r}"):
            properties = LevelReader([path], project, level, names).properties()
        bounds, depth = Box(*position, level.px_wid, level.px_hei), level.world_depth
        return Room(name, bounds, moved_properties(properties, position, name), world, depth)

    readers: dict[str, Listing] = {}
    for world in worlds:
        x = y = 0
        for level in world.levels:
            name = f"{world.identifier}/{level.identifier}" if len(worlds) > 1 else level.identifier
            names[level.iid] = names[level.uid] = name
            # Linear layouts store no positions: each level follows the last.
            position = {"LinearHorizontal": Point(x, 0), "LinearVertical": Point(0, y)}.get(
                world.world_layout or "", Point(level.world_x, level.world_y)
            )
            x, y = x + level.px_wid, y + level.px_hei
            if only_uid in (None, level.uid):
                place = level, name, world.identifier, position
                readers[name] = Listing(partial(read, *place), partial(describe, *place))
    if not names:
        raise LevelFileError("has no levels")
    return readers
