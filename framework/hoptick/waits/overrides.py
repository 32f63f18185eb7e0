"""Changes that last as long as a `with` block."""

import sys
from contextlib import AbstractContextManager

from hoptick.errors import unknown
from hoptick.scheduler.guards import unused
from hoptick.waits.base import PerInstance

# For each overridden attribute: its own value, then those laid over it, newest last.
_layers: dict[tuple[int, str], dict[object, object]] = {}


def read(target: object, name: str) -> object:
    """The plain value of an attribute, even one that is declared as a property."""
    if not hasattr(target, name):
        known = [each for each in dir(target) if not each.startswith("_")]
        raise unknown(f"attribute of {type(target).__name__}", name, known)
    found = getattr(target, name)
    return getattr(found, "value", found) if isinstance(found, PerInstance) else found


def override(target: object, /, **values: object) -> AbstractContextManager[None]:
    """Set attributes of `target` for a `with` block, however the block ends.

    Overrides may overlap and end in any order: the newest that is still open applies, and
    the last to end puts the first value back.
    """
    return _Override(target, values)


class _Override:
    __slots__ = ("_target", "_token", "_values")

    def __init__(self, target: object, values: dict[str, object]) -> None:
        self._target, self._values = target, values
        self._token: object = None

    def __enter__(self) -> None:
        target = self._target
        self._token = token = object()
        try:
            for name, value in self._values.items():
                _layers.setdefault((id(target), name), {None: read(target, name)})[token] = value
                setattr(target, name, value)
        except BaseException:
            self.__exit__()
            raise

    def __del__(self) -> None:
        if self._token is None:
            unused(sys._getframe().f_back, "an override lasts for a block: put `with` before it")

    def __exit__(self, *_: object) -> None:
        target, token = self._target, self._token
        for name in self._values:
            if (layers := _layers.get((id(target), name))) and token in layers:
                del layers[token]
                if len(layers) == 1:
                    del _layers[id(target), name]
                setattr(target, name, next(reversed(layers.values())))
