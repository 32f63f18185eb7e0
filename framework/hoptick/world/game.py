"""The description of a game: its levels, heroes, legend and keys."""

from __future__ import annotations

import contextlib
import gc
import inspect
import sys
import textwrap
import zlib
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from hoptick.errors import GameError, MistakeError, unknown
from hoptick.input import Bindings
from hoptick.input.bindings import Keys
from hoptick.levels import SUFFIXES, Map, parse_text, read_map
from hoptick.scene import Assets
from hoptick.scheduler import Stage
from hoptick.scheduler.stalls import may_be_slow
from hoptick.world.core.entity import Entity
from hoptick.world.core.world import World
from hoptick.world.drop_in import DropIn
from hoptick.world.loading.build import build_classified
from hoptick.world.loading.classify import ClassifiedMap
from hoptick.world.loading.guessing import classify_by_guessing, make_playable, scale_of
from hoptick.world.loading.layers import set_background
from hoptick.world.loading.legend import DEFAULT_LEGEND, Legend, check_legend

Setup = Callable[[World], object]
"""A function that prepares a new world. A coroutine function runs on as a behaviour."""
HeroType = Callable[[], Entity]

_UNTITLED = "hoptick"


@dataclass(frozen=True)
class Level:
    """How to make one world."""

    source: str | Path | None = None
    """A text level, the name of a level file among the assets, a path, or None for code alone."""
    _: KW_ONLY
    part: str | None = None
    """Which level of an LDtk project. The default is its first."""
    hero: str | None = None
    """The default is the game's first."""
    setup: Setup | None = None
    legend: Legend = field(default_factory=dict)
    """Laid over the game's."""
    players: int = 1
    title: str = ""
    demo: str | Path | None = None
    """A recording that finishes it: the name of an asset, or a path."""
    drop_in: DropIn | None = None
    """Set for a map that was not made for this game, so that what it leaves unsaid is guessed."""

    def __post_init__(self) -> None:
        if not isinstance(self.source, str | Path | None):
            raise MistakeError(
                "a level is one string of rows, or the name of a file, not a "
                f'{type(self.source).__name__}: join a list of rows with "\\n".join(rows)'
            )
        if not (isinstance(self.players, int) and self.players >= 1):
            raise MistakeError(f"a Level's `players` is how many play, not {self.players!r}")
        if not isinstance(self.hero, str | None):
            raise MistakeError(
                f"a Level's `hero` is a name among the Game's `heroes`, not {self.hero!r}"
            )
        _check_function("a Level's `setup`", self.setup)
        check_legend(self.legend)

    @property
    def text(self) -> str | None:
        """The source, if it is a text level written in place."""
        return (
            self.source if isinstance(self.source, str) and not is_level_file(self.source) else None
        )


def _check_function(role: str, given: object) -> None:
    if given is not None and not callable(given):
        if inspect.iscoroutine(given):
            given.close()
        raise MistakeError(f"{role} is a function, with no brackets, not {given!r}")


def is_level_file(name: str) -> bool:
    return "\n" not in name and name.lower().endswith(SUFFIXES)


def _prepare(world: World, setup: Setup | None) -> None:
    if setup and inspect.iscoroutine(script := setup(world)):
        world.start(script)


def _callers_file(depth: int = 2) -> Path:
    frame = sys._getframe(depth)  # past this function and the dataclass's __init__
    return Path(frame.f_globals.get("__file__", "game.py")).absolute()


