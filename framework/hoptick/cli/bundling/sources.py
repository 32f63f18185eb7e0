"""Finds a game's own Python modules, and the names of files that they mention.

Nothing here runs the code. A name that the code computes becomes a pattern, in which `UNKNOWN`
stands for each part that is known only while the game runs.
"""

import ast
import contextlib
import importlib.util
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

UNKNOWN = "\0"
ROOT = "\1"
"""Stands for the import root, at the start of a pattern that is built from `__file__`."""
_MAX_PATH_LENGTH = 260
_SAME_PATH = ("str", "fspath", "abspath", "realpath", "normpath", "resolve", "absolute", "as_posix")
_JOINS = ("Path", "PurePath", "join", "joinpath")


def import_root(module: ModuleType) -> Path:
    """The folder that a module's top package, or a lone script, is imported from."""
    top = sys.modules[module.__name__.partition(".")[0]]
    return (package_folder(top) or Path(top.__file__ or "")).absolute().parent


def package_folder(module: ModuleType) -> Path | None:
    paths = getattr(module, "__dict__", {}).get("__path__", ())
    return next((Path(path).absolute() for path in paths), None)


def words_of(text: str) -> set[str]:
    """Return the words of a text in lower case. `FireBat` gives "firebat", "fire" and "bat"."""
    split = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return set(re.findall(r"[^\W\d_]+", f"{text} {split}".casefold()))


class Sources:
    """The game's script or package, and whatever that imports from beside it."""

    def __init__(self, module: ModuleType) -> None:
        self.root = import_root(module)
        self.files: dict[str, Path] = {}
        """Each module's file, by the module's name."""
        self.patterns: set[tuple[Path, str]] = set()
        """What may be the name of a file, each with the folder of the module that holds it."""
        self.words: set[str] = set()
        """The words from which the code could compute a name."""
        trees: dict[Path, ast.Module] = {}
        installed = self.root.name in ("site-packages", "dist-packages")
        tops = [module.__name__.partition(".")[0]]
        for top in tops:
            for name, path in _modules(self.root, top):
                with contextlib.suppress(SyntaxError):  # The game cannot import it either.
                    trees[path], self.files[name] = ast.parse(path.read_bytes()), path
                    found = set() if installed else set(_imports(trees[path]))
                    tops += sorted(found - {*tops, "hoptick"})
        own = {name.partition(".")[0] for name in self.files}
        self.libraries = frozenset(name for tree in trees.values() for name in _imports(tree)) - own
        """The top-level names of all else that those modules import."""
        shared: dict[str, str] = {}
        for path, tree in trees.items():
            shared |= _PatternReader(tree, path.relative_to(self.root), {}).paths()
        for path, tree in trees.items():
            reader = _PatternReader(tree, path.relative_to(self.root), shared)
            self.patterns |= {(path.parent, pattern) for pattern in reader.patterns()}
            self.words |= words_of(" ".join(reader.names()))


def _modules(root: Path, top: str) -> Iterator[tuple[str, Path]]:
    """List every module of a package, since a game may load them by name."""
    if (script := root / f"{top}.py").is_file() and not (root / top / "__init__.py").is_file():
        yield top, script
        return
    if (root / top).is_dir() and not (root / top / "__init__.py").is_file():
        spec = None if top == "__main__" else importlib.util.find_spec(top)
        if spec is not None and spec.origin is not None:
            return  # The folder only shares its name with a library.
    for folder, inner, names in os.walk(root / top, followlinks=True):
        inner[:] = sorted(name for name in inner if name.isidentifier() and name != "tests")
        if "pyvenv.cfg" in names:
            inner.clear()
        for name in sorted(names):
            if name.endswith(".py") and not name.startswith(("test_", "conftest", "__main", ".")):
                parts = (Path(folder) / name[:-3]).relative_to(root).parts
                yield ".".join(parts).removesuffix(".__init__"), Path(folder, name)


