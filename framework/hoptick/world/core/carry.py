"""The carry: the state that a level is given at its start, and hands back at its end.

A recording holds it as plain JSON values. Every level starts from a copy that was read back from
those, so a replay starts from exactly what the player did.
"""

import json
import typing
from typing import Any

import msgspec

from hoptick.errors import GameError, MistakeError
from hoptick.values import check_class, field_names, from_plain, to_plain
from hoptick.waits.fingerprints import fingerprint
from hoptick.world.journey import Journey

_NOT_IN_JSON = {f"<float>{name}": float(name) for name in ("Infinity", "-Infinity", "NaN")}
_NO_CLASS = "the game has no carry: name its dataclass, as in `Game(..., carry=Bag)`"


def check_carry_class(kind: object) -> None:
    """Raise `GameError` unless `kind` is a class that could be saved."""
    if not isinstance(kind, type):
        raise MistakeError(f"a Game's `carry` is a dataclass, with no brackets, not {kind!r}")
    check_class(kind)
    if issubclass(kind, Journey):
        _check_journey(kind)
    try:
        default = kind()
    except TypeError as error:
        raise MistakeError(f"every field of {kind.__name__} needs a default: {error}") from None
    copy_carry(kind, default)


def _check_journey(kind: type) -> None:
    ours, theirs = typing.get_type_hints(Journey), typing.get_type_hints(kind)
    for name, annotation in ours.items():
        if theirs[name] != annotation:
            raise MistakeError(
                f"{kind.__name__}.{name} replaces a field of `Journey`: give it another name"
            )


def check_is_carry(kind: type, carry: object) -> None:
    if type(carry) is not kind:
        raise MistakeError(
            f"this game's carry is an instance such as `{kind.__name__}()`, not {carry!r}"
        )


def copy_carry(kind: type | None, carry: object) -> Any:
    """Return a level's own copy of `carry`, or of the default if that is None."""
    if carry is None:
        if kind is None:
            return None
        carry = kind()
    return carry_from_data(kind, carry_to_data(kind, carry))


def carry_to_data(kind: type | None, carry: object) -> dict[str, Any]:
    """Return a carry as values that JSON can hold. Raise `GameError` if it has no such form."""
    if kind is None:
        raise MistakeError(_NO_CLASS)
    check_is_carry(kind, carry)
    data: dict[str, Any] = json.loads(json.dumps(to_plain(carry)), parse_constant="<float>".__add__)
    return data


def carry_from_data(kind: type | None, data: dict[str, Any]) -> Any:
    """Build the carry that `carry_to_data` described. Raise `GameError` if it does not fit."""
    if kind is None:
        raise GameError(_NO_CLASS)
    try:
        return from_plain(_with_floats(data), kind)
    except msgspec.ValidationError as error:
        raise GameError(f"the carry does not fit the class {kind.__name__}: {error}") from None
    except RecursionError:
        raise GameError("the carry is nested too deeply") from None


def carry_fingerprint(carry: object) -> str:
    """Return text that differs whenever a field of the carry differs."""
    return fingerprint([getattr(carry, name) for name in field_names(type(carry))])


class CarryHash:
    """Fingerprints one world's carry on each tick, and reuses the text while it is unchanged."""

    def __init__(self, kind: type) -> None:
        self._default = carry_fingerprint(copy_carry(kind, None))
        self._encoded: bytes | None = None
        self._text = self._default

    def values(self, carry: object) -> list[str]:
        """Return what the carry adds to the state hash, which is nothing at its defaults."""
        try:
            encoded = msgspec.msgpack.encode(carry)  # This is far faster than a fingerprint.
        except (TypeError, ValueError, OverflowError, RecursionError):
            encoded = None
        if encoded is None or encoded != self._encoded:
            self._encoded, self._text = encoded, carry_fingerprint(carry)
        return [] if self._text == self._default else [self._text]


def _with_floats(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _with_floats(each) for key, each in data.items()}
    if isinstance(data, list):
        return [_with_floats(each) for each in data]
    return _NOT_IN_JSON.get(data, data) if isinstance(data, str) else data
