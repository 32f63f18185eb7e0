"""A thing in a world, and the owner of behaviours."""

from __future__ import annotations

import functools
import inspect
from collections.abc import AsyncIterable, Awaitable, Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, cast

from hoptick.errors import MistakeError
from hoptick.input import Controls
from hoptick.physics import Body
from hoptick.scene import Sprite, Visual
from hoptick.scene.attributes import RENAME
from hoptick.waits import Behaviour, Property, Signal, State, override
from hoptick.waits.behaviour import Running
from hoptick.world.core import assignments
from hoptick.world.core.declarations import Behaviours, engine_method, finish_class, read_class
from hoptick.world.core.handlers import Handler, name_of, on_each, on_first

if TYPE_CHECKING:
    from hoptick.world.core.world import World

T = TypeVar("T")
E = TypeVar("E", bound="Entity")
V = TypeVar("V", bound=Visual)

_PLAIN = frozenset({float, int, bool, str, tuple, list, dict, type(None)})
_FARTHEST_ORIGIN = 4  # in widths of the body: anything farther is a position in px
_store = object.__setattr__


class Spot:
    """Where an entity with no body is."""

    __slots__ = ("x", "y")
    width = height = 0.0
    _x: float
    _y: float

    def __init__(self) -> None:
        self.x = self.y = 0.0

    def teleport(self, x: float, y: float) -> None:
        self.x, self.y = x, y

    @property
    def feet(self) -> tuple[float, float]:
        return self.x, self.y + self.height / 2


# A body's names for the same two slots, so that drawing reads any anchor without a call.
Spot._x, Spot._y = vars(Spot)["x"], vars(Spot)["y"]


class _NoWorldYet:
    def __get__(self, entity: object, owner: type) -> Self:
        if entity is None:
            return self
        raise MistakeError(
            f"{owner.__name__} is not in a world yet: spawn it first, and do this in `setup` or "
            "in a behaviour, not in `__init__`"
        )


class _Shadowable(Generic[T]):
    """Shows a private attribute under an everyday name, until a game uses that name itself."""

    def __init__(self, private_name: str) -> None:
        self._private_name = private_name

    def __get__(self, entity: object, owner: type) -> T:
        return cast("T", self if entity is None else getattr(entity, self._private_name))


