"""Gathers what happens between ticks into one snapshot for each."""

from collections import deque
from collections.abc import Hashable
from typing import Any, NamedTuple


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


NO_INPUT = Snapshot()
_MOST_WAITING_EDGES = 4  # a key that chatters must not go on acting long after it has stopped


class InputQueue:
    """Actions go down and up here at any time, and come out at most one edge a tick each.

    So a tap between two ticks is a press on one tick and a release on the next.
    """

    def __init__(self) -> None:
        self.exclusive: tuple[str, ...] = ()
        """Actions whose keys do nothing else here, such as "up" where there are ladders."""
        self._sources: dict[tuple[int, str], dict[Hashable, float]] = {}
        self._edges: dict[tuple[int, str], deque[float]] = {}
        self._held: dict[tuple[int, str], float] = {}
        self._results: list[Result] = []
        self._last = NO_INPUT

    def press(self, player: int, action: str, source: Hashable, strength: float = 1.0) -> None:
        """`source`, such as one key, now holds the action. It is held while any source is."""
        self._sources.setdefault((player, action), {})[source] = strength
        self._note((player, action))

    def release(self, source: Hashable) -> None:
        """`source` lets go of whatever it holds."""
        for key, sources in self._sources.items():
            if sources.pop(source, None) is not None:
                self._note(key)

    def is_changing(self, player: int, action: str) -> bool:
        """Whether a press or a release of this action still waits for its tick."""
        return (player, action) in self._edges

    def point(self, x: float, y: float) -> None:
        self._last = self._last._replace(pointer=(float(round(x)), float(round(y))))

    def deliver(self, result: Result) -> None:
        self._results.append(result)

    def take(self) -> Snapshot:
        """The snapshot for the next tick: the same object as before if nothing has changed."""
        if self._edges:
            for key, edges in tuple(self._edges.items()):
                self._held[key] = edges.popleft()
                if not edges:
                    del self._edges[key]
            held = [Held(*key, strength) for key, strength in self._held.items() if strength]
            self._last = self._last._replace(held=tuple(sorted(held)))
        if self._results:
            results, self._results = tuple(self._results), []
            return self._last._replace(results=results)
        return self._last

    def _note(self, key: tuple[int, str]) -> None:
        strength = max(self._sources[key].values(), default=0.0)
        edges = self._edges.setdefault(key, deque())
        if edges and bool(edges[-1]) == bool(strength):
            edges[-1] = strength
        elif len(edges) == _MOST_WAITING_EDGES:
            edges.pop()
        elif strength != self._held.get(key, 0.0) or edges:
            edges.append(strength)
        if not edges:
            del self._edges[key]
