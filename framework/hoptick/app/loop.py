"""The real-time loop. Each frame reads events, runs the ticks that are due, and draws."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable

import trio

from hoptick.app.app import App
from hoptick.app.mixing import Mixer
from hoptick.backend import events, render
from hoptick.backend.audio import Audio
from hoptick.backend.pen import Surface
from hoptick.backend.window import Window
from hoptick.input import Edit
from hoptick.rendering import RendererName
from hoptick.scene import Scene

WINDOW_SIZE = (1280, 720)
FULL_SCREEN_KEY = "f11"
_IDLE_FRAME_SECONDS = 1.0


class Loop:
    """Shows an `App` in a window. Frames come at the display's rate, ticks at the game's."""

    def __init__(self, app: App, window: Window, audio: Audio) -> None:
        self.app, self.window, self.audio = app, window, audio
        self.renderer = render.Renderer(window.gpu)
        self._mixer = Mixer(audio)
        self._menus_last_ran: tuple[int, int] | None = None
        """During a pause: the menus' count of scheduler rounds, and the tick when it changed."""
        app._is_drawn = True

    @property
    def over(self) -> bool:
        return self.app.over

    @property
    def surface(self) -> Surface:
        """Where the game is drawn: the window, or a part of it from the top-left corner."""
        return self.window.surface

    async def run(self) -> None:
        """Play until the flow ends or the window is closed."""
        last = due = time.perf_counter()
        while not self.over:
            now = time.perf_counter()
            self.frame(now - last)
            last, due = now, max(due + self.window.frame_seconds, now)
            await trio.sleep(max(0.0, due - time.perf_counter()))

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
                app._point(lambda scene: render.viewport(self._size(), scene).to_view(x, y))
            case events.Unplugged(device):
                app.devices._unplug(device)
            case events.FocusLost():
                app.devices._release_all()
            case events.Quit():
                app.quit()

    def draw(self) -> None:
        scenes = self.scenes()
        self.window.on_surface = self._needs_surface()
        if self.window.on_surface:
            # A host program's own picture may show through a level that has no background.
            clear = self.window.is_ours or scenes[0][0] is self.app.ui.scene
            self.renderer.draw_all(self.surface, scenes, clear=clear)
        else:
            self.renderer.draw_on_gpu(scenes)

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

    def _needs_surface(self) -> bool:
        """Whether this frame has to be drawn in software."""
        return self.window.gpu is None

    def _size(self) -> tuple[int, int]:
        return self.surface.size if self.window.on_surface else self.window.size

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


async def show(
    app: App,
    kind: Callable[[App, Window, Audio], Loop] = Loop,
    renderer: RendererName | None = None,
) -> None:
    """Open a window, and run `app` in it until it is over. Call `app.begin` first."""
    game = app.game
    icon = None if game.icon is None else game.library.path(game.icon)
    with (
        Window(game.title, WINDOW_SIZE, icon, renderer) as window,
        contextlib.closing(Audio()) as audio,
    ):
        await kind(app, window, audio).run()