class Entity:
    """Subclass it, and say in the class body what each one has:

        class Slime(Entity):
            body = Body(24, 16)
            sprite = Sprite("slime_*.svg")
            health = Property(3)
            behaviours = (patrol, flinch)

    Each instance gets its own copy of a body, a visual, a property or a signal written there.
    `behaviours` are called with the entity when it is spawned, and take their turns in that
    order. `__init__` is yours, and need not call this class's.

    A subclass may be a dataclass, and may use everyday names such as `id`, `start`, `end`, `on` or
    `children` for attributes of its own. An assignment that could only be a slip, such as
    `slime.vx = 50` for `slime.body.vx = 50`, raises `GameError`.
    """

    behaviours: Behaviours = ()
    origin: tuple[float, float] = (0.5, 1.0)
    """Which point of its body a level puts on the same point of its cell: by default the feet."""
    player = 0
    """Whose `controls` it reads."""
    id = _Shadowable[int]("_id")
    """Its place in the order of spawning, from 1."""
    world = cast("World", _NoWorldYet())
    parent = _Shadowable["Entity | None"]("_parent")
    running = _Shadowable[Running]("_running")
    """Its behaviours that have not ended, oldest first."""
    children = _Shadowable["list[Entity]"]("_child_list")
    """The living entities that it has spawned, oldest first."""
    visuals = _Shadowable[list[Visual]]("_visual_list")
    """What it shows, oldest first."""

    # A game may take most public names for itself, so the engine uses private ones. It writes
    # them straight to `__dict__`, which is faster and gets past a frozen dataclass.
    _id = 0
    _parent: Entity | None = None
    _anchor: Body | Spot
    _running: Running
    _visuals: dict[Visual, None] | None = None
    _children: dict[int, Entity] | None = None
    _sprite: Sprite | None = None
    _is_set_up = False
    _has_ended = False
    _still_to_end: list[Entity] | None = None  # the list of the ancestor that is ending it

    _finished_class: ClassVar[type | None] = None
    _parts: ClassVar[dict[str, Body | Visual]]
    _first_place: ClassVar[tuple[float, float] | None]
    _declared: ClassVar[tuple[str, ...]]
    _checked: ClassVar[set[str]]  # the names for which an assignment may be more than a store
    _start_behaviour: ClassVar[Callable[..., Behaviour]]
    _end_entity: ClassVar[Callable[..., None]]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        read_class(cls, Entity)

    @classmethod
    def _finish_class(cls) -> None:
        members = finish_class(cls, Entity)
        cls._parts = {k: v for k, v in members.items() if isinstance(v, Body | Visual)}
        has_a_place = "x" in members or "y" in members
        cls._first_place = (members.get("x", 0.0), members.get("y", 0.0)) if has_a_place else None
        cls._declared = tuple(sorted(k for k, v in members.items() if isinstance(v, Property)))
        cls._checked = {*assignments.CHECKED, *cls._parts}
        if "body" in cls._parts:
            cls._checked |= assignments.CHECKED_WITH_A_BODY
        for name, value in members.items():
            if isinstance(value, Signal):
                cls._checked.add(name)
        cls._start_behaviour = engine_method(cls, "start", 1)
        cls._end_entity = engine_method(cls, "end", 0)
        cls._finished_class = cls

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        if cls._finished_class is not cls:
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
            own["_anchor"] = Spot()
        if cls._first_place:
            self._anchor.teleport(*cls._first_place)
        return self

    def _assign(self, name: str, value: Any) -> None:
        if name not in self._checked:
            if type(value) in _PLAIN or not isinstance(value, assignments.PARTS):
                _store(self, name, value)
                return
            if value is self.__dict__.get(name):  # as after `+=` on a property
                return
        elif type(value) is float or type(value) is int:
            if name == "x":
                self._anchor.x = value
                return
            if name == "y":
                self._anchor.y = value
                return
        assignments.assign(self, name, value)

    if not TYPE_CHECKING:  # or type checkers would accept any misspelt attribute
        __setattr__ = _assign

    def _advice_about(self, name: str) -> str | None:
        return assignments.advice_on_reading(self, name)

    def __init__(self) -> None:
        """Takes no arguments, so that a wrong one is an error."""

    def setup(self) -> None:
        """Called once it is in its world and in its place, before its `behaviours` start."""

    @property
    def body(self) -> Body:
        if isinstance(self._anchor, Spot):
            raise MistakeError(f"{self} has no body: put `body = Body(width, height)` in its class")
        return self._anchor

    @body.setter
    def body(self, body: Body) -> None:
        if body is not self._anchor and body is not self._parts.get("body"):
            assignments.adopt_body(self, body)
            if isinstance(spot := self._anchor, Spot) and (spot.x or spot.y):
                body.teleport(spot.x, spot.y)
            self.__dict__["_anchor"], body.owner = body, self

    @property
    def sprite(self) -> Sprite:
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
        """Of its centre, in px."""
        return self._anchor.x

    @x.setter
    def x(self, x: float) -> None:
        self._anchor.x = x

    @property
    def y(self) -> float:
        """Of its centre, in px. Down is positive."""
        return self._anchor.y

    @y.setter
    def y(self, y: float) -> None:
        self._anchor.y = y

    @functools.cached_property
    def ended(self) -> State:
        """Holds once it has ended: `await hero.ended`."""
        return State(f"the end of {type(self).__name__}")

    @property
    def controls(self) -> Controls:
        return self.world.controls(self.player)

    @property
    def _child_list(self) -> list[Entity]:
        return list((self._children or {}).values())

    @property
    def _visual_list(self) -> list[Visual]:
        return list(self._visuals or ())

    def properties(self) -> dict[str, Property[Any]]:
        """Its observable properties, by name."""
        declared = {name: getattr(self, name) for name in self._declared}
        return declared | {k: v for k, v in vars(self).items() if isinstance(v, Property)}

    _watched_properties = properties

    def start(
        self,
        script: Callable[[Self], Awaitable[object]] | Awaitable[object],
        name: str | None = None,
    ) -> Behaviour:
        """Run a behaviour until it returns or this entity ends.

        `script` is a function to call with this entity, `start(jump)`, or a coroutine,
        `start(dash(hero, 300))`. With a `name`, it replaces the last one of that name, whose
        cleanup ends first.
        """
        if name is not None and not isinstance(name, str):
            raise MistakeError(
                f"the second argument of `start` is a name, not {name!r}: to pass arguments, "
                "call the function, as in `start(dash(hero, 300))`"
            )
        coroutine = script(self) if callable(script) else script
        label = name or name_of(script)
        if not inspect.isawaitable(coroutine):
            if not callable(script):
                raise MistakeError(f"`start` takes an `async def` function, not {script!r}")
            raise MistakeError(f"{label} cannot be a behaviour: define it with `async def`")
        before = Entity.stop(self, name) if name else None
        behaviour = Behaviour(self.world._scheduler, coroutine, self, label, self._running, before)
        if self._has_ended:
            behaviour.cancel()
        return behaviour

    def stop(self, name: str) -> Behaviour | None:
        """Cancel the newest behaviour of this name, if one runs, and give it."""
        if not isinstance(name, str):
            if isinstance(name, Behaviour):
                raise MistakeError("`stop` takes a name: call `cancel()` on what `start` returned")
            raise MistakeError(f"`stop` takes a name: write `stop({name_of(name)!r})`")
        if (behaviour := self._running.newest(name)) is not None:
            behaviour.cancel()
        return behaviour

    def on(self, event: AsyncIterable[T], handler: Handler[T]) -> Behaviour:
        """Call `handler` each time `event` comes, with its value if the handler needs one.

        A handler that is a coroutine function finishes before it is called again.
        """
        return self._start_behaviour(on_each(event, handler))

    def once(self, event: Awaitable[T], handler: Handler[T]) -> Behaviour:
        """Like `on`, for the first time only."""
        return self._start_behaviour(on_first(event, handler))

    def spawn(
        self,
        child: E | Callable[[], E],
        at: tuple[float, float] | None = None,
        *,
        feet: tuple[float, float] | None = None,
    ) -> E:
        """Spawn an entity that ends when this one does. It starts here, unless told otherwise."""
        at = (self.x, self.y) if at is None else at
        return self.world.spawn(child, at, feet=feet, parent=self)

    def show(self, visual: V) -> V:
        """Draw something at this entity for as long as it lives."""
        if not self._has_ended:
            self.world.scene.show(visual, self._anchor, self)
            if self._visuals is None:
                self.__dict__["_visuals"] = {visual: None}
            else:
                self._visuals[visual] = None
        return visual

    def hide(self, visual: Visual) -> None:
        """Stop drawing one of its visuals, if that is shown."""
        if self._visuals and visual in self._visuals:
            del self._visuals[visual]
            self.world.scene.hide(visual)
        elif not isinstance(visual, Visual):
            raise MistakeError(f"cannot hide {visual!r}: give a visual, such as `self.sprite`")

    _show_visual, _hide_visual = show, hide

    def override(self, **values: object) -> AbstractContextManager[None]:
        """Set attributes or properties for the length of a `with` block."""
        return override(self, **values)

    def end(self) -> None:
        """Leave the world now. Its behaviours and children end too, and clean up in this tick."""
        if self._has_ended:
            return
        self.world._remove(self)
        if self._parent is not None and self._parent._children:
            self._parent._children.pop(self._id, None)
        for behaviour in tuple(self._running):
            behaviour.cancel()
        self.world._scheduler.generators.end_owner(self)
        for visual in tuple(self._visuals or ()):
            self._hide_visual(visual)
        self.__dict__["_has_ended"] = True
        self.ended.set(True)
        if self._children:
            self._end_children()

    def _end_children(self) -> None:
        """End its descendants, depth first, in one loop: a chain may be too long to recurse."""
        waiting = self._child_list[::-1]
        if self._still_to_end is not None:
            self._still_to_end.extend(waiting)
            return
        while waiting:
            child = waiting.pop()
            child.__dict__["_still_to_end"] = waiting
            try:
                child._end_entity()
            finally:
                child.__dict__["_still_to_end"] = None

    def _enter(self, world: World, number: int, parent: Entity | None) -> None:
        """Come alive. Only `World.spawn` calls this."""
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


def placing_origin(entity: Entity) -> tuple[float, float]:
    """Give its `origin`, or raise `MistakeError` if the game has put something else there."""
    match entity.origin:
        case (int() | float() as across, int() | float() as down):
            if max(abs(across), abs(down)) <= _FARTHEST_ORIGIN:
                return across, down
    raise MistakeError(
        f"{type(entity).__name__}: `origin` is the point of its body that a level places, in "
        f"fractions of its size such as (0.5, 1), not {entity.origin!r}. {RENAME}"
    )


end = end_entity
