"""What a browser calls keys and buttons, and what we call them."""

import string

_SIDES = ("Left", "Right")
_PUNCTUATION = "Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Backquote Comma"
_KEYPAD = {"Add": "+", "Subtract": "-", "Multiply": "*", "Divide": "/", "Decimal": "."}
_SAME = (
    "Space, Escape, Backspace, Tab, Insert, Delete, Home, End, Page Up, Page Down, Caps Lock, "
    "Num Lock, Scroll Lock, Print Screen, Pause, Help"
)

KEYS = {
    **{f"Key{letter}": letter.lower() for letter in string.ascii_uppercase},
    **{f"Digit{digit}": digit for digit in string.digits},
    **dict(zip([*_PUNCTUATION.split(), "Period", "Slash"], "-=[]\\;'`,./", strict=True)),
    **{name.replace(" ", ""): name.lower() for name in _SAME.split(", ")},
    **{f"Arrow{way}": way.lower() for way in (*_SIDES, "Up", "Down")},
    **{f"F{number}": f"f{number}" for number in range(1, 25)},
    **{f"Control{side}": f"{side.lower()} ctrl" for side in _SIDES},
    **{key + side: f"{side} {key}".lower() for side in _SIDES for key in ("Shift", "Alt", "Meta")},
    **{f"Numpad{digit}": f"keypad {digit}" for digit in string.digits},
    **{f"Numpad{name}": f"keypad {sign}" for name, sign in _KEYPAD.items()},
    "NumpadComma": "keypad ,",
    "NumpadEqual": "keypad =",
    "NumpadEnter": "keypad enter",
    "Enter": "return",
    "ContextMenu": "menu",
    "IntlBackslash": "<",
    "IntlRo": "ro",
    "IntlYen": "yen",
    "KanaMode": "kana",
    "Convert": "henkan",
    "NonConvert": "muhenkan",
    "Lang1": "hangul",
    "Lang2": "hanja",
}
"""By a key event's `code`, which names a place on the keyboard whatever its layout."""

MOUSE_BUTTONS = [f"mouse {name}" for name in ("left", "right", "middle", "back", "forward")]
"""In the order of the bits of a pointer event's `buttons`."""

PAD_BUTTONS = [
    *("pad a", "pad b", "pad x", "pad y", "pad left shoulder", "pad right shoulder", None, None),
    *("pad back", "pad start", "pad stick press", "pad right stick press"),
    *("pad up", "pad down", "pad left", "pad right", "pad guide", "pad touchpad"),
]
"""In the order of the Gamepad API's standard layout."""
PAD_TRIGGERS = slice(6, 8)
