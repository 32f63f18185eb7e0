"""Reading the signatures of a game's functions and classes."""

import inspect
import sys
from collections.abc import Callable


def signature_of(function: Callable[..., object]) -> inspect.Signature:
    """Return a signature, even if its annotations use names imported only for type checking.

    From Python 3.14 on, `inspect.signature` evaluates annotations and would raise NameError.
    """
    if sys.version_info >= (3, 14):
        import annotationlib

        return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)
    return inspect.signature(function)
