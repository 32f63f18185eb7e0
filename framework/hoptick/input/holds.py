"""Input written as a list of holds, such as `jump:5-9`."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hoptick.errors import GameError, unknown
from hoptick.input.queue import InputQueue

MENU_ACTIONS = ("pause", "confirm", "back")


class Hold(NamedTuple):
    """An action goes down at the start of tick `down` and up at the start of tick `up`."""

    action: str
    down: int
    up: int

    def __str__(self) -> str:
        return f"{self.action}:{self.down}-{self.up}"


def parse_hold(text: str, actions: Sequence[str]) -> Hold:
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
    """Restless play: about four presses a second."""
    chance = random.Random(seed)
    choices = [action for action in actions if action not in MENU_ACTIONS]
    starts = sorted(chance.randint(1, ticks) for _ in range(ticks // 15 + 1))
    return [Hold(chance.choice(choices), at, at + chance.randint(1, 45)) for at in starts]


def feed(queue: InputQueue, holds: Iterable[Hold], ticks: int) -> Iterator[int]:
    """Count from 1 to `ticks`, putting each tick's presses and releases in the queue first."""
    downs: dict[int, list[Hold]] = {}
    ups: dict[int, list[Hold]] = {}
    for hold in holds:
        downs.setdefault(hold.down, []).append(hold)
        ups.setdefault(hold.up, []).append(hold)
    for tick in range(1, ticks + 1):
        for hold in downs.get(tick, ()):  # before the releases, so that holds that meet are one
            queue.press(0, hold.action, hold)
        for hold in ups.get(tick, ()):
            queue.release(hold)
        yield tick
