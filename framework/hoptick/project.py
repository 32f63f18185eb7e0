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

_offers: list[list[Game]] = []  # for each import under way, the games that it tried to play
_played = weakref.WeakSet[Game]()


def game_spec(folder: Path) -> str:
    """The game named by `[tool.hoptick]` in the folder's pyproject.toml, else the sample game."""
    return _named_game(folder) or SAMPLE_GAME


def _named_game(folder: Path) -> str | None:
    file = folder / "pyproject.toml"
    if not file.is_file():
        return None
    try:
        tools = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("tool", {})
        if (settings := tools.get("hoptick")) is None:
            return None
        spec = settings.get("game")
    except (OSError, ValueError, AttributeError) as error:
        raise GameError(f"{file}: cannot be read: {error}") from None
    if not isinstance(spec, str):
        raise GameError(f'{file}: [tool.hoptick] needs a line such as game = "my_game"')
    return spec


def find_game(spec: str | None = None, folder: Path | None = None) -> Game:
    """Import a game by its module, file or folder, with `:name` if that holds several."""
    game: Game = getattr(*locate_game(spec, folder))
    return game


def locate_game(spec: str | None = None, folder: Path | None = None) -> tuple[ModuleType, str]:
    """The module that holds the game, and the game's name in it."""
    folder = folder or Path.cwd()
    if spec and (named := game_spec(folder / spec)) != SAMPLE_GAME:  # a project's folder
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
    """Import a module, which may be a script that ends in `play(...)`, and open no window."""
    _offers.append([])
    try:
        module = importlib.import_module(module_name)
    finally:
        offered = _offers.pop()
    if offered and not any(value is offered[0] for value in vars(module).values()):
        vars(module).setdefault("game", offered[0])
    return module


def capture_imported_game(game: Game) -> bool:
    """Whether the script that would play `game` is being imported for it. If so, it is taken."""
    if _offers:
        _offers[-1].append(game)
    else:
        _played.add(game)
    return bool(_offers)


def home_of(game: Game) -> tuple[ModuleType, str] | None:
    """The module that holds a game, and its name there. A script may give `play` one unnamed."""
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
    """What `--game` must be, in `folder`, to find this game. None if it need not be given."""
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
        usual = game_spec(folder).removesuffix(":game")
    except GameError:
        usual = None
    return None if usual in (where + suffix, module.__name__ + suffix) else where + suffix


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
    return getattr(module, "__dict__", {}).get("__file__")  # a lazy module must not wake
