"""Overrides: changes to attributes that last as long as a `with` block."""

from __future__ import annotations

import sys
from contextlib import AbstractContextManager
from typing import ClassVar
from weakref import WeakValueDictionary

from hoptick.errors import unknown
from hoptick.scheduler.guards import check_used
from hoptick.waits.base import PerInstance


def read_attribute(target: object, name: str) -> object:
    """Return an attribute's value, unwrapping a `Property`. Raise `GameError` if there is none."""
    if not hasattr(target, name):
        known = [each for each in dir(target) if not each.startswith("_")]
        raise unknown(f"attribute of {type(target).__name__}", name, known)
    found = getattr(target, name)
    return getattr(found, "value", found) if isinstance(found, PerInstance) else found


def override(target: object, /, **values: object) -> AbstractContextManager[None]:
    """Set attributes of `target` for a `with` block, and restore them however the block ends.

        with override(body, gravity_scale=0):
            await seconds(0.2)

    Overrides may overlap, and may end in any order. The newest open one applies, and the last to
    end restores the original value. It raises `GameError` if `target` has no such attribute.
    """
    return _Override(target, values, weak=False)


def weak_override(target: object, /, **values: object) -> AbstractContextManager[None]:
    """Set attributes as `override` does, but give way to the game's own changes.

    The stock moves use this. Any ordinary override takes priority over it. If the attribute is
    assigned during the block, the new value stays when the block ends.
    """
    return _Override(target, values, weak=True)


class _Layers:
    """The values of one overridden attribute: the original, and each open override's, newest last.

    The open overrides own this object, and it goes away with the last of them.
    """

    __slots__ = ("__weakref__", "name", "original", "strong", "target", "weak")

    # This index only lets a new override find the others. A target cannot hold its own layers,
    # as it may have no `__dict__`. Its id is safe as a key, because the layers keep it alive.
    _index: ClassVar[WeakValueDictionary[tuple[int, str], _Layers]] = WeakValueDictionary()

    def __init__(self, target: object, name: str) -> None:
        self.target, self.name = target, name
        self.original = read_attribute(target, name)
        self.strong: dict[object, object] = {}
        self.weak: dict[object, object] = {}

    @classmethod
    def of(cls, target: object, name: str) -> _Layers:
        layers = cls._index.get((id(target), name))
        if layers is None or not (layers.strong or layers.weak):
            layers = cls._index[id(target), name] = cls(target, name)
        return layers

    def add(self, token: object, value: object, weak: bool) -> None:
        self._keep_assignment()
        (self.weak if weak else self.strong)[token] = value
        if not (weak and self.strong):
            setattr(self.target, self.name, value)

    def remove(self, token: object) -> None:
        if token in self.weak:
            self._keep_assignment()
        if token in self.strong:
            del self.strong[token]
            setattr(self.target, self.name, self._top())
        elif token in self.weak:
            del self.weak[token]
            if not self.strong:
                setattr(self.target, self.name, self._top())

    def _top(self) -> object:
        return next(reversed((self.strong or self.weak).values()), self.original)

    def _keep_assignment(self) -> None:
        """If the game has assigned over the weak overrides, its value replaces them."""
        if (
            self.weak
            and not self.strong
            and (now := read_attribute(self.target, self.name)) != self._top()
        ):
            self.original = now
            self.weak.clear()


class _Override:
    __slots__ = ("_layers", "_target", "_token", "_values", "_weak")

    def __init__(self, target: object, values: dict[str, object], weak: bool) -> None:
        self._target, self._values, self._weak = target, values, weak
        self._token: object = None
        self._layers: list[_Layers] = []

    def __enter__(self) -> None:
        self._token = object()
        try:
            for name, value in self._values.items():
                layers = _Layers.of(self._target, name)
                self._layers.append(layers)
                layers.add(self._token, value, self._weak)
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        entered, self._layers = self._layers, []
        for layers in entered:
            layers.remove(self._token)

    def __del__(self) -> None:
        if self._token is None:
            check_used(
                sys._getframe().f_back, "an override lasts for a block: put `with` before it"
            )
