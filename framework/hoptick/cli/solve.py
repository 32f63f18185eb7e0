"""`hoptick solve`: searches for input that finishes a level, and mends demos."""

import contextlib
import json
import math
import os
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import click

from hoptick.cli.drop_in_options import drop_in_options, with_drop_in
from hoptick.cli.group import current_game, game_option, hero_option, hoptick, record_option
from hoptick.cli.outputs import GIF, PNG, refuse_to_overwrite
from hoptick.errors import BehaviourError, GameError
from hoptick.files import slug, unused_path
from hoptick.launch import FAILED, on_stage, print_guesses
from hoptick.project import find_game, replay_command
from hoptick.replay import DivergenceError, Playthrough, Recording, Replay, write_recording
from hoptick.replay.run import read_demo
from hoptick.scheduler import Stage
from hoptick.solving.attempts import End
from hoptick.solving.problem import Problem, playable_actions
from hoptick.solving.search import Search
from hoptick.solving.solver import Solver, not_repeated
from hoptick.solving.spawns import silenced
from hoptick.solving.workers import MOST_CORES
from hoptick.world import Game

_SECONDS = 120


@dataclass(frozen=True)
class _Job:
    """Names a problem in plain values, so that a worker process can make it again."""

    spec: str | None
    level: str
    hero: str | None
    drop_in: dict[str, tuple[str, ...]]
    old: Recording | None = None
    """The demo whose seed and carry are kept."""

    def __call__(self, stage: Stage, game: Game | None = None) -> Problem:
        game = game or find_game(self.spec)
        level = with_drop_in(game, self.level, self.drop_in)
        seed, carry = (self.old.seed, self.old._carry_in(game)) if self.old else (0, None)
        hints = game.level(level)[1]
        return Problem(
            lambda: Playthrough(stage, game, level, self.hero, seed, carry=carry),
            playable_actions(game),
            hints.waypoints,
            progress=hints.progress,
        )


@dataclass(frozen=True)
class _Effort:
    seconds: float
    ticks: float
    seed: int
    cores: int | None


@hoptick.command()
@click.argument("level", required=False)
@hero_option
@click.option(
    "--seconds",
    type=click.FloatRange(0, min_open=True),
    metavar="N",
    help=f"Give up on a level after this long. Default: {_SECONDS}, unless --ticks is given.",
)
@click.option(
    "--ticks", type=click.IntRange(1), metavar="N", help="Give up after this many ticks of play."
)
@click.option("--seed", type=int, default=0, metavar="N", help="Another seed finds another way.")
@click.option(
    "--cores", type=click.IntRange(1, MOST_CORES), metavar="N", help="Default: all of them."
)
@record_option
@click.option("--png", type=PNG, metavar="FILE", help="Draw what was reached, and the route.")
@click.option("--gif", type=GIF, metavar="FILE", help="Save the finishing run as a GIF.")
@click.option("--demos", is_flag=True, help="Check every level's demo, and mend the broken ones.")
@drop_in_options
@game_option
def solve(
    level: str | None,
    hero: str | None,
    seconds: float | None,
    ticks: int | None,
    seed: int,
    cores: int | None,
    record: Path | None,
    png: Path | None,
    gif: Path | None,
    demos: bool,
    **drop_in: tuple[str, ...],
) -> None:
    """Search for input that finishes a level. Exit status 1 if none is found."""
    game, spec = current_game(), click.get_current_context().meta.get("game")
    seconds = seconds or (math.inf if ticks else _SECONDS)
    effort = _Effort(seconds, ticks or math.inf, seed, cores)
    if demos and (hero or record or png or gif or any(drop_in.values())):
        raise GameError("--demos writes each level's own demo, and takes no hero, layer or file")
    if level is None and not demos and len(game.named_levels) != 1:
        raise GameError("say which LEVEL to solve, or give --demos; `hoptick levels` lists them")

    async def solve_one(stage: Stage) -> bool:
        job = _Job(spec, level or game.level()[0], hero, drop_in)
        problem = job(stage, game)
        with contextlib.closing(problem.load().world) as world:
            refuse_to_overwrite(world.map, record, png, gif)
            print_guesses(world)
        run = await _search(job, game, Solver(problem, seed), effort, png)
        if run is not None:
            if record is not None:
                write_recording(run.recording, record)
            if gif is not None:
                from hoptick.app.export import save_gif

                save_gif(Replay(stage, game, run.recording), gif)
            print(json.dumps(run.report()))
        return run is not None

    async def mend_all(stage: Stage) -> bool:
        names = [game.level(level)[0]] if level else list(game.named_levels)
        names = [name for name in names if level or game.level(name)[1].demo]
        if not names:
            raise GameError('no level has a demo: give one as `Level(..., demo="demo.json")`')
        return all([await _mend(stage, game, _Job(spec, n, None, {}), effort) for n in names])

    if not on_stage(mend_all if demos else solve_one):
        sys.exit(FAILED)


