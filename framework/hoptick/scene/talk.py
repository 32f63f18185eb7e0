"""The dialogue box as plain data. `rendering/talk.py` lays it out."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hoptick.errors import GameError
from hoptick.scene import colors
from hoptick.scene.colors import ColorLike
from hoptick.scene.pictures import Picture, clip, frozen
from hoptick.scene.text import Text

if TYPE_CHECKING:
    from hoptick.scene.scene import Scene

_LAYER = 1000


@dataclass(frozen=True, kw_only=True)
class TalkStyle:
    """How the box of `say` and `choose` looks and sounds.

        world.talk_style = TalkStyle(accent="gold", speed=30, sound="blip.wav")

    A bad colour, or a size or a speed that is not above 0, raises `GameError`.
    """

    background: ColorLike = "#1c2140f2"
    """The colour of the box."""
    border: ColorLike | None = "#f4f1e8"
    """The colour of the box's edge, or None for no edge."""
    color: ColorLike = "#f4f1e8"
    """The colour of the text."""
    accent: ColorLike = "#ffd24a"
    """The colour of the speaker's name and of the chosen option."""
    text_size: float = 24
    """The size of the text in px, for a view of 960 by 540. It is scaled to the real view."""
    speed: float = 45
    """How many letters are typed in a second. `math.inf` shows each page at once."""
    sound: str | None = None
    """The name of a short sound that repeats during the typing, or None."""

    def __post_init__(self) -> None:
        for color in self.background, self.border or "white", self.color, self.accent:
            colors.stored(color)
        if not (0 < self.text_size < math.inf and self.speed > 0):
            raise GameError("a TalkStyle needs a `text_size` and a `speed` above 0")


class TalkBox(Text):
    """A page of dialogue, with the speaker's name and portrait and any options."""

    __slots__ = ("chosen", "name", "options", "portrait", "style", "talked", "typed")

    def __init__(self, style: TalkStyle, name: str | None, portrait: Picture | None) -> None:
        super().__init__("", fixed=True, layer=_LAYER)
        self.style, self.name = style, name
        self.portrait = None if portrait is None else frozen(portrait)
        self.options: tuple[str, ...] = ()
        self.chosen = 0
        self.typed = 0.0
        """The part of the page that shows, from 0 to 1."""
        self.talked = 0.0
        """How many seconds into its animation the portrait is."""

    def _enter(self, scene: Scene) -> None:
        if self.portrait is not None:
            clip(self.portrait, scene._assets)
