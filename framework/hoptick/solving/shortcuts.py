"""Straight ways for a hero that is seen from above, to replace the wandering of a search."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from hoptick.errors import GameError
from hoptick.physics import Body
from hoptick.solving.attempts import Attempt, End
from hoptick.solving.probing import Buttons
from hoptick.solving.problem import Inputs, Point, Problem
from hoptick.solving.states import Situation

_NEAR_PX = 2
_PRESS_TICKS = 45
"""A press this soon before a change, such as a shot before a hit, is taken to be its cause."""
_SPARE_TICKS = 8
"""A shortcut ends a little off the old place, so the change may come this much later."""


class Stretch(NamedTuple):
    """A part of a run in which only the hero's place changes, until its last tick."""

    start: int
    arrival: int
    """The tick from which its input is to be kept."""
    end: int
    place: Point
    """Where the hero is at `arrival`."""
    result: Situation | None
    """What has changed at `end`, or None if the run is won there."""


def stretches(problem: Problem, buttons: Buttons, inputs: Inputs) -> list[Stretch]:
    """Split a run that wins. A hero that falls cannot just walk anywhere, and gets no stretches."""
    steering, found, start = buttons.toward(-1, -1) | buttons.toward(1, 1), [], 0
    with contextlib.closing(Attempt(problem)) as attempt:
        if attempt.falling_body is not None:
            return []
        last, places = attempt.observer.situation(), [attempt.place]
        for tick, bits in enumerate(inputs, 1):
            attempt.step(bits)
            places.append(attempt.place)
            now = None if tick == len(inputs) else attempt.observer.situation()
            if now != last:
                recent = range(max(start, tick - _PRESS_TICKS), tick)
                arrival = next((n for n in recent if inputs[n] & ~steering), max(start, tick - 3))
                found.append(Stretch(start, arrival, tick, places[arrival], now))
                start, last = tick, now or last
    return found


def redo(
    problem: Problem, buttons: Buttons, before: Inputs, old: Inputs, stretch: Stretch, walks: bool
) -> Inputs | None:
    """Return input that follows `before` and has a stretch's result, or None if it fails to.

    It `walks` by the shortest way, or else repeats all of the stretch's `old` input.
    """

    def play() -> Iterator[int]:
        if walks:
            yield from _walk(attempt, buttons, stretch.place)
        yield from old[stretch.arrival if walks else stretch.start : stretch.end]
        yield from [old[stretch.end - 1]] * _SPARE_TICKS

    with contextlib.closing(Attempt(problem)) as attempt:
        attempt.play(before)
        played: list[int] = []
        for bits in itertools.islice(play(), stretch.end - stretch.start + _SPARE_TICKS):
            played.append(bits)
            attempt.play((bits,))
            if attempt.end is not End.ALIVE:
                return tuple(played) if attempt.end is End.WON else None
            if attempt.observer.situation() == stretch.result:
                return tuple(played)
    return None


def _walk(attempt: Attempt, buttons: Buttons, goal: Point) -> Iterator[int]:
    body, path = attempt.world.hero and attempt.world.hero._anchor, None
    with contextlib.suppress(GameError):  # The goal may be in another room's wall.
        path = attempt.world.space.path(body, goal) if isinstance(body, Body) else None
    for x, y in path or [goal]:
        while True:
            dx, dy = x - attempt.place[0], y - attempt.place[1]
            if not (bits := buttons.toward(dx * (abs(dx) > _NEAR_PX), dy * (abs(dy) > _NEAR_PX))):
                break
            yield bits
