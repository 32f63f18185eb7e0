"""Write api.md from the docstrings: `python docs/make_api.py`.

The reference holds every name that a public package exports, and every class that one of those
takes, returns or holds. A name is left out only if it starts with an underscore.
"""

import functools
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import griffe

ROOT = Path(__file__).parent.parent
PACKAGES = {
    "hoptick": "Entities, waits, physics, visuals and games.",
    "hoptick.moves": "Stock behaviours for heroes, enemies and platforms.",
    "hoptick.angles": "Angles and directions that give the same bits on every system.",
    "hoptick.rigid": "Rigid bodies, joints and motors.",
    "hoptick.app": "Menus, and the parts of a game's flow.",
    "hoptick.storage": "Saves and settings.",
    "hoptick.testing": "The test kit.",
    "hoptick.hosting": "Running a game in asyncio or in your own loop.",
    "hoptick.levels": "Reading level files.",
}
# Public names in packages whose other exports are for the framework's own use.
SINGLE_NAMES = [
    "hoptick.world.build",
    "hoptick.world.OutsideError",
    "hoptick.testing.search.player_input",
]
LINE_LENGTH = 100
INTRODUCTION = """\
# API reference

This page lists every public name, with its docstring. Any name that starts with an underscore is
internal and may change. To update the page, edit the docstrings and run `python docs/make_api.py`.
"""


@dataclass
class Entry:
    """One heading of the reference."""

    title: str
    section: str
    target: griffe.Object
    exported: bool


@functools.cache
def package() -> griffe.Module:
    return griffe.load("hoptick", search_paths=[ROOT / "framework"], allow_inspection=False)


def find(path: str) -> griffe.Object:
    """Return the definition that a dotted path leads to, through any imports."""
    found = package().modules_collection[path]
    if found.is_alias:
        found = found.final_target
    if found.is_module and found.name in found.members:  # A module hides the function it holds.
        return find(f"{found.path}.{found.name}")
    return found


@functools.cache
def entries() -> dict[str, Entry]:
    """Return all the entries in the order of the page, keyed by the path of their definition."""
    found: dict[str, Entry] = {}

    def add(target: griffe.Object, name: str, home: str, section: str, exported: bool) -> None:
        taken = any(entry.title == name for entry in found.values())
        title = f"{home}.{name}" if taken else name
        found.setdefault(target.path, Entry(title, section, target, exported))

    for home in PACKAGES:
        for name in package().modules_collection[home].exports:
            add(find(f"{home}.{name}"), str(name), home, home, exported=True)
    for path in SINGLE_NAMES:
        found[find(path).path] = Entry(path, "Other names", find(path), exported=True)

    reached: dict[str, griffe.Object] = {}
    waiting = [(entry.target, True) for entry in found.values()]
    while waiting:
        for other in types_used_by(*waiting.pop()):
            if other.path not in found and other.path not in reached:
                reached[other.path] = other
                waiting.append((other, False))
    for other in sorted(reached.values(), key=lambda each: (each.name, each.path)):
        if other.is_class and is_public(other.name):
            add(other, other.name, other.parent.path, "Other classes", exported=False)
    return found


def is_public(name: str) -> bool:
    return not name.startswith("_")


def types_used_by(target: griffe.Object, exported: bool) -> Iterator[griffe.Object]:
    """Yield the classes and type aliases that the public side of `target` mentions."""
    if target.is_class:
        for member in members(target).values():
            if is_public(member.parent.name):  # A base class that supplies this member.
                yield member.parent
            yield from types_used_by(member, exported)
        for name in "__getitem__", "__iter__", "__enter__", "__aenter__":
            if name in target.functions:
                yield from definitions_in(target.functions[name].returns)
        public = [each for each in target.parameters if is_public(each.name)]
        expressions = [each.annotation for each in public] if exported else []
    elif target.is_function:
        expressions = [target.returns, *(each.annotation for each in target.parameters)]
    else:
        expressions = [type_of(target) if target.parent.is_class else target.value]
    for expression in expressions:
        yield from definitions_in(expression)


def definitions_in(expression: griffe.Expr | str | None) -> Iterator[griffe.Object]:
    if not isinstance(expression, griffe.Expr):
        return
    for part in expression.iterate(flat=True):
        if isinstance(part, griffe.ExprName) and part.canonical_path.startswith("hoptick."):
            try:
                definition = find(part.canonical_path)
            except (KeyError, griffe.AliasResolutionError):  # A parameter, or another library's.
                continue
            if definition.is_class or (definition.is_attribute and definition.parent.is_module):
                yield definition


def type_of(attribute: griffe.Attribute) -> griffe.Expr | str | None:
    """Return an attribute's annotation, or else the type of the value that it is given."""
    value = attribute.value
    if attribute.annotation is not None:
        return attribute.annotation
    if isinstance(value, griffe.ExprName) and value.name in attribute.parent.parameters:
        return attribute.parent.parameters[value.name].annotation
    if isinstance(value, griffe.ExprCall):
        is_constructor = any(each.is_class for each in definitions_in(value.function))
        return value.function if is_constructor else None
    return None


