"""Finds the game that the commands and the test kit act on."""

import importlib
import shlex
import subprocess
import sys
import tomllib
import weakref
from pathlib import Path
from types import ModuleType

from hoptick.errors import GameError
from hoptick.world import Game

SAMPLE_GAME = "hoptick_game"

_captured: list[list[Game]] = []
"""For each import in progress, the games that it has passed to `play`."""
_played = weakref.WeakSet[Game]()


def game_spec(folder: Path) -> str:
    """The game that the folder's pyproject.toml names, or else the sample game."""
    return _named_game(folder) or SAMPLE_GAME


def read_settings(folder: Path) -> dict[str, object] | None:
    """The `[tool.hoptick]` table of a folder's pyproject.toml, or None if there is none."""
    file = folder / "pyproject.toml"
    if not file.is_file():
        return None
    try:
        settings = tomllib.loads(file.read_text("utf-8-sig")).get("tool", {}).get("hoptick")
        return None if settings is None else dict(settings.items())
    except (OSError, ValueError, AttributeError) as error:
        raise GameError(f"{file}: cannot be read: {error}") from None


def _named_game(folder: Path) -> str | None:
    settings = read_settings(folder)
    if settings is None:
        return None
    spec = settings.get("game")
    if not isinstance(spec, str):
        file = folder / "pyproject.toml"
        raise GameError(f'{file}: [tool.hoptick] needs a line such as game = "my_game"')
    return spec


def find_game(spec: str | None = None, folder: Path | None = None) -> Game:
    """Import a game and return it.

    `spec` is a module, a file or a folder, followed by `:name` if that holds several games. By
    default it is the game that the pyproject.toml in `folder` names, or else the sample game.
    `folder` is the current one by default. Raises `GameError` if the game cannot be found.
    """
    game: Game = getattr(*locate_game(spec, folder))
    return game


def locate_game(spec: str | None = None, folder: Path | None = None) -> tuple[ModuleType, str]:
    """Like `find_game`, but return the game's module and the name of its variable there."""
    folder = folder or Path.cwd()
    if spec and (named := game_spec(folder / spec)) != SAMPLE_GAME:  # It is a project's folder.
        spec, folder = named, (folder / spec).resolve()
    spec = spec or game_spec(folder)
    where, _, name = spec.rpartition(":")
    if not where or not name.isidentifier():
        where, name = spec, ""
    module_name, path = where, None
    if where.lower().endswith(".py") or (folder / where / "__init__.py").is_file():
        path = (folder / where).resolve()
        if not path.exists():
            raise GameError(f"{where}: there is no such file")
        path = path.parent if path.name == "__init__.py" else path
        folder, module_name = path.parent, path.name.removesuffix(".py")
        if "." in module_name:
            raise GameError(f"{where}: Python cannot import this name; give it one like my_game.py")
    if spec != SAMPLE_GAME:
        roots = [str(each) for each in (folder, folder / "src") if each.is_dir()]
        sys.path[:0] = [root for root in roots if root not in sys.path]
    try:
        module = import_game(module_name)
    except (ModuleNotFoundError, TypeError) as error:
        missing = getattr(error, "name", None)
        if module_name.startswith(".") or f"{module_name}.".startswith(f"{missing}."):
            raise GameError(f"cannot find the game {spec!r}: it is no module or file") from None
        raise
    if path is not None and not Path(str(_file_of(module))).resolve().is_relative_to(path):
        raise GameError(f"{where}: there is another module called {module_name!r}; rename yours")
    games = {key: value for key, value in vars(module).items() if isinstance(value, Game)}
    if (name or "game") in games:
        return module, name or "game"
    if len(games) == 1 and not name:
        return module, games.popitem()[0]
    has = f"it has {', '.join(games)}" if games else "write `game = Game(...)` in it"
    raise GameError(f"{where}: has no Game called {name or 'game'!r}; {has}")


def import_game(module_name: str) -> ModuleType:
    """Import a module without opening a window, even if it is a script that calls `play`."""
    _captured.append([])
    try:
        module = importlib.import_module(module_name)
    finally:
        captured = _captured.pop()
    if captured and not any(value is captured[0] for value in vars(module).values()):
        vars(module).setdefault("game", captured[0])
    return module


def capture_imported_game(game: Game) -> bool:
    """Hand `game` to an `import_game` in progress, and return whether there is one."""
    if _captured:
        _captured[-1].append(game)
    else:
        _played.add(game)
    return bool(_captured)


def home_of(game: Game) -> tuple[ModuleType, str] | None:
    """Return the module that holds a game and the name of its variable, if they can be found.

    A game that the main script passes straight to `play` counts as its "game".
    """
    modules = [each for each in list(sys.modules.values()) if _file_of(each)]
    # A module is listed when its import ends, so the one that made the game precedes its users.
    modules.sort(key=lambda module: (module.__name__ == "__main__", module.__name__.count(".")))
    for module in modules:
        for name, value in vars(module).items():
            if value is game:
                return module, name
    script = sys.modules["__main__"]
    return (script, "game") if game in _played and script in modules else None


def spec_of(game: Game, folder: Path) -> str | None:
    """Return the `--game` value that finds this game from `folder`, or None if none is needed."""
    if (home := home_of(game)) is None:
        return None
    module, name = home
    where = module.__name__
    if where != SAMPLE_GAME and "." not in where:
        path = Path(str(module.__file__)).resolve()
        path = path.parent if path.stem == "__init__" else path
        here = folder.resolve()
        where = (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()
    suffix = "" if name == "game" else f":{name}"
    try:
        default_spec = game_spec(folder).removesuffix(":game")
    except GameError:
        default_spec = None
    return None if default_spec in (where + suffix, module.__name__ + suffix) else where + suffix


def project_of(game: Game, folder: Path) -> Path | None:
    """The project that `folder` lies in, if that is where this game is being made.

    A project is a folder with a pyproject.toml, which names a game or lies above this one's code.
    """
    home = home_of(game)
    code = Path(str(home[0].__file__)).resolve() if home else None
    for root in folder.resolve(), *folder.resolve().parents:
        if (root / "pyproject.toml").is_file():
            holds_code = code and code.is_relative_to(root) and "site-packages" not in code.parts
            return root if holds_code or _named_game(root) else None
    return None


def replay_command(recording: Path, game: Game, folder: Path, *options: str) -> str:
    """The command that replays a recording of `game` from `folder`, quoted for the shell."""
    spec = spec_of(game, folder)
    words = ["hoptick", "replay", str(recording), *options, *(["--game", spec] if spec else [])]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _file_of(module: object) -> object:
    """A module's `__file__`, read in a way that does not make a lazy module load."""
    return getattr(module, "__dict__", {}).get("__file__")
