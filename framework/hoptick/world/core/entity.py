"""The `Entity` class: a game object, which owns a body, visuals and behaviours."""

from __future__ import annotations

import functools
import inspect
from collections.abc import AsyncIterable, Awaitable, Callable
from contextlib import AbstractContextManager
from types import CoroutineType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, cast

from hoptick.errors import MistakeError, callable_name
from hoptick.input import Controls
from hoptick.physics import Body
from hoptick.scene import Sprite, Visual
from hoptick.scene.attributes import RENAME
from hoptick.scene.sounds import SoundHandle, Source
from hoptick.scene.view import WithBlock
from hoptick.waits import Behaviour, Condition, Property, Signal, State, override
from hoptick.waits.behaviour import Running
from hoptick.world.core import assignments
from hoptick.world.core.anchor import PointAnchor
from hoptick.world.core.declarations import Behaviours, engine_method, finish_class, prepare_class
from hoptick.world.core.handlers import Handler, on_each, on_first
from hoptick.world.core.invulnerability import Invulnerability

if TYPE_CHECKING:
    from hoptick.world.core.attachments import HitBox
    from hoptick.world.core.world import World

T = TypeVar("T")
E = TypeVar("E", bound="Entity")
V = TypeVar("V", bound=Visual)
Facing = float | tuple[float, float] | Property[Any]
"""A side (-1 or 1), a direction such as `(0, -1)` for up, or a property that holds either."""

_PLAIN_TYPES = frozenset({float, int, bool, str, tuple, list, dict, type(None)})
_MAX_ORIGIN = 4  # In body sizes. A larger `origin` must have been meant as pixels.
_store = object.__setattr__


class _NoWorldYet:
    """Stands in for `Entity.world` until the entity is spawned, to give a helpful error."""

    def __get__(self, entity: object, owner: type) -> Self:
        if entity is None:
            return self
        raise MistakeError(
            f"{owner.__name__} is not in a world yet: spawn it first, and do this in `setup` or "
            "in a behaviour, not in `__init__`"
        )


class _Shadowable(Generic[T]):
    """Exposes a private attribute under a public name, which a game may assign for its own use."""

    def __init__(self, private_name: str) -> None:
        self._private_name = private_name

    def __get__(self, entity: object, owner: type) -> T:
        return cast("T", self if entity is None else getattr(entity, self._private_name))


