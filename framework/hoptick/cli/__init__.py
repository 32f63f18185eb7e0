"""The `hoptick` command."""

# Importing a module of commands adds them to the group.
from hoptick.cli import check, commands, map, new, solve  # noqa: F401
from hoptick.cli.bundling import command  # noqa: F401
from hoptick.cli.entry import main

__all__ = ["main"]
