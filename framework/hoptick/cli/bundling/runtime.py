"""The entry point of a bundled game: its commands, its crash reports and its trial run."""

import contextlib
import json
import os
import platform
import sys
import tempfile
import textwrap
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

import click

from hoptick.cli.bundling.search import files_of_level
from hoptick.cli.entry import main
from hoptick.cli.group import hoptick
from hoptick.errors import GameError
from hoptick.files import replace_file, unused_path
from hoptick.launch import INTERRUPTED, exits, on_stage
from hoptick.project import import_game
from hoptick.replay import DivergenceError, Playthrough, write_recording
from hoptick.scheduler import Stage
from hoptick.storage import naming, user_folder
from hoptick.world import Game

PLAYERS_COMMANDS = ("play", "levels", "simulate", "replay", "demo")
TRIAL_VARIABLE = "HOPTICK_BUNDLE_TRIAL"
"""Makes a bundle try its levels. It names a JSON file of the arguments for the trial."""
_BOX_COLUMNS, _BOX_LINES = 80, 8


def run_bundled(module: str, attribute: str, title: str, save_name: str) -> None:
    """Play, or run one of the commands that make sense without the source."""
    naming.bundled_name = save_name
    if trial := os.environ.get(TRIAL_VARIABLE):
        with exits():
            _try_levels(module, attribute, **json.loads(Path(trial).read_bytes()))
        return
    sys.argv[1:] = sys.argv[1:] or ["play"]
    with reporting_crashes(title, save_name, playing=sys.argv[1] == "play"):
        game = getattr(import_game(module), attribute)
        for name in [name for name in hoptick.commands if name not in PLAYERS_COMMANDS]:
            del hoptick.commands[name]
        for command in hoptick, *hoptick.commands.values():
            command.params = [p for p in command.params if p.name not in ("game", "version")]
            for each in command.params:
                if isinstance(each, click.Option) and each.name in ("watch", "web", "runtime"):
                    each.hidden = True
        hoptick.context_settings["obj"] = game
        main()


@contextlib.contextmanager
def reporting_crashes(title: str, save_name: str, *, playing: bool) -> Iterator[None]:
    """Write a crash file if the block fails, and if it was `playing`, show a message box too.

    A player who started the game with a double click has no console in which to read the error.
    """
    try:
        yield
    except SystemExit as ending:
        error = ending.__context__  # This is what `exits` has printed, if it ended the game.
        if ending.code not in (0, None, INTERRUPTED) and isinstance(error, Exception):
            mistyped = isinstance(error.__context__, click.ClickException)
            refused = isinstance(error, GameError | DivergenceError) and not playing
            if not (mistyped or refused):
                _report(error, title, save_name, playing)
        raise
    except Exception as error:
        traceback.print_exception(error)
        _report(error, title, save_name, playing)
        sys.exit(1)


def _report(error: Exception, title: str, save_name: str, playing: bool) -> None:
    heading = f"{title}, {time.ctime()}, {platform.platform()}, Python {platform.python_version()}"
    text = f"{heading}\n\n{''.join(traceback.format_exception(error))}"
    name, where = f"crash-{time.strftime('%Y%m%d-%H%M%S')}.txt", ""
    for folder in user_folder(save_name), None:  # None stands for the temporary folder.
        with contextlib.suppress(GameError, OSError):
            path = unused_path(Path(folder or tempfile.gettempdir(), name))
            replace_file(path, text.encode(errors="backslashreplace"))
            where = f"The details are in this file. Please send it to the game's author:\n{path}"
            print(where, file=sys.stderr)
            if recording := getattr(error, "recording", None):
                write_recording(recording, path.with_suffix(".json"))
            break
    if playing:
        cause = textwrap.fill(
            f"{type(error).__name__}: {error}", _BOX_COLUMNS, max_lines=_BOX_LINES
        )
        with contextlib.suppress(GameError, ImportError):  # It may be pygame that failed.
            from hoptick.backend.dialogs import show_error

            show_error(title, f"The game has stopped because of an error.\n\n{cause}\n\n{where}")


def _try_levels(
    module: str, attribute: str, originals: list[str], needs: dict[str, list[str]]
) -> None:
    """Load, step and draw each level, and fail if one uses a file that a player will not have.

    `originals` are the paths that the bundle's files were copied from. `needs` has the names of
    the files that each level was read from there.
    """
    from hoptick.app.export import save_picture

    home = Path(sys.executable).resolve().parents[1]
    sources, opened = set(originals), list[object]()

    def note_opened_file(event: str, arguments: tuple[object, ...]) -> None:
        if event == "open":
            opened.append(arguments[0])

    sys.addaudithook(note_opened_file)

    def check(paths: list[Path]) -> None:
        paths += [Path(each) for each in opened if isinstance(each, str) and each in sources]
        for path in paths:
            if not path.resolve().is_relative_to(home):
                raise GameError(
                    f"it uses {path}, which players will not have; name it by a path that is "
                    "relative to the map, or built from __file__"
                )

    async def work(stage: Stage) -> None:
        for name in game.named_levels:
            Path("level.txt").write_text(name, "utf-8")  # The builder names the one that fails.
            read = files_of_level(game, name)
            run = Playthrough(stage, game, name)
            with contextlib.closing(run.world) as world:
                run.step()
                save_picture(world, Path("trial.png"))
                found = [path for paths in game.library._found.values() for path in paths]
                check([*found, *read])
            if missed := set(needs.get(name, ())) - {path.name for path in read}:
                raise GameError(f"it no longer finds {min(missed)}; name it by a relative path")

    game: Game = getattr(import_game(module), attribute)
    check(list(game.library.folders))
    on_stage(work)
