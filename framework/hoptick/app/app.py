"""A level in play, with a world of menus above it. No window is needed."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Iterator
from pathlib import Path

from hoptick.app.pacer import Pacer
from hoptick.input import Bindings, Devices
from hoptick.replay import Replay, Run
from hoptick.scene import Panel, Scene
from hoptick.scene.scene import Sound
from hoptick.scheduler import Stage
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
    ) -> None:
        self.stage, self.game, self.seed, self.hashing = stage, game, seed, hashing
        self.level, self.hero = level, hero
        """What the player asked for when starting the game, if anything."""
        self.ui = World(stage, game)
        self.ui.scene.background = None
        self.devices = Devices(Bindings(game.keys), self.ui.input)
        self.control_pressed = Signal[str]("a key or button")
        """Gives the name of each key or button as it goes down, for rebinding."""
        self.sound_volume = self.music_volume = 1.0
        self.drawn = False
        """Whether someone draws the scenes, and so needs them to remember the last tick."""
        self.sounds: list[Sound] = []
        """Those of the last `advance`."""
        self.run: Run | None = None
        """The level on screen."""
        self.last_played: Run | None = None
        self._listening = False
        self._ui_pacer = Pacer(self.ui, self._step_ui)
        self._pacer: Pacer | None = None
        self._flow: Behaviour | None = None

    @property
    def over(self) -> bool:
        return self._flow is not None and not self._flow.running

    def begin(self, replay: Replay | None = None) -> None:
        """Start the game's flow, or instead show a replay to its end."""
        flow = _watch(self, replay) if replay else (self.game.flow or play_one_level)(self)
        self._flow = self.ui.start(flow)
        self.ui.settle()

    def quit(self) -> None:
        """End the flow, and so the game."""
        if self._flow is not None:
            self._flow.cancel()

    @contextlib.contextmanager
    def play(
        self, level: str | Path | Level | None = None, hero: str | None = None
    ) -> Iterator[World]:
        """Put a level on screen and under the player's control, for a `with` block."""
        run = Run(self.stage, self.game, level, hero or self.hero, self.seed, hashing=self.hashing)
        self.last_played = run
        self.devices.new_level(run.level.players)
        with self._showing(run, listening=True):
            yield run.world

    @contextlib.contextmanager
    def demo(self, level: str | None = None) -> Iterator[World]:
        """Like `play`, but the level plays its own finishing run, silently."""
        run = Replay.demo(self.stage, self.game, level, check=False)
        with self._showing(run, listening=False):
            yield run.world

    def change(self, device: Hashable, control: str, strength: float) -> None:
        """A key or button moved. A strength of 0 is a release."""
        if strength and not self.devices.holds(device, control):
            self.control_pressed.emit(control)
        self.devices.change(device, control, strength)

    def advance(self, seconds: float) -> None:
        """Let `seconds` of real time pass. The menus go first, so a pause takes hold at once."""
        self.sounds.clear()
        self._ui_pacer.advance(seconds)
        self._connect()
        if self._pacer is not None:
            self._pacer.advance(seconds)

    def scenes(self) -> list[tuple[Scene, float]]:
        """What to draw, back to front, each with how far it is between its last two ticks."""
        pacers = [self._ui_pacer] if self._pacer is None else [self._pacer, self._ui_pacer]
        return [(pacer.world.scene, pacer.between) for pacer in pacers]

    def _connect(self) -> None:
        live = self.run is not None and self._listening and not self.run.world.paused
        self.devices.connect(self.run.world.input if self.run and live else None)

    @contextlib.contextmanager
    def _showing(self, run: Run, *, listening: bool) -> Iterator[None]:
        before = self.run, self._pacer, self._listening
        self.run, self._pacer, self._listening = run, Pacer(run.world, self._step_level), listening
        try:
            self._connect()
            yield
        finally:
            self.run, self._pacer, self._listening = before
            run.world.close()

    def _step_ui(self) -> None:
        if self.drawn:
            self.ui.scene.remember()
        self.ui.step()
        self.sounds += self.ui.scene.sounds

    def _step_level(self) -> None:
        assert self.run is not None
        scene = self.run.world.scene
        if self.drawn:
            scene.remember()
        self.run.step()
        if self._listening:
            self.sounds += scene.sounds


async def play_one_level(app: App) -> None:
    """The flow of a game that has none: its level, and a pause."""
    with app.play(app.level) as world:
        await _allow_pause(app, world)


async def _watch(app: App, replay: Replay) -> None:
    with app._showing(replay, listening=True), until(app.ui.controls()["back"].press()):
        while not replay.done:
            await seconds(0.1)
        await seconds(1)


async def _allow_pause(app: App, world: World) -> None:
    button = app.ui.controls()["pause"]
    width, height = app.ui.camera.view
    sign = app.ui.show(Panel("Paused", size=40, x=width / 2, y=height / 2, fixed=True))
    sign.visible = False
    while True:
        await button.press()
        with world.paused.override(True), sign.override(visible=True):
            await button.press()
