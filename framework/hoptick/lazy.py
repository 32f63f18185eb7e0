"""Facades that import nothing until one of their names is used.

The pytest plugin loads in every pytest run, and with it the packages above it.
"""

import importlib
import sys
from collections.abc import Callable


def exports(package: str, *homes: str) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A `__getattr__` and a `__dir__` for the `__all__` of a package, found in these modules."""
    names = vars(sys.modules[package])

    def find(name: str) -> object:
        if name in names["__all__"]:
            for home in homes:
                found = vars(importlib.import_module(home, package))
                if name in found:
                    return names.setdefault(name, found[name])
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find, lambda: sorted({*names, *names["__all__"]})
