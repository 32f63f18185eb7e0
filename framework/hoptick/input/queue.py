"""The input queue, which turns what happens between ticks into one snapshot for each tick."""

import itertools
from collections import deque
from collections.abc import Hashable
from typing import Any, NamedTuple

from hoptick.input.edits import ENDING_KEYS, Edit, one_line
from hoptick.input.labels import KeyLabels


class Held(NamedTuple):
    """An action that a player holds."""

    player: int
    """The player, counted from 0."""
    action: str
    """The name of the action."""
    strength: float = 1.0
    """How hard it is held, from 0 to 1."""


class Result(NamedTuple):
    """The value or the error of a job that `world.outside` ran."""

    job: int
    """The number of the job. A world counts its jobs from 1."""
    value: Any = None
    """What the job returned, as plain JSON values."""
    error: str | None = None
    """The message of the error that it raised, or None if it succeeded."""


class Snapshot(NamedTuple):
    """Everything that enters a world on one tick. A recording is a list of these."""

    held: tuple[Held, ...] = ()
    """The actions that are held on this tick."""
    pointer: tuple[float, float] = (0.0, 0.0)
    """The position of the mouse, in pixels of the camera's view."""
    results: tuple[Result, ...] = ()
    """The results of the outside jobs that arrive on this tick."""
    carried: tuple[tuple[int, str], ...] = ()
    """Each player and action that goes down on this tick without being pressed, because its key
    was already down when the level began or a menu closed."""
    buttons: tuple[str, ...] = ()
    """The mouse buttons that are down, such as "left"."""
    wheel: int = 0
    """How many notches the wheel turned up on this tick. Down is negative."""
    edits: tuple[Edit, ...] = ()
    """What was typed into a line of text on this tick."""


NO_INPUT = Snapshot()
_MAX_WAITING_CHANGES = 4  # So that a faulty, bouncing key cannot build up a backlog.
_MOUSE = -1  # The mouse buttons wait for their ticks as the actions of this player.
_NOTCHES = {"wheel up": 1, "wheel down": -1}


class _Change(NamedTuple):
    """A change of one action that waits for its tick."""

    order: int
    strength: float
    carried: bool
    pointer: tuple[float, float] | None


