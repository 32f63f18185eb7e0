"""Gathers the code of a web bundle: the game's, hoptick's, and that of their libraries."""

import importlib
import importlib.metadata
import importlib.util
import posixpath
import sys
from pathlib import Path

import hoptick
from hoptick.cli.bundling.contents import Contents
from hoptick.cli.bundling.sources import Sources, package_folder
from hoptick.cli.bundling.web.imports import DESKTOP_PACKAGES, Import, read_imports
from hoptick.cli.bundling.web.libraries import Libraries, NoWheelError
from hoptick.errors import GameError

FRAMEWORK = Path(hoptick.__file__).parent
_OUR_LIBRARIES = ("cachetools", "msgspec", "mypy-extensions", "outcome", "tinytag", "trio")
_IN_PYODIDE = ("js", "pyodide", "pyodide_js")
_OUR_SUFFIXES = (".py", ".svg", ".ttf")


class Code:
    """Reading the game's own modules is quick and needs no network, so its faults come first."""

    def __init__(self, contents: Contents) -> None:
        self.own: dict[str, Path] = {}
        """The game's modules, by their places."""
        self._imports: list[Import] = []
        self._known = {*sys.stdlib_module_names, *_IN_PYODIDE}
        self._add_modules(contents.modules, contents.root, contents.root_place)
        # A package of art may be named only in a string, as in `importlib.resources.files("art")`.
        for top, path in {
            place.split("/")[0]: path for place, path in contents.files.items()
        }.items():
            folder = package_folder(sys.modules[top]) if top in sys.modules else None
            if folder is not None and path.is_relative_to(folder):
                self._imports.append(Import(top, str(path), optional=False))

    def add_libraries(self, libraries: Libraries) -> None:
        """Raises `GameError`, with the line that imports it, for a library that cannot go in."""
        owners = importlib.metadata.packages_distributions()
        for name, place, optional in self._imports:  # It grows as modules are added.
            top = name.partition(".")[0]
            if top == "hoptick":
                needed = ["pymunk"] if name.split(".")[1:2] == ["rigid"] else []
            elif top in self._known:
                continue
            else:
                needed = [each for each in owners.get(top, ()) if each != "hoptick"]
                if not needed:
                    self._add_loose(top, place, optional)
            try:
                for each in needed:
                    libraries.add(each)
            except NoWheelError as error:
                if not optional:
                    raise GameError(f"{place}: this import needs {error}") from None
        for each in _OUR_LIBRARIES:
            try:
                libraries.add(each)
            except NoWheelError as error:
                raise GameError(f"hoptick needs {error}") from None

    def _add_loose(self, top: str, place: str, optional: bool) -> None:
        """Add a package that no library lists as its own, such as one that is being edited."""
        if importlib.util.find_spec(top) is not None:
            sources = Sources(importlib.import_module(top))
            self._add_modules(sources.files, sources.root, ".")
        elif not optional:
            raise GameError(f"{place}: there is no module called {top!r}; install it first")

    def _add_modules(self, modules: dict[str, Path], root: Path, root_place: str) -> None:
        self._known |= {name.partition(".")[0] for name in modules}
        for path in sorted(modules.values()):
            name = path.relative_to(root).as_posix()
            self.own[posixpath.normpath(f"{root_place}/{name}")] = path
            self._imports += read_imports(path, name)


def framework_files() -> dict[str, Path]:
    """Return the files of hoptick that a browser needs, by their places."""
    return {
        path.relative_to(FRAMEWORK.parent).as_posix(): path
        for path in sorted(FRAMEWORK.rglob("*"))
        if path.suffix in _OUR_SUFFIXES
        and path.relative_to(FRAMEWORK).parts[0] not in DESKTOP_PACKAGES
    }
