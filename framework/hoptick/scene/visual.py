"""What all things that are drawn have in common."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager
from operator import attrgetter
from types import SimpleNamespace
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Literal,
    Protocol,
    Self,
    TypedDict,
    Unpack,
    get_args,
)

from hoptick import angles, levels
from hoptick.errors import GameError, unknown
from hoptick.physics.kernel.boxes import Box
from hoptick.scene import colors
from hoptick.scene.view import View
from hoptick.waits import override

if TYPE_CHECKING:
    from hoptick.scene.group import Group
    from hoptick.scene.scene import Scene

Blend = Literal["normal", "add", "multiply"]


class Anchor(Protocol):
    """A box that visuals move with, such as an entity's body."""

    @property
    def _x(self) -> float: ...
    @property
    def _y(self) -> float: ...
    @property
    def _angle(self) -> float: ...
    @property
    def width(self) -> float:
        """The width of the box, in px."""

    @property
    def height(self) -> float:
        """The height of the box, in px."""


class _Nowhere(Box):
    __slots__ = ()
    width = height = 0.0


NOWHERE: Anchor = _Nowhere()
"""The anchor of visuals that have none."""

_COLORS = frozenset({"color", "outline", "tint", "flash", "background", "border"})
_ORDERING = frozenset({"layer", "fixed", "parallax", "view"})
_NUMBERS = frozenset(
    {"layer", "alpha", "scale_x", "scale_y", "radius", "width", "height", "outline_width"}
)
_CHECKED = _COLORS | _ORDERING | _NUMBERS | {"origin", "blend"}
_FIRST_VALUES = (
    *((name, None) for name in ("scene", "owner", "_group")),
    *((name, 0.0) for name in ("x", "y", "angle")),
    ("_shares_settings", False),
)
_store = object.__setattr__
_CROWD = 1000  # visuals in a scene
_MAX_ALPHA = 2  # a tween may overshoot 1, but anything above this was meant to be out of 255


class _Options(TypedDict, total=False):
    """The keywords that every visual takes. Each is an attribute of `Visual` too."""

    x: float
    y: float
    angle: float
    layer: float
    visible: bool
    alpha: float
    blend: Blend
    flash: colors.ColorLike | None
    fixed: bool
    view: View | None
    parallax: float | tuple[float, float]
    origin: tuple[float, float]


