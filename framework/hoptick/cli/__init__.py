"""The `hoptick` command."""

from hoptick.cli import check  # noqa: F401
from hoptick.cli.commands import main

__all__ = ["main"]
