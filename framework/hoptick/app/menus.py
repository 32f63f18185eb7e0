"""The `menu` function, which opens a menu and waits for the player's choice."""

import dataclasses
from collections.abc import Sequence

from hoptick.app.app import App
from hoptick.app.ui.items import Item
from hoptick.app.ui.menu import Menu
from hoptick.app.ui.style import MenuStyle
from hoptick.errors import GameError
from hoptick.waits import override


async def menu(
    app: App,
    title: str,
    items: Sequence[Item | str],
    *,
    start: str | None = None,
    columns: int = 1,
    closable: bool = True,
    style: MenuStyle | None = None,
) -> str | None:
    """Show a menu, and return the key of the chosen item, or None if the player closes it.

        with world.paused.override(True):
            choice = await menu(app, "Paused", ["Resume", "Quit"])

    `start` is the key of the item that has the focus first. More than one of `columns` makes a
    grid. If the menu is `closable`, the "back" and "pause" actions close it. `style` is used in
    place of `app.style`. While a menu is open the level gets no input, but it is not paused.

    Raises `GameError` if `columns` is less than 1 or no item can be chosen.
    """
    listed = [Item(each) if isinstance(each, str) else each for each in items]
    if columns < 1 or not any(item.enabled for item in listed):
        raise GameError(f"the menu {title!r} needs a column, and an item that can be chosen")
    style = dataclasses.replace(
        style or app.style,
        repeat_after_seconds=app.style.repeat_after_seconds,
        repeat_seconds=app.style.repeat_seconds,
    )
    opened = Menu(app._menu_input, title, listed, start, columns, closable, style)
    with override(app, menu=opened):
        return await opened._run()
