"""The `World` class: one level in play, with its entities, its time and the order of a tick."""

from __future__ import annotations

import contextlib
import functools
import math
import random
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, overload

import trio

from hoptick.errors import GameError, MistakeError
from hoptick.input import NO_INPUT, Controls, InputQueue, Snapshot
from hoptick.levels import Map, Room
from hoptick.physics import Body, Space
from hoptick.scene import Scene, Text, Visual
from hoptick.scene.attributes import BACKGROUND_NAMES, RENAME, Guarded
from hoptick.scene.sounds import SoundHandle
from hoptick.scene.talk import TalkStyle
from hoptick.scene.view import Followed, Rect, View, WithBlock
from hoptick.scheduler import Phase, Scheduler, Stage
from hoptick.scheduler.guards import check_used
from hoptick.waits import Behaviour, Condition, Duration, Property, Signal, State, Wait, to_ticks
from hoptick.world.core.anchor import PointAnchor
from hoptick.world.core.attachments import Attachments
from hoptick.world.core.carry import carry_from_data, carry_to_data, check_is_carry
from hoptick.world.core.chance import Random
from hoptick.world.core.entity import E, Entity, _Shadowable
from hoptick.world.core.hashing import Hasher
from hoptick.world.core.holding import Holds
from hoptick.world.core.lines import OpenLine
from hoptick.world.core.mouse import Mouse
from hoptick.world.core.outside import Jobs
from hoptick.world.core.pausing import PauseSwitch
from hoptick.world.core.places import Place, Places
from hoptick.world.core.remains import Graveyard
from hoptick.world.journey import Journey
from hoptick.world.tiles.editing import Tiles
from hoptick.world.tiles.tile import Tile

if TYPE_CHECKING:
    from hoptick.world.game import Game
    from hoptick.world.loading.rooms import Rooms
    from hoptick.world.talk import Dialogue

T = TypeVar("T")
V = TypeVar("V", bound=Visual)

_TICKS_PER_CHECKPOINT = 64
_KEPT_BY_ENGINE = f"the engine keeps it. {RENAME}"


def _point(given: Any) -> tuple[float, float]:
    try:
        x, y = given
        return x + 0, y + 0  # Adding fails for anything but numbers.
    except (TypeError, ValueError):
        raise MistakeError(f"a position is a pair of numbers, (x, y), not {given!r}") from None


class Root(Entity):
    """The entity that owns the behaviours of the level itself."""

    def __str__(self) -> str:
        return "the world"


class _Showing:
    """The context manager of `World.showing`, which reports it if the `with` is forgotten."""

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
            check_used(sys._getframe().f_back, advice)


