"""The pytest plugin. It loads in every pytest run, so it imports the kit only for a `sim` test."""

from __future__ import annotations

import re
import tempfile
import zlib
from collections.abc import AsyncIterator, Generator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from hoptick.errors import GameError

if TYPE_CHECKING:
    from hoptick.testing.sim import Sim

_SIM = pytest.StashKey["Sim"]()

try:
    from pytest_trio import trio_fixture  # type: ignore[import-untyped]
except ImportError:

    @pytest.fixture
    def sim() -> None:
        """Needs pytest-trio."""
        pytest.fail("the sim fixture needs pytest-trio: pip install pytest-trio", pytrace=False)

else:

    @trio_fixture  # type: ignore[untyped-decorator, no-redef, unused-ignore]
    async def sim(request: pytest.FixtureRequest) -> AsyncIterator[Sim]:
        """A game that runs on simulated ticks: see `hoptick.testing.Sim`."""
        from hoptick.testing.opening import open_sim

        async with open_sim(folder=request.config.rootpath) as simulation:
            simulation.updates_pictures = request.config.getoption("update_pictures")
            request.node.stash[_SIM] = simulation
            yield simulation


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Run each test that uses `sim` on Trio, with no marker or setting."""
    for item in items:
        if "sim" in getattr(item, "fixturenames", ()) and not item.get_closest_marker("trio"):
            definitions = item._fixtureinfo.name2fixturedefs.get("sim")  # type: ignore[attr-defined]
            if definitions and definitions[-1].func.__module__ == __name__:
                item.add_marker(pytest.mark.trio)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("hoptick").addoption(
        "--update-pictures",
        action="store_true",
        help="write the files that sim.assert_picture compares with",
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Give a failed `sim` test a picture and a recording."""
    report = yield
    if call.when == "call" and _SIM in item.stash:
        simulation = item.stash[_SIM]
        del item.stash[_SIM]  # or every test's world would live as long as the run
        if report.failed:
            from hoptick.testing.evidence import leave_evidence

            cache = getattr(item.config, "cache", None)
            folder = cache.mkdir("hoptick") if cache else Path(tempfile.mkdtemp(prefix="hoptick-"))
            name = re.sub(r"\W+", "_", item.name)[:80] + f"-{zlib.crc32(item.nodeid.encode()):x}"
            try:
                lines = leave_evidence(simulation, folder / name, item.config.rootpath)
            except GameError as error:
                lines = [f"no picture or recording: {error}"]
            if lines:
                report.sections.append(("hoptick", "\n".join(lines)))
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Report a `sim` test's failure as itself, not inside pytest-trio's exception group."""
    __tracebackhide__ = True
    try:
        return (yield)
    except BaseExceptionGroup as group:
        error: BaseException = group
        while isinstance(error, BaseExceptionGroup) and len(error.exceptions) == 1:
            error = error.exceptions[0]
        if _SIM not in item.stash:
            raise
    raise error
