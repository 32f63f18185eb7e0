"""A thing in a world, and the owner of behaviours."""

from __future__ import annotations

import copy
import functools
import inspect
from collections.abc import AsyncIterable, Awaitable, Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, cast

from hoptick.input import Controls
from hoptick.physics import Body
from hoptick.scene import Sprite, Visual
from hoptick.scheduler import MistakeError
from hoptick.waits import Behaviour, Property, State, override
from hoptick.waits.behaviour import Running
from hoptick.world.declarations import Behaviours, check_class
from hoptick.world.scripts import Handler, name_of, on_each, on_first

if TYPE_CHECKING:
    from hoptick.world.world import World

T = TypeVar("T")
E = TypeVar("E", bound="Entity")
V = TypeVar("V", bound=Visual)


class Spot:
    """Where an entity with no body is."""

    __slots__ = ("x", "y")
    width = height = 0.0
    cx: float
    cy: float

    def __init__(self) -> None:
        self.x = self.y = 0.0

    @property
    def feet(self) -> tuple[float, float]:
        return self.x, self.y + self.height / 2


# A body's names for the same two slots, so that drawing reads any anchor without a call.
Spot.cx, Spot.cy = vars(Spot)["x"], vars(Spot)["y"]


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
    _id = 0
    _parent: Entity | None = None
    _anchor: Body | Spot
    _running: Running
    _visuals: dict[Visual, None] | None = None
    _children: dict[int, Entity] | None = None
    _sprite: Sprite | None = None
    _has_ended = False
    _parts: ClassVar[dict[str, Body | Visual]] = {}
    _declared: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        check_class(cls)
        cls._parts = {}
        for base in reversed(cls.__mro__):
            for name, value in vars(base).items():
                if isinstance(value, Body | Visual):
                    cls._parts[name] = value
            cls._parts |= vars(base).get("_own_parts", {})
        own = {name: cls._parts[name] for name in ("body", "sprite") if name in vars(cls)}
        cls._own_parts = own  # type: ignore[attr-defined]
        for name in own:  # or they would hide the properties of these names
            delattr(cls, name)
        members = {k: each for base in reversed(cls.__mro__) for k, each in vars(base).items()}
        cls._declared = tuple(sorted(k for k in members if isinstance(members[k], Property)))

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        self = super().__new__(cls)
        self._anchor, self._running = Spot(), Running()
        for name, part in cls._parts.items():
            setattr(self, name, copy.copy(part))
        return self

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
        if self._id:
            raise MistakeError(
                f"{self} is spawned already: give it a body in its class or __init__"
            )
        self._anchor = body

    @property
    def sprite(self) -> Sprite:
        if self._sprite is None:
            raise MistakeError(f"{self} has no sprite: put `sprite = Sprite(name)` in its class")
        return self._sprite

    @sprite.setter
    def sprite(self, sprite: Sprite) -> None:
        if self._id:
            if self._sprite is not None:
                self.hide(self._sprite)
            self.show(sprite)
        self._sprite = sprite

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
    def children(self) -> list[Entity]:
        return list((self._children or {}).values())

    @property
    def visuals(self) -> list[Visual]:
        """What it shows, oldest first."""
        return list(self._visuals or ())

    def properties(self) -> dict[str, Property[Any]]:
        """Its observable properties, by name."""
        declared = {name: getattr(self, name) for name in self._declared}
        return declared | {k: v for k, v in vars(self).items() if isinstance(v, Property)}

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
        coroutine = script(self) if callable(script) else script
        label = name or name_of(script)
        if not inspect.isawaitable(coroutine):
            raise MistakeError(f"{label} cannot be a behaviour: define it with `async def`")
        before = self.stop(name) if name else None
        behaviour = Behaviour(self.world.scheduler, coroutine, self, label, self._running, before)
        if self._has_ended:
            behaviour.cancel()
        return behaviour

    def stop(self, name: str) -> Behaviour | None:
        """Cancel the newest behaviour of this name, if one runs, and give it."""
        if (behaviour := self._running.newest(name)) is not None:
            behaviour.cancel()
        return behaviour

    def on(self, event: AsyncIterable[T], handler: Handler[T]) -> Behaviour:
        """Call `handler` each time `event` comes, with its value if the handler needs one.

        A handler that is a coroutine function finishes before it is called again.
        """
        return self.start(on_each(event, handler))

    def once(self, event: Awaitable[T], handler: Handler[T]) -> Behaviour:
        """Like `on`, for the first time only."""
        return self.start(on_first(event, handler))

    def spawn(
        self,
        child: E | Callable[[], E],
        at: tuple[float, float] | None = None,
        *,
        feet: tuple[float, float] | None = None,
    ) -> E:
        """Spawn an entity that ends when this one does. It starts here, unless told otherwise."""
        return self.world.spawn(child, at or (self.x, self.y), feet=feet, parent=self)

    def show(self, visual: V) -> V:
        """Draw something at this entity for as long as it lives."""
        if not self._has_ended:
            self.world.scene.show(visual, self._anchor, self)
            self._visuals = self._visuals or {}
            self._visuals[visual] = None
        return visual

    def hide(self, visual: Visual) -> None:
        if self._visuals and visual in self._visuals:
            del self._visuals[visual]
            self.world.scene.hide(visual)

    def override(self, **values: object) -> AbstractContextManager[None]:
        """Set attributes or properties for the length of a `with` block."""
        return override(self, **values)

    def end(self) -> None:
        """Leave the world now. Its behaviours and children end too, and clean up in this tick."""
        if self._has_ended:
            return
        self.world.forget(self)
        if self._parent is not None and self._parent._children:
            self._parent._children.pop(self._id, None)
        for behaviour in tuple(self._running):
            behaviour.cancel()
        for visual in self.visuals:
            self.hide(visual)
        self._has_ended = True
        self.ended.set(True)
        for child in self.children:
            child.end()

    def _enter(self, world: World, number: int, parent: Entity | None) -> None:
        """Come alive. Only `World.spawn` calls this."""
        self.world, self._id, self._parent = world, number, parent
        for value in tuple(vars(self).values()):
            if isinstance(value, Visual) and value not in (self._visuals or ()):
                self.show(value)
        self.setup()
        for script in self.behaviours:
            self.start(script)
        if parent is not None and not self._has_ended:
            parent._children = parent._children or {}
            parent._children[number] = self
            if parent._has_ended:
                self.end()

    def __str__(self) -> str:
        return f"{type(self).__name__}#{self._id}"

    def __repr__(self) -> str:
        return f"<{self!s} at ({self.x:g}, {self.y:g})>"
