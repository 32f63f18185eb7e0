"""`hoptick check`: tests that a level runs the same way twice."""

import sys

import click

from hoptick.cli.group import current_game, game_option, hero_option, hoptick
from hoptick.input.holds import feed, random_holds
from hoptick.launch import FAILED, on_stage
from hoptick.replay import Playthrough, read_recording
from hoptick.replay.determinism import check_twice
from hoptick.replay.recording import MAX_TICKS
from hoptick.scheduler import Stage

_DEFAULT_SECONDS = 20


@hoptick.command()
@click.argument("level", required=False)
@click.option(
    "--ticks", type=click.IntRange(1, MAX_TICKS), help="Give random input for this many ticks."
)
@hero_option
@game_option
def check(level: str | None, ticks: int | None, hero: str | None) -> None:
    """Run a level twice, on its demo or on random input, and report what would break replays."""
    game = current_game()
    name, chosen = game.level(level)

    async def work(stage: Stage) -> list[str]:
        if chosen.demo is not None and ticks is None:
            inputs = read_recording(game.file(chosen.demo))
        else:
            run = Playthrough(stage, game, chosen, hero)
            count = ticks or _DEFAULT_SECONDS * game.rate
            for _ in feed(run.world.input, random_holds(game.actions, count), count):
                run._advance(run.world.input._take())
            inputs = run.recording
        return check_twice(lambda: Playthrough(stage, game, chosen, hero, inputs.seed), inputs)

    faults = on_stage(work)
    click.echo("\n".join(faults) or f"{name} repeats exactly")
    if faults:
        sys.exit(FAILED)
