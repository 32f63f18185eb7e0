"""What a search is asked: where to start, where to go and which actions it may press."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from hoptick.input import Snapshot
from hoptick.input.holds import MENU_ACTIONS
from hoptick.input.queue import Held
from hoptick.replay import Playthrough
from hoptick.world import Game

Point = tuple[float, float]
Area = tuple[float, float, float, float]
"""The left, top, right and bottom edges, in px."""
Inputs = tuple[int, ...]
"""The input of each tick, with one bit for each of a problem's actions."""


@dataclass(frozen=True)
class Problem:
    """A level and a goal. Each spawned worker makes its own, equal one."""

    load: Callable[[], Playthrough]
    actions: tuple[str, ...]
    waypoints: Sequence[object] = ()
    goal: object = None
    """A waypoint to end at. With None, the level must be finished."""
    progress: Callable[..., float] | None = None
    before: Sequence[Snapshot] = ()
    """The input that is played before the search takes over."""
    bind: Callable[[Any, Playthrough], Any] = lambda given, run: given
    """Turns a waypoint or `progress` into one that is about the given run."""

    def begin(self, *, hashing: bool = False) -> Playthrough:
        """Load the level, and play it up to where the search takes over."""
        run = self.load()
        run._hashing = run._records_checksums = hashing
        for snapshot in self.before:
            run._advance(snapshot)
        return run

    def snapshot(self, bits: int) -> Snapshot:
        return _snapshot(self.actions, bits)

    def bits(self, actions: Iterable[str]) -> int:
        return sum(1 << self.actions.index(each) for each in set(actions) if each in self.actions)


def playable_actions(game: Game) -> tuple[str, ...]:
    return tuple(each for each in game.actions if each not in MENU_ACTIONS)


@functools.lru_cache(4096)
def _snapshot(actions: tuple[str, ...], bits: int) -> Snapshot:
    return Snapshot(tuple(sorted(Held(0, each) for n, each in enumerate(actions) if bits >> n & 1)))


def middle(area: Area) -> Point:
    return (area[0] + area[2]) / 2, (area[1] + area[3]) / 2
