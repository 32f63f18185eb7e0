"""Rewinding: moves a game to any tick of its sitting, and lets play go on from there.

A suspended coroutine cannot be copied, so an earlier tick is reached by starting a second run and
feeding it the recorded input, or by going on with one of the `Spares`. The game's flow knows
nothing of that run until play resumes from it. Then a new `App` takes it over.

A position counts through the whole sitting. Each run takes one position for its tick 0 and one for
each tick after that, so in the first run a position is simply the tick.
"""

import contextlib
from collections.abc import Callable, Generator, Iterator

from msgspec.structs import replace

from hoptick.app import App
from hoptick.devtools.spares import Spares, discard, replayed
from hoptick.replay import Playthrough, Recording, Replay
from hoptick.world import Game, Level, World

SlicedTask = Generator[float, None, None]
"""Work that is spread over several frames. It yields how much of it is done, from 0 to 1."""

_TICKS_PER_LOOK = 32
"""How often a re-run looks whether its target has moved."""


class Timeline:
    """Holds the app and the run on screen, and replaces them to rewind or to reload.

    Its sliced tasks must run one at a time, and the app must not advance while one is under way.
    """

    def __init__(self, app: App) -> None:
        self.app, self.game = app, app.game
        self.on_rerun: Callable[[Playthrough], None] = lambda run: None
        """Called with each new run before its first tick."""
        self.spares = Spares(lambda shown: restarted(shown, shown.game))
        self.broken = False
        """Whether the app has crashed, and must be replaced before play goes on."""
        self._preview: Playthrough | None = None
        """A run that is on screen in place of the app's own."""
        self._full_recording: Recording | None = None
        """The recording from before a rewind, which also holds the ticks after the one shown."""
        self._target: int | None = None

    @property
    def run(self) -> Playthrough | None:
        """The run that is on screen."""
        return self._preview or self.app.run

    @property
    def recording(self) -> Recording | None:
        """The input that can be stepped through. It is None in menus, even over a level's demo."""
        app = self.app
        if app.replay is not None:
            return app.replay.source
        if self._full_recording is None and self.run is not None and self.run is app._last_played:
            return self.run.recording
        return self._full_recording

    @property
    def target(self) -> int:
        """The position that is on screen, or soon will be."""
        if self._target is not None:
            return self._target
        return 0 if self.run is None else _start_of(self.run.recording) + self.run.world.tick

    @property
    def end(self) -> int:
        """The last position that has been recorded."""
        recording = self.recording
        return 0 if recording is None else _start_of(recording) + recording.ticks

    def locate_target(self) -> tuple[int, int]:
        """Return the index of the target's run in the sitting, and its tick in that run."""
        tick, earlier = self.target, self.recording.earlier if self.recording else []
        for index, run in enumerate(earlier):
            if tick <= run.ticks:
                return index, tick
            tick -= run.ticks + 1
        return len(earlier), tick

    def set_target(self, position: int) -> None:
        """Set the position that `seek` goes to. This also redirects a seek that is under way."""
        if (recording := self.recording) is not None:
            self._full_recording, self._target = recording, min(max(position, 0), self.end)

    def seek(self) -> SlicedTask:
        """Show the target tick. The input after it is kept, so that it can be stepped to again."""
        try:
            while (shown := self.run) is not None and (recording := self.recording) is not None:
                index, tick = self.locate_target()
                if (shown._index, shown.world.tick) == (index, tick) and self._can_continue(shown):
                    break
                run = self._latest_before(index, tick)
                spare = self.spares.take(index, tick, after=run.world.tick if run else -1)
                if run is None or spare is not None:
                    run = self._restart(shown, self.game, recording, index, spare)
                    with _discarded_on_error(run.world):
                        yield from self._run_to_target(run, recording)
                else:
                    yield from self._run_to_target(run, recording)
                self._show(run)
        finally:
            self._target = None

    def go_live(self) -> SlicedTask:
        """Make the app ready to resume from the tick on screen."""
        if (run := self.run) is not None and not self._can_continue(run):
            tick = run.world.tick - 1 if run._crashed else run.world.tick
            self.set_target(_start_of(run.recording) + tick)
            yield from self.seek()
        if self.broken or self._preview is not None:
            self._replace_app(self.game, self._preview)

    def forget_future(self) -> None:
        """Drop the input after the tick on screen. Call this before the app advances."""
        self._full_recording = None

    def switch(self, game: Game, *, live: bool) -> SlicedTask:
        """Bring another version of the game to the same tick. If that fails, nothing changes."""
        shown, recording = self.run, self.recording
        if shown is None or recording is None:
            self._replace_app(game, None)
        else:
            self._full_recording, inputs = recording, recording.runs[shown._index]
            tick = min(shown.world.tick, inputs.ticks)
            recording = replace(recording, earlier=_unchecked(recording.earlier))
            run = self._restart(shown, game, recording, shown._index)
            with _discarded_on_error(run.world):
                yield from rerun(run, inputs, lambda: tick)
                if live or not run.world.finished:
                    self._replace_app(game, run)
                else:
                    # Given a finished run, the flow would save the result and leave the level.
                    self._show(run)
            self._full_recording = recording
        self.game = game

    def note_crash(self, run: Playthrough | None) -> None:
        """Keep `run` on screen to be inspected, after the app has raised an error."""
        self.broken = True
        if run is not None and run in (self.app._last_played, self.app.replay):
            self._preview, self._full_recording = run, self._full_recording or run.recording

    def _can_continue(self, run: Playthrough) -> bool:
        return run.game is self.game and not (run._crashed or run.world._scheduler.closed)

    def _latest_before(self, index: int, tick: int) -> Playthrough | None:
        runs = [run for run in (self.app.run, self._preview) if run and self._can_continue(run)]
        earlier = [run for run in runs if run._index == index and run.world.tick <= tick]
        return max(earlier, key=lambda run: run.world.tick, default=None)

    def _run_to_target(self, run: Playthrough, sitting: Recording) -> SlicedTask:
        def tick() -> int:
            index, tick = self.locate_target()
            return tick if index == run._index else 0  # The target may move to another run.

        return rerun(run, sitting.runs[run._index], tick)

    def _restart(
        self,
        shown: Playthrough,
        game: Game,
        sitting: Recording,
        index: int,
        spare: Playthrough | None = None,
    ) -> Playthrough:
        """Start one of the sitting's runs again. Each has its own carry, so no other need run."""
        if spare is not None:
            run = spare
        elif index == shown._index:
            run = restarted(shown, game)
        elif isinstance(shown, Replay):
            run = Replay(self.app.stage, game, shown.source, check=shown.check, first=index)
        else:
            run = self.app._reopen(sitting.runs[index], index, game)
        run.recording.earlier = sitting.earlier[:index]
        self.on_rerun(run)
        return run

    def _show(self, run: Playthrough | None) -> None:
        old, self._preview = self._preview, None if run is self.app.run else run
        if old is not None and old not in (run, self.app.run, self.app._prepared_run):
            discard(old.world)
        self.spares.follow(self.run, is_rerun=True)

    def _replace_app(self, game: Game, run: Playthrough | None) -> None:
        old = self.app
        level = None if run is None else _level_of(run)
        hero = run.hero if run is not None and isinstance(run.hero, str) else old.hero
        app = old._successor(game, level, hero)
        app._prepared_run = run
        if run is not None:
            app._played = run.recording.earlier
        elif old.recording is not None:
            app._played = old.recording.runs if game is old.game else _unchecked(old.recording.runs)
        with _discarded_on_error(app.ui):
            app.begin(run if isinstance(run, Replay) else None)
        app.devices._copy_players(old.devices)
        self.app, self.broken = app, False
        self._show(app.run)
        if old._prepared_run is not None and old._prepared_run is not run:
            discard(old._prepared_run.world)
        if old.run is not None:
            old.run.world.live = False
        discard(old.ui)


