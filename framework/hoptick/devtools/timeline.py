"""Moves a game to any tick of its run, and lets it go on from there.

A suspended coroutine cannot be copied, so the past is a second run of the same inputs. The game's
flow knows nothing of that run until play goes on from it: then a new `App` takes it over.
"""

from collections.abc import Callable

from hoptick.app import App
from hoptick.devtools.rerun import SlicedTask, afresh, discard, discarded_on_error, level_of, rerun
from hoptick.replay import Recording, Replay, Run
from hoptick.world import Game


class Timeline:
    """Its chores must run one at a time, and the app must not advance while one is under way."""

    def __init__(self, app: App) -> None:
        self.app, self.game = app, app.game
        self.on_rerun: Callable[[Run], None] = lambda run: None
        """Called with each new run before its first tick."""
        self.broken = False
        """Whether the app has crashed, and must be replaced before play goes on."""
        self._aside: Run | None = None  # on screen, but not the app's
        self._tape: Recording | None = None
        self._target: int | None = None

    @property
    def run(self) -> Run | None:
        """The one on screen."""
        return self._aside or self.app.run

    @property
    def recording(self) -> Recording | None:
        """All the input that can be moved along. None in menus, even over a level's demo."""
        app = self.app
        if app.replay is not None:
            return app.replay.source
        if self._tape is None and self.run is not None and self.run is app._last_played:
            return self.run.recording
        return self._tape

    @property
    def target(self) -> int:
        """The tick that is on screen, or soon will be."""
        if self._target is not None:
            return self._target
        return 0 if self.run is None else self.run.world.tick

    def set_target(self, tick: int) -> None:
        """Say where `seek` is to go, even if it is on its way."""
        if (tape := self.recording) is not None:
            self._tape, self._target = tape, min(max(tick, 0), tape.ticks)

    def seek(self) -> SlicedTask:
        """Show the target tick. What came after it is kept."""
        try:
            while (shown := self.run) is not None and (tape := self.recording) is not None:
                if shown.world.tick == self.target and self._is_sound(shown):
                    break
                run = self._nearest()
                if run is None:
                    run = self._begin(shown, self.game)
                    with discarded_on_error(run.world):
                        yield from rerun(run, tape, lambda: self.target)
                else:
                    yield from rerun(run, tape, lambda: self.target)
                self._show(run)
        finally:
            self._target = None

    def go_live(self) -> SlicedTask:
        """Make the app ready to go on from the tick on screen."""
        if (run := self.run) is not None and not self._is_sound(run):
            self.set_target(run.world.tick - run._crashed)
            yield from self.seek()
        if self.broken or self._aside is not None:
            self._hand_over(self.game, self._aside)

    def forget_future(self) -> None:
        """Call this before the app advances: from then on, its run is the only one."""
        self._tape = None

    def switch(self, game: Game, *, live: bool) -> SlicedTask:
        """Bring another version of the game to the same tick. If that fails, nothing changes."""
        shown, tape = self.run, self.recording
        if shown is None or tape is None:
            self._hand_over(game, None)
        else:
            self._tape, tick = tape, min(shown.world.tick, tape.ticks)
            run = self._begin(shown, game)
            with discarded_on_error(run.world):
                yield from rerun(run, tape, lambda: tick)
                if live or not run.world.finished:
                    self._hand_over(game, run)
                else:  # the flow would save the result and leave the level
                    self._show(run)
        self.game = game

    def crashed(self, run: Run | None) -> None:
        """The app has raised an error while `run` was on screen. Keep that to look at."""
        self.broken = True
        if run is not None and run in (self.app._last_played, self.app.replay):
            self._aside, self._tape = run, self._tape or run.recording

    def _is_sound(self, run: Run) -> bool:
        return run.game is self.game and not (run._crashed or run.world._scheduler.closed)

    def _nearest(self) -> Run | None:
        runs = [run for run in (self.app.run, self._aside) if run and self._is_sound(run)]
        earlier = [run for run in runs if run.world.tick <= self.target]
        return max(earlier, key=lambda run: run.world.tick, default=None)

    def _begin(self, like: Run, game: Game) -> Run:
        run = afresh(like, game)
        self.on_rerun(run)
        return run

    def _show(self, run: Run | None) -> None:
        old, self._aside = self._aside, None if run is self.app.run else run
        if old is not None and old not in (run, self.app.run, self.app._prepared_run):
            discard(old.world)

    def _hand_over(self, game: Game, run: Run | None) -> None:
        old = self.app
        level = None if run is None else level_of(run)
        hero = run.hero if run is not None and isinstance(run.hero, str) else old.hero
        app = old._successor(game, level, hero)
        app._prepared_run = run
        with discarded_on_error(app.ui):
            app.begin(run if isinstance(run, Replay) else None)
        app.devices._copy_players(old.devices)
        self.app, self.broken = app, False
        self._show(app.run)
        if old._prepared_run is not None and old._prepared_run is not run:
            discard(old._prepared_run.world)
        if old.run is not None:
            old.run.world.live = False
        discard(old.ui)