@contextlib.contextmanager
def _not_collecting() -> Iterator[None]:
    """Nearly all that loading makes stays alive, and searching it would take a third longer."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _callers_folder() -> Path:
    return _callers_file(3).parent


@dataclass(frozen=True, eq=False)
class Game:
    """All that the commands, the window and the test kit need to know of a game.

    The least is `Game(LEVEL, Hero)`: a text level and an entity class.
    """

    levels: Mapping[str, Level | str | Path] | Level | str | Path = field(default_factory=dict)
    heroes: Mapping[str, HeroType] | HeroType = field(default_factory=dict)
    legend: Legend = field(default_factory=dict)
    """Laid over the default: `#` wall, `=` one-way, slopes, `H` ladder, `A` spikes, `P` start."""
    _: KW_ONLY
    title: str = _UNTITLED
    keys: Keys | Sequence[Keys] = ()
    """Each action's keys and pad buttons, over the defaults; or a list, one for each player."""
    assets: Path | Sequence[Path] = field(default_factory=_callers_folder)
    """Where pictures, sounds and levels are looked up. The default is the calling file's folder."""
    font: str | None = None
    icon: str | None = None
    save_folder: str | None = None
    """The name of its folder among the user's data. The default is the title, if it has one."""
    guest: Callable[[float], HeroType] | None = None
    """Given a tile's size in px, the hero for a map that is not one of its levels."""
    setup: Setup | None = None
    """Runs for every level, before the level's own."""
    flow: Callable[[Any], Awaitable[object]] | None = None
    """A coroutine function, given the `App`, that runs the menus and chooses the levels."""
    rate: int = 60
    """Ticks a second."""
    _script: Path = field(default_factory=_callers_file, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.levels, Mapping | Level | str | Path):
            raise MistakeError(
                "a Game's first argument is a level, such as one string of rows, or a dict of "
                f"levels by name, not a {type(self.levels).__name__}. The hero comes second"
            )
        if not self.rate > 0:
            raise MistakeError(f"a Game's rate is its ticks a second, and cannot be {self.rate!r}")
        if isinstance(self.heroes, list | tuple):
            raise MistakeError('give several heroes by name: `{"knight": Knight, "elf": Elf}`')
        for hero in self.named_heroes.values():
            if not callable(hero):
                raise MistakeError(f"a hero is an entity class, with no brackets, not {hero!r}")
            if isinstance(hero, type) and not issubclass(hero, Entity):
                raise MistakeError(f"a hero is a subclass of Entity, and {hero.__name__} is not")
        _check_function("a Game's `setup`", self.setup)
        _check_function("a Game's `flow`", self.flow)
        Bindings(self.keys)  # so that a wrong key is reported at the game's own line
        check_legend(self.legend)

    @property
    def save_name(self) -> str:
        """Its `save_folder`, else its title, else a name made from its script's present path.

        `hoptick.storage.game_folder` gives the folder of its saves, even after the script moves.
        """
        if self.save_folder or self.title != _UNTITLED:
            return self.save_folder or self.title
        return f"hoptick-{self._script.stem}-{zlib.crc32(bytes(self._script.resolve())):08x}"

    @cached_property
    def library(self) -> Assets:
        return Assets(*([self.assets] if isinstance(self.assets, str | Path) else self.assets))

    @cached_property
    def actions(self) -> tuple[str, ...]:
        return Bindings(self.keys).actions

    @cached_property
    def named_levels(self) -> dict[str, Level]:
        given = self.levels if isinstance(self.levels, Mapping) else {"main": self.levels}
        return {k: each if isinstance(each, Level) else Level(each) for k, each in given.items()}

    @cached_property
    def named_heroes(self) -> dict[str, HeroType]:
        return dict(self.heroes) if isinstance(self.heroes, Mapping) else {"hero": self.heroes}

    def level(self, name: str | Path | Level | None = None) -> tuple[str, Level]:
        """Find a level by its name, its file (`world.ldtk#Cave`) or its text. None is the first."""
        if name is None:
            if not self.named_levels:
                raise GameError(f"the game {self.title!r} has no levels")
            return next(iter(self.named_levels.items()))
        if isinstance(name, Level):
            other = name.source.stem if isinstance(name.source, Path) else "level"
            return next((k for k, v in self.named_levels.items() if v is name), other), name
        if isinstance(name, str) and "\n" in name:
            return "level", Level(name)
        for known, level in self.named_levels.items():
            if known.casefold() == str(name).casefold():
                return known, level
        file, _, part = str(name).rpartition("#")
        if is_level_file(str(name)) or not is_level_file(file):
            file, part = str(name), ""
        if is_level_file(file) or Path(file).is_file():
            guesses = None if file.lower().endswith(".txt") else DropIn()
            return Path(file).stem, Level(Path(file), part=part or None, drop_in=guesses)
        raise unknown("level", name, self.named_levels)

    def hero(self, name: str | None) -> tuple[str, HeroType] | None:
        """Find a hero by name. None is the first, if there is one."""
        for known, hero in self.named_heroes.items():
            if name is None or known.casefold() == name.casefold():
                return known, hero
        if name is not None:
            raise unknown("hero", name, self.named_heroes)
        return None

    def file(self, name: str | Path) -> Path:
        return name if isinstance(name, Path) else self.library.path(name)

    @may_be_slow()
    @_not_collecting()
    def load(
        self,
        stage: Stage,
        level: str | Path | Level | None = None,
        hero: str | HeroType | None = None,
        seed: int = 0,
    ) -> World:
        """Make a level's world, ready for its first tick."""
        name, level = self.level(level)
        guest = self.guest if level.drop_in and not (hero or level.hero) else None
        if not callable(hero):
            found = self.hero(hero or level.hero)
            hero = found[1] if found else None
        survey = None
        if (data := self.read(name, level)) is not None:
            legend = self.legend_of(level, marks=data.format == "text")
            if level.drop_in:
                survey = classify_by_guessing(data, legend, level.drop_in)
            else:
                survey = ClassifiedMap(data, legend)
            hero = guest(scale_of(survey)) if guest else hero
        world = World(stage, self, seed)
        try:
            world.name, world.hero_type, world.players = name, hero, level.players
            if survey is not None:
                build_classified(world, survey)
                if level.drop_in:
                    world.notes = make_playable(world, survey)
            _prepare(world, self.setup)
            if data is not None:
                set_background(world, data)  # a level's own colour beats the game's usual one
            _prepare(world, level.setup)
            world.settle()
            lacks_a_hero = hero and world.hero is None and isinstance(level.source, Path)
            if lacks_a_hero and level not in self.named_levels.values():
                raise GameError(f"{level.source}: has no start for the hero; mark one with P")
        except BaseException:
            world.close()
            raise
        world._follow_hero()
        world.camera.cut()
        return world

    def legend_of(self, level: Level, *, marks: bool = True) -> Legend:
        """The level's legend over the game's, over the default `marks`."""
        return {**(DEFAULT_LEGEND if marks else {}), **self.legend, **level.legend}

    def read(self, name: str, level: Level) -> Map | None:
        """What a level's text or file holds. None if it is built in code."""
        if level.text is not None:
            return parse_text(textwrap.dedent(level.text), name)
        return None if level.source is None else read_map(self.file(level.source), level.part)


is_file = is_level_file
