"""Compiles a bundle's Python and tries its levels, both in Pyodide under Node.

With bytecode a game starts in a third of the time, and only Pyodide's own Python can write it.
"""

import hashlib
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from hoptick.cli.bundling.web import pyodide
from hoptick.cli.bundling.web.writing import write_folder
from hoptick.errors import GameError
from hoptick.files import replace_file

_SCRIPT = Path(__file__).with_name("rehearsal.mjs")
_COMPILER = Path(__file__).with_name("compiler.py")
_TAG = "cpython-" + "".join(pyodide.PYTHON.split(".")[:2])


def rehearse(runtime: Path, files: dict[str, bytes], own: set[str]) -> bytes:
    """Replace the modules among `files` with bytecode, and return the standard library's zip.

    The game's `own` modules keep their source, for tracebacks. With no Node, nothing changes.
    Raises `GameError` if the game does not run.
    """
    plain_library = runtime / "python_stdlib.zip"
    if (node := shutil.which("node")) is None:
        print("Without Node.js, the bundle is not tried, and takes three times as long to start.")
        return plain_library.read_bytes()
    cache = pyodide.cache_folder() / "bytecode" / _digest(_COMPILER.read_bytes())
    library = cache / plain_library.name
    jobs: dict[str, str] = {}  # from the place of a module to the place of its bytecode
    keep: dict[str, Path] = {}
    for place in [place for place in files if place.endswith(".py")]:
        folder, slash, name = place.rpartition("/")
        if place in own:
            jobs[place] = f"{folder}{slash}__pycache__/{name.removesuffix('py')}{_TAG}.pyc"
        elif (kept := cache / _digest(place.encode() + b"\0" + files[place])).is_file():
            files[f"{place}c"] = kept.read_bytes()
            del files[place]
        else:
            jobs[place], keep[place] = f"{place}c", kept
    with tempfile.TemporaryDirectory(prefix="hoptick-") as name:
        work = Path(name).resolve()
        write_folder(files, work / "game")
        is_new = not library.is_file()
        (work / "jobs.json").write_text(json.dumps({"modules": jobs, "library": is_new}))
        (work / "lock.json").write_text(json.dumps(pyodide.LOCK))
        arguments = [_SCRIPT, runtime, plain_library if is_new else library, work, _COMPILER]
        done = subprocess.run(
            [node, *arguments], stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
        if not (work / "fault.txt").is_file():
            cause = next((line for line in done.stderr.splitlines() if "Error" in line[:80]), "")
            raise GameError(
                f"Node could not run Pyodide ({cause[:200]}); it needs Node.js 20 or later"
            )
        if is_new:
            replace_file(library, (work / library.name).read_bytes())
        for place, compiled in jobs.items():
            if (work / "game" / compiled).is_file():  # A module with a syntax error has none.
                files[compiled] = (work / "game" / compiled).read_bytes()
                if place in keep:
                    _keep(keep[place], files[compiled])
                    del files[place]
        if fault := (work / "fault.txt").read_text("utf-8"):
            is_missing = "unknown asset" in fault or "o such file" in fault
            raise GameError(fault + "; --include adds a file" * is_missing)
    return library.read_bytes()


def _keep(path: Path, data: bytes) -> None:
    """Like `replace_file`, but it does not wait for the disk, which is slow for many files."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(data)
    Path(draft.name).replace(path)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]
