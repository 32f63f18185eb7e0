"""Typed text: the edits that a keyboard sends, and the line that they change."""

import unicodedata
from typing import Literal, NamedTuple

from hoptick.errors import MistakeError

MAX_LINE = 10_000
"""The most characters in a line, and so in one paste."""
ENDING_KEYS = ("return", "escape")
EDIT_KEYS = ("backspace", "delete", "left", "right", "home", "end", *ENDING_KEYS)
KEY_OF_CONTROL = {
    **{key: key for key in EDIT_KEYS},
    **dict.fromkeys(("keypad enter", "pad a", "pad start"), "return"),
    "pad b": "escape",
}
"""What each key or button does to a line. A pad cannot type, but is never locked in."""

_CARET = "|"


class Edit(NamedTuple):
    """One thing that the player did to a line of text."""

    kind: Literal["text", "composing", "key"]
    """Whether text was typed or pasted, an input method is composing, or a key was pressed."""
    text: str
    """The characters, or the name of the key, such as "backspace"."""


def one_line(text: str) -> str:
    """Return text with spaces for its tabs and inner line ends, and with no control codes."""
    text = " ".join(text[:MAX_LINE].replace("\t", " ").splitlines()).replace("\ufeff", "")
    return "".join(each for each in text if unicodedata.category(each) not in ("Cc", "Cs"))


def check_line(text: str, limit: int) -> None:
    if not isinstance(text, str):
        raise MistakeError(f"a line of text starts as a string, not as {text!r}")
    if not isinstance(limit, int) or not 1 <= limit <= MAX_LINE:
        raise MistakeError(f"a line's limit is 1 to {MAX_LINE:,} characters, not {limit!r}")


class LineEditor:
    """A line of at most `limit` characters, with a caret in it."""

    def __init__(self, text: str, limit: int) -> None:
        check_line(text, limit)
        self._limit = limit
        self._before, self._after, self._composing = one_line(text)[:limit], "", ""
        self.ended_by: str | None = None
        """The key that ended it, once one has."""

    @property
    def text(self) -> str:
        return self._before + self._after

    @property
    def shown(self) -> str:
        """The text with the caret, and with what an input method has so far in brackets."""
        composing = self._composing and f"[{self._composing}]"
        return self._before + composing + _CARET + self._after

    def apply(self, edit: Edit) -> None:
        if edit.kind == "composing":
            self._composing = edit.text
        elif edit.kind == "text":
            joined = unicodedata.normalize("NFC", self._before + edit.text)
            self._before, self._composing = joined[: self._limit - len(self._after)], ""
        elif not self._composing:
            self._press(edit.text)
        elif edit.text in ENDING_KEYS:  # Some systems report the keys that the input method uses.
            self._composing = ""

    def _press(self, key: str) -> None:
        text, caret = self.text, len(self._before)
        if key in ENDING_KEYS:
            self.ended_by = key
        elif key == "backspace":
            self._before = self._before[:-1]
        elif key == "delete":
            self._after = self._after[1:]
        else:
            places = {"left": max(caret - 1, 0), "right": caret + 1, "home": 0, "end": len(text)}
            caret = places.get(key, caret)
            self._before, self._after = text[:caret], text[caret:]
