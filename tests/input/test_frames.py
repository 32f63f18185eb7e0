"""Real SDL events and frames of any length, through the window's own loop."""

import contextlib
import itertools

import pygame
import pytest

from hoptick import Body, Entity, Game, Level, Rectangle, ticks, tween
from hoptick.app.loop import Loop
from hoptick.backend import render
from hoptick.backend.audio import Audio
from hoptick.backend.window import Window
from hoptick.input import events
from hoptick.replay import Replay
from hoptick_game import game as sample

ROOM = "\n".join(["#" + "." * 98 + "#"] * 9 + ["#" + "." * 49 + "P" + "." * 48 + "#", "#" * 100])
SCANCODES = {"space": 44, "w": 26, "right": 79, "left": 80, "escape": 41, "l": 15, "i": 12}
GAME = Game(
    {"room": ROOM, "two": Level(ROOM, players=2)},
    sample.heroes,
    keys=sample.keys,
    assets=sample.assets,
)


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with Window("test", (320, 180)) as window, contextlib.closing(Audio()) as audio:
        window.events()
        yield lambda app: Loop(app, window, audio)


def key(name, down):
    kind = pygame.KEYDOWN if down else pygame.KEYUP
    pygame.event.post(pygame.Event(kind, scancode=SCANCODES[name], key=0, mod=0))


def run(loop, seconds, fps=60):
    for _ in range(round(seconds * fps)):
        loop.frame(1 / fps)


def heights(sim):
    log = []
    sim.world.root.on(ticks(1), lambda: log.append(sim.hero.y))
    return log


@pytest.mark.parametrize("fps", [10, 240])
async def test_a_tap_between_two_ticks_is_exactly_one_shortest_jump(sim, window, fps):
    sim.load("room", game=GAME)
    expected = heights(sim)
    await sim.tap("jump")
    await sim.step(59)
    loop = window(sim.launch())
    seen = heights(sim)
    key("space", True)
    key("space", False)
    run(loop, 1, fps)
    assert seen == expected and min(seen) < seen[0] - 40


async def test_a_key_and_the_test_kit_press_on_the_same_tick(sim, window):
    sim.load("room", game=GAME)
    await sim.step(3)
    sim.hold("jump")
    await sim.step(5)
    expected = sim.run.recording.inputs[0][0], sim.hero.y
    loop = window(sim.launch())
    run(loop, 3 / 60)
    key("w", True)
    run(loop, 5 / 60)
    assert (sim.run.recording.inputs[0][0], sim.hero.y) == expected


async def test_two_keys_of_one_action_make_one_press_and_one_release(sim, window):
    loop, log = window(sim.launch(game=GAME)), []
    button = sim.hero.controls["jump"]
    sim.hero.on(button.press(), lambda: log.append("press"))
    sim.hero.on(button.release(), lambda: log.append("release"))
    for name, down in ("space", True), ("w", True), ("space", False), ("w", False):
        key(name, down)
        run(loop, 0.1)
        assert bool(button) == ((name, down) != ("w", False))
    assert log == ["press", "release"]


@pytest.mark.parametrize("upset", ["rebind", "focus", "pause", "unplug"])
async def test_nothing_sticks(sim, window, upset):
    loop = window(app := sim.launch(game=GAME))
    if upset == "unplug":
        loop.handle(events.Control(7, "pad stick right", 1))
    else:
        key("right", True)
    run(loop, 0.1)
    assert sim.hero.controls.x == 1
    if upset == "rebind":
        app.devices.bindings.bind("right", "q")
        key("right", False)
    elif upset == "focus":
        pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST))
    elif upset == "pause":
        await sim.type("escape")
        assert sim.world.paused
        key("right", False)
        run(loop, 0.5)
        await sim.type("escape")
    else:
        loop.handle(events.Unplugged(7))
    run(loop, 0.5)
    assert sim.hero.controls.x == 0 and not sim.world.paused