async def _search(
    job: _Job, game: Game, solver: Solver, effort: _Effort, png: Path | None = None
) -> Playthrough | None:
    """Return a finished run with its recording, or say where the search got stuck."""
    recipe = None if getattr(sys, "frozen", False) else job  # A bundle has no Python to spawn.
    with contextlib.closing(_Progress(job.level, effort)) as progress:
        end = await solver.run(progress.goes_on, recipe, effort.cores, progress.tidies_on)
    if png is not None:
        solver.save_picture(png)
    if end is End.ALIVE:
        click.echo(f"{job.level}: {solver.where_stuck()}")
        return None
    run = solver.problem.begin(hashing=True)
    try:
        with silenced():
            for bits in solver.inputs:
                run._advance(solver.problem.snapshot(bits))
    except Exception as error:
        if run._crashed:
            name = f"crash-{slug(run.world.name, 'level')}.json"
            folder = Path() if os.access(".", os.W_OK) else Path(tempfile.gettempdir())
            write_recording(run.recording, path := unused_path(folder / name))
            command = replay_command(path, game, Path.cwd())
            error.add_note(f"the search met this crash. To repeat it: {command}")
        raise
    if end is End.CRASHED:
        raise not_repeated("crashed")
    if not run.world.finished or not _finishes(Replay(run.world.stage, game, run.recording)):
        raise not_repeated("finished the level")
    return run


def _finishes(replay: Replay) -> bool:
    with silenced(), contextlib.closing(replay.world):
        try:
            replay.finish()
        except (DivergenceError, BehaviourError):
            return False
        return replay.recording.finished


async def _mend(stage: Stage, game: Game, job: _Job, effort: _Effort) -> bool:
    """Check a level's demo, and replace it if it is broken and a better one is found."""
    name = job.level
    try:
        path, old = read_demo(game, name)
        if _finishes(Replay(stage, game, old)):
            click.echo(f"{name}: the demo finishes")
            return True
    except GameError as error:
        click.echo(f"{name}: the demo cannot be used, and is left as it is: {error}")
        return False
    again = Replay(stage, game, old, check=False)
    again._records_checksums = True
    run: Playthrough | None = again
    if not _finishes(again) or again.world.deaths.value:
        job = replace(job, hero=old.hero, old=old)
        problem = job(stage, game)
        guide = tuple(problem.bits(each.action for each in s.held) for s in old.snapshots())
        run = await _search(job, game, Solver(problem, effort.seed, guide), effort)
    if run is None:
        click.echo(f"{name}: the demo is broken, and is left as it is")
        return False
    write_recording(run.recording, path)
    run.world.close()
    click.echo(f"{name}: mended {path}")
    return True


class _Progress:
    """Shows how the search is going: on one line of a terminal, or now and then in a log."""

    def __init__(self, level: str, effort: _Effort) -> None:
        self._level, self._effort = level, effort
        self._in_place = sys.stderr.isatty()
        self._start, self._due, self._width = time.monotonic(), 0.0, 0
        self._found_at: float | None = None

    def goes_on(self, search: Search) -> bool:
        spent = time.monotonic() - self._start
        line = f"searching, {spent:.0f} s, {search.ticks:,} ticks"
        if best := search.archive.best:
            line += ", furthest at ({:.0f}, {:.0f})".format(*best.visit.place)
            line += f" past waypoint {leg}" if (leg := best.visit.state.rank[0]) else ""
        self._show(line)
        return spent < self._effort.seconds and search.ticks < self._effort.ticks

    def tidies_on(self) -> bool:
        """Tidying has an allowance of time of its own, so that a late find is tidied too."""
        if self._found_at is None:
            self._found_at, self._due = time.monotonic(), 0.0
        self._show("found a way, and tidying it")
        return time.monotonic() - self._found_at < self._effort.seconds

    def _show(self, words: str) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due, line = now + (0.25 if self._in_place else 5), f"{self._level}: {words}"
            if self._in_place:
                line, self._width = f"{line:{self._width}}\r", len(line)
            click.echo(line, err=True, nl=not self._in_place)

    def close(self) -> None:
        if self._in_place:
            click.echo(" " * self._width + "\r", err=True, nl=False)
