"""Finds where input steers rapidly to and fro, and what a steady hand would press instead."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from hoptick.solving.problem import Inputs

_BRIEF_TICKS = 8


class Wobble(NamedTuple):
    start: int
    end: int
    back: int
    forth: int
    """The actions of the two directions."""

    def steadied(self, inputs: Inputs) -> Inputs:
        """Steer one way for the ticks that do not cancel out, and then let go."""
        part, both = inputs[self.start : self.end], self.back | self.forth
        net = sum(_way(each, self.back, self.forth) for each in part)
        way = self.forth if net > 0 else self.back
        steady = (each & ~both | way * (n < abs(net)) for n, each in enumerate(part))
        return (*inputs[: self.start], *steady, *inputs[self.end :])


def wobbles(inputs: Inputs, back: int, forth: int) -> Iterator[Wobble]:
    """Yield each series of brief holds in which both of two opposite directions are pressed."""
    holds = (list(same) for _, same in itertools.groupby(inputs, lambda it: it & (back | forth)))
    start = 0
    for is_brief, series in itertools.groupby(holds, lambda hold: len(hold) <= _BRIEF_TICKS):
        part = [bits for hold in series for bits in hold]
        if is_brief and any(it & back for it in part) and any(it & forth for it in part):
            yield Wobble(start, start + len(part), back, forth)
        start += len(part)


def _way(bits: int, back: int, forth: int) -> int:
    return bool(bits & forth) - bool(bits & back)
