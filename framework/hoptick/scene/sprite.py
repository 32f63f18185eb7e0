"""Pictures and their animation."""

from __future__ import annotations

import cmath
import math
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack

from hoptick import art
from hoptick.errors import GameError, unknown
from hoptick.levels import Tile
from hoptick.scene.clips import NUDGE, Clip
from hoptick.scene.colors import ColorLike
from hoptick.scene.pictures import DEFAULT_FPS, Picture, clip, frozen
from hoptick.scene.playing import EndOfPass, FrameReached
from hoptick.scene.visual import Visual, _Options
from hoptick.scheduler import Watchers, notify
from hoptick.waits import Wait

if TYPE_CHECKING:
    from hoptick.scene.group import Group
    from hoptick.scene.scene import Scene


class _SpriteOptions(_Options, total=False):
    loop: bool | None
    flip_x: bool
    flip_y: bool
    scale_x: float
    scale_y: float
    tint: ColorLike | None
    repeat: bool
    repeat_x: bool
    scroll: tuple[float, float]


class Sprite(Visual):
    """A picture, or several that are shown in turn.

        class Hero(Player):
            sprite = Sprite("walk_*.svg", fps=12, origin=(0.5, 1))

    It also plays Aseprite files, atlases and animated GIFs, as in `Sprite("hero.aseprite#run")`.
    Showing it raises `GameError` if its picture is missing or is no picture.
    """

    __slots__ = ("_clip", "_jumps", "_lent", "_progress", "_since", "_timing", "_watchers")
    _defaults: ClassVar[dict[str, Any]] = {**Visual._defaults, "fps": None, "loop": None}

    picture: Picture = ""
    """What it shows: a file's name, a pattern, a list of names, a `Sheet` or a `Bitmap`."""
    size: tuple[float, float] | None = None
    """The size in px that it is stretched to, or with `repeat` covers. None is its own size."""
    flip_x: bool = False
    """Whether it is mirrored from left to right, about its origin."""
    flip_y: bool = False
    """Whether it is upside down, about its origin."""
    scale_x: float = 1
    """How many times wider it is drawn. A negative number mirrors it."""
    scale_y: float = 1
    """How many times taller it is drawn. A negative number turns it upside down."""
    tint: ColorLike | None = None
    """A colour that multiplies its own, or None."""
    repeat: bool = False
    """Whether the picture is tiled over `size`, or else the body's box, or else everything."""
    repeat_x: bool = False
    """Whether the picture repeats for ever to the left and right."""
    scroll: tuple[float, float] = (0, 0)
    """How fast a repeated picture drifts, in px a second."""

    def __init__(
        self,
        picture: Picture,
        size: tuple[float, float] | None = None,
        fps: float | None = None,
        **options: Unpack[_SpriteOptions],
    ) -> None:
        self._clip = Clip(())  # its frames, once it is shown
        self._timing = self._clip  # the same, but without their durations if `fps` replaces them
        self._since = 0  # the tick on which the animation stood at `_progress`
        self._progress = 0.0  # a position in `_timing`
        self._jumps = 0  # how often the position has been set, which outdates a waiter's goal
        self._lent: dict[str, tuple[object, object]] = {}  # what `play` set, and what it replaced
        self._watchers: Watchers | None = None
        super().__init__()
        self._set(picture=picture, size=size, fps=fps, **options)

    def play(
        self, picture: Picture, fps: float | None = None, loop: bool | None = None
    ) -> Wait[None]:
        """Switch to `picture`, from its first frame unless it is playing already.

        `fps` and `loop` hold for this picture only. The wait, which need not be awaited, ends with
        this pass or when the picture is replaced.
        """
        if not self.loop and self._position() >= self._timing.length:
            self.frame = 0
        self.picture = picture
        if fps is not None:
            self._lend("fps", fps)
        self._lend("loop", loop)
        return EndOfPass(self)

    def reaches_frame(self, index: int) -> Wait[bool]:
        """Wait until the frame `index` of the present picture shows, counted from 0.

        It gives True, at once if that frame is showing, and also if the frame is too brief to be
        seen. It gives False if the picture is replaced or hidden first, or is past that frame and
        does not loop. With `async for` it takes one turn in each pass, until it would give False.
        Raises `GameError` if the picture has no such frame.
        """
        return FrameReached(self, index)

    def hit_box(self, name: str) -> tuple[float, float, float, float] | None:
        """Return where an Aseprite slice is now: its left, top, right and bottom in the world.

        The box moves, flips and scales with the sprite. If the sprite is turned, it is the upright
        box around the slice. It is None if the slice is not on this frame, or the sprite is not
        shown. Raises `GameError` if the picture has no slice of this name.
        """
        if self.scene is None:
            return None
        name, files, frame = art.composed(name), self._clip.slices, self.frame
        if not any(name in slices for slices in files):
            known = (each for slices in files for each in slices)
            raise GameError(f"{self.picture!r}: {unknown('slice', name, known)}")
        cel = self._clip.cels[frame]
        if (box := art.box_at(files[frame].get(name, {}), cel.frame)) is None or cel.size is None:
            return None
        corners = [
            self._to_world(x / cel.size[0], y / cel.size[1], self.size or cel.size)
            for x in (box[0], box[0] + box[2])
            for y in (box[1], box[1] + box[3])
        ]
        xs, ys = [each.real for each in corners], [each.imag for each in corners]
        return min(xs), min(ys), max(xs), max(ys)

    @property
    def frame(self) -> int:
        """Which frame shows now, counted from 0. In a tag, 0 is the first frame that it plays."""
        return self._timing.frame_at(self._position(), self.loop)

    @frame.setter
    def frame(self, index: int) -> None:
        self._jump(self._timing.to_position(index))

    @property
    def fps(self) -> float | None:
        """Frames a second, 10 by default.

        A picture whose frames have their own durations plays by those, and this is None, unless
        you set a number. A tile from a level file always keeps its own timing.
        """
        fps: float | None = self._settings.fps
        return DEFAULT_FPS if fps is None and not self._clip.seconds else fps

    @fps.setter
    def fps(self, value: float | None) -> None:
        settings = self._own_settings()
        settings.fps = self._changing("fps", value)

    @property
    def loop(self) -> bool:
        """Whether it starts over at its end. By default it does, unless its tag has a repeat count.

        Assign None to go back to that default.
        """
        loop: bool | None = self._settings.loop
        return self._clip.loops if loop is None else loop

    @loop.setter
    def loop(self, value: bool | None) -> None:
        settings = self._own_settings()
        settings.loop = self._changing("loop", value)

    def _to_world(self, across: float, down: float, size: tuple[float, float]) -> complex:
        """Return where a point of the picture, in fractions of its size, is drawn."""
        assert self.scene is not None
        point = complex(
            (across - self.origin[0]) * size[0] * (-1 if self.flip_x else 1),
            (down - self.origin[1]) * size[1] * (-1 if self.flip_y else 1),
        )
        outward: list[Sprite | Group] = [self, *self._groups()]
        for visual in outward:
            anchor, (origin_x, origin_y) = self.scene._places[visual].anchor, visual.origin
            pivot = complex(
                anchor._x + visual.x + (origin_x - 0.5) * anchor.width,
                anchor._y + visual.y + (origin_y - 0.5) * anchor.height,
            )
            offset = complex(point.real * visual.scale_x, point.imag * visual.scale_y)
            point = pivot + offset * cmath.rect(1, math.radians(visual.angle))
        return point

    def _lend(self, name: str, value: object) -> None:
        """Change a setting until the picture is replaced."""
        if (before := getattr(self._settings, name)) != value:
            setattr(self, name, value)
            lent, usual = self._lent.get(name, (before, before))
            self._lent = {**self._lent, name: (value, usual if lent == before else before)}

    def _give_back(self) -> None:
        """Undo `_lend`, except where the game has since set a value of its own."""
        for name, (lent, usual) in self._lent.items():
            if getattr(self._settings, name) == lent:
                setattr(self._settings, name, usual)
        self._lent = {}

    def _next_frame_tick(self) -> float:
        """Return a tick before which the frame does not change by itself."""
        count, next_frame = len(self._clip.cels), self._frames_gone() + 1
        if count < 2 or (next_frame >= count and not self.loop):
            return math.inf
        return self._tick_at(next_frame)

    def _enter(self, scene: Scene) -> None:
        self._clip, self._since = clip(self.picture, scene._assets), scene._scheduler.tick
        if self._clip is not self._timing:
            self._choose_timing()
        if len(self._clip.cels) > 1:  # from now on it differs from the visual it was copied from
            self._revision = object()
        scene._scheduler.admit(self)

    def _leave(self) -> None:
        self._wake_watchers()

    def _now(self) -> int:
        return self._since if self.scene is None else self.scene._scheduler.tick

    def _step(self) -> float:
        """Return how far the position moves in a tick."""
        if self.scene is None:
            return 0
        fps: float | None = 1 if self._timing.seconds else self._settings.fps
        return (DEFAULT_FPS if fps is None else fps) / self.scene._scheduler.rate

    def _position(self) -> float:
        if (scene := self.scene) is None:
            return self._progress + NUDGE
        return self._progress + (scene._scheduler.tick - self._since) * self._step() + NUDGE

    def _frames_gone(self) -> int:
        """Return how many whole frames have gone by, over all passes."""
        return math.floor(self._timing.to_frames(self._position()))

    def _next_start(self, index: int) -> int:
        """Return how many frames will have gone by when the frame `index` next begins."""
        after = self._frames_gone() + 1
        return after + (index - after) % len(self._clip.cels)

    def _tick_at(self, frames: float) -> float:
        """Return the tick on which so many frames will have gone by."""
        if not (step := self._step()):
            return math.inf
        position = self._timing.to_position(frames)
        return self._since + math.ceil((position - self._progress - NUDGE) / step)

    def _choose_timing(self) -> None:
        """Go by the picture's own durations or by `fps`, from the same point of the same frame."""
        frames = self._timing.to_frames(self._progress)
        has_fps = self._settings.fps is not None and not isinstance(self.picture, Tile)
        self._timing = self._clip.untimed if has_fps and self._clip.seconds else self._clip
        self._progress = self._timing.to_position(frames)

    def _jump(self, position: float) -> None:
        self._jumps += 1
        self._restart(position)

    def _restart(self, progress: float) -> None:
        self._since, self._progress, self._revision = self._now(), progress, object()
        if self.scene is not None:
            self.scene._scheduler.admit(self)
        self._wake_watchers()

    def _wake_watchers(self) -> None:
        if self._watchers:
            notify(self._watchers)

    def _changing(self, name: str, value: Any) -> Any:
        if name == "picture":
            if (value := frozen(value)) != self.picture:
                if self.scene is not None:
                    self._clip = clip(value, self.scene._assets)
                self._settings.picture = value
                self._give_back()
                self._jump(0)
                self._choose_timing()
        elif name == "fps" and value != self._settings.fps:
            if value is not None and not (hasattr(value, "__float__") and 0 <= value < math.inf):
                raise GameError(f"fps must be 0 or more, not {value!r}")
            self._restart(self._position() - NUDGE)
            self._settings.fps = value
            self._choose_timing()
        elif name == "loop" and value != self._settings.loop:
            position = self._position()
            is_in_a_loop = self.loop and self._clip.cels
            self._jump((position % self._timing.length if is_in_a_loop else position) - NUDGE)
        elif name == "size" and value is not None:
            self._check_pair(name, value, "(32, 32)")
        return super()._changing(name, value)

    def _copy_into(self, twin: Self) -> None:
        twin._clip, twin._timing, twin._lent = self._clip, self._timing, self._lent
        twin._since, twin._jumps, twin._watchers = self._since, 0, None
        has_played = self.scene is not None or self._watchers is not None
        twin._progress = 0.0 if has_played else self._progress

    def __repr__(self) -> str:
        return f"<Sprite {self.picture!r}>"
