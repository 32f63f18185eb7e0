"""Re-running recorded input a little at a time, so that the window stays alive."""

import bisect
import contextlib
from collections.abc import Callable, Generator, Iterator
from operator import itemgetter

from hoptick.errors import BehaviourError
from hoptick.input import NO_INPUT
from hoptick.replay import Recording, Replay, Run
from hoptick.world import Game, Level, World

SlicedTask = Generator[float, None, None]
"""Work that may outlast a frame. It yields how much of it is done, from 0 to 1."""

_TICKS_A_BITE = 8


def rerun(run: Run, tape: Recording, target: Callable[[], int]) -> SlicedTask:
    """Feed `run` from `tape` until it is at `target()` or past it. The target may move."""
    world, inputs = run.world, tape.inputs
    index = bisect.bisect_right(inputs, world.tick, key=itemgetter(0))
    snapshot = inputs[index - 1][1] if index else NO_INPUT
    while world.tick < (end := target()):
        for tick in range(world.tick + 1, min(world.tick + _TICKS_A_BITE, end) + 1):
            if index < len(inputs) and inputs[index][0] == tick:
                snapshot, index = inputs[index][1], index + 1
            if isinstance(run, Replay):  # it reads the same tape by itself, and checks it
                run.step()
            else:
                run._advance(snapshot)
        yield world.tick / end


def level_of(run: Run) -> str | Level:
    """The level's name if the game lists it, since that still finds it after a reload."""
    return run.world.name if run.is_named else run.level


def afresh(run: Run, game: Game) -> Run:
    """The start of the same run, in the same game or in another version of it."""
    stage, recording = run.world.stage, run.recording
    if isinstance(run, Replay):
        return Replay(stage, game, run.source, check=run.check)
    hero = run.hero if game is run.game or not callable(run.hero) else recording.hero
    fresh = Run(stage, game, level_of(run), hero, recording.seed, hashing=run._hashing)
    fresh.world.name = fresh.recording.level = recording.level
    return fresh


def discard(world: World) -> None:
    """Close a world that nobody will see again, and whose cleanup cannot matter."""
    world.live = False
    with contextlib.suppress(BehaviourError):
        world.close()


@contextlib.contextmanager
def discarded_on_error(world: World) -> Iterator[None]:
    try:
        yield
    except BaseException:
        discard(world)
        raise
