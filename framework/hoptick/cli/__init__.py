"""The `hoptick` command."""

from hoptick.cli.commands import main

__all__ = ["main"]
