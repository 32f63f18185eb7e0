"""How menus, fades and notices look and sound."""

from dataclasses import dataclass

from hoptick.scene import ColorLike

FADE_SECONDS = 0.2


@dataclass(frozen=True, kw_only=True)
class MenuStyle:
    """The colours, sizes and sounds of menus, fades and notices.

        app.style = MenuStyle(accent="gold", pick_sound="pick.wav")

    Sizes are in px of the menus' view, which is 960 x 540 by default.
    """

    card: ColorLike = "#fffaf0"
    """The colour of a menu's background."""
    ink: ColorLike = "#2b3150"
    """The colour of text, outlines and fades."""
    faint: ColorLike = "#767b96"
    """The colour of hints, details and disabled items."""
    well: ColorLike = "#ebe6de"
    """The colour behind the cells of a grid, and of the empty part of a slider."""
    accent: ColorLike = "#ffd24a"
    """The colour behind the item that has the focus."""
    fill: ColorLike = "#2ec4b6"
    """The colour of the filled part of a slider, and of a toggle that is on."""
    veil: ColorLike | None = (24, 22, 48, 130)
    """The colour that dims whatever is behind a menu, or None to leave it as it is."""
    title_color: ColorLike | None = None
    """The colour of the title, or None to use `ink`."""
    title_size: float = 36
    """The font size of the title."""
    text_size: float = 23
    """The font size of an item's label."""
    width: float = 340
    """The width of one item."""
    height: float = 42
    """The height of one item."""
    most_rows: int = 8
    """A menu with more rows than this scrolls."""
    offset: tuple[float, float] = (0, 0)
    """How far right and down the menu's centre is from the centre of the screen."""
    repeat_after_seconds: float = 0.35
    """How long a direction is held before it repeats. Every menu takes this from `app.style`."""
    repeat_seconds: float = 0.08
    """The time between repeats. Every menu takes this from `app.style`."""
    move_sound: str | None = None
    """The sound that plays when the focus moves or a value changes, if any."""
    pick_sound: str | None = None
    """The sound that plays when an item is chosen, if any."""
    back_sound: str | None = None
    """The sound that plays when the player closes a menu, if any."""
