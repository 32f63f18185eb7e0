"""An open menu: which item has the focus, and what each command does to it."""

import contextlib
import inspect
from collections.abc import Iterator

from hoptick.app.ui.card import Card
from hoptick.app.ui.items import Item, Slider, TextField, Toggle
from hoptick.app.ui.navigation import DIRECTIONS, MenuInput, Navigator
from hoptick.app.ui.style import MenuStyle
from hoptick.waits import tick, until
from hoptick.world.core.lines import OpenLine

_SLIDER_MARGIN = 0.1  # A click this fraction of its length before a slider still grabs it.


class Menu:
    """A menu that is open. Tests can read the frontmost one as `app.menu`."""

    def __init__(
        self,
        menu_input: MenuInput,
        title: str,
        items: list[Item],
        start: str | None,
        columns: int,
        closable: bool,
        style: MenuStyle,
    ) -> None:
        self.title = title
        """The heading of the menu."""
        self.items = items
        """All of its items, in order."""
        self._input, self._ui = menu_input, menu_input.ui
        self._columns, self._closable, self._style = columns, closable, style
        self._choices = [index for index, item in enumerate(items) if item.enabled]
        self._index = next((i for i in self._choices if items[i].key == start), self._choices[0])
        self._first_row = 0
        self._dragging = False
        self._pointer = self._ui.pointer

    @property
    def focus(self) -> Item:
        """The item that has the focus."""
        return self.items[self._index]

    async def _run(self) -> str | None:
        while True:
            with self._show_card() as card:
                outcome = await self._wait_for_choice(card)
            if inspect.isawaitable(outcome):
                outcome = await outcome
                if not isinstance(outcome, str):
                    continue
            return outcome if isinstance(outcome, str) else None

    @contextlib.contextmanager
    def _show_card(self) -> Iterator[Card]:
        ui, (dx, dy) = self._ui, self._style.offset
        card = Card(self.title, self.items, self._columns, self._style)
        try:
            yield ui.spawn(card, (ui.camera.x + dx, ui.camera.y + dy))
        finally:
            card.end()

    async def _wait_for_choice(self, card: Card) -> object:
        """Handle commands, and return a chosen key, a coroutine to run, or None to close."""
        navigator = Navigator(self._input, self._style)
        self._draw(card)
        while True:
            command = await navigator.next()
            self._pointer = navigator.pointer
            if command in ("back", "pause") and self._closable:
                self._play_sound(self._style.back_sound)
                return None
            if command in ("confirm", "pause") or (command == "click" and self._clicked(card)):
                outcome = self._choose()
                if isinstance(self.focus, TextField):
                    await self._type_into(self.focus, card)
                elif isinstance(outcome, str) or inspect.isawaitable(outcome):
                    return outcome
            elif self._navigate(command, card):
                self._play_sound(self._style.move_sound)
            else:
                continue
            self._draw(card)

    def _choose(self) -> object:
        item = self.focus
        if isinstance(item, Slider):
            return None
        self._play_sound(self._style.pick_sound)
        if isinstance(item, Toggle):
            return item._set(not item.on)
        if isinstance(item, TextField):
            return None
        return item.key if item.action is None else item.action()

    async def _type_into(self, field: TextField, card: Card) -> None:
        self._draw(card)
        label = card._fields[field]
        line = OpenLine(self._ui, label, field.text, field.limit)

        async def keep_fitting() -> None:
            while True:
                card._fit_field(label)
                await tick()

        fitting = card.start(keep_fitting())
        with until(self._ui._mouse.press()):
            await line.read()
        fitting.cancel()
        if line.editor.ended_by != "escape":
            field._set(line.editor.text)

    def _navigate(self, command: str, card: Card) -> bool:
        """Carry out a command that chooses nothing, and say whether it changed anything."""
        if command == "back":
            return self._move_focus(self._choices[-1])
        if command in ("point", "click"):
            return self._follow_mouse(card, command == "click")
        if command.startswith("scroll"):
            step = self._columns * (1 if command == "scroll down" else -1)
            return self._move_focus(self._index + step)
        across, down = DIRECTIONS[command]
        if across and (self._columns == 1 or isinstance(self.focus, Slider)):
            return self.focus.adjust(across)
        if across or card._all_rows == 1:
            return self._move_focus(self._next_enabled(range(len(self.items)), across or down))
        column = range(self._index % self._columns, len(self.items), self._columns)
        return self._move_focus(self._next_enabled(column, down))

    def _next_enabled(self, indices: range, direction: int) -> int:
        enabled = [index for index in indices if self.items[index].enabled]
        return enabled[(enabled.index(self._index) + direction) % len(enabled)]

    def _move_focus(self, index: int | None) -> bool:
        if index is None or index == self._index or index not in self._choices:
            return False
        self._index = index
        return True

    def _clicked(self, card: Card) -> bool:
        index = card._item_at(*self._pointer)
        self._move_focus(index)
        return index == self._index and not isinstance(self.focus, Slider)

    def _follow_mouse(self, card: Card, clicked: bool) -> bool:
        x, y = self._pointer
        index, item = card._item_at(x, y), self.focus
        fraction = card._along_slider(self._index, x)
        if clicked:
            self._dragging = index == self._index and fraction > -_SLIDER_MARGIN
        elif not self._input.devices.is_down("mouse left"):
            self._dragging = False
        if self._dragging and isinstance(item, Slider):
            return item.slide(fraction) or clicked
        return self._move_focus(index) or (clicked and index is not None)

    def _draw(self, card: Card) -> None:
        row = self._index // self._columns
        self._first_row = min(max(self._first_row, row - card._rows + 1), row)
        if self._index == self._choices[0] and row < card._rows:
            self._first_row = 0  # Otherwise the facts above the first choice would stay hidden.
        card._redraw(self._index, self._first_row)

    def _play_sound(self, name: str | None) -> None:
        if name is not None:
            self._ui.play_sound(name)
