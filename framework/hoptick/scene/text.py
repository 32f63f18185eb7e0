"""Text, and text on a panel."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args

from hoptick.errors import GameError, unknown
from hoptick.scene.colors import ColorLike
from hoptick.scene.pictures import Picture, clip, frozen
from hoptick.scene.visual import Visual, _Options

if TYPE_CHECKING:
    from hoptick.scene.scene import Scene

LETTER_WIDTH = 0.54
"""An average letter's width, as a fraction of the font's size."""

Align = Literal["left", "center", "right"]
Borders = float | tuple[float, float, float, float]


class _TextOptions(_Options, total=False):
    font: str | None
    align: Align
    width: float | None
    outline: ColorLike | None
    scale_x: float
    scale_y: float


class _PanelOptions(_TextOptions, total=False):
    background: ColorLike | None
    border: ColorLike | None
    padding: float | tuple[float, float]
    radius: float
    min_size: tuple[float, float]
    picture: Picture | None
    nine_slice: Borders | None
    picture_scale: float


class Text(Visual):
    """Words, which stay sharp at any size.

        world.show(Text(lambda: "♥" * hero.lives, 24, "red", fixed=True, x=60, y=24))

    Card suits, arrows, stars and a few other signs are drawn even if the font lacks them. Any
    other character that it lacks is drawn as a box, and named once in a warning.
    """

    __slots__ = ()

    text: object = ""
    """What it says: any object, or a function that returns one. It is formatted for each frame."""
    size: float = 20
    """The size of its font, in px."""
    color: ColorLike = (255, 255, 255)
    """The colour of its letters."""
    font: str | None = None
    """The name of a TTF or OTF file among the assets, or None for the game's font."""
    align: Align = "center"
    """How its lines line up: "left", "center" or "right". To place the block, use `origin`."""
    width: float | None = None
    """The width in px at which lines wrap, which is then the block's width. None never wraps."""
    outline: ColorLike | None = None
    """The colour of a rim around the letters, or None for no rim."""
    scale_x: float = 1
    """How many times wider it is drawn. A negative number mirrors it."""
    scale_y: float = 1
    """How many times taller it is drawn. A negative number turns it upside down."""

    def __init__(
        self,
        text: object,
        size: float = 20,
        color: ColorLike = "white",
        **options: Unpack[_TextOptions],
    ) -> None:
        super().__init__()
        self._set(text=text, size=size, color=color, **options)

    @property
    def words(self) -> str:
        """What it says now."""
        return format(self.text() if callable(self.text) else self.text)

    def _enter(self, scene: Scene) -> None:
        if self.font is not None:
            scene._assets.path(self.font, "font")

    def _changing(self, name: str, value: Any) -> Any:
        if name == "align" and value not in get_args(Align):
            raise unknown("alignment", value, get_args(Align))
        if name == "size" and isinstance(value, str | tuple):
            raise GameError(f"a Text's size is a number of px, not {value!r}; `color` comes third")
        if name == "color" and value is None:
            raise GameError("a Text needs a colour: to hide it, set `visible` to False")
        if name == "font" and value is not None and self.scene is not None:
            self.scene._assets.path(value, "font")
        return super()._changing(name, value)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.text!r}>"


class Panel(Text):
    """Text on a rounded box, or on a picture that is stretched as nine slices.

    world.show(Panel("Press any key", fixed=True, x=480, y=270))
    world.show(Panel("Shop", picture="frame.png", nine_slice=8, min_size=(300, 200)))
    """

    __slots__ = ()

    background: ColorLike | None = (32, 38, 66, 216)
    """The colour of the rounded box, or None for a hollow one."""
    border: ColorLike | None = None
    """The colour of the rounded box's edge, or None for no edge."""
    padding: float | tuple[float, float] = (18, 10)
    """The space in px around the text: one number, or a pair for x and y."""
    radius: float = 12
    """The radius of the rounded box's corners, in px."""
    min_size: tuple[float, float] = (0, 0)
    """The least width and height of the box, in px."""
    picture: Picture | None = None
    """A picture to draw in place of the rounded box. Its corners keep their size."""
    nine_slice: Borders | None = None
    """How many px of the picture's edge are its border: one number, or (top, right, bottom, left).

    The rest of the picture stretches. With None, the border is a third of each side.
    """
    picture_scale: float = 1
    """How many times the picture's border is enlarged, as pixel art may need."""

    def __init__(
        self,
        text: object,
        size: float = 20,
        color: ColorLike = "white",
        **options: Unpack[_PanelOptions],
    ) -> None:
        super().__init__(text, size, color)
        self._set(**options)

    def _enter(self, scene: Scene) -> None:
        super()._enter(scene)
        if self.picture is not None:
            clip(self.picture, scene._assets)

    def _changing(self, name: str, value: Any) -> Any:
        if name == "picture" and value is not None:
            value = frozen(value)
            if self.scene is not None:
                clip(value, self.scene._assets)
        elif name == "nine_slice" and value is not None:
            value = tuple(value) if isinstance(value, list) else value
            sides = value if isinstance(value, tuple) else (value,) * 4
            if len(sides) != 4 or not all(isinstance(px, int | float) and px >= 0 for px in sides):
                raise GameError(
                    f"nine_slice is a number of px, or (top, right, bottom, left), not {value!r}"
                )
        elif name == "picture_scale" and not hasattr(value, "__float__"):
            raise self._not_a_number(name, value)
        return super()._changing(name, value)
