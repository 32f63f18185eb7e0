"""The keys of a keyboard: their names, and what the player's layout prints on them."""

import string
from collections.abc import Iterable

import pygame

_SCANCODES = 512
_LATIN = range(0x21, 0x250)


def numbered(first: int, names: Iterable[str]) -> dict[int, str]:
    return dict(enumerate(names, first))


# SDL's scancodes are the usage numbers of the USB keyboard page.
KEYS = {
    **numbered(4, [*string.ascii_lowercase, *"1234567890"]),
    **numbered(40, ["return", "escape", "backspace", "tab", "space", *"-=[]\\\\;'`,./"]),
    **numbered(57, ["caps lock", *(f"f{number}" for number in range(1, 13))]),
    **numbered(70, ["print screen", "scroll lock", "pause", "insert", "home", "page up"]),
    **numbered(76, ["delete", "end", "page down", "right", "left", "down", "up", "num lock"]),
    **numbered(84, [f"keypad {key}" for key in (*"/*-+", "enter", *"1234567890.")]),
    **numbered(100, ["<", "menu"]),
    **numbered(103, ["keypad =", *(f"f{number}" for number in range(13, 25))]),
    **numbered(117, ["help", "menu"]),
    133: "keypad ,",
    **numbered(135, ["ro", "kana", "yen", "henkan", "muhenkan"]),
    **numbered(144, ["hangul", "hanja"]),
    **numbered(224, ["left ctrl", "left shift", "left alt", "left meta"]),
    **numbered(228, ["right ctrl", "right shift", "right alt", "right meta"]),
    257: "right alt",  # AltGr, where the system reports it as a mode switch
}


def read_layout() -> dict[str, str]:
    """The character on each key that types one, by the key's name.

    It is empty for a layout with no Latin letters, such as Russian: those keyboards have the US
    letters printed on them as well, and a game's font is more likely to have these.
    """
    if not pygame.display.get_init():
        return {}
    # This kind of tuple is indexed by character, which is pygame's only way to ask the layout.
    scancodes = pygame.key.ScancodeWrapper(range(_SCANCODES))  # type: ignore[arg-type]
    # SDL gives this twin of the backslash key a "#" on every layout.
    keys = {code: name for code, name in KEYS.items() if code != pygame.KSCAN_NONUSHASH}
    names = {chr(code): keys.get(scancodes[code]) for code in _LATIN}
    if not names["a"]:
        return {}
    return {
        name: character
        for character, name in names.items()
        if name and character.isprintable() and (len(name) == 1 or name in ("ro", "yen"))
    }
