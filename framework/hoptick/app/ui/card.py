"""Lays out and draws a menu."""

from __future__ import annotations

import math
from collections.abc import Sequence

from hoptick.app.ui.items import Fact, Item, Slider, TextField, Toggle, ValueItem, text_of
from hoptick.app.ui.style import MenuStyle
from hoptick.scene import Circle, ColorLike, Polygon, Rectangle, Sprite, Text, Visual
from hoptick.scene.text import LETTER_WIDTH
from hoptick.waits import ease, tween
from hoptick.world import Entity

LAYER = 100
_VEIL_SIZE_PX = 20_000
_MARGIN, _GAP, _INSET, _ICON, _FOOT = 20, 6, 16, 24, 30
_TRACK = 0.45  # The length of a slider's track, as a fraction of the item's width.
_FIELD = 0.6  # The same for the box of a text field.
_OPENING_SECONDS, _GLIDE_SECONDS = 0.15, 0.06
_RISE_PX = 14


def veil(color: ColorLike, layer: float, alpha: float = 1) -> Rectangle:
    """Make a rectangle that covers the screen. It is not `fixed`, so it can lie behind a menu."""
    return Rectangle(_VEIL_SIZE_PX, _VEIL_SIZE_PX, color, layer=layer, alpha=alpha)


