"""A whole job of solving: the search, the tidying, and what is told of the result."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from pathlib import Path

from hoptick.errors import GameError
from hoptick.solving.attempts import Attempt, End
from hoptick.solving.distances import extent
from hoptick.solving.problem import Area, Inputs, Point, Problem, middle
from hoptick.solving.search import Search
from hoptick.solving.spawns import Recipe, silenced
from hoptick.solving.tidying import Tidier, trail_of
from hoptick.solving.workers import Workers


class Solver:
    def __init__(self, problem: Problem, seed: int = 0, guide: Inputs = ()) -> None:
        self.problem, self._seed, self._guide = problem, seed, guide
        self.inputs: Inputs = ()
        """The input that won or crashed, or else the one that got furthest."""
        self.ticks = 0
        self._reached: list[Point] = []
        self._target: Area | None = None

    async def run(
        self,
        goes_on: Callable[[Search], bool],
        recipe: Recipe | None = None,
        cores: int | None = None,
        tidies_on: Callable[[], bool] | None = None,
    ) -> End:
        """Search for as long as `goes_on` says so, and tidy a find while `tidies_on` does."""
        with (
            silenced(),
            contextlib.closing(Attempt(self.problem)) as start,
            contextlib.closing(Workers(self.problem, recipe, cores)) as workers,
        ):
            search = Search(start, self._seed, self._guide)
            await search.run(workers, goes_on)
            self.inputs, self.ticks = search.inputs, search.ticks
            self._reached, best = search.archive.places, search.archive.furthest
            self._target = search.target_of(best.visit) if best else start.target
            if search.end is End.WON and tidies_on is not None:
                tidier = Tidier(self.problem, search.buttons, workers, tidies_on)
                self.inputs = await tidier.tidy(self.inputs)
        return search.end

    def where_stuck(self) -> str:
        """Say how far a search that found nothing got."""
        with silenced(), contextlib.closing(Attempt(self.problem)) as attempt:
            attempt.play(self.inputs)
            room, count = attempt.world.room, len(self.problem.waypoints)
            where = "({:.0f}, {:.0f})".format(*attempt.place) if self.inputs else "the start"
            where += f" in the room {room.name}" if room else ""
        aim = f"waypoint {attempt.leg + 1} of {count}" if attempt.leg < count else "the goal"
        if self._target is None:
            aim += ", whose place is not known"
            if attempt.leg == count and self.problem.goal is None:
                aim += ". Does anything set `world.finished`? If so, give the level `waypoints`"
        else:
            aim += " at ({:.0f}, {:.0f})".format(*middle(self._target))
        tried = f"not found in {self.ticks:,} ticks of play"
        return f"{tried}: it got stuck at {where}, on the way to {aim}"

    def save_picture(self, path: Path) -> None:
        """Draw the level with the places reached and the route. Raises `GameError` on failure."""
        from hoptick.backend.route_picture import save_route_picture

        with silenced(), contextlib.closing(Attempt(self.problem)) as start:
            route, spot = trail_of(self.problem, self.inputs), start.cell_px
            target = self._target and middle(self._target)
            reached = [*self._reached, *route]
            points = [*reached, *([target] if target else [])]
            area = extent(start.world, points, 4 * spot)
            save_route_picture(path, start.world, area, reached, spot, route, target)


def not_repeated(what: str) -> GameError:
    return GameError(
        f"the same input {what} once, but not again: `hoptick check` says what keeps a level "
        "from repeating"
    )
