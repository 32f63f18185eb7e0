"""Values that outlive the program."""

import contextlib
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from hoptick.errors import GameError
from hoptick.storage.folders import Disk, Memory
from hoptick.storage.format import BadValueError, Format, Migration

T = TypeVar("T")

MOST_FILES = 9
"""How many files one name may come to, when those before are damaged or newer."""
_LOG = logging.getLogger("hoptick")


class Storage:
    """A game's saves, in `folder` or without one in memory.

    Trouble with a file never raises: `tell` is given a sentence for the player. Nothing is
    written while `allowed()` is false.
    """

    def __init__(
        self,
        folder: Path | None = None,
        tell: Callable[[str], object] = _LOG.warning,
        allowed: Callable[[], bool] = lambda: True,
    ) -> None:
        self.files = Memory() if folder is None else Disk(folder)
        self.tell, self.allowed = tell, allowed
        self._open: dict[str, Saved[Any]] = {}

    def open(self, name: str, kind: type[T], migrations: Sequence[Migration] = ()) -> "Saved[T]":
        """Read `name`.json as a dataclass or a msgspec Struct whose fields all have defaults.

        The version is 1, and one more for each migration. A name always gives the same object.
        """
        if not re.fullmatch(r"\w[\w -]{0,99}", name):
            raise GameError(f"{name!r} cannot name a save: use letters, digits, spaces, - and _")
        if not self._open and self.files.sweep():
            self.tell("The game was stopped while it was saving, so the save before that is used.")
        if (saved := self._open.get(name.casefold())) is None:
            saved = self._open[name.casefold()] = Saved(self, name, Format(kind, migrations))
        if not isinstance(saved.value, kind):
            raise GameError(f"the save {name!r} is open already, as {type(saved.value).__name__}")
        return saved


class _Found(NamedTuple):
    file: str | None
    value: Any
    document: dict[str, Any]


class Saved(Generic[T]):
    """Change `value`, then call `save`. Made by `Storage.open`."""

    def __init__(self, storage: Storage, name: str, form: Format[T]) -> None:
        self._storage, self._name, self._format = storage, name, form
        self._told: set[str] = set()
        try:
            fresh = form.kind()
        except TypeError as error:
            raise GameError(f"every field of the save {name!r} needs a default: {error}") from None
        found = self._find()
        self.value: T = fresh if found.value is None else found.value
        self._known = form.plain(self.value)

    def save(self) -> bool:
        """Write the value if it has changed. False if it could not be, or may not be now."""
        storage, new = self._storage, self._format.plain(self.value)
        if new == self._known:
            return True
        if not storage.allowed():
            return False
        file, _, stored = self._find()  # afresh, since it may have been replaced meanwhile
        if file is None:
            return False
        data = self._format.write(new, self._known, stored)
        try:
            self._format.read(data)
        except GameError as error:
            raise GameError(f"not saving {file}, since it would be a file that {error}") from None
        try:
            storage.files.write(file, data)
        except GameError as error:
            storage.tell(f"Not saved, but any earlier save is whole. {error}")
            return False
        self._known = new
        return True

    @contextlib.contextmanager
    def edit(self) -> Iterator[T]:
        """Give the value, and save it when the `with` block ends, even by the game closing."""
        try:
            yield self.value
        finally:
            self.save()

    def _find(self) -> _Found:
        """The first file of this name that can be read, or else the first name that is free.

        A free name starts with whatever is sound in a file that has only some bad values.
        """
        files, faults, rest = self._storage.files, [], None
        found = _Found(None, None, {})
        for number in range(1, MOST_FILES + 1):
            file = f"{self._name}.json" if number == 1 else f"{self._name}.{number}.json"
            try:
                if (data := files.read(file)) is not None:
                    found = _Found(file, *self._format.read(data))
                    break
                found = found._replace(file=found.file or file)
            except GameError as error:
                faults.append(f"{files.folder / file} {error}.")
                if isinstance(error, BadValueError):
                    rest = error.rest or rest
        if found.value is None and rest is not None:
            found = _Found(found.file, *rest)
        if faults and (fault := faults[0]) not in self._told:
            self._told.add(fault)
            instead = f"{found.file} is used instead" if found.file else "nothing will be saved"
            self._storage.tell(f"{fault} It is kept as it is, and {instead}.")
        return found
