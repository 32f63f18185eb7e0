"""Turning an event handler into a behaviour, for `Entity.on` and `Entity.once`."""

import inspect
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Coroutine
from types import FunctionType, MethodType
from typing import Any, TypeVar

from hoptick.errors import MistakeError, callable_name
from hoptick.waits import NextEvent
from hoptick.waits.base import refuse
from hoptick.world.core.signatures import required_arguments, signature_of

T = TypeVar("T")
Handler = Callable[[T], object] | Callable[[], object]


def on_each(event: AsyncIterable[T], handler: Handler[T]) -> Coroutine[Any, Any, None]:
    """Return a coroutine that calls `handler` each time that `event` happens."""
    if not isinstance(event, AsyncIterable):
        refuse(event, "`on`")
    # Listening starts now, not at the behaviour's first turn, so nothing in between is lost.
    return _named(
        _handle_each(aiter(event), _adapted(event, handler)), f"on {callable_name(handler)}"
    )


def on_first(event: Awaitable[T], handler: Handler[T]) -> Coroutine[Any, Any, None]:
    """Return a coroutine that calls `handler` the next time that `event` happens."""
    if isinstance(event, AsyncIterable):
        source: Awaitable[T] | AsyncIterator[T] = aiter(event)
    elif inspect.isawaitable(event):
        source = event
    else:
        refuse(event, "`once`")
    return _named(_handle_first(source, _adapted(event, handler)), f"once {callable_name(handler)}")


def _named(coroutine: Coroutine[Any, Any, None], name: str) -> Coroutine[Any, Any, None]:
    coroutine.__name__ = name  # type: ignore[attr-defined]
    return coroutine


def _adapted(event: object, handler: Callable[..., object]) -> Callable[[Any], Awaitable[None]]:
    """Wrap any kind of handler as a coroutine function that takes the event's value."""
    if isinstance(event, NextEvent):
        event._used = True
    if not callable(handler):
        if inspect.iscoroutine(handler):
            handler.close()
        raise MistakeError(
            f"a handler is a function, not {handler!r}: leave out its brackets, as in "
            "`on(event, self.end)`, or put `lambda:` before it"
        )
    takes_value = _needs_argument(handler)

    async def call(value: object) -> None:
        result = handler(value) if takes_value else handler()
        if inspect.iscoroutine(result):
            await result

    return call


def _needs_argument(handler: Callable[..., object]) -> bool:
    function = handler.__func__ if isinstance(handler, MethodType) else handler
    if isinstance(function, FunctionType) and not hasattr(function, "__wrapped__"):
        needed = required_arguments(function)  # A signature would slow a spawn by a tenth.
        if function is not handler:
            needed -= 1  # A bound method has its `self` already.
        if needed > 1:
            raise MistakeError(
                f"the handler {callable_name(handler)} gets one value, but needs {needed}"
            )
        return needed == 1
    try:
        signature_of(handler).bind()
    except (TypeError, ValueError):
        return True
    return False


async def _handle_each(source: AsyncIterator[T], call: Callable[[T], Awaitable[None]]) -> None:
    async for value in source:
        await call(value)


async def _handle_first(
    source: Awaitable[T] | AsyncIterator[T], call: Callable[[T], Awaitable[None]]
) -> None:
    await call(await (anext(source) if isinstance(source, AsyncIterator) else source))
