"""`Storage` and `Saved`: objects that are kept in files between runs of a game."""

import contextlib
import copy
import itertools
import json
import logging
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from hoptick.errors import GameError
from hoptick.storage.browser import LocalStorage
from hoptick.storage.folders import Disk, Memory, UnreadableError
from hoptick.storage.format import BadValueError, Format, Migration
from hoptick.storage.merging import conflicts, merge, same, with_unknown_fields
from hoptick.values import check_class, from_plain, to_plain, updated

T = TypeVar("T")

MAX_FILES = 9
"""How many numbered files one save may use, when the earlier ones are damaged or too new."""
_LOG = logging.getLogger("hoptick")


class Storage:
    """Opens a game's saves, which are kept in `folder`, or in memory if it is None.

        @dataclass
        class Progress:
            coins: int = 0

        saved = Storage(user_folder("My game")).open("progress", Progress)
        with saved.edit() as progress:
            progress.coins += 1

    A damaged or unwritable file never raises an error. Instead, `tell` is called with a sentence
    for the player. Nothing is written while `allowed()` returns false.
    """

    def __init__(
        self,
        folder: Path | None = None,
        tell: Callable[[str], object] = _LOG.warning,
        allowed: Callable[[], bool] = lambda: True,
    ) -> None:
        self._files = _files_in(folder)
        self.tell = tell
        """The function that is called with a sentence for the player when a file gives trouble."""
        self.allowed = allowed
        """The function that says whether saving is allowed right now."""
        self._open: dict[str, Saved[Any]] = {}

    def open(self, name: str, kind: type[T], migrations: Sequence[Migration] = ()) -> "Saved[T]":
        """Open the save `name`.json as an instance of `kind`, or start from its defaults.

        `kind` is a dataclass or a msgspec Struct whose fields all have defaults. Each of
        `migrations` is a function that turns one version's data, as a dict, into the next
        version's, starting from version 1. Opening a name again returns the same object.

        It raises `GameError` if the name is not valid, if it is already open as another class, or
        if the class has a field that cannot be saved.
        """
        if not re.fullmatch(r"\w[\w -]{0,99}", name):
            raise GameError(f"{name!r} cannot name a save: use letters, digits, spaces, - and _")
        if not isinstance(kind, type):
            raise GameError(
                f"open the save {name!r} with its class, with no brackets, not {kind!r}"
            )
        if not self._open and self._files.remove_drafts():
            self.tell("The game was stopped while it was saving, so the save before that is used.")
        if (saved := self._open.get(name.casefold())) is None:
            saved = self._open[name.casefold()] = Saved(self, name, kind, migrations)
        if not isinstance(saved.value, kind):
            raise GameError(f"the save {name!r} is open already, as {type(saved.value).__name__}")
        return saved

    def _forget_unsaved(self) -> None:
        """Put each open save back to what it was when it was last read or written."""
        for saved in self._open.values():
            saved.value = updated(saved.value, from_plain(saved._synced, type(saved.value)))


def _files_in(folder: Path | None) -> Disk | Memory:
    if folder is None:
        return Memory()
    return LocalStorage(folder) if sys.platform == "emscripten" else Disk(folder)


class _ActiveFile(NamedTuple):
    """The file that a save uses now."""

    number: int
    """Its number: 1 for `name.json`, 2 for `name.2.json`, or 0 if no file can be used."""
    data: Any
    """Its value in plain form, or None if there is none yet."""
    document: dict[str, Any]
    blocked: bool
    """Whether it cannot be read now. Then `data` is from a later file, if there is one."""


class _Pending(NamedTuple):
    """Changes that were saved while the real file could not be read."""

    before: Any
    after: Any
    blind: bool
    """Whether they were made by a game that had never seen the real file."""


