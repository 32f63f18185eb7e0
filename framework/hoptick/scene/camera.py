"""Which part of the world is seen."""

from __future__ import annotations

import contextlib
import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from hoptick import angles
from hoptick.errors import GameError, MistakeError
from hoptick.scene.attributes import Guarded
from hoptick.scene.following import Edges, Follower, Zone, confine
from hoptick.scene.view import Followed, WithBlock
from hoptick.scheduler import Scheduler, is_user_code, running
from hoptick.waits import Duration, ease, tick, to_ticks

_NUMBERS = {
    "view": ("width", "height"),
    "dead_zone": ("width", "height"),
    "bounds": ("left", "top", "right", "bottom"),
}
_EASING = ("dead_zone", "look_ahead", "smoothing", "targets")


class Camera(Guarded):
    """What a view looks at. `world.camera` is the main one, and follows the hero by default.

        camera.dead_zone, camera.look_ahead, camera.smoothing = (32, 64), 60, 0.15

        with override(camera, follows=False):
            await camera.pan_to(door, 1)
            await seconds(2)

    Set `follows` to False before you move it. A move that following would undo raises `GameError`
    at the end of its tick.
    """

    _NOUN = "camera"
    _SETTINGS = ("zoom", "view", "bounds", "follows", "angle", "min_zoom", "slide", *_EASING)
    _ELSEWHERE: ClassVar = {
        **dict.fromkeys(("target", "following"), "set `camera.targets = [entity]`"),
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
        self._follower: Follower | None = None  # None unless it follows with some easing
        self._followed: Followed | None = None
        self._zones: list[Zone] = []
        self._pan: object = None  # stands for the pan that is under way
        self._snaps = True
        self._eases = False  # whether any of the settings for easing has ever been used
        self.follows = True
        """Whether it is pointed at the hero, or at its `targets`, on every tick."""
        self.dead_zone: tuple[float, float] = (0, 0)
        """The width and height, in px of the world, of a box in which its target moves freely."""
        self.look_ahead: float = 0
        """How many px of the world it looks ahead, to the side that its target last moved to."""
        self.smoothing: Duration = 0
        """The seconds in which it closes about two thirds of the way to where it should be."""
        self.targets: Sequence[Followed] = ()
        """The entities whose middle it follows in place of the hero. Ended ones are skipped."""
        self.min_zoom: float | None = None
        """How far it may zoom out to keep all its `targets` in view. With None it never does."""
        self.slide: Duration = 0
        """The seconds in which it slides to the next room. With 0 it cuts."""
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
        self._own_zoom = 1.0  # the zoom that the game has set, before zones and `min_zoom`
        self._resting_zoom = 1.0  # the last zoom that it kept for a whole tick
        self._scheduler = scheduler
        self._shake = (0.0, 0, 0)  # px, first tick, length in ticks
        self._has_switched = self._eases = False

    def _assign(self, name: str, value: Any) -> None:
        if name == "x" or name == "y":
            if not hasattr(value, "__float__"):
                raise MistakeError(f"camera.{name} is a number of px, not {value!r}")
            self._note_move(0)
        elif name == "follows":
            if value not in (True, False, None):
                raise MistakeError(
                    f"camera.follows is True or False, not {value!r}: to follow something other "
                    "than the hero, set `camera.targets = [entity]`"
                )
            self._moved, self._has_switched = None, True
        elif name == "bounds" and hasattr(value, "width"):
            value = _edges_of(value)
        elif name in _NUMBERS and not (name == "bounds" and value is None):
            if not hasattr(value, "__len__") or len(value) != len(_NUMBERS[name]):
                raise MistakeError(f"camera.{name} is ({', '.join(_NUMBERS[name])}), not {value!r}")
            if name == "view" and not min(value) > 0:
                raise MistakeError(f"camera.view needs sides above 0, not {value!r}")
            if name == "dead_zone" and not min(value) >= 0:
                raise MistakeError(f"camera.dead_zone needs sides of 0 or more, not {value!r}")
        else:
            _check_following(name, value)
        if name in _EASING:
            self._eases = True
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
        self._zoom = self._own_zoom = zoom

    def look_at(self, x: float, y: float) -> None:
        """Centre on a point, as far as `bounds` allow. A level smaller than the view is centred."""
        if running():  # between ticks, a host may point it about to draw several views
            self._note_move(self.view[1] / self._zoom / 4)
        self._centre_on(x, y)

    def _centre_on(self, x: float, y: float) -> None:
        own = self.__dict__
        own["x"], own["y"] = confine(x, y, self.bounds, self.view, self._zoom)

    async def pan_to(
        self,
        target: Followed | tuple[float, float],
        duration: Duration,
        curve: Callable[[float], float] = ease.smooth,
    ) -> bool:
        """Glide to an entity or to a point `(x, y)` in `duration` seconds, within `bounds`.

        Following is off meanwhile. It resumes afterwards, unless `follows` is False. This gives
        True on arrival, or False if a newer pan has taken over. A target that has no position
        raises `GameError`.
        """
        count, (start_x, start_y) = to_ticks(duration, self._scheduler.rate), (self.x, self.y)
        _point_of(target)
        self._pan = pan = object()
        try:
            for done in range(1 if count else 0, count + 1):
                if count:
                    await tick()
                if self._pan is not pan:
                    return False
                x, y = confine(*_point_of(target), self.bounds, self.view, self._zoom)
                if done < count:
                    part = curve(done / count)
                    x, y = start_x + (x - start_x) * part, start_y + (y - start_y) * part
                self._centre_on(x, y)
            return True
        finally:
            if self._pan is pan:
                self._pan = self._follower = None

    def zone(
        self, box: Any, *, zoom: float | None = None, duration: Duration = 0.6
    ) -> contextlib.AbstractContextManager[None]:
        """Keep the view within `box` whenever its target is there, for a `with` block.

        `box` is a `levels.Box`, a body, or `(left, top, right, bottom)` in px. The camera takes
        `zoom` there, if one is given, and eases in and out over `duration` seconds. Where zones
        overlap, the newest applies. A box with no area, or a zoom of 0 or less, raises `GameError`.
        """
        edges = _edges_of(box) if hasattr(box, "width") else box
        if not (
            isinstance(edges, Sequence)
            and len(edges) == 4
            and edges[0] < edges[2]
            and edges[1] < edges[3]
        ):
            raise MistakeError(f"a camera zone is (left, top, right, bottom), not {box!r}")
        if zoom is not None and not (isinstance(zoom, int | float) and 0 < zoom < math.inf):
            raise MistakeError(f"a camera zone's zoom must be above 0, not {zoom!r}")
        left, top, right, bottom = edges
        zone = Zone((left, top, right, bottom), zoom, to_ticks(duration, self._scheduler.rate))
        return WithBlock(self._keep_zone(zone), "zone")

    @contextlib.contextmanager
    def _keep_zone(self, zone: Zone) -> Iterator[None]:
        self._zones.append(zone)
        try:
            yield
        finally:
            self._zones.remove(zone)

    def _cross(self, bounds: Edges) -> None:
        """Take the bounds of another room, and slide or cut to it."""
        old, self.bounds = self.bounds, bounds
        if count := to_ticks(self.slide, self._scheduler.rate):
            self._follower = self._follower or Follower(self)
            self._follower.slide(count, old)
        else:
            self.cut()

    @property
    def _is_sliding(self) -> bool:
        return self._follower is not None and self._follower.ticks_left > 0

    def _follow_like(self, other: Camera) -> None:
        """Take another camera's way of following, and share its zones."""
        self._zones = other._zones
        for name in ("dead_zone", "look_ahead", "smoothing", "slide"):
            setattr(self, name, getattr(other, name))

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

    def _follow(self, hero: Followed | None) -> None:
        """End a tick by following the `targets`, or else `hero`, if the camera follows."""
        moved, before, snaps = self._moved, (self.x, self.y), self._snaps
        if moved or self._has_switched or snaps:
            vars(self).update(_moved=None, _has_switched=False, _snaps=False)
        targets = self.targets and [it for it in self.targets if not getattr(it, "ended", False)]
        if not self.follows or self._pan or not (targets or hero is not None):
            if self._follower is not None:
                self._follower = None
        else:
            if not targets and hero is not self._followed:  # a new life
                if self._followed is not None:
                    snaps, self._follower, self._was = True, None, None
                self._followed = hero
            if self._eases or self._zones or self._follower or self._zoom != self._own_zoom:
                self._ease_after(targets or [hero], snaps)
            elif hero is not None:
                self._centre_on(hero.x, hero.y)
            if moved and math.dist(before, (self.x, self.y)) > moved[1]:
                raise MistakeError(
                    f"{moved[0]}the camera was moved while it follows the hero, which undoes the "
                    "move: set `camera.follows = False` first, or move it inside "
                    "`with override(camera, follows=False):`"
                )

    def _ease_after(self, targets: Sequence[Any], snaps: bool) -> None:
        follower = self._follower or Follower(self)
        x, y, factor = follower.step(targets, snaps)
        vars(self).update(x=x, y=y, _zoom=self._own_zoom * factor, _follower=follower)

    def cut(self) -> None:
        """Draw this tick's move as a cut. If the camera follows, it goes straight to its target."""
        self._was, self._snaps = None, True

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
    cos, sin = angles.direction(degrees)
    return x * cos - y * sin, x * sin + y * cos


def _edges_of(box: Any) -> Edges:
    """Return the edges of a `levels.Box` or a pygame `Rect`, which list their size instead."""
    return box.left, box.top, box.left + box.width, box.top + box.height


def _point_of(target: Any) -> tuple[float, float]:
    try:
        x, y = (target.x, target.y) if hasattr(target, "x") else target
        return x + 0, y + 0  # Adding fails for anything but numbers.
    except (TypeError, ValueError):
        raise MistakeError(f"a camera looks at an entity or at (x, y), not {target!r}") from None


def _check_following(name: str, value: Any) -> None:
    """Raise `MistakeError` if `name` is a setting of following and `value` does not suit it."""
    if name in ("smoothing", "slide"):
        if isinstance(value, tuple | list | None):
            raise MistakeError(f"camera.{name} is a number of seconds, not {value!r}")
        to_ticks(value, 1)
    elif name == "look_ahead" and not hasattr(value, "__float__"):
        raise MistakeError(f"camera.look_ahead is a number of px, not {value!r}")
    elif name == "min_zoom" and not (value is None or (hasattr(value, "__float__") and value > 0)):
        raise MistakeError(f"camera.min_zoom is above 0, or None, not {value!r}")
    elif name == "targets" and not (
        isinstance(value, tuple | list)
        and all(hasattr(each, "x") and not isinstance(each, type) for each in value)
    ):
        raise MistakeError(f"camera.targets is a list of entities, not {value!r}")
