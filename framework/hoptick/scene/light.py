"""Lights, which brighten a scene whose ambient light is dim."""

from typing import Any, Unpack

from hoptick.errors import GameError
from hoptick.scene.colors import ColorLike
from hoptick.scene.visual import Visual, _Options


class Light(Visual):
    """A round pool of light that fades out towards its edge.

        class Hero(Player):
            torch = Light(200, "orange", shadows=True)

        world.scene.ambient = "#202038"

    A light shows only where `scene.ambient` is darker than white, because it brings back the
    colours that the dark has dimmed. Lights add up, and `alpha` dims one. Its `layer`, `blend` and
    `angle` make no difference. Raises `GameError` if it is made `fixed`.
    """

    __slots__ = ()

    radius: float = 0
    """How far it reaches, in px."""
    color: ColorLike = (255, 255, 255)
    """Its colour at the centre. White shows things in their own colours."""
    shadows: bool = False
    """Whether solid terrain casts shadows. Bodies and one-way platforms cast none."""

    def __init__(
        self,
        radius: float,
        color: ColorLike = "white",
        *,
        shadows: bool = False,
        **options: Unpack[_Options],
    ) -> None:
        super().__init__()
        self._set(radius=radius, color=color, shadows=shadows, **options)

    def _changing(self, name: str, value: Any) -> Any:
        if name == "fixed" and value:
            raise GameError(
                "a Light shines on the world, so it cannot be fixed: move it to `world.pointer` "
                "or to the camera on each tick"
            )
        if name == "radius" and value is None:
            raise self._not_a_number(name, value)
        if name == "color" and value is None:
            raise GameError("a Light needs a colour: to put it out, set `visible` to False")
        return super()._changing(name, value)
