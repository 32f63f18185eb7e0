"""The save format: indented JSON that holds a `version` and the `data`."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from hoptick.errors import GameError
from hoptick.storage.folders import MAX_BYTES
from hoptick.values import from_plain

T = TypeVar("T")
Migration = Callable[[dict[str, Any]], dict[str, Any]]
"""Turns the data of one version, as plain JSON values, into that of the next."""

MAX_DEPTH = 64


class BadValueError(GameError):
    """Some values in a file are invalid. `rest` is what `read` would return without them."""

    def __init__(self, message: str, rest: tuple[Any, dict[str, Any]] | None) -> None:
        super().__init__(message)
        self.rest = rest


@dataclass(frozen=True)
class Format(Generic[T]):
    """Reads and writes the files of one save class, and migrates those of older versions."""

    kind: type[T]
    migrations: Sequence[Migration]

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def read(self, data: bytes) -> tuple[T, dict[str, Any]]:
        """Return the value and the whole document, migrated to the current version.

        It raises `GameError` with a message that is worded to follow a file name, such as "is
        damaged (...)".
        """
        if len(data) > MAX_BYTES:
            raise GameError(f"is larger than {MAX_BYTES // 2**20} MB")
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
            return from_plain(document["data"], self.kind), document
        except msgspec.ValidationError as error:
            raise BadValueError(f"is damaged ({error})", self._salvage(document)) from None
        except RecursionError:
            raise GameError("is damaged (it is nested too deeply)") from None
        except ValueError as error:
            raise GameError(f"is damaged ({error})") from None

    def write(self, document: dict[str, Any]) -> bytes:
        """Encode a document, whose `data` must be of this version."""
        document = {"version": self.version} | document | {"version": self.version}
        text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
        return text.encode(errors="backslashreplace")

    def fits(self, data: dict[str, Any]) -> bool:
        try:
            from_plain(data, self.kind)
        except msgspec.ValidationError:
            return False
        return True

    def _salvage(self, document: dict[str, Any]) -> tuple[T, dict[str, Any]] | None:
        """Read a document without its invalid fields. Of a dict, drop only the invalid entries."""
        good = {}
        for field, value in document["data"].items():
            if isinstance(value, dict) and not self.fits({field: value}):
                value = {k: each for k, each in value.items() if self.fits({field: {k: each}})}
            if self.fits({field: value}):
                good[field] = value
        if not self.fits(good):
            return None
        return from_plain(good, self.kind), document | {"data": good}

    def _migrated(self, data: dict[str, Any], version: int) -> dict[str, Any]:
        for number, migrate in enumerate(self.migrations[version - 1 :], version):
            try:
                data = migrate(data)
            except Exception as error:  # unchecked data can trip the game's code in any way
                raise ValueError(f"cannot update it from version {number}: {error!r}") from None
        return data


def _check_depth(value: object, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            _check_depth(each, depth + 1)
