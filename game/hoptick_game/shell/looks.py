"""The styles of the menus."""

from dataclasses import replace

from hoptick.app import MenuStyle
from hoptick_game.palette import CORAL, CREAM, GOLD, INK, TEAL

MENU = MenuStyle(
    card=CREAM,
    ink=INK,
    faint="#7d7094",
    well="#f0e8e0",
    accent=GOLD,
    fill=TEAL,
    title_color=CORAL,
    move_sound="sounds/menu_move.wav",
    pick_sound="sounds/menu_pick.wav",
    back_sound="sounds/menu_back.wav",
)
BUTTON_ROW = replace(MENU, veil=None, width=160, height=38, offset=(0, 207))
LEVEL_GRID = replace(MENU, width=212, height=84, text_size=21, most_rows=4)

CLOCK, SKULL, TICK = "ui/clock.svg", "ui/skull.svg", "ui/tick.svg"
COIN, EMBLEM = "things/coin_1.svg", "things/emblem.svg"
