"""Finds the errors that would be lost when a cancellation interrupts cleanup code.

An error that is being raised waits while a `finally` block or an `async with` exit runs. If that
block is cancelled at an `await`, the cancellation replaces the error, and a cancel scope then
swallows it. Python stores an error that an `except` block has caught in the same way, although that
one has been handled. Only the bytecode tells the two cases apart.
"""

import contextlib
import dis
import functools
import gc
from collections.abc import Iterator
from dataclasses import dataclass
from types import AsyncGeneratorType, CodeType, CoroutineType, FrameType, MethodType, TracebackType

from trio import Nursery
from trio.lowlevel import Task

from hoptick.scheduler.tracebacks import is_user_code

WaitingErrors = list[tuple[Exception, TracebackType]]
"""Errors, each with its traceback so far. The traceback grows when the error moves on."""

_MATCHES = ("CHECK_EXC_MATCH", "CHECK_EG_MATCH")
_ENDS = ("POP_EXCEPT", "RERAISE", "RAISE_VARARGS", "RETURN_VALUE", "RETURN_CONST")
_GENERATOR_STEPS = ("async_generator_asend", "async_generator_athrow")


def waiting_errors(task: Task, stage: Nursery) -> WaitingErrors:
    """Return the errors that wait for a cleanup in a suspended task, and that nothing catches."""
    found: WaitingErrors = []
    for call in _calls(task.coro):
        # The garbage collector's list is the only way to the error that a suspended call is
        # handling. It comes last.
        error = gc.get_referents(call)[-1]
        if not isinstance(error, Exception) or (frame := _frame_of(call)) is None:
            continue
        handlers = _handlers(frame.f_code)
        for offset in handlers.nesting(frame.f_lasti):
            traceback = error.__traceback__ if isinstance(error, Exception) else None
            if traceback is None or traceback.tb_frame is not frame:
                break
            if handlers.passes_error_on(offset) and not any(
                _catches(each, error) for each in _callers(call, task, stage)
            ):
                found.append((error, traceback))
            error = error.__context__
    return found


def lost_errors(before: WaitingErrors, task: Task, stage: Nursery) -> list[Exception]:
    """Return the errors that waited before a task's turn, and vanished during it."""
    still = [id(error) for error, _ in waiting_errors(task, stage)]
    return [error for error, at in before if error.__traceback__ is at and id(error) not in still]


def _calls(awaited: object) -> list[object]:
    """The coroutines and async generators that a task is suspended in, outermost first."""
    calls: list[object] = []
    while True:
        if type(awaited) is CoroutineType:
            calls.append(awaited)
            awaited = awaited.cr_await
        elif type(awaited).__name__ in _GENERATOR_STEPS:
            calls.append(generator := gc.get_referents(awaited)[0])
            awaited = generator.ag_await
        else:
            return calls


def _frame_of(call: object) -> FrameType | None:
    assert isinstance(call, AsyncGeneratorType | CoroutineType)
    return call.ag_frame if isinstance(call, AsyncGeneratorType) else call.cr_frame


def _callers(call: object, task: Task, stage: Nursery) -> list[object]:
    """Return `call` and every caller that its errors would pass through, across nurseries."""
    calls = _calls(task.coro)
    del calls[calls.index(call) + 1 :]
    while task.parent_nursery is not None and task.parent_nursery is not stage:
        task = task.parent_nursery.parent_task
        calls += _calls(task.coro)
    return calls


def _catches(call: object, error: Exception) -> bool:
    """Whether a user's call stands in a `try` or `suppress` block that is meant for `error`."""
    frame = _frame_of(call)
    if frame is None or not is_user_code(frame):
        return False
    # A `with` block holds its manager, or on older Pythons the manager's `__exit__`.
    held = [each.__self__ if type(each) is MethodType else each for each in gc.get_referents(call)]
    return _handlers(frame.f_code).catches(error, frame.f_lasti) or any(
        type(each) is contextlib.suppress and each.__exit__(type(error), error, None)
        for each in held
    )


@dataclass(frozen=True, slots=True)
class _Handlers:
    """The `except`, `finally` and `with` blocks of one function, by bytecode offset."""

    instructions: dict[int, dis.Instruction]
    """The instruction at each offset. One that is followed by inline caches fills several."""
    table: list[tuple[range, int]]
    """Where an exception goes from each range of offsets."""

    def reachable_from(self, start: int) -> dict[int, dis.Instruction]:
        """Return the instructions that can run from `start` to its block's end, if none raises."""
        found: dict[int, dis.Instruction] = {}
        waiting = [start]
        while waiting:
            if (offset := waiting.pop()) not in found and offset in self.instructions:
                each = found[offset] = self.instructions[offset]
                if each.opcode in dis.hasjrel:
                    waiting.append(each.argval)
                always_jumps = each.opname.startswith("JUMP") and "_IF_" not in each.opname
                if each.opname not in _ENDS and not always_jumps:
                    waiting.append(offset + 2)
        return found

    def block_at(self, offset: int) -> dict[int, dis.Instruction]:
        """Return the handler block that contains `offset`, with its first instruction first."""
        starts = [at for at, each in self.instructions.items() if each.opname == "PUSH_EXC_INFO"]
        return next((block for block in map(self.reachable_from, starts) if offset in block), {})

    def nesting(self, offset: int) -> Iterator[int]:
        """Yield `offset`, then an offset in each enclosing handler. Each handles its own error."""
        while block := self.block_at(offset):
            yield offset
            start = next(iter(block))
            offset = next((offsets.start for offsets, to in self.table if to == start), -1)

    def passes_error_on(self, offset: int) -> bool:
        """Whether `offset` is in a cleanup, or in an `except` block that must end in `raise`."""
        block = self.block_at(offset)
        if not _is_except(block):
            return True
        ahead = {(each.opname, each.arg) for each in self.reachable_from(offset).values()}
        return ("RAISE_VARARGS", 0) in ahead and ("POP_EXCEPT", None) not in ahead

    def catches(self, error: Exception, offset: int) -> bool:
        """Whether an `except` clause around `offset` names the class of `error`."""
        classes = {kind.__name__ for kind in type(error).__mro__}
        for _ in self.table:  # no chain of handlers is longer than the table
            target = next((to for offsets, to in self.table if offset in offsets), None)
            if target is None:
                break
            block = self.reachable_from(offset := target)
            names = {each.argval for each in block.values() if each.opcode in dis.hasname}
            if _is_except(block) and (_is_bare(block) or names & classes):
                return "POP_EXCEPT" in [each.opname for each in block.values()]
        return False


def _is_bare(block: dict[int, dis.Instruction]) -> bool:
    return [each.opname for each in block.values()][:2] == ["PUSH_EXC_INFO", "POP_TOP"]


def _is_except(block: dict[int, dis.Instruction]) -> bool:
    return _is_bare(block) or any(each.opname in _MATCHES for each in block.values())


@functools.lru_cache(maxsize=64)
def _handlers(code: CodeType) -> _Handlers:
    bytecode = dis.Bytecode(code)
    by_offset = {each.offset: each for each in bytecode}
    instructions: dict[int, dis.Instruction] = {}
    for offset in range(0, len(code.co_code), 2):
        instructions[offset] = by_offset.get(offset) or instructions[offset - 2]
    entries = bytecode.exception_entries  # type: ignore[attr-defined, unused-ignore]
    return _Handlers(instructions, [(range(e.start, e.end), e.target) for e in entries])
