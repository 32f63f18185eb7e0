"""The items that a menu can list: choices, facts, toggles, sliders and text fields."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from hoptick.errors import GameError
from hoptick.input.edits import check_line
from hoptick.scene import Visual
from hoptick.waits.overrides import read_attribute

TextSource = str | Callable[[], str]
"""Text, or a function that is called for the text whenever the menu changes."""


def text_of(source: TextSource) -> str:
    return source() if callable(source) else source


@dataclass(eq=False)
class Item:
    """A choice in a menu. Choosing it closes the menu, and `menu` returns its `key`.

        await menu(app, "Levels", [Item("The caves", key="caves", hint="Bring a lamp"), "Back"])

    A plain string in a menu is short for an `Item` with that label.
    """

    label: str
    """The text that the item shows."""
    _: KW_ONLY
    key: str = ""
    """What `menu` returns if this item is chosen. By default it is the label."""
    detail: TextSource = ""
    """Text shown to the right of the label, or below it in a grid. It may be a function that
    returns the text.
    """
    hint: TextSource = ""
    """Text shown at the foot of the menu while this item has the focus. It may be a function too.
    """
    icon: str | None = None
    """The name of a small picture to show with the label."""
    ornament: Visual | None = None
    """A visual to show in the bottom-left corner of the item's cell, in a grid."""
    enabled: bool = True
    """Whether the item can be chosen. The focus skips one that cannot."""
    action: Callable[[], object] | None = None
    """A function to call when the item is chosen, in place of closing the menu.

    If it returns a coroutine, such as another menu, this menu hides until that is over. If the
    result is a string, this menu closes and returns it.
    """

    def __post_init__(self) -> None:
        self.key = self.key or self.label

    def adjust(self, way: int) -> bool:
        """Respond to left (`way` is -1) or right (1). Return whether anything changed."""
        return False


@dataclass(eq=False)
class Fact(Item):
    """A line of a menu that cannot be chosen, such as `Fact("Score", detail="120")`."""

    enabled: bool = False
    """This is False, so the focus skips a fact."""


@dataclass(eq=False)
class ValueItem(Item):
    """The base of `Toggle`, `Slider` and `TextField`: an item that shows and sets a value."""

    target: object
    """The object that holds the value."""
    name: str
    """The name of the attribute or `Property` of `target`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        read_attribute(self.target, self.name)

    def _set(self, value: object) -> bool:
        changed = value != read_attribute(self.target, self.name)
        setattr(self.target, self.name, value)
        return changed


@dataclass(eq=False)
class Toggle(ValueItem):
    """A menu item that switches an attribute on and off: `Toggle("Shake", settings, "shake")`."""

    @property
    def on(self) -> bool:
        """Whether the attribute is true."""
        return bool(read_attribute(self.target, self.name))

    def adjust(self, way: int) -> bool:
        """Switch off for left (-1) or on for right (1). Return whether the value changed."""
        return self._set(way > 0)


@dataclass(eq=False)
class Slider(ValueItem):
    """A menu item that sets a number: `Slider("Music", app, "music_volume")`.

    Raises `GameError` unless `low` is below `high` and `steps` is at least 1.
    """

    low: float = 0
    """The value at the left end."""
    high: float = 1
    """The value at the right end."""
    steps: int = 10
    """How many presses it takes to go from one end to the other."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.low < self.high and self.steps >= 1):
            raise GameError(f"the slider {self.label!r} needs low below high, and a step or more")

    @property
    def part(self) -> float:
        """How full the slider is, from 0 to 1."""
        value: float = read_attribute(self.target, self.name)  # type: ignore[assignment]
        return min(max((value - self.low) / (self.high - self.low), 0), 1)

    def adjust(self, way: int) -> bool:
        """Move one step left (-1) or right (1). Return whether the value changed."""
        return self.slide(self.part + way / self.steps)

    def slide(self, part: float) -> bool:
        """Move to the step nearest to `part`, from 0 to 1. Return whether the value changed."""
        step = min(max(round(part * self.steps), 0), self.steps)
        value = round(self.low + (self.high - self.low) * step / self.steps, 9)
        stays_whole = isinstance(read_attribute(self.target, self.name), int) and not value % 1
        return self._set(int(value) if stays_whole else value)


@dataclass(eq=False)
class TextField(ValueItem):
    """A menu item that sets a string: `TextField("Name", profile, "name")`.

    Choosing it starts the typing. Return or a click keeps the new text, and Escape the old one.
    Raises `GameError` if the attribute is not a string, or `limit` is not from 1 to 10,000.
    """

    limit: int = 20
    """The most characters that can be typed."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_line(self.text, self.limit)

    @property
    def text(self) -> str:
        """The string that the attribute holds."""
        return read_attribute(self.target, self.name)  # type: ignore[return-value]
