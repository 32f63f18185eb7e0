"""One visit to a game's page. `page/start.js` makes a `Session`, and calls its methods."""

import contextlib
import json
import random
import signal
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hoptick.app import App
from hoptick.app.frames import FrameLoop
from hoptick.crashes import crash_file_name, crash_recording, explain
from hoptick.errors import GameError, unwrap_group
from hoptick.rendering import Planner
from hoptick.replay import Recording, Replay, write_recording
from hoptick.scene import Scene
from hoptick.storage import user_folder
from hoptick.web.drawing import CanvasBackend
from hoptick.web.manifest import Manifest
from hoptick.web.raster import Rasterizer
from hoptick.web.speakers import WebSpeakers
from hoptick.web.trio_guest import GuestRun
from hoptick.web.window import PageWindow

_RECORDING = Path(".recording.json")


class PageLoop(FrameLoop[PageWindow, WebSpeakers]):
    """Shows an `App` on a page, which says when each frame is due."""

    def __init__(self, app: App, host: Any, manifest: Manifest) -> None:
        rasterizer = Rasterizer(manifest, host.canvas.measure)
        self._planner, self._backend = Planner(rasterizer), CanvasBackend(rasterizer)
        super().__init__(app, PageWindow(host, app, self._backend), WebSpeakers(host.sound))

    def draw(self) -> None:
        self.draw_scenes(self.scenes())

    def draw_scenes(self, scenes: list[tuple[Scene, float]]) -> None:
        self._backend.draw(self._planner.plan(self._size(), scenes, clear=True))

    def _size(self) -> tuple[int, int]:
        return self._backend.size


class Session:
    """Starts the bundled game. When that ends or crashes, the `host` is told to show it."""

    def __init__(self, host: Any, level: str, hero: str, hashing: bool) -> None:
        self._host = host
        self._app: App | None = None
        catch_freezes()
        with self._reporting():
            manifest = Manifest.read()
            game = manifest.open_game()
            game.hero(hero or None)
            if level:
                game.level(level)
            self._trio = GuestRun()
            seed, folder = random.getrandbits(32), user_folder(manifest.save_name)
            self._app = App(
                self._trio.stage,
                game,
                level or None,
                hero or None,
                seed=seed,
                hashing=hashing,
                folder=folder,
            )
            self._loop = PageLoop(self._app, host, manifest)
            self._app.begin()

    def frame(self, seconds: float, audible: bool) -> None:
        with self._reporting():
            self._loop.audio.audible = audible
            self._loop.frame(seconds)
            self._trio.advance()
            if self._loop.over:
                self.end()

    def takes_key(self, code: str, is_shortcut: bool) -> bool:
        return self._loop.window.takes_key(code, is_shortcut)

    def report(self) -> str:
        """Return what `hoptick simulate` prints, for the level on screen or else the last one."""
        run = self._app and (self._app.run or self._app._last_played)
        return json.dumps(run and run.report())

    def recording(self) -> str | None:
        recording = self._app and self._app.recording
        return _as_text(recording) if recording else None

    def replay(self, text: str) -> str:
        """Run a recording beside the game, draw its last tick, and return its report."""
        assert self._app is not None
        _RECORDING.write_text(text, "utf-8")
        run = Replay.open(self._trio.stage, self._app.game, _RECORDING)
        try:
            run.finish()
            self._loop.draw_scenes([(run.world.scene, 1.0)])
            self._loop.window.flip()
            return json.dumps(run.report())
        finally:
            run.world.close()

    def end(self) -> None:
        if self._app is not None:
            self._app.ui.close()  # The flow's cleanup may save.
        self._host.ended()

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except BaseException as raised:
            error, app = unwrap_group(raised), self._app
            if isinstance(error, SystemExit) and not error.code:
                self.end()
                return
            traceback.print_exception(error)
            found = app and (crash_recording(app, app._last_played, error) or app.recording)
            message = "\n".join(explain(error)).replace(f"{Path.cwd()}/", "")
            name = crash_file_name(found) if found else None
            self._host.crashed(message, _as_text(found) if found else None, name)
            with contextlib.suppress(Exception):  # The first error is the one that matters.
                if app is not None:
                    app.ui.close()


def _as_text(recording: Recording) -> str:
    write_recording(recording, _RECORDING)
    return _RECORDING.read_text("utf-8")


def catch_freezes() -> None:
    """End a loop in a setup, an import or a label. The stall guard watches only behaviours."""

    def stop(_signal: int, _frame: object) -> None:
        raise GameError("this ran for so long that the page froze; is it a loop that never ends?")

    signal.signal(signal.SIGUSR1, stop)  # `page/guard.js` sends it.
