"""Sticks, clicks, pads and sounds, as real pygame events and through a real mixer."""

import ctypes
import math
import struct
import wave
from pathlib import Path

import pygame
import pytest
from pygame._sdl2 import controller

from hoptick import Body, Entity, Game, Level, seconds, tick
from hoptick.app import menu
from hoptick.hosting import Embedded
from hoptick.moves import modern

TICK = 1 / 60


class Mover(Entity):
    body = Body(24, 32)
    behaviours = modern(32, dash=None)


@pytest.fixture(autouse=True)
def unheard(monkeypatch, unseen_display):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")


def embed(game):
    return Embedded(game, saves=False)


def tilt(guest, degrees, order=(0, 1)):
    parts = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    for axis in order:
        value = round(parts[axis] * 32767)
        event = pygame.Event(pygame.CONTROLLERAXISMOTION, instance_id=0, axis=axis, value=value)
        guest.handle(event)


def ways_ever_held(guest):
    return {held.action for _, each in guest.app.run.recording.inputs for held in each.held}


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
@pytest.mark.parametrize(
    ("degrees", "ways"),
    [
        *[(18, "right"), (-30, "right"), (200, "left"), (70, "down"), (-110, "up")],
        *[(45, "right down"), (-35, "right up"), (125, "left down"), (225, "left up")],
    ],
)
def test_a_stick_holds_two_ways_only_near_a_diagonal(degrees, ways, order):
    with embed(Game(Level())) as guest:
        tilt(guest, degrees, order)
        guest.update(0.1)
        assert ways_ever_held(guest) == set(ways.split())


def test_a_stick_that_wavers_at_the_edge_of_a_diagonal_does_not_chatter():
    with embed(Game(Level())) as guest:
        seen = []
        for degrees in 29, 33, 29, 33, 24:
            tilt(guest, degrees)
            guest.update(TICK)
            seen.append(bool(guest.world.controls()["down"]))
        assert seen == [False, True, True, True, False]


@pytest.mark.parametrize(
    ("rows", "degrees"),
    [("P...........\n============\n............", 20), ("PHHHHHHHHHHH\n############", -20)],
)
def test_a_stick_a_little_off_level_neither_drops_nor_climbs(rows, degrees):
    with embed(Game(f"{rows}\n############", Mover)) as guest:
        guest.update(0.1)
        tilt(guest, degrees)
        for _ in range(30):
            guest.update(TICK)
        assert guest.world.hero.body.bottom == 32 and guest.world.hero.x > 60


def click(guest, at, button=1):
    for kind in pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP:
        guest.handle(pygame.Event(kind, button=button, pos=at))


def move(guest, to):
    guest.handle(pygame.Event(pygame.MOUSEMOTION, pos=to))


def test_each_click_lands_where_the_mouse_was_when_it_was_clicked():
    with embed(Game(Level(), keys={"a": "mouse left", "b": "mouse back"})) as guest:
        guest.draw(pygame.Surface((960, 540)))
        world, clicks = guest.world, []
        for action in "ab":
            press = world.controls()[action].press()
            world.root.on(press, lambda action=action: clicks.append((action, world.pointer)))
        click(guest, (10, 10))
        click(guest, (20, 20), pygame.BUTTON_X1)
        click(guest, (30, 30))
        move(guest, (500, 500))
        guest.update(0.2)
        assert clicks == [("a", (10, 10)), ("b", (20, 20)), ("a", (30, 30))]
        assert world.pointer == (500, 500)


def test_a_menu_takes_a_click_where_it_was_made_and_the_level_knows_where_the_mouse_is():
    chosen = []

    async def flow(app):
        chosen.append(await menu(app, "", ["Top", "Middle", "Bottom"]))
        with app.play() as world:
            await world.finished

    with embed(Game(Level(), flow=flow)) as guest:
        guest.draw(pygame.Surface((960, 540)))
        guest.update(0.25)
        click(guest, (480, 270))
        move(guest, (480, 315))
        guest.update(0.1)
        assert chosen == ["Middle"] and guest.world.pointer == (480, 315)


def test_a_game_that_binds_f11_keeps_it():
    with embed(Game(Level(), keys={"map": "f11"})) as guest:
        guest.handle(pygame.Event(pygame.KEYDOWN, scancode=pygame.KSCAN_F11))
        guest.update(TICK)
        assert guest.world.controls()["map"].down and not guest.app.full_screen


