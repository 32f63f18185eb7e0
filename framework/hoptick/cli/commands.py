"""The commands that run a game."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hoptick.app import App
from hoptick.cli.drop_in_options import terrain_options, with_terrain
from hoptick.cli.group import FILE, F, game_option, hero_option, hoptick, record_option, the_game
from hoptick.cli.outputs import GIF, PNG, RECORDING, refuse_to_overwrite
from hoptick.errors import GameError
from hoptick.input.holds import feed, parse_hold
from hoptick.launch import on_stage, play_on, say_guesses, show
from hoptick.replay import Replay, Run, write_recording
from hoptick.replay.recording import MAX_TICKS
from hoptick.scheduler import Stage

if TYPE_CHECKING:
    from hoptick.rendering import RendererName

renderer_option = click.option(
    "--renderer",
    type=click.Choice(["software", "gpu"]),
    help="What draws. By default a window uses the GPU if there is one, and files use software.",
)


@hoptick.command()
@click.argument("level", required=False)
@hero_option
@record_option
@click.option("--watch", is_flag=True, help="Reload when code, a level or a picture is saved.")
@renderer_option
@terrain_options
@game_option
def play(
    level: str | None,
    hero: str | None,
    record: Path | None,
    watch: bool,
    renderer: "RendererName | None",
    **terrain: tuple[str, ...],
) -> None:
    """Open the game. With no display, write the level's demo as a GIF."""
    game = the_game()
    chosen = with_terrain(game, level, terrain)
    if record is not None and (chosen or game.named_levels):
        refuse_to_overwrite(game.read(*game.level(chosen)), record)
    on_stage(
        lambda stage: play_on(stage, game, chosen, hero, record, watch=watch, renderer=renderer)
    )


@hoptick.command()
@game_option
def levels() -> None:
    """List the levels."""
    named = the_game().named_levels
    width = max(map(len, named), default=0)
    for name, level in named.items():
        click.echo(f"{name:{width}}  {level.title}".rstrip())


@hoptick.command()
@click.argument("level")
@click.option("--ticks", type=click.IntRange(1, MAX_TICKS), required=True, help="How many.")
@hero_option
@click.option(
    "--hold",
    "holds",
    multiple=True,
    metavar="ACTION:FROM-TO",
    help="Press at the start of tick FROM and release at the start of tick TO.",
)
@click.option("--last", is_flag=True, help="Print only the final line.")
@click.option("--png", type=PNG, metavar="FILE", help="Draw the last tick here.")
@record_option
@renderer_option
@terrain_options
@game_option
def simulate(
    level: str,
    ticks: int,
    hero: str | None,
    holds: tuple[str, ...],
    last: bool,
    png: Path | None,
    record: Path | None,
    renderer: "RendererName | None",
    **terrain: tuple[str, ...],
) -> None:
    """Run with no window, and print a JSON line after each tick."""
    game = the_game()
    parsed = [parse_hold(text, game.actions) for text in holds]

    async def work(stage: Stage) -> None:
        run = Run(stage, game, with_terrain(game, level, terrain), hero, hashing=record is not None)
        refuse_to_overwrite(run.world.map, record, png)
        say_guesses(run.world)
        try:
            for tick in feed(run.world.input, parsed, ticks):
                run.step()
                if tick == ticks or not last:
                    print(json.dumps(run.report()))
                await run.world._checkpoint()
        finally:
            if record is not None:
                write_recording(run.recording, record)
        if png is not None:
            from hoptick.app.export import save_picture

            save_picture(run.world, png, renderer)

    on_stage(work)


def _replay_options(command: F) -> F:
    window = click.option("--window", is_flag=True, help="Watch it.")
    gif = click.option("--gif", type=GIF, metavar="FILE", help="Film it.")
    record = click.option(
        "--record",
        type=RECORDING,
        metavar="FILE",
        help="Do not compare, but record the same inputs afresh: for after a change to the game.",
    )
    return window(gif(record(renderer_option(game_option(command)))))


@hoptick.command()
@click.argument("file", type=FILE)
@_replay_options
def replay(
    file: Path, window: bool, gif: Path | None, record: Path | None, renderer: "RendererName | None"
) -> None:
    """Re-run a recording. Exit status 1 if the run differs from the recorded one."""
    game = the_game()
    _repeat(
        lambda stage: Replay.open(stage, game, file, check=not record),
        window,
        gif,
        record,
        renderer,
    )


@hoptick.command()
@click.argument("level")
@_replay_options
def demo(
    level: str, window: bool, gif: Path | None, record: Path | None, renderer: "RendererName | None"
) -> None:
    """Re-run the finishing run that ships with a level."""
    game = the_game()
    _repeat(
        lambda stage: Replay.demo(stage, game, level, check=not record),
        window,
        gif,
        record,
        renderer,
    )


def _repeat(
    make: Callable[[Stage], Replay],
    window: bool,
    gif: Path | None,
    record: Path | None,
    renderer: "RendererName | None",
) -> None:
    async def work(stage: Stage) -> None:
        if window:
            await _watch(make(stage), renderer)
        run = make(stage)
        refuse_to_overwrite(run.world.map, record, gif)
        run._records_checksums = record is not None
        if gif is not None:
            from hoptick.app.export import save_gif

            save_gif(run, gif, renderer)
        run.finish()
        if record is not None:
            write_recording(run.recording, record)
        print(json.dumps(run.report()))

    on_stage(work)


async def _watch(run: Replay, renderer: "RendererName | None") -> None:
    from hoptick.backend.window import has_display

    if not has_display():
        raise GameError("there is no display for --window; --gif FILE films it instead")
    app = App(run.world.stage, run.game)
    app.begin(run)
    await show(app, renderer=renderer)
