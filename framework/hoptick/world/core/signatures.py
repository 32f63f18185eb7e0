"""Inspecting a game's functions and classes: their parameters, annotations and calls."""

import inspect
import sys
from collections.abc import Callable, Collection
from types import CodeType, FunctionType


def signature_of(function: Callable[..., object]) -> inspect.Signature:
    """Return a signature, even if its annotations use names imported only for type checking.

    From Python 3.14 on, `inspect.signature` evaluates annotations and would raise NameError.
    """
    if sys.version_info >= (3, 14):
        import annotationlib

        return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)
    return inspect.signature(function)


def annotated_names(cls: type) -> Collection[str]:
    """Return the names that a class body annotates, without evaluating the annotations."""
    if sys.version_info >= (3, 14):
        import annotationlib

        return annotationlib.get_annotations(cls, format=annotationlib.Format.STRING)
    return inspect.get_annotations(cls)


def required_arguments(function: FunctionType) -> int:
    """Count the positional parameters that have no default, much faster than a signature can."""
    return function.__code__.co_argcount - len(function.__defaults__ or ())


def accepts(method: FunctionType, count: int) -> bool:
    """Return whether a method can be called with `count` arguments after `self`."""
    code = method.__code__
    has_room = bool(code.co_flags & inspect.CO_VARARGS) or code.co_argcount >= 1 + count
    return has_room and required_arguments(method) <= 1 + count


def may_call_super(method: FunctionType, name: str) -> bool:
    """Return whether an override of the method `name` could call the method that it overrides."""
    is_decorated = method.__code__.co_name != name  # A decorator hides the code, so trust it.
    return is_decorated or _mentions(method.__code__, name)


def _mentions(code: CodeType, name: str) -> bool:
    nested = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return name in code.co_names or any(_mentions(inner, name) for inner in nested)
