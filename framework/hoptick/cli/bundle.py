"""`hoptick bundle`: a folder, or on macOS an app, that players run with no Python."""

import functools
import importlib.util
import json
import os
import py_compile
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import click

from hoptick.cli.bundle_files import MARK, Contents, choose, files_of_level
from hoptick.cli.bundled import TRIAL_VARIABLE
from hoptick.cli.group import FILE, game_option, hoptick, the_games_home
from hoptick.errors import GameError
from hoptick.files import plain_name, retry
from hoptick.storage.naming import FOLDER_VARIABLE, folder_name, is_untitled
from hoptick.world import Game

_INNER = "_internal"
_TOOLS = (
    "PyInstaller",
    "hypothesis",
    "mypy",
    "pytest",
    "_pytest",
    "hoptick.testing",
    "hoptick.devtools",
)
_LONGEST_NAME = 60
_MAX_LEFT_OUT_LISTED = 20

_LAUNCHER = """\
import os, sys
from hoptick.cli.bundled import run_bundled

if {root!a} != ".":
    sys.path.insert(0, os.path.normpath(os.path.join(sys._MEIPASS, {root!a})))
run_bundled(*{arguments!a})
"""
_SPEC = """\
found = Analysis(
    ["hoptick_launcher.py"], pathex={paths!a}, hiddenimports={modules!a}, excludes={excludes!a}
)
archive = PYZ([each for each in found.pure if each[0] not in {loose!a}])
program = EXE(archive, found.scripts, exclude_binaries=True, name={program!a}, **{options!a})
folder = COLLECT(program, found.binaries, found.datas, {data!a}, name="game")
"""
_APP_SPEC = "BUNDLE(folder, name={app!a}, bundle_identifier={identifier!a}, info_plist={info!a})\n"


@dataclass(frozen=True)
class Target:
    """The shape of a bundle on one platform."""

    name: str
    platform: str

    @property
    def is_app(self) -> bool:
        return self.platform == "darwin"

    @property
    def folder(self) -> str:
        return f"{self.name}.app" if self.is_app else self.name

    @property
    def program(self) -> str:
        """The program's path within the folder."""
        if self.is_app:
            return f"Contents/MacOS/{self.name}"
        return f"{self.name}.exe" if self.platform == "win32" else self.name

    @property
    def mark(self) -> str:
        return f"Contents/Resources/{MARK}" if self.is_app else f"{_INNER}/{MARK}"

    @property
    def parts(self) -> dict[str, str]:
        """What a build replaces in the folder, each with its path in what PyInstaller writes.

        The program gets its name last, since PyInstaller's own folders could collide with it.
        """
        if self.is_app:
            return {"Contents": f"{self.folder}/Contents"}
        suffix = self.program.removeprefix(self.name)
        return {_INNER: f"game/{_INNER}", self.program: f"game/game{suffix}"}


@hoptick.command()
@click.option(
    "--out",
    type=FILE,
    default="dist",
    show_default=True,
    metavar="DIR",
    help="Where to put the game's folder.",
)
@click.option("--include", multiple=True, metavar="GLOB", help="Pack these files or folders too.")
@click.option("--list", "only_list", is_flag=True, help="Print what would be packed, and stop.")
@game_option
def bundle(out: Path, include: tuple[str, ...], only_list: bool) -> None:
    """Build a folder that runs with no Python, on systems like this one."""
    module, attribute = the_games_home()
    game: Game = getattr(module, attribute)
    if only_list:
        _print_list(choose(game, module, include))
        return
    if importlib.util.find_spec("PyInstaller") is None:
        raise GameError("bundling needs PyInstaller: pip install pyinstaller")
    importlib.import_module("hoptick.backend")  # refuses a pygame that is not pygame-ce
    target = Target(program_name(game, module), sys.platform)
    folder = out / target.folder
    try:
        ours = (folder / target.mark).is_file()
        if not ours and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise GameError(f"{folder}: is there already and is no bundle; choose another --out")
        _print_list(contents := choose(game, module, include))
        title = target.name if game.title == Game.title else game.title
        arguments = [module.__name__, attribute, title, folder_name(game)]
        if is_untitled(game):
            click.echo(f"The game has no title, so players' saves go under {arguments[-1]}.")
        out.mkdir(parents=True, exist_ok=True)
        # It is built and tried far from the source, where it cannot find the source's files.
        with tempfile.TemporaryDirectory(prefix="hoptick-") as name:
            work = Path(name)
            write_recipe(work, target, contents, arguments, title)
            _build(work, out / f"{target.name}.log")
            built = work / "trial" / target.folder
            built.mkdir(parents=True)
            for part, made in target.parts.items():
                retry(functools.partial((work / "dist" / made).rename, built / part))
            _try_out(built / target.program, game, contents, work)
            install(built, folder)
    except OSError as error:
        raise GameError(f"{error.filename or out}: cannot bundle: {error.strerror}") from None
    start = folder if target.is_app else folder / target.program
    click.echo(f"Give players the whole of {folder}. They start:\n{start}")


