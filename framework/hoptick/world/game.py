"""The `Game` and `Level` classes, which describe a game and load its levels into worlds."""

from __future__ import annotations

import contextlib
import gc
import inspect
import logging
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
from hoptick.levels import SUFFIXES, Map, level_names, parse_text, read_map
from hoptick.levels.reading import find_level, list_levels
from hoptick.levels.rooms import TextRooms, check_text_rooms, list_text_rooms
from hoptick.scene import Assets
from hoptick.scheduler import Stage
from hoptick.scheduler.stalls import may_be_slow
from hoptick.world.core.carry import carry_from_data, check_carry_class, copy_carry
from hoptick.world.core.entity import Entity
from hoptick.world.core.world import World
from hoptick.world.drop_in import DropIn
from hoptick.world.loading.build import build_classified
from hoptick.world.loading.classify import ClassifiedMap
from hoptick.world.loading.guessing import classify_by_guessing
from hoptick.world.loading.layers import set_background
from hoptick.world.loading.legend import DEFAULT_LEGEND, Legend, check_legend
from hoptick.world.loading.playable import make_playable, scale_of
from hoptick.world.loading.room_maps import RoomMaps
from hoptick.world.loading.rooms import Rooms

Setup = Callable[[World], object]
"""A function that prepares a new world. A coroutine function runs on as a behaviour."""
HeroType = Callable[[], Entity]
"""An entity class, or a function that makes a hero."""

_UNTITLED = "hoptick"


@dataclass(frozen=True)
class Level:
    """The description of one level: its map, its hero and the code that prepares it.

        levels = {
            "meadow": Level("meadow.tmx", title="The Meadow"),
            "cave": Level("world.ldtk", part="Cave", players=2),
        }

    An argument of the wrong kind, or a mistake in the `legend`, raises `GameError`.
    """

    source: str | Path | None = None
    """The rows of a text level, the name of a level file among the assets, or a path.

    With None the world starts empty, and `setup` builds it.
    """
    _: KW_ONLY
    part: str | None = None
    """The name of a level inside an LDtk project, or of the room to start in.

    The default is the project's first level, or the room that has the start.
    """
    rooms: bool | TextRooms = False
    """With True, all the levels of an LDtk project are rooms that the hero moves between.

    A Tiled `.world` file always has rooms. For rooms of text, give no `source`, and a dict such as
    `{"hall": (0, 0, HALL), "cave": (20, 0, CAVE)}`, with each room's column and row in tiles.
    """
    hero: str | None = None
    """The name of one of the game's `heroes`. The default is the game's first hero."""
    setup: Setup | None = None
    """A function that is called with the new world. An `async` one runs on as a behaviour."""
    legend: Legend = field(default_factory=dict)
    """Entries that add to the game's legend, or replace its entries, for this level only."""
    players: int = 1
    """The number of people who can play the level at once."""
    top_down: bool | None = None
    """Whether this level is seen from above. The default is the game's `top_down`."""
    title: str = ""
    """The name that menus show for the level."""
    demo: str | Path | None = None
    """A recording that finishes the level, given as the name of an asset or as a path."""
    drop_in: DropIn | None = None
    """Set this for a map made for another game, to have its terrain and its start guessed."""
    waypoints: Sequence[object] = ()
    """What `hoptick solve` should reach on its way, in order. Play is not affected.

    Each is a point `(x, y)` in px, a room's name, an entity class to touch, a function of the world
    that must become true, or a pair of a place to head for and such a function.
    """
    progress: Callable[[World], float] | None = None
    """A function that scores a world. `hoptick solve` plays on from the highest scores."""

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
        _check_function("a Level's `progress`", self.progress)
        if not isinstance(self.waypoints, list | tuple):
            raise MistakeError(f"a Level's `waypoints` is a list, not {self.waypoints!r}")
        check_legend(self.legend)
        if self.rooms is not False and not (self.rooms is True and self.source and not self.text):
            check_text_rooms(self.rooms, self.source)

    @property
    def _has_rooms(self) -> bool:
        return bool(self.rooms) or str(self.source).lower().endswith(".world")

    @property
    def text(self) -> str | None:
        """The `source` if it is the rows of a text level, or None if it is a file or is absent."""
        if isinstance(self.source, str) and not is_level_file(self.source):
            return self.source
        return None


