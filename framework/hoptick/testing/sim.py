"""The simulation that tests drive: a game that advances only when it is told to."""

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
from hoptick.app.checking import check_levels
from hoptick.app.sounds import SoundReader
from hoptick.debugging.lanes import Lanes
from hoptick.debugging.tree import describe_world
from hoptick.errors import BehaviourError, MistakeError, callable_name, unknown
from hoptick.input import Bindings, Edit, Snapshot
from hoptick.input.devices import KEYBOARD
from hoptick.input.edits import EDIT_KEYS
from hoptick.input.holds import MENU_ACTIONS, Hold, feed
from hoptick.input.names import CONTROLS, check_mouse_button
from hoptick.project import find_game
from hoptick.replay import Playthrough
from hoptick.replay.determinism import check_twice
from hoptick.replay.trail import Trail
from hoptick.scheduler import Stage
from hoptick.testing.history import History
from hoptick.testing.pointing import Target, place_of
from hoptick.testing.relaunch import Relaunch, advance, finish_level
from hoptick.testing.talking import skip_talk
from hoptick.waits import Duration, Wait, ticks, to_ticks
from hoptick.waits.combine import Guard
from hoptick.world import Entity, Game, HeroType, Legend, Level, World
from hoptick.world.core.carry import copy_carry

T = TypeVar("T")
Rule = Callable[[World], object]

PATIENCE_SECONDS = 10.0
"""How many seconds of game time `until` waits by default."""


