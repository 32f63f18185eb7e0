"""What the tools do, apart from how they look: hold time, move it, reload, and write tests."""

import sys
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from hoptick.app import App
from hoptick.crashes import explain, keep_crash
from hoptick.devtools.live import LiveReload
from hoptick.devtools.panels.inspector import LANE_TICKS, Inspector
from hoptick.devtools.panels.probes import Trail, attached
from hoptick.devtools.rerun import SlicedTask
from hoptick.devtools.scribe import write_test
from hoptick.devtools.timeline import Timeline
from hoptick.project import project_of
from hoptick.replay import Run

SPEEDS = (1.0, 0.5, 0.25, 0.1)
SLICE_SECONDS = 0.05
"""How long a frame may spend on re-running."""
NOTICE_SECONDS = 4.0


class Workbench:
    """Advances an app, unless time is held or a chore is under way. Commands take turns."""

    def __init__(self, app: App, *, watch: bool = False) -> None:
        self.timeline = timeline = Timeline(app)
        self.inspector = Inspector(lambda world: timeline.target - world.tick < LANE_TICKS)
        self.held, self.speed = False, 1.0
        self.progress = 0.0
        """How much of the chore under way is done."""
        self.error: list[str] = []
        self.notice, self._notice_seconds = "", 0.0
        self.old_trail: Trail | None = None
        """The hero's trail before the last reload."""
        self.on_reload: Callable[[bool], None] = lambda media: None
        """Told whether a picture, a font or a sound has changed."""
        self.live = LiveReload(timeline, lambda media: self.on_reload(media)) if watch else None
        self._chores: deque[SlicedTask] = deque()
        timeline.on_rerun = self._equip

    @property
    def app(self) -> App:
        """The latest: playing on from the past, or a reload, replaces it."""
        return self.timeline.app

    @property
    def busy(self) -> bool:
        return bool(self._chores)

    def advance(self, seconds: float) -> None:
        """Let `seconds` of real time pass."""
        self.app.sounds.clear()
        if self.notice:
            self._notice_seconds -= seconds
            self.notice = self.notice if self._notice_seconds > 0 else ""
        if self.live is not None and not self.busy and self.live.is_due():
            self._chores.append(self._reload(self.live))
        if (run := self.timeline.run) is not None:
            self._equip(run)
        if self.busy:
            self._work()
        elif not self.held:
            self.timeline.forget_future()
            self._play(lambda: self.app._advance(seconds * self.speed))
            if self.timeline.run is not run:
                self.old_trail = None
                self.inspector.pick(None)

    def toggle_hold(self) -> None:
        self.held = not self.held
        if not self.held:
            self._chores.append(self._play_on())

    def slow_down(self) -> None:
        """Go to the next speed, and after the slowest back to full."""
        self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]

    def go_to(self, tick: int) -> None:
        """Hold time at a tick of the run so far."""
        self.held = True
        self.timeline.set_target(tick)
        self._chores.append(self.timeline.seek())

    def step(self, ticks: int) -> None:
        """Move along the run, or at its end, play one more tick on the keys that are down."""
        tape, now = self.timeline.recording, self.timeline.target
        if ticks < 0 or (tape is not None and now < tape.ticks):
            self.go_to(now + ticks)
        else:
            self.held = True
            self._chores.append(self._step_live())

    def write_test(self) -> None:
        self._chores.append(self._write_test())

    def fail(self, error: BaseException) -> None:
        """Show an error that the game outlives."""
        if (lines := explain(error)) != self.error:
            self.error = lines
            for line in lines:
                print(f"hoptick: {line}", file=sys.stderr)

    def close(self) -> None:
        while self._chores:
            self._chores.popleft().close()
        if self.live is not None:
            self.live.close()

    def _say(self, notice: str) -> None:
        self.notice, self._notice_seconds = notice, NOTICE_SECONDS

    def _equip(self, run: Run) -> None:
        trail = attached(run, Trail)
        wanted = self.live is not None or self.inspector.open or self.held or self.busy
        if wanted and trail is None:
            run._observers.append(Trail())
        elif trail is not None and not wanted:
            run._observers.remove(trail)
        self.inspector.equip(run)

    def _work(self) -> None:
        deadline = time.perf_counter() + SLICE_SECONDS
        while self._chores:
            try:
                self.progress = next(self._chores[0])
            except StopIteration:
                self._chores.popleft()
                self.progress = 0.0
            except (Exception, SystemExit) as error:  # a module may call sys.exit as it loads
                self._chores.popleft()
                self.fail(error)
            if time.perf_counter() >= deadline:
                break

    def _play(self, advance: Callable[[], None]) -> None:
        run = self.app.run
        try:
            advance()
        except Exception as error:
            run = self.app.run or run
            keep_crash(run, error)
            if self.live is None and not self.busy:
                raise
            self.held = True
            self.timeline.crashed(run)
            self.fail(error)

    def _play_on(self) -> SlicedTask:
        try:
            yield from self.timeline.go_live()
        except Exception:
            self.held = True
            raise
        if self.live is None or not self.live.unloaded:
            self.error = []

    def _step_live(self) -> SlicedTask:
        yield from self._play_on()
        self.timeline.forget_future()
        self._play(self.app.step)

    def _reload(self, live: LiveReload) -> SlicedTask:
        before = self.timeline.run
        names = ", ".join(sorted(path.name for path in live.unloaded))
        held = self.held or (before is not None and bool(before.world.paused))
        try:
            yield from live.load(live=not held)
        except (Exception, SystemExit) as error:
            error.add_note("the last good version goes on")
            raise
        self.held, self.error = self.held or held, []
        self.old_trail = None if before is None else attached(before, Trail)
        self._say(f"reloaded {names}")

    def _write_test(self) -> SlicedTask:
        if (run := self.timeline.run) is None or self.timeline.recording is None:
            self._say("there is no run to turn into a test: open a level first")
        elif (root := project_of(run.game, Path.cwd())) is None:
            self._say("no test was written: run the game from a folder with its pyproject.toml")
            print(f"hoptick: {self.notice}", file=sys.stderr)
        else:
            path = yield from write_test(run, root)
            self._say(f"wrote {path.relative_to(root)}")
            print(f"hoptick: {self.notice}", file=sys.stderr)
