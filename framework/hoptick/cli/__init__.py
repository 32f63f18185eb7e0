"""The `hoptick` command."""

from hoptick.cli import bundle, check, map, new  # noqa: F401
from hoptick.cli.commands import main

__all__ = ["main"]
