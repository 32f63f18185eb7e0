"""The inspector's panel that says where the time of a frame goes."""

from dataclasses import dataclass

from hoptick.backend.pen import LINE_PX, Area, Pen
from hoptick.devtools.panels import colors
from hoptick.devtools.panels.inspector import Probe
from hoptick.devtools.panels.probes import COSTLIEST, Costs, attached
from hoptick.replay import Playthrough

_MARGIN_PX = 10
_INDENT_PX = 12
_FRAMES_AVERAGED = 10
HEIGHT_PX = (6 + COSTLIEST) * LINE_PX + 2 * _MARGIN_PX


@dataclass
class FrameTimes:
    """The seconds that drawing took, as averages over the last few frames."""

    game: float = 0.0
    tools: float = 0.0

    def add(self, game: float, tools: float) -> None:
        self.game += (game - self.game) / _FRAMES_AVERAGED
        self.tools += (tools - self.tools) / _FRAMES_AVERAGED


def draw_costs(pen: Pen, area: Area, run: Playthrough, frames: FrameTimes, speed: float) -> None:
    """Draw each cost with a bar, which fills the panel at one tick's share of real time.

    `speed` is the share of its due speed that the game keeps.
    """
    probe, dt = attached(run, Probe), run.world.dt
    costs = probe.stopwatch.costs() if probe else Costs()
    left, top, width, _ = area
    pen.fill(area, colors.PANEL)
    pen.fill((left, top, width, 1), colors.RAISED)
    rows = [
        (0, "behaviours", costs.behaviours),
        *[(1, name, seconds) for name, seconds in costs.costliest],
        (0, "physics", costs.physics),
        (0, "the rest of the tick", costs.rest),
        (0, "drawing", frames.game),
        (0, "drawing the inspector", frames.tools),
    ]
    title, color = f"where the time goes, of {dt * 1e3:.1f} ms a tick", colors.TEXT
    if speed < 0.97:
        title, color = f"overloaded: running at {speed:.0%} of full speed", colors.CONTACT
    left, width = left + _MARGIN_PX, width - 2 * _MARGIN_PX
    pen.text(title, left, top + _MARGIN_PX, color, width)
    for number, (depth, name, seconds) in enumerate(rows, 1):
        x, y = left + depth * _INDENT_PX, top + _MARGIN_PX + number * LINE_PX
        pen.fill((left, y + 1, width * min(seconds / dt, 1), LINE_PX - 2), colors.RAISED)
        figure = f"{seconds * 1e3:.2f} ms"
        end = left + width - pen.measure(figure)
        pen.text(figure, end, y, colors.FAINT if depth else colors.TEXT)
        pen.text(name, x, y, colors.NAME if depth else colors.TEXT, end - x - 4)
