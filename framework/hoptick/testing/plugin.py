"""The pytest plugin, which provides the `sim` fixture.

It is loaded in every pytest run, so it imports the rest of hoptick only for a `sim` test.
"""

from __future__ import annotations

import inspect
import tempfile
import zlib
from collections.abc import AsyncIterator, Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from hoptick.errors import unwrap_group

if TYPE_CHECKING:
    from hoptick.testing.sim import Sim

_SIM = pytest.StashKey["Sim"]()

try:
    from pytest_trio import trio_fixture  # type: ignore[import-untyped]
except ImportError:

    @pytest.fixture
    def sim() -> None:
        """Fail the test, because the real fixture needs pytest-trio."""
        pytest.fail("the sim fixture needs pytest-trio: pip install pytest-trio", pytrace=False)

else:

    @trio_fixture  # type: ignore[untyped-decorator, no-redef, unused-ignore]
    async def sim(request: pytest.FixtureRequest) -> AsyncIterator[Sim]:
        """A game that runs on simulated ticks: see `hoptick.testing.Sim`."""
        from hoptick.testing.opening import open_sim

        async with open_sim(folder=request.config.rootpath) as simulation:
            simulation._updates_pictures = request.config.getoption("update_pictures")
            request.node.stash[_SIM] = simulation
            yield simulation


def _uses_sim(node: object) -> bool:
    if not isinstance(node, pytest.Function) or "sim" not in node.fixturenames:
        return False
    definitions = node._fixtureinfo.name2fixturedefs.get("sim", ())
    return any(each.func.__module__ == __name__ for each in definitions)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_pycollect_makeitem(
    collector: pytest.Module | pytest.Class, name: str, obj: Any
) -> Generator[None, Any, Any]:
    """Take a `sim` test back from pytest-asyncio and AnyIO, whose auto modes claim every test."""
    own_marks = list(getattr(obj, "pytestmark", ())) if inspect.isfunction(obj) else None
    made = yield
    # A test with an explicit `anyio` marker is left alone, or AnyIO would collect it again.
    if (
        isinstance(made, list)
        and any(map(_uses_sim, made))
        and not made[0].get_closest_marker("anyio")
    ):
        claimed = type(made[0]).__module__.startswith("pytest_asyncio")
        if own_marks is not None and own_marks != list(getattr(obj, "pytestmark", ())):
            obj.pytestmark, claimed = own_marks, True  # AnyIO claims a test by marking it
        if claimed:
            return list(collector._genfunctions(name, obj))
    return made


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Run each test that uses `sim` on Trio, with no marker or setting."""
    for item in items:
        if _uses_sim(item) and not item.get_closest_marker("trio"):
            item.add_marker(pytest.mark.trio)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_fixture_setup(
    fixturedef: Any, request: pytest.FixtureRequest
) -> Generator[None, object, object]:
    """Wrap a `sim` test's async fixtures so that pytest-asyncio and AnyIO leave them to Trio."""
    function = fixturedef.func
    is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    if not (is_async and _uses_sim(request.node)):
        return (yield)
    fixturedef.func = lambda **fixtures: function(**fixtures)
    fixturedef.func.__module__ = function.__module__
    fixturedef.func._force_trio_fixture = True
    try:
        return (yield)
    finally:
        fixturedef.func = function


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
        del item.stash[_SIM]  # Otherwise each test's world would live until pytest exits.
        if report.failed:
            try:
                lines = _evidence(item, simulation)
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # the game's code runs again, and may raise anything
                lines = [f"no picture or recording: {type(error).__name__}: {error}"]
            if lines:
                report.sections.append(("hoptick", "\n".join(lines)))
    return report


def _evidence(item: pytest.Item, simulation: Sim) -> list[str]:
    from hoptick.files import slug
    from hoptick.testing.evidence import leave_evidence

    cache = getattr(item.config, "cache", None)
    folder = cache.mkdir("hoptick") if cache else Path(tempfile.mkdtemp(prefix="hoptick-"))
    name = f"{slug(item.name)}-{zlib.crc32(item.nodeid.encode()):x}"
    return leave_evidence(simulation, folder / name, item.config.rootpath)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Report a `sim` test's failure as itself, not inside pytest-trio's exception group."""
    __tracebackhide__ = True
    try:
        return (yield)
    except BaseExceptionGroup as group:
        if _SIM not in item.stash:
            raise
        error = unwrap_group(group)
    raise error
