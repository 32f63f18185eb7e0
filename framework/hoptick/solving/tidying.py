"""Tidies input that wins, by dropping the presses, gaps and detours that it can do without."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Callable, Iterator
from typing import TypeVar

from hoptick.solving.attempts import Attempt, End
from hoptick.solving.probing import Buttons
from hoptick.solving.problem import Inputs, Point, Problem
from hoptick.solving.shortcuts import redo, stretches
from hoptick.solving.tasks import Outcome, Task
from hoptick.solving.wobbles import Wobble, wobbles
from hoptick.solving.workers import Workers

_TICKS = 7000
"""About how many ticks each pass may play, besides a few runs through the whole input."""
_TICKS_PER_TRIAL = 60
"""What a trial costs besides its play."""
_SETTLING_TICKS = 30
_TWITCH_TICKS = 6
_SAME_PLACE_PX = 4
_LONGEST_LOOP_TICKS = 900  # A longer one is likely to be an errand.
_AT_ONCE = 4
"""Trials are made in batches. Their size is fixed, so that the number of cores changes nothing."""

Flip = tuple[int, int, int]
"""A start, an end, and the bits to invert between them."""
Edit = TypeVar("Edit", Flip, Wobble)
"""A change to the input, whose first two fields are its start and its end."""
Maker = Callable[[Inputs, list[Edit]], Inputs]


def trail_of(problem: Problem, inputs: Inputs) -> list[Point]:
    """Return the hero's place at the start, and after each tick."""
    with contextlib.closing(Attempt(problem)) as attempt:
        places = [attempt.place]
        for bits in inputs:
            attempt.step(bits)
            places.append(attempt.place)
    return places


