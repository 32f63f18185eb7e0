"""What a menu can list."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from hoptick.errors import GameError
from hoptick.scene import Visual
from hoptick.waits.overrides import read

Words = str | Callable[[], str]
"""A function is asked again whenever the menu changes."""


def said(words: Words) -> str:
    return words() if callable(words) else words


@dataclass(eq=False)
class Item:
    """Choosing it closes the menu, which gives its `key`. A plain string is one of these."""

    label: str
    _: KW_ONLY
    key: str = ""
    """By default the label."""
    detail: Words = ""
    """Shown to the right of the label, or in a grid below it."""
    hint: Words = ""
    """Shown at the foot of the menu while this item has the focus."""
    icon: str | None = None
    """The name of a small picture, such as a tick."""
    ornament: Visual | None = None
    """In a grid, it stands in the bottom-left corner of the cell."""
    enabled: bool = True
    action: Callable[[], object] | None = None
    """Called instead of closing. If it is a coroutine, such as another menu, this one hides
    until it is over. If it gives a string, this menu closes with that."""

    def __post_init__(self) -> None:
        self.key = self.key or self.label

    def adjust(self, way: int) -> bool:
        """Answer left (-1) or right (1), and say whether anything changed."""
        return False


@dataclass(eq=False)
class Fact(Item):
    """A line that is only there to be read, such as a score."""

    enabled: bool = False


@dataclass(eq=False)
class Dial(Item):
    """An item that shows and sets the attribute, or the `Property`, `name` of `target`."""

    target: object
    name: str

    def __post_init__(self) -> None:
        super().__post_init__()
        read(self.target, self.name)

    def _put(self, value: object) -> bool:
        changed = value != read(self.target, self.name)
        setattr(self.target, self.name, value)
        return changed


@dataclass(eq=False)
class Toggle(Dial):
    """`Toggle("Shake", settings, "shake")` switches an attribute on and off."""

    @property
    def on(self) -> bool:
        return bool(read(self.target, self.name))

    def adjust(self, way: int) -> bool:
        return self._put(way > 0)


@dataclass(eq=False)
class Slider(Dial):
    """`Slider("Music", app, "music_volume")` sets a number, in `steps` from `low` to `high`."""

    low: float = 0
    high: float = 1
    steps: int = 10

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.low < self.high and self.steps >= 1):
            raise GameError(f"the slider {self.label!r} needs low below high, and a step or more")

    @property
    def part(self) -> float:
        """How full it is, from 0 to 1."""
        value: float = read(self.target, self.name)  # type: ignore[assignment]
        return min(max((value - self.low) / (self.high - self.low), 0), 1)

    def adjust(self, way: int) -> bool:
        return self.slide(self.part + way / self.steps)

    def slide(self, part: float) -> bool:
        """Go to the step nearest to `part`."""
        step = min(max(round(part * self.steps), 0), self.steps)
        value = round(self.low + (self.high - self.low) * step / self.steps, 9)
        stays_whole = isinstance(read(self.target, self.name), int) and not value % 1
        return self._put(int(value) if stays_whole else value)
