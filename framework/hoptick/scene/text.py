"""Words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args

from hoptick.errors import GameError, unknown
from hoptick.scene.colors import Color
from hoptick.scene.visual import Options, Visual

if TYPE_CHECKING:
    from hoptick.scene.scene import Scene

Align = Literal["left", "center", "right"]


class TextOptions(Options, total=False):
    font: str | None
    align: Align
    width: float | None
    outline: Color | None


class PanelOptions(TextOptions, total=False):
    background: Color | None
    border: Color | None
    padding: float | tuple[float, float]
    radius: float
    min_size: tuple[float, float]


class Text(Visual):
    """Any object, formatted each time it is drawn, or a function that gives one."""

    __slots__ = ()

    text: object = ""
    size: float = 20
    color: Color = (255, 255, 255)
    font: str | None = None
    """A TTF or OTF file among the assets. None is the scene's font."""
    align: Align = "center"
    """How lines stand against each other. To place the whole block, use `origin`."""
    width: float | None = None
    """Lines wrap at this width, and the block is exactly this wide."""
    outline: Color | None = None

    def __init__(
        self,
        text: object,
        size: float = 20,
        color: Color = "white",
        **options: Unpack[TextOptions],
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
        if name == "font" and value is not None and self.scene is not None:
            self.scene._assets.path(value, "font")
        return super()._changing(name, value)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.text!r}>"


class Panel(Text):
    """Text on a rounded box."""

    __slots__ = ()

    background: Color | None = (32, 38, 66, 216)
    border: Color | None = None
    padding: float | tuple[float, float] = (18, 10)
    radius: float = 12
    min_size: tuple[float, float] = (0, 0)

    def __init__(
        self,
        text: object,
        size: float = 20,
        color: Color = "white",
        **options: Unpack[PanelOptions],
    ) -> None:
        super().__init__(text, size, color)
        self._set(**options)
