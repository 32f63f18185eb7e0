"""Where a press goes when a menu opens or closes, or one level follows another."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptick import Body, Entity, Game, GameError, Level, Signal, race, ticks
from hoptick.app import menu
from hoptick.errors import BehaviourError
from hoptick.input import Bindings, Devices, InputQueue
from hoptick.replay import Replay, read_recording, write_recording

ROOM = "#......#\n#.P....#\n########"


class Counter(Entity):
    """Steps right with each press of fire, so that a press shows in the run's hash."""

    body = Body(8, 8)

    def setup(self):
        self.presses = 0
        self.on(self.controls["fire"].press(), self.count)

    def count(self):
        self.presses += 1
        self.x += 1


def game(fire="x", **options):
    return Game({"a": ROOM, "b": ROOM}, Counter, keys={"fire": fire}, **options)


def was_ever_held(sim):
    inputs = sim.run.recording.inputs
    return any(held.action == "fire" for _, snapshot in inputs for held in snapshot.held)


@pytest.mark.parametrize(
    "control",
    [
        *("pad b", "pad a", "pad start", "escape", "backspace", "p", "return", "keypad enter"),
        *("space", "mouse left", "mouse right"),
    ],
)
async def test_the_press_that_closes_a_menu_does_not_reach_the_level(sim, control):
    app = sim.launch(game=game(control))
    await sim.type("escape")
    await sim.step(20)
    sim.point(480, 250)
    sim.key_down(control)
    await sim.step(10)
    assert app.menu is None and not sim.world.paused
    assert not was_ever_held(sim)
    sim.key_up(control)
    await sim.type(control)
    assert sim.hero.presses == 1 or app.menu is not None


async def test_a_trigger_that_closed_a_menu_stays_out_as_it_is_squeezed_further(sim):
    trigger = "pad right trigger"
    app = sim.launch(game=Game(ROOM, Counter, keys={"fire": trigger, "confirm": trigger}))
    await sim.type("escape")
    for strength in 0.3, 0.6, 1:
        app.change(0, trigger, strength)
        await sim.step(3)
    assert app.menu is None and not was_ever_held(sim)


async def test_a_press_that_the_flow_awaits_on_its_own_screen_stays_out(sim):
    async def flow(app):
        await app.ui.controls()["fire"].press()
        await ticks(5)
        with app.play("a") as world:
            await world.finished

    sim.launch(game=game(flow=flow))
    sim.key_down("x")
    await sim.step(20)
    assert not was_ever_held(sim)


async def both_levels(app):
    for name in "ab":
        with app.play(name) as world:
            await world.finished
        await ticks(5)


@pytest.mark.parametrize("control", ["x", "space", "pad a", "mouse left"])
@pytest.mark.parametrize("when", ["in the first", "between them"])
async def test_a_key_stays_held_into_the_next_level_and_is_no_press(sim, tmp_path, control, when):
    app = sim.launch(game=game(control, flow=both_levels))
    app.hashing = True
    if when == "in the first":
        sim.key_down(control)
    await sim.step(3)
    sim.world.finished = True
    await sim.step(2)
    sim.key_down(control)
    await sim.step(10)
    assert sim.world.name == "b" and sim.hero.controls["fire"].down and sim.hero.presses == 0
    sim.key_up(control)
    await sim.step()
    assert sim.hero.controls["fire"].released
    await sim.type(control)
    assert sim.hero.presses == 1

    write_recording(sim.run.recording, tmp_path / "run.json")
    replay = Replay(sim.stage, app.game, read_recording(tmp_path / "run.json"))
    replay.finish()
    assert replay.check and replay.world.hero.presses == 1


@pytest.mark.parametrize("control", ["x", "space"])
@pytest.mark.parametrize(("keys", "presses"), [(["return"], 1), (["down", "return"], 0)])
async def test_a_key_stays_held_through_a_pause_and_a_restart(sim, control, keys, presses):
    sim.launch(game=game(control))
    sim.key_down(control)
    await sim.step(3)
    await sim.type("escape", *keys)
    await sim.step(30)
    assert not sim.world.paused
    assert sim.hero.controls["fire"].down and sim.hero.presses == presses


async def test_a_key_that_goes_down_in_a_pause_is_held_afterwards_but_not_pressed(sim):
    sim.launch(game=game())
    await sim.type("escape")
    sim.key_down("x")
    await sim.type("escape")
    await sim.step(3)
    assert sim.hero.controls["fire"].down and sim.hero.presses == 0


async def test_a_key_let_go_in_an_inner_level_does_not_stick_in_the_outer_one(sim):
    async def flow(app):
        with app.play("a") as outer:
            await ticks(5)
            with app.play("b"):
                await ticks(5)
            await outer.finished

    sim.launch(game=game(flow=flow))
    sim.key_down("x")
    await sim.step(7)
    sim.key_up("x")
    await sim.step(10)
    assert sim.world.name == "a" and sim.hero.controls["fire"].up


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["space", "w", "mouse left", "menu", "tick", "move"])))
def test_whatever_happens_the_level_ends_up_holding_what_the_keys_hold(steps):
    bindings, level = Bindings({"fire": "mouse left"}), InputQueue()
    devices, listening = Devices(bindings, InputQueue()), False
    for number, step in enumerate(steps):
        if step == "menu":
            listening = not listening
            devices._connect(level if listening else None)
        elif step == "tick":
            level._take()
        elif step == "move":
            level.point(number, 0)
        else:
            devices._change("keyboard", step, 0 if devices.is_down(step) else 1)
    devices._connect(level)
    last = [level._take() for _ in range(12)][-1]
    down = [control for control in ("space", "w", "mouse left") if devices.is_down(control)]
    wanted = {action for control in down for _, action in bindings.meanings(control)}
    assert {held.action for held in last.held} == wanted and last.pointer == level.pointer


async def override_it(world):
    await ticks(3)
    with world.paused.override(True):
        await world.controls()["confirm"].press()


async def assign_it(world):
    await ticks(3)
    world.paused = True


async def set_its_value(world):
    await ticks(3)
    world.paused.value = True


def in_a_handler(world):
    world.root.once(ticks(3), lambda: setattr(world, "paused", True))


@pytest.mark.parametrize("script", [override_it, assign_it, set_its_value, in_a_handler])
@pytest.mark.parametrize("opening", ["load", "launch"])
async def test_a_level_that_pauses_itself_is_told_at_its_line(sim, script, opening):
    getattr(sim, opening)(game=Game(Level(setup=script)))
    with pytest.raises(BehaviourError, match="cannot pause itself") as caught:
        await sim.step(10)
    assert "test_handover.py" in str(caught.value)


async def test_a_setup_that_pauses_under_the_stock_flow_is_told(sim):
    paused = Level(setup=lambda world: setattr(world, "paused", True))
    with pytest.raises((BehaviourError, GameError), match="cannot pause itself"):
        sim.launch(game=Game(paused))


async def test_a_level_can_ask_its_flow_for_a_pause(sim):
    talk = Signal()

    async def script(world):
        await ticks(3)
        talk.emit()

    async def flow(app):
        with app.play() as world:
            await race(talk, world.finished)
            with world.paused.override(True):
                await menu(app, "Hello", ["Bye"])
            await world.finished

    sim.launch(game=Game(Level(setup=script), flow=flow))
    await sim.step(10)
    assert sim.world.paused and sim.tick == 3
    await sim.type("return")
    assert sim.tick > 3
