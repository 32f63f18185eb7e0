"""The picture of a menu, and where its items are."""

from __future__ import annotations

import math
from collections.abc import Sequence

from hoptick.app.ui.items import Dial, Fact, Item, Slider, Toggle, said
from hoptick.app.ui.style import MenuStyle
from hoptick.scene import Circle, Color, Polygon, Rectangle, Sprite, Text, Visual
from hoptick.waits import ease, tween
from hoptick.world import Entity

LAYER = 100
_EVERYWHERE_PX = 20_000
_MARGIN, _GAP, _INSET, _ICON, _FOOT = 20, 6, 16, 24, 30
_LETTER_WIDTH = 0.54  # of the text's size, on average
_TRACK = 0.45  # of a slider's width
_OPENING_SECONDS, _GLIDE_SECONDS = 0.15, 0.06
_RISE_PX = 14


def veil(color: Color, layer: float, alpha: float = 1) -> Rectangle:
    """A colour over the whole picture that, unlike a fixed one, can lie behind a menu."""
    return Rectangle(_EVERYWHERE_PX, _EVERYWHERE_PX, color, layer=layer, alpha=alpha)


class Card(Entity):
    """Shows some rows of a menu's items. It stands at the middle of them all."""

    def __init__(self, title: str, items: Sequence[Item], columns: int, style: MenuStyle) -> None:
        self._title, self._items, self._columns, self._style = title, items, columns, style
        self.all_rows = math.ceil(len(items) / columns)
        self.rows = min(self.all_rows, style.most_rows)
        self._head = style.title_size * 1.5 if title else 0
        self._foot = _FOOT if any(item.hint for item in items) else 0
        self._width = columns * (style.width + _GAP) - _GAP
        self._height = self._head + self.rows * (style.height + _GAP) - _GAP + self._foot
        self._changing: list[Visual] = []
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
            size_px = _fitted(self._title, style.title_size, self._width)
            self.show(Text(self._title, size_px, color, y=y, layer=LAYER))
        self.y += _RISE_PX
        self.start(tween(self, _OPENING_SECONDS, ease.overshoot, y=self.y - _RISE_PX))

    def draw(self, focus: int, first_row: int) -> None:
        """Bring the picture up to date."""
        self._first_row = first_row
        for visual in self._changing:
            self.hide(visual)
        self._changing.clear()
        for index in self._shown():
            self._draw_item(self._items[index], *self._place(index), index == focus)
        if hint := said(self._items[focus].hint):
            self._words(hint, 0.7, self._style.faint, 0, self._height / 2 - 6, 0.5, self._width)
        if self.rows < self.all_rows:
            self._draw_scroll_marks()
        self._move_focus(*self._place(focus))

    def item_at(self, x: float, y: float) -> int | None:
        """The index of the item at a point of the menus' world."""
        for index in self._shown():
            middle_x, middle_y = self._place(index)
            across, down = abs(x - self.x - middle_x), abs(y - self.y - middle_y)
            if across <= self._style.width / 2 and down <= (self._style.height + _GAP) / 2:
                return index
        return None

    def along_slider(self, index: int, x: float) -> float:
        """How far along an item's track a point is: from 0 to 1 if it is on it."""
        length = self._style.width * _TRACK
        return (x - self.x - self._right(self._place(index)[0]) + length) / length

    def _shown(self) -> range:
        first = self._first_row * self._columns
        return range(first, min(first + self.rows * self._columns, len(self._items)))

    def _place(self, index: int) -> tuple[float, float]:
        style, (row, column) = self._style, divmod(index, self._columns)
        top = self._head - self._height / 2 + (row - self._first_row) * (style.height + _GAP)
        return column * (style.width + _GAP) + (
            style.width - self._width
        ) / 2, top + style.height / 2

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
        minor = style.ink if focused or is_fact else style.faint
        if self._columns > 1:
            self._add(Rectangle(style.width, style.height, style.well, 14), x, y, LAYER + 1)
        if self._columns > 1 and not isinstance(item, Dial):
            self._draw_cell(item, x, y, color, minor)
        else:
            self._draw_row(item, x, y, color, minor)

    def _draw_cell(self, item: Item, x: float, y: float, color: Color, minor: Color) -> None:
        style, detail = self._style, said(item.detail)
        room, lift = style.width - 2 * _INSET, style.text_size * 0.65 if detail else 0
        side, bottom = style.width / 2 - _ICON, y + style.height / 2 - _GAP
        self._words(item.label, 1, color, x, y - lift, 0.5, room)
        self._words(detail, 0.75, minor, x, y + lift, 0.5, room - 2 * _ICON)
        if item.ornament is not None:
            self._add(item.ornament, x - side, bottom)
        if item.icon is not None:
            self._add(Sprite(item.icon, (_ICON, _ICON), origin=(0.5, 1)), x + side, bottom)

    def _draw_row(self, item: Item, x: float, y: float, color: Color, minor: Color) -> None:
        style, detail = self._style, said(item.detail)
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
        elif detail:  # the two share the row by their lengths
            share = len(detail) / (len(detail) + len(item.label))
            self._words(detail, 0.85, minor, right, y, 1, (room - _GAP) * share)
            room *= 1 - share
        elif item.icon is None:
            self._words(item.label, 1, color, x, y, 0.5, room)
            return
        self._words(item.label, 1, color, left, y, 0, room)

    def _draw_slider(self, part: float, right: float, y: float) -> None:
        style = self._style
        length = style.width * _TRACK
        left, filled = right - length, length * part
        self._add(Rectangle(length, 12, style.well, 6, style.ink), left + length / 2, y)
        if part:
            self._add(Rectangle(filled, 12, style.fill, 6, style.ink), left + filled / 2, y)
        self._add(Circle(10, style.card, style.ink), left + filled, y)

    def _draw_toggle(self, on: bool, right: float, y: float) -> None:
        style = self._style
        self._add(Rectangle(48, 26, style.fill if on else style.well, 13, style.ink), right - 24, y)
        self._add(Circle(9, style.card, style.ink), right - (13 if on else 35), y)

    def _draw_scroll_marks(self) -> None:
        top = self._head - self._height / 2
        bottom = self._height / 2 - self._foot
        more = (-1, top, self._first_row), (1, bottom, self.all_rows - self.rows - self._first_row)
        for way, edge, rows in more:
            if rows:
                arrow = Polygon([(-8, 0), (8, 0), (0, 8 * way)], self._style.faint)
                self._add(arrow, 0, edge + 3 * way)

    def _words(
        self, words: str, scale: float, color: Color, x: float, y: float, side: float, room: float
    ) -> None:
        if words:
            size = _fitted(words, self._style.text_size * scale, room)
            self._add(Text(words, size, color, origin=(side, 0.5)), x, y)

    def _add(self, visual: Visual, x: float, y: float, layer: float = LAYER + 3) -> None:
        visual.x, visual.y, visual.layer = x, y, layer
        self._changing.append(self.show(visual))


def _fitted(words: str, size: float, room: float) -> float:
    """A size at which `words` fit. It is an estimate, as fonts are only read when drawing."""
    return min(size, room / (len(words) * _LETTER_WIDTH))
