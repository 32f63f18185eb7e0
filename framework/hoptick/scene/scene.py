"""All that one world shows and plays."""

import contextlib
import heapq
import itertools
import math
from collections.abc import Callable, Hashable, Iterator, KeysView, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from hoptick import levels
from hoptick.errors import GameError
from hoptick.scene import colors, places
from hoptick.scene.assets import Assets
from hoptick.scene.attributes import BACKGROUND_NAMES, RENAME, Guarded
from hoptick.scene.bursts import Burst, Trail
from hoptick.scene.camera import Camera
from hoptick.scene.colors import ColorLike
from hoptick.scene.emitter import Emitter, Point
from hoptick.scene.order import Order
from hoptick.scene.particles import Particles
from hoptick.scene.pictures import clip
from hoptick.scene.places import Place
from hoptick.scene.sounds import Sound, SoundHandle, Source, Started, checked_volume
from hoptick.scene.view import Followed, Rect, View, WithBlock
from hoptick.scene.visual import NOWHERE, Anchor, MapLayer, Visual
from hoptick.scheduler import Scheduler
from hoptick.waits import Duration, override, to_ticks

V = TypeVar("V", bound=Visual)

_store = object.__setattr__  # which skips the checks on assignments


class Scene(Guarded):
    """All that a world shows and plays, as `world.scene`. Drawing it never changes the game.

    world.scene.background = "midnightblue"
    world.scene.ambient = "gray"
    world.scene.music = "night.ogg"
    world.scene.burst(Particles(colors=["gold"]), 100, 200)
    """

    _NOUN = "scene"
    _READ_ONLY: ClassVar = {
        "camera": "set its attributes, such as `camera.x`",
        "sounds": f"it lists those of this tick, and `play_sound` adds one. {RENAME}",
        "views": "use `with world.open_view(...)`",
        "visuals": "use `show` and `hide`",
    }
    _SETTINGS = (
        "ambient",
        "background",
        "music",
        "music_fade",
        "music_volume",
        "pixel_art",
        "unlit_layer",
        "y_sort",
    )
    _ELSEWHERE: ClassVar = {
        **dict.fromkeys((*BACKGROUND_NAMES, "color", "colour"), "set `scene.background`"),
        **{name: f"set `world.camera.{name}`" for name in ("zoom", "view", "follows")},
        **{name: f"set `world.{name}`" for name in ("paused", "time_scale")},
        "volume": "set `scene.music_volume`, or the `volume` of what `play_sound` returns",
        **dict.fromkeys(("ambient_light", "ambient_color", "darkness"), "set `scene.ambient`"),
        "gravity": "each body has its own, so set `body.gravity`",
        "sound": "call `play_sound`",
    }

    def __init__(self, scheduler: Scheduler, assets: Assets, font: str | None = None) -> None:
        self._scheduler, self._assets = scheduler, assets
        self._font = None if font is None else assets.path(font, "font")
        self.camera = Camera(scheduler)
        """The camera of the main view."""
        self.pixel_art = False
        """Whether the art is only ever enlarged by a whole number, and turned without blurring."""
        self.y_sort = False
        """Whether, within a layer, what stands lower on the screen is nearer."""
        self.unlit_layer: float = math.inf
        """Visuals and particles of this layer and above keep their colours in the dark."""
        self.sounds: list[Sound] = []
        """The sounds that began on this tick."""
        self._views = [View(self, self.camera)]
        # A heap of the living bursts, each after its last tick and its seed.
        self._bursts: list[tuple[float, int, Burst]] = []
        self._places: dict[Visual, Place] = {}
        self._order, self._ages = Order(self._places), itertools.count()
        self._remembered = -2  # the tick on which `remember` was last called
        self._was_scales: dict[Visual, tuple[float, float]] = {}  # of those scaled since then
        self._seeds = itertools.count(1)  # of bursts
        self._reaches: dict[Hashable, Any] = {}  # what `picking` has measured
        self._emitters: list[Emitter] = []
        # The world replaces this with its own way to list the outlines of terrain in a rectangle.
        self._terrain: Callable[..., Sequence[tuple[Sequence[Point], str]]] = lambda *_: ()
        self._ambient: ColorLike = (255, 255, 255)
        self._background: ColorLike | None = (211, 244, 247)
        self._music: str | None = None
        self._music_fade: Duration = 1.0
        self._music_volume = 1.0
        self._loops: list[SoundHandle] = []  # Some of them may have stopped.

    @property
    def visuals(self) -> KeysView[Visual]:
        """The visuals that are shown, oldest first, those in groups included."""
        return self._places.keys()

    @property
    def views(self) -> tuple[View, ...]:
        """The main view, which is the whole screen, and then those that are open, oldest first."""
        return tuple(self._views)

    @property
    def background(self) -> ColorLike | None:
        """The colour behind everything. With None, the scene beneath this one shows through."""
        return self._background

    @background.setter
    def background(self, color: ColorLike | None) -> None:
        if isinstance(color, str) and Path(color).suffix[1:].isalpha():
            raise GameError(
                f"scene.background is a colour: for a picture, show `Sprite({color!r}, layer=-10)`"
            )
        self._background = None if color is None else colors.stored(color)

    @property
    def ambient(self) -> ColorLike:
        """The light that falls everywhere, which multiplies the colours of the world.

        It is white by default, and assigning None makes it white again. A darker colour dims all
        but fixed visuals, and lets each `Light` show.
        """
        return self._ambient

    @ambient.setter
    def ambient(self, color: ColorLike | None) -> None:
        self._ambient = colors.stored("white" if color is None else color)

    @property
    def music(self) -> str | None:
        """The name of the tune that loops, or None. Setting a missing one raises `GameError`."""
        return self._music

    @music.setter
    def music(self, name: str | None) -> None:
        if name is not None:
            self._assets.path(name, "sound")
        self._music = name

    @property
    def music_fade(self) -> Duration:
        """How many seconds a change of `music` takes. Setting less than 0 raises `GameError`."""
        return self._music_fade

    @music_fade.setter
    def music_fade(self, duration: Duration) -> None:
        to_ticks(duration, 1)  # This refuses a bad duration.
        self._music_fade = duration

    @property
    def music_volume(self) -> float:
        """A factor for the player's music volume. Setting less than 0 raises `GameError`."""
        return self._music_volume

    @music_volume.setter
    def music_volume(self, volume: float) -> None:
        self._music_volume = checked_volume(volume, "scene.music_volume")

    @property
    def music_path(self) -> Path | None:
        """The file of the tune that loops, or None."""
        return None if self._music is None else self._assets.path(self._music)

    def show(self, visual: V, anchor: Anchor | None = None, owner: object = None) -> V:
        """Draw `visual` from now on, at `anchor` if there is one, and return it.

        Games use `world.show` or `entity.show`. Raises `GameError` if something else shows the
        visual already, or if its picture or font is missing.
        """
        if not isinstance(visual, Visual):
            raise GameError(f"cannot show {visual!r}: give a Sprite, a Text or a shape")
        if visual._group is not None:
            raise GameError(f"{visual!r} is in a Group: show the group, or `remove` it from that")
        if visual.scene is not None:
            if visual.scene is self and visual.owner is not owner:
                raise GameError(f"{visual!r} is shown already: show a copy.copy() of it")
            visual.scene.hide(visual)
        self._order.add(self._attach(visual, anchor, owner))
        return visual

    def _attach(self, visual: Visual, anchor: Anchor | None, owner: object) -> Place:
        visual._enter(self)
        _store(visual, "scene", self)
        _store(visual, "owner", owner)
        place = Place(visual, NOWHERE if anchor is None else anchor, next(self._ages))
        if type(visual) is not visual._unchecked and not (visual.x or visual.y or visual.angle):
            place.is_offset = False  # until `Visual._assign` says otherwise
        self._places[visual] = place
        try:
            for member in visual._members():
                self._attach(member, None, owner)
        except GameError:
            self._detach(visual)
            raise
        return place

    def _detach(self, visual: Visual) -> None:
        if (place := self._places.pop(visual, None)) is not None:
            self._was_scales.pop(visual, None)
            self._order.remove(place)
            _store(visual, "scene", None)
            visual._leave()
            for member in visual._members():
                self._detach(member)

    def hide(self, visual: Visual) -> None:
        """Stop drawing `visual`, if it is shown. One that is in a group leaves the group."""
        if not isinstance(visual, Visual):
            raise GameError(f"cannot hide {visual!r}: give a visual, such as an entity's `sprite`")
        if visual._group is not None and visual.scene is self:
            visual._group.remove(visual)
        self._detach(visual)

    def open_view(
        self, rect: Rect, *, follow: Followed | None = None, zoom: float | None = None
    ) -> AbstractContextManager[View]:
        """Show the scene once more, through a camera of its own, for the length of a `with` block.

        `rect` is the left, top, width and height in px of the screen. The new camera starts with
        the place, bounds and zoom of the main one. Raises `GameError` if `rect` has no area.
        """
        return WithBlock(self._open_view(rect, follow, zoom), "open_view")

    @contextlib.contextmanager
    def _open_view(self, rect: Rect, follow: Followed | None, zoom: float | None) -> Iterator[View]:
        camera, main = Camera(self._scheduler), self.camera
        view = View(self, camera)
        view.rect, view.follow = rect, follow
        camera.bounds, camera.zoom = main.bounds, main.zoom if zoom is None else zoom
        camera._centre_on(main.x, main.y)
        view._aim()
        self._views.append(view)
        try:
            yield view
        finally:
            self._views.remove(view)
            for visual in [each for each in self._places if each.view is view]:
                self.hide(visual)

    def split_screen(
        self, *followed: Followed, gap: float = 4
    ) -> AbstractContextManager[list[View]]:
        """Share the screen between one view of each entity, for the length of a `with` block.

        Two stand side by side, and more fill a grid, with `gap` px of black between them. Each
        camera starts with the main one's dead zone, look-ahead and smoothing, and shares its zones.
        """
        return WithBlock(self._split_screen(followed, gap), "split_screen")

    @contextlib.contextmanager
    def _split_screen(self, followed: tuple[Followed, ...], gap: float) -> Iterator[list[View]]:
        if not followed:
            raise GameError("a split screen needs at least one entity to follow")
        columns = math.ceil(math.sqrt(len(followed)))
        rows = math.ceil(len(followed) / columns)
        across, down = (self.camera.view[0] + gap) / columns, (self.camera.view[1] + gap) / rows
        with contextlib.ExitStack() as stack:
            stack.enter_context(override(self._views[0], visible=False))
            views = []
            for number, each in enumerate(followed):
                row, column = divmod(number, columns)
                rect = column * across, row * down, across - gap, down - gap
                views.append(stack.enter_context(self.open_view(rect, follow=each)))
                views[-1].camera._follow_like(self.camera)
            yield views

    def show_layer(self, map_layer: levels.Layer, layer: float = 0) -> MapLayer:
        """Draw a layer of a level file at the depth `layer`, and return its visual."""
        return self.show(MapLayer(map_layer, layer=layer))

    def burst(self, particles: Particles, x: float, y: float) -> None:
        """Throw out particles from a point of the world.

        Raises `GameError` if their picture is missing.
        """
        if not isinstance(particles, Particles):
            raise GameError(f"a burst takes `Particles(...)` and then x and y, not {particles!r}")
        self._add_burst(particles, x, y, particles.count)

    def emit(
        self,
        particles: Particles,
        at: Followed | Point,
        rate: float = 30,
        *,
        offset: Point = (0, 0),
    ) -> AbstractContextManager[Emitter]:
        """Give out `rate` particles a second, for the length of a `with` block.

        `at` is an entity to follow or a point (x, y) of the world, and the particles start `offset`
        px from it. The stream stops early if that entity ends, and the particles that are in the
        air live on. Raises `GameError` if `rate` is above 10,000, or if the picture is missing.
        """
        return WithBlock(self._emit(Emitter(particles, at, rate, offset)), "emit")

    @contextlib.contextmanager
    def _emit(self, emitter: Emitter) -> Iterator[Emitter]:
        if emitter.particles.picture is not None:  # report a wrong name on the game's own line
            clip(emitter.particles.picture, self._assets)
        self._emitters.append(emitter)
        try:
            yield emitter
        finally:
            self._emitters.remove(emitter)

    def _add_burst(
        self, particles: Particles, x: float, y: float, count: int, trail: Trail | None = None
    ) -> None:
        cels = () if particles.picture is None else clip(particles.picture, self._assets).cels
        seed = next(self._seeds)
        now = self._scheduler.tick
        last = now + particles.longest_life * self._scheduler.rate + 1
        burst = Burst(particles, (x, y), now, seed, cels, count, trail)
        heapq.heappush(self._bursts, (last, seed, burst))

    def play_sound(
        self, name: str | Path, pitch: float = 1, volume: float = 1, *, loop: bool = False
    ) -> SoundHandle:
        """Play a sound from the assets, and return its handle.

        A pitch of 2 is an octave higher and half as long. Raises `GameError` if the file is
        missing, the pitch is not from 1/8 to 8, or the volume is below 0.
        """
        return self._play(name, pitch, volume, loop, None)

    def _play(
        self, name: str | Path, pitch: float, volume: float, loop: bool, source: Source | None
    ) -> SoundHandle:
        sound = Started(name, self._assets.path(name, "sound"), pitch, volume)
        sound.handle = handle = SoundHandle(self, Sound(*sound), loop, source)
        self.sounds.append(sound)
        if loop:
            if len(self._loops).bit_count() == 1:  # Sweeping at each doubling costs little.
                self._loops = [each for each in self._loops if not each._is_stopped]
            self._loops.append(handle)
        return handle

    def remember(self) -> None:
        """Note where everything is. Call it before a tick whose motion is to be drawn smoothly."""
        places.remember(self._places, self._remembered == self._scheduler.tick - 1)
        for view in self._views:
            view.camera._remember()
        self._was_scales.clear()
        _store(self, "_remembered", self._scheduler.tick)

    @property
    def _remembers(self) -> bool:
        """Whether `remember` was called just before the last tick."""
        return self._remembered >= self._scheduler.tick - 1

    def _remember_scale(self, visual: Any) -> None:
        if self._remembers and not math.isnan(self._places[visual].x):
            self._was_scales.setdefault(visual, (visual.scale_x, visual.scale_y))

    def _begin_tick(self) -> None:
        if self.sounds:
            self.__dict__["sounds"] = []
        while self._bursts and self._bursts[0][0] < self._scheduler.tick:
            heapq.heappop(self._bursts)
        for emitter in self._emitters:
            count, place, moved = emitter._advance(self._scheduler.rate)
            if count:
                trail = moved.real, moved.imag, 1 / self._scheduler.rate
                self._add_burst(emitter.particles, place.real, place.imag, count, trail)

    def _color_ends(self, name: str, goal: Any) -> tuple[ColorLike, ColorLike] | None:
        """Return the two ends of a tween, if `name` is one of its colours."""
        if name == "ambient":
            return colors.tween_ends(self.ambient, goal, colors.WHITE)
        return colors.tween_ends(self.background, goal) if name == "background" else None

    def _view_at_pointer(self) -> View:
        return self._view_at(*self._views[0]._pointer)

    def _view_at(self, x: float, y: float) -> View:
        for view in reversed(self._views):
            left, top, width, height = view.rect
            if view.visible and left <= x < left + width and top <= y < top + height:
                return view
        return self._views[0]
