"""The window's loop with the developer tools added: their keys, their clicks and their drawing."""

import os
import time
from pathlib import Path

from hoptick.app.loop import Loop
from hoptick.backend.audio import Audio
from hoptick.backend.pen import Pen, Point, Surface, Typeface
from hoptick.backend.window import Window
from hoptick.devtools.panels import bar, colors, costs, marks
from hoptick.devtools.panels.probes import attached
from hoptick.devtools.workbench import Workbench
from hoptick.input import events
from hoptick.rendering import Viewport, viewport
from hoptick.replay import Playthrough
from hoptick.replay.trail import Trail
from hoptick.scene import Scene

_SCRUB_KEYS = {"f6": -1, "f7": 1}
_WHEEL = {"wheel up": -1, "wheel down": 1}
_REPEAT_SECONDS = 0.3
"""A step key that is held this long starts to scrub, faster and faster."""
_SCRUB_TICKS_PER_SECOND = 60
_GAME_WIDTH, _GAME_HEIGHT = 5 / 8, 2 / 3  # The game's share of the window when inspecting.


class ToolLoop(Loop):
    """Runs a workbench in a window. If the game binds one of the tools' keys, the game gets it."""

    def __init__(self, bench: Workbench, window: Window, audio: Audio) -> None:
        super().__init__(bench.app, window, audio)
        self.bench, bench.on_reload = bench, self._clear_caches
        self._commands = {
            "f1": self._toggle_inspector,
            "f2": bench.write_test,
            "f5": bench.toggle_pause,
            "f8": bench.slow_down,
        }
        self._held_controls: dict[tuple[str | int, str], events.Control] = {}
        self._pointer = events.Pointer(0, 0)
        self._scrub_direction, self._scrub_seconds, self._scrub_ticks_due = 0, 0.0, 0.0
        self._dragging = self._closed = self._only_progress = False
        self._on_screen: object = None
        self._was_busy = False
        self._frame_times = costs.FrameTimes()
        self._typeface = Typeface()

    @property
    def over(self) -> bool:
        return self._closed or (self.app.over and not self.bench.timeline.broken)

    @property
    def surface(self) -> Surface:
        window = self.window.surface
        if not self.bench.inspector.open:
            return window
        width, height = window.width * _GAME_WIDTH, (window.height - bar.HEIGHT_PX) * _GAME_HEIGHT
        return window.subsurface(0, 0, width, max(height, 1))

    def frame(self, seconds: float) -> None:
        try:
            super().frame(seconds)
        except Exception as error:  # An edit can also break drawing or sound.
            if self.bench.live is None:
                raise
            self.bench.show_error(error)
            self.window.on_surface = True
            self._draw_messages()
            self.window.flip()

    def advance(self, seconds: float) -> None:
        if self._scrub_direction:
            self._scrub(seconds)
        self.bench.advance(seconds)
        if self.app is not self.bench.app:
            self.app = self.bench.app
            for control in self._held_controls.values():
                self.app.devices._change(control.device, control.name, control.strength)
            super().handle(self._pointer)

    def handle(self, event: events.Event) -> None:
        if not self.bench.busy or isinstance(event, events.Exposed):
            self._on_screen = None
        match event:
            case events.Control(device, name, strength):
                if self._handle_control(name, bool(strength)):
                    return
                if strength:
                    self._held_controls[device, name] = event
                    if not self.bench.paused:
                        self.bench.old_trail = None
                else:
                    self._held_controls.pop((device, name), None)
            case events.Pointer():
                self._pointer = event
                if self._dragging:
                    self._drag()
            case events.Quit():
                self._closed = self.bench.paused or self.bench.busy
        super().handle(event)

    def scenes(self) -> list[tuple[Scene, float]]:
        run = self.bench.timeline.run
        if run is not None and run is not self.app.run:
            return [(run.world.scene, 1.0)]  # The app's menus belong to another tick.
        scenes = self.app.scenes()
        return [(scene, 1.0) for scene, _ in scenes] if self.bench.paused else scenes

    def draw(self) -> None:
        bench, run = self.bench, self.bench.timeline.run
        if bench.busy and self._only_progress and self.window.on_surface:
            return self._draw_bar()  # This leaves more of the frame for re-running.
        start = time.perf_counter()
        super().draw()
        drawn = time.perf_counter()
        if run is not None and (bench.inspector.open or bench.paused or bench.old_trail):
            self._draw_marks(run)
        if bench.inspector.open:
            pen = Pen(self.window.surface, self._typeface)
            width, height = self.window.surface.size
            left, top = self.surface.size
            bottom = height - bar.HEIGHT_PX
            menus = self.app.ui if run is self.app.run else None
            has_room = bottom >= 3 * costs.HEIGHT_PX
            split = bottom - (costs.HEIGHT_PX if run and has_room else 0)
            bench.inspector.draw_tree(pen, (left, 0, width - left, split), run, menus)
            if run and has_room:
                area = left, split, width - left, costs.HEIGHT_PX
                costs.draw_costs(pen, area, run, self._frame_times, self._speed())
            bench.inspector.draw_lanes(pen, (0, top, left, bottom - top), run)
        if self._has_bar():
            self._draw_bar()
        self._draw_messages()
        self._frame_times.add(drawn - start, time.perf_counter() - drawn)

    def _has_changed(self) -> bool:
        bench = self.bench
        before, was_busy = self._on_screen, self._was_busy
        self._was_busy = bench.busy
        run = bench.timeline.run
        self._on_screen = id(run), run and run.world.tick, bench.notice, bench.error
        self._only_progress = self._on_screen == before
        if bench.busy or was_busy or not self._only_progress:
            return True
        return not bench.paused and super()._has_changed()

    def _needs_surface(self) -> bool:
        """The tools draw with pygame, so a frame that shows any of them is drawn in software."""
        bench = self.bench
        shown = self._has_bar() or bench.old_trail or bench.error or bench.notice
        return bool(shown) or super()._needs_surface()

    def _speed(self) -> float:
        """The share of its due speed at which the level runs."""
        pacer = self.app._pacer
        return 1 if pacer is None or self._is_paused() else pacer.speed

    def _has_bar(self) -> bool:
        bench = self.bench
        return bench.inspector.open or bench.paused or bench.busy or bench.speed != 1

    def _handle_control(self, name: str, down: bool) -> bool:
        """Act on a key or a click that is meant for the tools, and return whether it was."""
        if name == "mouse left":
            self._dragging = False
            return down and self._click((self._pointer.x, self._pointer.y))
        if name in _WHEEL and self.bench.inspector.open:
            self.bench.inspector.scroll(_WHEEL[name] if down else 0)
            return True
        is_tool_key = name in self._commands or name in _SCRUB_KEYS
        if not is_tool_key or self.app.devices.bindings.meanings(name):
            return False
        if name in _SCRUB_KEYS:
            self._scrub_direction = _SCRUB_KEYS[name] if down else 0
            self._scrub_seconds = 0.0
            if down:
                self.bench.step(_SCRUB_KEYS[name])
        elif down:
            self._commands[name]()
        return True

    def _click(self, at: Point) -> bool:
        inspector, run = self.bench.inspector, self.bench.timeline.run
        if self._has_bar() and at[1] >= self.window.surface.height - bar.HEIGHT_PX:
            self._dragging = True
            self._drag()
            return True
        if not inspector.open or run is None:
            return False
        if at[0] >= self.surface.width:
            if (entity := inspector.entity_at(at)) is not None and entity.world is run.world:
                inspector.pick(entity)
        elif at[1] < self.surface.height:
            inspector.pick(marks.entity_at(self._view(), run.world, at))
        return True

    def _drag(self) -> None:
        if self.bench.timeline.recording is not None:
            fraction = bar.fraction_at(self._pointer.x, self.window.surface.width)
            self.bench.go_to(round(fraction * self.bench.timeline.end))

    def _scrub(self, seconds: float) -> None:
        self._scrub_seconds += seconds
        if (overtime := self._scrub_seconds - _REPEAT_SECONDS) > 0:
            self._scrub_ticks_due += (
                min(seconds, overtime) * _SCRUB_TICKS_PER_SECOND * max(overtime, 0.5)
            )
            ticks, self._scrub_ticks_due = divmod(self._scrub_ticks_due, 1)
            if ticks and not (self._scrub_direction > 0 and self.bench.busy):
                self.bench.step(self._scrub_direction * int(ticks))

    def _is_paused(self) -> bool:
        return self.bench.paused or self.bench.busy or super()._is_paused()

    def _toggle_inspector(self) -> None:
        self.bench.inspector.open = not self.bench.inspector.open

    def _clear_caches(self, media: bool) -> None:
        self.renderer.forget(files=media)
        if media:
            self.audio.forget()

    def _view(self) -> Viewport:
        return viewport(self.surface.size, *self.scenes()[0])

    def _draw_marks(self, run: Playthrough) -> None:
        bench, surface, view = self.bench, self.surface, self._view()
        pen = Pen(surface, self._typeface)
        surface.set_clip(view.rect)
        trails = (bench.old_trail, colors.OLD_TRAIL), (attached(run, Trail), colors.TRAIL)
        for trail, color in trails:
            if trail is not None:
                marks.draw_trail(pen, view, trail, color)
        if bench.inspector.open:
            marks.draw_boxes(pen, view, run.world, bench.inspector.picked(run.world))
        surface.set_clip(None)

    def _draw_bar(self) -> None:
        bench, timeline = self.bench, self.bench.timeline
        knob = timeline.target / max(timeline.target, timeline.end, 1)
        index, tick = timeline.locate_target()
        runs = [] if timeline.recording is None else timeline.recording.runs
        place = f"tick {tick} of {max(tick, runs[index].ticks if runs else 0)}"
        if len(runs) > 1:
            place = f"{index + 1}/{len(runs)} {runs[index].level}, {place}"
        if bench.busy:
            state = f"re-running, {bench.progress:.0%}"
        elif bench.paused:
            state = "paused"
        else:
            state = "playing" if bench.speed == 1 else f"{bench.speed:g}x"
        shown = knob * bench.progress if bench.busy else knob
        bar.draw_bar(Pen(self.window.surface, self._typeface), f"{place}  {state}", shown, knob)

    def _draw_messages(self) -> None:
        if self.bench.error:
            lines = [line.replace(f"{Path.cwd()}{os.sep}", "") for line in self.bench.error]
            bar.draw_message(Pen(self.surface, self._typeface), lines, colors.ERROR)
        elif self.bench.notice:
            bar.draw_message(
                Pen(self.surface, self._typeface), [self.bench.notice], colors.TRANSLUCENT_PANEL
            )
