"""One level in play: its entities, its time and the order of a tick."""

from __future__ import annotations

import contextlib
import math
import random
import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, overload

import trio

from hoptick.errors import GameError, MistakeError
from hoptick.input import NO_INPUT, Controls, InputQueue, Snapshot
from hoptick.levels import Grid, Map
from hoptick.physics import Body, Space
from hoptick.scene import Scene, Visual
from hoptick.scene.attributes import BACKGROUND_NAMES, RENAME, Guarded
from hoptick.scene.view import Followed, Rect, View
from hoptick.scheduler import Phase, Scheduler, Stage
from hoptick.scheduler.guards import unused
from hoptick.waits import Behaviour, Duration, Property, Signal, to_ticks
from hoptick.world.core.entity import E, Entity, Spot
from hoptick.world.core.hashing import Hasher
from hoptick.world.core.outside import Jobs
from hoptick.world.core.pausing import PauseSwitch
from hoptick.world.tiles.terrain import add_colliders, colliders_of, show_tiles
from hoptick.world.tiles.tile import Tile

if TYPE_CHECKING:
    from hoptick.world.game import Game

T = TypeVar("T")
V = TypeVar("V", bound=Visual)

_TICKS_A_BREATH = 64
_ITS_OWN = f"the engine keeps it. {RENAME}"


def _point(given: Any) -> tuple[float, float]:
    try:
        x, y = given
        return x + 0, y + 0
    except (TypeError, ValueError):
        raise MistakeError(f"a position is a pair of numbers, (x, y), not {given!r}") from None


class Root(Entity):
    """Owns the behaviours of the level itself."""

    def __str__(self) -> str:
        return "the world"


class _Showing:
    """A class and not a generator, so that it can tell when it is dropped with no `with`."""

    def __init__(self, world: World, visuals: tuple[Visual, ...]) -> None:
        self._world, self._visuals, self._was_used = world, visuals, False

    def __enter__(self) -> None:
        self._was_used = True
        with contextlib.ExitStack() as shown:
            for visual in self._visuals:
                shown.callback(self._world.hide, self._world.show(visual))
            self._shown = shown.pop_all()

    def __exit__(self, *_: object) -> None:
        self._shown.close()

    def __del__(self) -> None:
        if not self._was_used:
            advice = "`showing` lasts for a block: put `with` before it, or use `show`"
            unused(sys._getframe().f_back, advice)


