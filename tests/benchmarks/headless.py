"""foundation-1 played by its recorded run, with each hash checked, as `hoptick demo` does."""

import math
import time

import trio

from hoptick import open_stage
from hoptick.project import find_game
from hoptick.replay import Replay


async def play(rounds: int) -> tuple[float, float]:
    game, best = find_game("hoptick_game"), math.inf
    for _ in range(rounds):
        async with open_stage() as stage:
            run = Replay.demo(stage, game, "foundation-1")
            start = time.process_time()
            while not run.done:
                run.step()
            best = min(best, (time.process_time() - start) / run.world.tick)
            assert run.check and run.world.finished
    return best, 1 / game.rate


def compare(quick: bool) -> tuple[float, float]:
    """CPU seconds a tick, over the whole run, and the real time that a tick stands for."""
    return trio.run(play, 5 if quick else 20)
