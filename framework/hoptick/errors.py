"""The errors that users are meant to read."""

import difflib
import re
from collections.abc import Iterable

_MAX_NAMES_LISTED = 20


class GameError(Exception):
    """Bad input, such as a wrong name or a damaged file. The message is one clear line."""


class BehaviourError(Exception):
    """A behaviour failed. The message names it; `__cause__` is what it raised."""


class MistakeError(GameError):
    """The framework was used in a way that cannot work. The message gives the likely fix."""


def unknown(kind: str, name: object, known: Iterable[str]) -> GameError:
    """Make the error for a name that is not among `known`, with the nearest matches."""
    names = {each.casefold(): each for each in known}
    if near := difflib.get_close_matches(str(name).casefold(), names, n=3):
        hint = f"did you mean {' or '.join(repr(names[each]) for each in near)}?"
    elif names:
        listed = list(names.values())[:_MAX_NAMES_LISTED]
        hint = f"choose from {', '.join(listed)}{', ...' if len(listed) < len(names) else ''}"
    else:
        hint = "there are none"
    return GameError(f"unknown {kind} {name!r}: {hint}")


def near_miss(name: str, known: Iterable[str]) -> str | None:
    """Find the known name that `name` is most likely a misspelling of, or else None.

    This is strict enough to refuse a name that would otherwise be allowed. It finds another
    letter case or separator, a plural, and one slip of the keyboard in a word that is long enough
    not to become another word: "ladders" and "lader" miss "ladder", but "ball" does not miss
    "wall", nor "door2" "door1". A name that is itself known misses nothing.
    """
    known = sorted(known)
    if name in known:
        return None
    wanted = _letters(name)
    for is_near in (str.__eq__, _is_typo):
        for each in known:
            if is_near(wanted, _letters(each)):
                return each
    return None


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


def _is_typo(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) >= 3 and long in (f"{short}s", f"{short}es", f"{short.removesuffix('y')}ies"):
        return True
    start = next((i for i, letter in enumerate(short) if letter != long[i]), len(short))
    ours, theirs = short[start:], long[start:]
    if not theirs[:1].isalpha() or ours[:1].isdigit():
        return False
    is_missing_a_letter = len(short) >= 4 and ours == theirs[1:]
    has_two_swapped = len(short) >= 4 and ours == theirs[1::-1] + theirs[2:]
    has_a_wrong_letter = len(short) >= 6 and len(ours) == len(theirs) and ours[1:] == theirs[1:]
    return is_missing_a_letter or has_two_swapped or has_a_wrong_letter