class Tidier:
    def __init__(
        self, problem: Problem, buttons: Buttons, workers: Workers, goes_on: Callable[[], bool]
    ) -> None:
        self._problem, self._buttons = problem, buttons
        self._workers, self._goes_on = workers, goes_on
        self._ticks_left = 0

    async def tidy(self, inputs: Inputs) -> Inputs:
        """Return input that also wins, and is no longer and no busier."""
        passes = (
            self._drop_actions,
            self._straighten,
            self._cut_detours,
            self._steady,
            self._drop_idle,
            self._calm,
        )
        for tidy in passes:
            self._ticks_left = _TICKS + len(inputs)
            inputs = await tidy(inputs)
        return inputs

    @property
    def _has_time(self) -> bool:
        return self._ticks_left > 0 and self._goes_on()

    async def _try(self, tasks: list[Task]) -> list[Outcome]:
        for task in tasks:
            self._workers.put(task)
        outcomes = [await self._workers.take() for _ in tasks]
        self._ticks_left -= sum(len(each.inputs) + _TICKS_PER_TRIAL for each in outcomes)
        return outcomes

    async def _first_win(self, options: list[tuple[int, Inputs]]) -> tuple[int, Inputs] | None:
        """Try inputs, each with the tick from which it is new. Return the first that wins."""
        for first in range(0, len(options), 2):
            if not self._has_time:
                break
            pair = options[first : first + 2]
            outcomes = await self._try([Task(each[:tick], each[tick:]) for tick, each in pair])
            for (tick, each), outcome in zip(pair, outcomes, strict=True):
                if outcome.end is End.WON:
                    return tick, each[:tick] + outcome.inputs
        return None

    async def _drop_actions(self, inputs: Inputs) -> Inputs:
        """Try doing without each action, beginning with those that are used least."""
        counts = {bit: sum(1 for each in inputs if each & bit) for bit in _bits_of(inputs)}
        for bit in sorted(counts, key=counts.__getitem__):
            tick = next((n for n, each in enumerate(inputs) if each & bit), 0)
            if won := await self._first_win([(tick, tuple(each & ~bit for each in inputs))]):
                inputs = won[1]
        return inputs

    async def _straighten(self, inputs: Inputs) -> Inputs:
        """Seen from above, walk the shortest way from each thing that happens to the next."""
        problem, buttons, best = self._problem, self._buttons, inputs
        new: Inputs = ()
        self._ticks_left = 8 * _TICKS
        for stretch in stretches(problem, buttons, inputs):
            if not self._has_time:
                break
            ways = (redo(problem, buttons, new, inputs, stretch, walks) for walks in (True, False))
            if (way := next(filter(None, ways), None)) is None:
                break
            new += way
            self._ticks_left -= len(new)
            whole = new + inputs[stretch.end :]
            if len(whole) < len(best) and (won := await self._first_win([(len(new) - 1, whole)])):
                best = won[1]
        return best

    async def _steady(self, inputs: Inputs) -> Inputs:
        """Replace steering to and fro, wherever the hero soon is just where it would have been."""
        left, right, up, down = self._buttons.ways
        found = [*wobbles(inputs, left, right), *wobbles(inputs, up, down)]
        return await self._make_idle_edits(inputs, found, _steadied)

    async def _cut_detours(self, inputs: Inputs) -> Inputs:
        """Cut out each stretch that ends where it began, the longest first."""
        trail = trail_of(self._problem, inputs)
        tried: set[tuple[Point, Point, int]] = set()
        loops = _loops(trail)
        while loops and self._has_time:
            start, end = loops.pop()
            if (key := (trail[start], trail[end], end - start)) in tried:
                continue
            tried.add(key)
            # Most cuts go wrong at once, which a short trial shows.
            stop = min(end + _SETTLING_TICKS, len(inputs))
            [outcome] = await self._try([Task(inputs[:start], inputs[end:stop])])
            if math.dist(outcome.place, trail[stop]) >= _SAME_PLACE_PX:
                continue
            if won := await self._first_win([(start, inputs[:start] + inputs[end:])]):
                inputs = won[1]
                trail = (trail[:start] + trail[end:])[: len(inputs) + 1]
                loops = _loops(trail)
        return inputs

    async def _drop_idle(self, inputs: Inputs) -> Inputs:
        """Drop each change after which the hero is soon just where it would have been."""
        flips = _flips(inputs)
        flips.sort(key=lambda flip: flip[1] - flip[0] > _TWITCH_TICKS)  # The budget may run out.
        return await self._make_idle_edits(inputs, flips, _flipped)

    async def _make_idle_edits(
        self, inputs: Inputs, edits: list[Edit], make: Maker[Edit]
    ) -> Inputs:
        trail = trail_of(self._problem, inputs) if edits else []
        self._ticks_left += 2 * len(inputs)
        idle: list[Edit] = []
        for first in range(0, len(edits), _AT_ONCE):
            if not self._has_time:
                break
            batch = edits[first : first + _AT_ONCE]
            stops = [min(edit[1] + _SETTLING_TICKS, len(inputs)) for edit in batch]
            outcomes = await self._try(
                [
                    Task(inputs[: edit[0]], make(inputs, [edit])[edit[0] : stop])
                    for edit, stop in zip(batch, stops, strict=True)
                ]
            )
            for edit, stop, outcome in zip(batch, stops, outcomes, strict=True):
                if outcome.end is not End.DIED and math.dist(outcome.place, trail[stop]) < 0.01:
                    idle.append(edit)
        self._ticks_left = _TICKS + 4 * len(inputs)
        return await self._apply(inputs, sorted(idle), make)

    async def _apply(self, inputs: Inputs, edits: list[Edit], make: Maker[Edit]) -> Inputs:
        """Make as many of the edits as still win. One may have mattered much later on."""
        calmer = make(inputs, edits)
        is_calmer = count_changes(calmer) < count_changes(inputs)
        if is_calmer and (won := await self._first_win([(edits[0][0], calmer)])):
            return won[1]
        if len(edits) > 1 and self._has_time:
            for half in edits[len(edits) // 2 :], edits[: len(edits) // 2]:
                inputs = await self._apply(inputs, half, make)
        return inputs

    async def _calm(self, inputs: Inputs) -> Inputs:
        """From the end backwards, drop each hold or gap without which the input still wins."""
        before = len(inputs)
        while True:
            flips = [flip for flip in reversed(_flips(inputs)) if flip[0] < before][:100]
            options = [(flip[0], _flipped(inputs, [flip])) for flip in flips]
            if not (won := await self._first_win(options)):
                return inputs
            before, inputs = won[0] + 1, won[1]


def count_changes(inputs: Inputs) -> int:
    """Count the presses and releases."""
    return sum((a ^ b).bit_count() for a, b in itertools.pairwise((0, *inputs)))


def _bits_of(inputs: Inputs) -> list[int]:
    return [1 << n for n in range(max(inputs, default=0).bit_length())]


def _spans(inputs: Inputs, bit: int) -> Iterator[tuple[int, int]]:
    """Yield the start and the end of each stretch in which a bit stays the same."""
    start = 0
    for _, same in itertools.groupby(inputs, lambda bits: bits & bit):
        yield start, (start := start + len(list(same)))


def _flips(inputs: Inputs) -> list[Flip]:
    """List each short hold of an action, and each short gap between two holds."""
    return sorted(
        (start, end, bit)
        for bit in _bits_of(inputs)
        for start, end in _spans(inputs, bit)
        if end - start < (60 if inputs[start] & bit else 12 * (start > 0 and end < len(inputs)))
    )


def _flipped(inputs: Inputs, flips: list[Flip]) -> Inputs:
    """Apply flips. Of a hold and the gap next to it only one is flipped, or both would swap."""
    result, ends = list(inputs), set()
    for start, end, bit in flips:
        if (start, bit) not in ends:
            ends.add((end, bit))
            result[start:end] = [each ^ bit for each in result[start:end]]
    return tuple(result)


def _steadied(inputs: Inputs, edits: list[Wobble]) -> Inputs:
    for each in edits:
        inputs = each.steadied(inputs)
    return inputs


def _loops(trail: list[Point]) -> list[tuple[int, int]]:
    """List pairs of ticks at which the hero is at one place and speed, the longest last."""
    seen: dict[tuple[int, int], list[int]] = {}
    loops: dict[tuple[int, int], tuple[float, int, int]] = {}
    steps = [(0.0, 0.0), *((b[0] - a[0], b[1] - a[1]) for a, b in itertools.pairwise(trail))]
    for end, (x, y) in enumerate(trail):
        earlier = seen.setdefault((round(x / _SAME_PLACE_PX), round(y / _SAME_PLACE_PX)), [])
        for start in earlier[:3] + earlier[3:][-30::3]:
            misfit = math.dist(trail[start], (x, y)) + 3 * math.dist(steps[start], steps[end])
            if 12 <= end - start <= _LONGEST_LOOP_TICKS and misfit < 2 * _SAME_PLACE_PX:
                key, loop = (start // 24, end // 24), (misfit, start, end)
                loops[key] = min(loops.get(key, loop), loop)
        earlier.append(end)
    ranked = sorted(loops.values(), key=lambda it: (it[2] - it[1]) / (1 + it[0]))
    return [loop[1:] for loop in ranked]
