"""Random player input for Hypothesis, and a search for the shortest input that breaks a rule."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

import hypothesis
from hypothesis import strategies as st

from hoptick.input.holds import Hold

_MAX_HOLDS = 40


def player_input(actions: Sequence[str], ticks: int = 300) -> st.SearchStrategy[list[Hold]]:
    """Return a Hypothesis strategy that makes lists of holds for `sim.perform`.

    Each hold presses one of `actions` within the first `ticks` ticks. A failing list shrinks to
    fewer, earlier and shorter presses.
    """
    lengths = st.integers(1, 20) | st.integers(1, ticks)
    holds = st.builds(
        lambda action, down, length: Hold(action, down, down + length),
        st.sampled_from(list(actions)),
        st.integers(1, ticks),
        lengths,
    )
    # Hypothesis mostly makes short lists, which seldom get far in a level, so join some too.
    sparse = st.lists(holds, max_size=_MAX_HOLDS)
    dense = st.lists(st.lists(holds, min_size=1, max_size=8), max_size=6).map(_joined)
    return (sparse | dense).map(lambda each: sorted(each, key=lambda hold: hold.down))


def _joined(lists: list[list[Hold]]) -> list[Hold]:
    return [hold for each in lists for hold in each]


def shortest(
    breaks: Callable[[list[Hold]], bool], actions: Sequence[str], ticks: int, tries: int
) -> list[Hold] | None:
    """Return the smallest input for which `breaks` is true, or None. The search is repeatable."""
    phases = hypothesis.Phase.generate, hypothesis.Phase.shrink
    settings = hypothesis.settings(
        max_examples=tries, derandomize=True, database=None, phases=phases
    )
    known = functools.cache(lambda holds: breaks(list(holds)))
    try:
        inputs = player_input(actions, ticks)
        return hypothesis.find(inputs, lambda holds: known(tuple(holds)), settings=settings)
    except hypothesis.errors.NoSuchExample:
        return None
