"""Writes bytecode. `rehearsal.mjs` runs this inside Pyodide."""

import contextlib
import importlib.util
import json
import marshal
import sys
import warnings
import zipfile
from pathlib import Path

_NEED_NO_DOCSTRINGS = ("attr", "hoptick", "sortedcontainers", "trio")
_OF_NO_USE = ("_pyrepl/", "multiprocessing/", "wsgiref/", "xmlrpc/")
"""Parts of the standard library that need a terminal, processes or sockets."""
_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # Python then never compares it with its source.


def _compiled(source: bytes, name: str, optimize: int) -> bytes:
    with warnings.catch_warnings(action="ignore"):
        code = compile(source, name, "exec", dont_inherit=True, optimize=optimize)
    return importlib.util.MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code)


def _compile_library() -> None:
    """Copy the standard library as bytecode, without its docstrings.

    The zip is not compressed, since it shrinks more as a whole.
    """
    path = next(each for each in sys.path if each.endswith(".zip"))
    with (
        zipfile.ZipFile(path) as old,
        zipfile.ZipFile("/build/python_stdlib.zip", "w") as new,
    ):
        for name in old.namelist():
            if name.startswith(_OF_NO_USE):
                continue
            data = old.read(name)
            if name.endswith(".py"):
                name, data = f"{name}c", _compiled(data, f"{path}/{name}", optimize=2)
            new.writestr(zipfile.ZipInfo(name), data)


def main() -> None:
    jobs = json.loads(Path("/build/jobs.json").read_bytes())
    for place, goal in jobs["modules"].items():
        source, target = Path("/game", place), Path("/game", goal)
        optimize = 2 if place.partition("/")[0] in _NEED_NO_DOCSTRINGS else 0
        with contextlib.suppress(SyntaxError):
            data = _compiled(source.read_bytes(), str(source), optimize)
            target.parent.mkdir(exist_ok=True)
            target.write_bytes(data)
            if target.parent == source.parent:
                source.unlink()
    if jobs["library"]:
        _compile_library()


if __name__ == "__main__":
    main()
