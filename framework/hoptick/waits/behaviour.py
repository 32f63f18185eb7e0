"""`Behaviour`, the handle for awaiting or cancelling a coroutine that an entity runs."""

from __future__ import annotations

import bisect
from collections.abc import Awaitable, Callable
from operator import attrgetter
from typing import Any

from hoptick.scheduler import Scheduler, Waker, notify
from hoptick.scheduler.shortcuts import cancel
from hoptick.waits.base import UNWATCHED, Steps, Wait, parked

_RANK = attrgetter("_rank")


class Behaviour(Wait[bool]):
    """A coroutine that an entity runs. `Entity.start` returns one.

        walking = guard.start(walk_home(guard))
        if await walking:
            print("arrived with", walking.result)

    Awaiting it gives True once it has run to its end, or False if it was cancelled.
    """

    __slots__ = (
        "_after",
        "_rank",
        "_scope",
        "_script",
        "_siblings",
        "_watchers",
        "completed",
        "name",
        "owner",
        "result",
        "running",
    )

    def __init__(
        self,
        scheduler: Scheduler,
        script: Awaitable[object],
        owner: object,
        name: str,
        siblings: Running,
        after: Behaviour | None = None,
    ) -> None:
        """Start `script` once `after` has ended, and stay listed in `siblings` while it runs."""
        self.owner = owner
        """The entity that runs it."""
        self.name = name
        """What messages and the inspector call it: usually the name of its function."""
        self.running = True
        """Whether it has yet to end. This stays true while its cleanup runs."""
        self.completed = False
        """Whether it ran to its end, rather than being cancelled or failing."""
        self.result: Any = None
        """What the coroutine returned, or None until it has completed."""
        self._script: Awaitable[object] | None = script
        self._after, self._siblings = after, siblings
        self._watchers = UNWATCHED
        self._rank: int = siblings[-1]._rank + 1 if siblings else 0
        siblings._add(self)
        begin: Callable[[], Awaitable[object]] = self._take if after is None else self._take_later
        self._scope = scheduler.spawn(begin, self, Behaviour._ended)

    def cancel(self) -> None:
        """Stop it at its current `await`, and run its cleanup in this tick.

        Cancelling a behaviour that has already ended does nothing.
        """
        cancel(self._scope)

    def _watch(self, waker: Waker) -> Steps[bool]:
        if self.running:
            waker.scheduler.admit(self)
            self._watchers = self._watchers or {}
            yield from parked((self._watchers,), waker, lambda: not self.running)
        return self.completed

    def _take(self) -> Awaitable[object]:
        script, self._script = self._script, None
        assert script is not None
        return script

    async def _take_later(self) -> object:
        # Another restart may have cancelled the one before while it waited for its own turn.
        while self._after is not None:
            await self._after
            self._after = self._after._after
        return await self._take()

    def _ended(self, completed: bool, result: object) -> None:
        if self._script is not None and (close := getattr(self._script, "close", None)):
            close()  # It never ran, and Python warns about a coroutine that is left unclosed.
        self.running, self.completed, self.result, self._script = False, completed, result, None
        self._siblings._discard(self)
        if self._watchers:
            notify(self._watchers)

    def __str__(self) -> str:
        return f"{self.name} of {self.owner}"


class Running(list[Behaviour]):
    """The list of an entity's running behaviours, oldest first. Read it, but do not change it.

    A level may own thousands, so removing one or finding one by name never scans the list.
    """

    __slots__ = ("_named",)

    def __init__(self) -> None:
        self._named: dict[str, list[Behaviour]] | None = None  # until a name is asked for

    def _add(self, behaviour: Behaviour) -> None:
        self.append(behaviour)
        if self._named is not None:
            self._named.setdefault(behaviour.name, []).append(behaviour)

    def _discard(self, behaviour: Behaviour) -> None:
        del self[
            0 if self[0] is behaviour else bisect.bisect_left(self, behaviour._rank, key=_RANK)
        ]
        if self._named is not None:
            same_name = self._named[behaviour.name]
            del same_name[bisect.bisect_left(same_name, behaviour._rank, key=_RANK)]
            if not same_name:
                del self._named[behaviour.name]

    def newest(self, name: str) -> Behaviour | None:
        """Return the running behaviour of this name that was started last, or None."""
        if self._named is None:
            self._named = {}
            for behaviour in self:
                self._named.setdefault(behaviour.name, []).append(behaviour)
        return self._named[name][-1] if name in self._named else None