def members(cls: griffe.Class) -> dict[str, griffe.Object]:
    """Return the public members of a class, its own first and then those that it inherits.

    An override that has no docstring gives way to the inherited member that has one.
    """
    found: dict[str, griffe.Object] = {}
    for owner in [cls, *cls.mro()]:
        for name, member in owner.members.items():
            if not is_public(name) or member.is_alias:
                continue
            if name not in found or (member.docstring and not found[name].docstring):
                found[name] = member
    return found


def docstring(target: griffe.Object) -> str:
    return target.docstring.value if target.docstring else ""


def undocumented() -> list[str]:
    """Return the dotted path of each public name that has no docstring."""
    targets = [entry.target for entry in entries().values()]
    targets += [member for each in targets if each.is_class for member in members(each).values()]
    return sorted({target.path for target in targets if not target.docstring})


def parameters(target: griffe.Class | griffe.Function) -> list[str]:
    kinds = griffe.ParameterKind
    listed: list[str] = []
    for each in target.parameters:
        if each.name in ("self", "cls") or not is_public(each.name):
            continue
        if each.kind is kinds.keyword_only and not any(text[0] == "*" for text in listed):
            listed.append("*")
        if each.kind is kinds.var_positional:
            listed.append(f"*{each.name}")
        elif each.kind is kinds.var_keyword:
            listed.append(f"**{each.name}")
        else:
            listed.append(each.name if each.default is None else f"{each.name}={each.default}")
    return listed


def usage(target: griffe.Object, wrap: bool = False) -> str:
    """Return a name as a program would use it, with `await` or `with` in front if it needs one."""
    if target.is_attribute:
        if target.parent.is_module:
            return f"{target.name} = {target.value}"
        annotation = type_of(target)
        text = (
            f"{target.name}: {annotation}" if annotation and is_plain(annotation) else target.name
        )
        has_default = "class-attribute" in target.labels and isinstance(target.value, str)
        return f"{text} = {target.value}" if has_default else text
    prefix, result = "", ""
    if target.is_function:
        prefix, result = calling_convention(target)
    listed = parameters(target)
    text = f"{prefix}{target.name}({', '.join(listed)}){result}"
    if wrap and len(text) > LINE_LENGTH:
        lines = textwrap.wrap(
            ", ".join(each.replace(" ", "\0") for each in listed), LINE_LENGTH - 4
        )
        inside = textwrap.indent("\n".join(lines).replace("\0", " "), "    ")
        return f"{prefix}{target.name}(\n{inside}\n){result}"
    return text


def is_plain(annotation: griffe.Expr | str) -> bool:
    """Return whether an annotation is free of internal names, which would tell a reader nothing."""
    return all(is_public(each.name) for each in definitions_in(annotation))


def calling_convention(function: griffe.Function) -> tuple[str, str]:
    """Return what goes before and after a call, such as `async with ` and ` as Stage`."""
    marks = " ".join(each.callable_path for each in function.decorators)
    returns = function.returns
    marks += " " + str(returns).partition("[")[0].lower()
    if "contextmanager" in marks:
        value = returns.slice if isinstance(returns, griffe.ExprSubscript) else None
        if isinstance(value, griffe.ExprTuple):
            value = value.elements[0]
        result = f" as {value}" if str(value) != "None" and is_plain(value) else ""
        return ("async with " if "asynccontextmanager" in marks else "with "), result
    result = f" -> {returns}" if str(returns) != "None" and is_plain(returns) else ""
    return ("await " if "async" in function.labels else ""), result


def link(entry: Entry) -> str:
    return f"[{entry.title}](#{entry.title.lower().replace('.', '')})"


def blocks(entry: Entry) -> Iterator[str]:
    """Yield the Markdown paragraphs of one entry."""
    target = entry.target
    yield f"### {entry.title}"
    if entry.exported and (not target.is_class or parameters(target)):
        yield f"```py\n{usage(target, wrap=True)}\n```"
    yield docstring(target)
    if not target.is_class:
        return
    inherited: dict[str, list[str]] = {}
    for name, member in members(target).items():
        if member.parent is not target and member.parent.path in entries():
            inherited.setdefault(member.parent.path, []).append(f"`{name}`")
        else:
            yield f"- `{usage(member)}`\n\n{textwrap.indent(docstring(member), '    ')}".rstrip()
    for base, names in inherited.items():
        sentence = f"It inherits from {link(entries()[base])}: {', '.join(names)}."
        yield textwrap.fill(sentence, LINE_LENGTH, break_long_words=False)


def reference() -> str:
    """Return the text of api.md."""
    sections = {
        **PACKAGES,
        "Other names": "Import each of these by the path in its heading.",
        "Other classes": "A game meets these as attributes, arguments, results and base classes.",
    }
    paragraphs = [INTRODUCTION.strip()]
    for section, summary in sections.items():
        paragraphs += [f"## {section}", summary]
        for entry in entries().values():
            if entry.section == section:
                paragraphs += filter(None, blocks(entry))
    return "\n\n".join(paragraphs) + "\n"


if __name__ == "__main__":
    (ROOT / "docs" / "api.md").write_text(reference(), encoding="utf-8", newline="\n")
    for path in undocumented():
        print(f"{path} has no docstring")
