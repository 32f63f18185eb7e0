"""The commands that run a game."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hoptick.app import App
from hoptick.cli.drop_in_options import drop_in_options, with_drop_in
from hoptick.cli.group import (
    FILE,
    F,
    check_runtime,
    current_game,
    game_option,
    hero_option,
    hoptick,
    locate_current_game,
    record_option,
    runtime_option,
)
from hoptick.cli.outputs import GIF, PNG, RECORDING, refuse_to_overwrite
from hoptick.errors import GameError
from hoptick.input.holds import feed, parse_hold
from hoptick.launch import on_stage, play_on, print_guesses, show
from hoptick.replay import Playthrough, Replay, write_recording
from hoptick.replay.recording import MAX_TICKS
from hoptick.scheduler import Stage

if TYPE_CHECKING:
    from hoptick.rendering import RendererName

renderer_option = click.option(
    "--renderer",
    type=click.Choice(["software", "gpu"]),
    help="How to draw. By default a window uses the GPU if there is one, and files use software.",
)


@hoptick.command()
@click.argument("level", required=False)
@hero_option
@record_option
@click.option("--watch", is_flag=True, help="Reload when code, a level or a picture is saved.")
@click.option("--web", is_flag=True, help="Build the game for browsers, serve it and open it.")
@runtime_option
@renderer_option
@drop_in_options
@game_option
def play(
    level: str | None,
    hero: str | None,
    record: Path | None,
    watch: bool,
    web: bool,
    runtime: Path | None,
    renderer: "RendererName | None",
    **drop_in: tuple[str, ...],
) -> None:
    """Open the game. With no display, write the level's demo as a GIF."""
    check_runtime(runtime, web)
    if web:
        given = {"record": record, "watch": watch, "renderer": renderer, **drop_in}
        if name := next((name for name, value in given.items() if value), None):
            raise GameError(f"--{name.replace('_', '-')} does not go with --web")
        _play_in_browser(level, hero, runtime)
        return
    game = current_game()
    chosen = with_drop_in(game, level, drop_in)
    if record is not None and (chosen or game.named_levels):
        refuse_to_overwrite(game.read(*game.level(chosen)), record)
    on_stage(
        lambda stage: play_on(stage, game, chosen, hero, record, watch=watch, renderer=renderer)
    )


def _play_in_browser(level: str | None, hero: str | None, runtime: Path | None) -> None:
    if getattr(sys, "frozen", False):
        raise GameError("a bundled game cannot build itself for browsers")
    from hoptick.cli.bundling.contents import choose
    from hoptick.cli.bundling.web.serving import serve
    from hoptick.cli.bundling.web.site import build_site

    module, attribute = locate_current_game()
    game = getattr(module, attribute)
    game.hero(hero)
    if level is not None:
        level, chosen = game.level(level)
        if chosen is not game.named_levels.get(level):
            raise GameError(f"{level}: a browser plays only the levels that the game lists")
    site = build_site(module, attribute, choose(game, module), runtime)
    serve(site, {name: value for name, value in (("level", level), ("hero", hero)) if value})


@hoptick.command()
@game_option
def levels() -> None:
    """List the levels."""
    named = current_game().named_levels
    width = max(map(len, named), default=0)
    for name, level in named.items():
        click.echo(f"{name:{width}}  {level.title}".rstrip())


@hoptick.command()
@click.argument("level")
@click.option(
    "--ticks", type=click.IntRange(1, MAX_TICKS), required=True, help="How many ticks to run."
)
@hero_option
@click.option(
    "--hold",
    "holds",
    multiple=True,
    metavar="ACTION:FROM-TO",
    help="Press at the start of tick FROM and release at the start of tick TO.",
)
@click.option("--last", is_flag=True, help="Print only the final line.")
@click.option("--png", type=PNG, metavar="FILE", help="Save the last tick as a PNG.")
@record_option
@renderer_option
@drop_in_options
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
    **drop_in: tuple[str, ...],
) -> None:
    """Run with no window, and print a JSON line after each tick."""
    game = current_game()
    parsed_holds = [parse_hold(text, game.actions) for text in holds]

    async def work(stage: Stage) -> None:
        run = Playthrough(
            stage, game, with_drop_in(game, level, drop_in), hero, hashing=record is not None
        )
        refuse_to_overwrite(run.world.map, record, png)
        print_guesses(run.world)
        try:
            for tick in feed(run.world.input, parsed_holds, ticks):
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
    window = click.option("--window", is_flag=True, help="Show the run in a window.")
    gif = click.option("--gif", type=GIF, metavar="FILE", help="Save the run as a GIF.")
    record = click.option(
        "--record",
        type=RECORDING,
        metavar="FILE",
        help="Record the same inputs again without comparing. Use it after changing the game.",
    )
    return window(gif(record(renderer_option(game_option(command)))))


@hoptick.command()
@click.argument("file", type=FILE)
@click.option(
    "--run",
    metavar="LEVEL|N",
    help="Take one run of a whole sitting: a level's last finish, or the Nth run.",
)
@_replay_options
def replay(
    file: Path,
    run: str | None,
    window: bool,
    gif: Path | None,
    record: Path | None,
    renderer: "RendererName | None",
) -> None:
    """Re-run a recording. Exit status 1 if the run differs from the recorded one."""
    game = current_game()
    level = int(run) if run and run.isdecimal() else run
    _run_replay(
        lambda stage: Replay.open(stage, game, file, check=not record, level=level),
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
    game = current_game()
    _run_replay(
        lambda stage: Replay.demo(stage, game, level, check=not record),
        window,
        gif,
        record,
        renderer,
    )


def _run_replay(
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
