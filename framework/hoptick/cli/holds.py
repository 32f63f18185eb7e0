"""The `--hold ACTION:FROM-TO` option."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hoptick.errors import GameError, unknown
from hoptick.world import Game


class Hold(NamedTuple):
    """An action goes down at the start of tick `down` and up at the start of tick `up`."""

    action: str
    down: int
    up: int


def parse_hold(text: str, game: Game) -> Hold:
    match = re.fullmatch(r"\s*(.+?)\s*:\s*([0-9]{1,12})\s*-\s*([0-9]{1,12})\s*", text)
    if match is None:
        raise GameError(f"the hold {text!r} must look like ACTION:FROM-TO, such as jump:5-9")
    action = {each.casefold(): each for each in game.actions}.get(match[1].casefold())
    if action is None:
        raise unknown("action", match[1], game.actions)
    hold = Hold(action, int(match[2]), int(match[3]))
    if not 1 <= hold.down < hold.up:
        raise GameError(f"the hold {text!r} must start on tick 1 or later, and end after that")
    return hold


def edges(holds: Sequence[Hold]) -> Iterator[tuple[int, bool, Hold]]:
    """Each tick on which a hold ends or starts. Starts come first, so holds that meet are one."""
    for hold in holds:
        yield hold.down, True, hold
    for hold in holds:
        yield hold.up, False, hold
