"""The `hoptick` command."""

from hoptick.cli import bundle, check, commands, map, new  # noqa: F401
from hoptick.cli.entry import main

__all__ = ["main"]
