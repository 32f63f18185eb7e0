"""The errors that users are meant to read, and helpers for wording and unwrapping them."""

import difflib
import functools
import re
from collections.abc import Iterable

_MAX_NAMES_LISTED = 20


class GameError(Exception):
    """Raised for bad input, such as a wrong name or a damaged file.

    The message is one line that names the cause. The commands print it with no traceback.
    """


class BehaviourError(Exception):
    """Raised by the code that steps a world when one of its behaviours has failed.

    The message names the behaviour, the tick and the line. `__cause__` is the original error.
    """


class MistakeError(GameError):
    """Raised when the framework is used in a way that cannot work. The message suggests a fix."""


def errors_in(error: BaseException) -> list[BaseException]:
    """Return the errors inside an exception group, at any depth, or `[error]` if it is no group."""
    if isinstance(error, BaseExceptionGroup):
        return [each for member in error.exceptions for each in errors_in(member)]
    return [error]


def unwrap_group(error: BaseException) -> BaseException:
    """Return the error to report in place of the exception group that a nursery raised.

    That is a Ctrl-C if the group holds one, or else the group's only error. A group of several
    errors is returned as it is, and so is an error that is no group.
    """
    errors = errors_in(error)
    for each in errors:
        if isinstance(each, KeyboardInterrupt):
            return each
    return errors[0] if len(errors) == 1 else error


def callable_name(function: object) -> str:
    """Return what messages call a function, class, coroutine, partial or callable object."""
    if isinstance(function, functools.partial):
        function = function.func
    name: str = getattr(function, "__name__", type(function).__name__)
    if name == "__call__":  # The coroutine of a callable object goes by the object's class.
        return str(getattr(function, "__qualname__", name)).split(".")[-2]
    return name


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
    """Return the known name that `name` is probably a misspelling of, or None.

    The match is strict, so callers may reject a name because of it. It allows a different letter
    case or separator, a plural, or one typing error in a long enough word. So "ladders" and "lader"
    match "ladder", but "ball" does not match "wall", and "door2" does not match "door1". A name
    that is itself known gives None.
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