def rerun(run: Playthrough, recording: Recording, target: Callable[[], int]) -> SlicedTask:
    """Step `run` on recorded input until it is at tick `target()` or past it.

    The target may change between slices.
    """
    world = run.world
    while world.tick < (end := target()):
        for _ in replayed(run, recording, min(end, world.tick + _TICKS_PER_LOOK)):
            yield world.tick / end


def _unchecked(runs: list[Recording]) -> list[Recording]:
    """Drop the hashes of runs that were played before a reload, since the code has changed."""
    return [replace(run, hashes=bytearray(), checksums=bytearray()) for run in runs]


def _start_of(recording: Recording) -> int:
    """Return the position of tick 0 of a recording's last run."""
    return sum(run.ticks + 1 for run in recording.earlier)


def _level_of(run: Playthrough) -> str | Level:
    """Return the level's name if the game lists it, since a name is still valid after a reload."""
    return run.world.name if run.is_named else run.level


def restarted(run: Playthrough, game: Game) -> Playthrough:
    """Return a new run of the same level, hero and seed, in `game`, which may be a new version."""
    stage, recording = run.world.stage, run.recording
    if isinstance(run, Replay):
        return Replay(stage, game, run.source, check=run.check, first=run._index)
    hero = run.hero if game is run.game or not callable(run.hero) else recording.hero
    level, carry = _level_of(run), recording._carry_in(game)
    fresh = Playthrough(stage, game, level, hero, recording.seed, hashing=run._hashing, carry=carry)
    fresh.world.name = fresh.recording.level = recording.level
    return fresh


@contextlib.contextmanager
def _discarded_on_error(world: World) -> Iterator[None]:
    try:
        yield
    except BaseException:
        discard(world)
        raise
