"""Pictures and their animation."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Self, Unpack

from hoptick.errors import GameError
from hoptick.scene.colors import Color
from hoptick.scene.pictures import NUDGE, Clip, Picture, clip, frozen
from hoptick.scene.visual import Options, Visual
from hoptick.scheduler import Waker, Watchers, notify
from hoptick.waits import Steps, Wait
from hoptick.waits.base import parked

if TYPE_CHECKING:
    from hoptick.scene.scene import Scene


class SpriteOptions(Options, total=False):
    loop: bool
    flip_x: bool
    flip_y: bool
    scale_x: float
    scale_y: float
    tint: Color | None
    repeat: bool
    repeat_x: bool
    scroll: tuple[float, float]


class Sprite(Visual):
    """A picture, or several shown in turn: `Sprite("walk_*.svg", fps=12)`."""

    __slots__ = ("_clip", "_progress", "_since", "_usual_fps", "_watchers")

    picture: Picture = ""
    size: tuple[float, float] | None = None
    """What it is stretched to, or with `repeat` the area it covers. None is the picture's own."""
    fps: float = 10
    loop: bool = True
    flip_x: bool = False
    flip_y: bool = False
    scale_x: float = 1
    scale_y: float = 1
    tint: Color | None = None
    """Multiplies its colours."""
    repeat: bool = False
    """Tile `size`; or without one the anchor's box; or without that, everything."""
    repeat_x: bool = False
    """Repeat for ever to the left and right."""
    scroll: tuple[float, float] = (0, 0)
    """How fast a repeated picture drifts, in px a second."""

    def __init__(
        self,
        picture: Picture,
        size: tuple[float, float] | None = None,
        fps: float = 10,
        **options: Unpack[SpriteOptions],
    ) -> None:
        self._clip = Clip(())  # its frames, once it is shown
        self._since = 0  # the tick on which the animation stood at `_progress`
        self._progress = 0.0  # in frames, or in seconds for a clip that has its own timing
        self._usual_fps: float | None = None  # its own, while `play` has set another
        self._watchers: Watchers | None = None
        super().__init__()
        self._set(picture=picture, size=size, fps=fps, **options)

    def play(self, picture: Picture, fps: float | None = None, loop: bool = True) -> Wait[None]:
        """Switch to `picture`, from its first frame unless it is playing already.

        `fps` holds for this picture only. The wait, which need not be awaited, ends with this pass
        or when the picture is replaced.
        """
        if not self.loop and self._position() >= self._length():
            self.frame = 0
        before, usual = self.picture, self.fps if self._usual_fps is None else self._usual_fps
        self.picture = picture
        if fps is not None or self.picture != before:
            self.fps = usual if fps is None else fps
            self._usual_fps = None if fps is None else usual
        self.loop = loop
        return _Pass(self)

    @property
    def frame(self) -> int:
        """Which frame shows now, counted from 0."""
        return self._clip.frame_at(self._position(), self.loop)

    @frame.setter
    def frame(self, index: int) -> None:
        self._restart(sum(self._clip.seconds[:index]) if self._clip.seconds else index)

    def _next_frame_tick(self) -> float:
        """A tick before which the frame does not change by itself."""
        if len(self._clip.cels) < 2:
            return math.inf
        return self._now() + 1 if self._clip.seconds else self._tick_at(int(self._position()) + 1)

    def _enter(self, scene: Scene) -> None:
        self._clip, self._since = clip(self.picture, scene._assets), scene._scheduler.tick
        if len(self._clip.cels) > 1:  # from now on it differs from the visual it was copied from
            self._revision = object()

    def _leave(self) -> None:
        self._wake_watchers()

    def _now(self) -> int:
        return self._since if self.scene is None else self.scene._scheduler.tick

    def _step(self) -> float:
        if self.scene is None:
            return 0
        return (1 if self._clip.seconds else self.fps) / self.scene._scheduler.rate

    def _length(self) -> float:
        return self._clip.length

    def _position(self) -> float:
        if (scene := self.scene) is None:
            return self._progress + NUDGE
        return self._progress + (scene._scheduler.tick - self._since) * self._step() + NUDGE

    def _tick_at(self, position: float) -> float:
        if not (step := self._step()):
            return math.inf
        return self._since + math.ceil((position - self._progress - NUDGE) / step)

    def _restart(self, progress: float) -> None:
        self._since, self._progress, self._revision = self._now(), progress, object()

    def _wake_watchers(self) -> None:
        if self._watchers:
            notify(self._watchers)

    def _changing(self, name: str, value: Any) -> Any:
        if name == "picture":
            if (value := frozen(value)) != self.picture:
                if self.scene is not None:
                    self._clip = clip(value, self.scene._assets)
                self._restart(0)
                self._settings.picture = value
                self._wake_watchers()
        elif name == "fps" and value != self.fps:
            if not 0 <= value < math.inf:
                raise GameError(f"fps must be 0 or more, not {value!r}")
            self._restart(self._position() - NUDGE)
            self._settings.fps, self._usual_fps = value, None
            self._wake_watchers()
        elif name == "loop":
            self._restart(self._position() % self._length() if self.loop else self._position())
        elif name == "size" and value is not None:
            self._check_pair(name, value, "(32, 32)")
        return super()._changing(name, value)

    def __copy__(self) -> Self:
        twin = super().__copy__()
        twin._clip, twin._since, twin._watchers = self._clip, self._since, None
        twin._usual_fps = self._usual_fps
        has_played = self.scene is not None or self._watchers is not None
        twin._progress = 0.0 if has_played else self._progress
        return twin

    def __repr__(self) -> str:
        return f"<Sprite {self.picture!r}>"


class _Pass(Wait[None]):
    __slots__ = ("_picture", "_sprite")

    def __init__(self, sprite: Sprite) -> None:
        self._sprite, self._picture = sprite, sprite.picture

    def _watch(self, waker: Waker) -> Steps[None]:
        sprite, scheduler = self._sprite, waker.scheduler
        length = sprite._length()
        end = (sprite._position() // length + 1) * length if sprite.loop else length
        if sprite._watchers is None:
            sprite._watchers = {}
        while sprite.scene is not None and sprite.picture == self._picture:
            if (due := sprite._tick_at(end)) <= scheduler.tick:
                return
            timer = {} if due == math.inf else scheduler.timers.setdefault(int(due), {})
            try:
                yield from parked((timer, sprite._watchers), waker, lambda: True)
            finally:
                if not timer and due < math.inf:
                    scheduler.timers.pop(int(due), None)

    def __str__(self) -> str:
        return f"the end of {self._picture!r}"
