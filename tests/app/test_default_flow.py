from dataclasses import dataclass

import pytest

from hoptick import Entity, ticks
from hoptick.app import clock
from hoptick.input import NO_INPUT
from hoptick.replay import Replay


@pytest.mark.parametrize("key", ["escape", "p", "pad start"])
async def test_a_pause_key_toggles_the_pause(sim, launch, key):
    launch()
    for _ in range(2):
        await sim.step(3)
        before = sim.tick
        await sim.type(key)
        await sim.step(10)
        assert sim.world.paused and sim.tick == before
        await sim.type(key)
        assert not sim.world.paused and sim.tick == before + 2


async def test_the_key_that_resumes_does_not_jump(sim, launch):
    launch()
    await sim.type("p")
    sim.key_down("space")
    await sim.step(3)
    assert not sim.world.paused and not sim.world.controls()["jump"]


async def test_the_pause_menu_restarts_and_quits(sim, launch):
    app = launch()
    first = sim.world
    await sim.type("escape", "down", "return")
    await sim.until(lambda: sim.world is not first)
    assert (sim.world.name, app.over) == ("one", False)
    await sim.type("escape", "up", "return")
    assert app.over


async def test_a_finish_shows_its_time_and_leads_on_while_there_are_levels(sim, launch):
    app = launch()
    for name, first in ("one", "Next level"), ("two", "Play again"):
        await sim.until(lambda name=name: sim.world.name == name)
        await sim.until(lambda: sim.tick == 29)
        sim.world.finished.value = True
        await sim.until(lambda: app.menu)
        assert (app.menu.items[0].detail, app.menu.focus.label) == ("0:00.50", first)
        await sim.type("return")


@pytest.mark.parametrize(
    ("time", "shown"), [(0, "0:00.00"), (59.999, "1:00.00"), (65.25, "1:05.25")]
)
def test_the_clock_carries_when_it_rounds(time, shown):
    assert clock(time) == shown


@dataclass
class Count:
    n: int = 0


def bump(app):
    saved = app.storage.open("count", Count)
    saved.value.n += 1
    return saved.save()


async def test_a_level_saves_in_live_play_but_not_on_recorded_input(sim, launch, tmp_path):
    app, outcomes = launch(folder=tmp_path), []

    async def keep_saving(_):
        async for _ in ticks(1):
            outcomes.append(bump(app))

    sim.world.spawn(Entity).start(keep_saving)
    sim.world.step(NO_INPUT)
    assert outcomes == [False] and not bump(app) and not list(tmp_path.iterdir())
    await sim.step()
    assert outcomes == [False, True] and (tmp_path / "count.json").exists()


async def test_nothing_is_saved_while_a_replay_is_shown(sim, launch, tmp_path):
    app = launch(folder=tmp_path)
    await sim.step(5)
    viewer = app._successor(app.game, None, None)
    viewer.begin(Replay(sim.stage, app.game, sim.run.recording))
    assert not bump(viewer) and bump(app)


async def test_saves_outlast_a_rewind_and_by_default_stay_in_memory(launch, data_folder):
    app = launch()
    assert bump(app)
    assert app._successor(app.game, None, None).storage.open("count", Count).value.n == 1
    assert not data_folder.exists()