class World(Guarded):
    """One level in play: its entities, terrain, scene and time.

    `Game.load` makes a world from a level, and `World(stage, game)` makes an empty one. Most games
    meet it as `entity.world`, or in a level's `setup`:

        def setup(world):
            world.fill(Tile("brick.png"), left=0, top=320, columns=20, rows=1)
            world.spawn(Player, feet=(64, 320))

    The same level, `seed` and input give the same run, as long as behaviours take chance from
    `world.random` and time from ticks.

    A game may keep attributes of its own on a world. Assigning one that looks like a setting of
    the engine, such as `world.gravity`, raises `GameError` and says where that setting is.
    """

    _NOUN = "world"
    _READ_ONLY: ClassVar = {
        **dict.fromkeys(("tick", "time"), f"it counts from the level's start. {RENAME}"),
        **dict.fromkeys(
            ("stage", "game", "space", "scene", "input", "root", "terrain"), _KEPT_BY_ENGINE
        ),
        "dt": "set `Game(rate=...)`, or `world.time_scale` for slow motion",
        "camera": "set its attributes, such as `world.camera.x`",
        "entities": f"use `spawn` and `end`. {RENAME}",
        "pointer": "it follows the mouse",
        "died": "it is a signal, and `hero.end()` is a death",
    }
    _SETTINGS = (
        "paused",
        "finished",
        "deaths",
        "time_scale",
        "death_line",
        "talk_style",
        "respawn_delay",
    )
    _SHADOWABLE = (
        "enters",
        "go_to",
        "set_checkpoint",
        "tile_at",
        "set_tile",
        "read_line",
        "save",
    )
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

    journey = _Shadowable[Journey]("_journey")
    """The world's `Journey`. It is `carry` itself, if that inherits from `Journey`."""
    deaths = Property(0)
    """The number of times that a hero has died in this world."""
    lives: Property[int]
    """The lives that are left, the present one included. It exists after `limit_lives`."""
    game_over: Condition
    """A condition that holds when no life and no hero is left. That takes `limit_lives`."""
    finished = Property(False)
    """Set this to True when the level is won. The game's flow waits for it."""
    paused = Property(False)
    """While this is true the world runs no ticks, but menus go on. Set it from the game's flow.

    If one of the world's own behaviours turns it on, that raises `GameError`, since the behaviour
    could never resume. A behaviour uses `hold` instead.
    """

    def __init__(self, stage: Stage, game: Game, seed: int = 0) -> None:
        self.stage = stage
        """The stage on which the world's behaviours run. Pass it on to make another world."""
        self.game = game
        """The `Game` that this world belongs to."""
        self._scheduler = Scheduler(stage, game.rate)
        vars(self)["paused"] = PauseSwitch(self._scheduler)
        self.dt = 1 / game.rate
        """The length of a tick, in seconds."""
        self.random: random.Random = Random(seed)
        """The world's seeded `random.Random`. Use it for all chance, so that runs repeat."""
        self.space = Space(self._scheduler)
        """The physics `Space`, which holds the terrain and the bodies and answers ray casts."""
        self.scene = Scene(self._scheduler, game.library, game.font)
        """The `Scene`, which holds all that is drawn, the background and the music."""
        self.scene._terrain = self.space.pieces
        self.camera = self.scene.camera
        """The main camera. It follows the first player's hero unless told otherwise."""
        self.input = InputQueue()
        """The queue in which key presses and other input gather for the next tick."""
        self._snapshot = NO_INPUT
        self._input_readers: list[Callable[[], None]] = []  # Each tick calls them first.
        self._mouse = Mouse(self)
        self.entities: dict[int, Entity] = {}
        """The living entities by `id`, oldest first. Do not change this dict."""

        self.carry: Any = None
        """The level's own copy of what was carried into it, or None if the game names no `carry`.

        It is there before any `setup` runs. Change it in place, and read it back when the level
        is over.
        """
        self.room: Room | None = None
        """The `Room` that the hero is in, or None in a level without rooms."""
        self.rooms: dict[str, Room] = {}
        """Every `Room` of the level, by name. Reading it loads none of them."""
        self._places = Places(self)
        self._rooms: Rooms | None = None
        self._own_journey = Journey()
        self._tiles = Tiles(self.space, self.scene, lambda: self._journey.gone)
        self._save_carry: Callable[[Any], object] | None = None
        self._early_save: object = None
        self.name = ""
        """The name of the level, or "" if the world was not loaded from one."""
        self.map: Map | None = None
        """The `Map` that the level was built from, or None for a level built in code."""
        self.terrain: set[str] = set()
        """The kinds of terrain in the map: "solid", "one-way", and zones such as "ladder"."""
        self.notes: list[str] = []
        """Sentences that say what was guessed about a map that was made for another game."""
        self.players = 1
        """The number of players, each of whom gets a hero on joining."""
        self.hero_type: Callable[[], Entity] | None = None
        """The class or function that makes each hero, or None if the game has no hero."""
        self._hero: Entity | None = None
        self.death_line = math.inf
        """A hero dies when its centre falls to this y, in pixels. A map sets it below itself."""
        self.upper_death_line = -math.inf
        """A hero whose gravity pulls upwards dies when its centre rises to this y, in pixels."""
        self.died = Signal[Entity]("a death")
        """A signal that emits each hero as it dies."""

        self._respawn_delay: Duration = 0
        self._limits_lives = False
        self.game_over = self._game_over = State("game over")
        self._attachments = Attachments()
        self._time_scale = 1.0
        self._frozen_seconds = 0.0
        self.live = True
        """This is False during a replay or a rewind, when nothing should be saved or sent."""
        self.offline = False
        """If this is true, `outside` starts no work, and a test calls `input.deliver` instead."""

        self._holds = Holds(self)
        self.held = self._holds.held
        """A condition that is true while a block of `hold` is open."""
        self.talk_style = TalkStyle()
        """The `TalkStyle` of the boxes that `say` and `choose` open from now on."""
        self.dialogue: Dialogue | None = None
        """What the open box of `say` or `choose` shows, or None if no box is open."""
        self._dialogues: list[Dialogue] = []

        self._jobs = Jobs(stage._nursery, self.input)
        self._controls: dict[int, Controls] = {}
        self._by_class: dict[type, dict[int, Any]] = {}  # It has the classes searched for so far.
        self._hasher = Hasher(self)
        self._graveyard = Graveyard()
        self._spawn_count = 0
        self.root: Entity = Root()
        """The invisible entity that owns the behaviours given to `start`."""
        self.root._enter(self, 0, None)

    def _assign(self, name: str, value: Any) -> None:
        # A game that has no rooms or no carry may use those names for attributes of its own.
        if name in ("room", "rooms") and vars(self).get("_rooms") is not None:
            raise MistakeError(
                f"world.{name} cannot be set: to change rooms, call `world.go_to(place, room)`"
            )
        if name == "carry" and "carry" in vars(self) and self.game.carry is not None:
            check_is_carry(self.game.carry, value)
        super()._assign(name, value)

    if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt attribute.
        __setattr__ = _assign

    @property
    def hero(self) -> Entity | None:
        """The first player's latest hero, or None until one is spawned."""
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
        """The speed of play in a window, where 1 is normal and 0.5 is slow motion.

        It changes how often ticks come and never `dt`, so the run stays the same. A negative
        value raises `GameError`.
        """
        return self._time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        if not 0 <= scale < math.inf:
            raise MistakeError(f"world.time_scale must be 0 or more, not {scale!r}")
        self._time_scale = scale

    @property
    def respawn_delay(self) -> Duration:
        """The seconds from a hero's death to its next life. A negative one raises `GameError`."""
        return self._respawn_delay

    @respawn_delay.setter
    def respawn_delay(self, delay: Duration) -> None:
        to_ticks(delay, self.game.rate)
        self._respawn_delay = delay

    def limit_lives(self, count: int) -> None:
        """Give the players `count` lives to share. Without this call there is no limit.

        Each death takes one from `lives`, and at 0 no hero comes until you add one. `game_over`
        holds once the last hero has died. A count below 1 raises `GameError`.
        """
        if not isinstance(count, int) or count < 1:
            raise MistakeError(f"`limit_lives` takes a whole number from 1, not {count!r}")
        if not self._limits_lives:
            # Until now, a game was free to use these two names for attributes of its own.
            lives = Property(count, "lives")
            vars(self).update(lives=lives, _limits_lives=True, game_over=self._game_over)
        self.lives.value = count

    @property
    def tick(self) -> int:
        """The number of the tick that is running or ran last. The first tick is 1."""
        return self._scheduler.tick

    @property
    def time(self) -> float:
        """The game time since the level began, in seconds."""
        return self._scheduler.tick / self._scheduler.rate

    @property
    def pointer(self) -> tuple[float, float]:
        """The point in the world under the mouse, in pixels, through the view that it is over."""
        return self.scene._view_at_pointer().pointer

    @functools.cached_property
    def mouse(self) -> Mouse:
        """The `Mouse`, which has the waits for hover, click, drag and the wheel."""
        return self._mouse

    async def read_line(
        self, label: Text | None = None, *, text: str = "", limit: int = 40
    ) -> str | None:
        """Let the player type a line, and return it on Return, or None on Escape.

        The line starts as `text`, and holds up to `limit` characters. Meanwhile no action fires,
        and `label` shows the line in place of its own words. The default label is a panel in the
        middle of the screen. It raises `GameError` outside this world's behaviours, and if
        `limit` is not from 1 to 10,000.
        """
        return await OpenLine(self, label, text, limit).read()

    def controls(self, player: int = 0) -> Controls:
        """Return a player's controls. Players are numbered from 0; others raise `GameError`."""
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
        """Add an entity to the world, start its behaviours and return it.

        `entity` is a new entity, or a class or function that makes one. `at` places its centre,
        and `feet` places the middle of its bottom edge; both are `(x, y)` in pixels. If a `parent`
        is given, the entity ends when that does.

        An entity can be spawned only once. A second time raises `GameError`.
        """
        instance = entity() if callable(entity) and not isinstance(entity, Entity) else entity
        if not isinstance(instance, Entity) or instance._id:
            raise MistakeError(f"cannot spawn {instance!r}: it must be a new Entity, or its class")
        if parent is not None and not isinstance(parent, Entity):
            raise MistakeError(f"a parent is an entity that is spawned, not {parent!r}")
        anchor = instance._anchor
        if feet is not None:
            x, y = _point(feet)
            anchor.teleport(x, y - anchor.height / 2)
        elif at is not None:
            anchor.teleport(*_point(at))
        number = self._spawn_count + 1
        self.__dict__["_spawn_count"] = number  # This is faster than the checked assignment.
        self.entities[number] = instance
        for kind, found in self._by_class.items():
            if isinstance(instance, kind):
                found[number] = instance
        if isinstance(anchor, Body):
            self.space._add_body(anchor, instance)
        if type(instance) is self.hero_type and instance.player == 0:
            self.hero = instance
        if self._scheduler.holds is not None:
            self._scheduler.admit(instance)
        if self._rooms is not None:
            self._rooms.adopt(instance, parent)
        instance._enter(self, number, parent)
        if number in self.entities:  # Its `setup` may have ended it.
            self._hasher.add(instance)
        return instance

    def _remove(self, entity: Entity) -> None:
        """Forget an entity and its body. Only `Entity.end` calls this."""
        if self.entities.pop(entity._id, None) is not None:
            self._hasher.remove(entity)
            self._graveyard.add(entity)
            for found in self._by_class.values():
                found.pop(entity._id, None)
            if not isinstance(entity._anchor, PointAnchor):
                self.space._remove_body(entity._anchor)

    def find(self, kind: type[E]) -> E:
        """Return the oldest living entity of a class. Raise `GameError` if there is none."""
        for entity in self._of_class(kind).values():
            return entity
        kinds = dict.fromkeys(type(each).__name__ for each in self.entities.values())
        raise GameError(f"the world has no {kind.__name__}; it has {', '.join(kinds) or 'nothing'}")

    def find_all(self, kind: type[E]) -> list[E]:
        """Return a list of the living entities of a class or its subclasses, oldest first."""
        return list(self._of_class(kind).values())

    def _of_class(self, kind: type[E]) -> dict[int, E]:
        if kind not in self._by_class:
            if isinstance(kind, str | Entity):
                raise MistakeError(f"entities are found by their class, not by {kind!r}")
            if isinstance(kind, type) and issubclass(kind, Body | Visual):
                raise MistakeError(f"only entities are found, and a {kind.__name__} is part of one")
            self._by_class[kind] = {n: e for n, e in self.entities.items() if isinstance(e, kind)}
        return self._by_class[kind]

    def start(
        self,
        script: Callable[[World], Awaitable[object]] | Awaitable[object],
        name: str | None = None,
    ) -> Behaviour:
        """Start a behaviour that belongs to the level, and runs until it returns or that closes.

        This works like `Entity.start`, except that a function is called with the world.
        """
        return self.root.start(script(self) if callable(script) else script, name)

    def fill(
        self, tile: Tile | None, left: float, top: float, columns: int, rows: int, size: int = 32
    ) -> None:
        """Lay a rectangle of tiles, for a level that is built in code.

        Its top-left corner is at (`left`, `top`), in pixels, and need not be on any grid. It has
        `columns` by `rows` square tiles, each `size` pixels wide. With None for the tile, it
        clears each tile, of any layer, whose middle is in that rectangle.
        """
        area = left, top, left + columns * size, top + rows * size
        self._tiles.fill(f"{self.name}/fill {left:g},{top:g}/", tile, area, size)

    def tile_at(self, x: float, y: float) -> Tile | None:
        """Return the `Tile` at a point in px, from the frontmost layer that has one, or None.

        It is the very object that the legend or `fill` was given, so `is` can tell its kind.
        """
        return self._tiles.at(x, y)

    def set_tile(self, x: float, y: float, tile: Tile | None, *, for_good: bool = False) -> None:
        """Replace the tile that `tile_at` finds at a point in px. None clears it.

        Collision and the picture follow at once. In a level with rooms, the change lasts until
        the hero leaves that room. With `for_good`, the `journey` remembers that the cell is
        cleared; giving a tile as well raises `GameError`.
        """
        self._tiles.set(x, y, tile, for_good)

    def enters(self, name: str | None = None) -> Wait[Room]:
        """Return a wait for the hero to enter the room of this name, or any room.

        It gives the `Room`, once that room's entities are spawned. A new life enters its room
        again, and a behaviour that the level's `setup` starts sees the first room too. An unknown
        name, or a level without rooms, raises `GameError`.
        """
        return self._places.enters(name)

    def go_to(self, place: Place, room: str | Path | None = None) -> None:
        """Put the hero's feet at a place, as a door does, and enter the room that it is in.

        `place` is an entity, an `ObjectRef`, a `MapObject`, `(x, y)` in px, or the name, class or
        mark of an object in `room`. That is a room's name or the file of its Tiled map, and is the
        present room by default. The feet go to the middle of an object's bottom edge. An unknown
        object or room raises `GameError`.
        """
        self._places.go_to(place, room)

    def set_checkpoint(self, entity: Entity) -> None:
        """Make each new life start with its feet at this entity's feet.

        The `journey` remembers the place, so a level that is given it later starts there too.
        """
        self._places.set_checkpoint(entity)

    @property
    def _journey(self) -> Journey:
        return self.carry if isinstance(self.carry, Journey) else self._own_journey

    def show(self, visual: V) -> V:
        """Draw a visual that belongs to no entity, and return it.

        Use this for scenery, or with a visual that has `fixed=True` for a score on the screen.
        """
        self.scene.show(visual)
        return visual

    def showing(self, *visuals: Visual) -> contextlib.AbstractContextManager[None]:
        """Show visuals for the length of a `with` block, however the block ends."""
        return _Showing(self, visuals)

    def hide(self, visual: Visual) -> None:
        """Stop drawing a visual that `show` was given."""
        self.scene.hide(visual)

    def open_view(
        self, rect: Rect, *, follow: Followed | None = None, zoom: float | None = None
    ) -> contextlib.AbstractContextManager[View]:
        """Add a view of the world in `rect` of the screen, for the length of a `with` block.

        `Scene.open_view` describes the arguments.
        """
        return self.scene.open_view(rect, follow=follow, zoom=zoom)

    def split_screen(
        self, *followed: Followed, gap: float = 4
    ) -> contextlib.AbstractContextManager[list[View]]:
        """Give each followed entity a part of the screen, for the length of a `with` block.

        `Scene.split_screen` describes the arguments.
        """
        return self.scene.split_screen(*followed, gap=gap)

    def play_sound(
        self, name: str, *, pitch: float = 1.0, volume: float = 1.0, loop: bool = False
    ) -> SoundHandle:
        """Play a sound from the game's assets, and return a handle that can stop or fade it.

        `pitch` and `volume` are factors, and 1 plays the sound as it was recorded. With `loop` it
        repeats until it is stopped or the level closes. An unknown name raises `GameError`.
        """
        return self.scene.play_sound(name, pitch, volume, loop=loop)

    def hold(self, *exempt: Entity) -> contextlib.AbstractContextManager[None]:
        """Keep the rest of the level still for a `with` block, from the next tick on.

            with world.hold():
                await say(keeper, "Stay a while.")

        Bodies, sprites and other behaviours stop, and later go on as if no time had passed. No
        press made meanwhile reaches them. The behaviour that holds goes on, with its entity's
        sprites and all that it starts, spawns, shows or awaits. So do the `exempt` entities and
        their children, the camera, particles and sound.

        Of several open holds the newest applies. Outside a behaviour it raises `GameError`.
        """
        return WithBlock(self._holds.hold(exempt), "hold")

    def save(self) -> None:
        """Write `carry` to the save that the flow gave to `app.play`, as at a save point.

        Nothing is written in a replay, a rewind or a demo, or if the level was given no save. It
        raises `GameError` if the game names no `carry`, or that holds what cannot be saved.
        """
        carry = carry_from_data(self.game.carry, carry_to_data(self.game.carry, self.carry))
        if self._save_carry is None:
            self._early_save = carry
        elif self.live:
            self._save_carry(carry)

    def _save_with(self, write: Callable[[Any], object]) -> None:
        """Send saves to `write`, beginning with any that was made as the level opened."""
        self._save_carry = write
        if self._early_save is not None:
            write(self._early_save)

    def freeze(self, duration: Duration) -> None:
        """Hold back the next tick in a window, for a hit pause. A plain number is in seconds.

        No game time passes meanwhile, so tests and replays are not affected.
        """
        self._frozen_seconds = max(
            self._frozen_seconds, to_ticks(duration, self.game.rate) * self.dt
        )

    @overload
    async def outside(self, work: Callable[..., object], *args: object, returns: type[T]) -> T: ...
    @overload
    async def outside(self, work: Callable[..., object], *args: object) -> Any: ...
    async def outside(self, work: Callable[..., object], *args: object, returns: Any = Any) -> Any:
        """Run `work(*args)` in real time, without stalling frames, and return its result.

        An async function runs on Trio, so `await world.outside(trio.sleep, 2)` waits two real
        seconds. A plain function runs in a thread, and one marked with `hosting.on_asyncio` runs
        on asyncio.

        The result arrives on a tick and is recorded, so that a replay need not run `work` again.
        It must therefore fit JSON, and `returns` names the type to read it back as.

        If the work fails, this raises `OutsideError`. Awaiting it anywhere but in a behaviour
        raises `GameError`.
        """
        return await self._jobs.run(work, args, returns)

    @property
    def waits_for_outside(self) -> bool:
        """Whether work that was given to `outside` is under way."""
        return self.live and bool(self._jobs.pending)

    def settle(self) -> None:
        """Run the behaviours that are new or newly woken, without advancing time."""
        self._scheduler.settle()
        self._graveyard.release()

    def step(self, recorded: Snapshot | None = None) -> None:
        """Run one tick, with the `recorded` input or else with what has gathered in `input`.

        The window and the test kit call this for you. It raises `BehaviourError` if a behaviour
        fails, and `GameError` if the world is closed.
        """
        scheduler = self._scheduler
        if scheduler.closed:
            raise MistakeError("this world is closed")
        outside = scheduler.stepper.take_over()
        self.__dict__["live"] = recorded is None
        try:
            self._run_tick(recorded)
        finally:
            scheduler.stepper.hand_back(outside)
        if self._graveyard:
            self._graveyard.release()
        if self.live and self._jobs.unlaunched and not self.offline:
            self._jobs.launch()

    def _run_tick(self, recorded: Snapshot | None) -> None:
        scheduler = self._scheduler
        if scheduler.ready:  # Something was spawned or woken between ticks.
            scheduler.settle()
        self.scene._begin_tick()
        scheduler.begin_tick()
        snapshot = self.input._take() if recorded is None else recorded
        if snapshot is not self._snapshot:
            self._feed(snapshot)
        if self._input_readers:
            for read in tuple(self._input_readers):
                read()
        scheduler.run_phase(Phase.TICK)
        scheduler.run_phase(Phase.BEFORE_PHYSICS)
        rooms = self._rooms
        if rooms is not None and rooms.next is not None:
            rooms.follow()
        scheduler.half_tick += 1
        self.space._step(self.dt)
        scheduler.run_phase(Phase.AFTER_PHYSICS)
        # Touches are reported in the order that they happened, and behaviours react in between.
        while self.space._report_touches():
            scheduler.settle()
        if rooms is not None:
            rooms.follow()
        scheduler.run_phase(Phase.PAINT)
        if self._attachments.links:
            self._attachments.follow()
        self._follow_hero()

    async def _checkpoint(self) -> None:
        """Give Trio's own loop a turn now and then, and on every tick while outside work runs.

        Code that steps a world as fast as it can calls this between ticks.
        """
        if self._jobs.pending or not self._scheduler.tick % _TICKS_PER_CHECKPOINT:
            await trio.lowlevel.checkpoint()

    def _follow_hero(self) -> None:
        """Move the main camera after the hero, and each other view after what it follows."""
        hero = self._hero
        for view in self.scene._views:
            view._aim(hero)
            hero = None

    def state(self) -> bytes:
        """Return an 8-byte hash of the world's state, by which two runs can be compared.

        It covers the entities, their bodies, properties and stock moves, the world's own
        properties, `carry` and `random`. It does not cover plain attributes or visuals.
        """
        return self._hasher.digest()

    @property
    def hashed(self) -> dict[int, tuple[Property[Any], ...]]:
        """The properties that `state` covers, by the `id` of their entity.

        The world's own properties are under 0, and entities that have none are left out. Each
        read makes a new dict, so changing it has no effect.
        """
        return self._hasher.properties()

    def close(self) -> None:
        """Cancel every behaviour and run its cleanup. A closed world cannot be stepped."""
        self._scheduler.close()

    def _feed(self, snapshot: Snapshot) -> None:
        """Apply one tick's input: the pointer, the held actions and the results of outside work."""
        before, self._snapshot = self._snapshot, snapshot
        self.scene._views[0]._pointer = snapshot.pointer
        if snapshot.held != before.held:
            strengths: dict[int, dict[str, float]] = {held.player: {} for held in before.held}
            for player, action, strength in snapshot.held:
                strengths.setdefault(player, {})[action] = strength
            # Update every player's buttons before waking any behaviour that waits for one.
            changes = []
            for player in sorted(strengths):
                carried = [action for owner, action in snapshot.carried if owner == player]
                changes.append((player, self.controls(player)._feed(strengths[player], carried)))
            for player, buttons in changes:
                self._controls[player]._announce(buttons)
        for result in snapshot.results:
            self._jobs.finish(result)
