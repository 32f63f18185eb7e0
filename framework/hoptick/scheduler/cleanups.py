"""Finds the error that a cancellation wipes out when it cuts a cleanup short.

An error that is on its way out waits while a `finally` block or an `async with` exit runs. If
that block is cancelled at an `await`, Python keeps the error only as the cancellation's
`__context__`, and a cancel scope then swallows both. An error that an `except` block has caught
stands in the same place but is dealt with, and only the bytecode tells the two apart.
"""

import dis
import functools
from dataclasses import dataclass
from types import CodeType, FrameType, TracebackType

from trio.lowlevel import Task

from hoptick.scheduler.reports import is_users

_MATCHES = ("CHECK_EXC_MATCH", "CHECK_EG_MATCH")
_ENDS = ("POP_EXCEPT", "RERAISE", "RAISE_VARARGS", "RETURN_VALUE", "RETURN_CONST")


def lost_error(cancellation: BaseException, task: Task) -> Exception | None:
    """The uncaught error that `cancellation` replaced in the turn that `task` has just had."""
    places: dict[FrameType, int] = {}
    step: TracebackType | None = cancellation.__traceback__
    while step is not None:
        places[step.tb_frame], step = step.tb_lasti, step.tb_next
    error = cancellation.__context__
    while error is not None:
        frame = error.__traceback__.tb_frame if error.__traceback__ else None
        if isinstance(error, Exception) and frame in places:
            assert frame is not None
            handlers = _handlers(frame.f_code)
            block = handlers.block_at(places[frame])
            if (
                handlers.passes_error_on(block, places[frame])
                and not (frame.f_lasti in block and frame in dict(task.iter_await_frames()))
                and not any(
                    _handlers(f.f_code).catch(error, at) for f, at in places.items() if is_users(f)
                )
            ):
                return error
        error = error.__context__
    return None


@dataclass(frozen=True, slots=True)
class _Handlers:
    """The `except`, `finally` and `with` blocks of one function. Places are bytecode offsets."""

    instructions: dict[int, dis.Instruction]
    """By place. An instruction with caches after it fills several places."""
    table: list[tuple[range, int]]
    """Where an exception goes from each range of places."""

    def reach(self, start: int) -> dict[int, dis.Instruction]:
        """All that can run from `start` on if nothing raises, up to the end of its block."""
        found: dict[int, dis.Instruction] = {}
        waiting = [start]
        while waiting:
            if (place := waiting.pop()) not in found and place in self.instructions:
                each = found[place] = self.instructions[place]
                if each.opcode in dis.hasjrel:
                    waiting.append(each.argval)
                always_jumps = each.opname.startswith("JUMP") and "_IF_" not in each.opname
                if each.opname not in _ENDS and not always_jumps:
                    waiting.append(place + 2)
        return found

    def block_at(self, place: int) -> dict[int, dis.Instruction]:
        """The block around `place` that runs while an error is being handled, start first."""
        starts = [at for at, each in self.instructions.items() if each.opname == "PUSH_EXC_INFO"]
        return next((block for block in map(self.reach, starts) if place in block), {})

    def passes_error_on(self, block: dict[int, dis.Instruction], place: int) -> bool:
        """Whether `block` is a cleanup, or an `except` block that must end in a bare `raise`."""
        if not _is_except(block):
            return bool(block)
        ahead = {(each.opname, each.arg) for each in self.reach(place).values()}
        return ("RAISE_VARARGS", 0) in ahead and ("POP_EXCEPT", None) not in ahead

    def catch(self, error: Exception, place: int) -> bool:
        """Whether an `except` clause around `place` names the class of `error`."""
        classes = {kind.__name__ for kind in type(error).__mro__}
        for _ in self.table:  # no chain of handlers is longer than the table
            target = next((to for places, to in self.table if place in places), None)
            if target is None:
                break
            block = self.reach(place := target)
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
    for place in range(0, len(code.co_code), 2):
        instructions[place] = by_offset.get(place) or instructions[place - 2]
    entries = bytecode.exception_entries  # type: ignore[attr-defined, unused-ignore]
    return _Handlers(instructions, [(range(e.start, e.end), e.target) for e in entries])
