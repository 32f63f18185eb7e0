"""Menus, as things to await."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from hoptick.app.ui.card import Card
from hoptick.app.ui.items import Item, Slider, Toggle
from hoptick.app.ui.navigation import WAYS, Navigator
from hoptick.app.ui.style import MenuStyle
from hoptick.errors import GameError
from hoptick.waits import override

if TYPE_CHECKING:
    from hoptick.app.app import App

_GRIP = 0.1  # how far past its ends a slider's track can be clicked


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
    """Show a menu, and give the key of the item that is chosen, or None if it is closed.

    `start` is the key of the item that has the focus first. Back and pause close it, if it is
    `closable`. While it is open, the level gets no presses.
    """
    listed = [Item(each) if isinstance(each, str) else each for each in items]
    if columns < 1 or not any(item.enabled for item in listed):
        raise GameError(f"the menu {title!r} needs a column, and an item that can be chosen")
    opened = Menu(app, title, listed, columns, closable, style or app.style)
    opened.focus_on(start)
    with override(app, menu=opened):
        return await opened.run()


class Menu:
    """A menu that is open. `app.menu` is the foremost, for tests to look at."""

    def __init__(
        self,
        app: App,
        title: str,
        items: list[Item],
        columns: int,
        closable: bool,
        style: MenuStyle,
    ) -> None:
        self.title, self.items = title, items
        self._app, self._columns, self._closable, self._style = app, columns, closable, style
        self._choices = [index for index, item in enumerate(items) if item.enabled]
        self._index, self._first_row = self._choices[0], 0
        self._dragging = False
        self._pointer = app.ui.pointer

    @property
    def focus(self) -> Item:
        return self.items[self._index]

    def focus_on(self, key: str | None) -> None:
        self._index = next((i for i in self._choices if self.items[i].key == key), self._index)

    async def run(self) -> str | None:
        while True:
            with self._card() as card:
                outcome = await self._steer(card)
            if inspect.isawaitable(outcome):
                outcome = await outcome
                if not isinstance(outcome, str):
                    continue
            return outcome if isinstance(outcome, str) else None

    @contextlib.contextmanager
    def _card(self) -> Iterator[Card]:
        ui, (dx, dy) = self._app.ui, self._style.offset
        card = Card(self.title, self.items, self._columns, self._style)
        try:
            yield ui.spawn(card, (ui.camera.x + dx, ui.camera.y + dy))
        finally:
            card.end()

    async def _steer(self, card: Card) -> object:
        """Follow commands until one gives a key, a coroutine to run, or None to close."""
        navigator = Navigator(self._app)
        self._draw(card)
        while True:
            command = await navigator.next()
            self._pointer = navigator.pointer
            if command in ("back", "pause") and self._closable:
                self._sound(self._style.back_sound)
                return None
            if command in ("confirm", "pause") or (command == "click" and self._clicked(card)):
                outcome = self._choose()
                if isinstance(outcome, str) or inspect.isawaitable(outcome):
                    return outcome
            elif self._obey(command, card):
                self._sound(self._style.move_sound)
            else:
                continue
            self._draw(card)

    def _choose(self) -> object:
        item = self.focus
        if isinstance(item, Slider):
            return None
        self._sound(self._style.pick_sound)
        if isinstance(item, Toggle):
            return item._put(not item.on)
        return item.key if item.action is None else item.action()

    def _obey(self, command: str, card: Card) -> bool:
        """Carry out a command that chooses nothing, and say whether it changed anything."""
        if command == "back":
            return self._go(self._choices[-1])
        if command in ("point", "click"):
            return self._follow_mouse(card, command == "click")
        if command.startswith("scroll"):
            step = self._columns * (1 if command == "scroll down" else -1)
            return self._go(self._index + step)
        across, down = WAYS[command]
        if across and (self._columns == 1 or isinstance(self.focus, Slider)):
            return self.focus.adjust(across)
        if across or card.all_rows == 1:
            return self._go(self._next_of(range(len(self.items)), across or down))
        column = range(self._index % self._columns, len(self.items), self._columns)
        return self._go(self._next_of(column, down))

    def _next_of(self, indices: range, way: int) -> int:
        ring = [index for index in indices if self.items[index].enabled]
        return ring[(ring.index(self._index) + way) % len(ring)]

    def _go(self, index: int | None) -> bool:
        if index is None or index == self._index or index not in self._choices:
            return False
        self._index = index
        return True

    def _clicked(self, card: Card) -> bool:
        index = card.item_at(*self._pointer)
        self._go(index)
        return index == self._index and not isinstance(self.focus, Slider)

    def _follow_mouse(self, card: Card, clicked: bool) -> bool:
        x, y = self._pointer
        index, item = card.item_at(x, y), self.focus
        part = card.along_slider(self._index, x)
        if clicked:
            self._dragging = index == self._index and part > -_GRIP
        elif not self._app.devices.is_down("mouse left"):
            self._dragging = False
        if self._dragging and isinstance(item, Slider):
            return item.slide(part) or clicked
        return self._go(index) or (clicked and index is not None)

    def _draw(self, card: Card) -> None:
        row = self._index // self._columns
        self._first_row = min(max(self._first_row, row - card.rows + 1), row)
        if self._index == self._choices[0] and row < card.rows:  # or facts above it stay hidden
            self._first_row = 0
        card.draw(self._index, self._first_row)

    def _sound(self, name: str | None) -> None:
        if name is not None:
            self._app.ui.play_sound(name)
