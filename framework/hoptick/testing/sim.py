"""A game on simulated ticks."""

from __future__ import annotations

import contextlib
import dataclasses
import math
from collections import deque
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any, TypeVar

import trio
import trio.testing

from hoptick.app import App
from hoptick.devtools.tree import describe_world
from hoptick.errors import unknown
from hoptick.input import Bindings, Snapshot
from hoptick.input.devices import KEYBOARD
from hoptick.input.names import CONTROLS
from hoptick.project import find_game
from hoptick.replay import Run
from hoptick.scheduler import MistakeError, Stage, open_stage
from hoptick.waits import Condition, Duration, Wait, ticks, to_ticks
from hoptick.waits.combine import Guard
from hoptick.world import Entity, Game, Legend, Level, World
from hoptick.world.game import HeroType

T = TypeVar("T")

PATIENCE_SECONDS = 10.0
"""How much game time `until` waits by default."""
_TICKS_SHOWN = 8
_DEADLOCK_SECONDS = 0.5


class Sim:
    """Load a level, press buttons, step time and look. Nothing happens between steps."""

    def __init__(self, stage: Stage, game: Game | None = None, folder: Path | None = None) -> None:
        self.stage = stage
        self._game, self._folder = game, folder
        self._run: Run | None = None
        self._app: App | None = None
        self._recent: deque[tuple[int, Snapshot, tuple[Any, ...]]] = deque(maxlen=_TICKS_SHOWN)
        self.sounds: list[str] = []
        """The name of each sound played since loading."""

    @property
    def game(self) -> Game:
        """By default the project's game, as for the commands. Set it to test another."""
        self._game = self._game or find_game(folder=self._folder)
        return self._game

    @game.setter
    def game(self, game: Game) -> None:
        self._game = game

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
        self._run = Run(self.stage, self.game, level, hero, seed)
        return self.world

    def launch(
        self, level: str | Path | None = None, hero: str | None = None, *, game: Game | None = None
    ) -> App:
        """Start the whole game with its flow and menus, as `hoptick play` does, with no window.

        A step is then a tick's worth of real time, so pause and slow motion apply.
        """
        self._reset(game)
        self._app = App(self.stage, self.game, level, hero)
        self._app.begin()
        return self._app

    def hold(self, *actions: str, player: int = 0, strength: float = 1.0) -> None:
        """Press these actions, from the next tick until they are released."""
        for action in actions:
            if self._app is not None:
                self.key_down(self._key_of(self._app.devices.bindings, action, player))
            else:
                self.world.controls(player)[action]
                self.world.input.press(player, action, (player, action), strength)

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
        self._clock().input.point(x, y)

    async def step(self, count: int = 1) -> None:
        """Run `count` ticks."""
        __tracebackhide__ = True
        for _ in range(to_ticks(ticks(count), self.game.rate)):
            self._step()
            await self._clock().breathe()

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
        guard = None if callable(event) else Guard(event, clock.scheduler, scope)
        try:
            for done in range(limit + 1):
                if guard is not None and scope.cancel_called:
                    return guard.value  # type: ignore[no-any-return]
                if callable(event) and (value := event()):
                    return value
                if done < limit:
                    await self.step()
        finally:
            if guard is not None:
                guard.close()
        what = getattr(event, "__name__", event) if not isinstance(event, Condition) else event
        what = str(what).replace("<lambda>", "the function to hold")
        raise AssertionError(f"waited {limit} ticks in vain for: {what}\n\n{self.story()}")

    def tree(self) -> str:
        """Every entity and behaviour, with the line it stands on and what it awaits."""
        worlds = [self._app.ui] if self._app else []
        worlds += [self.world] if self._run or (self._app and self._app.run) else []
        return "\n".join(map(describe_world, worlds))

    def story(self) -> str:
        """The last few ticks, then the tree."""
        lines = []
        for number, snapshot, hero in self._recent:
            held = ", ".join(each.action for each in snapshot.held) or "nothing"
            place = "feet ({:.2f}, {:.2f}), speed ({:.1f}, {:.1f}), {}; " * bool(hero)
            lines.append(f"tick {number}: {place.format(*hero)}holding {held}")
        return "\n".join([*lines, "", self.tree()])

    def picture(self, path: str | Path) -> None:
        """Save what a player would see now as a PNG."""
        from hoptick.backend import render

        scenes = [scene for scene, _ in self._app.scenes()] if self._app else [self.world.scene]
        render.save_png(render.picture(scenes), Path(path))

    def _clock(self) -> World:
        return self._app.ui if self._app else self.world

    def _step(self) -> None:
        __tracebackhide__ = True
        if (app := self._app) is not None:
            app.advance(app.ui.dt)
            run, sounds = app.run, app.sounds
        else:
            run = self.run
            if run.world.paused:
                return
            run.step()
            sounds = run.world.scene.sounds
        if sounds:
            self.sounds += [sound.name for sound in sounds]
        if run is not None:
            self._recent.append((run.world.tick, run.world.snapshot, _motion(run.world.hero)))

    def _is_coming_up(self, actions: tuple[str, ...], player: int) -> bool:
        world = self._clock()
        return any(world.input.is_changing(0 if self._app else player, each) for each in actions)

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
        self._game, self._run, self._app = game or self._game, None, None
        self._recent.clear()
        self.sounds.clear()


def _motion(hero: Entity | None) -> tuple[Any, ...]:
    if hero is None:
        return ()
    body = hero.anchor
    state = "grounded" if getattr(body, "grounded", False) else "in the air"
    return hero.x, hero.y + body.height / 2, getattr(body, "vx", 0), getattr(body, "vy", 0), state


@contextlib.asynccontextmanager
async def open_sim(game: Game | None = None, folder: Path | None = None) -> AsyncIterator[Sim]:
    """What the `sim` fixture gives, for use without pytest."""
    stuck = False

    async def notice_deadlock() -> None:
        nonlocal stuck
        while not stuck:
            await trio.testing.wait_all_tasks_blocked(_DEADLOCK_SECONDS)
            now = trio.lowlevel.current_statistics()
            waits_for_io = any(
                count for name, count in _fields(now.io_statistics) if name.startswith("tasks_")
            )
            stuck = now.seconds_to_next_deadline == math.inf and not (
                waits_for_io or trio.testing.active_thread_count()
            )
        scope.cancel()

    with trio.CancelScope() as scope:
        async with open_stage() as stage:
            stage.nursery.start_soon(notice_deadlock)
            yield Sim(stage, game, folder)
    if stuck:
        raise MistakeError(
            "the test waits for something that needs ticks, but nothing steps the world: "
            "use `await sim.until(event.is_set)` or `await sim.step()`"
        )


def _fields(statistics: object) -> list[tuple[str, object]]:
    return [(name, getattr(statistics, name)) for name in dir(statistics)]
