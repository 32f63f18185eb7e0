import ctypes
from pathlib import Path

import pygame
import pytest

from hoptick.backend import sdl_events
from hoptick.backend.window import Window, has_display
from hoptick.input.events import Control, FocusLost, Pointer, Quit, Unplugged
from hoptick.input.held import PAD_AXES
from hoptick.input.names import CONTROLS


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    with Window("test", (320, 180)) as window:
        window.events()
        yield window


@pytest.fixture
def send(window):
    def post(kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))
        return window.events()

    return post


def test_the_backend_gives_exactly_the_listed_controls():
    tables = (
        sdl_events.KEYS,
        sdl_events.MOUSE_BUTTONS,
        sdl_events.PAD_BUTTONS,
        *PAD_AXES.values(),
    )
    names = {name for table in tables for name in table.values()}
    assert names | {f"wheel {way}" for way in ("up", "down", "left", "right")} == CONTROLS


@pytest.mark.parametrize(
    "pair",
    [
        *("A a", "Z z", "0 0", "SPACE space", "BACKSLASH \\", "SEMICOLON ;", "SLASH /"),
        *("CAPSLOCK caps lock", "F12 f12", "DELETE delete", "LEFT left", "UP up"),
        *("KP_0 keypad 0", "KP_PERIOD keypad .", "LSHIFT left shift", "RGUI right meta"),
        *(
            "NONUSBACKSLASH <",
            "F13 f13",
            "KP_EQUALS keypad =",
            "INTERNATIONAL3 yen",
            "LANG1 hangul",
        ),
    ],
)
def test_a_key_is_named_by_its_place_and_does_not_repeat(send, pair):
    code, name = pair.split(" ", 1)
    key = {"scancode": getattr(pygame, f"KSCAN_{code}"), "key": pygame.K_q}
    assert send(pygame.KEYDOWN, **key) == [Control("keyboard", name, 1)]
    assert send(pygame.KEYDOWN, **key) == []
    assert send(pygame.KEYUP, **key) == [Control("keyboard", name, 0)]


def test_lost_focus_releases_what_is_held(send):
    send(pygame.KEYDOWN, scancode=pygame.KSCAN_A)
    assert send(pygame.WINDOWFOCUSLOST) == [Control("keyboard", "a", 0), FocusLost()]
    assert send(pygame.KEYUP, scancode=pygame.KSCAN_A) == []


def test_a_click_says_where_first_and_the_wheel_taps(send):
    click = send(pygame.MOUSEBUTTONDOWN, button=3, pos=(4, 5))
    assert click == [Pointer(4, 5), Control("keyboard", "mouse right", 1)]
    assert send(pygame.MOUSEWHEEL, y=-1) == [Control("keyboard", "wheel down", n) for n in (1, 0)]
    assert send(pygame.QUIT) == [Quit()]


def test_side_buttons_and_the_sideways_wheel_work(send):
    for button, name in (pygame.BUTTON_X1, "mouse back"), (pygame.BUTTON_X2, "mouse forward"):
        click = send(pygame.MOUSEBUTTONDOWN, button=button, pos=(0, 0))
        assert click[-1] == Control("keyboard", name, 1)
    assert send(pygame.MOUSEWHEEL, x=1, y=0)[0] == Control("keyboard", "wheel right", 1)


def test_a_stick_has_a_dead_zone_with_hysteresis(send):
    def tilt(value):
        found = send(pygame.CONTROLLERAXISMOTION, instance_id=7, axis=0, value=int(value * 32767))
        return [(each.name, each.strength) for each in found]

    assert tilt(0.29) == []
    assert tilt(0.31) == [("pad stick right", 3 / 16)]
    assert tilt(0.21) == [("pad stick right", 1 / 16)]
    assert tilt(0.19) == [("pad stick right", 0)]
    assert tilt(0.95) == [("pad stick right", 1)]
    assert tilt(-1) == [("pad stick right", 0), ("pad stick left", 1)]


def test_a_pad_can_be_plugged_in_used_and_pulled_out(window):
    library = next(Path(pygame.__file__).parents[1].glob("pygame_ce.libs/libSDL2-2*"), None)
    if library is None:
        pytest.skip("needs the SDL of pygame-ce's Linux wheel, for its virtual pad")
    sdl = ctypes.CDLL(str(library))
    sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
    index = sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
    window.events()
    pad = ctypes.c_void_p(sdl.SDL_JoystickOpen(index))
    number = sdl.SDL_JoystickInstanceID(pad)
    sdl.SDL_JoystickSetVirtualButton(pad, 0, 1)
    assert Control(number, "pad a", 1) in window.events()
    sdl.SDL_JoystickDetachVirtual(index)
    events = window.events()
    assert Control(number, "pad a", 0) in events and events[-1] == Unplugged(number)


def test_only_a_driver_chosen_on_purpose_counts_as_a_display(monkeypatch):
    pygame.display.quit()
    monkeypatch.setattr("sys.platform", "linux")
    for name in "DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER":
        monkeypatch.delenv(name, raising=False)
    assert not has_display()
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    assert has_display()
    pygame.display.quit()
