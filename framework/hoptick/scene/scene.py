"""All that one world shows and plays."""

import heapq
import math
from collections.abc import KeysView
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from hoptick import levels
from hoptick.errors import GameError
from hoptick.scene import colors
from hoptick.scene.assets import Assets
from hoptick.scene.attributes import BACKGROUND_NAMES, RENAME, Guarded
from hoptick.scene.camera import Camera
from hoptick.scene.colors import Color
from hoptick.scene.particles import Burst, Particles
from hoptick.scene.pictures import clip
from hoptick.scene.visual import NOWHERE, UNDRAWN, Anchor, MapLayer, Visual
from hoptick.scheduler import Scheduler

V = TypeVar("V", bound=Visual)
Places = dict[Visual, tuple[float, float]]

SURE_STEP_PX = 24.0
"""A move of less than this in one tick is never taken for a teleport."""
_MOST_SPEEDUP = 3
_LOWEST_PITCH, _HIGHEST_PITCH = 1 / 8, 8


class Sound(NamedTuple):
    name: str | Path
    path: Path
    pitch: float = 1
    volume: float = 1


class Scene(Guarded):
    """Visuals, a camera, particles and sounds. Drawing it changes nothing that a game can see."""

    _NOUN = "scene"
    _READ_ONLY: ClassVar = {
        "camera": "set its attributes, such as `camera.x`",
        "sounds": f"it lists those of this tick, and `play_sound` adds one. {RENAME}",
        "visuals": "use `show` and `hide`",
    }
    _SETTINGS = ("background", "music", "pixel_art")
    _ELSEWHERE: ClassVar = {
        **dict.fromkeys((*BACKGROUND_NAMES, "color", "colour"), "set `scene.background`"),
        **{name: f"set `world.camera.{name}`" for name in ("zoom", "view", "follows")},
        **{name: f"set `world.{name}`" for name in ("paused", "time_scale")},
        **dict.fromkeys(("volume", "music_volume"), "the player sets that in the options menu"),
        "gravity": "each body has its own, so set `body.gravity`",
        "sound": "call `play_sound`",
    }

    def __init__(self, scheduler: Scheduler, assets: Assets, font: str | None = None) -> None:
        self.scheduler, self.assets = scheduler, assets
        self.font = None if font is None else assets.path(font, "font")
        self.camera = Camera(scheduler)
        self.pixel_art = False
        """Whether the view is only ever enlarged by a whole number."""
        self.sounds: list[Sound] = []
        """Those that began on this tick."""
        self.bursts: list[tuple[float, int, Burst]] = []
        """A heap of the living bursts, each after its last tick and its seed."""
        self.anchors: dict[Visual, Anchor] = {}
        self.was: Places = {}
        """Where visuals were before this tick, if `remember` was called then."""
        self.revision = 0
        """Changes whenever the order of drawing may have."""
        self.drawn: Any = None
        """The renderer's notes."""
        self._earlier: Places = {}
        self._remembered = -2
        self._burst_count = 0
        self._background: Color | None = (211, 244, 247)
        self._music: str | None = None

    @property
    def visuals(self) -> KeysView[Visual]:
        """Those that are shown, oldest first."""
        return self.anchors.keys()

    @property
    def background(self) -> Color | None:
        """None lets what was drawn before show through."""
        return self._background

    @background.setter
    def background(self, color: Color | None) -> None:
        if isinstance(color, str) and Path(color).suffix[1:].isalpha():
            raise GameError(
                f"scene.background is a colour: for a picture, show `Sprite({color!r}, layer=-10)`"
            )
        self._background = None if color is None else colors.stored(color)

    @property
    def music(self) -> str | None:
        """The name of the tune that loops while this scene plays."""
        return self._music

    @music.setter
    def music(self, name: str | None) -> None:
        if name is not None:
            self.assets.path(name, "sound")
        self._music = name

    @property
    def music_path(self) -> Path | None:
        return None if self._music is None else self.assets.path(self._music)

    def show(self, visual: V, anchor: Anchor | None = None, owner: object = None) -> V:
        """Draw `visual` from now on, at `anchor` if there is one."""
        if not isinstance(visual, Visual):
            raise GameError(f"cannot show {visual!r}: give a Sprite, a Text or a shape")
        if visual.scene is not None:
            if visual.scene is self and visual.owner is not owner:
                raise GameError(f"{visual!r} is shown already: show a copy.copy() of it")
            visual.scene.hide(visual)
        visual.enter(self)
        vars(visual).update(scene=self, owner=owner, drawn=UNDRAWN)
        self.anchors[visual] = NOWHERE if anchor is None else anchor
        self.__dict__["revision"] += 1
        return visual

    def hide(self, visual: Visual) -> None:
        """Stop drawing `visual`, if it is shown."""
        if self.anchors.pop(visual, None) is not None:
            self.was.pop(visual, None)
            visual.scene = None
            self.__dict__["revision"] += 1
        elif not isinstance(visual, Visual):
            raise GameError(f"cannot hide {visual!r}: give a visual, such as an entity's `sprite`")

    def show_layer(self, map_layer: levels.Layer, layer: float = 0) -> MapLayer:
        """Draw a layer of a level file."""
        return self.show(MapLayer(map_layer, layer=layer))

    def reorder(self) -> None:
        self.__dict__["revision"] += 1

    def burst(self, particles: Particles, x: float, y: float) -> None:
        """Throw out particles from a point of the world."""
        if not isinstance(particles, Particles):
            raise GameError(f"a burst takes `Particles(...)` and then x and y, not {particles!r}")
        cels = () if particles.picture is None else clip(particles.picture, self.assets).cels
        self._burst_count = seed = self._burst_count + 1
        now = self.scheduler.tick
        last = now + particles.longest_life * self.scheduler.rate + 1
        heapq.heappush(self.bursts, (last, seed, Burst(particles, x, y, now, seed, cels)))

    def play_sound(self, name: str | Path, pitch: float = 1, volume: float = 1) -> None:
        """A pitch of 2 is an octave higher and half as long."""
        if not _LOWEST_PITCH <= pitch <= _HIGHEST_PITCH:
            raise GameError(f"{name}: pitch goes from 1/8 to {_HIGHEST_PITCH}, not {pitch!r}")
        if not 0 <= volume < math.inf:
            raise GameError(f"{name}: volume must be 0 or more, not {volume!r}")
        self.sounds.append(Sound(name, self.assets.path(name, "sound"), pitch, volume))

    def begin_tick(self) -> None:
        if self.sounds:
            self.__dict__["sounds"] = []
        while self.bursts and self.bursts[0][0] < self.scheduler.tick:
            heapq.heappop(self.bursts)

    def remember(self) -> None:
        """Note where everything is. Call it before a tick whose motion is to be drawn smoothly."""
        tick, camera = self.scheduler.tick, self.camera
        self._earlier = self.was if self._remembered == tick - 1 else {}
        self.was = {v: (at.cx + v.x, at.cy + v.y) for v, at in self.anchors.items()}
        camera.was = camera.x, camera.y, camera.zoom
        self._remembered = tick

    @property
    def remembers(self) -> bool:
        """Whether `was` is from just before the last tick."""
        return self._remembered >= self.scheduler.tick - 1

    def teleported(self, visual: Visual, dx: float, dy: float) -> bool:
        """Whether this tick's move is far beyond both its last one and its anchor's speed."""
        anchor, rate = self.anchors[visual], self.scheduler.rate
        usual = math.hypot(getattr(anchor, "vx", 0), getattr(anchor, "vy", 0)) / rate
        if earlier := self._earlier.get(visual):
            last = math.dist(earlier, self.was[visual])
            # Two teleports in a row look like speed, so a body's last move counts only so far.
            usual = max(usual, min(last, 4 * SURE_STEP_PX) if hasattr(anchor, "vx") else last)
        return not math.hypot(dx, dy) <= max(SURE_STEP_PX, _MOST_SPEEDUP * usual)