@pytest.mark.parametrize("host_has_it", [False, True])
def test_a_pad_that_is_plugged_in_already_is_found_and_the_hosts_is_left_open(host_has_it):
    library = next(Path(pygame.__file__).parents[1].glob("pygame_ce.libs/libSDL2-2*"), None)
    if library is None:
        pytest.skip("needs the SDL of pygame-ce's Linux wheel, for its virtual pad")
    sdl = ctypes.CDLL(str(library))
    sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
    pygame.init()
    try:
        pygame.display.set_mode((32, 32))
        controller.init()
        index = sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
        raw = ctypes.c_void_p(sdl.SDL_JoystickOpen(index))
        hosts = controller.Controller(index) if host_has_it else None
        pygame.event.get()
        with embed(Game(Level())) as guest:
            guest.handle(pygame.Event(pygame.CONTROLLERDEVICEADDED, device_index=99))
            sdl.SDL_JoystickSetVirtualButton(raw, 0, 1)
            for event in pygame.event.get():
                guest.handle(event)
            guest.update(TICK)
            assert guest.world.controls()["jump"].down
        assert hosts is None or hosts.get_button(0)
        assert pygame.mixer.get_init() and pygame.display.get_surface()
        sdl.SDL_JoystickDetachVirtual(index)
    finally:
        pygame.quit()


@pytest.fixture
def assets(tmp_path):
    for name in "abc":
        with wave.open(str(tmp_path / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(b"\x00\x10\x00\xf0" * 40_000)
    return tmp_path


def voices():
    return sum(pygame.mixer.Channel(n).get_busy() for n in range(pygame.mixer.get_num_channels()))


def test_sounds_from_before_the_first_tick_and_between_ticks_are_heard_once(assets):
    level = Level(setup=lambda world: world.play_sound("a.wav"))
    with embed(Game(level, assets=assets)) as guest:
        guest.update(0.1)
        assert voices() == 1
        guest.world.play_sound("b.wav")
        guest.app.ui.play_sound("c.wav")
        for step in 0, 0.001, 0.1, 0.1:
            guest.update(step)
            assert voices() == 3


async def test_a_loaded_level_lists_each_sound_once(sim, assets):
    async def script(world):
        world.play_sound("a.wav")
        await tick()
        world.play_sound("b.wav")

    world = sim.load(game=Game(Level(setup=script), assets=assets))
    assert sim.sounds == ["a.wav"]
    await sim.step()
    world.play_sound("c.wav")
    await sim.step(3)
    assert sim.sounds == ["a.wav", "b.wav", "c.wav"]


async def test_a_launched_game_lists_the_sounds_of_its_flow_its_pauses_and_its_cleanup(sim, assets):
    async def script(world):
        try:
            await world.finished
        finally:
            world.play_sound("c.wav")

    async def flow(app):
        app.ui.play_sound("a.wav")
        with app.play() as world, world.paused.override(True):
            await tick()
            world.play_sound("b.wav")
            await seconds(0.1)

    sim.launch(game=Game(Level(setup=script), assets=assets, flow=flow))
    await sim.step(3)
    assert sim.sounds == ["a.wav", "b.wav"]
    await sim.step(10)
    assert sim.sounds == ["a.wav", "b.wav", "c.wav"]


def test_one_game_that_closes_leaves_the_mixer_to_another(assets):
    game = Game(Level(), assets=assets)
    first = embed(game).__enter__()
    with embed(game) as second:
        first.__exit__()
        second.world.play_sound("a.wav")
        second.update(TICK)
        assert voices() == 1
    assert not pygame.mixer.get_init()


def wav(form, data):
    parts = (b"fmt ", form), (b"data", data)
    chunks = b"".join(name + struct.pack("<I", len(part)) + part for name, part in parts)
    return b"RIFF" + struct.pack("<I", len(chunks) + 4) + b"WAVE" + chunks


WEIGHTS = 256, 0, 512, -256, 0, 0, 192, 64, 240, 0, 460, -208, 392, -232
TUNES = {
    "microsoft.wav": wav(
        struct.pack("<HHIIHHHHH14h", 2, 1, 11025, 5644, 256, 4, 32, 500, 7, *WEIGHTS),
        (struct.pack("<B3h", 0, 16, 0, 0) + bytes(249)) * 40,
    ),
    "ima.wav": wav(struct.pack("<HHIIHHHH", 17, 1, 11025, 5588, 256, 4, 2, 505), bytes(256 * 40)),
    "misnamed.ogg": wav(struct.pack("<HHIIHH", 1, 1, 8000, 16000, 2, 16), bytes(16000)),
}


@pytest.mark.parametrize("name", TUNES)
@pytest.mark.parametrize("sample_size", [-16, 32])
def test_whatever_plays_as_a_sound_plays_as_music(tmp_path, name, sample_size):
    (tmp_path / name).write_bytes(TUNES[name])
    pygame.mixer.init(size=sample_size)
    try:
        with embed(Game(Level(), assets=tmp_path)) as guest:
            guest.world.scene.music = name
            guest.update(TICK)
            assert pygame.mixer.music.get_busy() or voices() == 1
    finally:
        pygame.mixer.quit()
