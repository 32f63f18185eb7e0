"""How menus, fades and notices look and sound."""

from dataclasses import dataclass

from hoptick.scene import Color


@dataclass(frozen=True, kw_only=True)
class MenuStyle:
    """Set `app.style` to one of these. Sizes are in px of the menus' 960 x 540."""

    card: Color = "#fffaf0"
    ink: Color = "#2b3150"
    """Of words, outlines and fades."""
    faint: Color = "#767b96"
    """Of words that matter less."""
    well: Color = "#ebe6de"
    """Behind the cells of a grid, and in the empty part of a slider."""
    accent: Color = "#ffd24a"
    """Behind the item that has the focus."""
    fill: Color = "#2ec4b6"
    """Of a slider, and of a toggle that is on."""
    veil: Color | None = (24, 22, 48, 130)
    """Laid over whatever is behind a menu."""
    title_color: Color | None = None
    title_size: float = 36
    text_size: float = 23
    width: float = 340
    """Of one item."""
    height: float = 42
    most_rows: int = 8
    """A menu with more scrolls."""
    offset: tuple[float, float] = (0, 0)
    """From the middle of the screen."""
    repeat_after_seconds: float = 0.35
    repeat_seconds: float = 0.08
    move_sound: str | None = None
    pick_sound: str | None = None
    back_sound: str | None = None
