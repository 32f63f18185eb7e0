"""The names of keys and buttons. Keys are named by their place on a US keyboard."""

import string

from hoptick.errors import unknown

_WORD_KEYS = (
    "space, return, escape, backspace, tab, left, right, up, down, insert, delete, home, end, "
    "page up, page down, caps lock, num lock, scroll lock, print screen, pause, menu, "
    "help, yen, ro, kana, henkan, muhenkan, hangul, hanja"
)
_SIDES = ("left", "right")
_DIRECTIONS = (*_SIDES, "up", "down")
MOUSE_BUTTONS = (*_SIDES, "middle", "back", "forward")

KEYS = frozenset(
    {
        *string.ascii_lowercase,
        *string.digits,
        *"-=[]\\;'`,./<",
        *_WORD_KEYS.split(", "),
        *(f"f{number}" for number in range(1, 25)),
        *(f"{side} {key}" for side in _SIDES for key in ("shift", "ctrl", "alt", "meta")),
        *(f"keypad {key}" for key in (*string.digits, *"+-*/.,=", "enter")),
    }
)

CONTROLS: frozenset[str] = KEYS | {
    *(f"mouse {button}" for button in MOUSE_BUTTONS),
    *(f"wheel {way}" for way in _DIRECTIONS),
    *(f"pad {button}" for button in (*"abxy", "start", "back", *_DIRECTIONS)),
    *(f"pad {button}" for button in ("guide", "share", "touchpad")),
    *(f"pad paddle {number}" for number in range(1, 5)),
    *(f"pad {side} {part}" for side in _SIDES for part in ("shoulder", "trigger")),
    *(
        f"pad {stick} {way}"
        for stick in ("stick", "right stick")
        for way in (*_DIRECTIONS, "press")
    ),
}


def is_pad(control: str) -> bool:
    return control.startswith("pad ")


def is_mouse(control: str) -> bool:
    return control.startswith(("mouse ", "wheel "))


def check_mouse_button(button: str) -> str:
    if button not in MOUSE_BUTTONS:
        raise unknown("mouse button", button, MOUSE_BUTTONS)
    return button
