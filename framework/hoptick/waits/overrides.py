"""Changes that last as long as a `with` block."""

import sys
from contextlib import AbstractContextManager

from hoptick.errors import unknown
from hoptick.scheduler.guards import unused
from hoptick.waits.base import PerInstance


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
    return _Override(target, values, weak=False)


def weak_override(target: object, /, **values: object) -> AbstractContextManager[None]:
    """An override that gives way to the game, as those of the stock moves must.

    Any ordinary override goes before it. If the attribute is assigned during the block, the
    new value stays when the block ends.
    """
    return _Override(target, values, weak=True)


class _Layers:
    """The values of one overridden attribute: its own, and those laid over it, newest last."""

    __slots__ = ("own", "strong", "weak")

    def __init__(self, own: object) -> None:
        self.own = own
        self.strong: dict[object, object] = {}
        self.weak: dict[object, object] = {}

    def top(self) -> object:
        return next(reversed((self.strong or self.weak).values()), self.own)

    def keep_assignment(self, target: object, name: str) -> None:
        """If the game has assigned over the weak overrides, its value takes their place."""
        if self.weak and not self.strong and (now := read(target, name)) != self.top():
            self.own = now
            self.weak.clear()


_layers: dict[tuple[int, str], _Layers] = {}


class _Override:
    __slots__ = ("_target", "_token", "_values", "_weak")

    def __init__(self, target: object, values: dict[str, object], weak: bool) -> None:
        self._target, self._values, self._weak = target, values, weak
        self._token: object = None

    def __enter__(self) -> None:
        target = self._target
        self._token = token = object()
        try:
            for name, value in self._values.items():
                if (layers := _layers.get((id(target), name))) is None:
                    layers = _layers[id(target), name] = _Layers(read(target, name))
                layers.keep_assignment(target, name)
                (layers.weak if self._weak else layers.strong)[token] = value
                if not (self._weak and layers.strong):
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
            if (layers := _layers.get((id(target), name))) is None:
                continue
            mine = layers.weak if self._weak else layers.strong
            if token not in mine:
                continue
            layers.keep_assignment(target, name)
            applies = token in mine and not (self._weak and layers.strong)
            mine.pop(token, None)
            if not (layers.strong or layers.weak):
                del _layers[id(target), name]
            if applies:
                setattr(target, name, layers.top())
