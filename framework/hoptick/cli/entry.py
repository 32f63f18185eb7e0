"""The entry point: however a command ends, it is with a clear line and the right status."""

import io
import os
import sys

import click

from hoptick.cli.group import ReaderGoneError, hoptick
from hoptick.errors import GameError
from hoptick.launch import exits


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a level's title may not fit the terminal
        sys.stdout.reconfigure(errors="backslashreplace")
    with exits():
        try:
            hoptick(sys.argv[1:] or ["--help"], prog_name="hoptick", standalone_mode=False)
            _flush()
        except click.ClickException as error:
            raise GameError(error.format_message()) from None
        except click.Abort:
            raise KeyboardInterrupt from None
        except (ReaderGoneError, BrokenPipeError):  # `head`, say, has seen enough
            _drop_output()
        except OSError as error:
            from hoptick.crashes import explain

            try:
                _flush()
            except OSError:
                _drop_output()
            raise GameError(explain(error)[0]) from None


def _flush() -> None:
    print(end="", flush=True)  # unlike sys.stdout.flush, it copes with there being no stdout


def _drop_output() -> None:
    """Or Python would try it again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
