"""Every Python block in the manual runs, and every link in it leads somewhere."""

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


def test_the_readme_lists_every_page():
    assert [p.name for p in PAGES[1:] if f"(docs/{p.name})" not in text_of(PAGES[0])] == []
