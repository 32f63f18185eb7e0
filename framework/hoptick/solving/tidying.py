"""Tidies input that wins, by dropping the presses, gaps and detours that it can do without."""

import itertools
from collections.abc import Iterator

import trio

from hoptick.solving.attempts import End, Task
from hoptick.solving.problem import Inputs
from hoptick.solving.runner import Runner

_TICKS = 25_000
"""About how many ticks each of the two passes may simulate."""
_SETTLING_TICKS = 40


async def tidy(runner: Runner, inputs: Inputs) -> Inputs:
    """Return input that also wins, and is no longer and no busier."""
    for bit in range(len(runner.problem.actions)):
        if any(each >> bit & 1 for each in inputs):
            inputs = _won(runner, (), tuple(each & ~(1 << bit) for each in inputs)) or inputs
    return await _shorten(runner, await _drop_idle_changes(runner, inputs))


def _won(runner: Runner, start: Inputs, then: Inputs) -> Inputs | None:
    outcome = runner.perform(Task(start, then))
    return start + outcome.inputs if outcome.end is End.WON else None


def _spans(inputs: Inputs, mask: int = -1) -> Iterator[tuple[int, int]]:
    """Yield the start and the end of each stretch in which the bits of `mask` stay the same."""
    start = 0
    for _, same in itertools.groupby(inputs, lambda bits: bits & mask):
        yield start, (start := start + len(list(same)))


def _flips(inputs: Inputs) -> list[tuple[int, int, int]]:
    """List each hold of an action, and each gap between two, as its start, its end and its bit."""
    bits = [1 << n for n in range(max(inputs, default=0).bit_length())]
    spans = [(start, end, bit) for bit in bits for start, end in _spans(inputs, bit)]
    return sorted(
        (start, end, bit)
        for start, end, bit in spans
        if inputs[start] & bit or (0 < start and end < len(inputs) and end - start < 20)
    )


def _flipped(inputs: Inputs, start: int, end: int, bit: int) -> Inputs:
    return inputs[:start] + tuple(each ^ bit for each in inputs[start:end]) + inputs[end:]


def _changes(inputs: Inputs) -> int:
    return sum((a ^ b).bit_count() for a, b in itertools.pairwise((0, *inputs)))


async def _drop_idle_changes(runner: Runner, inputs: Inputs) -> Inputs:
    """Drop each change after which the hero is soon just where it would have been."""
    flips, trail = _flips(inputs), runner.trail(inputs)[0]
    calm, spent, kept = inputs, 0, [inputs]
    for start, end, bit in flips:
        tried, stop = _flipped(calm, start, end, bit), end + _SETTLING_TICKS
        if stop < len(trail) and spent < _TICKS and _changes(tried) < _changes(calm):
            spent += stop - start
            if runner.perform(Task(tried[:start], tried[start:stop])).place == trail[stop - 1]:
                kept.append(calm := tried)
            await trio.lowlevel.checkpoint()
    # A change may still have mattered later on. If so, keep only the drops before it.
    while len(kept) > 1 and not _won(runner, (), kept[-1]):
        del kept[(len(kept) + 1) // 2 :]
    return kept[-1]


async def _shorten(runner: Runner, inputs: Inputs) -> Inputs:
    """From the end backwards, try cutting out each move and dropping each hold."""
    spent, before = 0, len(inputs)
    while before > 0 and spent < _TICKS:
        start, end = [span for span in _spans(inputs) if span[0] < before][-1]
        options = [inputs[:start] + inputs[end:]]
        options += [_flipped(inputs, *flip) for flip in _flips(inputs) if flip[0] == start]
        before = start
        for option in options:
            if _changes(option) <= _changes(inputs):
                spent += len(option)
                if won := _won(runner, option[:start], option[start:]):
                    inputs, before = won, min(start + 1, len(won))
                    break
        await trio.lowlevel.checkpoint()
    return inputs
