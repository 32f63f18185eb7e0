"""`hoptick new`: creates a project with a small game to start from."""

import contextlib
import importlib.resources
import importlib.util
import json
import keyword
import shlex
import shutil
import string
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from hoptick.cli.group import FILE, hoptick
from hoptick.errors import GameError
from hoptick.files import slug

_TEMPLATES = Path(__file__).parent / "starter"
_FILES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "gitignore": ".gitignore",
    "game.py": "{module}/__init__.py",
    "hero.py": "{module}/hero.py",
    "things.py": "{module}/things.py",
    "level.txt": "{module}/assets/meadow.txt",
    "demo.json": "{module}/assets/meadow_demo.json",
    "test_game.py": "tests/test_game.py",
}
_SHARED_ART = (
    "fonts/round.ttf",
    "heroes/foundation/*.svg",
    "scenery/tree.svg",
    "sounds/coin.wav",
    "sounds/goal.wav",
    "things/coin_*.svg",
    "things/goal_*.svg",
)
_ART_BY_KIND = {
    "platformer": (
        "scenery/bush_1.svg",
        "scenery/cloud_[12].svg",
        "scenery/flower_1.svg",
        "scenery/hills_*.svg",
        "sounds/jump.wav",
        "terrain/grass.svg",
        "things/one_way.svg",
    ),
    "top-down": (
        "enemies/chaser_[12].svg",
        "sounds/dash.wav",
        "sounds/die.wav",
        "sounds/stomp.wav",
        "top_down/hedge.svg",
        "top_down/lawn.svg",
        "top_down/sword.svg",
    ),
}
_RESERVED_NAMES = frozenset({"build", "dist", "pytest", "tests", "venv", *sys.stdlib_module_names})


@hoptick.command()
@click.argument("folder", type=FILE, metavar="DIR")
@click.option(
    "--kind",
    type=click.Choice(list(_ART_BY_KIND), case_sensitive=False),
    default="platformer",
    show_default=True,
    help="The kind of game to start from.",
)
def new(folder: Path, kind: str) -> None:
    """Start a game in DIR, which must be new or empty.

    It may hold a virtual environment, and hidden folders such as .git.
    """
    try:
        title = "".join(filter(str.isprintable, folder.resolve().name))
        files = dict(_starter_files(title, kind))
        if folder.exists():
            _check_is_free(folder, {Path(name).parts[0].casefold() for name in files})
        _write(folder, files)
    except OSError as error:
        raise GameError(f"{folder}: cannot make a game here: {error.strerror}") from None
    place = str(folder.absolute() if str(folder).startswith("-") else folder)
    place = f'"{place}"' if sys.platform == "win32" else shlex.quote(place)
    click.echo("Made a game. Next:\n")
    if not folder.samefile("."):
        click.echo(f"  cd {click.format_filename(place)}")
    click.echo("  hoptick play")
    has_pytest = importlib.util.find_spec("pytest_trio")
    click.echo("  pytest" if has_pytest else "  pip install pytest pytest-trio\n  pytest")


def _check_is_free(folder: Path, needed_names: set[str]) -> None:
    """Refuse a folder that holds more than tools put there, or a name that the game needs."""
    if not folder.is_dir():
        raise GameError(f"{folder}: is a file; give a new or empty folder")
    for path in sorted(folder.iterdir()):
        is_hidden_folder = path.name.startswith(".") and path.is_dir()
        is_tools = is_hidden_folder or path.name == ".DS_Store" or (path / "pyvenv.cfg").is_file()
        if not is_tools or path.name.casefold() in needed_names:
            raise GameError(f"{folder}: holds {path.name!r} already; give a new or empty folder")


def module_name(title: str) -> str:
    """Make a package name from a title. It is importable, and shadows no other module."""
    name = slug(title, "my_game")
    if name[0].isdigit():
        name = f"game_{name}"
    while keyword.iskeyword(name) or name in _RESERVED_NAMES or _is_installed(name):
        name += "_game"
    return name


def own_requirement(direct_url: str | None) -> str | None:
    """Return a requirement for the installed hoptick, given the text of its direct_url.json.

    The bare name "hoptick" would install whatever a package index has under that name.
    """
    if direct_url is None:
        return None
    origin = json.loads(direct_url)
    url = origin["url"]
    if vcs := origin.get("vcs_info"):
        url = url.replace("file:///", "file://localhost/")  # older pips refuse one with no host
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if "subdirectory" in origin:
        url += f"#subdirectory={origin['subdirectory']}"
    return f"hoptick @ {url.replace(' ', '%20')}"


def _is_installed(name: str) -> bool:
    spec = importlib.util.find_spec(name)
    return spec is not None and spec.origin is not None  # A bare folder has no origin.


def _starter_files(title: str, kind: str) -> Iterator[tuple[str, bytes]]:
    from importlib.metadata import distribution

    module = module_name(title)
    requirement = own_requirement(distribution("hoptick").read_text("direct_url.json"))
    values = {
        "module": module,
        "title": title,
        "quoted_title": _quoted(title),
        "requirement": f"{_quoted(requirement)}," if requirement else '# "hoptick @ URL",',
    }
    for template, name in _FILES.items():
        # A kind's folder holds only the templates that differ from the platformer's.
        own = _TEMPLATES / kind.replace("-", "_") / f"{template}.in"
        source = own if own.exists() else _TEMPLATES / own.name
        text = string.Template(source.read_text(encoding="utf-8"))
        yield name.format(module=module), text.substitute(values).encode()
    art = Path(str(importlib.resources.files("hoptick_assets")))
    for pattern in (*_SHARED_ART, *_ART_BY_KIND[kind]):
        for path in art.glob(pattern):
            prefix = "hero_" if pattern.startswith("heroes/") else ""
            yield f"{module}/assets/{prefix}{path.name}", path.read_bytes()


def _quoted(text: str) -> str:
    """Quote printable text as a string literal that is valid in both Python and TOML."""
    return json.dumps(text, ensure_ascii=False)


def _write(folder: Path, files: dict[str, bytes]) -> None:
    try:
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
    except BaseException:  # Clean up, or the next attempt would find the folder not empty.
        for top in {folder / Path(name).parts[0] for name in files}:
            with contextlib.suppress(OSError):
                if top.is_dir():
                    shutil.rmtree(top)
                else:
                    top.unlink()
        raise
