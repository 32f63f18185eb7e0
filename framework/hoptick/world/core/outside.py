"""Background work that takes real time. Its result enters the world as recorded input."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import msgspec
import trio

from hoptick.errors import MistakeError, callable_name, errors_in
from hoptick.input import InputQueue, Result
from hoptick.scheduler import running
from hoptick.waits import State

_ASYNCIO_HINT = "mark a function that uses asyncio with `@hoptick.hosting.on_asyncio`"


class OutsideError(Exception):
    """Raised by `World.outside` when the work fails, or when its result has the wrong type.

    It carries only the text of the original error, because a replay must raise the same error
    and a recording can hold only text.
    """


@dataclass(slots=True)
class _Job:
    work: Callable[..., object]
    args: tuple[object, ...]
    done: State
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)
    result: Result | None = None


class Jobs:
    """The outside work of one world. A replay launches none, as its recording has the results."""

    def __init__(self, nursery: trio.Nursery, queue: InputQueue) -> None:
        self._nursery, self._queue = nursery, queue
        self._count = 0
        self.pending: dict[int, _Job] = {}
        """The jobs that a behaviour is waiting for, by number."""
        self.unlaunched: dict[int, _Job] = {}
        """The pending jobs whose work has not begun."""

    async def run(self, work: Callable[..., object], args: tuple[object, ...], returns: Any) -> Any:
        """Queue a job, and wait until its result arrives with a tick's input."""
        if inspect.iscoroutine(work):
            work.close()
            raise MistakeError(
                f"give the function and its arguments separately: `outside({work.__name__}, ...)`"
            )
        if running() is None:
            raise MistakeError("only a behaviour can await `outside`: start one to do it")
        self._count += 1
        number = self._count
        name = callable_name(work)
        job = _Job(work, args, State(f"{name}, outside the world"))
        self.pending[number] = self.unlaunched[number] = job
        try:
            await job.done
        finally:
            job.scope.cancel()
            del self.pending[number]
            self.unlaunched.pop(number, None)
        assert job.result is not None
        if job.result.error is not None:
            raise OutsideError(job.result.error)
        try:
            return msgspec.json.decode(msgspec.json.encode(job.result.value), type=returns)
        except msgspec.ValidationError as error:
            raise OutsideError(f"the result of {name} is not what was asked for: {error}") from None

    def launch(self) -> None:
        for number, job in self.unlaunched.items():
            self._nursery.start_soon(self._work, number, job)
        self.unlaunched.clear()

    def finish(self, result: Result) -> None:
        """Hand a result to the behaviour that waits for it, unless that has been cancelled."""
        if job := self.pending.get(result.job):
            job.result = result
            job.done.set(True)

    async def _work(self, number: int, job: _Job) -> None:
        with job.scope:
            try:
                value = job.work(*job.args) if _is_async(job.work) else await _in_thread(job)
                if inspect.isawaitable(value):
                    value = await value
                result = Result(number, msgspec.json.decode(msgspec.json.encode(value)))
            except Exception as error:
                result = Result(number, error=_describe(error))
            self._queue.deliver(result)


def _describe(error: Exception) -> str:
    first = errors_in(error)[0]
    text = f"{type(first).__name__}: {first}"
    if "event loop" in text or "asyncio" in text.partition("unrecognized yield")[2]:
        text = f"{text.splitlines()[0]}; {_ASYNCIO_HINT}"
    return text


def _is_async(work: Callable[..., object]) -> bool:
    return inspect.iscoroutinefunction(work) or inspect.iscoroutinefunction(type(work).__call__)


async def _in_thread(job: _Job) -> object:
    if sys.platform == "emscripten":  # A browser has no threads, so the frame waits for the work.
        return job.work(*job.args)
    # Trio refuses a coroutine as a thread's result, and `lambda: upload(score)` returns one.
    # Putting the result in a list gets it through.
    boxed = await trio.to_thread.run_sync(lambda: [job.work(*job.args)], abandon_on_cancel=True)
    return boxed[0]
