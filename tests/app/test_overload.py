"""A game whose ticks take too long slows down, and its frames keep coming."""

import gc
from types import SimpleNamespace

import pytest

from hoptick import App, Game, Level
from hoptick.app import pacer
from hoptick.app.pacer import MAX_FRAME_SECONDS

TICK, DRAWING = 1 / 60, 0.003


@pytest.fixture
def play(sim, monkeypatch):
    """Runs frames on a made-up clock. It gives the pacer and the length of each frame."""
    clock = SimpleNamespace(now=0.0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(pacer, "time", clock)
    monkeypatch.setattr(pacer, "MAX_FRAME_SECONDS", MAX_FRAME_SECONDS)

    def frames(tick_seconds, count=300):
        world, lengths = sim.load(Level(), game=Game(Level())), [TICK]

        def step():
            world.step()
            clock.now += tick_seconds(world.tick)

        paced = pacer.Pacer(world, step)
        for _ in range(count):
            start = clock.now
            paced.advance(lengths[-1])
            lengths.append(max(clock.now - start + DRAWING, TICK))
        return paced, lengths[:-1]

    return frames


@pytest.mark.parametrize("cost", [0.02, 0.05, 0.3])
async def test_slow_ticks_come_one_a_frame(play, cost):
    paced, lengths = play(lambda tick: cost if tick > 50 else 0.001)
    assert max(lengths[60:]) == pytest.approx(cost + DRAWING)
    assert paced.speed == pytest.approx(TICK / (cost + DRAWING), abs=0.02)
    assert paced.between > 0.99


async def test_ticks_that_are_slow_by_turns_do_not_pile_up(play):
    _, lengths = play(lambda tick: 0.001 if tick % 3 else 0.08)
    assert max(lengths[30:]) < 0.1


async def test_the_time_of_one_slow_tick_is_made_up(play):
    paced, lengths = play(lambda tick: 0.2 if tick == 50 else 0.003)
    assert paced.world.tick == pytest.approx(sum(lengths) / TICK, abs=1)
    assert paced.speed == 1


async def test_collections_skip_what_was_loaded_until_the_level_ends(sim):
    app = App(sim.stage, Game(Level()))
    app.begin()
    app._is_drawn = True
    app.step()
    assert gc.get_freeze_count() > 10_000
    app.ui.close()
    assert gc.get_freeze_count() == 0
