"""Performs tasks in spawned processes, each of which loads the game for itself."""

from __future__ import annotations

import contextlib
import io
import multiprocessing
import signal
from collections.abc import Callable
from typing import Any

import trio

from hoptick.scheduler import Stage, open_stage
from hoptick.solving.problem import Problem
from hoptick.solving.tasks import Task, perform_anew

Recipe = Callable[[Stage], Problem]
"""Makes the problem in a worker, to which it is sent by pickling."""


class Spawns:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._processes: dict[Any, Any] = {}
        self._idle: list[Any] = []

    def start(self, task: Task) -> Any:
        """Begin a task, and return the connection on which its outcome will arrive."""
        pipe = self._idle.pop() if self._idle else self._spawn()
        pipe.send(task)
        return pipe

    def finish(self, answer: Any) -> None:
        self._idle.append(answer)

    def close(self) -> None:
        for process in self._processes.values():
            process.kill()
        for pipe, process in self._processes.items():
            process.join()
            pipe.close()

    def _spawn(self) -> Any:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_work, args=(self._recipe, theirs), daemon=True)
        # A worker inherits this, so a Ctrl-C is handled here alone, even while it starts.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            process.start()
            self._processes[ours] = process
        finally:
            signal.signal(signal.SIGINT, handler)
            theirs.close()
        return ours


def _work(recipe: Recipe, pipe: Any) -> None:
    async def serve() -> None:
        async with open_stage() as stage:
            problem = recipe(stage)
            while True:
                try:
                    task, outcome = pipe.recv(), None
                    with contextlib.suppress(Exception):
                        outcome = perform_anew(problem, task)
                    pipe.send(outcome)
                except (EOFError, OSError):  # The main process has gone.
                    return
                await trio.lowlevel.checkpoint()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with silenced():
        trio.run(serve)


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def silenced() -> contextlib.AbstractContextManager[object]:
    """Drop what the game prints, which it would repeat in thousands of attempts."""
    return contextlib.redirect_stdout(_Nowhere())
