"""The method that the rows share."""

import inspect
import math
import time


async def best_seconds(steps, slices: int, count: int) -> list[float]:
    """CPU seconds a call of each step: they take turns at `count` calls, and the best turn counts.

    A step is a function or a coroutine function.
    """
    best = [math.inf] * len(steps)
    for _ in range(slices):
        for place, step in enumerate(steps):
            waits = inspect.iscoroutinefunction(step)
            start = time.process_time()
            for _ in range(count):
                if waits:
                    await step()
                else:
                    step()
            best[place] = min(best[place], (time.process_time() - start) / count)
    return best
