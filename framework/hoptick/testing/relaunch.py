"""Launches a test's game a second time, to trace its flow without slowing the first launch."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from hoptick.app import App
from hoptick.app.checking import check_flow
from hoptick.errors import GameError
from hoptick.storage.folders import Disk


class Relaunch:
    """Remembers how a game was launched, with its saves then, and what the test did to it."""

    def __init__(self, app: App, folder: Path | None) -> None:
        self._first = app
        self._saves: dict[str, bytes] = {}
        self.actions: list[Callable[[App], None]] = []
        """Each step, key and move of the mouse so far."""
        for path in Path(folder).glob("*.json") if folder else ():
            with contextlib.suppress(GameError):
                if path.is_file() and (data := Disk(path.parent).read(path.name)):
                    self._saves[path.name] = data

    def check_flow(self) -> list[str]:
        """Do it all again, with a copy of the saves, and return the faults of the flow."""
        first = self._first
        app = App(first.stage, first.game, first.level, first.hero)
        for name, data in self._saves.items():
            app.storage._files.write(name, data)

        def play() -> None:
            for action in self.actions:
                action(app)

        return check_flow(app, play)


def advance(app: App) -> None:
    __tracebackhide__ = True
    app._advance(app.ui.dt)


def finish_level(app: App) -> None:
    if app.run is not None:
        app.run.world.finished.value = True
