"""Finds the game that the commands and the test kit act on."""

import importlib
import sys
import tomllib
from pathlib import Path

from hoptick.errors import GameError
from hoptick.world import Game

SAMPLE_GAME = "hoptick_game"


def game_spec(folder: Path) -> str:
    """The game named by `[tool.hoptick]` in the folder's pyproject.toml, else the sample game."""
    file = folder / "pyproject.toml"
    if not file.is_file():
        return SAMPLE_GAME
    try:
        settings = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("tool", {})
        spec = settings.get("hoptick", {"game": SAMPLE_GAME}).get("game")
    except (OSError, ValueError, AttributeError) as error:
        raise GameError(f"{file}: cannot be read: {error}") from None
    if not isinstance(spec, str):
        raise GameError(f'{file}: [tool.hoptick] needs a line such as game = "my_game"')
    return spec


def find_game(spec: str | None = None, folder: Path | None = None) -> Game:
    """Import a game given as `module` or `path/file.py`, with `:name` if it holds several."""
    folder = folder or Path.cwd()
    spec = spec or game_spec(folder)
    where, _, name = spec.rpartition(":")
    if not where or not name.isidentifier():
        where, name = spec, ""
    module_name = where
    if where.lower().endswith(".py") or (folder / where / "__init__.py").is_file():
        path = (folder / where).resolve()
        if not path.exists():
            raise GameError(f"{where}: there is no such file")
        folder, module_name = path.parent, path.stem
    if spec != SAMPLE_GAME:
        roots = [str(each) for each in (folder, folder / "src") if each.is_dir()]
        sys.path[:0] = [root for root in roots if root not in sys.path]
    try:
        module = importlib.import_module(module_name)
    except (ModuleNotFoundError, TypeError) as error:
        missing = getattr(error, "name", None)
        if module_name.startswith(".") or f"{module_name}.".startswith(f"{missing}."):
            raise GameError(f"cannot find the game {spec!r}: it is no module or file") from None
        raise
    games = {key: value for key, value in vars(module).items() if isinstance(value, Game)}
    if found := games.get(name or "game"):
        return found
    if len(games) == 1 and not name:
        return games.popitem()[1]
    has = f"it has {', '.join(games)}" if games else "write `game = Game(...)` in it"
    raise GameError(f"{where}: has no Game called {name or 'game'!r}; {has}")