class Card(Entity):
    """Draws the visible rows of a menu, centred on the entity's position."""

    def __init__(self, title: str, items: Sequence[Item], columns: int, style: MenuStyle) -> None:
        self._title, self._items, self._columns, self._style = title, items, columns, style
        self._all_rows = math.ceil(len(items) / columns)
        self._rows = min(self._all_rows, style.most_rows)
        self._head = style.title_size * 1.5 if title else 0
        self._foot = _FOOT if any(item.hint for item in items) else 0
        self._width = columns * (style.width + _GAP) - _GAP
        self._height = self._head + self._rows * (style.height + _GAP) - _GAP + self._foot
        self._item_visuals: list[Visual] = []
        self._fields: dict[Item, Text] = {}
        self._first_row = 0
        self._focus: Rectangle | None = None

    def setup(self) -> None:
        style, size = self._style, (self._width + 2 * _MARGIN, self._height + 2 * _MARGIN)
        if style.veil is not None:
            self.show(veil(style.veil, LAYER))
        self.show(Rectangle(*size, style.ink, 24, y=6, layer=LAYER, alpha=0.35))
        self.show(Rectangle(*size, style.card, 24, style.ink, outline_width=3, layer=LAYER))
        if self._title:
            color, y = style.title_color or style.ink, (style.title_size - self._height) / 2
            size_px = _size_to_fit(self._title, style.title_size, self._width)
            self.show(Text(self._title, size_px, color, y=y, layer=LAYER))
        self.y += _RISE_PX
        self.start(tween(self, _OPENING_SECONDS, ease.overshoot, y=self.y - _RISE_PX))

    def _redraw(self, focus: int, first_row: int) -> None:
        """Bring the picture up to date."""
        self._first_row = first_row
        for visual in self._item_visuals:
            self.hide(visual)
        self._item_visuals.clear()
        for index in self._shown():
            self._draw_item(self._items[index], *self._center_of(index), index == focus)
        if hint := text_of(self._items[focus].hint):
            self._draw_text(hint, 0.7, self._style.faint, 0, self._height / 2 - 6, 0.5, self._width)
        if self._rows < self._all_rows:
            self._draw_scroll_marks()
        self._move_focus(*self._center_of(focus))

    def _item_at(self, x: float, y: float) -> int | None:
        """The index of the item at a point of the menus' world."""
        for index in self._shown():
            middle_x, middle_y = self._center_of(index)
            across, down = abs(x - self.x - middle_x), abs(y - self.y - middle_y)
            if across <= self._style.width / 2 and down <= (self._style.height + _GAP) / 2:
                return index
        return None

    def _along_slider(self, index: int, x: float) -> float:
        """How far along an item's slider `x` is: 0 at its left end and 1 at its right."""
        length = self._style.width * _TRACK
        return (x - self.x - self._right(self._center_of(index)[0]) + length) / length

    def _shown(self) -> range:
        first = self._first_row * self._columns
        return range(first, min(first + self._rows * self._columns, len(self._items)))

    def _center_of(self, index: int) -> tuple[float, float]:
        style, (row, column) = self._style, divmod(index, self._columns)
        top = self._head - self._height / 2 + (row - self._first_row) * (style.height + _GAP)
        left = column * (style.width + _GAP)
        return left + (style.width - self._width) / 2, top + style.height / 2

    def _right(self, x: float) -> float:
        return x + self._style.width / 2 - _INSET

    def _move_focus(self, x: float, y: float) -> None:
        style = self._style
        if self._focus is None:
            self._focus = Rectangle(style.width, style.height, style.accent, 14, style.ink)
            self._focus.x, self._focus.y, self._focus.layer = x, y, LAYER + 2
            self.show(self._focus)
        else:
            self.start(tween(self._focus, _GLIDE_SECONDS, ease.decelerate, x=x, y=y), "glide")

    def _draw_item(self, item: Item, x: float, y: float, focused: bool) -> None:
        style, is_fact = self._style, isinstance(item, Fact)
        color = style.ink if item.enabled or is_fact else style.faint
        detail_color = style.ink if focused or is_fact else style.faint
        if self._columns > 1:
            self._add(Rectangle(style.width, style.height, style.well, 14), x, y, LAYER + 1)
        if self._columns > 1 and not isinstance(item, ValueItem):
            self._draw_cell(item, x, y, color, detail_color)
        else:
            self._draw_row(item, x, y, color, detail_color)

    def _draw_cell(
        self, item: Item, x: float, y: float, color: ColorLike, detail_color: ColorLike
    ) -> None:
        style, detail = self._style, text_of(item.detail)
        room, lift = style.width - 2 * _INSET, style.text_size * 0.65 if detail else 0
        side, bottom = style.width / 2 - _ICON, y + style.height / 2 - _GAP
        self._draw_text(item.label, 1, color, x, y - lift, 0.5, room)
        self._draw_text(detail, 0.75, detail_color, x, y + lift, 0.5, room - 2 * _ICON)
        if item.ornament is not None:
            self._add(item.ornament, x - side, bottom)
        if item.icon is not None:
            self._add(Sprite(item.icon, (_ICON, _ICON), origin=(0.5, 1)), x + side, bottom)

    def _draw_row(
        self, item: Item, x: float, y: float, color: ColorLike, detail_color: ColorLike
    ) -> None:
        style, detail = self._style, text_of(item.detail)
        left, right = x - style.width / 2 + _INSET, self._right(x)
        if item.icon is not None:
            self._add(Sprite(item.icon, (_ICON, _ICON)), left + _ICON / 2, y)
            left += _ICON * 1.4
        room = right - left
        if isinstance(item, Slider):
            self._draw_slider(item.part, right, y)
            room -= style.width * _TRACK + _INSET
        elif isinstance(item, Toggle):
            self._draw_toggle(item.on, right, y)
            room -= 60
        elif isinstance(item, TextField):
            self._draw_field(item, right, y)
            room -= style.width * _FIELD + _GAP
        elif detail:  # The label and the detail share the row in proportion to their lengths.
            share = len(detail) / (len(detail) + len(item.label))
            self._draw_text(detail, 0.85, detail_color, right, y, 1, (room - _GAP) * share)
            room *= 1 - share
        elif item.icon is None:
            self._draw_text(item.label, 1, color, x, y, 0.5, room)
            return
        self._draw_text(item.label, 1, color, left, y, 0, room)

    def _draw_slider(self, part: float, right: float, y: float) -> None:
        style = self._style
        length = style.width * _TRACK
        left, filled = right - length, length * part
        self._add(Rectangle(length, 12, style.well, 6, style.ink), left + length / 2, y)
        if part:
            self._add(Rectangle(filled, 12, style.fill, 6, style.ink), left + filled / 2, y)
        self._add(Circle(10, style.card, style.ink), left + filled, y)

    def _draw_field(self, item: TextField, right: float, y: float) -> None:
        style = self._style
        width = style.width * _FIELD
        box = Rectangle(width, style.height - 2 * _GAP, style.card, 8, style.ink)
        self._add(box, right - width / 2, y)
        self._fields[item] = label = Text(item.text, color=style.ink)
        self._add(label, right - width / 2, y)
        self._fit_field(label)

    def _fit_field(self, label: Text) -> None:
        room = self._style.width * _FIELD - _INSET
        label.size = _size_to_fit(f"{label.words} ", self._style.text_size * 0.85, room)

    def _draw_toggle(self, on: bool, right: float, y: float) -> None:
        style = self._style
        self._add(Rectangle(48, 26, style.fill if on else style.well, 13, style.ink), right - 24, y)
        self._add(Circle(9, style.card, style.ink), right - (13 if on else 35), y)

    def _draw_scroll_marks(self) -> None:
        top = self._head - self._height / 2
        bottom = self._height / 2 - self._foot
        rows_below = self._all_rows - self._rows - self._first_row
        for direction, edge, hidden_rows in (-1, top, self._first_row), (1, bottom, rows_below):
            if hidden_rows:
                arrow = Polygon([(-8, 0), (8, 0), (0, 8 * direction)], self._style.faint)
                self._add(arrow, 0, edge + 3 * direction)

    def _draw_text(
        self,
        text: str,
        scale: float,
        color: ColorLike,
        x: float,
        y: float,
        side: float,
        room: float,
    ) -> None:
        if text:
            size = _size_to_fit(text, self._style.text_size * scale, room)
            self._add(Text(text, size, color, origin=(side, 0.5)), x, y)

    def _add(self, visual: Visual, x: float, y: float, layer: float = LAYER + 3) -> None:
        visual.x, visual.y, visual.layer = x, y, layer
        self._item_visuals.append(self.show(visual))


def _size_to_fit(text: str, size: float, room: float) -> float:
    """A size at which `text` fit. It is an estimate, as fonts are only read when drawing."""
    return min(size, room / (len(text) * LETTER_WIDTH))
