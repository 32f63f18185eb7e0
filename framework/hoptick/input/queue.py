"""Gathers what happens between ticks into one snapshot for each."""

import itertools
from collections import deque
from collections.abc import Hashable
from typing import Any, NamedTuple

from hoptick.input.labels import KeyLabels


class Held(NamedTuple):
    player: int
    action: str
    strength: float = 1.0


class Result(NamedTuple):
    """What came of a job that ran outside the world."""

    job: int
    value: Any = None
    error: str | None = None


class Snapshot(NamedTuple):
    """All that enters a world on one tick."""

    held: tuple[Held, ...] = ()
    pointer: tuple[float, float] = (0.0, 0.0)
    """In the camera's view px."""
    results: tuple[Result, ...] = ()
    carried: tuple[tuple[int, str], ...] = ()
    """Each player and action that goes down on this tick without being pressed, because its key
    was already down when the level began or a menu closed."""


NO_INPUT = Snapshot()
_MAX_WAITING_CHANGES = 4  # a key that chatters must not go on acting long after it has stopped


class _Change(NamedTuple):
    """A change of one action that waits for its tick."""

    order: int
    strength: float
    carried: bool
    pointer: tuple[float, float] | None


class InputQueue:
    """Actions go down and up here at any time, and come out at most one edge a tick each.

    So a tap between two ticks is a press on one tick and a release on the next.
    """

    def __init__(self) -> None:
        self.exclusive: tuple[str, ...] = ()
        """Actions whose keys do nothing else here, such as "up" where there are ladders."""
        self.pointer = NO_INPUT.pointer
        """Where the mouse is now, in view px."""
        self.labels: KeyLabels | None = None
        """The names of the keys that feed this queue, if real devices do."""
        self._sources: dict[tuple[int, str], dict[Hashable, float]] = {}
        self._edges: dict[tuple[int, str], deque[_Change]] = {}
        self._held: dict[tuple[int, str], float] = {}
        self._results: list[Result] = []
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
        """`source`, such as one key, now holds the action. It is held while any source is.

        If it is `carried`, the action goes down but does not count as pressed. On the tick of a
        `click`, the pointer is where it is now, even if the mouse has moved on by then.
        """
        self._sources.setdefault((player, action), {})[source] = strength
        self._note((player, action), carried, click)

    def release(self, source: Hashable, *, click: bool = False) -> None:
        """`source` lets go of whatever it holds. `click` is as for `press`."""
        for key, sources in self._sources.items():
            if sources.pop(source, None) is not None:
                self._note(key, False, click)

    def _is_held(self, source: Hashable) -> bool:
        """Whether `source` holds any action."""
        return any(source in sources for sources in self._sources.values())

    def _drop_presses(self) -> None:
        """Forget the presses that no tick has taken yet, and the sources that made them."""
        for key, edges in tuple(self._edges.items()):
            if key not in self._held or not all(edge.strength for edge in edges):
                edges.clear()
                self._sources[key].clear()
                self._note(key, False, False)

    def _is_changing(self, player: int, action: str) -> bool:
        """Whether a press or a release of this action still waits for its tick."""
        return (player, action) in self._edges

    def point(self, x: float, y: float) -> None:
        """Move the mouse to a point of the view."""
        self.pointer = float(round(x)), float(round(y))

    def deliver(self, result: Result) -> None:
        self._results.append(result)

    def _take(self) -> Snapshot:
        """The snapshot for the next tick: the same object as before if nothing has changed."""
        if self._edges or self._last.carried or self._last.pointer != self.pointer:
            self._last = self._take_edges()
        if self._results:
            results, self._results = tuple(self._results), []
            return self._last._replace(results=results)
        return self._last

    def _take_edges(self) -> Snapshot:
        # A tick has one pointer, so clicks in different places take a tick each, oldest first.
        firsts = sorted((edges[0], key) for key, edges in self._edges.items())
        pointer = next((edge.pointer for edge, _ in firsts if edge.pointer), self.pointer)
        carried = []
        for edge, key in firsts:
            if edge.pointer not in (None, pointer):
                continue
            self._edges[key].popleft()
            if not self._edges[key]:
                del self._edges[key]
            if edge.carried and key not in self._held:
                carried.append(key)
            if edge.strength:
                self._held[key] = edge.strength
            else:
                del self._held[key]
        held = sorted(Held(*key, strength) for key, strength in self._held.items())
        return Snapshot(tuple(held), pointer, carried=tuple(sorted(carried)))

    def _note(self, key: tuple[int, str], carried: bool, click: bool) -> None:
        strength = max(self._sources[key].values(), default=0.0)
        edges = self._edges.setdefault(key, deque())
        if edges and bool(edges[-1].strength) == bool(strength):
            edges[-1] = edges[-1]._replace(strength=strength)
        elif len(edges) == _MAX_WAITING_CHANGES:
            edges.pop()
        elif strength != self._held.get(key, 0.0) or edges:
            pointer = self.pointer if click else None
            edges.append(_Change(next(self._order), strength, carried, pointer))
        if not edges:
            del self._edges[key]
