"""Performs tasks in forked copies of a world, which saves playing each one's start again.

Python cannot copy a suspended coroutine, but a fork copies a whole process. Some copies are
parked at points along the inputs that are in use, and each task is forked from the nearest one.
A copy exits when its socket closes, so none outlives the main process, however that ends.
"""

from __future__ import annotations

import contextlib
import ctypes
import gc
import os
import signal
import socket
import sys
import warnings
from multiprocessing.connection import Connection
from typing import NoReturn

from hoptick.scheduler.stage import STALL_SECONDS
from hoptick.scheduler.stalls import catch_stalls
from hoptick.solving.attempts import Attempt
from hoptick.solving.problem import Inputs, Problem
from hoptick.solving.tasks import Task, perform

assert sys.platform == "linux"  # Windows has no fork, and macOS's libraries do not survive one.

_SPACING_TICKS = 96
_MOST_PARKED = 48
_PR_SET_CHILD_SUBREAPER = 36


class Forks:
    def __init__(self, problem: Problem) -> None:
        ours, theirs = socket.socketpair()
        self._parked: dict[Inputs, socket.socket] = {(): ours}
        """Each parked copy's socket by the input that it has had, least recently used first."""
        # The copies inherit the mask, so a Ctrl-C is handled here alone, even while they start.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self._reaper = _fork()
            if not self._reaper:
                ours.close()
                _reap(problem, theirs)
        finally:
            theirs.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def start(self, task: Task) -> Connection:
        """Begin a task, and return the connection on which its outcome will arrive."""
        start = task.start
        on_the_way = (each for each in self._parked if _begins_with(start, each))
        known = max(on_the_way, key=len)
        self._parked[known] = self._parked.pop(known)
        last = len(start) // _SPACING_TICKS * _SPACING_TICKS
        # After a long way, park a little earlier too, for the tasks that branch off there.
        for stop in last - 16 * _SPACING_TICKS, last - 4 * _SPACING_TICKS, last:
            if stop > len(known):
                copy = self._branch(known, start[len(known) : stop], None)
                self._parked[known := start[:stop]] = socket.socket(fileno=os.dup(copy.fileno()))
                copy.close()
        answer = self._branch(known, start[len(known) :], task._replace(start=()))
        while len(self._parked) > _MOST_PARKED:
            self._parked.pop(next(each for each in self._parked if each)).close()
        return answer

    def finish(self, answer: Connection) -> None:
        answer.close()

    def close(self) -> None:
        for each in self._parked.values():
            each.close()
        os.waitpid(self._reaper, 0)

    def _branch(self, parent: Inputs, inputs: Inputs, task: Task | None) -> Connection:
        """Have a parked copy fork one that plays `inputs`, and then does a task or parks."""
        ours, theirs = socket.socketpair()
        with ours, theirs:
            socket.send_fds(self._parked[parent], [b"f"], [theirs.fileno()])
            connection = Connection(ours.detach())
        connection.send((inputs, task))
        return connection


def _begins_with(inputs: Inputs, start: Inputs) -> bool:
    end = len(start)
    return inputs[max(0, end - 64) : end] == start[-64:] and inputs[:end] == start


def _fork() -> int:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return os.fork()  # Python warns if there are other threads, but the child needs none.


def _reap(problem: Problem, requests: socket.socket) -> NoReturn:
    """Start the first copy, and wait until it and all that descend from it have exited."""
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # Adopt the copies whose parents exit, as a container may have nobody else to do so.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        if not _fork():
            gc.freeze()  # A collection writes to every object, and so copies all of memory.
            gc.disable()
            _serve(Attempt(problem), requests)
        else:
            requests.close()
            while True:
                os.wait()
    finally:
        os._exit(0)


def _serve(attempt: Attempt, requests: socket.socket) -> None:
    while sockets := socket.recv_fds(requests, 1, 1)[1]:
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        if _fork():
            os.close(sockets[0])
            continue
        requests.close()
        connection = Connection(sockets[0])
        inputs, task = connection.recv()
        if task is not None:
            outcome = None
            with (
                catch_stalls(lambda: [attempt.world._scheduler.stepper], STALL_SECONDS),
                contextlib.suppress(Exception),
            ):
                attempt.play(inputs)
                outcome = perform(attempt, task)
            connection.send(outcome)
            return
        attempt.play(inputs)
        requests = socket.socket(fileno=os.dup(connection.fileno()))
        connection.close()
