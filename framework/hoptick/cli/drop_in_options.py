"""Options such as `--solid`, which say what the layers of a Tiled or LDtk map mean."""

from dataclasses import fields, replace

import click

from hoptick.cli.group import F
from hoptick.errors import GameError
from hoptick.world import DropIn, Game, Level


def drop_in_options(command: F) -> F:
    """Give a command one option for each field of `DropIn`."""
    for field in reversed(fields(DropIn)):
        kind = field.name.replace("_", "-")
        command = click.option(
            f"--{kind}",
            multiple=True,
            metavar="NAME",
            help=f"In a Tiled or LDtk file: a layer, value or class to take as {kind}.",
        )(command)
    return command


def with_drop_in(
    game: Game, name: str | None, choices: dict[str, tuple[str, ...]]
) -> str | Level | None:
    """Return the level to open, with the values of those options applied to it."""
    if not any(choices.values()):
        return name
    level = game.level(name)[1]
    if level.drop_in is None:
        option = next(kind for kind, names in choices.items() if names).replace("_", "-")
        raise GameError(f"--{option} is for a Tiled or LDtk file; other levels have a legend")
    return replace(level, drop_in=DropIn(**choices))
