"""Scenes as pictures. None of this changes a game, and only the GPU needs a display."""

import contextlib
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias, get_args

import pygame

from hoptick.backend import images
from hoptick.backend.gpu import GpuBackend
from hoptick.backend.raster import Rasterizer
from hoptick.backend.software import SoftwareBackend
from hoptick.errors import GameError, unknown
from hoptick.files import replace_file
from hoptick.rendering import Frame, Planner, RendererName, Viewport, viewport
from hoptick.rendering.commands import has_custom
from hoptick.scene import Scene

__all__ = ["Renderer", "Viewport", "filming", "picture", "save_png", "viewport"]

Moments: TypeAlias = Sequence[tuple[Scene, float]]
"""Scenes from the back to the front, each with how far it is (0 to 1) through its last tick."""


class Renderer:
    """Draws scenes, and keeps bounded caches of what they look like."""

    def __init__(self, gpu: GpuBackend | None = None) -> None:
        self._gpu = gpu
        self._rasterizer = Rasterizer() if gpu is None else gpu.rasterizer
        self._planner = Planner(self._rasterizer)
        self._software = SoftwareBackend(self._rasterizer)
        self._spare = pygame.Surface((0, 0))

    def draw(self, target: pygame.Surface, scene: Scene, between: float = 1.0) -> None:
        """Fit `scene` into `target`, as it was `between` (0 to 1) of the way through its last tick.

        This draws in software. Raises `GameError` if a picture or a font cannot be read.
        """
        self.draw_all(target, [(scene, between)])

    def draw_all(self, target: pygame.Surface, scenes: Moments, *, clear: bool = False) -> None:
        """Draw scenes one over another in software, and with `clear`, over black."""
        self._in_software(self._planner.plan(target.size, scenes, clear=clear), target)

    def draw_on_gpu(self, scenes: Moments) -> None:
        """Draw scenes over black in the window of this renderer's GPU."""
        assert self._gpu is not None
        size = self._gpu.size
        frame = self._planner.plan(size, scenes, clear=True)
        if not has_custom(frame.commands):
            self._gpu.draw(frame)
            return
        if self._spare.size != size:
            self._spare = pygame.Surface(size, 0, 32)
        self._gpu.draw_surface(self._in_software(frame, self._spare))

    def capture(self, scenes: Moments, size: tuple[int, int]) -> pygame.Surface:
        """Return a new picture of scenes over black, from the GPU if this renderer has one."""
        images.check_size(size)
        frame = self._planner.plan(size, scenes, clear=True)
        if self._gpu is None or has_custom(frame.commands):
            return self._in_software(frame, pygame.Surface(size, 0, 32))
        return self._gpu.capture(frame, size)

    def forget(self, *, files: bool = True) -> None:
        """Drop every cache. With `files`, changed pictures and fonts are read again too."""
        self._planner.forget()
        self._rasterizer.forget(files=files)
        self._software.forget()
        if self._gpu is not None:
            self._gpu.forget()

    def _in_software(self, frame: Frame, target: pygame.Surface) -> pygame.Surface:
        self._software.target = target
        self._software.draw(frame)
        return target


@contextlib.contextmanager
def filming(
    renderer: RendererName = "software",
) -> Iterator[Callable[[Moments, tuple[int, int]], pygame.Surface]]:
    """Give a function that takes pictures with no visible window, as `Renderer.capture` does.

    Raises `GameError` if the GPU is asked for and there is none.
    """
    if renderer not in get_args(RendererName):
        raise unknown("renderer", renderer, get_args(RendererName))
    if renderer == "software":
        yield Renderer().capture
        return
    with contextlib.ExitStack() as stack:
        try:
            if not pygame.display.get_init():
                pygame.display.init()
                stack.callback(pygame.display.quit)
            window = pygame.Window(size=(64, 64), hidden=True)
        except pygame.error as error:
            raise GameError(f"cannot draw on the GPU: {error}") from None
        stack.callback(window.destroy)
        yield Renderer(stack.enter_context(contextlib.closing(GpuBackend(window)))).capture


def picture(
    scenes: Scene | Iterable[Scene],
    size: tuple[int, int] | None = None,
    renderer: RendererName = "software",
) -> pygame.Surface:
    """Return scenes drawn one over another, by default at the size of the first one's view."""
    scenes = [scenes] if isinstance(scenes, Scene) else list(scenes)
    if size is None:
        width, height = scenes[0].camera.view
        size = round(width), round(height)
    with filming(renderer) as capture:
        return capture([(scene, 1.0) for scene in scenes], size)


def save_png(surface: pygame.Surface, path: str | Path) -> None:
    """Write a surface to a PNG file. Raises `GameError` if the file cannot be written."""
    data = io.BytesIO()
    pygame.image.save(surface, data, "picture.png")
    replace_file(Path(path), data.getvalue())
