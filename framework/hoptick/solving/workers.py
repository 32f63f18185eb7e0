"""Shares tasks among spawned processes, and hands back the outcomes in the order of the tasks."""

from __future__ import annotations

import contextlib
import multiprocessing
import signal
import time
from collections import deque
from collections.abc import Callable
from multiprocessing.connection import wait
from typing import Any

import trio

from hoptick.errors import GameError
from hoptick.scheduler import Stage, open_stage
from hoptick.solving.attempts import Outcome, Task
from hoptick.solving.problem import Problem
from hoptick.solving.runner import Runner

Recipe = Callable[[Stage], Problem]
"""Makes the problem in a worker, to which it is sent by pickling."""

_ALONE_SECONDS = 0.5  # Many levels are solved in less time than a worker takes to start.


class Workers:
    """A queue of tasks. This process performs them itself until a worker is ready."""

    def __init__(self, runner: Runner, recipe: Recipe | None = None, count: int = 1) -> None:
        self._runner, self._recipe = runner, recipe
        self._to_start = count if recipe and count > 1 else 0
        self._start_at = time.monotonic() + _ALONE_SECONDS
        self._processes: dict[Any, Any] = {}
        self._idle: list[Any] = []
        self._busy: dict[Any, int] = {}
        self._waiting: deque[tuple[int, Task]] = deque()
        self._outcomes: dict[int, Outcome | None] = {}
        self._tasks: deque[tuple[int, Task]] = deque()
        self._count = 0

    def __len__(self) -> int:
        return len(self._tasks)

    def put(self, task: Task) -> None:
        self._count += 1
        self._waiting.append((self._count, task))
        self._tasks.append((self._count, task))

    def take(self) -> tuple[Task, Outcome]:
        """Return the oldest task with its outcome. Raises `GameError` if a worker has died."""
        if self._to_start and time.monotonic() > self._start_at:
            self._start()
        number, task = self._tasks.popleft()
        while number not in self._outcomes:
            try:
                self._exchange()
            except (EOFError, OSError):
                raise GameError("a worker process died, so the search was stopped") from None
            if not self._busy and number not in self._outcomes:
                self._outcomes[self._waiting.popleft()[0]] = None
        return task, self._outcomes.pop(number) or self._runner.perform(task)

    def close(self) -> None:
        for process in self._processes.values():
            process.kill()
        for pipe, process in self._processes.items():
            process.join()
            pipe.close()

    def _exchange(self) -> None:
        while self._idle and self._waiting:
            pipe = self._idle.pop()
            self._busy[pipe], task = self._waiting.popleft()
            pipe.send(task)
        if self._processes:
            for ready in wait(list(self._processes), 0.2 if self._busy else 0):
                pipe = ready
                outcome = pipe.recv()
                if pipe in self._busy:
                    self._outcomes[self._busy.pop(pipe)] = outcome
                if self._waiting:
                    self._busy[pipe], task = self._waiting.popleft()
                    pipe.send(task)
                else:
                    self._idle.append(pipe)

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        # Workers inherit this, so a Ctrl-C is handled here alone, even while they start.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for _ in range(self._to_start):
                ours, theirs = context.Pipe()
                process = context.Process(target=_work, args=(self._recipe, theirs), daemon=True)
                process.start()
                theirs.close()
                self._processes[ours] = process
        finally:
            self._to_start = 0
            signal.signal(signal.SIGINT, handler)


def _work(recipe: Recipe, pipe: Any) -> None:
    async def serve() -> None:
        async with open_stage() as stage:
            runner, outcome = Runner(recipe(stage)), None
            while True:
                pipe.send(outcome)
                task, outcome = pipe.recv(), None
                with contextlib.suppress(Exception):  # The main process repeats it, and reports.
                    outcome = runner.perform(task)
                await trio.lowlevel.checkpoint()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(EOFError, ConnectionError):  # The main process has gone.
        trio.run(serve)
