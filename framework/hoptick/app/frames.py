"""What a frame does on any screen: it reads events, runs the ticks that are due, and draws."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic, Protocol, TypeVar

from hoptick.app.app import App
from hoptick.app.mixing import Mixer, Speakers
from hoptick.input import Edit, events
from hoptick.rendering import viewport
from hoptick.scene import Scene

FULL_SCREEN_KEY = "f11"
_IDLE_FRAME_SECONDS = 1.0


class Screen(Protocol):
    """All that a frame asks of a window, or of a page in a browser."""

    fullscreen: bool

    @property
    def layout(self) -> Mapping[str, str]:
        """The character on each key of the player's keyboard."""

    def events(self) -> Sequence[events.Event]:
        """Return all that has happened since the last call, in order."""

    def set_typing(self, typing: bool) -> None:
        """Say whether a line is being typed."""

    def toggle_fullscreen(self) -> None: ...

    def flip(self) -> None:
        """Show what was drawn."""


W = TypeVar("W", bound=Screen)
A = TypeVar("A", bound=Speakers)


class FrameLoop(ABC, Generic[W, A]):
    """Runs the frames of an `App`. A subclass draws them, and its owner says when they are due."""

    def __init__(self, app: App, window: W, audio: A) -> None:
        self.app, self.window, self.audio = app, window, audio
        self._mixer = Mixer(audio)
        self._menus_last_ran: tuple[int, int] | None = None
        """During a pause: the menus' count of scheduler rounds, and the tick when it changed."""
        app._is_drawn = True

    @abstractmethod
    def draw(self) -> None:
        """Draw `scenes`."""

    @abstractmethod
    def _size(self) -> tuple[int, int]:
        """Return the size of what the scenes are fitted into, in the px of `Pointer` events."""

    @property
    def over(self) -> bool:
        return self.app.over

    def frame(self, seconds: float) -> None:
        """Run one frame, `seconds` after the last one."""
        for event in self.window.events():
            self.handle(event)
        self.app.devices.labels.layout = self.window.layout
        self.advance(seconds)
        self.window.set_typing(self.app._typing is not None)
        if self.app.full_screen != self.window.fullscreen:
            self.window.toggle_fullscreen()
        self.sound(seconds)
        if self._has_changed() and not self.over:
            self.draw()
            self.window.flip()

    def advance(self, seconds: float) -> None:
        self.app._advance(seconds)

    def scenes(self) -> list[tuple[Scene, float]]:
        return self.app.scenes()

    def handle(self, event: events.Event) -> None:
        app = self.app
        self._menus_last_ran = None
        match event:
            case events.Control(_, name, strength) if self._switches_full_screen(name):
                if strength:
                    app.switch_full_screen()
            case events.Control(device, name, strength):
                app.change(device, name, strength)
            case Edit():
                app._type(event)
            case events.Pointer(x, y):
                app._point(lambda scene: viewport(self._size(), scene).to_view(x, y))
            case events.Unplugged(device):
                app.devices._unplug(device)
            case events.FocusLost():
                app.devices._release_all()
            case events.Quit():
                app.quit()

    def sound(self, seconds: float) -> None:
        """Make what is heard follow the game, `seconds` after the last time."""
        app, mixer = self.app, self._mixer
        if self.audio.audible:
            level = [app.run.world.scene] if app.run and app._listening else []
            paused = level if self._is_paused() else []
            mixer.follow_sounds(app.sounds, [*level, app.ui.scene], paused, app.sound_volume)
            mixer.follow_music([scene for scene, _ in app.scenes()], seconds, app.music_volume)
            mixer.play(seconds)

    def _is_paused(self) -> bool:
        return self.app.run is not None and bool(self.app.run.world.paused)

    def _switches_full_screen(self, control: str) -> bool:
        return control == FULL_SCREEN_KEY and not self.app.devices.bindings.meanings(control)

    def _has_changed(self) -> bool:
        """Whether this frame needs drawing. Most frames of a pause with idle menus do not."""
        app = self.app
        if app.run is None or not app.run.world.paused:
            self._menus_last_ran = None
            return True
        # Two ticks after the menus last ran, even interpolation has come to rest.
        if self._menus_last_ran is None or self._menus_last_ran[0] != app.ui._scheduler.rounds:
            self._menus_last_ran = app.ui._scheduler.rounds, app.ui.tick
        idle_ticks = app.ui.tick - self._menus_last_ran[1]
        return idle_ticks <= 2 or idle_ticks % round(_IDLE_FRAME_SECONDS * app.game.rate) == 0
