"""The world's random numbers, which know when they were last drawn from."""

import random
from typing import Any

_draw, _draw_bits = random.Random.random, random.Random.getrandbits


class Random(random.Random):
    """Gives the same numbers as its base class, all of whose draws come through two methods.

    It has that class's name too, which is part of the hash of any property that refers to it.
    """

    _last_words: tuple[int, ...] | None = None

    def random(self) -> float:
        self._last_words = None
        return _draw(self)

    def getrandbits(self, k: int, /) -> int:
        self._last_words = None
        return _draw_bits(self, k)

    def seed(self, *args: Any, **options: Any) -> None:
        self._last_words = None
        super().seed(*args, **options)

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._last_words = None
        super().setstate(state)


def state_to_hash(chance: random.Random) -> list[object]:
    """Return the last few words of a generator: each draw changes the last, and a seed all."""
    if type(chance) is not Random:  # A game has put its own in the world.
        _, words, next_gauss = chance.getstate()
        return [*words[-4:], next_gauss]
    if chance._last_words is None:
        chance._last_words = chance.getstate()[1][-4:]  # This copies all 625 words.
    return [*chance._last_words, chance.gauss_next]  # type: ignore[attr-defined]
