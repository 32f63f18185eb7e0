"""The pytest plugin."""

from collections.abc import AsyncIterator

import pytest

from hoptick.testing.sim import Sim, open_sim

try:
    from pytest_trio import trio_fixture
except ImportError:

    @pytest.fixture
    def sim() -> None:
        """Needs pytest-trio."""
        pytest.fail("the sim fixture needs pytest-trio: pip install pytest-trio", pytrace=False)

else:

    @trio_fixture  # type: ignore[untyped-decorator, no-redef, unused-ignore]
    async def sim(request: pytest.FixtureRequest) -> AsyncIterator[Sim]:
        """A game that runs on simulated ticks: see `hoptick.testing.Sim`."""
        async with open_sim(folder=request.config.rootpath) as simulation:
            yield simulation


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Run each test that uses `sim` on Trio, with no marker or setting."""
    for item in items:
        if "sim" in getattr(item, "fixturenames", ()) and not item.get_closest_marker("trio"):
            definitions = item._fixtureinfo.name2fixturedefs.get("sim")  # type: ignore[attr-defined]
            if definitions and definitions[-1].func.__module__ == __name__:
                item.add_marker(pytest.mark.trio)
