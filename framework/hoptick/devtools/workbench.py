"""What the developer tools do, apart from drawing: pause, step, rewind, reload and write tests."""

import sys
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from hoptick.app import App
from hoptick.crashes import explain, keep_crash
from hoptick.devtools.panels.inspector import LANE_TICKS, Inspector
from hoptick.devtools.panels.probes import attached
from hoptick.devtools.reload import LiveReload
from hoptick.devtools.testgen import write_test
from hoptick.devtools.timeline import SlicedTask, Timeline
from hoptick.project import project_of
from hoptick.replay import Playthrough
from hoptick.replay.trail import Trail

SPEEDS = (1.0, 0.5, 0.25, 0.1)
SLICE_SECONDS = 0.05
"""How long a frame may spend on re-running."""
SPARE_SHARE = 0.2
"""The share of real time that spare runs may take while the game plays."""
SPARE_SECONDS = 0.02
"""How long a frame may spend on spare runs while the game is paused."""
NOTICE_SECONDS = 4.0


class Workbench:
    """Advances an app, unless it is paused or a task is under way.

    A command that takes time is queued as a sliced task, and the tasks run one after another.
    """

    def __init__(self, app: App, *, watch: bool = False) -> None:
        self.timeline = timeline = Timeline(app)
        self.inspector = Inspector(
            lambda world: timeline.locate_target()[1] - world.tick < LANE_TICKS
        )
        self.paused, self.speed = False, 1.0
        self.progress = 0.0
        """How much of the current task is done, from 0 to 1."""
        self.error: list[str] = []
        """The lines of the error on screen."""
        self.notice, self._notice_seconds = "", 0.0
        self.old_trail: Trail | None = None
        """The hero's trail before the last reload."""
        self.on_reload: Callable[[bool], None] = lambda media: None
        """Called after a reload, with whether a picture, a font or a sound has changed."""
        self.live = LiveReload(timeline, lambda media: self.on_reload(media)) if watch else None
        self._tasks: deque[SlicedTask] = deque()
        timeline.on_rerun = self._attach_observers

    @property
    def app(self) -> App:
        """The current app. Resuming from an earlier tick replaces it, and so does a reload."""
        return self.timeline.app

    @property
    def busy(self) -> bool:
        """Whether a task is under way."""
        return bool(self._tasks)

    def advance(self, seconds: float) -> None:
        """Let `seconds` of real time pass."""
        self.app.sounds.clear()
        if self.notice:
            self._notice_seconds -= seconds
            if self._notice_seconds <= 0:
                self.notice = ""
        if self.live is not None and not self.busy and self.live.poll():
            self._tasks.append(self._reload(self.live))
        if (run := self.timeline.run) is not None:
            self._attach_observers(run)
        self.timeline.spares.follow(run)
        if self.busy:
            self._run_tasks()
            return
        self._work_on_spares(seconds)
        if not self.paused:
            self.timeline.forget_future()
            world = run and run.world
            self._advance_app(lambda: self.app._advance(seconds * self.speed))
            if (self.timeline.run and self.timeline.run.world) is not world:
                self.old_trail = None
                self.inspector.pick(None)

    def toggle_pause(self) -> None:
        self.paused = not self.paused
        if not self.paused:
            self._tasks.append(self._resume())

    def slow_down(self) -> None:
        """Change to the next slower speed, or from the slowest back to full speed."""
        self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]

    def go_to(self, position: int) -> None:
        """Pause at a position in the sitting so far, as `Timeline` counts them."""
        self.paused = True
        index, _ = self.timeline.locate_target()
        self.timeline.set_target(position)
        if self.timeline.locate_target()[0] != index:
            self.old_trail = None
        self._tasks.append(self.timeline.seek())

    def step(self, ticks: int) -> None:
        """Move by `ticks` through the recording. At its end, play one more tick on live input."""
        now = self.timeline.target
        if ticks < 0 or now < self.timeline.end:
            self.go_to(now + ticks)
        else:
            self.paused = True
            self._tasks.append(self._step_live())

    def write_test(self) -> None:
        self._tasks.append(self._write_test())

    def show_error(self, error: BaseException) -> None:
        """Show an error on screen and print it, without ending the game."""
        if (lines := explain(error)) != self.error:
            self.error = lines
            for line in lines:
                print(f"hoptick: {line}", file=sys.stderr)

    def close(self) -> None:
        while self._tasks:
            self._tasks.popleft().close()
        self.timeline.spares.close()
        if self.live is not None:
            self.live.close()

    def _show_notice(self, notice: str) -> None:
        self.notice, self._notice_seconds = notice, NOTICE_SECONDS

    def _attach_observers(self, run: Playthrough) -> None:
        trail = attached(run, Trail)
        wanted = self.live is not None or self.inspector.open or self.paused or self.busy
        if wanted and trail is None:
            run._observers.append(Trail(only_moves=True))
        elif trail is not None and not wanted:
            run._observers.remove(trail)
        self.inspector.attach(run)

    def _work_on_spares(self, seconds: float) -> None:
        run, recording, pacer = self.timeline.run, self.timeline.recording, self.app._pacer
        if run is None or recording is None or not seconds:
            return
        inputs = recording.runs[run._index]
        if self.paused or run.world.paused:
            self.timeline.spares.work(inputs, SPARE_SECONDS, may_load=True)
        elif pacer is not None and pacer.load < SPARE_SHARE / 2:
            # Loading a level cannot be spread over frames, so it waits until no key is down.
            is_idle = not run.world._snapshot.held
            self.timeline.spares.work(inputs, SPARE_SHARE * min(seconds, 0.1), may_load=is_idle)

    def _run_tasks(self) -> None:
        deadline = time.perf_counter() + SLICE_SECONDS
        while self._tasks:
            try:
                self.progress = next(self._tasks[0])
            except StopIteration:
                self._tasks.popleft()
                self.progress = 0.0
            except (Exception, SystemExit) as error:  # A module may call sys.exit as it loads.
                self._tasks.popleft()
                self.show_error(error)
            if time.perf_counter() >= deadline:
                break

    def _advance_app(self, advance: Callable[[], None]) -> None:
        run = self.app.run
        try:
            advance()
        except Exception as error:
            run = self.app.run or run
            keep_crash(self.app, run, error)
            if self.live is None and not self.busy:
                raise
            self.paused = True
            self.timeline.note_crash(run)
            self.show_error(error)

    def _resume(self) -> SlicedTask:
        try:
            yield from self.timeline.go_live()
        except Exception:
            self.paused = True
            raise
        if self.live is None or not self.live.pending:
            self.error = []

    def _step_live(self) -> SlicedTask:
        yield from self._resume()
        self.timeline.forget_future()
        self._advance_app(self.app.step)

    def _reload(self, live: LiveReload) -> SlicedTask:
        before = self.timeline.run
        names = ", ".join(sorted(path.name for path in live.pending))
        paused = self.paused or (before is not None and bool(before.world.paused))
        try:
            yield from live.load(live=not paused)
        except (Exception, SystemExit) as error:
            error.add_note("the last good version goes on")
            raise
        self.paused, self.error = self.paused or paused, []
        self.old_trail = None if before is None else attached(before, Trail)
        self._show_notice(f"reloaded {names}")

    def _write_test(self) -> SlicedTask:
        if (run := self.timeline.run) is None or self.timeline.recording is None:
            self._show_notice("there is no run to turn into a test: open a level first")
        elif (root := project_of(run.game, Path.cwd())) is None:
            self._show_notice(
                "no test was written: run the game from a folder with its pyproject.toml"
            )
            print(f"hoptick: {self.notice}", file=sys.stderr)
        else:
            path = yield from write_test(run, root)
            self._show_notice(f"wrote {path.relative_to(root)}")
            print(f"hoptick: {self.notice}", file=sys.stderr)
