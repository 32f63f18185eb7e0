"""The command group, and what its commands share."""

from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import click

from hoptick.cli.outputs import RECORDING
from hoptick.errors import GameError
from hoptick.physics import COMPILED
from hoptick.project import locate_game
from hoptick.world import Game

F = TypeVar("F", bound=Callable[..., Any])

FILE = click.Path(path_type=Path)


def _remember_game(context: click.Context, _: click.Parameter, spec: str | None) -> None:
    if spec is not None:
        context.meta["game"] = spec


game_option = click.option(
    "--game",
    metavar="MODULE|PATH",
    expose_value=False,
    callback=_remember_game,
    help="The game. Default: [tool.hoptick] in pyproject.toml, else the sample game.",
)
hero_option = click.option("--hero", metavar="NAME", help="Play as this hero.")
runtime_option = click.option(
    "--runtime",
    type=FILE,
    metavar="DIR",
    help="With --web: take Pyodide from this folder, and do not fetch it with npm.",
)
record_option = click.option(
    "--record", type=RECORDING, metavar="FILE", help="Save a recording of the run."
)


def current_game() -> Game:
    """The game that the running command acts on."""
    game = click.get_current_context().find_object(Game)  # A bundle supplies its own.
    if game is None:
        module, name = locate_current_game()
        game = getattr(module, name)
    return game


def locate_current_game() -> tuple[ModuleType, str]:
    """Return the game's module and its name there. Any error in importing is a `GameError`."""
    try:
        return locate_game(click.get_current_context().meta.get("game"))
    except Exception as error:
        from hoptick.crashes import explain

        raise GameError(explain(error)[0]) from None


class PipeClosedError(Exception):
    """The pipe that a command prints to was closed."""


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click would exit with status 1, which here means a failed run
            raise PipeClosedError from None


def _print_version(context: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        build = "compiled" if COMPILED else "uncompiled"
        click.echo(f"hoptick {version('hoptick')} ({build} physics)")
        context.exit()


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@game_option
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version and whether this is the compiled build, and exit.",
)
def hoptick() -> None:
    """Play, test and ship games whose behaviours are coroutines.

    LEVEL is a level's name or a level file.
    """


def check_runtime(runtime: Path | None, web: bool) -> None:
    if runtime is not None and not web:
        raise GameError("--runtime is Python for browsers, so it goes with --web")
