"""The time bar along the bottom of the window, and the messages at its top."""

import textwrap

from hoptick.backend.pen import LINE_PX, Pen
from hoptick.devtools.panels import colors

HEIGHT_PX = 44
_MARGIN_PX = 12
_MAX_MESSAGE_LINES = 12
_KEYS = "F1 inspect  F2 write test  F5 pause/play  F6 back  F7 forward  F8 slow"


def draw_bar(pen: Pen, status: str, shown: float, target: float) -> None:
    """Draw the bar, filled up to `shown` and with its knob at `target`. Both go from 0 to 1."""
    width, height = pen.surface.size
    top, length = height - HEIGHT_PX, width - 2 * _MARGIN_PX
    pen.fill((0, top, width, HEIGHT_PX), colors.PANEL)
    pen.fill((_MARGIN_PX, top + 10, length, 4), colors.RAISED)
    pen.fill((_MARGIN_PX, top + 10, length * shown, 4), colors.TRAIL)
    pen.dot((_MARGIN_PX + length * target, top + 12), 6, colors.TEXT)
    end = pen.text(status, _MARGIN_PX, top + 23, colors.TEXT, length)
    if (start := width - _MARGIN_PX - pen.measure(_KEYS)) > end + _MARGIN_PX:
        pen.text(_KEYS, start, top + 23, colors.FAINT)


def fraction_at(x: float, width: int) -> float:
    """Return how far along the bar an x of the window is, from 0 at its start to 1 at its end."""
    return (x - _MARGIN_PX) / (width - 2 * _MARGIN_PX)


def draw_message(pen: Pen, lines: list[str], background: str) -> None:
    width = pen.surface.width
    columns = max((width - 4 * _MARGIN_PX) // pen.measure("o"), 1)
    shown = [part for line in lines for part in textwrap.wrap(line[:2000], columns)]
    del shown[_MAX_MESSAGE_LINES:]
    box = max(map(pen.measure, shown), default=0) + 2 * _MARGIN_PX
    pen.fill((_MARGIN_PX, _MARGIN_PX, box, len(shown) * LINE_PX + _MARGIN_PX), background)
    for number, line in enumerate(shown):
        pen.text(line, 2 * _MARGIN_PX, 1.5 * _MARGIN_PX + number * LINE_PX, colors.TEXT)
