"""What a game keeps from one start to the next, and where."""

import dataclasses
import runpy

from hoptick import Game
from hoptick.app import play_levels
from hoptick.app.loop import Loop
from hoptick.backend.embedded_window import EmbeddedWindow
from hoptick.input import events


def press_f11(app):
    for strength in 1, 0:
        Loop(app, EmbeddedWindow(), None).handle(events.Control("keyboard", "f11", strength))


async def test_f11_is_remembered_with_no_visit_to_the_options(launch, tmp_path):
    for expected in True, False:
        press_f11(launch(folder=tmp_path))
        assert launch(folder=tmp_path).full_screen is expected


async def test_f11_writes_nothing_for_a_flow_that_loads_no_settings(launch, tmp_path):
    app = launch(play_levels, tmp_path)
    press_f11(app)
    assert app.full_screen and not list(tmp_path.iterdir())


async def test_play_levels_begins_where_told_and_tells_of_a_finish_once(sim, launch):
    finished = []
    app = launch(lambda app: play_levels(app, "two", lambda world: finished.append(world.name)))
    await sim.type("escape", "escape")
    assert finished == []
    sim.world.finished = True
    await sim.until(lambda: app.menu)
    assert finished == ["two"]
    sim.launch("one", game=app.game)
    assert sim.world.name == "one"


def test_untitled_games_each_have_a_folder_of_their_own(tmp_path):
    def game_in(name):
        script = tmp_path / name
        script.parent.mkdir(exist_ok=True)
        script.write_text("from hoptick import Game\ngame = Game()")
        return runpy.run_path(str(script))["game"]

    names = [game_in(each).save_name for each in ("a/game.py", "a/other.py", "é/game.py")]
    assert len(set(names)) == 3
    assert dataclasses.replace(game_in("a/game.py"), rate=30).save_name == names[0]
    assert Game(title="Caves").save_name == "Caves"
    assert Game(title="Caves", save_folder="caves-2").save_name == "caves-2"
