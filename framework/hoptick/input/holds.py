"""Scripted input for commands and tests, written as holds such as `jump:5-9`."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hoptick.errors import GameError, unknown
from hoptick.input.queue import InputQueue

MENU_ACTIONS = ("pause", "confirm", "back")


class Hold(NamedTuple):
    """An action that is held from the start of tick `down` until the start of tick `up`."""

    action: str
    """The name of the action, such as "jump"."""
    down: int
    """The tick on which it is pressed. The first tick is 1."""
    up: int
    """The tick on which it is released."""

    def __str__(self) -> str:
        return f"{self.action}:{self.down}-{self.up}"


def parse_hold(text: str, actions: Sequence[str]) -> Hold:
    """Read a hold written as ACTION:FROM-TO. Raise `GameError` if it is not valid."""
    match = re.fullmatch(r"\s*(.+?)\s*:\s*([0-9]{1,12})\s*-\s*([0-9]{1,12})\s*", text)
    if match is None:
        raise GameError(f"the hold {text!r} must look like ACTION:FROM-TO, such as jump:5-9")
    action = {each.casefold(): each for each in actions}.get(match[1].casefold())
    if action is None:
        raise unknown("action", match[1], actions)
    hold = Hold(action, int(match[2]), int(match[3]))
    if not 1 <= hold.down < hold.up:
        raise GameError(f"the hold {text!r} must start on tick 1 or later, and end after that")
    return hold


def random_holds(actions: Sequence[str], ticks: int, seed: int = 0) -> list[Hold]:
    """Make repeatable random input for `ticks` ticks, with about one press in 15 ticks."""
    rng = random.Random(seed)
    choices = [action for action in actions if action not in MENU_ACTIONS]
    starts = sorted(rng.randint(1, ticks) for _ in range(ticks // 15 + 1))
    return [Hold(rng.choice(choices), at, at + rng.randint(1, 45)) for at in starts]


def feed(queue: InputQueue, holds: Iterable[Hold], ticks: int) -> Iterator[int]:
    """Count from 1 to `ticks`, putting each tick's presses and releases in the queue first."""
    downs: dict[int, list[Hold]] = {}
    ups: dict[int, list[Hold]] = {}
    for hold in holds:
        downs.setdefault(hold.down, []).append(hold)
        ups.setdefault(hold.up, []).append(hold)
    for tick in range(1, ticks + 1):
        for hold in downs.get(tick, ()):  # Press first, so that back-to-back holds join into one.
            queue.press(0, hold.action, hold)
        for hold in ups.get(tick, ()):
            queue.release(hold)
        yield tick