class Saved(Generic[T]):
    """An object that is kept in a file. `Storage.open` returns one.

    Change `value` and then call `save`, or do both with an `edit` block.
    """

    def __init__(
        self, storage: Storage, name: str, kind: type[T], migrations: Sequence[Migration]
    ) -> None:
        self._storage, self._name, self._format = storage, name, Format(kind, migrations)
        self._pending_file = f"{name}.pending.json"
        self._told: set[str] = set()
        check_class(kind)
        try:
            self.value: T = kind()
            """The saved object. Change its fields, then call `save`."""
        except TypeError as error:
            raise GameError(f"every field of the save {name!r} needs a default: {error}") from None
        self._synced = to_plain(self.value)
        """The value as it was when it last agreed with the disk."""
        self._number = 0
        """Which of the save's files the value belongs to."""
        found, pending = self._find(), self._read_pending()
        data = pending.after if pending and found.blocked else found.data
        if data is not None:
            self.value = from_plain(data, kind)
            self._synced = to_plain(self.value)
        self._number = found.number
        self._blind = found.blocked and (pending is None or pending.blind)
        """Whether the value was started without ever reading the real file."""
        self._has_pending = pending is not None
        if pending and not found.blocked and storage.allowed():
            self._sync()

    def save(self, value: T | None = None) -> bool:
        """Write the value if it has changed. Return False if that failed or is not allowed now.

        If a `value` is given, a copy of it first becomes the saved value, as in
        `saved.save(world.carry)`. What another copy of the game has saved meanwhile is kept, and
        appears in the saved value too. It raises `GameError` if the value is of another class, or
        holds something that cannot be stored.
        """
        if value is not None:
            if type(value) is not (kind := self._format.kind):
                raise GameError(f"the save {self._name!r} holds a {kind.__name__}, not {value!r}")
            to_plain(value)  # This names a field that cannot be stored, before anything changes.
            self.value = updated(self.value, copy.deepcopy(value))
        if same(to_plain(self.value), self._synced):
            if self._has_pending and self._storage.allowed():
                self._sync()
            return True
        return self._storage.allowed() and self._sync()

    @contextlib.contextmanager
    def edit(self) -> Iterator[T]:
        """Give a `with` block the value, up to date with its file, and save it afterwards.

        It is saved however the block ends, even if the game is closing. It raises `GameError` as
        `save` does.
        """
        with contextlib.ExitStack() as stack:
            if self._storage.allowed():
                stack.enter_context(self._storage._files.edit_lock(self._name))
                with contextlib.suppress(GameError):  # The block may be about to mend the value.
                    self._sync()
            try:
                yield self.value
            finally:
                self.save()

    def _sync(self) -> bool:
        """Bring the value and the disk into agreement, with the changes of both."""
        ours = to_plain(self.value)
        changed = not same(ours, self._synced)
        if changed:
            self._encode({"data": ours})  # Raise now if it could not be read back.
        with self._storage._files.write_lock() as locked:
            if not locked:
                self._tell("Not saved: another copy of the game is holding the save.")
                return False
            found, pending = self._find(), self._read_pending()
            try:
                if not found.number:
                    return False
                if found.blocked:
                    return not changed or self._write_pending(ours, pending)
                self._write(ours, found, pending)
            except _NotWrittenError:
                return False
        return True

    def _write(self, ours: Any, found: _ActiveFile, pending: _Pending | None) -> None:
        stored = self._synced
        if found.data is not None:
            # A field that the file lacks has not been changed there, whatever its default gives.
            absent = stored.keys() - found.document["data"].keys()
            stored = found.data | {name: stored[name] for name in stored if name in absent}
        blind = self._blind or found.number < self._number
        theirs = stored
        if pending:
            held = found.document.get("data", {})
            base = pending.before | {name: stored[name] for name in stored if name in held}
            theirs = self._merged(pending.before, pending.after, base, pending.blind)
        data = self._merged(self._synced, ours, theirs, blind)
        if pending or not same(data, stored):
            whole = with_unknown_fields(data, found.data, found.document.get("data"))
            self._write_file(self._file(found.number), found.document | {"data": whole})
        if pending:
            self._storage._files.remove(self._pending_file)
        self._number, self._blind, self._has_pending = found.number, False, False
        self._update_value(data, ours)

    def _write_pending(self, ours: Any, pending: _Pending | None) -> bool:
        if pending is None:
            with contextlib.suppress(GameError):
                if self._storage._files.read(self._pending_file) is None:
                    pending = _Pending(self._synced, self._synced, self._blind)
        if pending is None or pending.blind != self._blind:
            self._tell(f"Not saved: {self._pending_file} holds other changes that must be kept.")
            return False
        data = self._merged(self._synced, ours, pending.after, blind=False)
        before = {"version": self._format.version, "data": pending.before}
        self._write_file(
            self._pending_file, {"data": data, "before": before, "blind": pending.blind}
        )
        self._has_pending = True
        self._update_value(data, ours)
        return True

    def _merged(self, base: Any, ours: Any, theirs: Any, blind: bool) -> Any:
        """Merge two versions. Ours wins a conflict, unless it was made without the real file.

        In that case, `blind`, theirs wins and ours is kept in a file of its own.
        """
        data = merge(base, theirs, ours) if blind else merge(base, ours, theirs)
        if not same(data, ours) and not self._format.fits(data):
            data = theirs if blind else ours
        if blind and conflicts(base, ours, theirs):
            self._set_aside(ours)
        return data

    def _set_aside(self, data: Any) -> None:
        names = (f"{self._name}.unmerged.{number}.json" for number in itertools.count(1))
        file = next(each for each in names if not self._storage._files.has(each))
        self._write_file(file, {"data": data})
        self._tell(f"The earlier save is back. What was played without it is kept in {file}.")

    def _update_value(self, data: Any, ours: Any) -> None:
        self._synced = ours
        if not same(data, ours):
            self.value = updated(self.value, from_plain(data, self._format.kind))
            self._synced = to_plain(self.value)

    def _encode(self, document: dict[str, Any]) -> bytes:
        encoded = self._format.write(document)
        try:
            self._format.read(encoded)
        except GameError as error:
            file = self._file(1)
            raise GameError(f"not saving {file}, since it would be a file that {error}") from None
        return encoded

    def _write_file(self, file: str, document: dict[str, Any]) -> None:
        encoded = self._encode(document)
        try:
            self._storage._files.write(file, encoded)
        except GameError as error:
            self._storage.tell(f"Not saved, but any earlier save is whole. {error}")
            raise _NotWrittenError from None

    def _file(self, number: int) -> str:
        return f"{self._name}.json" if number == 1 else f"{self._name}.{number}.json"

    def _find(self) -> _ActiveFile:
        """Find the first of the numbered files that can be read, or else the first free number.

        A new file starts with the valid values of an earlier one that is only partly damaged.
        """
        files, problems, blocked = self._storage._files, [], 0
        used, content = 0, None
        for number in range(1, MAX_FILES + 1):
            try:
                if (encoded := files.read(self._file(number))) is not None:
                    used, content = number, self._format.read(encoded)
                    break
                used = used or number
            except GameError as error:
                problems.append(f"{files.folder / self._file(number)} {error}.")
                # If the file in use turns bad during play, another program may be rewriting it.
                if isinstance(error, UnreadableError) or number == self._number:
                    blocked = blocked or number
                if isinstance(error, BadValueError):
                    content = error.rest or content
        if problems:
            if not used:
                instead = "nothing will be saved"
            elif blocked:
                instead = f"changes wait in {self._pending_file} until it can be read"
            else:
                instead = f"{self._file(used)} is used instead"
            self._tell(f"{problems[0]} It is kept as it is, and {instead}.")
        data, document = (None, {}) if content is None else (to_plain(content[0]), content[1])
        if used and blocked:
            used = blocked
        return _ActiveFile(used, data, document, bool(blocked))

    def _read_pending(self) -> _Pending | None:
        files, file_format = self._storage._files, self._format
        try:
            if (encoded := files.read(self._pending_file)) is None:
                return None
            after, document = file_format.read(encoded)
            before, _ = file_format.read(json.dumps(document.get("before")).encode())
        except GameError as error:
            self._tell(f"{files.folder / self._pending_file} {error}. It is kept as it is.")
            return None
        return _Pending(to_plain(before), to_plain(after), bool(document.get("blind")))

    def _tell(self, sentence: str) -> None:
        if sentence not in self._told:
            self._told.add(sentence)
            self._storage.tell(sentence)


class _NotWrittenError(Exception):
    """A write failed, and the player has been told."""
