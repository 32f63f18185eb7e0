"""Writes the notices and licences of all that a web bundle holds besides the game itself."""

import importlib.metadata
import re
from collections.abc import Iterable
from importlib.metadata import Distribution
from pathlib import Path

from hoptick.cli.bundling.web import pyodide

_TEXTS = Path(__file__).with_name("licences")
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_PYODIDE = f"""\
Its source is at https://github.com/pyodide/pyodide/tree/{pyodide.VERSION}. It is built with
Emscripten {pyodide.EMSCRIPTEN}, whose licence is at
https://github.com/emscripten-core/emscripten/blob/{pyodide.EMSCRIPTEN}/LICENSE."""
_PYTHON = """\
Its standard library is given as bytecode. The licences of the libraries that are built into it
are at https://docs.python.org/3/license.html."""
_FONT = """\
Copyright 2002 Free Software Foundation. It is the font for text that names no other, and its
source is at https://www.gnu.org/software/freefont/."""


def licences(libraries: Iterable[Distribution], *, has_default_font: bool) -> str:
    parts = {
        f"Pyodide {pyodide.VERSION}": [_PYODIDE, _text("MPL-2.0")],
        f"Python {pyodide.PYTHON}": [_PYTHON, _text("Python-2.0")],
    }
    for library in importlib.metadata.distribution("hoptick"), *libraries:
        texts = [
            Path(str(file.locate())).read_text("utf-8", errors="replace")
            for file in library.files or ()
            if file.parts[0].endswith(".dist-info") and _LICENCE_FILE.search(file.as_posix())
        ]
        named = library.metadata.json.get("license_expression") or library.metadata.json.get(
            "license"
        )
        parts[f"{library.name} {library.version}"] = texts or [f"Licence: {named or 'not stated'}"]
    if has_default_font:
        parts["FreeSansBold"] = [_FONT, _text("GPL-2.0")]
    sections = [
        "\n\n".join([f"{'=' * 79}\n{title}\n{'=' * 79}", *texts]) for title, texts in parts.items()
    ]
    return "\n\n".join(
        ["This game comes with the following, each under its own licence.", *sections]
    )


def _text(name: str) -> str:
    return (_TEXTS / f"{name}.txt").read_text("utf-8")
