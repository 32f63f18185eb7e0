"""`Embedded`, which runs a game inside another program's window and main loop."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Self

from hoptick.app import App
from hoptick.errors import MistakeError
from hoptick.hosting.pump import open_pump
from hoptick.scheduler import Stage, open_stage
from hoptick.storage import game_folder
from hoptick.world import Game, World

if TYPE_CHECKING:
    from hoptick.backend.embedded_window import PygameEvent, PygameSurface


class Embedded:
    """A whole game, menus included, that runs inside your own pygame loop.

        with Embedded(game) as guest:
            while not guest.over:
                for event in pygame.event.get():
                    guest.handle(event)
                guest.update(clock.tick(60) / 1000)
                guest.draw(screen)
                pygame.display.flip()

    In a Trio program, enter it with `async with`. Calling its methods outside the block raises
    `MistakeError`.
    """

    app: App
    """The running game. It exists once the `with` block has been entered."""

    def __init__(
        self,
        game: Game,
        level: str | Path | None = None,
        hero: str | None = None,
        *,
        seed: int = 0,
        sound: bool = True,
        saves: bool = True,
    ) -> None:
        """Prepare a game, raising `GameError` if it has no such `level` or `hero`.

        `seed` seeds the game's random numbers. With `sound=False` it is silent, and with
        `saves=False` progress and settings are kept in memory only.
        """
        if level is not None:
            game.level(level)  # Refuse a wrong name here, rather than inside the game's flow.
        game.hero(hero)
        folder = game_folder(game) if saves else None
        self._make_app = functools.partial(
            App, game=game, level=level, hero=hero, seed=seed, folder=folder
        )
        self._sound = sound
        self._working: Callable[[], contextlib.AbstractContextManager[None]] = _not_open

    @property
    def over(self) -> bool:
        """Whether the game's flow has ended, or `handle` was given a request to quit."""
        return self.app.over

    @property
    def world(self) -> World:
        """The world of the level on screen. It raises `MistakeError` while only menus show."""
        if self.app.run is None:
            raise MistakeError("no level is on screen: `app.run` is None while only menus are")
        return self.app.run.world

    def handle(self, event: PygameEvent) -> None:
        """Pass a pygame event to the game. Events that it has no use for are ignored."""
        with self._working():
            for translated in self._window.translate(event):
                self._loop.handle(translated)

    def update(self, seconds: float) -> None:
        """Let `seconds` of real time pass: run the ticks that are due, and play their sounds.

        It raises `BehaviourError` if a behaviour fails.
        """
        with self._working():
            for event in self._window.events():
                self._loop.handle(event)
            self.app._advance(seconds)
            self._window.set_typing(self.app._typing is not None)
            if self._sound:
                self._loop.sound(seconds)

    def draw(self, surface: PygameSurface) -> None:
        """Draw the game, scaled to fit `surface`.

        Mouse positions are mapped to that surface from then on, even if it is a subsurface.
        """
        with self._working():
            self._window.set_surface(surface)
            self._loop.draw()

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            pump = stack.enter_context(open_pump())
            self._working = pump.working
            with self._working():
                self._begin(pump.stage, stack)
            self._exit = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._exit.close()

    async def __aenter__(self) -> Self:
        async with contextlib.AsyncExitStack() as stack:
            stage = await stack.enter_async_context(open_stage())
            self._working = contextlib.nullcontext
            self._begin(stage, stack.enter_context(contextlib.ExitStack()))
            self._async_exit = stack.pop_all()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._async_exit.aclose()

    def _begin(self, stage: Stage, stack: contextlib.ExitStack) -> None:
        from hoptick.app.loop import Loop
        from hoptick.backend.audio import Audio
        from hoptick.backend.embedded_window import EmbeddedWindow

        stack.callback(setattr, self, "_working", _not_open)
        self._window = stack.enter_context(EmbeddedWindow())
        audio = stack.enter_context(contextlib.closing(Audio(silent=not self._sound)))
        self.app = self._make_app(stage)
        stack.callback(self._close_worlds)
        self._loop = Loop(self.app, self._window, audio)
        self.app.devices.labels.layout = self._window.layout
        self.app.begin()

    def _close_worlds(self) -> None:
        with self._working():
            self.app.ui.close()


def _not_open() -> contextlib.AbstractContextManager[None]:
    raise MistakeError("this game is not open: use it inside `with Embedded(game) as guest:`")
