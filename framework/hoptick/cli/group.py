"""The command group, and what its commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from hoptick.physics import COMPILED
from hoptick.project import find_game
from hoptick.world import Game

F = TypeVar("F", bound=Callable[..., Any])

FILE = click.Path(path_type=Path)


def _remember_game(context: click.Context, _: click.Parameter, spec: str | None) -> None:
    if spec is not None:
        context.meta["game"] = spec


game_option = click.option(
    "--game",
    metavar="MODULE|FILE",
    expose_value=False,
    callback=_remember_game,
    help="The game. Default: [tool.hoptick] in pyproject.toml, else the sample game.",
)
hero_option = click.option("--hero", metavar="NAME", help="Play as this hero.")
record_option = click.option("--record", type=FILE, metavar="FILE", help="Record the run here.")


def the_game() -> Game:
    """The game that the running command acts on."""
    context = click.get_current_context()
    return context.find_object(Game) or find_game(context.meta.get("game"))


def _print_version(context: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        build = "compiled" if COMPILED else "uncompiled"
        click.echo(f"hoptick {version('hoptick')} ({build} physics)")
        context.exit()


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@game_option
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version and whether the physics is compiled, and exit.",
)
def hoptick() -> None:
    """Play, test and ship games whose behaviours are coroutines.

    LEVEL is a level's name or a level file.
    """
