"""Fetches Pyodide, the Python that runs in browsers, and checks that it is the pinned one."""

import hashlib
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import platformdirs

from hoptick.errors import GameError
from hoptick.files import replace_file

VERSION = "314.0.8"
PYTHON = "3.14.2"
ABI = "2026_0"
EMSCRIPTEN = "5.0.3"
LOCK = {
    "info": {
        "abi_version": ABI,
        "arch": "wasm32",
        "platform": f"emscripten_{EMSCRIPTEN.replace('.', '_')}",
        "python": PYTHON,
    },
    "packages": {},
}
"""Pyodide's list of the packages that it may download, which is none."""
SHA_256 = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
_PACKAGE = f"pyodide@{VERSION}"


def cache_folder() -> Path:
    """Return the folder for all that is downloaded or compiled for this version of Pyodide."""
    return platformdirs.user_cache_path("hoptick", False) / f"pyodide-{VERSION}"


def find(given: Path | None) -> Path:
    """Return a folder with Pyodide's files: the `given` one, or else the cached or a new copy."""
    if given is not None:
        folder = given / "package" if (given / "package").is_dir() else given
        if fault := _fault_in(folder):
            raise GameError(f"--runtime {given}: {fault}; give the unpacked npm package {_PACKAGE}")
        return folder.absolute()
    folder = cache_folder() / "runtime"
    if _fault_in(folder):
        _download(folder)
    if fault := _fault_in(folder):
        raise GameError(f"npm's {_PACKAGE} cannot be used: {fault}")
    return folder


def _fault_in(folder: Path) -> str | None:
    for name, expected in SHA_256.items():
        if not (folder / name).is_file():
            return f"it has no {name}"
        if hashlib.sha256((folder / name).read_bytes()).hexdigest() != expected:
            return f"its {name} is not that of Pyodide {VERSION}"
    return None


def _download(folder: Path) -> None:
    if (npm := shutil.which("npm")) is None:
        raise GameError(
            "a web bundle needs npm, to fetch Pyodide once: install Node.js, which has it, "
            f"or give a copy of {_PACKAGE} with --runtime DIR"
        )
    print(f"Fetching {_PACKAGE} with npm. This is done only once.", flush=True)
    with tempfile.TemporaryDirectory(prefix="hoptick-") as work:
        command = [npm, "pack", _PACKAGE, "--ignore-scripts"]
        done = subprocess.run(command, cwd=work, capture_output=True, errors="replace")
        if done.returncode or (packed := next(Path(work).glob("*.tgz"), None)) is None:
            cause = next((line for line in done.stderr.splitlines() if "err" in line.lower()), "")
            raise GameError(f"npm could not fetch {_PACKAGE} ({cause}); --runtime DIR takes a copy")
        with tarfile.open(packed) as archive:
            for member in archive:
                name = member.name.removeprefix("package/")
                if name in SHA_256 and (file := archive.extractfile(member)):
                    replace_file(folder / name, file.read())
