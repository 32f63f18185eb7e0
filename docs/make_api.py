"""Writes api.md from the docstrings of the public names: `python docs/make_api.py`."""

import ast
import functools
import importlib
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

PACKAGES = ["", ".moves", ".app", ".storage", ".hosting", ".testing"]
# Users meet these as attributes and results, and never need to import them.
UNEXPORTED = [
    "hoptick.input.controls:Controls",
    "hoptick.input.controls:Button",
    "hoptick.waits.conditions:State",
    "hoptick.waits.behaviour:Behaviour",
    "hoptick.scene.visual:Visual",
    "hoptick.scene.scene:Scene",
    "hoptick.scene.camera:Camera",
    "hoptick.physics.queries:Queries",
    "hoptick.physics.queries:Hit",
]
# Members by which one layer of the framework drives another. Games have no use for them.
PLUMBING = {
    *["advance", "aim", "anchor", "announce", "begin_tick", "breathe", "bursts", "clip", "drawn"],
    *["enter", "feed", "forget", "last_run", "last_state", "next_frame_tick", "prepared", "put"],
    *["remember", "remembers", "reorder", "revision", "sources", "successor", "teleported", "was"],
    *["watch", "describe", "attach", "detach", "finishes"],
}

Function = ast.FunctionDef | ast.AsyncFunctionDef


def reference() -> str:
    lines = ["# API reference", "", "Made from the docstrings by `python docs/make_api.py`.", ""]
    seen: set[object] = set()
    for suffix in PACKAGES:
        package = importlib.import_module(f"hoptick{suffix}")
        lines += [f"## {package.__name__}", ""]
        for name in package.__all__:
            thing = getattr(package, name)
            module = getattr(thing, "__module__", "")
            if thing not in seen and module.startswith("hoptick"):
                seen.add(thing)
                lines += entry(module, name)
    lines += ["## Met as attributes", ""]
    for each in UNEXPORTED:
        lines += entry(*each.split(":"))
    return "\n".join(lines)


@functools.cache
def definitions(module: str) -> dict[str, ast.ClassDef | Function]:
    tree = ast.parse(Path(sys.modules[module].__file__ or "").read_text(encoding="utf-8"))
    return {node.name: node for node in tree.body if isinstance(node, ast.ClassDef | Function)}


def entry(module: str, name: str) -> list[str]:
    if (node := definitions(module).get(name)) is None:
        return []
    rows = []
    if isinstance(node, ast.ClassDef):
        rows += members(node)
        for base in getattr(sys.modules[module], name).__bases__:
            if base.__module__ == "hoptick.physics.placed":  # Body's fields are in a file apart
                rows += members(definitions(base.__module__)[base.__name__])
    text = ast.get_docstring(node) or ""
    return [f"### {name}", "", f"`{heading(node)}`", "", *[text, ""] * bool(text)] + (
        [*rows, ""] if rows else []
    )


def heading(node: ast.ClassDef | Function) -> str:
    if not isinstance(node, ast.ClassDef):
        return signature(node, node.name)
    made = [each for each in node.body if getattr(each, "name", "") == "__init__"]
    if made and isinstance(made[-1], ast.FunctionDef):
        return signature(made[-1], node.name)
    return f"class {node.name}"


def signature(node: Function, name: str) -> str:
    arguments = ast.parse(f"def f({ast.unparse(node.args)}): ...").body[0]
    for each in ast.walk(arguments):
        if isinstance(each, ast.arg):
            each.annotation = None
    assert isinstance(arguments, ast.FunctionDef)
    listed = ast.unparse(arguments.args).removeprefix("self").removeprefix("cls").lstrip(", ")
    return f"{'await ' * isinstance(node, ast.AsyncFunctionDef)}{name}({listed})"


def members(node: ast.ClassDef) -> Iterator[str]:
    rows: dict[str, str] = {}
    for each in node.body:
        if isinstance(each, Function) and each.name == "__init__":
            rows |= {name: row for name, row, told in attributes(each.body) if told}
        elif isinstance(each, Function):
            marks = " ".join(map(ast.unparse, each.decorator_list))
            text = summary(ast.get_docstring(each))
            if "setter" not in marks:
                shown = each.name if "property" in marks else signature(each, each.name)
                rows[each.name] = f"- `{shown}`{text}"
    rows = {name: row for name, row, _ in attributes(node.body)} | rows
    return (row for name, row in rows.items() if name[0] != "_" and name not in PLUMBING)


def attributes(body: list[ast.stmt]) -> Iterator[tuple[str, str, bool]]:
    for line, after in itertools.zip_longest(body, body[1:]):
        if isinstance(line, ast.Assign | ast.AnnAssign):
            target = line.targets[0] if isinstance(line, ast.Assign) else line.target
            written = ast.unparse(target)
            name = written.replace("self.", "")
            told = isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
            text = summary(after.value.value) if told else ""
            value = ast.unparse(line.value) if line.value and name == written else ""
            default = f" = {value}" if 0 < len(value) < 30 and "field(" not in value else ""
            yield name, f"- `{name}{default}`{text}", told


def summary(docstring: str | None) -> str:
    return ": " + " ".join(docstring.split("\n\n")[0].split()) if docstring else ""


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(reference(), encoding="utf-8")
