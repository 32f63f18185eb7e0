"""Collects the libraries that a game needs in a browser.

A pure library is copied from this Python's own, so it is the version that the game was tested
with. For one with compiled code, pip fetches the wheel that is built for Pyodide.
"""

import importlib.metadata
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from importlib.metadata import Distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from hoptick.cli.bundling.web import pyodide
from hoptick.errors import GameError

_SHORT_PYTHON = pyodide.PYTHON.rpartition(".")[0]
_BROWSER = {
    "implementation_name": "cpython",
    "implementation_version": pyodide.PYTHON,
    "os_name": "posix",
    "platform_machine": "wasm32",
    "platform_python_implementation": "CPython",
    "platform_release": pyodide.EMSCRIPTEN,
    "platform_system": "Emscripten",
    "python_full_version": pyodide.PYTHON,
    "python_version": _SHORT_PYTHON,
    "sys_platform": "emscripten",
}
_COMPILED = re.compile(r"\.(so(\.\d+)*|pyd|dylib|dll)$")
_UNWANTED_FOLDERS = {"..", "__pycache__", "_tests", "tests"}
_UNWANTED_SUFFIXES = (".a", ".c", ".h", ".pth", ".pxd", ".pyi", ".pyx")


class NoWheelError(GameError):
    """A library, or one that it needs, is not built for browsers."""


class Libraries:
    """`wheels` is a folder in which pip looks for wheels as well as in its index."""

    def __init__(self, wheels: Path) -> None:
        self._wheels = wheels
        self.chosen: dict[str, Distribution] = {}

    def add(self, name: str) -> None:
        """Add a library and all that it needs, or none of them if one has no wheel."""
        chosen, seen = dict(self.chosen), set[tuple[str, str]]()
        queue = [(Requirement(name), "")]
        for wanted, route in queue:
            key = canonicalize_name(wanted.name)
            if key not in chosen:
                if (found := self._find(wanted)) is None:
                    raise NoWheelError(f"{route}{wanted.name}, which has no wheel for browsers")
                chosen[key] = found
            for extra in sorted({"", *wanted.extras}):
                if (key, extra) not in seen:
                    seen.add((key, extra))
                    inner = f"{route}{wanted.name}, which needs "
                    queue += [(each, inner) for each in _requirements(chosen[key], extra)]
        self.chosen = chosen

    def files(self) -> Iterator[tuple[str, Path]]:
        """Yield each file that goes in, with its place."""
        for library in self.chosen.values():
            for file in library.files or ():
                is_note = file.parts[0].endswith(".dist-info") and file.name != "METADATA"
                is_unwanted = is_note or file.name.endswith(_UNWANTED_SUFFIXES)
                path = Path(str(file.locate()))
                if _UNWANTED_FOLDERS.isdisjoint(file.parts) and not is_unwanted and path.is_file():
                    yield file.as_posix(), path

    def _find(self, wanted: Requirement) -> Distribution | None:
        try:
            installed = importlib.metadata.distribution(wanted.name)
        except importlib.metadata.PackageNotFoundError:
            return self._fetched(f"{wanted.name}{wanted.specifier}")
        names = [file.name for file in installed.files or ()]
        if any(name.endswith(".py") for name in names) and not any(map(_COMPILED.search, names)):
            return installed
        exact = f"{wanted.name}=={installed.version}"
        return self._fetched(exact, f"{wanted.name}{wanted.specifier}")

    def _fetched(self, *requirements: str) -> Distribution | None:
        """Return the wheel for the first of the requirements that has one, unpacked."""
        folder = pyodide.cache_folder() / "wheels" / re.sub(r"[^\w.]+", "-", requirements[0])
        if not folder.is_dir():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as name:
                work = Path(name)
                if not any(self._download(each, work) for each in requirements):
                    return None
                with zipfile.ZipFile(next(work.glob("*.whl"))) as wheel:
                    wheel.extractall(work / "unpacked")
                if not folder.is_dir():  # Another bundling may have got there first.
                    (work / "unpacked").rename(folder)
        return Distribution.at(next(folder.glob("*.dist-info")))

    def _download(self, requirement: str, folder: Path) -> bool:
        command = [
            *(sys.executable, "-m", "pip", "download", requirement, "--dest", str(folder)),
            *("--no-deps", "--only-binary", ":all:", "--python-version", _SHORT_PYTHON),
            *(f"--platform={kind}_{pyodide.ABI}_wasm32" for kind in ("pyemscripten", "pyodide")),
            *("--find-links", str(self._wheels), "--retries", "1", "--disable-pip-version-check"),
        ]
        done = subprocess.run(command, capture_output=True, errors="replace")
        if done.returncode and ("No matching" not in done.stderr or "Retrying" in done.stderr):
            lines = done.stderr.strip().splitlines() or [""]
            cause = "it cannot reach its index" if "Retrying" in done.stderr else lines[-1]
            raise GameError(f"pip could not fetch {requirement} for browsers: {cause}")
        return not done.returncode


def _requirements(library: Distribution, extra: str) -> Iterator[Requirement]:
    for each in map(Requirement, library.requires or ()):
        if each.marker is None or each.marker.evaluate(_BROWSER | {"extra": extra}):
            yield each
