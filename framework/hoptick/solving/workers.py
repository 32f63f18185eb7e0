"""Shares tasks among processes, and hands back the outcomes in the order of the tasks."""

from __future__ import annotations

import multiprocessing
import os
import sys
from collections import deque
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any, Protocol

import trio

from hoptick.errors import GameError
from hoptick.solving.problem import Problem
from hoptick.solving.spawns import Recipe, Spawns
from hoptick.solving.tasks import Outcome, Task, perform_anew

MOST_CORES = 60  # Windows cannot wait for many more pipes at once.


class _Processes(Protocol):
    def start(self, task: Task) -> Any: ...
    def finish(self, answer: Any) -> None: ...
    def close(self) -> None: ...


@dataclass
class _Job:
    task: Task
    is_done: bool = False
    outcome: Outcome | None = None
    """It stays None if the task raised an error."""


class Workers:
    """A queue of tasks. Where it cannot fork, it needs a `recipe` to use more than one core."""

    def __init__(self, problem: Problem, recipe: Recipe | None, cores: int | None) -> None:
        self._problem, self._cores = problem, cores or _count_cores()
        self._jobs: deque[_Job] = deque()
        self._waiting: deque[_Job] = deque()
        self._busy: dict[Any, _Job] = {}
        self._processes: _Processes | None = None
        if sys.platform == "linux" and multiprocessing.get_start_method(True) != "spawn":
            from hoptick.solving.forks import Forks

            self._processes = Forks(problem)
        elif recipe is not None and self._cores > 1:
            self._processes = Spawns(recipe)

    def __len__(self) -> int:
        return len(self._jobs)

    def put(self, task: Task) -> None:
        self._jobs.append(job := _Job(task))
        if self._processes is not None:
            self._waiting.append(job)

    async def take(self) -> Outcome:
        """Return the outcome of the oldest task. Raises `GameError` if a worker has died."""
        job = self._jobs.popleft()
        await trio.lowlevel.checkpoint()
        try:
            while self._processes is not None and not job.is_done:
                self._exchange(self._processes)
        except (EOFError, OSError):
            raise GameError("a worker process died, so the search was stopped") from None
        # A task that failed in a worker is done again here, so that its error is raised here.
        return job.outcome or perform_anew(self._problem, job.task)

    def forget(self) -> None:
        """Drop the tasks whose outcomes have not been taken."""
        self._jobs.clear()
        self._waiting.clear()

    def close(self) -> None:
        for answer in self._busy:
            answer.close()
        if self._processes is not None:
            self._processes.close()

    def _exchange(self, processes: _Processes) -> None:
        self._start_jobs(processes)
        answers: list[Any] = wait(list(self._busy), 0.2)  # On Windows, Ctrl-C ends no wait.
        for answer in answers:
            outcome, job = answer.recv(), self._busy.pop(answer)
            job.outcome, job.is_done = outcome, True
            processes.finish(answer)
        self._start_jobs(processes)

    def _start_jobs(self, processes: _Processes) -> None:
        while self._waiting and len(self._busy) < self._cores:
            job = self._waiting.popleft()
            self._busy[processes.start(job.task)] = job


def _count_cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, MOST_CORES)
