"""The errors that users are meant to read."""

import difflib
from collections.abc import Iterable

_MOST_NAMES_LISTED = 20


class GameError(Exception):
    """Bad input, such as a wrong name or a damaged file. The message is one clear line."""


def unknown(kind: str, name: object, known: Iterable[str]) -> GameError:
    """Make the error for a name that is not among `known`, with the nearest matches."""
    names = {each.casefold(): each for each in known}
    if near := difflib.get_close_matches(str(name).casefold(), names, n=3):
        hint = f"did you mean {' or '.join(repr(names[each]) for each in near)}?"
    elif names:
        listed = list(names.values())[:_MOST_NAMES_LISTED]
        hint = f"choose from {', '.join(listed)}{', ...' if len(listed) < len(names) else ''}"
    else:
        hint = "there are none"
    return GameError(f"unknown {kind} {name!r}: {hint}")