def _imports(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


class _PatternReader:
    """Works out the text of one module's expressions, as far as that can be done by reading."""

    def __init__(self, tree: ast.Module, file: Path, shared: dict[str, str]) -> None:
        self._file, self._shared = f"{ROOT}/{file.as_posix()}", shared
        self._nodes = list(ast.walk(tree))
        self._docstrings = {node.value for node in self._nodes if isinstance(node, ast.Expr)}
        self._used: set[ast.AST] = set()
        self._bound = Counter(
            node.arg if isinstance(node, ast.arg) else node.id
            for node in self._nodes
            if isinstance(node, ast.arg)
            or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        )
        self._constants: dict[str, str] = {}
        for node in self._nodes:
            match node:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                    if value is not None and self._bound[name] == 1:
                        self._constants[name] = self._text(value)
        self._used.clear()

    def paths(self) -> dict[str, str]:
        """The variables that hold a path built from `__file__`, which others may import."""
        return {name: text for name, text in self._constants.items() if text.startswith(ROOT)}

    def patterns(self) -> Iterator[str]:
        for node in self._nodes:  # A whole expression comes before its parts.
            is_docstring = isinstance(node, ast.Constant) and node in self._docstrings
            if isinstance(node, ast.expr) and node not in self._used and not is_docstring:
                text = self._text(node)
                if text.strip(UNKNOWN) and len(text) < _MAX_PATH_LENGTH and "\n" not in text:
                    yield text

    def names(self) -> Iterator[str]:
        """Its strings, and the names that code can read: of classes, members and keywords."""
        for node in self._nodes:
            match node:
                case ast.Constant(str(text)) if node not in self._docstrings:
                    yield text
                case ast.ClassDef(name=name, body=body):
                    yield name
                    for line in body:
                        if isinstance(line, ast.Assign):
                            yield ast.unparse(line.targets[0])
                case ast.AsyncFunctionDef(name=name) | ast.keyword(arg=str(name)):
                    yield name

    def _text(self, node: ast.expr) -> str:
        text = self._known_text(node)
        if text is not None:
            self._used.add(node)
        return UNKNOWN if text is None else re.sub(f"{UNKNOWN}+", UNKNOWN, text)

    def _known_text(self, node: ast.expr) -> str | None:
        match node:
            case ast.Constant(str(text)):
                return text
            case ast.Name("__file__"):
                return self._file
            case ast.Name(name):
                return (self._constants if self._bound[name] else self._shared).get(name)
            case ast.JoinedStr(parts):
                return "".join(map(self._text, parts))
            case ast.FormattedValue(value, format_spec=None):
                return self._text(value)
            case ast.BinOp(left, ast.Add(), right):
                return self._text(left) + self._text(right)
            case ast.BinOp(left, ast.Div(), right):
                return f"{self._text(left)}/{self._text(right)}"
            case ast.BinOp(left, ast.Mod()):
                return re.sub(r"%(\(\w+\))?[-\d.]*[a-z]", UNKNOWN, self._text(left))
            case ast.Attribute(value, "parent"):
                return f"{self._text(value)}/.."
            case ast.Subscript(ast.Attribute(value, "parents"), ast.Constant(int(up))):
                return self._text(value) + "/.." * min(up + 1, _MAX_PATH_LENGTH)
            case ast.Attribute(_, name):
                return self._shared.get(name)
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, arguments)
            case ast.Call(
                ast.Attribute(ast.Constant(str(separator)), "join"), [ast.List() as items]
            ):
                return separator.join(map(self._text, items.elts))
            case ast.Call(ast.Attribute(owner, name), arguments):
                of_module = ast.unparse(owner) in ("os", "os.path", "path", "pathlib", "glob")
                is_function = of_module and not self._bound[ast.unparse(owner)]
                return self._call(name, arguments if is_function else [owner, *arguments])
        return None

    def _call(self, name: str, arguments: list[ast.expr]) -> str | None:
        """The text of a call, where a method's object counts as its first argument."""
        match name, arguments:
            case _, [path] if name in _SAME_PATH:
                return self._text(path)
            case _, [_, *_] if name in _JOINS:
                return "/".join(map(self._text, arguments))
            case "format", [template, *_]:
                return re.sub(r"\{[^{}]*\}", UNKNOWN, self._text(template))
            case "dirname", [path]:
                return f"{self._text(path)}/.."
            case "with_name", [path, other]:
                return f"{self._text(path)}/../{self._text(other)}"
            case "with_suffix", [path, suffix]:
                return re.sub(r"\.\w+$", "", self._text(path)) + self._text(suffix)
            case "glob", [_, *_]:
                return "/".join(map(self._text, arguments))
            case "rglob", [folder, glob]:
                return f"{self._text(folder)}/**/{self._text(glob)}"
            case "iterdir" | "listdir" | "scandir", [folder]:
                return f"{self._text(folder)}/*"
            case "walk", [folder]:
                return f"{self._text(folder)}/**/*"
        return None
