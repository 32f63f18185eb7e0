"""`hoptick solve`: searches for input that finishes a level, and mends demos."""

import math
import sys
from pathlib import Path

import click

from hoptick.cli.drop_in_options import drop_in_options
from hoptick.cli.group import current_game, game_option, hero_option, hoptick, record_option
from hoptick.cli.outputs import GIF, PNG
from hoptick.errors import GameError
from hoptick.launch import FAILED, on_stage
from hoptick.scheduler import Stage

_SECONDS = 120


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
@click.option("--cores", type=click.IntRange(1), metavar="N", help="Default: all of them.")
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
    from hoptick.cli.solve_jobs import Effort, Job, mend, solve_level  # It is slow to import.

    game, spec = current_game(), click.get_current_context().meta.get("game")
    seconds = seconds or (math.inf if ticks else _SECONDS)
    effort = Effort(seconds, ticks or math.inf, seed, cores)
    if demos and (hero or record or png or gif or any(drop_in.values())):
        raise GameError("--demos writes each level's own demo, and takes no hero, layer or file")
    if level is None and not demos and len(game.named_levels) != 1:
        raise GameError("say which LEVEL to solve, or give --demos; `hoptick levels` lists them")

    async def solve_one(stage: Stage) -> bool:
        job = Job(spec, level or game.level()[0], hero, drop_in)
        return await solve_level(stage, game, job, effort, record, png, gif)

    async def mend_all(stage: Stage) -> bool:
        names = [game.level(level)[0]] if level else list(game.named_levels)
        names = [name for name in names if level or game.level(name)[1].demo]
        if not names:
            raise GameError('no level has a demo: give one as `Level(..., demo="demo.json")`')
        return all([await mend(stage, game, Job(spec, n, None, {}), effort) for n in names])

    if not on_stage(mend_all if demos else solve_one):
        sys.exit(FAILED)