class Entity:
    """A game object, such as a hero, an enemy or a coin.

    Subclass it, and list in the class body what each instance has:

        async def hop(slime):
            while True:
                await seconds(2)
                slime.body.vy = -300

        class Slime(Entity):
            body = Body(24, 16)
            sprite = Sprite("slime_*.svg")
            health = Property(3)
            behaviours = (hop,)

    Each instance gets its own copy of every body, visual, property and signal in the class body.
    When the entity is spawned, each of its `behaviours` is called with it. They take their turns
    in that order, and are cancelled when the entity ends.

    A subclass may define `__init__` without calling this one, and may be a dataclass. It may use
    everyday names such as `id`, `start`, `end`, `on` or `children` for attributes of its own. An
    assignment that can only be a mistake, such as `slime.vx = 50` for `slime.body.vx = 50`,
    raises `GameError`.
    """

    behaviours: Behaviours = ()
    """The coroutine functions that start, each with the entity as argument, when it is spawned."""
    origin: tuple[float, float] = (0.5, 1.0)
    """The point by which a level places the entity, in fractions of its body's width and height.

    That point goes on the same point of the entity's cell or map object. The default stands the
    entity on the middle of the bottom edge, and `(0.5, 0.5)` centres it.
    """
    player = 0
    """The number of the player whose `controls` the entity reads. The first player is 0."""
    id = _Shadowable[int]("_id")
    """The entity's number. Entities are numbered from 1 as they are spawned, and are 0 before."""
    world = cast("World", _NoWorldYet())
    """The `World` that the entity is in. Reading it before the spawn raises `GameError`."""
    parent = _Shadowable["Entity | None"]("_parent")
    """The entity that this one ends with, or None if it has none."""
    running = _Shadowable[Running]("_running")
    """The entity's behaviours that have not ended, oldest first."""
    children = _Shadowable["list[Entity]"]("_child_list")
    """A list of the living entities whose `parent` this one is, oldest first."""
    visuals = _Shadowable[list[Visual]]("_visual_list")
    """A list of the visuals that the entity shows, oldest first."""
    is_invulnerable = _Shadowable[Condition]("_is_invulnerable")
    """A condition that holds while the entity is in an `invulnerable` block."""

    # A game may take most public names for itself, so the engine uses private ones. It writes
    # them straight to `__dict__`, which is faster and also works on a frozen dataclass.
    _id = 0
    _parent: Entity | None = None
    _anchor: Body | PointAnchor
    _running: Running
    _visuals: dict[Visual, None] | None = None
    _children: dict[int, Entity] | None = None
    _sprite: Sprite | None = None
    _is_set_up = False
    _map_key: str | None = None
    _has_ended = False
    _ending_stack: list[Entity] | None = None  # Set while an ancestor is ending this entity.

    # `_finish_class` works these out once for each subclass.
    _finished_class: ClassVar[type | None] = None
    _parts: ClassVar[dict[str, Body | Visual]]  # Each instance gets a copy of these.
    _first_position: ClassVar[tuple[float, float] | None]
    _property_names: ClassVar[tuple[str, ...]]
    _checked_names: ClassVar[set[str]]  # Assigning to these is more than storing a value.
    _start_behaviour: ClassVar[Callable[..., Behaviour]]
    _end_entity: ClassVar[Callable[..., None]]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        prepare_class(cls, Entity)

    @classmethod
    def _finish_class(cls) -> None:
        members = finish_class(cls, Entity)

        def members_of_type(*types: type) -> dict[str, Any]:
            return {name: value for name, value in members.items() if isinstance(value, types)}

        cls._parts = members_of_type(Body, Visual)
        cls._property_names = tuple(sorted(members_of_type(Property)))
        cls._first_position = None
        if "x" in members or "y" in members:
            cls._first_position = members.get("x", 0.0), members.get("y", 0.0)
        cls._checked_names = {*assignments.CHECKED_NAMES, *cls._parts, *members_of_type(Signal)}
        if "body" in cls._parts:
            cls._checked_names |= assignments.CHECKED_NAMES_WITH_A_BODY
        cls._start_behaviour = engine_method(cls, "start", 1)
        cls._end_entity = engine_method(cls, "end", 0)
        cls._finished_class = cls

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        if cls._finished_class is not cls:
            cls._finish_class()
        for name in cls._property_names:
            if not isinstance(getattr(cls, name), Property):  # As after `Hero.health = 5`.
                cls._finish_class()
        self = super().__new__(cls)
        own = self.__dict__
        own["_running"] = Running()
        for name, part in cls._parts.items():
            if name == "body":
                own["_anchor"] = body = part.__copy__()
                body.owner = self
            else:
                own["_sprite" if name == "sprite" else name] = part.__copy__()
        if "_anchor" not in own:
            own["_anchor"] = PointAnchor()
        if cls._first_position:
            self._anchor.teleport(*cls._first_position)
        return self

    def _assign(self, name: str, value: Any) -> None:
        """Set an attribute. This runs for every assignment, so the common cases come first."""
        if name not in self._checked_names:
            if type(value) in _PLAIN_TYPES or not isinstance(value, assignments.CHECKED_TYPES):
                _store(self, name, value)
                return
            if value is self.__dict__.get(name):  # `+=` on a property assigns it to itself.
                return
        elif type(value) is float or type(value) is int:
            if name == "x":
                self._anchor.x = value
                return
            if name == "y":
                self._anchor.y = value
                return
        assignments.assign(self, name, value)

    if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt attribute.
        __setattr__ = _assign

    def _advice_about(self, name: str) -> str | None:
        return assignments.advice_on_reading(self, name)

    def __init__(self) -> None:
        """Make an entity that is in no world yet. A subclass may take any arguments."""

    def setup(self) -> None:
        """Override this to prepare the entity when it is spawned.

        It is called once the entity has its `world` and its position, and before its `behaviours`
        start. It cannot be `async`.
        """

    @property
    def body(self) -> Body:
        """The entity's physics `Body`. Reading it raises `GameError` if the entity has none.

        Set it in the class body or in `__init__`. Setting it after the spawn raises `GameError`.
        """
        if type(self._anchor) is PointAnchor:
            raise MistakeError(f"{self} has no body: put `body = Body(width, height)` in its class")
        return self._anchor  # type: ignore[return-value]

    @body.setter
    def body(self, body: Body) -> None:
        if body is not self._anchor and body is not self._parts.get("body"):
            assignments.check_new_body(self, body)
            self._checked_names.update(assignments.CHECKED_NAMES_WITH_A_BODY)
            if isinstance(point := self._anchor, PointAnchor) and (point.x or point.y):
                body.teleport(point.x, point.y)
            self.__dict__["_anchor"] = body
            body.owner = self

    @property
    def sprite(self) -> Sprite:
        """The entity's main `Sprite`. Reading it raises `GameError` if the entity has none.

        Assigning another sprite shows that one in place of the old one.
        """
        if self._sprite is None:
            raise MistakeError(f"{self} has no sprite: put `sprite = Sprite(name)` in its class")
        return self._sprite

    @sprite.setter
    def sprite(self, sprite: Sprite) -> None:
        if self._id:
            self._show_visual(sprite)
            if self._sprite is not None and self._sprite is not sprite:
                self._hide_visual(self._sprite)
        self.__dict__["_sprite"] = sprite

    @property
    def x(self) -> float:
        """The x of the entity's centre in the world, in pixels. It grows to the right."""
        return self._anchor._x

    @x.setter
    def x(self, x: float) -> None:
        self._anchor.x = x

    @property
    def y(self) -> float:
        """The y of the entity's centre in the world, in pixels. It grows downwards."""
        return self._anchor._y

    @y.setter
    def y(self, y: float) -> None:
        self._anchor.y = y

    @functools.cached_property
    def ended(self) -> State:
        """A condition that is true once the entity has ended. Test it, or `await hero.ended`."""
        return State(f"the end of {type(self).__name__}", self._has_ended)

    @property
    def controls(self) -> Controls:
        """The buttons and axes of the player whose number is in `player`."""
        return self.world.controls(self.player)

    @property
    def _child_list(self) -> list[Entity]:
        return list((self._children or {}).values())

    @property
    def _visual_list(self) -> list[Visual]:
        return list(self._visuals or ())

    def properties(self) -> dict[str, Property[Any]]:
        """Return each `Property` of the entity, by name."""
        declared = {name: getattr(self, name) for name in self._property_names}
        return declared | {k: v for k, v in vars(self).items() if isinstance(v, Property)}

    _watched_properties = properties  # The engine uses this name, which a game will not take.

    def start(
        self,
        script: Callable[[Self], Awaitable[object]] | Awaitable[object],
        name: str | None = None,
    ) -> Behaviour:
        """Start a behaviour, which runs until it returns or this entity ends.

        `script` is either a coroutine function, which is called with this entity, as in
        `start(jump)`, or a coroutine, as in `start(dash(hero, 300))`. Anything else raises
        `GameError`.

        If a `name` is given, the newest behaviour of that name is cancelled, and the new one
        begins when its cleanup is over. The result can be awaited or cancelled.
        """
        if name is not None and not isinstance(name, str):
            raise MistakeError(
                f"the second argument of `start` is a name, not {name!r}: to pass arguments, "
                "call the function, as in `start(dash(hero, 300))`"
            )
        coroutine = script(self) if callable(script) else script
        label = name or callable_name(script)
        if type(coroutine) is not CoroutineType and not inspect.isawaitable(coroutine):
            if not callable(script):
                raise MistakeError(f"`start` takes an `async def` function, not {script!r}")
            raise MistakeError(f"{label} cannot be a behaviour: define it with `async def`")
        old = Entity.stop(self, name) if name else None
        behaviour = Behaviour(self.world._scheduler, coroutine, self, label, self._running, old)
        if self._has_ended:
            behaviour.cancel()
        return behaviour

    def stop(self, name: str) -> Behaviour | None:
        """Cancel the newest behaviour of this name and return it, or return None if none runs.

        A behaviour's name is the one given to `start`, or else the name of its function.
        """
        if not isinstance(name, str):
            if isinstance(name, Behaviour):
                raise MistakeError("`stop` takes a name: call `cancel()` on what `start` returned")
            raise MistakeError(f"`stop` takes a name: write `stop({callable_name(name)!r})`")
        if (behaviour := self._running.newest(name)) is not None:
            behaviour.cancel()
        return behaviour

    def on(self, event: AsyncIterable[T], handler: Handler[T]) -> Behaviour:
        """Call `handler` each time that `event` happens, until this entity ends.

        The handler is given the event's value if it has a required parameter. An `async` handler
        finishes before it is called again. To stop listening, cancel the returned behaviour.
        """
        return self._start_behaviour(on_each(event, handler))

    def once(self, event: Awaitable[T], handler: Handler[T]) -> Behaviour:
        """Call `handler` the next time that `event` happens, and never again. See `on`."""
        return self._start_behaviour(on_first(event, handler))

    def spawn(
        self,
        child: E | Callable[[], E],
        at: tuple[float, float] | None = None,
        *,
        feet: tuple[float, float] | None = None,
    ) -> E:
        """Spawn a child entity, which ends when this one does, and return it.

        The arguments are those of `World.spawn`, but the default position is this entity's
        centre. The child does not move with its parent: `attach` is for that.
        """
        at = (self.x, self.y) if at is None else at
        return self.world.spawn(child, at, feet=feet, parent=self)

    def attach(
        self,
        child: E | Callable[[], E],
        x: float = 0,
        y: float = 0,
        *,
        facing: Facing | None = None,
    ) -> E:
        """Spawn a child that moves with this entity and ends with it, and return the child.

        Its centre stays `x` px ahead of this entity's centre, and `y` px below that. Ahead is to
        the right, unless the stock moves face left or the sprite has `flip_x`. Then it is to the
        left, and the child's sprite is mirrored too. In a top-down level it is the `heading` of the
        stock moves. `facing` names the way instead: 1, -1, a direction such as `(0, -1)` for up,
        or a `Property` that holds one of these.

        Attaching a child again gives it a new offset. Any other entity that is spawned already
        raises `GameError`.
        """
        return self.world._attachments.attach(self, child, x, y, facing)

    def hit_box(
        self,
        width: float | str,
        height: float | None = None,
        x: float = 0,
        y: float = 0,
        *,
        category: str = "hit box",
        facing: Facing | None = None,
    ) -> AbstractContextManager[HitBox]:
        """Attach a `HitBox` of this size, in px, for the length of a `with` block.

        `x`, `y` and `facing` place it as `attach` does. If it faces up or down, its width and
        height change places. Other bodies can wait for `touches(category)`.

        With a name in place of the size, it follows that Aseprite slice of the entity's sprite,
        and is off on frames that lack it. A picture that has no such slice raises `GameError`.
        """
        block = self.world._attachments.hit_box(self, (width, height), (x, y), category, facing)
        return WithBlock(block, "hit_box")

    def invulnerable(self, *, blink: bool = True) -> AbstractContextManager[None]:
        """Make deadly zones, `Stomp` and hit boxes pass the entity by, for a `with` block.

        Its sprite blinks meanwhile, unless `blink` is False. Blocks may overlap. A fall out of
        the level still kills a hero.
        """
        return WithBlock(self._invulnerability.block(blink), "invulnerable")

    @functools.cached_property
    def _invulnerability(self) -> Invulnerability:
        return Invulnerability(self)

    @property
    def _is_invulnerable(self) -> State:
        return self._invulnerability.holds

    def show(self, visual: V) -> V:
        """Draw a visual relative to this entity until the entity ends, and return the visual."""
        if not self._has_ended:
            self.world.scene.show(visual, self._anchor, self)
            if self._visuals is None:
                self.__dict__["_visuals"] = {visual: None}
            else:
                self._visuals[visual] = None
        return visual

    def hide(self, visual: Visual) -> None:
        """Stop drawing one of this entity's visuals. Hiding a hidden visual does nothing."""
        if self._visuals and visual in self._visuals:
            del self._visuals[visual]
            self.world.scene.hide(visual)
        elif not isinstance(visual, Visual):
            raise MistakeError(f"cannot hide {visual!r}: give a visual, such as `self.sprite`")
        elif visual.owner is self:  # It may be in one of this entity's groups.
            self.world.scene.hide(visual)

    _show_visual, _hide_visual = show, hide  # A game may use the public names for itself.

    def play_sound(
        self, name: str, *, pitch: float = 1.0, volume: float = 1.0, loop: bool = False
    ) -> SoundHandle:
        """Play a sound that comes from this entity, and return its handle.

        It is panned to the entity's side of the view, and dies away over one view's width outside
        it. A loop ends with the entity, and any other sound plays to its end. The arguments are
        those of `World.play_sound`.
        """
        source = Source(self._anchor, lambda: self._has_ended)
        return self.world.scene._play(name, pitch, volume, loop, source)

    def override(self, **values: object) -> AbstractContextManager[None]:
        """Set attributes or properties for the length of a `with` block.

        They are restored however the block ends: `with hero.override(invincible=True): ...`.
        """
        return override(self, **values)

    def end(self) -> None:
        """Remove the entity from its world now. Ending it again does nothing.

        Its children end too. Its behaviours are cancelled, and run their cleanup in this tick.
        """
        if self._has_ended:
            return
        world, own = self.world, self.__dict__
        world._remove(self)
        if self._parent is not None and self._parent._children:
            self._parent._children.pop(self._id, None)
        for behaviour in tuple(self._running):
            behaviour.cancel()
        world._scheduler.generators.end_owner(self)
        if self._visuals:
            for visual in tuple(self._visuals):
                self._hide_visual(visual)
        own["_has_ended"] = True
        if "ended" in own:  # It is made when it is first read.
            self.ended.set(True)
        if self._children:
            self._end_children()

    def end_for_good(self) -> None:
        """End the entity, and have `world.journey` remember that its map must not make it again.

        It raises `GameError` if the entity was spawned by code, and not by a map.
        """
        if self._map_key is None:
            raise MistakeError(
                f"{self} was not placed by a map, so nothing would make it again: call `end()`"
            )
        if self._map_key not in (gone := self.world._journey.gone):
            gone.append(self._map_key)
        self._end_entity()

    def _end_children(self) -> None:
        """End all descendants, depth first.

        A chain of children may be too long for recursion. So the first ancestor loops over a
        stack, and each descendant that it ends only pushes its own children there.
        """
        stack = self._child_list[::-1]
        if self._ending_stack is not None:
            self._ending_stack.extend(stack)
            return
        while stack:
            child = stack.pop()
            child.__dict__["_ending_stack"] = stack
            try:
                child._end_entity()
            finally:
                child.__dict__["_ending_stack"] = None

    def _enter(self, world: World, number: int, parent: Entity | None) -> None:
        """Show the visuals, call `setup` and start the behaviours, as the last step of a spawn."""
        own = self.__dict__
        own["world"], own["_id"], own["_parent"] = world, number, parent
        for value in tuple(own.values()):
            if isinstance(value, Visual) and value not in (self._visuals or ()):
                self._show_visual(value)
        self.setup()
        own["_is_set_up"] = True
        for script in self.behaviours:
            self._start_behaviour(script)
        if parent is not None and not self._has_ended:
            if parent._children is None:
                parent.__dict__["_children"] = {number: self}
            else:
                parent._children[number] = self
            if parent._has_ended:
                self._end_entity()

    def __str__(self) -> str:
        return f"{type(self).__name__}#{self._id}"

    def __repr__(self) -> str:
        return f"<{self!s} at ({self.x:g}, {self.y:g})>"


def end_entity(entity: Entity) -> None:
    """End an entity of any class, even one that uses the name `end` for something of its own."""
    entity._end_entity()


def is_invulnerable(entity: Entity) -> Condition:
    """Return `entity.is_invulnerable`, even if its class uses that name for something else."""
    return entity._is_invulnerable


def placing_origin(entity: Entity) -> tuple[float, float]:
    """Return an entity's `origin`. Raise `MistakeError` if it is not a pair of fractions."""
    match entity.origin:
        case (int() | float() as across, int() | float() as down):
            if max(abs(across), abs(down)) <= _MAX_ORIGIN:
                return across, down
    raise MistakeError(
        f"{type(entity).__name__}: `origin` is the point of its body that a level places, in "
        f"fractions of its size such as (0.5, 1), not {entity.origin!r}. {RENAME}"
    )
