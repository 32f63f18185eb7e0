"""Reads what a game's code imports, and refuses what cannot work in a browser. It runs nothing."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hoptick.errors import GameError

DESKTOP_PACKAGES = ("backend", "cli", "devtools", "hosting", "pyinstaller", "solving", "testing")
"""The parts of hoptick that a web bundle leaves out."""

_NO_THREADS = "a browser has no threads or processes; use a behaviour, or `world.outside`"
_REFUSED = {
    "pygame": "a browser has no pygame; draw with sprites, shapes or a `Bitmap`",
    **dict.fromkeys(
        ("hoptick.Canvas", "hoptick.scene.Canvas", "hoptick.scene.visual.Canvas"),
        "a `Canvas` draws with pygame, which a browser lacks; use shapes or a `Bitmap`",
    ),
    **{f"hoptick.{name}": "it is only for the desktop" for name in DESKTOP_PACKAGES},
    **dict.fromkeys(("curses", "tkinter", "turtle"), "a browser's Python lacks it"),
    **dict.fromkeys(
        (
            *("threading.Thread", "threading.Timer", "trio.to_thread", "trio.run_process"),
            *("concurrent.futures.ThreadPoolExecutor", "concurrent.futures.ProcessPoolExecutor"),
            *("multiprocessing", "subprocess"),
        ),
        _NO_THREADS,
    ),
}
_NEVER_TRUE = re.compile(r"(\w+\.)?TYPE_CHECKING|__name__ == '__main__'")
_CATCHES_IMPORTS = re.compile(r"\b(ImportError|ModuleNotFoundError)\b")


class Import(NamedTuple):
    name: str
    """A dotted name, whose last part may be something in a module."""
    place: str
    """The file and line."""
    optional: bool
    """Whether the code is ready for it to be missing."""


def read_imports(path: Path, shown_as: str) -> list[Import]:
    """Return a module's absolute imports. Raises `GameError` if it cannot work in a browser."""
    found: list[Import] = []
    meanings: dict[str, str] = {}
    nodes = list(_reachable(ast.parse(path.read_bytes())))
    for node, optional in nodes:
        if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                bound = alias.asname or alias.name.partition(".")[0]
                if not optional:
                    meanings[bound] = prefix + (alias.name if alias.asname else bound)
                if prefix + alias.name in ("hoptick.*", "hoptick.scene.*"):
                    meanings.setdefault("Canvas", "hoptick.Canvas")
                found.append(Import(prefix + alias.name, f"{shown_as}:{node.lineno}", optional))
    # A `Canvas` is refused where it is used, since that is the line to change.
    for each in found:
        if not (each.optional or each.name.endswith(".Canvas")):
            _check(each.name, each.place)
    for node, optional in nodes:
        if isinstance(node, ast.Name | ast.Attribute) and not optional:
            first, dot, rest = ast.unparse(node).partition(".")
            if first in meanings:
                _check(meanings[first] + dot + rest, f"{shown_as}:{node.lineno}")
    return [each for each in found if _refusal(each.name) is None]


def _check(name: str, place: str) -> None:
    if refusal := _refusal(name):
        raise GameError(f"{place}: {refusal}")


def _refusal(name: str) -> str | None:
    for refused, reason in _REFUSED.items():
        if f"{name}.".startswith(f"{refused}."):
            return f"`{refused}` cannot go in a web bundle: {reason}"
    return None


def _reachable(tree: ast.AST) -> Iterator[tuple[ast.AST, bool]]:
    """Yield each node that a browser may run, in order, with whether the code guards it."""
    stack = [(tree, False)]
    while stack:
        node, guarded = stack.pop()
        yield node, guarded
        children = [(child, guarded) for child in ast.iter_child_nodes(node)]
        match node:
            case ast.If(test) if _NEVER_TRUE.fullmatch(ast.unparse(test)):
                children = [(child, guarded) for child in node.orelse]
            case ast.If(test) | ast.IfExp(test) if "emscripten" in ast.unparse(test):
                children = [(child, True) for child, _ in children]
            case ast.Try(body, handlers):
                caught = " ".join(ast.unparse(each.type) for each in handlers if each.type)
                if _CATCHES_IMPORTS.search(caught):
                    children = [(child, guarded or child in body) for child, _ in children]
        stack += reversed(children)