class Visual:
    """Something to draw: the base of sprites, shapes, texts, lights and groups.

    Each attribute is also a keyword of every kind of visual, and can be set or tweened at any time.

        coin = world.show(Circle(8, "gold", x=100, y=200, layer=1))
        await tween(coin, 0.5, y=160, alpha=0)
        world.hide(coin)

    A misspelt attribute, or a value of the wrong kind, raises `GameError`.
    """

    # `x`, `y` and `angle` change on every tick, so they are plain slots.
    # Every attribute that has a default below is a setting: `_declare_settings` turns it
    # into a property, which checks a new value and gives the visual a new `_revision`. Visuals
    # with the same revision look the same, so a renderer can key what it works out by it.
    if not TYPE_CHECKING:  # or type checkers would refuse to assign to the settings
        __slots__ = (
            "__weakref__",
            "_group",
            "_revision",
            "_settings",
            "_shares_settings",
            "angle",
            "owner",
            "scene",
            "x",
            "y",
        )
    _defaults: ClassVar[dict[str, Any]] = {}
    _checked: ClassVar[type[Any]]
    _unchecked: ClassVar[type[Any]]
    _settings: SimpleNamespace
    _shares_settings: bool  # with the visual that it was copied from, or with its copies
    _group: Group | None
    _revision: object

    x: float
    """Its distance in px to the right of its entity or group, or else its x in the world."""
    y: float
    """Its distance in px below its entity or group, or else its y in the world."""
    angle: float
    """How many degrees it is turned clockwise. Repeats, canvases and map layers do not turn."""
    layer: float = 0
    """Its depth: a higher layer is nearer. Within a layer, what was shown later is nearer."""
    visible: bool = True
    """Whether it is drawn."""
    alpha: float = 1
    """Its opacity, from 0 for invisible to 1 for opaque."""
    blend: Blend = "normal"
    """How it mixes with what is behind it: "add" brightens, and "multiply" darkens."""
    flash: colors.ColorLike | None = None
    """A colour that replaces its own, or None. A translucent colour replaces it in part."""
    fixed: bool = False
    """Whether it is placed in px of the view, whatever the camera does, and above the world."""
    view: View | None = None
    """The only view that shows it. With None, all views do, or if it is `fixed`, the main one."""
    parallax: float | tuple[float, float] = 1
    """How fast it scrolls: 1 is with the world, and 0 is not at all. A pair is for x and y."""
    origin: tuple[float, float] = (0.5, 0.5)
    """The point, in fractions of its size, that sits on the same point of its anchor's box.

    It also flips, scales and turns about this point: (0.5, 1) keeps feet on the ground.
    """
    owner: object
    """The entity that shows it, or None."""
    scene: Scene | None
    """The scene that shows it, or None."""

    def __init__(self, **options: Unpack[_Options]) -> None:
        for name, value in _FIRST_VALUES:
            _store(self, name, value)
        _store(self, "_settings", SimpleNamespace(**self._defaults))
        _store(self, "_revision", object())
        if options:
            self._set(**options)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "_checked" not in vars(cls):
            _declare_settings(cls)

    def override(self, **values: object) -> AbstractContextManager[None]:
        """Set attributes for the length of a `with` block."""
        return override(self, **values)

    def _enter(self, scene: Scene) -> None:
        """Check the names that it uses, as it is about to be shown."""

    def _leave(self) -> None:
        """React to having been hidden."""

    def _members(self) -> tuple[Visual, ...]:
        """Return the visuals that are shown and hidden with this one."""
        return ()

    def _pose_on(self, anchor: Anchor) -> tuple[float, float, float]:
        """Return the x, y and angle that it has in the world, on an anchor that is turned."""
        cos, sin = angles.direction(anchor._angle)
        pivot_x = (self.origin[0] - 0.5) * anchor.width
        pivot_y = (self.origin[1] - 0.5) * anchor.height
        x, y = self.x + pivot_x, self.y + pivot_y
        return (
            anchor._x + x * cos - y * sin - pivot_x,
            anchor._y + x * sin + y * cos - pivot_y,
            self.angle + anchor._angle,
        )

    def _groups(self) -> list[Group]:
        """Return the groups that it is in, from the innermost to the outermost."""
        return [] if self._group is None else [self._group, *self._group._groups()]

    def _color_ends(self, name: str, goal: Any) -> tuple[colors.ColorLike, colors.ColorLike] | None:
        """Return the two ends of a tween, if `name` is one of its colours."""
        if name not in _COLORS:
            return None
        return colors.tween_ends(
            getattr(self, name), goal, colors.WHITE if name == "tint" else None
        )

    def __set_name__(self, cls: type, name: str) -> None:
        if self._group is not None:
            raise GameError(
                f"{cls.__name__}.{name} is in a Group too, so it would be drawn twice: make it "
                "inside `Group(...)`, and reach it through the group's `children`"
            )

    def _set(self, **values: object) -> None:
        for name, value in values.items():
            setattr(self, name, value)

    def _own_settings(self) -> SimpleNamespace:
        """Return its settings, to be changed. Copies share theirs until then."""
        if self._shares_settings:
            self._settings, self._shares_settings = SimpleNamespace(**vars(self._settings)), False
        return self._settings

    def _assign(self, name: str, value: Any) -> None:
        """Refuse a misspelt attribute, and a position that is no number.

        Any `__setattr__` takes longer than the GPU's share of drawing a sprite. So a visual that
        moves in a crowd becomes an instance of its class's unchecked twin, where these two slips
        raise Python's own errors.
        """
        if name == "x" or name == "y" or name == "angle":
            if type(value) is not float and not hasattr(value, "__float__"):
                raise self._not_a_number(name, value)
            scene = getattr(self, "scene", None)  # `deepcopy` sets the slots in its own order
            if scene is not None and (place := scene._places.get(self)) is not None:
                place.is_offset = True
                if len(scene._places) > _CROWD:
                    _store(self, "__class__", self._unchecked)
        try:
            _store(self, name, value)
        except AttributeError:
            if hasattr(type(self), name):
                raise
            known = (each for each in dir(self) if each[0] != "_")
            raise unknown(f"attribute of {type(self).__name__}", name, known) from None

    if not TYPE_CHECKING:  # or type checkers would accept any misspelt attribute
        __setattr__ = _assign

    def _changing(self, name: str, value: Any) -> Any:
        """Check the new value of a setting, and return what to store."""
        if name not in _CHECKED:
            return value
        if name in _COLORS and value is not None:
            return colors.stored(value)
        if name in _NUMBERS and value is not None and not hasattr(value, "__float__"):
            raise self._not_a_number(name, value)
        if name == "alpha" and value > _MAX_ALPHA:
            raise GameError(f"alpha goes from 0 to 1, not to 255: write {value / 255:.2g}")
        if name == "origin":
            self._check_pair(name, value, "(0.5, 1) for the middle of its bottom edge")
        if name == "blend" and value not in get_args(Blend):
            raise unknown("blend", value, get_args(Blend))
        if name == "view" and not (value is None or isinstance(value, View)):
            raise GameError(
                f"{value!r} is not a view: use what `with world.open_view(...) as` gives"
            )
        if self.scene is not None:
            if name in _ORDERING:
                self.scene._order.forget()
            elif name == "scale_x" or name == "scale_y":
                self.scene._remember_scale(self)
        return value

    def _not_a_number(self, name: str, value: object) -> GameError:
        return GameError(f"a {type(self).__name__}'s {name} is a number, not {value!r}")

    def _check_pair(self, name: str, value: Any, example: str) -> None:
        if isinstance(value, str) or not hasattr(value, "__len__") or len(value) != 2:
            kind = type(self).__name__
            raise GameError(f"a {kind}'s {name} is two numbers, such as {example}, not {value!r}")

    def __copy__(self) -> Self:
        twin: Self = object.__new__(self._unchecked)  # The checks would take most of the time.
        twin.scene = twin.owner = twin._group = None
        twin.x, twin.y, twin.angle = self.x, self.y, self.angle
        twin._settings, twin._revision, twin._shares_settings = self._settings, self._revision, True
        if not self._shares_settings:
            self._shares_settings = True
        self._copy_into(twin)
        twin.__class__ = self._checked
        if hasattr(self, "__dict__"):  # a game's own subclass
            vars(twin).update(vars(self))
        return twin

    def _copy_into(self, twin: Self) -> None:
        """Give a new copy what this kind of visual has beside its settings."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at ({self.x:g}, {self.y:g})>"


def _declare_settings(cls: type[Visual]) -> None:
    """Turn the class's defaults into settings. A game's subclass can only change defaults."""
    is_ours = cls.__module__.startswith(__package__)
    own = inspect.get_annotations(cls) if is_ours else {}
    cls._defaults = dict(cls._defaults)
    for name, default in list(vars(cls).items()):
        is_setting = name in cls._defaults or (name in own and name[0] != "_")
        if is_setting and not inspect.isdatadescriptor(default):
            cls._defaults[name] = default
            setattr(cls, name, _setting(name))
    cls._checked = cls._unchecked = cls
    if is_ours:
        members = {"__slots__": (), "__setattr__": _store, "__module__": cls.__module__}
        cls._unchecked = type(cls.__name__, (cls,), {**members, "_checked": cls})


def _setting(name: str) -> property:
    def assign(visual: Visual, value: Any) -> None:
        if visual._settings.__dict__[name] is not value:
            settings = visual._own_settings() if visual._shares_settings else visual._settings
            settings.__dict__[name] = visual._changing(name, value)
            _store(visual, "_revision", object())

    return property(attrgetter(f"_settings.{name}"), assign)


_declare_settings(Visual)


class Canvas(Visual):
    """Your own pygame drawing: `draw(surface, viewport)` is called for each frame and view.

        def cross(surface, viewport):
            x, y = viewport.world_to_target(100, 200)
            surface.fill("red", (x - 8, y, 17, 1))
            surface.fill("red", (x, y - 8, 1, 17))

        world.show(Canvas(cross))

    It is not called in runs without pictures, so it must not change the game. A frame with a
    visible canvas in it is drawn in software, because the function may read the surface.
    """

    __slots__ = ()

    draw: Callable[[Any, Any], object] = lambda *_: None
    """The function that draws. It is given a pygame surface and a `Viewport`."""

    def __init__(self, draw: Callable[[Any, Any], object], **options: Unpack[_Options]) -> None:
        super().__init__(**options)
        if not callable(draw):
            raise GameError(f"a Canvas takes a function, `draw(surface, viewport)`, not {draw!r}")
        self.draw = draw


class MapLayer(Visual):
    """A layer of a level file. It has its own offset, opacity and parallax."""

    __slots__ = ()

    source: levels.Layer = levels.Layer()
    """The layer that it draws, as it was read from the level file."""

    def __init__(self, source: levels.Layer, **options: Unpack[_Options]) -> None:
        super().__init__(**options)
        self.source = source
