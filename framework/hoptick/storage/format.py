"""The save format: indented JSON that holds a `version` and the `data`."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from hoptick.errors import GameError
from hoptick.storage.folders import MOST_BYTES

T = TypeVar("T")
Migration = Callable[[dict[str, Any]], dict[str, Any]]
"""Turns the data of one version, as plain JSON values, into that of the next."""

MOST_DEPTH = 64


class BadValueError(GameError):
    """A file is sound but for some of its values. `rest` is what `read` gives without those."""

    def __init__(self, message: str, rest: tuple[Any, dict[str, Any]] | None) -> None:
        super().__init__(message)
        self.rest = rest


@dataclass(frozen=True)
class Format(Generic[T]):
    kind: type[T]
    migrations: Sequence[Migration]

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def read(self, data: bytes) -> tuple[T, dict[str, Any]]:
        """Give the value and the whole document, brought up to date.

        The error's message follows the file's name: "is damaged (...)".
        """
        if len(data) > MOST_BYTES:
            raise GameError(f"is larger than {MOST_BYTES // 2**20} MB")
        try:
            # Not msgspec's parser: this one takes a byte-order mark, and keeps infinity.
            document = json.loads(data)
            _check_depth(document)
            version = document.get("version") if isinstance(document, dict) else None
            if type(version) is float and version.is_integer():
                version = int(version)
            if type(version) is not int or version < 1:
                raise ValueError("it has no version that is a whole number")
            if version > self.version:
                raise GameError("is from a newer version of the game")
            if not isinstance(document.get("data"), dict):
                raise ValueError("it has no data")
            document = document | {"data": self._migrated(document["data"], version)}
            return self._typed(document["data"]), document
        except msgspec.ValidationError as error:
            raise BadValueError(f"is damaged ({error})", self._salvage(document)) from None
        except RecursionError:
            raise GameError("is damaged (it is nested too deeply)") from None
        except ValueError as error:
            raise GameError(f"is damaged ({error})") from None

    def plain(self, value: T) -> Any:
        """The value as it is after a trip through JSON."""
        built = msgspec.to_builtins(value, str_keys=True, order="deterministic")
        return json.loads(json.dumps(built))

    def write(self, new: Any, known: Any, stored: dict[str, Any]) -> bytes:
        """The `stored` document with the changes that lead from `known` to `new`."""
        data = _carried(_with_news(new, known, stored.get("data")), known, stored.get("data"))
        document = stored | {"version": self.version, "data": data}
        text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
        return text.encode(errors="backslashreplace")

    def _typed(self, data: dict[str, Any]) -> T:
        return msgspec.convert(data, self.kind, str_keys=True)

    def _fits(self, data: dict[str, Any]) -> bool:
        try:
            self._typed(data)
        except msgspec.ValidationError:
            return False
        return True

    def _salvage(self, document: dict[str, Any]) -> tuple[T, dict[str, Any]] | None:
        """Leave out each field that does not fit, or of a dict only the entries that do not."""
        good = {}
        for field, value in document["data"].items():
            if isinstance(value, dict) and not self._fits({field: value}):
                value = {k: each for k, each in value.items() if self._fits({field: {k: each}})}
            if self._fits({field: value}):
                good[field] = value
        return (self._typed(good), document | {"data": good}) if self._fits(good) else None

    def _migrated(self, data: dict[str, Any], version: int) -> dict[str, Any]:
        for number, migrate in enumerate(self.migrations[version - 1 :], version):
            try:
                data = migrate(data)
            except Exception as error:  # unchecked data can trip the game's code in any way
                raise ValueError(f"cannot update it from version {number}: {error!r}") from None
        return data


def _check_depth(value: object, depth: int = 0) -> None:
    if depth > MOST_DEPTH:
        raise RecursionError
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            _check_depth(each, depth + 1)


def _with_news(new: Any, known: Any, stored: Any) -> Any:
    """`new`, but a value that we have left alone is as stored: another copy may have changed it."""
    if isinstance(new, dict) and isinstance(known, dict) and isinstance(stored, dict):
        return {
            key: _with_news(each, known[key], stored[key])
            if key in known and key in stored
            else each
            for key, each in new.items()
        }
    return stored if new == known else new


def _carried(new: Any, known: Any, stored: Any) -> Any:
    """A key that was known and has gone was deleted. One that was never known is kept."""
    if isinstance(new, dict) and isinstance(known, dict) and isinstance(stored, dict):
        ours = {key: _carried(each, known.get(key), stored.get(key)) for key, each in new.items()}
        return ours | {k: each for k, each in stored.items() if k not in known and k not in new}
    lists = all(isinstance(each, list) for each in (new, known, stored))
    if lists and len(known) == len(stored) and known != stored:
        return [
            each if place is None else _carried(each, known[place], stored[place])
            for each, place in zip(new, _origins(new, known), strict=True)
        ]
    return new


def _origins(new: list[Any], known: list[Any]) -> list[int | None]:
    """Where each item was before: an equal one, or else the one that was edited in its place."""
    places: dict[str, list[int]] = {}
    for place in reversed(range(len(known))):
        places.setdefault(repr(known[place]), []).append(place)
    found = [equal.pop() if (equal := places.get(repr(each))) else None for each in new]
    free = set(range(len(known))).difference(found)
    return [here if was is None and here in free else was for here, was in enumerate(found)]
