"""Shares tasks among processes, and hands back the outcomes in the order of the tasks."""

from __future__ import annotations

import multiprocessing
import os
import sys
import time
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
_HANDING_OVER_SECONDS, _FEW_TASKS = 0.01, 4
"""In a small level, a few tasks are done sooner here than in other processes."""
_LOADING_TICKS = 100


class _Processes(Protocol):
    def start(self, task: Task) -> Any: ...
    def finish(self, answer: Any) -> None: ...
    def close(self) -> None: ...


@dataclass
class _Job:
    task: Task
    is_shared: bool
    """Whether another process is yet to do it."""
    outcome: Outcome | None = None


class Workers:
    """A queue of tasks. Where it cannot fork, it needs a `recipe` to use more than one core."""

    def __init__(self, problem: Problem, recipe: Recipe | None, cores: int | None) -> None:
        self._problem, self._recipe = problem, recipe
        self._cores = min(cores or _count_cores(), MOST_CORES)
        self._jobs: deque[_Job] = deque()
        self._waiting: deque[_Job] = deque()
        self._busy: dict[Any, _Job] = {}
        self._processes: _Processes | None = None
        self._forks = sys.platform == "linux" and multiprocessing.get_start_method(True) != "spawn"
        self._tick_seconds = 0.0

    def __len__(self) -> int:
        return len(self._jobs)

    def put(self, task: Task) -> None:
        going_back = self._tick_seconds * (len(task.start) + _LOADING_TICKS)
        is_light = going_back < _HANDING_OVER_SECONDS and len(self._jobs) < _FEW_TASKS
        can_share = self._forks or (self._recipe is not None and self._cores > 1)
        self._jobs.append(job := _Job(task, is_shared=can_share and not is_light))
        if job.is_shared:
            self._waiting.append(job)

    async def take(self) -> Outcome:
        """Return the outcome of the oldest task. Raises `GameError` if a worker has died."""
        job = self._jobs.popleft()
        await trio.lowlevel.checkpoint()
        try:
            self._start_jobs()
            while job.is_shared:
                self._collect()
                self._start_jobs()
        except (EOFError, OSError):
            raise GameError("a worker process died, so the search was stopped") from None
        if job.outcome is None:  # If a worker met an error, doing the task again raises it here.
            start = time.process_time()
            job.outcome = perform_anew(self._problem, job.task)
            ticks = _LOADING_TICKS + len(job.task.start) + len(job.outcome.inputs)
            self._tick_seconds = (time.process_time() - start) / ticks
        return job.outcome

    def forget(self) -> None:
        """Drop the tasks whose outcomes have not been taken."""
        self._jobs.clear()
        self._waiting.clear()

    def close(self) -> None:
        for answer in self._busy:
            answer.close()
        if self._processes is not None:
            self._processes.close()

    def _collect(self) -> None:
        assert self._processes is not None
        answers: list[Any] = wait(list(self._busy), 0.2)  # On Windows, Ctrl-C ends no wait.
        for answer in answers:
            outcome, job = answer.recv(), self._busy.pop(answer)
            job.outcome, job.is_shared = outcome, False
            self._processes.finish(answer)

    def _start_jobs(self) -> None:
        while self._waiting and len(self._busy) < self._cores:
            self._processes = self._processes or self._open()
            job = self._waiting.popleft()
            self._busy[self._processes.start(job.task)] = job

    def _open(self) -> _Processes:
        if self._forks:
            from hoptick.solving.forks import Forks

            return Forks(self._problem)
        assert self._recipe is not None
        return Spawns(self._recipe)


def _count_cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return usable or 1
