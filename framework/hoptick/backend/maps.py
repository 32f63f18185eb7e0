"""Drawing the layers of a map on a surface, with no scene."""

from collections.abc import Sequence

import pygame

from hoptick.backend.raster import Rasterizer
from hoptick.backend.software import SoftwareBackend
from hoptick.levels import Layer
from hoptick.rendering import Frame
from hoptick.rendering.stamps import Stamps
from hoptick.rendering.tilemap import ShownLayer, TileMaps


class MapPainter:
    """Draws tile layers, image layers and tile objects as a game does."""

    def __init__(self, *, parallax: bool = True) -> None:
        rasterizer = Rasterizer()
        self._maps = TileMaps(Stamps(rasterizer), parallax=parallax)
        self._backend = SoftwareBackend(rasterizer)

    def draw(
        self,
        target: pygame.Surface,
        layer: Layer,
        left: float,
        top: float,
        scale: float = 1.0,
        seconds: float = 0.0,
        *,
        above: Sequence[Layer] = (),
    ) -> None:
        """Draw `layer` and those `above` it, with the world's (left, top) at the target's corner.

        A hidden layer and a `ValueLayer` draw nothing.
        """
        corner = round(left * scale), round(top * scale)
        shown = [ShownLayer(each, *corner) for each in (layer, *above)]
        self._backend.target = target
        for commands, _ in self._maps.draw(shown, target.size, scale, seconds):
            self._backend.draw(Frame(commands, opaque=False))
