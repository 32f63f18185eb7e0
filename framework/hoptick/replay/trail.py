"""The hero's trail, which the inspector draws and tests can assert on."""

import itertools
from collections import deque
from operator import itemgetter

from hoptick.world import World

MAX_POINTS = 600


class Trail:
    """The latest positions of the hero's feet. Call it with the world after each tick.

    With `only_moves`, a tick on which the hero stands still adds no point, so the trail of a jump
    stays on screen for as long as the hero waits.
    """

    def __init__(self, *, only_moves: bool = False) -> None:
        self._only_moves = only_moves
        # Each point comes with the hero's id, which tells one life from the next.
        self._points: deque[tuple[int, tuple[float, float]]] = deque(maxlen=MAX_POINTS)

    def __call__(self, world: World) -> None:
        if (hero := world.hero) is not None:
            point = hero._id, hero._anchor.feet
            if not (self._only_moves and self._points and point == self._points[-1]):
                self._points.append(point)

    def lives(self) -> list[list[tuple[float, float]]]:
        """Return one list of points, in px of the world, for each life of the hero."""
        lives = itertools.groupby(self._points, itemgetter(0))
        return [[feet for _, feet in life] for _, life in lives]
