"""Spare runs make a step back quick, and the game cannot tell that they are there."""

import pytest

from hoptick.devtools import spares, workbench
from hoptick.project import find_game

GAME = """
import logging
from hoptick import *

{top}

async def wander(self):
    while True:
        await tick()
        self.body.vx = self.controls.x * 50 + self.world.random.uniform(-9, 9)
        {each_tick}

class Hero(Entity):
    body, behaviours, steps = Body(8, 8), (wander,), 0

    def setup(self):
        {setup}

game = Game("#.P.....#\\n#########", Hero)
"""


@pytest.fixture
def make_game(folder, monkeypatch):
    monkeypatch.setattr(spares, "LAG_SECONDS", (0.5, 1))
    monkeypatch.setattr(spares, "_WORTHWHILE_SECONDS", 0.5)
    monkeypatch.setattr(spares, "_CHECK_SECONDS", 0.25)
    monkeypatch.setattr(workbench, "SPARE_SHARE", 1000)  # so that the machine's speed is no matter
    monkeypatch.setattr(workbench, "SPARE_SECONDS", 1000)

    def make(top="", each_tick="pass", setup="pass"):
        (folder / "wanderer.py").write_text(GAME.format(top=top, each_tick=each_tick, setup=setup))
        (folder / "pyproject.toml").write_text('[tool.hoptick]\ngame = "wanderer"\n')
        return find_game()

    return make


def ticks_to_step_back(desk):
    counted, attach = [], desk.bench.timeline.on_rerun
    desk.bench.timeline.on_rerun = lambda run: run._observers.append(counted.append)
    desk.press("f6")
    desk.bench.timeline.on_rerun = attach
    return len(counted)


async def test_a_step_back_goes_on_from_a_spare_and_gives_the_same_state(sim, open_desk, make_game):
    with open_desk(sim, game=make_game()) as desk:
        states = desk.states(300)
        for back in 1, 2:
            assert ticks_to_step_back(desk) <= 70
            assert (desk.tick, desk.world.state()) == (300 - back, states[300 - back])
        assert ticks_to_step_back(desk) == 297
        desk.frames(4)  # New spares are made during the pause.
        assert ticks_to_step_back(desk) <= 30
        assert desk.world.state() == states[296]


async def test_no_spare_holds_input_that_was_played_over(sim, open_desk, make_game):
    with open_desk(sim, game=make_game(), hashing=True) as desk:
        desk.ticks(300)
        desk.press("f5")
        desk.scrub_to(250)
        desk.press("f5")
        desk.down("right")
        states, hashes = desk.states(100), desk.run.recording.hashes
        assert ticks_to_step_back(desk) <= 40
        assert desk.world.state() == states[desk.tick]
        assert desk.run.recording.hashes == hashes[: len(hashes) * 349 // 350]


async def test_a_spare_prints_and_logs_nothing(sim, open_desk, make_game, capsys, caplog):
    game = make_game(each_tick="print(self.world.tick); logging.warning('again')")
    with open_desk(sim, game=game) as desk:
        desk.ticks(200)
        assert capsys.readouterr().out.split() == [str(tick) for tick in range(1, 201)]
        assert len(caplog.records) == 200
        assert ticks_to_step_back(desk) <= 40


@pytest.mark.parametrize(
    "code",
    [
        {"top": "score = 0", "each_tick": "globals()['score'] += 1"},
        {"top": "seen = {'ticks': []}", "each_tick": "seen['ticks'].append(1)"},
        {"top": "score = Property(0)", "each_tick": "score.value += 1"},
        {"each_tick": "Hero.steps += 1"},
        {"top": "heroes = [None]", "setup": "heroes[0] = self"},
    ],
)
async def test_a_game_that_keeps_state_in_its_modules_has_no_spares(
    sim, open_desk, make_game, code
):
    with open_desk(sim, game=make_game(**code)) as desk:
        desk.ticks(200)
        assert len(sim.stage._schedulers) == 2  # the menus and the level
        assert ticks_to_step_back(desk) == 199
