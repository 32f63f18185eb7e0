"""The `App`, which holds the level being played and the menus above it. It needs no window."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Callable, Coroutine, Hashable, Iterator
from pathlib import Path
from typing import Any, ClassVar

from msgspec.structs import replace

from hoptick.app.pacer import Pacer
from hoptick.app.settings import Settings
from hoptick.app.sounds import SoundReader
from hoptick.app.ui.hints import MenuWorld
from hoptick.app.ui.menu import Menu
from hoptick.app.ui.navigation import DIRECTIONS, MenuInput, command_of
from hoptick.app.ui.notices import show_notice
from hoptick.app.ui.style import MenuStyle
from hoptick.input import Bindings, Devices, Edit, InputQueue
from hoptick.input.edits import KEY_OF_CONTROL
from hoptick.replay import Playthrough, Recording, Replay
from hoptick.scene import Scene, Sound
from hoptick.scheduler import Stage, running
from hoptick.scheduler.collecting import FrozenHeap
from hoptick.scheduler.stalls import may_be_slow
from hoptick.storage import Saved, Storage
from hoptick.waits import Behaviour, Signal, seconds, tick, until
from hoptick.world import Game, Level, World


class App:
    """Runs a game's flow: the coroutine that opens levels and menus, one after another.

        async def flow(app):
            while await menu(app, "My game", ["Play", "Quit"]) == "Play":
                with app.play() as world:
                    await world.finished

    Give the flow to the game as `Game(..., flow=flow)`; `hoptick play` and `sim.launch` make the
    app. The flow is a behaviour of the `ui` world, and the game is over when it returns. Saves go
    in `folder`, or stay in memory if there is none.
    """

    _default_flow: ClassVar[Callable[[App], Coroutine[Any, Any, None]]]
    """The flow of a game that has none. The package's `__init__` sets it."""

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
        self.stage = stage
        """The stage on which the app's worlds run."""
        self.game = game
        """The game that is being played."""
        self.seed = seed
        """The seed of each level's random numbers."""
        self.hashing = hashing
        """Whether runs record state hashes, so that a replay can check that it matches."""
        self.level = level
        """The level that the player asked for when starting the game, or None."""
        self.hero = hero
        """The name of the hero that the player asked for when starting the game, or None."""
        self.ui: World = MenuWorld(stage, game)
        """The world of the flow and the menus. It is drawn over the level, never pauses and is not
        recorded.
        """
        self.ui.scene.background = None
        self.devices = Devices(Bindings(game.keys), self.ui.input)
        """The state of the keyboard, mouse and pads, and the bindings of their controls to actions.
        """
        self.control_pressed = Signal[str]("a key or button")
        """A signal that gives the name of each key or button as it goes down."""
        self._menu_input = MenuInput(self.ui, self.devices)
        self.storage = Storage(folder, self._warn, self._may_save)
        """The game's saves and settings."""
        self.settings: Saved[Settings] | None = None
        """The saved settings, or None until `load_settings` has been called."""
        self._saved_settings: Settings | None = None
        """The settings that were in effect when they were last loaded or saved."""
        self.style = MenuStyle()
        """How menus, fades and notices look and sound."""
        self.menu: Menu | None = None
        """The frontmost open menu, or None."""
        self.menu_area = self.ui.camera.view
        """The width and height, in px, of the part of `ui` that is always visible. The view of `ui`
        grows from this size to match the shape of the level's view.
        """
        self.notices: list[str] = []
        """The text of every notice so far, oldest first."""
        self._notice: Behaviour | None = None
        self.sound_volume = 1.0
        """The volume of sound effects, from 0 to 1."""
        self.music_volume = 0.5
        """The volume of music, from 0 to 1."""
        self.full_screen = False
        """Whether the window fills the screen. Set it to switch."""
        self._is_drawn = False
        """Whether someone draws the scenes, and so needs them to remember the last tick."""
        self.sounds: list[Sound] = []
        """The sounds that were played in the last frame or `step`, or since the one before."""
        self.run: Playthrough | None = None
        """The run of the level on screen, or None."""
        self._last_played: Playthrough | None = None
        self._played: list[Recording] = []
        """The runs of this sitting that have ended, oldest first."""
        self._levels: dict[int, str | Level] = {}
        """The level of each run by its index, since a recording cannot hold an unlisted `setup`."""
        self._caught_up_to = 0
        """How many runs of `_played` a restarted flow has been led past by `_catch_up`."""
        self._prepared_run: Playthrough | None = None
        """A run in progress for the next `play` to take over, after a rewind or a reload."""
        self.replay: Replay | None = None
        """The replay that is shown in place of the game's flow, or None."""
        self._listening = False
        self._locate: Callable[[Scene], tuple[float, float]] | None = None
        self._sound_readers = [SoundReader(self.ui.scene)]
        self._new_sounds: list[Sound] = []
        self._ui_pacer = Pacer(self.ui, self._step_ui)
        self._pacer: Pacer | None = None
        self._frozen_heap = FrozenHeap()
        self._flow: Behaviour | None = None

    @property
    def over(self) -> bool:
        """Whether the flow has ended, and with it the game."""
        return self._flow is not None and not self._flow.running

    @property
    def recording(self) -> Recording | None:
        """The recording of the sitting so far, or None if no level has run a tick."""
        last = self._prepared_run or self._last_played
        if last is not None and last.recording.ticks:
            return last.recording
        return replace(self._played[-1], earlier=self._played[:-1]) if self._played else None

    def begin(self, replay: Replay | None = None) -> None:
        """Start the game's flow. With a `replay`, show that to its end instead."""
        self.replay, self.devices._is_replaying = replay, replay is not None
        if replay:
            self._flow = self.ui.start(_watch(self, replay))
        else:
            flow = self.game.flow or App._default_flow
            self._flow = self.ui.start(flow(self))
        self.ui.settle()

    def _successor(self, game: Game, level: str | Level | None, hero: str | None) -> App:
        """An app that is set up like this one, to take its place after a rewind or a reload."""
        app = App(self.stage, game, level, hero, seed=self.seed, hashing=self.hashing)
        app.storage._files, app._levels = self.storage._files, self._levels
        app._is_drawn, app.full_screen = self._is_drawn, self.full_screen
        app.sound_volume, app.music_volume = self.sound_volume, self.music_volume
        return app

    def _reopen(self, recording: Recording, index: int, game: Game | None = None) -> Playthrough:
        """Load the level of one of the sitting's runs again, as that run began."""
        game = game or self.game
        level, carry = self._levels[index], recording._carry_in(game)
        hero, seed = recording.hero, recording.seed
        return Playthrough(self.stage, game, level, hero, seed, hashing=self.hashing, carry=carry)

    def quit(self) -> None:
        """End the flow, which ends the game."""
        if self._flow is not None:
            self._flow.cancel()

    @contextlib.contextmanager
    def play(
        self,
        level: str | Path | Level | None = None,
        hero: str | None = None,
        *,
        carry: object = None,
    ) -> Iterator[World]:
        """Open a level under the player's control for a `with` block, and give its world.

        `level` is a name, a file or a `Level`, and is the game's first level by default. The world
        closes when the block ends.

        `world.carry` starts as a copy of `carry`, and can still be read after the block. If `carry`
        is a `Saved`, the level starts from its value, and `world.save()` writes to it.

        Raises `GameError` if the level or the hero is unknown, the level cannot be read, or the
        carry is not of the game's class.
        """
        if (earlier := self._catch_up(level)) is not None:
            with self._showing(earlier, listening=False):
                yield earlier.world
            return
        if self._caught_up_to:
            self._caught_up_to = 0
            self.storage._forget_unsaved()
        value = carry.value if isinstance(carry, Saved) else carry
        hero = hero or self.hero
        run = self._prepared_run or Playthrough(
            self.stage, self.game, level, hero, self.seed, hashing=self.hashing, carry=value
        )
        if run is self._prepared_run:
            run.world._early_save = None  # A rewind or a reload writes nothing.
        if isinstance(carry, Saved):
            run.world._save_with(carry.save)
        self.devices._new_level(run.level.players)
        with self._recorded(run), self._showing(run, listening=True):
            yield run.world

    @contextlib.contextmanager
    def _recorded(self, run: Playthrough) -> Iterator[None]:
        """Make a run the latest of the sitting. One that is opened inside another comes first."""
        outer = self._last_played if self.run is self._last_played else None
        self._prepared_run = None
        self._make_latest(run)
        try:
            yield
        finally:
            run.recording.finished |= bool(run.world.finished)
            if run.recording.ticks:
                self._played = run.recording.runs
            if outer is not None:
                self._make_latest(outer)

    def _make_latest(self, run: Playthrough) -> None:
        self._last_played, run.recording.earlier = run, self._played
        self._levels[run._index] = run.world.name if run.is_named else run.level

    @may_be_slow()
    def _catch_up(self, level: str | Path | Level | None) -> Playthrough | None:
        """Give a restarted flow a level that was finished earlier in the sitting, as it ended.

        A flow that ignores `self.level` begins again at its first level after a rewind. This leads
        it on to the level of `_prepared_run`, with its own variables as they were.
        """
        if self._prepared_run is None or not self._played:
            return None
        name = self.game.level(level)[0]
        if name == self._prepared_run.recording.level:
            return None
        for index in range(self._caught_up_to, len(self._played)):
            if (recording := self._played[index]).level == name and recording.finished:
                self._caught_up_to = index + 1
                run = self._reopen(recording, index)
                run.recording.earlier = self._played[:index]
                run._hashing = run._records_checksums = False
                for snapshot in recording.snapshots():
                    run._advance(snapshot)
                run.world.finished.value = True  # After a reload the same input may fall short.
                return run
        return None

    @contextlib.contextmanager
    def demo(self, level: str | None = None) -> Iterator[World]:
        """Show a level's demo recording, without sound, for a `with` block, and give its world.

        Raises `GameError` if the level has no demo or it cannot be read.
        """
        run = Replay.demo(self.stage, self.game, level, check=False)
        with self._showing(run, listening=False):
            yield run.world

    def switch_full_screen(self) -> None:
        """Switch between a window and full screen, as F11 does.

        The choice is saved if the game has called `load_settings`.
        """
        self.full_screen = not self.full_screen
        if self.settings is not None:
            with self.settings.edit() as settings:
                settings.full_screen = self.full_screen

    def notify(self, text: str) -> None:
        """Show a short message at the top of the screen, without stopping the game.

        Notices appear one at a time. One that repeats the notice still showing is dropped.
        """
        showing = self._notice if self._notice and self._notice.running else None
        if not (showing and text == self.notices[-1]):
            self.notices.append(text)
            self._notice = self.ui.start(self._show_notice(text, after=showing))

    async def _show_notice(self, text: str, after: Behaviour | None) -> None:
        if after is not None:
            await after
        await show_notice(self.ui, self.style, text)

    def change(self, device: Hashable, control: str, strength: float) -> None:
        """Report that a key or button, such as "space", has changed on a device.

        `strength` runs from 0, which is a release, to 1, which is a full press.
        """
        self._connect()
        for_menus = self._is_awaited(control)
        is_new = strength and not self.devices._is_held(device, control)
        if is_new and self._typing is not None:
            if control in KEY_OF_CONTROL:
                self._type(Edit("key", KEY_OF_CONTROL[control]))
            for_menus = True
        elif is_new:
            self.control_pressed.emit(control)
            self._menu_input.pressed.emit((control, self._menu_input.pointer))
        self.devices._change(device, control, strength, for_menus=for_menus)

    @property
    def _typing(self) -> InputQueue | None:
        """The queue of the world in which the player is typing a line, if there is one."""
        return self.devices._typing

    def _type(self, edit: Edit) -> None:
        self._connect()
        if (queue := self._typing) is not None:
            queue._type(edit)

    def _point(self, locate: Callable[[Scene], tuple[float, float]]) -> None:
        """The mouse moved. `locate` gives its place in the view of any scene."""
        self._locate = locate
        self.ui.input.point(*locate(self.ui.scene))
        if self.run is not None:
            self.run.world.input.point(*locate(self.run.world.scene))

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
        """Return the scenes to draw, from back to front.

        Each comes with a fraction from 0 to 1, which says how far between its last two ticks to
        draw it.
        """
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
            return command_of(control, bindings) not in (None, *DIRECTIONS)
        buttons = [self.ui.controls()[action] for _, action in bindings.meanings(control)]
        return bool(self.control_pressed._watchers) or any(each._watchers for each in buttons)

    def _warn(self, text: str) -> None:
        logging.getLogger("hoptick").warning(text)  # The window may be about to close.
        self.notify(text)

    def _may_save(self) -> bool:
        """Whether the running code may write a save.

        Nothing that results from recorded input may. Menus over a demo or a paused level may.
        """
        if self._caught_up_to:
            return False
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
        """Send the player's input to the level, unless it is a demo, paused or under a menu."""
        run = self.run
        if run is not None and self._listening and not run.world.paused and self.menu is None:
            self.devices._connect(run.world.input)
        else:
            self.devices._connect(None)

    @contextlib.contextmanager
    def _showing(self, run: Playthrough, *, listening: bool) -> Iterator[None]:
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
            self._frozen_heap.thaw()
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
            self._menu_input.pointer_moved.emit()
        self._read_sounds()

    def _step_level(self) -> None:
        assert self.run is not None
        if self.run is self.replay and self.replay._between_runs:
            return  # The flow opens the next level, and shows it.
        if self._is_drawn:
            self._frozen_heap.freeze()
            self.run.world.scene.remember()
        self.run.step()
        self._read_sounds()


async def _watch(app: App, replay: Replay) -> None:
    with until(app.ui.controls()["back"].press()):
        while True:
            with app._showing(replay, listening=True):
                while not (replay.done or replay._between_runs):
                    await tick()
                if replay.done:
                    await seconds(1)
                    return
            replay._open_next()
