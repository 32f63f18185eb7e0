"""The real-time loop in a window of the desktop."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable

import trio

from hoptick.app.app import App
from hoptick.app.frames import FrameLoop
from hoptick.backend import render
from hoptick.backend.audio import Audio
from hoptick.backend.pen import Surface
from hoptick.backend.window import Window
from hoptick.rendering import RendererName

WINDOW_SIZE = (1280, 720)


class Loop(FrameLoop[Window, Audio]):
    """Shows an `App` in a window. Frames come at the display's rate, ticks at the game's."""

    def __init__(self, app: App, window: Window, audio: Audio) -> None:
        super().__init__(app, window, audio)
        self.renderer = render.Renderer(window.gpu)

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

    def draw(self) -> None:
        scenes = self.scenes()
        self.window.on_surface = self._needs_surface()
        if self.window.on_surface:
            # A host program's own picture may show through a level that has no background.
            clear = self.window.is_ours or scenes[0][0] is self.app.ui.scene
            self.renderer.draw_all(self.surface, scenes, clear=clear)
        else:
            self.renderer.draw_on_gpu(scenes)

    def _needs_surface(self) -> bool:
        """Whether this frame has to be drawn in software."""
        return self.window.gpu is None

    def _size(self) -> tuple[int, int]:
        return self.surface.size if self.window.on_surface else self.window.size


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
