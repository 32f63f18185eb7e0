"""Finds out what a game's buttons do, by pressing each of them at the start of the level."""

from __future__ import annotations

import contextlib
from typing import NamedTuple

from hoptick.solving.attempts import Attempt, End
from hoptick.solving.problem import Problem

DIRECTIONS = "left", "right", "up", "down"


class Buttons(NamedTuple):
    """Sets of actions, as bits."""

    jump: int = 0
    """The one that lifts the hero highest."""
    held: int = 0
    """Those that nothing awaits, but that change a run, as sprinting does."""
    pausing: int = 0
    """Those that hold the level still, as a map does."""
    jump_px: float = 0


def probe(problem: Problem) -> Buttons:
    def press(bits: int) -> tuple[float, bool, bytes]:
        """Return how far the hero rose, whether the level is held, and the state at the end."""
        with contextlib.closing(Attempt(problem)) as attempt:
            rate, rise = attempt.world.game.rate, 0.0
            while not attempt.grounded and attempt.ticks < rate and attempt.end is End.ALIVE:
                attempt.step(0)
            floor = attempt.place[1]
            for tick in range(rate // 2):
                attempt.play((bits | problem.bits(["right"] * (tick > rate // 3)),))
                rise = max(rise, abs(floor - attempt.place[1]))
            state = b"" if attempt.end is End.CRASHED else attempt.world.state()
            return rise, bool(attempt.world.held), state

    with contextlib.closing(Attempt(problem)) as attempt:
        controls = attempt.world.controls()
        awaited = problem.bits(each for each in problem.actions if controls[each]._watchers)
        top_down = attempt.world.space.top_down
    buttons = [problem.bits([each]) for each in problem.actions if each not in DIRECTIONS]
    least_rise, is_held, plain = press(0)
    jump, jump_px, held, pausing = problem.bits(["jump"] * (not top_down)), 0.0, 0, 0
    for bit in buttons:
        rise, holds, state = press(bit)
        if not top_down and rise > max(jump_px, least_rise + 1):
            jump, jump_px = bit, rise
        if holds and not is_held:
            pausing |= bit
        elif state != plain and not bit & awaited:
            held |= bit
    return Buttons(jump, held & ~jump, pausing, jump_px)