class InputQueue:
    """Collects presses and releases at any time, and hands them to a world tick by tick.

        world.input.press(0, "jump", source="script")
        world.input.release("script")

    Each action changes at most once a tick. So a tap between two ticks is a press on one tick and a
    release on the next.
    """

    def __init__(self) -> None:
        self.exclusive: tuple[str, ...] = ()
        """Actions whose keys trigger no other action, such as "up" while at a ladder."""
        self.pointer = NO_INPUT.pointer
        """The position of the mouse now, in pixels of the camera's view."""
        self.labels: KeyLabels | None = None
        """The names to show for keys, or None if no real devices feed this queue."""
        self._sources: dict[tuple[int, str], dict[Hashable, float]] = {}
        self._changes: dict[tuple[int, str], deque[_Change]] = {}
        self._held: dict[tuple[int, str], float] = {}
        self._results: list[Result] = []
        self._wheel = 0
        self._edits: deque[Edit] = deque()
        self._lines: list[object] = []  # the lines of text that are open, oldest first
        self._order = itertools.count()
        self._last = NO_INPUT

    def press(
        self,
        player: int,
        action: str,
        source: Hashable,
        strength: float = 1.0,
        *,
        carried: bool = False,
        click: bool = False,
    ) -> None:
        """Hold an action of a player, counted from 0, with a `strength` from 0 to 1.

        `source` is any hashable value that says what holds it, such as a key. The action stays held
        while any source holds it. With `carried`, it goes down without counting as pressed. With
        `click`, its tick sees the pointer where it is now, even if the mouse has moved on by then.
        While a line of text is being typed, it does nothing.
        """
        if self._lines and player != _MOUSE:
            return
        self._sources.setdefault((player, action), {})[source] = strength
        self._queue_change((player, action), carried, click)

    def release(self, source: Hashable, *, click: bool = False) -> None:
        """Release every action that `source` holds. `click` means the same as in `press`."""
        for key, sources in self._sources.items():
            if sources.pop(source, None) is not None:
                self._queue_change(key, False, click)

    def _press_mouse(self, control: str, source: Hashable) -> None:
        """Press a mouse button until `source` is released, or turn the wheel by a notch."""
        if control.startswith("mouse "):
            self.press(_MOUSE, control.removeprefix("mouse "), source, click=True)
        self._wheel += _NOTCHES.get(control, 0)

    def _open_line(self, line: object) -> None:
        """Release every action, and take edits in their place until `line` leaves `_lines`."""
        self._lines.append(line)
        for key, sources in self._sources.items():
            if key[0] != _MOUSE:
                sources.clear()
                self._changes.pop(key, None)
                self._queue_change(key, False, False)

    def _type(self, edit: Edit) -> None:
        if self._lines:
            self._edits.append(edit._replace(text=one_line(edit.text)))

    def _is_held(self, source: Hashable) -> bool:
        """Whether `source` holds any action."""
        return any(source in sources for sources in self._sources.values())

    def _drop_presses(self) -> None:
        """Forget the presses that no tick has taken yet, and the sources that made them."""
        for key, changes in tuple(self._changes.items()):
            if key not in self._held or not all(change.strength for change in changes):
                changes.clear()
                self._sources[key].clear()
                self._queue_change(key, False, False)

    def _is_changing(self, player: int, action: str) -> bool:
        """Whether a press or a release of this action still waits for its tick."""
        return (player, action) in self._changes

    def point(self, x: float, y: float) -> None:
        """Move the mouse to a point, given in pixels of the camera's view and rounded."""
        self.pointer = float(round(x)), float(round(y))

    def deliver(self, result: Result) -> None:
        """Queue the result of a `world.outside` job, to enter the world on the next tick."""
        self._results.append(result)

    def _take(self) -> Snapshot:
        """Return the next tick's snapshot, which is the previous object if nothing changed."""
        if self._changes or self._last.carried or self._last.pointer != self.pointer:
            self._last = self._take_changes()
        if self._results or self._wheel or self._edits:
            results, wheel, self._results, self._wheel = tuple(self._results), self._wheel, [], 0
            return self._last._replace(results=results, wheel=wheel, edits=self._take_edits())
        return self._last

    def _take_edits(self) -> tuple[Edit, ...]:
        """Take the edits up to the end of a line. The rest are for a line that opens at once."""
        edits = []
        if not self._lines:
            self._edits.clear()
        while self._edits:
            edits.append(edit := self._edits.popleft())
            if edit.kind == "key" and edit.text in ENDING_KEYS:
                break
        return tuple(edits)

    def _take_changes(self) -> Snapshot:
        # A tick has one pointer, so clicks in different places take a tick each, oldest first.
        firsts = sorted((changes[0], key) for key, changes in self._changes.items())
        pointer = next((change.pointer for change, _ in firsts if change.pointer), self.pointer)
        carried = []
        for change, key in firsts:
            if change.pointer not in (None, pointer):
                continue
            self._changes[key].popleft()
            if not self._changes[key]:
                del self._changes[key]
            if change.carried and key not in self._held:
                carried.append(key)
            if change.strength:
                self._held[key] = change.strength
            else:
                del self._held[key]
        held = sorted(Held(*key, strength) for key, strength in self._held.items())
        buttons = tuple(each.action for each in held if each.player == _MOUSE)
        return Snapshot(tuple(held[len(buttons) :]), pointer, (), tuple(sorted(carried)), buttons)

    def _queue_change(self, key: tuple[int, str], carried: bool, click: bool) -> None:
        strength = max(self._sources[key].values(), default=0.0)
        changes = self._changes.setdefault(key, deque())
        if changes and bool(changes[-1].strength) == bool(strength):
            changes[-1] = changes[-1]._replace(strength=strength)
        elif len(changes) == _MAX_WAITING_CHANGES:
            changes.pop()
        elif strength != self._held.get(key, 0.0) or changes:
            pointer = self.pointer if click else None
            changes.append(_Change(next(self._order), strength, carried, pointer))
        if not changes:
            del self._changes[key]