def program_name(game: Game, module: ModuleType) -> str:
    """The game's title, or else its module's name, in letters that any file system takes."""
    for text in game.title if game.title != Game.title else "", module.__name__:
        if words := re.findall(r"[^\W_]+", text.lower().replace("'", "")):
            return "-".join(words)[:_LONGEST_NAME]
    return "game"


def write_recipe(
    work: Path, target: Target, contents: Contents, arguments: list[str], title: str
) -> None:
    """Write the script that starts the bundle, and the spec file that PyInstaller follows."""
    (work / MARK).write_text("1\n")
    launcher = _LAUNCHER.format(root=contents.root_place, arguments=arguments)
    (work / "hoptick_launcher.py").write_text(launcher)
    files = {**contents.files, MARK: work / MARK}
    # In PyInstaller's archive, a module's `__file__` is at the top of the bundle, with no room
    # above it. So a game that uses files from above its folder has its modules as files instead.
    loose = {} if contents.root_place == "." else contents.modules
    for number, path in enumerate(loose.values()):
        name = path.relative_to(contents.root).as_posix()
        compiled = files[f"{contents.root_place}/{name}c"] = work / f"{number}.pyc"
        py_compile.compile(str(path), str(compiled), name, doraise=True)
    options = {
        "win32": {"hide_console": "hide-early"},  # It has output only when run from a console.
        "darwin": {"console": False},  # Otherwise the app has no Dock icon and gets no keys.
    }
    spec = _SPEC.format(
        paths=[str(contents.root)],
        modules=sorted(contents.modules),
        excludes=_TOOLS,
        loose=sorted(_with_parents(list(loose))),
        program=target.name if target.is_app else "game",
        options=options.get(target.platform, {}),
        data=[(name, str(path), "DATA") for name, path in files.items()],
    )
    if target.is_app:
        spec += _APP_SPEC.format(
            app=target.folder,
            identifier=f"hoptick.{plain_name(target.name).replace('_', '-') or 'game'}",
            info={"CFBundleName": title, "CFBundleDisplayName": title},
        )
    (work / "game.spec").write_text(spec)


def install(built: Path, folder: Path) -> None:
    """Move a new bundle over the last one, which stays whole if that fails. Other files stay."""
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".bundling-", dir=folder.absolute().parent) as name:
        new, old = Path(shutil.move(built, Path(name, "new"))), Path(name, "old")
        old.mkdir()
        parts = sorted(path.name for path in new.iterdir())
        moves = [(folder / part, old / part) for part in parts if (folder / part).exists()]
        moves += [(new / part, folder / part) for part in parts]
        for done, (source, place) in enumerate(moves):
            try:
                retry(functools.partial(source.rename, place))
            except OSError:
                for back, moved in reversed(moves[:done]):
                    moved.rename(back)
                raise


def _with_parents(modules: list[str]) -> set[str]:
    """A package with no `__init__.py` has no file, but PyInstaller lists it."""
    return {name.rsplit(".", up)[0] for name in modules for up in range(name.count(".") + 1)}


def _print_list(contents: Contents) -> None:
    click.echo("Packing these files, and the libraries that the code imports:")
    for path in *sorted(contents.modules.values()), *contents.files.values():
        click.echo(f"  {_shown(path, contents.root)}")
    if left_out := contents.left_out:
        click.echo("Leaving out these, as the game does not name them (--include adds one):")
        for path in left_out[:_MAX_LEFT_OUT_LISTED]:
            click.echo(f"  {_shown(path, contents.root)}")
        if len(left_out) > _MAX_LEFT_OUT_LISTED:
            click.echo("  and more")


def _shown(path: Path, root: Path) -> str:
    return click.format_filename(path.relative_to(root) if path.is_relative_to(root) else path)


def _build(work: Path, log: Path) -> None:
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "game.spec"]
    done = subprocess.run(command, cwd=work, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        log.write_bytes(done.stdout)
        raise GameError(f"{log}: PyInstaller failed: {_last_line(done.stdout)}")


def _try_out(program: Path, game: Game, contents: Contents, work: Path) -> None:
    """Have the bundle run each of its levels for a tick: missing files and modules show there."""
    originals = [str(path) for path in contents.files.values()]
    needs = {name: [path.name for path in files_of_level(game, name)] for name in game.named_levels}
    (trial := work / "trial.json").write_text(json.dumps({"originals": originals, "needs": needs}))
    (empty := work / "empty").mkdir()
    variables = os.environ | {TRIAL_VARIABLE: str(trial), FOLDER_VARIABLE: str(empty)}
    done = subprocess.run([program], cwd=empty, env=variables, capture_output=True)
    if done.returncode:
        progress = empty / "level.txt"
        what = f"the level {progress.read_text('utf-8')!r}" if progress.exists() else "the game"
        cause = _last_line(done.stderr).removeprefix("hoptick: ")
        hint = "; --include adds a file" if re.search("unknown asset|o such file", cause) else ""
        raise GameError(f"{what} does not run in the new bundle: {cause}{hint}")


def _last_line(output: bytes) -> str:
    lines = output.decode(errors="replace").splitlines()
    return next((line for line in reversed(lines) if line.strip() and line[:4] != "[PYI"), "")