class Sim:
    """A game on simulated ticks, with no window. Tests get one from the `sim` fixture.

    Load a level, press buttons, step time and assert on the world. Nothing happens between steps.
    If a behaviour fails, the call that stepped it raises `BehaviourError`.

        async def test_the_hero_walks_right(sim):
            sim.load("#.P....#\\n########")
            start = sim.hero.x
            sim.hold("right")
            await sim.step(30)
            assert sim.hero.x > start
    """

    def __init__(self, stage: Stage, game: Game | None = None, folder: Path | None = None) -> None:
        self.stage = stage
        """The stage that the simulation's worlds run on."""
        self._game, self._folder = game, folder
        self._run: Playthrough | None = None
        self._app: App | None = None
        self._relaunch: Relaunch | None = None
        self._history, self._trail = History(), Trail()
        self._make_run: Callable[[], Playthrough] | None = None
        self._last_state = b""
        """The hash of the world just before the test's end closed it."""
        self._updates_pictures = False
        self._sounds: list[str] = []
        self._sound_reader: SoundReader | None = None

    @property
    def sounds(self) -> list[str]:
        """The name of each sound that a level or a menu has played since `load` or `launch`."""
        self._collect_sounds()
        return self._sounds

    @property
    def game(self) -> Game:
        """The game under test. It is the project's game, as for the commands, until you set it."""
        self._game = self._game or find_game(folder=self._folder)
        return self._game

    @game.setter
    def game(self, game: Game) -> None:
        self._game = game

    @property
    def _last_run(self) -> Playthrough | None:
        return (self._app.run or self._app._last_played) if self._app else self._run

    @property
    def run(self) -> Playthrough:
        """The current run, with its recording. Raises `MistakeError` if no level is open."""
        run = self._app.run if self._app else self._run
        if run is None:
            raise MistakeError("no level is open: call `sim.load(...)` first")
        return run

    @property
    def world(self) -> World:
        """The world of the open level. Raises `MistakeError` if no level is open."""
        return self.run.world

    @property
    def app(self) -> App:
        """The app that `launch` started. Raises `MistakeError` if no game has been launched."""
        if self._app is None:
            raise MistakeError("no game is launched: call `sim.launch()` first")
        return self._app

    @property
    def hero(self) -> Any:
        """The first player's latest hero. Raises `MistakeError` if the level has none."""
        if self.world.hero is None:
            raise MistakeError("this level has no hero: put a P in it")
        return self.world.hero

    @property
    def tick(self) -> int:
        """How many ticks the open level has run."""
        return self.world.tick

    def load(
        self,
        level: str | Path | Level | None = None,
        hero: str | HeroType | None = None,
        *,
        game: Game | None = None,
        legend: Legend | None = None,
        seed: int = 0,
        carry: object = None,
    ) -> World:
        """Open a level, closing the previous one, and return its world.

        `level` is the text of a level, its name in the game, or a file. `Level()` gives an empty
        world. `hero` is a name or an entity class. `game` replaces `sim.game`, `legend` adds marks
        to the legend, and `seed` seeds `world.random`. `world.carry` starts as a copy of `carry`.
        Raises `GameError` if the level or the hero is unknown or cannot be loaded, or if the carry
        is not of the game's class.
        """
        self._reset(game)
        if legend:
            level = self.game.level(level)[1]
            level = dataclasses.replace(level, legend={**level.legend, **legend})
        carry = copy_carry(self.game.carry, carry)
        self._open(
            functools.partial(Playthrough, self.stage, self.game, level, hero, seed, carry=carry)
        )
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

        Each step then stands for one tick of real time, so pausing and slow motion apply. Saves are
        kept in memory unless you give a `folder`.
        """
        self._reset(game)
        self._app = App(self.stage, self.game, level, hero, folder=folder)
        self._relaunch = Relaunch(self._app, folder)
        self._app.begin()
        return self._app

    def hold(
        self, *actions: str, player: int = 0, strength: float = 1.0, carried: bool = False
    ) -> None:
        """Hold these actions down, from the next tick until they are released.

        `strength` is above 0 and at most 1, as for a stick. With `carried`, the actions go down
        without counting as a press, like keys that were already held when the level loaded. In a
        launched game this presses the first key of each action instead, and those two options have
        no effect. Raises `GameError` for an unknown action.
        """
        for action in actions:
            if self._app is not None:
                self.key_down(self._key_of(self._app.devices.bindings, action, player))
            else:
                self._check_action(action, player)
                self.world.input.press(player, action, (player, action), strength, carried=carried)

    def release(self, *actions: str, player: int = 0) -> None:
        """Release these actions, or all actions if none are given."""
        for action in actions or self.game.actions:
            if self._app is not None:
                for control in self._app.devices.bindings.controls(action, player):
                    self.key_up(control)
            else:
                self._check_action(action, player)
                self.world.input.release((player, action))

    async def tap(self, *actions: str, player: int = 0, ticks: int = 1) -> None:
        """Hold these actions and step `ticks` ticks. They are released on the tick after that.

        If one of them has only just been released, one tick is stepped first, so that two taps in a
        row are two presses.
        """
        if self._has_pending_change(actions, player):
            await self.step()
        self.hold(*actions, player=player)
        await self.step(ticks)
        self.release(*actions, player=player)

    async def skip_talk(self, *answers: str) -> list[str]:
        """Wait for a box of `say` or `choose`, press on until none is open, and return the pages.

        Each `choose` takes the next of `answers`, and a missing or unknown one raises `GameError`.
        It raises `AssertionError` if no box opens, or if an answer is left over.
        """
        __tracebackhide__ = True
        return await skip_talk(self, list(answers))

    def key_down(self, control: str, pad: int = 0) -> None:
        """Press a key, or a button such as "pad a" on the gamepad with the number `pad`.

        Raises `MistakeError` if no game has been launched, and `GameError` for an unknown name.
        """
        self._change(control, pad, 1.0)

    def key_up(self, control: str, pad: int = 0) -> None:
        """Release a key or a button that `key_down` pressed."""
        self._change(control, pad, 0.0)

    async def type(self, *controls: str, pad: int = 0) -> None:
        """Press and release each key or button in a launched game, with two ticks for each."""
        for control in controls:
            self.key_down(control, pad)
            self.key_up(control, pad)
            await self.step(2)

    def point(self, x: float, y: float) -> None:
        """Move the mouse pointer to a position in px of the view."""
        if self._app is not None:
            self._do(lambda app: app._point(lambda scene: (x, y)))
        else:
            self.world.input.point(x, y)

    async def hover(self, target: Target) -> None:
        """Move the mouse onto an entity, a visual or a point (x, y) of the view, and step a tick.

        It raises `AssertionError` if the thing is hidden, off screen or wholly behind a target.
        """
        __tracebackhide__ = True
        self.point(*place_of(target, self._worlds()))
        await self.step()

    async def click(self, target: Target | None = None, button: str = "left") -> None:
        """`hover` over `target` if there is one, then press and release, with a tick for each."""
        __tracebackhide__ = True
        if target is not None:
            await self.hover(target)
        for change in self.mouse_down, self.mouse_up:
            change(button)
            await self.step()

    async def drag(self, target: Target, to: Target, button: str = "left", ticks: int = 10) -> None:
        """Press on `target`, move to `to` over `ticks` ticks, and release. See `hover` for both."""
        __tracebackhide__ = True
        (x, y), (end_x, end_y) = (place_of(each, self._worlds()) for each in (target, to))
        await self.hover((x, y))
        self.mouse_down(button)
        await self.step()
        for done in range(1, ticks + 1):
            await self.hover((x + (end_x - x) * done / ticks, y + (end_y - y) * done / ticks))
        self.point(end_x, end_y)
        self.mouse_up(button)
        await self.step()

    def mouse_down(self, button: str = "left") -> None:
        """Press a mouse button from the next tick. Raises `GameError` for an unknown button.

        Only in a launched game does this also press the actions that are bound to the button.
        """
        self._change_mouse(f"mouse {check_mouse_button(button)}", 1.0)

    def mouse_up(self, button: str = "left") -> None:
        """Release a button that `mouse_down` pressed."""
        self._change_mouse(f"mouse {check_mouse_button(button)}", 0.0)

    def scroll(self, notches: int) -> None:
        """Turn the wheel on the next tick. Up is positive."""
        for strength in (1.0, 0.0) * abs(notches):
            self._change_mouse("wheel up" if notches > 0 else "wheel down", strength)

    def write(self, text: str, *, composing: bool = False) -> None:
        """Type or paste into the open line on the next tick. Each line end presses Return.

        With `composing`, the text is unfinished in an input method. It raises `MistakeError` if
        no line is open.
        """
        for number, part in enumerate(text.split("\n")):
            if number:
                self.edit("return")
            if part or composing or not text:
                self._type(Edit("composing" if composing else "text", part))

    def edit(self, *keys: str) -> None:
        """Press keys in the open line on the next tick. It raises `MistakeError` if none is open.

        They are "backspace", "delete", "left", "right", "home", "end", "return" and "escape".
        """
        for key in keys:
            if key not in EDIT_KEYS:
                raise unknown("editing key", key, EDIT_KEYS)
            self._type(Edit("key", key))

    async def step(self, count: int = 1) -> None:
        """Advance the game by `count` ticks. Raises `BehaviourError` if a behaviour fails."""
        __tracebackhide__ = True
        for _ in range(to_ticks(ticks(count), self.game.rate)):
            self._step()
            await self._outermost_world()._checkpoint()

    async def until(
        self, event: Wait[T] | Callable[[], T], within: Duration = PATIENCE_SECONDS
    ) -> T:
        """Step until a wait is over or a function returns a true value, and return that result.

        The tick in which this happens runs to its end. `within` is the limit in game time, as
        seconds or as `ticks(n)`. Past it, this raises an `AssertionError` that shows what every
        behaviour awaits.
        """
        __tracebackhide__ = True
        clock, scope = self._outermost_world(), trio.CancelScope()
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
        what = event.describe() if isinstance(event, Wait) else callable_name(event)
        what = what.replace("<lambda>", "the function to hold")
        raise AssertionError(f"waited {limit} ticks in vain for: {what}\n\n{self.story()}")

    def tree(self) -> str:
        """Return the entities as text, with the line and the wait of each behaviour."""
        return "\n".join(map(describe_world, self._worlds()))

    def lanes(self, entity: Entity | None = None) -> Lanes:
        """Start a chart of the line that each behaviour of an entity is on after each tick.

        The entity is the hero by default. The chart grows with each step, so `print` it afterwards.
        """
        self.run._observers.append(chart := Lanes(entity))
        return chart

    def story(self) -> str:
        """Describe the input and the hero on the last few ticks, and add the text of `tree`."""
        return "\n".join([*self._history.lines(), "", self.tree()])

    def picture(self, path: str | Path) -> None:
        """Save what a player would see now as a PNG. Raises `GameError` if writing fails."""
        from hoptick.backend import render

        worlds = [self._last_run and self._last_run.world, self._app and self._app.ui]
        if self._app and not self._app.run and not self._app.ui._scheduler.closed:
            del worlds[0]  # That level is over, and only menus are on screen.
        scenes = [world.scene for world in worlds if world] or [self.world.scene]
        render.save_png(render.picture(scenes), Path(path))

    def assert_picture(self, path: str | Path, tolerance: float = 0.001) -> None:
        """Raise `AssertionError` unless the screen matches the PNG at `path`.

        `tolerance` is the fraction of the pixels that may differ. `pytest --update-pictures` writes
        the file instead of comparing with it.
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
        """Return the position of the hero's feet, in px, on each of the last 600 ticks.

        The result has one list of points for each life.
        """
        return self._trail.lives()

    def perform(self, holds: Iterable[Hold], ticks: int, rule: Rule | None = None) -> None:
        """Step `ticks` ticks while playing `holds`, whose own ticks are counted from now.

        Raises `AssertionError` on the first tick after which `rule(world)` is false.
        """
        __tracebackhide__ = True
        holds = list(holds)
        for hold in holds:
            self._check_action(hold.action)
        given = " ".join(map(str, holds)) or "no input"
        for _ in feed(self.world.input, holds, ticks):
            try:
                self._step()
            except BehaviourError as error:
                error.add_note(f"given: {given}")
                raise
            if rule is not None and not rule(self.world):
                name = callable_name(rule).replace("<lambda>", "the rule")
                raise AssertionError(f"{name} broke on tick {self.tick}, given: {given}")

    def search(
        self, rule: Rule, actions: Sequence[str] = (), *, ticks: int = 300, tries: int = 200
    ) -> None:
        """Look for input that breaks a rule, by playing the loaded level at random with Hypothesis.

        The level is restarted `tries` times and played for `ticks` ticks each time. If
        `rule(world)` is ever false or a behaviour fails, this raises `AssertionError` or
        `BehaviourError` with the shortest input that causes it. `actions` are the actions to press,
        which by default are all but those of the menus.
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

    async def solve(
        self,
        goal: object = None,
        *,
        actions: Sequence[str] = (),
        waypoints: Sequence[object] | None = None,
        progress: Callable[[World], float] | None = None,
        ticks: int = 50_000,
        seed: int = 0,
    ) -> None:
        """Search for input that reaches a goal from here with no death, and play it.

        `goal` is a condition, or a function of the world or of nothing, that must become true. It
        may also be an entity or a class to touch, a point, or a room's name. By default it is to
        finish the level.
        `actions` are those that may be pressed. `waypoints` and `progress` are as in `Level`.

        The same `seed` gives the same answer. If nothing is found in `ticks` ticks of play, this
        raises an `AssertionError` that names a picture of what was reached. A crash on the way is
        played, and raises `BehaviourError`. It raises `MistakeError` in a launched game, and if
        the test has changed the world by other means than input.
        """
        __tracebackhide__ = True
        from hoptick.testing.solving import solve

        await solve(self, goal, actions, waypoints, progress, ticks, seed)

    def assert_repeats(self) -> None:
        """Check that the level is deterministic, by playing the input so far twice more.

        Raises `AssertionError` if the two runs differ, or if the game reads the wall clock or the
        global `random`. In a launched game it checks each level played so far. It also launches the
        game again on the same keys, and names each line at which the flow changes a level directly.
        """
        __tracebackhide__ = True
        if self._app is not None and self._relaunch is not None:
            faults = [*self._relaunch.check_flow(), *check_levels(self._app)]
        else:
            faults = check_twice(self._run_factory(), self.run.recording)
        if faults:
            raise AssertionError("\n".join(faults))

    def _run_factory(self) -> Callable[[], Playthrough]:
        if self._make_run is None:
            raise MistakeError("this needs a level: call `sim.load(...)` first")
        return self._make_run

    def _restart(self) -> None:
        make_run = self._run_factory()
        self._reset(None)
        self._open(make_run)

    def _open(self, load: Callable[[], Playthrough]) -> None:
        self._make_run = load
        self._run = load()
        self._sound_reader = SoundReader(self._run.world.scene)

    def _collect_sounds(self) -> None:
        if self._app is not None:
            self._sounds += [str(sound.name) for sound in self._app._take_sounds()]
        elif self._sound_reader is not None:
            self._sounds += [str(sound.name) for sound in self._sound_reader.take()]

    def _outermost_world(self) -> World:
        """Return the world that ticks on every step: the menus' if a game is launched."""
        return self._app.ui if self._app else self.world

    def _step(self, recorded: Snapshot | None = None) -> None:
        __tracebackhide__ = True
        if (app := self._app) is not None:
            if app.run is not None and app.run.world.finished and not app.run.recording.finished:
                self._do(finish_level)  # The test has set it.
            self._do(advance)
            run = app.run
            self._sounds += [str(sound.name) for sound in app.sounds]
        else:
            run = self.run
            if run.world.paused:
                return
            run._advance(recorded)
            self._collect_sounds()
        if run is not None:
            self._history(run.world)
            self._trail(run.world)

    def _check_action(self, action: str, player: int = 0) -> None:
        self.world.controls(player)[action]  # This raises `GameError` for an unknown action.

    def _has_pending_change(self, actions: tuple[str, ...], player: int) -> bool:
        world = self._outermost_world()
        return any(world.input._is_changing(0 if self._app else player, each) for each in actions)

    def _key_of(self, bindings: Bindings, action: str, player: int) -> str:
        if not (controls := bindings.controls(action, player)):
            raise MistakeError(f"player {player} has no key for the action {action!r}")
        return controls[0]

    def _change(self, control: str, pad: int, strength: float) -> None:
        if control not in CONTROLS:
            raise unknown("key or button", control, sorted(CONTROLS))
        device = pad if control.startswith("pad ") else KEYBOARD
        self._do(lambda app: app.change(device, control, strength))

    def _change_mouse(self, control: str, strength: float) -> None:
        if self._app is not None:
            self._change(control, 0, strength)
        elif strength:
            self.world.input._press_mouse(control, control)
        else:
            self.world.input.release(control, click=True)

    def _type(self, edit: Edit) -> None:
        self._outermost_world().settle()
        if not any(world.input._lines for world in self._worlds()):
            raise MistakeError("no line is open: step until a behaviour awaits `read_line`")
        if self._app is not None:
            self._do(lambda app: app._type(edit))
        else:
            self.world.input._type(edit)

    def _worlds(self) -> list[World]:
        worlds = [self._app.ui] if self._app else []
        if self._run or (self._app and self._app.run):
            worlds.append(self.world)
        return worlds

    def _do(self, action: Callable[[App], None]) -> None:
        """Do something to the launched game, and keep it for `assert_repeats` to do again."""
        __tracebackhide__ = True
        app = self.app
        assert self._relaunch is not None
        self._relaunch.actions.append(action)
        action(app)

    def _reset(self, game: Game | None) -> None:
        if self._app or self._run:
            self._outermost_world().close()
        self._game, self._run, self._app, self._make_run = game or self._game, None, None, None
        self._history, self._trail = History(), Trail()
        self._sounds.clear()
        self._sound_reader = None
