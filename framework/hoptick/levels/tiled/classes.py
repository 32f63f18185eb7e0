"""The classes of a Tiled project. A map holds only the members that differ from them."""

import functools
import os
from pathlib import Path

from hoptick.levels import files
from hoptick.levels.tiled import schema
from hoptick.levels.tiled.documents import parse


class Classes:
    """The classes that a map can use. Its project is looked for when it first names a class."""

    def __init__(self, map_path: Path) -> None:
        self._folder = files.relative_path(map_path, ".")
        self.files: list[Path] = []
        """The project's file, once it has been found."""

    def members(self, class_name: str) -> dict[str, schema.Member]:
        return self._classes.get(class_name, {}) if class_name else {}

    @functools.cached_property
    def _classes(self) -> dict[str, dict[str, schema.Member]]:
        """The classes of the nearest project that holds the map, in the map's folder or above."""
        for folder in (self._folder, *self._folder.parents):
            for path in _projects_in(folder):
                with files.error_context(path):
                    project = parse(files.read_bytes(path), schema.Project)
                held = [files.relative_path(path, each) for each in project.folders]
                if folder == self._folder or any(map(self._folder.is_relative_to, held)):
                    self.files.append(path)
                    return {each.name: {m.name: m for m in each.members} for each in project.types}
        return {}


def _projects_in(folder: Path) -> list[Path]:
    try:
        names = os.listdir(folder)  # noqa: PTH208 (a Path for each of many names is slow)
    except OSError:
        return []
    projects = (name for name in names if name.lower().endswith(".tiled-project"))
    # On a drive or in an archive, macOS keeps a file's attributes in a side file named ._NAME.
    return sorted(folder / name for name in projects if not name.startswith("._"))
