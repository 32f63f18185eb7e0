"""The options that say what is what in someone else's map."""

from dataclasses import fields, replace

import click

from hoptick.cli.group import F
from hoptick.errors import GameError
from hoptick.world import Game, Level
from hoptick.world.drop_in import DropIn


def terrain_options(command: F) -> F:
    for field in reversed(fields(DropIn)):
        kind = field.name.replace("_", "-")
        command = click.option(
            f"--{kind}",
            multiple=True,
            metavar="NAME",
            help=f"In a Tiled or LDtk file: a layer, value or class to take as {kind}.",
        )(command)
    return command


def with_terrain(
    game: Game, name: str | None, choices: dict[str, tuple[str, ...]]
) -> str | Level | None:
    """The level that a command should open."""
    if not any(choices.values()):
        return name
    level = game.level(name)[1]
    if level.drop_in is None:
        option = next(kind for kind, names in choices.items() if names).replace("_", "-")
        raise GameError(f"--{option} is for a Tiled or LDtk file; other levels have a legend")
    return replace(level, drop_in=DropIn(**choices))
