"""Performs tasks in this process.

A world cannot be copied, so the way back to a state is to play its input again. On Linux, a few
worlds are parked part of the way and forked, which gives the same outcome sooner.
"""

import os
import pickle
import signal
import sys
import warnings
from collections.abc import Callable

from hoptick.solving.attempts import Attempt, End, Outcome, Task
from hoptick.solving.distances import Distances
from hoptick.solving.problem import Inputs, Point, Problem

FORKS = sys.platform == "linux"
_WORTH_A_FORK = 200
_LEAD = 300
"""How many ticks short of a task's start a world is parked, so that it serves similar tasks."""
_MOST_PARKED = 12
_FORK_SECONDS = 10


class Runner:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.untouched = Attempt(problem)
        self.distances = Distances(self.untouched.world)
        self._parked: list[Attempt] = []
        self._useful = self._find_useful_actions()

    def perform(self, task: Task) -> Outcome:
        if FORKS and len(task.start) > _WORTH_A_FORK:
            parked = self._park(task.start)
            if target := parked.target:  # What a fork works out is lost, so do this first.
                self.distances.between(self.untouched.place, target)
                self.distances.between(parked.place, target)
            if outcome := _in_a_fork(lambda: parked.perform(task, self.distances, self._useful)):
                return outcome
        attempt = Attempt(self.problem)
        try:
            return attempt.perform(task, self.distances, self._useful)
        finally:
            attempt.world.close()

    def trail(self, inputs: Inputs) -> tuple[list[Point], Point | None]:
        """Return the hero's place after each tick, and the last place that it was heading for."""
        attempt, places = Attempt(self.problem), []
        for bits in inputs:
            attempt.step(bits)
            places.append(attempt.place)
        target = attempt.target
        attempt.world.close()
        return places, target

    def close(self) -> None:
        for attempt in self.untouched, *self._parked:
            attempt.world.close()

    def _park(self, start: Inputs) -> Attempt:
        listed = list(start)
        on_the_way = [each for each in self._parked if each.played == listed[: len(each.played)]]
        if on_the_way:
            self._parked.remove(attempt := max(on_the_way, key=lambda each: len(each.played)))
        else:
            attempt = Attempt(self.problem)
        self._parked.append(attempt)
        if len(self._parked) > _MOST_PARKED:
            self._parked.pop(0).world.close()
        attempt.catch_up(start[: max(0, len(start) - _LEAD)])
        return attempt

    def _find_useful_actions(self) -> int:
        """Find the actions that nothing awaits, but that change a short run, as sprinting does."""

        def state_with(*actions: str) -> bytes:
            attempt = Attempt(self.problem)
            attempt.catch_up((self.problem.bits(["right", *actions]),) * 30)
            state = b"" if attempt.end is End.CRASHED else attempt.world.state()
            attempt.world.close()
            return state

        controls, plain = self.untouched.world.controls(), state_with()
        unawaited = [each for each in self.problem.actions if not controls[each]._watchers]
        return self.problem.bits(each for each in unawaited if state_with(each) != plain)


def _in_a_fork(work: Callable[[], Outcome]) -> Outcome | None:
    """Do work in a copy of this process. Return None if that fails, stalls or is killed."""
    if sys.platform == "win32":
        return None
    reading, writing = os.pipe()
    with open(reading, "rb") as answers, open(writing, "wb") as answer:
        try:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                child = os.fork()  # Python warns of other threads, but the child needs none.
        except OSError:
            return None
        if child == 0:
            try:
                answers.close()
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(_FORK_SECONDS)
                pickle.dump(work(), answer)
                answer.close()
            finally:
                os._exit(0)
        try:
            answer.close()
            outcome: Outcome = pickle.load(answers)
        except (EOFError, pickle.UnpicklingError):
            return None
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
    return outcome
