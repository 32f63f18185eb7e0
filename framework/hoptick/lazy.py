"""Lazy imports, for packages that should load nothing until one of their names is used.

The pytest plugin is loaded by every pytest run, and its parent packages with it, so importing them
has to be cheap.
"""

import importlib
import sys
from collections.abc import Callable


def exports(package: str, *modules: str) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """Return a module-level `__getattr__` and `__dir__` for a package.

    Each name in the package's `__all__` is looked for in `modules`, in order, when first used.
    """
    names = vars(sys.modules[package])

    def find(name: str) -> object:
        if name in names["__all__"]:
            for module in modules:
                found = vars(importlib.import_module(module, package))
                if name in found:
                    return names.setdefault(name, found[name])
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find, lambda: sorted({*names, *names["__all__"]})
