"""Which part of the world is seen."""

from __future__ import annotations

import inspect
import math
from typing import TYPE_CHECKING, Any, ClassVar

from hoptick.errors import GameError, MistakeError
from hoptick.scene.attributes import Guarded
from hoptick.scheduler import Scheduler, is_user_code, running
from hoptick.waits import Duration, to_ticks

if TYPE_CHECKING:
    from hoptick.scene.visual import Anchor

_NUMBERS = {"view": ("width", "height"), "bounds": ("left", "top", "right", "bottom")}


class Camera(Guarded):
    """What a view looks at. `world.camera` is the main one, and follows the hero by default.

        with override(world.camera, follows=False):
            await tween(world.camera, 1, ease.smooth, x=door.x, y=door.y, zoom=2)

    Set `follows` to False before you move it. A move that following would undo raises `GameError`
    at the end of its tick.
    """

    _NOUN = "camera"
    _SETTINGS = ("zoom", "view", "bounds", "follows", "angle")
    _ELSEWHERE: ClassVar = {
        **dict.fromkeys(
            ("target", "following"), "it follows `world.hero`, or else call `look_at` on each tick"
        ),
        **dict.fromkeys(
            ("position", "pos", "center", "centre", "offset", "scroll"), "set its `x` and `y`"
        ),
        **dict.fromkeys(("width", "height", "size"), "set `camera.view`"),
        "rotation": "set `camera.angle`",
        "scale": "set `camera.zoom`",
    }

    def __init__(self, scheduler: Scheduler) -> None:
        self._moved: tuple[str, float] | None = None  # where in the game's code, and the px allowed
        self._has_switched = True  # whether `follows` was set since the last tick ended
        self.follows = True
        """Whether the world points it at the hero on every tick."""
        self.view: tuple[float, float] = (960, 540)
        """The size of the picture in px at zoom 1. A window of another shape gets bars."""
        self.x: float = self.view[0] / 2
        """The x of the point of the world that is at the centre of the view."""
        self.y: float = self.view[1] / 2
        """The y of the point of the world that is at the centre of the view."""
        self.angle: float = 0
        """Degrees that the camera is turned clockwise, so the world seems to turn the other way."""
        self.bounds: tuple[float, float, float, float] | None = None
        """The left, top, right and bottom beyond which `look_at` shows nothing, or None."""
        # Its x, y, zoom and angle before this tick, if it is to be drawn in between.
        self._was: tuple[float, float, float, float] | None = None
        self._zoom = 1.0
        self._resting_zoom = 1.0  # the last zoom that it kept for a whole tick
        self._scheduler = scheduler
        self._shake = (0.0, 0, 0)  # px, first tick, length in ticks
        self._has_switched = False

    def _assign(self, name: str, value: Any) -> None:
        if name == "x" or name == "y":
            if not hasattr(value, "__float__"):
                raise MistakeError(f"camera.{name} is a number of px, not {value!r}")
            self._note_move(0)
        elif name == "follows":
            if value not in (True, False, None):
                raise MistakeError(
                    f"camera.follows is True or False, not {value!r}: to follow something other "
                    "than the hero, make it False and call `camera.look_at` on each tick"
                )
            self._moved, self._has_switched = None, True
        elif name == "bounds" and hasattr(value, "bottom"):  # a pygame Rect lists its size instead
            value = value.left, value.top, value.right, value.bottom
        elif name in _NUMBERS and not (name == "bounds" and value is None):
            if not hasattr(value, "__len__") or len(value) != len(_NUMBERS[name]):
                raise MistakeError(f"camera.{name} is ({', '.join(_NUMBERS[name])}), not {value!r}")
            if name == "view" and not min(value) > 0:
                raise MistakeError(f"camera.view needs sides above 0, not {value!r}")
        super()._assign(name, value)

    if not TYPE_CHECKING:  # or type checkers would accept any misspelt attribute
        __setattr__ = _assign

    @property
    def zoom(self) -> float:
        """The magnification: 2 doubles the size of things. Setting 0 or less raises `GameError`."""
        return self._zoom

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        if not 0 < zoom < math.inf:
            raise GameError(f"the camera's zoom must be above 0, not {zoom!r}")
        self._zoom = zoom

    def look_at(self, x: float, y: float) -> None:
        """Centre on a point, as far as `bounds` allow. A level smaller than the view is centred."""
        if running():  # between ticks, a host may point it about to draw several views
            self._note_move(self.view[1] / self._zoom / 4)
        self._centre_on(x, y)

    def _centre_on(self, x: float, y: float) -> None:
        if self.bounds is not None:
            left, top, right, bottom = self.bounds
            x = _within(x, left, right, self.view[0] / self._zoom / 2)
            y = _within(y, top, bottom, self.view[1] / self._zoom / 2)
        own = self.__dict__
        own["x"], own["y"] = x, y

    def _note_move(self, allowed_px: float) -> None:
        """Remember the game's line, in case following undoes this move by more than so much.

        It is too soon to refuse the move, since the next line may set `follows` to False.
        """
        if self.follows and not self._has_switched and self._moved is None:
            frame = inspect.currentframe()
            while frame and not is_user_code(frame):
                frame = frame.f_back
            place = f"{frame.f_code.co_filename}:{frame.f_lineno}: " if frame else ""
            self._moved = place, allowed_px

    def _follow(self, hero: Anchor | None) -> None:
        """End a tick by centring on the hero, if there is one and the camera follows."""
        moved, before = self._moved, (self.x, self.y)
        if moved or self._has_switched:
            vars(self).update(_moved=None, _has_switched=False)
        if self.follows and hero is not None:
            self._centre_on(hero._x, hero._y)
            if moved and math.dist(before, (self.x, self.y)) > moved[1]:
                raise MistakeError(
                    f"{moved[0]}the camera was moved while it follows the hero, which undoes the "
                    "move: set `camera.follows = False` first, or move it inside "
                    "`with override(camera, follows=False):`"
                )

    def cut(self) -> None:
        """Draw this tick's move as a cut, with no frames in between."""
        self._was = None

    def to_world(self, x: float, y: float) -> tuple[float, float]:
        """Return the point of the world that is at these px of the view."""
        width, height = self.view
        x, y = turn(x - width / 2, y - height / 2, self.angle)
        return self.x + x / self._zoom, self.y + y / self._zoom

    def shake(self, px: float, duration: Duration = 0.25) -> None:
        """Shake the picture by up to `px`, less and less over `duration` seconds.

        The camera's `x` and `y` do not change, and a stronger shake that is under way goes on.
        """
        now = self._scheduler.tick
        if px >= self._shake_px(now):
            self._shake = (px, now, to_ticks(duration, self._scheduler.rate))

    def shake_offset(self, tick: float) -> tuple[float, float]:
        """Return how far the picture is shaken off at a tick, in px of the view."""
        px, seconds = self._shake_px(tick), tick / self._scheduler.rate
        return px * math.sin(seconds * 83), px * math.cos(seconds * 107)

    def _remember(self) -> None:
        if self._was is None or self._was[2] == self._zoom:
            self._resting_zoom = self._zoom
        self._was = self.x, self.y, self._zoom, self.angle

    def _shake_px(self, tick: float) -> float:
        px, start, length = self._shake
        return px * (1 - (tick - start) / length) if start <= tick < start + length else 0


def turn(x: float, y: float, degrees: float) -> tuple[float, float]:
    """Return a point turned clockwise about (0, 0)."""
    if not degrees:
        return x, y
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos - y * sin, x * sin + y * cos


def _within(centre: float, low: float, high: float, half: float) -> float:
    if high - low <= 2 * half:
        return (low + high) / 2
    return min(max(centre, low + half), high - half)
