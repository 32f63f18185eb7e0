"""`hoptick bundle`: builds a folder, or on macOS an app, that runs without Python."""

import functools
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from types import ModuleType

import click

from hoptick.cli.bundling.contents import Contents, choose
from hoptick.cli.bundling.installing import check_replaceable, install
from hoptick.cli.bundling.recipe import INTERNAL_FOLDER, Target, write_recipe
from hoptick.cli.bundling.runtime import TRIAL_VARIABLE
from hoptick.cli.bundling.search import WEB_MARK, files_of_level
from hoptick.cli.bundling.trimming import strip
from hoptick.cli.group import (
    FILE,
    check_runtime,
    game_option,
    hoptick,
    locate_current_game,
    runtime_option,
)
from hoptick.errors import GameError
from hoptick.files import retry
from hoptick.storage.naming import FOLDER_VARIABLE, folder_name, is_untitled
from hoptick.world import Game

_MAX_NAME_LENGTH = 60
_MAX_LEFT_OUT_LISTED = 20


@hoptick.command(short_help="Build the game for players, on the desktop or in a browser.")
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
@click.option("--web", is_flag=True, help="Build a page that plays in a browser, and a zip of it.")
@runtime_option
@game_option
def bundle(
    out: Path, include: tuple[str, ...], only_list: bool, web: bool, runtime: Path | None
) -> None:
    """Build a folder that runs with no Python, on systems like this one or in a browser."""
    check_runtime(runtime, web)
    module, attribute = locate_current_game()
    if only_list:
        _print_list(choose(getattr(module, attribute), module, include))
        return
    try:
        if web:
            _bundle_for_web(module, attribute, out, include, runtime)
        else:
            _bundle_for_desktop(module, attribute, out, include)
    except OSError as error:
        raise GameError(f"{error.filename or out}: cannot bundle: {error.strerror}") from None


def _bundle_for_web(
    module: ModuleType, attribute: str, out: Path, include: tuple[str, ...], runtime: Path | None
) -> None:
    from hoptick.cli.bundling.web.site import build_site
    from hoptick.cli.bundling.web.writing import write_folder, write_zip

    game: Game = getattr(module, attribute)
    folder = out / f"{program_name(game, module)}-web"
    check_replaceable(folder, WEB_MARK)
    contents = choose(game, module, include)
    _print_list(contents)
    site = build_site(module, attribute, contents, runtime)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="hoptick-") as name:
        write_folder(site, built := Path(name, "site"))
        install(built, folder)
    write_zip(site, packed := folder.with_name(f"{folder.name}.zip"))
    size = f"{packed.stat().st_size / 1e6:.1f} MB"
    click.echo(f"Upload {packed} ({size}) to itch.io, or put this on any web server:\n{folder}")


def _bundle_for_desktop(
    module: ModuleType, attribute: str, out: Path, include: tuple[str, ...]
) -> None:
    game: Game = getattr(module, attribute)
    if importlib.util.find_spec("PyInstaller") is None:
        raise GameError("bundling needs PyInstaller: pip install pyinstaller")
    importlib.import_module("hoptick.backend")  # This fails unless pygame is pygame-ce.
    target = Target(program_name(game, module), sys.platform)
    folder = out / target.folder
    check_replaceable(folder, target.mark)
    contents = choose(game, module, include)
    _print_list(contents)
    title = target.name if game.title == Game.title else game.title
    arguments = [module.__name__, attribute, title, folder_name(game)]
    if is_untitled(game):
        click.echo(f"The game has no title, so players' saves go under {arguments[-1]}.")
    out.mkdir(parents=True, exist_ok=True)
    # Build and try it in a temporary folder, where it cannot fall back on the source's files.
    with tempfile.TemporaryDirectory(prefix="hoptick-") as name:
        work = Path(name)
        write_recipe(work, target, contents, arguments, title)
        _build(work, out / f"{target.name}.log")
        built = work / "trial" / target.folder
        built.mkdir(parents=True)
        for part, output in target.parts.items():
            retry(functools.partial((work / "dist" / output).rename, built / part))
        strip(built / INTERNAL_FOLDER)
        _run_trial(built / target.program, game, contents, work)
        install(built, folder)
    start = folder if target.is_app else folder / target.program
    click.echo(f"Give players the whole of {folder}. They start:\n{start}")


def program_name(game: Game, module: ModuleType) -> str:
    """The game's title, or else its module's name, in letters that any file system takes."""
    title = "" if game.title == Game.title else game.title
    for text in title, module.__name__:
        if words := re.findall(r"[^\W_]+", text.lower().replace("'", "")):
            return "-".join(words)[:_MAX_NAME_LENGTH]
    return "game"


def _print_list(contents: Contents) -> None:
    click.echo("Packing these files, and the libraries that the code imports:")
    for path in *sorted(contents.modules.values()), *contents.files.values():
        click.echo(f"  {_display_path(path, contents.root)}")
    if left_out := contents.left_out:
        click.echo("Leaving out these, as the game does not name them (--include adds one):")
        for path in left_out[:_MAX_LEFT_OUT_LISTED]:
            click.echo(f"  {_display_path(path, contents.root)}")
        if len(left_out) > _MAX_LEFT_OUT_LISTED:
            click.echo("  and more")


def _display_path(path: Path, root: Path) -> str:
    return click.format_filename(path.relative_to(root) if path.is_relative_to(root) else path)


def _build(work: Path, log: Path) -> None:
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "game.spec"]
    done = subprocess.run(command, cwd=work, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        log.write_bytes(done.stdout)
        raise GameError(f"{log}: PyInstaller failed: {_last_line(done.stdout)}")


def _run_trial(program: Path, game: Game, contents: Contents, work: Path) -> None:
    """Have the bundle run each of its levels for a tick: missing files and modules show there."""
    originals = [str(path) for path in contents.files.values()]
    needs = {name: [path.name for path in files_of_level(game, name)] for name in game.named_levels}
    trial, empty = work / "trial.json", work / "empty"
    trial.write_text(json.dumps({"originals": originals, "needs": needs}))
    empty.mkdir()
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
    lines = [line for line in lines if line.strip() and not line.startswith("[PYI")]
    return lines[-1] if lines else ""
