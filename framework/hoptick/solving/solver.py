"""A whole job of solving: the search, the tidying, and what is told of the result."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from pathlib import Path

from hoptick.errors import GameError
from hoptick.input.holds import MENU_ACTIONS
from hoptick.replay import Playthrough
from hoptick.solving.attempts import Attempt, End
from hoptick.solving.distances import extent
from hoptick.solving.problem import Inputs, Problem
from hoptick.solving.runner import Runner
from hoptick.solving.search import Search
from hoptick.solving.tidying import tidy
from hoptick.solving.workers import Recipe, Workers
from hoptick.world import Game


def playable_actions(game: Game) -> tuple[str, ...]:
    return tuple(each for each in game.actions if each not in MENU_ACTIONS)


class Solver:
    def __init__(self, problem: Problem, seed: int = 0, guide: Inputs = ()) -> None:
        self.problem, self.search = problem, Search(seed, guide)
        self.inputs: Inputs = ()
        """The input that won or crashed, or else the one that got furthest."""

    async def run(
        self, goes_on: Callable[[Search], bool], recipe: Recipe | None = None, cores: int = 1
    ) -> End:
        """Search for as long as `goes_on` says so. Only a `recipe` lets it use several cores."""
        with contextlib.closing(Runner(self.problem)) as runner:
            with contextlib.closing(Workers(runner, recipe, cores)) as workers:
                await self.search.run(workers, goes_on)
            self.inputs = self.search.inputs
            if self.search.end is End.WON:
                self.inputs = await tidy(runner, self.inputs)
        return self.search.end

    def play(self, run: Playthrough) -> None:
        """Give a run the input. If the search met a crash, this raises that error."""
        for bits in self.inputs:
            run._advance(self.problem.snapshot(bits))
        if self.search.end is End.CRASHED:
            raise not_repeated("crashed")

    def where_stuck(self) -> str:
        """Say how far a search that found nothing got."""
        tried = f"not found in {self.search.ticks:,} ticks of play"
        attempt = Attempt(self.problem)
        with contextlib.closing(attempt.world) as world:
            if not self.inputs:
                return f"{tried}: it got stuck at the start"
            attempt.catch_up(self.inputs)
            where = "({:.0f}, {:.0f})".format(*attempt.place)
            where += f" in the room {world.room.name}" if world.room else ""
            count, target = len(self.problem.waypoints), attempt.target
            aim = f"waypoint {attempt.leg + 1} of {count}" if attempt.leg < count else "the goal"
            aim += (
                " at ({:.0f}, {:.0f})".format(*target) if target else ", whose place is not known"
            )
            return f"{tried}: it got stuck at {where}, on the way to {aim}"

    def save_picture(self, path: Path) -> None:
        """Draw the level with the places reached and the route. Raises `GameError` on failure."""
        from hoptick.backend.route_picture import save_route_picture

        with contextlib.closing(Runner(self.problem)) as runner:
            world, spot = runner.untouched.world, runner.distances.cell_px
            route, target = runner.trail(self.inputs)
            reached = self.search.reached
            points = [runner.untouched.place, *reached, *route, *([target] if target else [])]
            area = extent(world, points, 4 * spot)
            save_route_picture(path, world, area, reached, spot, route, target)


def not_repeated(what: str) -> GameError:
    return GameError(
        f"the same input {what} once, but not again: `hoptick check` says what keeps a level "
        "from repeating"
    )
