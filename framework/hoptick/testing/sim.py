"""A game on simulated ticks."""

from __future__ import annotations

import dataclasses
import functools
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import trio

from hoptick.app import App
from hoptick.app.sounds import SoundReader
from hoptick.devtools.panels.lanes import Lanes
from hoptick.devtools.panels.tree import describe_world
from hoptick.errors import BehaviourError, MistakeError, unknown
from hoptick.input import Bindings
from hoptick.input.devices import KEYBOARD
from hoptick.input.holds import MENU_ACTIONS, Hold, feed
from hoptick.input.names import CONTROLS
from hoptick.project import find_game
from hoptick.replay import Run
from hoptick.replay.determinism import check_twice
from hoptick.scheduler import Stage
from hoptick.testing.history import History
from hoptick.waits import Duration, Wait, ticks, to_ticks
from hoptick.waits.combine import Guard
from hoptick.world import Entity, Game, Legend, Level, World
from hoptick.world.core.handlers import name_of
from hoptick.world.game import HeroType

T = TypeVar("T")
Rule = Callable[[World], object]

PATIENCE_SECONDS = 10.0
"""How much game time `until` waits by default."""


class Sim:
    """Load a level, press buttons, step time and look. Nothing happens between steps."""

    def __init__(self, stage: Stage, game: Game | None = None, folder: Path | None = None) -> None:
        self.stage = stage
        self._game, self._folder = game, folder
        self._run: Run | None = None
        self._app: App | None = None
        self._history = History()
        self._reload: Callable[[], Run] | None = None
        self._last_state = b""
        """The hash of the world just before the test's end closed it."""
        self._updates_pictures = False
        self._sounds: list[str] = []
        self._sound_reader: SoundReader | None = None

    @property
    def sounds(self) -> list[str]:
        """The name of each sound played since loading, in a level or in menus."""
        self._note_sounds()
        return self._sounds

    @property
    def game(self) -> Game:
        """By default the project's game, as for the commands. Set it to test another."""
        self._game = self._game or find_game(folder=self._folder)
        return self._game

    @game.setter
    def game(self, game: Game) -> None:
        self._game = game

    @property
    def _last_run(self) -> Run | None:
        return (self._app.run or self._app._last_played) if self._app else self._run

    @property
    def run(self) -> Run:
        run = self._app.run if self._app else self._run
        if run is None:
            raise MistakeError("no level is open: call `sim.load(...)` first")
        return run

    @property
    def world(self) -> World:
        return self.run.world

    @property
    def app(self) -> App:
        if self._app is None:
            raise MistakeError("no game is launched: call `sim.launch()` first")
        return self._app

    @property
    def hero(self) -> Any:
        """The first player's latest hero."""
        if self.world.hero is None:
            raise MistakeError("this level has no hero: put a P in it")
        return self.world.hero

    @property
    def tick(self) -> int:
        return self.world.tick

    def load(
        self,
        level: str | Path | Level | None = None,
        hero: str | HeroType | None = None,
        *,
        game: Game | None = None,
        legend: Legend | None = None,
        seed: int = 0,
    ) -> World:
        """Open a level by its text, name or file. `Level()` is an empty world.

        `hero` is a name or an entity class, and `legend` adds marks to the game's.
        """
        self._reset(game)
        if legend:
            level = self.game.level(level)[1]
            level = dataclasses.replace(level, legend={**level.legend, **legend})
        self._open(functools.partial(Run, self.stage, self.game, level, hero, seed))
        return self.world

    def launch(
        self,
        level: str | Path | None = None,
        hero: str | None = None,
        *,
        game: Game | None = None,
        folder: Path | None = None,
    ) -> App:
        """Start the whole game with its flow and menus, as `hoptick play` does, with no window.

        A step is then a tick's worth of real time, so pause and slow motion apply. Saves are
        kept in memory, or in `folder`.
        """
        self._reset(game)
        self._app = App(self.stage, self.game, level, hero, folder=folder)
        self._app.begin()
        return self._app

    def hold(
        self, *actions: str, player: int = 0, strength: float = 1.0, carried: bool = False
    ) -> None:
        """Press these actions, from the next tick until they are released.

        With `carried`, they go down without a press, like keys that are held into a loaded level.
        """
        for action in actions:
            if self._app is not None:
                self.key_down(self._key_of(self._app.devices.bindings, action, player))
            else:
                self.world.controls(player)[action]
                self.world.input.press(player, action, (player, action), strength, carried=carried)

    def release(self, *actions: str, player: int = 0) -> None:
        """Let go of these actions, or with none given, of all."""
        for action in actions or self.game.actions:
            if self._app is not None:
                for control in self._app.devices.bindings.controls(action, player):
                    self.key_up(control)
            else:
                self.world.controls(player)[action]
                self.world.input.release((player, action))

    async def tap(self, *actions: str, player: int = 0, ticks: int = 1) -> None:
        """Hold these actions for a tick, or `ticks`. They come up on the tick after that."""
        if self._is_coming_up(actions, player):
            await self.step()
        self.hold(*actions, player=player)
        await self.step(ticks)
        self.release(*actions, player=player)

    def key_down(self, control: str, pad: int = 0) -> None:
        """In a launched game, press a key or, on the pad of this number, a "pad ..." button."""
        self._change(control, pad, 1.0)

    def key_up(self, control: str, pad: int = 0) -> None:
        self._change(control, pad, 0.0)

    async def type(self, *controls: str, pad: int = 0) -> None:
        """In a launched game, press and release each key or button in turn, two ticks apiece."""
        for control in controls:
            self.key_down(control, pad)
            self.key_up(control, pad)
            await self.step(2)

    def point(self, x: float, y: float) -> None:
        """Move the mouse to a point of the view."""
        if self._app is not None:
            self._app._point(lambda scene: (x, y))
        else:
            self.world.input.point(x, y)

    async def step(self, count: int = 1) -> None:
        """Run `count` ticks."""
        __tracebackhide__ = True
        for _ in range(to_ticks(ticks(count), self.game.rate)):
            self._step()
            await self._clock()._checkpoint()

    async def until(
        self, event: Wait[T] | Callable[[], T], within: Duration = PATIENCE_SECONDS
    ) -> T:
        """Step to the end of the tick in which a wait comes or a function gives something true.

        If that takes longer than `within`, the test fails and shows what everyone awaits.
        """
        __tracebackhide__ = True
        clock, scope = self._clock(), trio.CancelScope()
        limit = to_ticks(within, self.game.rate)
        clock.settle()
        guard = None if callable(event) else Guard(event, clock._scheduler, scope)
        try:
            for done in range(limit + 1):
                if guard is not None and scope.cancel_called:
                    return guard.value  # type: ignore[no-any-return]
                if callable(event) and (value := event()):
                    return value
                if done < limit:
                    run = self._last_run
                    if clock.waits_for_outside or (run and run.world.waits_for_outside):
                        # Outside work needs real time to pass, and Trio's clock may be a mock.
                        await trio.to_thread.run_sync(time.sleep, clock.dt)
                    await self.step()
        finally:
            if guard is not None:
                guard.close()
        what = event.describe() if isinstance(event, Wait) else name_of(event)
        what = what.replace("<lambda>", "the function to hold")
        raise AssertionError(f"waited {limit} ticks in vain for: {what}\n\n{self.story()}")

    def tree(self) -> str:
        """Every entity and behaviour, with the line it stands on and what it awaits."""
        worlds = [self._app.ui] if self._app else []
        worlds += [self.world] if self._run or (self._app and self._app.run) else []
        return "\n".join(map(describe_world, worlds))

    def lanes(self, entity: Entity | None = None) -> Lanes:
        """Start a chart of the line that each behaviour of an entity, or the hero, is on.

        It grows with each step: `print` it afterwards.
        """
        self.run._observers.append(chart := Lanes(entity))
        return chart

    def story(self) -> str:
        """The last few ticks, then the tree."""
        return "\n".join([*self._history.lines(), "", self.tree()])

    def picture(self, path: str | Path) -> None:
        """Save what a player would see now as a PNG."""
        from hoptick.backend import render

        worlds = [self._last_run and self._last_run.world, self._app and self._app.ui]
        if self._app and not self._app.run and not self._app.ui._scheduler.closed:
            del worlds[0]  # that level is over, and only menus are on screen
        scenes = [world.scene for world in worlds if world] or [self.world.scene]
        render.save_png(render.picture(scenes), Path(path))

    def assert_picture(self, path: str | Path, tolerance: float = 0.001) -> None:
        """Fail if over `tolerance` of the pixels on screen differ from the PNG at `path`.

        `pytest --update-pictures` writes the file instead.
        """
        __tracebackhide__ = True
        from hoptick.testing.pictures import compare

        if self._updates_pictures:
            return self.picture(path)
        if not Path(path).is_file():
            raise AssertionError(f"there is no picture {path}: run pytest --update-pictures")
        folder = Path(tempfile.mkdtemp(prefix="hoptick-"))
        self.picture(actual := folder / Path(path).name)
        if fault := compare(actual, Path(path), tolerance):
            raise AssertionError(f"{actual} does not match {path}: {fault}")
        shutil.rmtree(folder)

    def trail(self) -> list[list[tuple[float, float]]]:
        """Where the hero's feet have been lately: a list of points for each life."""
        return self._history.trail()

    def perform(self, holds: Iterable[Hold], ticks: int, rule: Rule | None = None) -> None:
        """Run `ticks` ticks of holds, counted from now. Fail at once if `rule(world)` is false."""
        __tracebackhide__ = True
        holds = list(holds)
        for hold in holds:
            self.world.controls()[hold.action]
        given = " ".join(map(str, holds)) or "no input"
        for _ in feed(self.world.input, holds, ticks):
            try:
                self._step()
            except BehaviourError as error:
                error.add_note(f"given: {given}")
                raise
            if rule is not None and not rule(self.world):
                name = name_of(rule).replace("<lambda>", "the rule")
                raise AssertionError(f"{name} broke on tick {self.tick}, given: {given}")

    def search(
        self, rule: Rule, actions: Sequence[str] = (), *, ticks: int = 300, tries: int = 200
    ) -> None:
        """Play the loaded level afresh `tries` times at random, with Hypothesis.

        If `rule(world)` is ever false or a behaviour crashes, fail with the shortest input
        that does it. `actions` are those to press: by default all but the menus'.
        """
        __tracebackhide__ = True
        from hoptick.testing.search import shortest

        def attempt(holds: list[Hold]) -> None:
            __tracebackhide__ = True
            self._restart()
            self.perform(holds, ticks, rule)

        def breaks(holds: list[Hold]) -> bool:
            try:
                attempt(holds)
            except (AssertionError, BehaviourError):
                return True
            return False

        actions = actions or [each for each in self.game.actions if each not in MENU_ACTIONS]
        if (holds := shortest(breaks, actions, ticks, tries)) is not None:
            attempt(holds)
            raise AssertionError(f"{' '.join(map(str, holds))} broke it once, but not again")

    def assert_repeats(self) -> None:
        """Play the input so far twice more, and fail on anything that would break a replay."""
        __tracebackhide__ = True
        if faults := check_twice(self._loader(), self.run.recording):
            raise AssertionError("\n".join(faults))

    def _loader(self) -> Callable[[], Run]:
        if self._reload is None:
            raise MistakeError("this needs a level: call `sim.load(...)` first")
        return self._reload

    def _restart(self) -> None:
        reload = self._loader()
        self._reset(None)
        self._open(reload)

    def _open(self, load: Callable[[], Run]) -> None:
        self._reload = load
        self._run = load()
        self._sound_reader = SoundReader(self._run.world.scene)

    def _note_sounds(self) -> None:
        if self._app is not None:
            self._sounds += [str(sound.name) for sound in self._app._take_sounds()]
        elif self._sound_reader is not None:
            self._sounds += [str(sound.name) for sound in self._sound_reader.take()]

    def _clock(self) -> World:
        return self._app.ui if self._app else self.world

    def _step(self) -> None:
        __tracebackhide__ = True
        if (app := self._app) is not None:
            app._advance(app.ui.dt)
            run = app.run
            self._sounds += [str(sound.name) for sound in app.sounds]
        else:
            run = self.run
            if run.world.paused:
                return
            run.step()
            self._note_sounds()
        if run is not None:
            self._history.note(run.world)

    def _is_coming_up(self, actions: tuple[str, ...], player: int) -> bool:
        world = self._clock()
        return any(world.input._is_changing(0 if self._app else player, each) for each in actions)

    def _key_of(self, bindings: Bindings, action: str, player: int) -> str:
        if not (controls := bindings.controls(action, player)):
            raise MistakeError(f"player {player} has no key for the action {action!r}")
        return controls[0]

    def _change(self, control: str, pad: int, strength: float) -> None:
        if control not in CONTROLS:
            raise unknown("key or button", control, sorted(CONTROLS))
        self.app.change(pad if control.startswith("pad ") else KEYBOARD, control, strength)

    def _reset(self, game: Game | None) -> None:
        if self._app or self._run:
            self._clock().close()
        self._game, self._run, self._app, self._reload = game or self._game, None, None, None
        self._history = History()
        self._sounds.clear()
        self._sound_reader = None