class World(Guarded):
    """Everything in one level. `Game.load` makes one from a level; `World(stage, game)` is empty.

    The same level, `seed` and inputs give the same run, as long as behaviours take chance from
    `world.random` and time from ticks.

    A game may keep attributes of its own on a world. One that looks like a setting of the engine,
    such as `world.gravity`, raises `GameError` and says where that setting is.
    """

    _NOUN = "world"
    _READ_ONLY: ClassVar = {
        **dict.fromkeys(("tick", "time"), f"it counts from the level's start. {RENAME}"),
        **dict.fromkeys(("stage", "game", "space", "scene", "input", "root", "terrain"), _ITS_OWN),
        "dt": "set `Game(rate=...)`, or `world.time_scale` for slow motion",
        "camera": "set its attributes, such as `world.camera.x`",
        "entities": f"use `spawn` and `end`. {RENAME}",
        "pointer": "it follows the mouse",
        "died": "it is a signal, and `hero.end()` is a death",
    }
    _SETTINGS = ("paused", "finished", "deaths", "time_scale", "death_line")
    _ELSEWHERE: ClassVar = {
        "finish": "set `world.finished = True`",
        "gravity": "each body has its own, so set `body.gravity`",
        **{
            name: f"set `world.scene.{name}`"
            for name in ("music", "background", "pixel_art", "ambient", "y_sort")
        },
        **dict.fromkeys(BACKGROUND_NAMES, "set `world.scene.background`"),
        **{name: f"set `world.camera.{name}`" for name in ("zoom", "view", "follows")},
        **{f"camera_{name}": f"set `world.camera.{name}`" for name in ("x", "y", "zoom")},
        **dict.fromkeys(("fps", "tick_rate"), "set `Game(rate=...)`"),
    }

    deaths = Property(0)
    finished = Property(False)
    paused = Property(False)
    """While it is true the world has no ticks, and menus go on. Set it from the game's flow.

    One of the world's own behaviours that turns it on gets a `GameError`, since it could never
    resume.
    """

    def __init__(self, stage: Stage, game: Game, seed: int = 0) -> None:
        self.stage, self.game = stage, game
        self._scheduler = Scheduler(stage, game.rate)
        vars(self)["paused"] = PauseSwitch(self._scheduler)
        self.dt = 1 / game.rate
        """The length of a tick, in seconds."""
        self.random = random.Random(seed)
        self.space = Space(self._scheduler)
        self.scene = Scene(self._scheduler, game.library, game.font)
        self.scene._terrain = self.space.pieces
        self.camera = self.scene.camera
        self.input = InputQueue()
        self._snapshot = NO_INPUT
        self.entities: dict[int, Entity] = {}
        """The living ones by id, oldest first."""

        self.name = ""
        self.map: Map | None = None
        self.terrain: set[str] = set()
        """What its map has of "solid", "one-way" and zones such as "ladder"."""
        self.notes: list[str] = []
        """What was guessed about a map that was not made for this game."""
        self.players = 1
        self.hero_type: Callable[[], Entity] | None = None
        self._hero: Entity | None = None
        self.death_line = math.inf
        """A hero whose centre gets this low dies."""
        self.upper_death_line = -math.inf
        """A hero whose gravity pulls up dies when its centre gets this high."""
        self.died = Signal[Entity]("a death")
        """Gives each hero as it dies."""

        self._time_scale = 1.0
        self._frozen_seconds = 0.0
        self.live = True
        """False while recorded input is re-run, when nothing should reach the outside."""
        self.offline = False
        """If true, `outside` starts no work: a test gives its results to `input.deliver`."""

        self._jobs = Jobs(stage._nursery, self.input)
        self._controls: dict[int, Controls] = {}
        self._kinds: dict[type, dict[int, Any]] = {}  # the entities of each class asked about
        self._hasher = Hasher(self)
        self._spawn_count = 0
        self.root = Root()
        self.root._enter(self, 0, None)

    @property
    def hero(self) -> Entity | None:
        """The first player's latest hero."""
        return self._hero

    @hero.setter
    def hero(self, hero: Entity | None) -> None:
        if not isinstance(hero, Entity | None):
            raise MistakeError(
                f"world.hero is an entity, such as `world.spawn` gives, not {hero!r}. A hero's "
                "class goes in `Game(level, Hero)`"
            )
        self._hero = hero

    @property
    def time_scale(self) -> float:
        """How often ticks come in a window: 0.5 is slow motion. Their length never changes."""
        return self._time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        if not 0 <= scale < math.inf:
            raise MistakeError(f"world.time_scale must be 0 or more, not {scale!r}")
        self._time_scale = scale

    @property
    def tick(self) -> int:
        """The number of the tick under way or last run. The first is 1."""
        return self._scheduler.tick

    @property
    def time(self) -> float:
        """Game time, in seconds."""
        return self._scheduler.tick / self._scheduler.rate

    @property
    def pointer(self) -> tuple[float, float]:
        """Where the mouse points in the world, through the view that it is over."""
        return self.scene._view_at_pointer().pointer

    def controls(self, player: int = 0) -> Controls:
        """Give the controls of a player. The first is player 0."""
        if player not in self._controls:
            if not isinstance(player, int) or player < 0:
                raise MistakeError(
                    f"a player is a number from 0, not {player!r}. An entity's `player` says "
                    f"whose controls it reads. {RENAME}"
                )
            self._controls[player] = Controls(self.game.actions, self._scheduler)
        return self._controls[player]

    def spawn(
        self,
        entity: E | Callable[[], E],
        at: tuple[float, float] | None = None,
        *,
        feet: tuple[float, float] | None = None,
        parent: Entity | None = None,
    ) -> E:
        """Bring an entity to life with its centre `at` a point, or its `feet` on one."""
        made = entity() if callable(entity) and not isinstance(entity, Entity) else entity
        if not isinstance(made, Entity) or made._id:
            raise MistakeError(f"cannot spawn {made!r}: it must be a new Entity, or its class")
        if parent is not None and not isinstance(parent, Entity):
            raise MistakeError(f"a parent is an entity that is spawned, not {parent!r}")
        anchor = made._anchor
        if feet is not None:
            x, y = _point(feet)
            anchor.teleport(x, y - anchor.height / 2)
        elif at is not None:
            anchor.teleport(*_point(at))
        self.__dict__["_spawn_count"] = number = self._spawn_count + 1
        self.entities[number] = made
        for kind, found in self._kinds.items():
            if isinstance(made, kind):
                found[number] = made
        if isinstance(anchor, Body):
            self.space._add_body(anchor, made)
        if type(made) is self.hero_type and made.player == 0:
            self.hero = made
        made._enter(self, number, parent)
        if number in self.entities:  # its `setup` may have ended it
            self._hasher.add(made)
        return made

    def _remove(self, entity: Entity) -> None:
        """Take an entity off the books. Only `Entity.end` calls this."""
        if self.entities.pop(entity._id, None) is not None:
            self._hasher.remove(entity)
            for found in self._kinds.values():
                found.pop(entity._id, None)
            if not isinstance(entity._anchor, Spot):
                self.space._remove_body(entity._anchor)

    def find(self, kind: type[E]) -> E:
        """The oldest living entity of a class."""
        for entity in self._of_kind(kind).values():
            return entity
        kinds = dict.fromkeys(type(each).__name__ for each in self.entities.values())
        raise GameError(f"the world has no {kind.__name__}; it has {', '.join(kinds) or 'nothing'}")

    def find_all(self, kind: type[E]) -> list[E]:
        return list(self._of_kind(kind).values())

    def _of_kind(self, kind: type[E]) -> dict[int, E]:
        if kind not in self._kinds:
            if isinstance(kind, str | Entity):
                raise MistakeError(f"entities are found by their class, not by {kind!r}")
            if isinstance(kind, type) and issubclass(kind, Body | Visual):
                raise MistakeError(f"only entities are found, and a {kind.__name__} is part of one")
            self._kinds[kind] = {n: e for n, e in self.entities.items() if isinstance(e, kind)}
        return self._kinds[kind]

    def start(
        self,
        script: Callable[[World], Awaitable[object]] | Awaitable[object],
        name: str | None = None,
    ) -> Behaviour:
        """Run a behaviour that belongs to the level: like `Entity.start`, with the world."""
        return self.root.start(script(self) if callable(script) else script, name)

    def fill(
        self, tile: Tile, left: float, top: float, columns: int, rows: int, size: int = 32
    ) -> None:
        """Lay a rectangle of tiles, each `size` px wide, anywhere: for levels built in code."""
        if not isinstance(tile, Tile):
            raise MistakeError(f"`fill` takes a Tile, such as `Tile(picture)`, not {tile!r}")
        cells = {(column, row): tile for column in range(columns) for row in range(rows)}
        tiles, cell_size, origin = Grid.of(cells), (size, size), (left, top)
        add_colliders(self.space, colliders_of(tiles, cell_size), cell_size, origin)
        show_tiles(self.scene, self.game.library, tiles, cell_size, origin)

    def show(self, visual: V) -> V:
        """Draw scenery, or with `fixed=True` something on the screen, that is no entity."""
        self.scene.show(visual)
        return visual

    def showing(self, *visuals: Visual) -> contextlib.AbstractContextManager[None]:
        """Show these for the length of a `with` block, however the block ends."""
        return _Showing(self, visuals)

    def hide(self, visual: Visual) -> None:
        self.scene.hide(visual)

    def open_view(
        self, rect: Rect, *, follow: Followed | None = None, zoom: float | None = None
    ) -> contextlib.AbstractContextManager[View]:
        """Show the world in `rect` of the screen too, for a `with` block: see `Scene.open_view`."""
        return self.scene.open_view(rect, follow=follow, zoom=zoom)

    def split_screen(
        self, *followed: Followed, gap: float = 4
    ) -> contextlib.AbstractContextManager[list[View]]:
        """Give each entity a part of the screen, for a `with` block: see `Scene.split_screen`."""
        return self.scene.split_screen(*followed, gap=gap)

    def play_sound(self, name: str, *, pitch: float = 1.0, volume: float = 1.0) -> None:
        self.scene.play_sound(name, pitch=pitch, volume=volume)

    def freeze(self, duration: Duration) -> None:
        """Hit pause: hold the next tick back for this long in a window. The run is unchanged."""
        self._frozen_seconds = max(
            self._frozen_seconds, to_ticks(duration, self.game.rate) * self.dt
        )

    @overload
    async def outside(self, work: Callable[..., object], *args: object, returns: type[T]) -> T: ...
    @overload
    async def outside(self, work: Callable[..., object], *args: object) -> Any: ...
    async def outside(self, work: Callable[..., object], *args: object, returns: Any = Any) -> Any:
        """Run `work(*args)` in real time, without stalling frames, and wait for its result.

        An async function runs on Trio, so `outside(trio.sleep, 2)` waits two real seconds; a
        plain one runs in a thread; one marked `hosting.on_asyncio` runs on asyncio. The result
        enters on a tick and is recorded, so it must fit JSON; `returns` names the type to read it
        back as. A failure raises `OutsideError`. A replay does not run `work` again.
        """
        return await self._jobs.run(work, args, returns)

    @property
    def waits_for_outside(self) -> bool:
        """Whether work that was given to `outside` is under way."""
        return self.live and bool(self._jobs.pending)

    def settle(self) -> None:
        """Give new and newly woken behaviours their turn, without moving time on."""
        self._scheduler.settle()

    def step(self, recorded: Snapshot | None = None) -> None:
        """Run one tick, on `recorded` input or else on what has gathered in `input`."""
        scheduler = self._scheduler
        if scheduler.closed:
            raise MistakeError("this world is closed")
        self.__dict__["live"] = recorded is None
        if scheduler.ready:  # spawned or woken between ticks
            scheduler.settle()
        self.scene._begin_tick()
        scheduler.begin_tick()
        snapshot = self.input._take() if recorded is None else recorded
        if snapshot is not self._snapshot:
            self._feed(snapshot)
        scheduler.enter(Phase.TICK)
        scheduler.enter(Phase.BEFORE_PHYSICS)
        scheduler.moment += 1
        self.space._step(self.dt)
        scheduler.enter(Phase.AFTER_PHYSICS)
        while self.space._report_touches():  # in the order met, with the behaviours run in between
            scheduler.settle()
        scheduler.enter(Phase.PAINT)
        self._follow_hero()
        if self.live and self._jobs.unlaunched and not self.offline:
            self._jobs.launch()

    async def _checkpoint(self) -> None:
        """Give Trio's own loop a turn, if outside work needs one or it has long had none.

        Whoever steps a world as fast as it goes calls this between ticks.
        """
        if self._jobs.pending or not self._scheduler.tick % _TICKS_A_BREATH:
            await trio.lowlevel.checkpoint()

    def _follow_hero(self) -> None:
        """Point the camera at the hero, if it follows."""
        self.camera._follow(None if self._hero is None else self._hero._anchor)
        for view in self.scene._views:
            if view.follow is not None:
                view._aim()

    def state(self) -> bytes:
        """An 8-byte hash of the entities, bodies, properties, stock moves and `random`."""
        return self._hasher.digest()

    def close(self) -> None:
        """End every behaviour and run its cleanup."""
        self._scheduler.close()

    def _feed(self, snapshot: Snapshot) -> None:
        before, self._snapshot = self._snapshot, snapshot
        self.scene._views[0]._pointer = snapshot.pointer
        if snapshot.held != before.held:
            strengths: dict[int, dict[str, float]] = {held.player: {} for held in before.held}
            for player, action, strength in snapshot.held:
                strengths.setdefault(player, {})[action] = strength
            changes = []
            for n in sorted(strengths):
                carried = [action for player, action in snapshot.carried if player == n]
                changes.append((n, self.controls(n)._feed(strengths[n], carried)))
            for player, buttons in changes:
                self._controls[player]._announce(buttons)
        for result in snapshot.results:
            self._jobs.finish(result)
