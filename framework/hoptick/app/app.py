"""A level in play, with a world of menus above it. No window is needed."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path

from hoptick.app.flows import play_levels
from hoptick.app.pacer import Pacer
from hoptick.app.settings import Settings, load_settings
from hoptick.app.sounds import SoundReader
from hoptick.app.ui.hints import MenuWorld
from hoptick.app.ui.menus import Menu
from hoptick.app.ui.navigation import WAYS, command_of
from hoptick.app.ui.overlays import show_notice
from hoptick.app.ui.style import MenuStyle
from hoptick.input import Bindings, Devices
from hoptick.replay import Recording, Replay, Run
from hoptick.scene import Scene
from hoptick.scene.scene import Sound
from hoptick.scheduler import Stage, running
from hoptick.storage import Saved, Storage
from hoptick.waits import Behaviour, Signal, seconds, until
from hoptick.world import Game, Level, World


class App:
    """Runs a game's flow: a behaviour of `ui`, a world that never pauses and is not recorded.

    The flow opens levels with `play`. When it returns, the game is over.
    """

    def __init__(
        self,
        stage: Stage,
        game: Game,
        level: str | Path | Level | None = None,
        hero: str | None = None,
        *,
        seed: int = 0,
        hashing: bool = False,
        folder: Path | None = None,
    ) -> None:
        self.stage, self.game, self.seed, self.hashing = stage, game, seed, hashing
        self.level, self.hero = level, hero
        """What the player asked for when starting the game, if anything."""
        self.ui: World = MenuWorld(stage, game)
        self.ui.scene.background = None
        self.devices = Devices(Bindings(game.keys), self.ui.input)
        self.control_pressed = Signal[str]("a key or button")
        """Gives the name of each key or button as it goes down, for rebinding."""
        self._presses = Signal[tuple[str, tuple[float, float]]]("a key or button")
        """The same, each with where the mouse was in `ui` at that moment."""
        self._pointer_moved = Signal[None]("the mouse to move")
        self.storage = Storage(folder, self._warn, self._may_save)
        """Saves and settings: in `folder`, or without one in memory."""
        self.settings: Saved[Settings] | None = None
        """Set by `load_settings`."""
        self.style = MenuStyle()
        self.menu: Menu | None = None
        """The foremost menu that is open."""
        self.menu_area = self.ui.camera.view
        """The px of `ui` that are always seen. Its view grows from this to the level's shape."""
        self.notices: list[str] = []
        """All that the player has been told."""
        self._notice: Behaviour | None = None
        self.sound_volume, self.music_volume = 1.0, 0.5
        self.full_screen = False
        self._is_drawn = False
        """Whether someone draws the scenes, and so needs them to remember the last tick."""
        self.sounds: list[Sound] = []
        """Those of the last `advance`, and any that were played since the one before."""
        self.run: Run | None = None
        """The level on screen."""
        self._last_played: Run | None = None
        self._finished_runs: list[Recording] = []
        """With `hashing`, each run that was finished and then left."""
        self._prepared_run: Run | None = None
        """A run under way, which the next `play` takes over: how a rewound game goes on."""
        self.replay: Replay | None = None
        """What it shows in place of the game's flow, if anything."""
        self._listening = False
        self._locate: Callable[[Scene], tuple[float, float]] | None = None
        self._sound_readers = [SoundReader(self.ui.scene)]
        self._new_sounds: list[Sound] = []
        self._ui_pacer = Pacer(self.ui, self._step_ui)
        self._pacer: Pacer | None = None
        self._flow: Behaviour | None = None

    @property
    def over(self) -> bool:
        return self._flow is not None and not self._flow.running

    def begin(self, replay: Replay | None = None) -> None:
        """Start the game's flow, or instead show a replay to its end."""
        self.replay = replay
        flow = _watch(self, replay) if replay else (self.game.flow or _usual_flow)(self)
        self._flow = self.ui.start(flow)
        self.ui.settle()

    def _successor(self, game: Game, level: str | Level | None, hero: str | None) -> App:
        """An app that is set up like this one, to take its place after a rewind or a reload."""
        app = App(self.stage, game, level, hero, seed=self.seed, hashing=self.hashing)
        app.storage._files, app._finished_runs = self.storage._files, self._finished_runs
        app._is_drawn, app.full_screen = self._is_drawn, self.full_screen
        app.sound_volume, app.music_volume = self.sound_volume, self.music_volume
        return app

    def quit(self) -> None:
        """End the flow, and so the game."""
        if self._flow is not None:
            self._flow.cancel()

    @contextlib.contextmanager
    def play(
        self, level: str | Path | Level | None = None, hero: str | None = None
    ) -> Iterator[World]:
        """Put a level on screen and under the player's control, for a `with` block."""
        run = self._prepared_run or Run(
            self.stage, self.game, level, hero or self.hero, self.seed, hashing=self.hashing
        )
        self._last_played, self._prepared_run = run, None
        self.devices._new_level(run.level.players)
        with self._showing(run, listening=True):
            yield run.world
        if self.hashing and run.world.finished:
            self._finished_runs.append(run.recording)

    @contextlib.contextmanager
    def demo(self, level: str | None = None) -> Iterator[World]:
        """Like `play`, but the level plays its own finishing run, silently."""
        run = Replay.demo(self.stage, self.game, level, check=False)
        with self._showing(run, listening=False):
            yield run.world

    def switch_full_screen(self) -> None:
        """What F11 does. A game that has loaded its settings remembers the choice."""
        self.full_screen = not self.full_screen
        if self.settings is not None:
            with self.settings.edit() as settings:
                settings.full_screen = self.full_screen

    def notify(self, text: str) -> None:
        """Tell the player something, above all else and without stopping the game."""
        showing = self._notice if self._notice and self._notice.running else None
        if not (showing and text == self.notices[-1]):
            self.notices.append(text)
            self._notice = self.ui.start(show_notice(self, text, showing))

    def change(self, device: Hashable, control: str, strength: float) -> None:
        """A key or button moved. A strength of 0 is a release."""
        self._connect()
        for_menus = self._is_awaited(control)
        if strength and not self.devices._is_held(device, control):
            self.control_pressed.emit(control)
            self._presses.emit((control, self.ui.camera.to_world(*self.ui.input.pointer)))
        self.devices._change(device, control, strength, for_menus=for_menus)

    def _point(self, locate: Callable[[Scene], tuple[float, float]]) -> None:
        """The mouse moved. `locate` gives its place in the view of any scene."""
        self._locate = locate
        for world in [self.ui, *([self.run.world] if self.run else [])]:
            world.input.point(*locate(world.scene))

    def _advance(self, seconds: float) -> None:
        """Let `seconds` of real time pass. The menus go first, so a pause takes hold at once."""
        self._ui_pacer.advance(seconds)
        self._connect()
        if self._pacer is not None:
            self._pacer.advance(seconds)
        self.sounds = self._take_sounds()

    def step(self) -> None:
        """Run exactly one tick of the menus and, unless they have paused it, one of the level."""
        self._step_ui()
        self._connect()
        if self.run is not None and not self.run.world.paused:
            self._step_level()
        self.sounds = self._take_sounds()

    def scenes(self) -> list[tuple[Scene, float]]:
        """What to draw, back to front, each with how far it is between its last two ticks."""
        pacers = [self._ui_pacer] if self._pacer is None else [self._pacer, self._ui_pacer]
        return [(pacer.world.scene, pacer.between) for pacer in pacers]

    def _take_sounds(self) -> list[Sound]:
        """The sounds of the menus and the level that nobody has taken yet."""
        self._read_sounds()
        sounds, self._new_sounds = self._new_sounds, []
        return sounds

    def _read_sounds(self) -> None:
        for reader in self._sound_readers:
            self._new_sounds += reader.take()

    def _is_awaited(self, control: str) -> bool:
        """Whether a menu, or a screen that the flow has made itself, waits for this press."""
        bindings = self.devices.bindings
        if self.menu is not None:
            return command_of(control, bindings) not in (None, *WAYS)
        buttons = [self.ui.controls()[action] for _, action in bindings.meanings(control)]
        return bool(self.control_pressed._watchers) or any(each._watchers for each in buttons)

    def _warn(self, text: str) -> None:
        logging.getLogger("hoptick").warning(text)  # the window may be about to close
        self.notify(text)

    def _may_save(self) -> bool:
        """False for whatever comes of recorded input. Menus over a demo or in a pause may."""
        played = self.run.world if self.run and self._listening else None
        if (fiber := running()) and fiber.scheduler is not self.ui._scheduler:
            return played is not None and fiber.scheduler is played._scheduler and played.live
        return self.replay is None and (played is None or played.live or bool(played.paused))

    def _fit_ui(self) -> None:
        """Give the menus' picture the same shape as the level's, so that they cover it exactly."""
        width, height = self.run.world.camera.view if self.run else self.menu_area
        scale = max(self.menu_area[0] / width, self.menu_area[1] / height)
        self.ui.camera.view = width * scale, height * scale

    def _connect(self) -> None:
        live = self.run is not None and self._listening and not self.run.world.paused
        live = live and self.menu is None
        self.devices._connect(self.run.world.input if self.run and live else None)

    @contextlib.contextmanager
    def _showing(self, run: Run, *, listening: bool) -> Iterator[None]:
        before = self.run, self._pacer, self._listening
        self.run, self._pacer, self._listening = run, Pacer(run.world, self._step_level), listening
        run.world.input.labels = self.devices.labels
        readers = self._sound_readers
        if listening:
            self._sound_readers = [*readers, SoundReader(run.world.scene)]
        try:
            self._fit_ui()
            if self._locate is not None:
                run.world.input.point(*self._locate(run.world.scene))
            self._connect()
            yield
        finally:
            self.run, self._pacer, self._listening = before
            try:
                run.world.close()
            finally:
                self._read_sounds()
                self._sound_readers = readers

    def _step_ui(self) -> None:
        if self._is_drawn:
            self.ui.scene.remember()
        pointer = self.ui._snapshot.pointer
        self._fit_ui()
        self.ui.step()
        if self.ui._snapshot.pointer != pointer:
            self._pointer_moved.emit()
        self._read_sounds()

    def _step_level(self) -> None:
        assert self.run is not None
        if self._is_drawn:
            self.run.world.scene.remember()
        self.run.step()
        self._read_sounds()


async def _usual_flow(app: App) -> None:
    load_settings(app)
    await play_levels(app)


async def _watch(app: App, replay: Replay) -> None:
    with app._showing(replay, listening=True), until(app.ui.controls()["back"].press()):
        while not replay.done:
            await seconds(0.1)
        await seconds(1)
