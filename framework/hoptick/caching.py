"""The one kind of cache that pictures, textures and sounds are kept in."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

MEGABYTE = 2**20
_ENTRY_BYTES = 512  # what an entry costs beside its contents, so that tiny ones count too


class ByteCache(Generic[K, V]):
    """Keeps the values that were used most recently, up to a total number of bytes.

    `weigh` gives the bytes that a value holds. A value that is larger than the whole cache is
    kept alone.
    """

    def __init__(self, max_bytes: int, weigh: Callable[[V], int] = lambda _: 0) -> None:
        self.max_bytes = max_bytes
        self._values: LRUCache[K, V] = LRUCache(
            max_bytes, lambda value: min(weigh(value) + _ENTRY_BYTES, max_bytes)
        )

    def fetch(self, key: K, make: Callable[[K], V]) -> V:
        """Return the value of `key`, and call `make(key)` for it if it is not kept."""
        try:
            return self._values[key]
        except KeyError:
            pass
        value = self._values[key] = make(key)
        return value

    def clear(self) -> None:
        self._values.clear()
