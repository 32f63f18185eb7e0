"""Naming behaviours, and making them out of plain handlers."""

import inspect
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Coroutine
from types import FunctionType, MethodType
from typing import Any, TypeVar

from hoptick.errors import MistakeError
from hoptick.waits import Edge
from hoptick.waits.base import refuse
from hoptick.world.core.signatures import signature_of

T = TypeVar("T")
Handler = Callable[[T], object] | Callable[[], object]


def name_of(script: object) -> str:
    """What to call a function, a coroutine, a partial or a callable object in messages."""
    name: str = getattr(getattr(script, "func", script), "__name__", type(script).__name__)
    if name == "__call__":
        return str(getattr(script, "__qualname__", name)).split(".")[-2]
    return name


def on_each(event: AsyncIterable[T], handler: Handler[T]) -> Coroutine[Any, Any, None]:
    if not isinstance(event, AsyncIterable):
        refuse(event, "`on`")
    # Listening starts now, not at the behaviour's first turn, so nothing in between is lost.
    return _named(_each(aiter(event), _caller(event, handler)), f"on {name_of(handler)}")


def on_first(event: Awaitable[T], handler: Handler[T]) -> Coroutine[Any, Any, None]:
    if isinstance(event, AsyncIterable):
        source: Awaitable[T] | AsyncIterator[T] = aiter(event)
    elif inspect.isawaitable(event):
        source = event
    else:
        refuse(event, "`once`")
    return _named(_first(source, _caller(event, handler)), f"once {name_of(handler)}")


def _named(coroutine: Coroutine[Any, Any, None], name: str) -> Coroutine[Any, Any, None]:
    coroutine.__name__ = name  # type: ignore[attr-defined]
    return coroutine


def _caller(event: object, handler: Callable[..., object]) -> Callable[[Any], Awaitable[None]]:
    if isinstance(event, Edge):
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
        # A signature would cost a tenth of a spawn.
        needed = function.__code__.co_argcount - len(function.__defaults__ or ())
        if function is not handler:
            needed -= 1  # a method is given `self`
        if needed > 1:
            raise MistakeError(f"the handler {name_of(handler)} gets one value, but needs {needed}")
        return needed == 1
    try:
        signature_of(handler).bind()
    except (TypeError, ValueError):
        return True
    return False


async def _each(source: AsyncIterator[T], call: Callable[[T], Awaitable[None]]) -> None:
    async for value in source:
        await call(value)


async def _first(
    source: Awaitable[T] | AsyncIterator[T], call: Callable[[T], Awaitable[None]]
) -> None:
    await call(await (anext(source) if isinstance(source, AsyncIterator) else source))
