"""`hoptick bundle`: a folder that players run with no Python."""

import importlib.util
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import ModuleType

import click

from hoptick.cli.cargo import MARK, cargo, import_root, submodules
from hoptick.cli.entry import main
from hoptick.cli.group import FILE, game_option, hoptick, the_games_home
from hoptick.errors import GameError
from hoptick.world import Game

PLAYERS_COMMANDS = ("play", "levels", "simulate", "replay", "demo")
_INNER = "_internal"
_TOOLS = ("PyInstaller", "hypothesis", "mypy", "pytest", "_pytest", "hoptick.testing")
_LONGEST_NAME = 60

_LAUNCHER = """\
from hoptick.cli.bundle import run_bundled
from hoptick.project import import_game

run_bundled(getattr(import_game({module!a}), {attribute!a}))
"""
_SPEC = """\
found = Analysis(
    ["hoptick_launcher.py"], pathex={paths!a}, hiddenimports={modules!a}, excludes={excludes!a}
)
program = EXE(PYZ(found.pure), found.scripts, exclude_binaries=True, name="game", **{options!a})
COLLECT(program, found.binaries, found.datas, {data!a}, name="game")
"""


@hoptick.command()
@click.option(
    "--out",
    type=FILE,
    default="dist",
    show_default=True,
    metavar="DIR",
    help="Where to put the game's folder.",
)
@game_option
def bundle(out: Path) -> None:
    """Build a folder that runs with no Python, on systems like this one."""
    module, attribute = the_games_home()
    game: Game = getattr(module, attribute)
    if importlib.util.find_spec("PyInstaller") is None:
        raise GameError("bundling needs PyInstaller: pip install pyinstaller")
    importlib.import_module("hoptick.backend")  # refuses a pygame that is not pygame-ce
    name = program_name(game, module)
    folder, suffix = out / name, ".exe" if sys.platform == "win32" else ""
    program = folder / f"{name}{suffix}"
    try:
        ours = (folder / _INNER / MARK).is_file()
        if not ours and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise GameError(f"{folder}: is there already and is no bundle; choose another --out")
        files = cargo(game, module)
        out.mkdir(parents=True, exist_ok=True)
        click.echo(f"Bundling {module.__name__} and {len(files)} other files...")
        # Built beside its place, so that a failure leaves the last bundle whole.
        with tempfile.TemporaryDirectory(prefix=".bundling-", dir=out.absolute()) as work:
            built = _build(module, attribute, files, Path(work), out / f"{name}.log")
            _try_out(built / f"game{suffix}", game, Path(work))
            folder.mkdir(exist_ok=True)
            if ours:
                shutil.move(folder / _INNER, Path(work, "last"))
            shutil.move(built / _INNER, folder / _INNER)
            (built / f"game{suffix}").replace(program)
    except OSError as error:
        raise GameError(f"{error.filename or out}: cannot bundle: {error.strerror}") from None
    click.echo(f"Give players the whole of {folder}. They start:\n{program}")


def run_bundled(game: Game) -> None:
    """What a bundle does: play, or run one of the commands that make sense without the source."""
    for name in [name for name in hoptick.commands if name not in PLAYERS_COMMANDS]:
        del hoptick.commands[name]
    for command in hoptick, *hoptick.commands.values():
        command.params = [each for each in command.params if each.name not in ("game", "version")]
        for each in command.params:
            if isinstance(each, click.Option) and each.name == "watch":
                each.hidden = True
    hoptick.context_settings["obj"] = game
    sys.argv[1:] = sys.argv[1:] or ["play"]
    main()


def program_name(game: Game, module: ModuleType) -> str:
    """The game's title, or else its module's name, in letters that any file system takes."""
    for text in game.title if game.title != Game.title else "", module.__name__:
        if words := re.findall(r"[^\W_]+", text.lower().replace("'", "")):
            return "-".join(words)[:_LONGEST_NAME]
    return "game"


def _build(
    module: ModuleType, attribute: str, files: dict[str, Path], work: Path, log: Path
) -> Path:
    (work / MARK).write_text("1\n")
    launcher = _LAUNCHER.format(module=module.__name__, attribute=attribute)
    (work / "hoptick_launcher.py").write_text(launcher)
    spec = _SPEC.format(
        paths=[str(import_root(module))],
        modules=submodules(module),
        excludes=_TOOLS,
        # On Windows: no console after a double click, but output when run from one.
        options={"hide_console": "hide-early"} if sys.platform == "win32" else {},
        data=[(name, str(path), "DATA") for name, path in {**files, MARK: work / MARK}.items()],
    )
    (work / "game.spec").write_text(spec)
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "game.spec"]
    done = subprocess.run(command, cwd=work, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        log.write_bytes(done.stdout)
        raise GameError(f"{log}: PyInstaller failed: {_last_line(done.stdout)}")
    return work / "dist" / "game"


def _try_out(program: Path, game: Game, work: Path) -> None:
    """Draw the first level from another folder: most missing files and modules show there."""
    arguments = ["levels"]
    if game.named_levels:
        arguments = ["simulate", "--ticks=1", "--png=first.png", "--", game.level()[0]]
    done = subprocess.run([program, *arguments], cwd=work, capture_output=True)
    if done.returncode:
        raise GameError(f"the bundle was built but does not run: {_last_line(done.stderr)}")


def _last_line(output: bytes) -> str:
    lines = output.decode(errors="replace").splitlines()
    return next((line for line in reversed(lines) if line.strip() and line[:4] != "[PYI"), "")
