"""The work of `hoptick solve`: one level's search with its progress, and mending a demo."""

import contextlib
import json
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

import click
import msgspec

from hoptick.cli.drop_in_options import with_drop_in
from hoptick.cli.outputs import refuse_to_overwrite
from hoptick.crashes import write_crash_file
from hoptick.errors import BehaviourError, GameError
from hoptick.launch import print_guesses
from hoptick.project import find_game, replay_command
from hoptick.replay import (
    DivergenceError,
    Playthrough,
    Recording,
    Replay,
    read_recording,
    write_recording,
)
from hoptick.replay.run import read_demo
from hoptick.scheduler import Stage
from hoptick.solving.attempts import End
from hoptick.solving.problem import Problem, playable_actions
from hoptick.solving.search import Search
from hoptick.solving.solver import Solver, not_repeated
from hoptick.solving.spawns import silenced
from hoptick.world import Game


@dataclass(frozen=True)
class Job:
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
class Effort:
    seconds: float
    ticks: float
    seed: int
    cores: int | None


async def solve_level(
    stage: Stage,
    game: Game,
    job: Job,
    effort: Effort,
    record: Path | None,
    png: Path | None,
    gif: Path | None,
) -> bool:
    """Search, write the files that were asked for, and return whether a way was found."""
    problem = job(stage, game)
    with silenced():
        world = problem.load().world
        world.close()
    refuse_to_overwrite(world.map, record, png, gif)
    print_guesses(world)
    run = await _search(job, game, Solver(problem, effort.seed), effort, png)
    if run is None:
        return False
    if record is not None:
        write_recording(run.recording, record)
    if gif is not None:
        from hoptick.app.export import save_gif

        save_gif(Replay(stage, game, run.recording), gif)
    print(json.dumps(run.report()))
    return True


async def _search(
    job: Job, game: Game, solver: Solver, effort: Effort, png: Path | None = None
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
    with silenced():
        return _record(solver, end, game)


def _record(solver: Solver, end: End, game: Game) -> Playthrough:
    """Play what was found, and check that it replays. A crash is raised, with its recording."""
    run = solver.problem.begin(hashing=True)
    try:
        for bits in solver.inputs:
            run._advance(solver.problem.snapshot(bits))
    except Exception as error:
        if run._crashed:
            command = replay_command(write_crash_file(run.recording), game, Path.cwd())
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


async def mend(stage: Stage, game: Game, job: Job, effort: Effort) -> bool:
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
    write_recording(_in_place_of(old, run.recording, read_recording(path)), path)
    run.world.close()
    click.echo(f"{name}: mended {path}")
    return True


def _in_place_of(old: Recording, new: Recording, sitting: Recording) -> Recording:
    """Replace one run of a sitting, whose other runs may be the demos of other levels."""
    *earlier, last = [new if each == old else each for each in sitting.runs]
    return msgspec.structs.replace(last, earlier=earlier)


class _Progress:
    """Shows how the search is going: on one line of a terminal, or now and then in a log."""

    def __init__(self, level: str, effort: Effort) -> None:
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
