"""What is laid over everything else: fades and notices."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hoptick.app.ui.card import LAYER, veil
from hoptick.scene import Panel, Rectangle
from hoptick.waits import Behaviour, Duration, ease, seconds, tween
from hoptick.world import Entity

if TYPE_CHECKING:
    from hoptick.app.app import App

FADE_SECONDS = 0.2
_CURTAIN_LAYER, _NOTICE_LAYER = 1000, 1001
_MIN_NOTICE_SECONDS, _LETTERS_A_SECOND = 2.5, 25
_LONGEST_LINE = 70  # letters


class Curtain(Entity):
    """Fades the whole picture, or with `behind_menus` only the level, out and in again."""

    def __init__(self, app: App, *, behind_menus: bool = False) -> None:
        color = app.style.ink
        self.cloth = (
            veil(color, -LAYER, alpha=0)
            if behind_menus
            else Rectangle(color=color, fixed=True, layer=_CURTAIN_LAYER, alpha=0)
        )

    def close(self, duration: Duration = FADE_SECONDS) -> Behaviour:
        return self.start(tween(self.cloth, duration, ease.smooth, alpha=1), "fade")

    def open(self, duration: Duration = FADE_SECONDS) -> Behaviour:
        return self.start(tween(self.cloth, duration, ease.smooth, alpha=0), "fade")


def fade_out(app: App, duration: Duration = FADE_SECONDS) -> Behaviour:
    """Hide the picture until `fade_in`. Await it, and then change the scene."""
    return _curtain(app).close(duration)


def fade_in(app: App, duration: Duration = FADE_SECONDS) -> Behaviour:
    """Bring the picture back. It need not be awaited, and the game goes on meanwhile."""
    return _curtain(app).open(duration)


def _curtain(app: App) -> Curtain:
    found = (each for each in app.ui.find_all(Curtain) if each.cloth.fixed)
    return next(found, None) or app.ui.spawn(Curtain(app))


async def show_notice(app: App, text: str, after: Behaviour | None) -> None:
    """Show a sentence for long enough to read it, once the notice before has gone."""
    if after is not None:
        await after
    style, (width, _) = app.style, app.ui.camera.view
    panel = Panel(text, 18, style.card, background=style.ink, border=style.accent, alpha=0)
    panel.x, panel.y, panel.origin = width / 2, 10, (0.5, 0)
    panel.fixed, panel.layer = True, _NOTICE_LAYER
    panel.width = width * 0.85 if len(text) > _LONGEST_LINE else None
    with app.ui.showing(panel):
        await tween(panel, FADE_SECONDS, alpha=1)
        await seconds(_MIN_NOTICE_SECONDS + len(text) / _LETTERS_A_SECOND)
        await tween(panel, FADE_SECONDS, alpha=0)
