"""Notices: short messages that appear at the top of the screen and then fade away."""

from hoptick.app.ui.style import FADE_SECONDS, MenuStyle
from hoptick.scene import Panel
from hoptick.waits import seconds, tween
from hoptick.world import World

_NOTICE_LAYER = 1001  # This is just above the curtain, so a fade does not hide a notice.
_MIN_NOTICE_SECONDS, _LETTERS_A_SECOND = 2.5, 25
_MAX_LINE_LETTERS = 70


async def show_notice(ui: World, style: MenuStyle, text: str) -> None:
    """Show a sentence for long enough to read it."""
    width = ui.camera.view[0]
    panel = Panel(text, 18, style.card, background=style.ink, border=style.accent, alpha=0)
    panel.x, panel.y, panel.origin = width / 2, 10, (0.5, 0)
    panel.fixed, panel.layer = True, _NOTICE_LAYER
    panel.width = width * 0.85 if len(text) > _MAX_LINE_LETTERS else None
    with ui.showing(panel):
        await tween(panel, FADE_SECONDS, alpha=1)
        await seconds(_MIN_NOTICE_SECONDS + len(text) / _LETTERS_A_SECOND)
        await tween(panel, FADE_SECONDS, alpha=0)