@pytest.mark.parametrize("fps", [30, 60, 144, 500])
@pytest.mark.parametrize(("name", "side"), [("right", 1), ("left", -1)])
async def test_a_run_goes_as_far_at_any_frame_rate_and_does_not_wobble(
    sim, window, fps, name, side
):
    class Runner(sample.heroes["basic"]):
        def setup(self):
            self.sprite.visible = False
            self.show(Rectangle(color="#ff00ff"))

    loop = window(sim.launch(game=Game(ROOM, Runner, assets=sample.assets)))
    start, places = sim.hero.x, set()
    key(name, True)
    for _ in range(fps // 2):
        loop.frame(1 / fps)
        found = pygame.mask.from_threshold(loop.window.surface, "#ff00ff", (9, 9, 9))
        places.add(found.get_bounding_rects()[0].topleft)
    assert sim.hero.x - start == pytest.approx(side * 120)
    assert len(places) == 1


def left_edge(sim, between=1.0):
    surface = pygame.Surface(sim.world.camera.view)
    render.Renderer().draw(surface, sim.world.scene, between)
    found = pygame.mask.from_threshold(surface, "#ff00ff", (9, 9, 9)).get_bounding_rects()
    return found[0].left if found else None


class Dot(Entity):
    body = Body(8, 8, gravity=0)
    look = Rectangle(color="#ff00ff")


async def test_a_quarter_pixel_a_tick_makes_even_steps_across_zero(sim, world):
    world.camera.x = world.camera.y = 0
    dot = world.spawn(Dot, (-8, 0))
    dot.body.vx, edges = 15, []
    for _ in range(64):
        await sim.step()
        edges.append(left_edge(sim))
    assert {len(list(same)) for _, same in list_groups(edges)[1:-1]} == {4}


def list_groups(values):
    return [(value, list(same)) for value, same in itertools.groupby(values)]


async def test_a_step_is_drawn_in_between_but_a_respawn_far_away_is_not(sim, world):
    world.camera.x = world.camera.y = 0
    dot = world.spawn(Dot, (0, 0))
    dot.body.vx = 600
    await sim.step(2)
    world.scene.remember()
    await sim.step()
    assert left_edge(sim) - left_edge(sim, 0.5) == 5
    world.scene.remember()
    dot.body.teleport(-400, 0)
    await sim.step()
    assert left_edge(sim, 0.5) == left_edge(sim)


async def test_a_stall_in_mid_fall_catches_up_only_a_little_and_nothing_tunnels(sim, window):
    loop = window(sim.launch(game=GAME))
    sim.hero.y -= 250
    run(loop, 0.5)
    loop.frame(5)
    assert sim.tick == 30 + 15
    run(loop, 1)
    assert sim.hero.body.bottom == 320


async def test_a_replay_has_the_same_hashes_with_and_without_drawing(sim, window):
    loop = window(app := sim.launch(game=GAME))
    app.run._hashing = True
    for name, down in ("right", True), ("space", True), ("space", False), ("right", False):
        key(name, down)
        run(loop, 0.25, 144)
    replay = Replay(sim.stage, GAME, sim.run.recording)
    while not replay.done:
        replay.step()
    assert replay.recording.hashes == sim.run.recording.hashes
    assert len(replay.recording.hashes) == 60 * 4


async def test_a_pause_stops_a_fuse_while_the_menu_moves(sim):
    app = sim.launch(game=GAME)
    fuse, menu = sim.world.start(ticks(60)), app.ui.spawn(Entity)
    await sim.step(20)
    with sim.world.paused.override(True):
        await sim.until(menu.start(tween(menu, 2, x=50)))
    assert (sim.tick, menu.x) == (20, 50)
    await sim.until(lambda: not fuse.running)
    assert sim.tick == 60


@pytest.mark.parametrize(("scale", "count"), [(0.25, 15), (2, 120)])
async def test_time_scale_changes_how_often_ticks_come(sim, scale, count):
    sim.launch(game=GAME)
    sim.world.time_scale = scale
    await sim.step(60)
    assert sim.tick == count


async def test_a_hit_pause_holds_ticks_back_for_its_length(sim):
    sim.launch(game=GAME)
    sim.world.freeze(0.1)
    await sim.step(10)
    assert sim.tick == 4


async def test_the_pointer_enters_in_view_pixels_whatever_the_windows_size(sim, window):
    loop = window(sim.launch(game=GAME))
    loop.handle(events.Pointer(160, 90))
    run(loop, 1 / 60)
    assert sim.world._snapshot.pointer == (480, 270)
    assert sim.world.pointer == (sim.world.camera.x, sim.world.camera.y)


@pytest.mark.parametrize(
    ("controls", "steering"),
    [
        ([("pad right", 0)], [1, 0]),
        ([("left", 0), ("pad right", 0)], [-1, 1]),
        ([("pad left", 3), ("pad right", 5)], [-1, 1]),
        ([("l", 0)], [0, 1]),
    ],
)
async def test_a_pad_takes_the_first_free_seat(sim, controls, steering):
    sim.launch("two", game=GAME)
    for control, pad in controls:
        sim.key_down(control, pad)
    await sim.step()
    assert [sim.world.controls(player).x for player in (0, 1)] == steering
