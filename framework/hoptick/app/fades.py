"""Fades the screen out and in again."""

from hoptick.app.app import App
from hoptick.app.ui.card import LAYER, veil
from hoptick.app.ui.style import FADE_SECONDS
from hoptick.scene import Rectangle
from hoptick.waits import Behaviour, Duration, ease, tween
from hoptick.world import Entity

_CURTAIN_LAYER = 1000


class Curtain(Entity):
    """An entity that fades the screen to the style's `ink` colour and back.

        curtain = app.ui.spawn(Curtain(app, behind_menus=True))
        await curtain.close()

    With `behind_menus`, it covers the level and leaves the menus visible. To fade the whole screen,
    `fade_out` and `fade_in` are simpler.
    """

    def __init__(self, app: App, *, behind_menus: bool = False) -> None:
        color = app.style.ink
        self.overlay = (
            veil(color, -LAYER, alpha=0)
            if behind_menus
            else Rectangle(color=color, fixed=True, layer=_CURTAIN_LAYER, alpha=0)
        )
        """The rectangle that covers the screen. Its `alpha` is 1 when the curtain is closed."""

    def close(self, duration: Duration = FADE_SECONDS) -> Behaviour:
        """Start to fade out over `duration` seconds. Await the result to wait for the end."""
        return self.start(tween(self.overlay, duration, ease.smooth, alpha=1), "fade")

    def open(self, duration: Duration = FADE_SECONDS) -> Behaviour:
        """Start to fade in over `duration` seconds. Await the result to wait for the end."""
        return self.start(tween(self.overlay, duration, ease.smooth, alpha=0), "fade")


def fade_out(app: App, duration: Duration = FADE_SECONDS) -> Behaviour:
    """Fade the whole screen out over `duration` seconds. It stays hidden until `fade_in`.

    Await the result before you change the level.
    """
    return _curtain(app).close(duration)


def fade_in(app: App, duration: Duration = FADE_SECONDS) -> Behaviour:
    """Fade the screen in over `duration` seconds. The result need not be awaited."""
    return _curtain(app).open(duration)


def _curtain(app: App) -> Curtain:
    found = (each for each in app.ui.find_all(Curtain) if each.overlay.fixed)
    return next(found, None) or app.ui.spawn(Curtain(app))
