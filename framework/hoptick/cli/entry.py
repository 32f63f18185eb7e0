"""The entry point of the `hoptick` command, which turns errors into messages and statuses."""

import io
import os
import sys

import click

from hoptick.cli.group import PipeClosedError, hoptick
from hoptick.errors import GameError
from hoptick.launch import exits


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # The terminal may lack a title's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    with exits():
        try:
            hoptick(sys.argv[1:] or ["--help"], prog_name="hoptick", standalone_mode=False)
            _flush()
        except click.ClickException as error:
            raise GameError(error.format_message()) from None
        except click.Abort:
            raise KeyboardInterrupt from None
        except (PipeClosedError, BrokenPipeError):  # A reader such as `head` has exited.
            _drop_output()
        except OSError as error:
            from hoptick.crashes import explain

            try:
                _flush()
            except OSError:
                _drop_output()
            raise GameError(explain(error)[0]) from None


def _flush() -> None:
    print(end="", flush=True)  # Unlike sys.stdout.flush, this works when stdout is None.


def _drop_output() -> None:
    """Discard unwritten output, or Python would try to write it at exit and print an error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
