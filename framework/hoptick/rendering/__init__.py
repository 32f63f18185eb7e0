"""Turns the views of scenes into a list of simple commands. Nothing here needs pygame.

`Planner.plan` is the way in, `commands` is what comes out, and `images` describes the pixels that
the commands refer to. A back end implements `Backend` and `Measurer`, and knows nothing of scenes.
"""

from hoptick.rendering.commands import Backend, Frame, RendererName
from hoptick.rendering.images import Measurer
from hoptick.rendering.planner import Planner
from hoptick.rendering.viewport import Viewport, viewport

__all__ = ["Backend", "Frame", "Measurer", "Planner", "RendererName", "Viewport", "viewport"]
