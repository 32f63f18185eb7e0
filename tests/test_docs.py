"""Every Python block in the manual runs, and every link and path in it leads somewhere."""

import ast
import inspect
import re
import sys
import types
from pathlib import Path

import pytest
import trio

from hoptick.testing import open_sim

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


async def run_with_sim(test, fixtures):
    async with open_sim(folder=ROOT) as sim:
        await test(**{name: fixtures.get(name, sim) for name in inspect.signature(test).parameters})


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(text_of(page))], ids=lambda page: page.name
)
def test_the_code_on_a_page_runs_and_its_tests_pass(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    module = types.ModuleType("page")
    module.__file__ = str(tmp_path / "page.py")
    monkeypatch.setitem(sys.modules, "page", module)
    text, fixtures = text_of(page), {"tmp_path": tmp_path}
    for block in BLOCK.finditer(text):
        # Padded, so that a traceback gives the line of the page.
        source = "\n" * text.count("\n", 0, block.start(1)) + block[1]
        exec(compile(source, str(page), "exec"), vars(module))
        for name in re.findall(r"^(?:async )?def (test_\w+)", block[1], re.MULTILINE):
            test = getattr(module, name)
            if inspect.iscoroutinefunction(test):
                trio.run(run_with_sim, test, fixtures)
            else:
                test(*[fixtures[each] for each in inspect.signature(test).parameters])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    ("contents", "entry"),
    [("README.md", "(docs/{})"), ("docs/index.md", "({})"), ("mkdocs.yml", ": {}\n")],
)
def test_each_table_of_contents_lists_every_page(contents, entry):
    names = [page.name for page in PAGES[1:] if page.name != "index.md"]
    assert [name for name in names if entry.format(name) not in text_of(ROOT / contents)] == []


def defines(file, dotted_name):
    """Return whether a Python file defines a function, a class or a `Class.method`."""
    node = ast.parse(text_of(file))
    for name in dotted_name.split("."):
        node = next((each for each in node.body if getattr(each, "name", None) == name), None)
        if node is None:
            return False
    return True


def test_the_files_and_functions_that_the_architecture_page_names_exist():
    text = text_of(ROOT / "docs" / "architecture.md")
    named = re.findall(r"`([\w./]+(?:/|\.py|\.md|\.toml|\.yml))(?::([\w.]+))?`", text)
    missing = []
    for path, name in named:
        found = [each for each in (ROOT / "framework/hoptick" / path, ROOT / path) if each.exists()]
        if not found or (name and not defines(found[0], name)):
            missing.append(f"{path}:{name}")
    assert len(named) > 50 and missing == []