def _check_function(role: str, given: object) -> None:
    if given is not None and not callable(given):
        if inspect.iscoroutine(given):
            given.close()
        raise MistakeError(f"{role} is a function, with no brackets, not {given!r}")


def is_level_file(name: str) -> bool:
    """Return whether a string names a level file, as opposed to a level or its rows."""
    return "\n" not in name and name.lower().endswith(SUFFIXES)


def _has_several_levels(file: Path) -> bool:
    with contextlib.suppress(GameError):  # Loading it will say what is wrong.
        return file.suffix.lower() in (".ldtk", ".json") and len(level_names(file)) > 1
    return False


def _run_setup(world: World, setup: Setup | None) -> None:
    if setup and inspect.iscoroutine(script := setup(world)):
        world.start(script)


def _callers_file(depth: int = 2) -> Path:
    frame = sys._getframe(depth)  # Skip this function and the dataclass's `__init__`.
    return Path(frame.f_globals.get("__file__", "game.py")).absolute()


def _callers_folder() -> Path:
    return _callers_file(depth=3).parent


@contextlib.contextmanager
def _garbage_collector_paused() -> Iterator[None]:
    """Almost nothing that loading creates is garbage, and scanning it adds a third to the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@dataclass(frozen=True, eq=False)
class Game:
    """The description of a whole game, which the window, the commands and the tests all use.

    The smallest game is a text level and an entity class:

        class Hero(Entity):
            body = Body(24, 32)

        LEVEL = '''
        ..P.....
        ########
        '''
        game = Game(LEVEL, Hero)

    A `Game` never changes, and holds no state of play: `load` makes a `World` for that. An
    argument of the wrong kind, an unknown key or a mistake in the `legend` raises `GameError`.
    """

    levels: Mapping[str, Level | str | Path] | Level | str | Path = field(default_factory=dict)
    """One level, or a dict of levels by name in the order of play.

    Each is a `Level`, or just its source: rows of text, the name of a level file, or a path.
    """
    heroes: Mapping[str, HeroType] | HeroType = field(default_factory=dict)
    """The hero's entity class, or a dict of such classes by name. The first is the default."""
    legend: Legend = field(default_factory=dict)
    """What each mark of a text level, or each name in an editor's map, stands for.

    It adds to the default marks: `#` is a wall, `=` a one-way platform, the two slashes are
    slopes, `H` is a ladder, `A` is spikes and `P` is the player's start.
    """
    _: KW_ONLY
    title: str = _UNTITLED
    """The game's name, which the window and the menus show."""
    keys: Keys | Sequence[Keys] = ()
    """The keys and pad buttons of each action, which add to the defaults or replace them.

    Give a list of such dicts to set them for each player.
    """
    assets: Path | Sequence[Path] = field(default_factory=_callers_folder)
    """The folder or folders that hold pictures, sounds and levels.

    The default is the folder of the file that makes the `Game`.
    """
    font: str | None = None
    """The name of a font among the assets, to use for text in place of the built-in font."""
    icon: str | None = None
    """The name of a picture among the assets, to use as the window's icon."""
    save_folder: str | None = None
    """The name of the game's folder among the user's data. The default is the `title`."""
    guest: Callable[[float], HeroType] | None = None
    """Chooses the hero for a map made for another game, given that map's tile size in pixels."""
    setup: Setup | None = None
    """A function that is called with every new world, before the level's own `setup`."""
    flow: Callable[[Any], Awaitable[object]] | None = None
    """A coroutine function that is given the `App`, and runs the menus and chooses the levels."""
    carry: type | None = None
    """A dataclass for what is carried from level to level, which each has as `world.carry`.

    As in a save, every field needs a default and a type that can be stored.
    """
    top_down: bool = False
    """Whether the levels are seen from above.

    Every body's `gravity` is then set to 0 as it is spawned, there is no death line, slopes are
    slanted walls, and `scene.y_sort` is on.
    """
    rate: int = 60
    """The number of ticks in a second."""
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
        if self.carry is not None:
            check_carry_class(self.carry)
        Bindings(self.keys)  # This reports a wrong key at the line that makes the game.
        check_legend(self.legend)

    @property
    def save_name(self) -> str:
        """The name under which the game's saves are kept.

        It is the `save_folder`, or else the `title`, or else a name made from the present path of
        the game's script. `hoptick.storage.game_folder` finds the saves even after that moves.
        """
        if self.save_folder or self.title != _UNTITLED:
            return self.save_folder or self.title
        return f"hoptick-{self._script.stem}-{zlib.crc32(bytes(self._script.resolve())):08x}"

    @cached_property
    def library(self) -> Assets:
        """The `Assets` object that finds files by name in the `assets` folders."""
        if isinstance(self.assets, str | Path):
            return Assets(self.assets)
        return Assets(*self.assets)

    @cached_property
    def actions(self) -> tuple[str, ...]:
        """The names of all input actions: the default ones and those in `keys`."""
        return Bindings(self.keys).actions

    @cached_property
    def named_levels(self) -> dict[str, Level]:
        """The `levels` as a dict of `Level` objects. A single level is named "main"."""
        given = self.levels if isinstance(self.levels, Mapping) else {"main": self.levels}
        return {k: each if isinstance(each, Level) else Level(each) for k, each in given.items()}

    @cached_property
    def named_heroes(self) -> dict[str, HeroType]:
        """The `heroes` as a dict. A single hero is named "hero"."""
        return dict(self.heroes) if isinstance(self.heroes, Mapping) else {"hero": self.heroes}

    def level(self, name: str | Path | Level | None = None) -> tuple[str, Level]:
        """Find a level, and return its name and its `Level`.

        `name` is the name of one of the game's levels in any letter case, the path of a level file
        such as `world.ldtk#Cave`, the rows of a text level, or a `Level`. None means the first
        level. If nothing matches, this raises `GameError`.
        """
        if name is None:
            if not self.named_levels:
                raise GameError(f"the game {self.title!r} has no levels")
            return next(iter(self.named_levels.items()))
        if isinstance(name, Level):
            for known, level in self.named_levels.items():
                if level is name:
                    return known, level
            return name.source.stem if isinstance(name.source, Path) else "level", name
        if isinstance(name, str) and "\n" in name:
            return "level", Level(name)
        for known, level in self.named_levels.items():
            if known.casefold() == str(name).casefold():
                return known, level
        file, _, part = str(name).rpartition("#")
        if is_level_file(str(name)) or not is_level_file(file):
            file, part = str(name), ""
        if file.lower().endswith(".py"):
            raise GameError(
                f"{file}: is a script, not a level; in a command, write `--game {file}`"
            )
        if is_level_file(file) or Path(file).is_file():
            drop_in = None if file.lower().endswith(".txt") else DropIn()
            rooms = _has_several_levels(path := Path(file))
            return path.stem, Level(path, part=part or None, rooms=rooms, drop_in=drop_in)
        raise unknown("level", name, self.named_levels)

    def hero(self, name: str | None) -> tuple[str, HeroType] | None:
        """Find a hero by name, and return its name and its class.

        None means the first hero, and gives None if the game has no heroes. An unknown name
        raises `GameError`.
        """
        for known, hero in self.named_heroes.items():
            if name is None or known.casefold() == name.casefold():
                return known, hero
        if name is not None:
            raise unknown("hero", name, self.named_heroes)
        return None

    def file(self, name: str | Path) -> Path:
        """Return the path of an asset, or raise `GameError`. A `Path` is returned as it is."""
        return name if isinstance(name, Path) else self.library.path(name)

    def read_carry(self, data: dict[str, Any]) -> Any:
        """Make an instance of the `carry` class from JSON values, such as `Recording.carry`.

        Missing fields get their defaults. Data that does not fit the class raises `GameError`.
        """
        return carry_from_data(self.carry, data)

    @may_be_slow()
    @_garbage_collector_paused()
    def load(
        self,
        stage: Stage,
        level: str | Path | Level | None = None,
        hero: str | HeroType | None = None,
        seed: int = 0,
        *,
        carry: object = None,
    ) -> World:
        """Build a level's world, and return it ready for its first tick.

        `level` is anything that the method `level` accepts. `hero` is a hero's name or class, and
        replaces the level's own. `seed` seeds `world.random`. The world gets a copy of `carry`.
        Close the world when it is done with.

        An unknown name, a faulty map or a carry that does not fit raises `GameError`.
        """
        carry = copy_carry(self.carry, carry)
        name, level = self.level(level)
        guest = self.guest if level.drop_in and not (hero or level.hero) else None
        if not callable(hero):
            found = self.hero(hero or level.hero)
            hero = found[1] if found else None
        rooms = self._room_maps(name, level, hero) if level._has_rooms else None
        classified = rooms.home if rooms else self._classify(name, level)
        if guest and classified:
            hero = guest(scale_of(classified))
        world = World(stage, self, seed)
        world.carry = carry
        try:
            world.name, world.hero_type, world.players = name, hero, level.players
            if self.top_down if level.top_down is None else level.top_down:
                world.space._broadphase.top_down = world.scene.y_sort = True
            if rooms:
                Rooms(world, rooms).build()
            elif classified:
                build_classified(world, classified)
                if level.drop_in:
                    world.notes = make_playable(world, classified)
            _run_setup(world, self.setup)
            if classified:  # The map's own colour wins over one that the game's `setup` chose.
                set_background(world, classified.map)
            _run_setup(world, level.setup)
            world._places.resume()
            world.settle()
            if world._rooms is not None:
                world._rooms.begin()
            if hero and world.hero is None and classified:
                self._report_no_start(world, level)
        except BaseException:
            world.close()
            raise
        world._follow_hero()
        world.camera.cut()
        return world

    def _report_no_start(self, world: World, level: Level) -> None:
        """Refuse a file that was given to play. A game's own level may mean to have no hero."""
        problem = "has no start for the hero; mark one with P"
        if level not in self.named_levels.values():
            if isinstance(level.source, Path):
                raise GameError(f"{level.source}: {problem}")
        elif level.setup is None:
            logging.getLogger("hoptick").warning("the level %r %s", world.name, problem)

    def _room_maps(self, name: str, level: Level, hero: HeroType | None) -> RoomMaps:
        if isinstance(level.rooms, Mapping):
            where, listings = name, list_text_rooms(level.rooms)
        else:
            file = self.file(level.source or "")
            where, listings = str(file), list_levels(file)
        legend = self.legend_of(level, marks=level.source is None or where.lower().endswith(".txt"))
        return RoomMaps(where, listings, legend, level.drop_in, level.part, hero)

    def _classify(self, name: str, level: Level) -> ClassifiedMap | None:
        """Read a level's map, if it has one, and work out what each part of it stands for."""
        data = self.read(name, level)
        if data is None:
            return None
        legend = self.legend_of(level, marks=data.format == "text")
        if level.drop_in:
            return classify_by_guessing(data, legend, level.drop_in)
        return ClassifiedMap(data, legend)

    def legend_of(self, level: Level, *, marks: bool = True) -> Legend:
        """Return the whole legend of a level: its own entries, then the game's.

        If `marks` is true, the default marks of text levels fill in the rest.
        """
        return {**(DEFAULT_LEGEND if marks else {}), **self.legend, **level.legend}

    def read(self, name: str, level: Level) -> Map | None:
        """Read a level's text or file into a `Map`, or return None if it is built in code.

        Of a level with rooms, it reads the one that `part` names, or else the first.
        `name` is what errors call a text level. A missing or faulty file raises `GameError`.
        """
        if isinstance(level.rooms, Mapping):
            return list_text_rooms(level.rooms)[find_level(name, level.part, level.rooms)].read()
        if level.text is not None:
            return parse_text(textwrap.dedent(level.text), name)
        return None if level.source is None else read_map(self.file(level.source), level.part)
