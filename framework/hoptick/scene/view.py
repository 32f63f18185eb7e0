"""A part of the screen that shows a scene through a camera."""

from __future__ import annotations

import math
import sys
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from hoptick.errors import GameError
from hoptick.scheduler.guards import check_used

if TYPE_CHECKING:
    from hoptick.scene.camera import Camera
    from hoptick.scene.scene import Scene
    from hoptick.scene.visual import Visual

T = TypeVar("T")
V = TypeVar("V", bound="Visual")
Rect = tuple[float, float, float, float]
"""Left, top, width and height."""


class Followed(Protocol):
    """Anything with a place in the world, such as an entity."""

    @property
    def x(self) -> float:
        """Its x in the world, in px."""

    @property
    def y(self) -> float:
        """Its y in the world, in px."""


class WithBlock(Generic[T]):
    """A context manager that reports a mistake if it is dropped without a `with`."""

    def __init__(self, manager: AbstractContextManager[T], name: str) -> None:
        self._manager, self._name, self._was_used = manager, name, False

    def __enter__(self) -> T:
        self._was_used = True
        return self._manager.__enter__()

    def __exit__(self, *exception: Any) -> None:
        self._manager.__exit__(*exception)

    def __del__(self) -> None:
        if not self._was_used:
            check_used(
                sys._getframe().f_back, f"`{self._name}` lasts for a block: put `with` before it"
            )


class View:
    """A scene, a camera, and the rectangle of the screen that they fill.

    The screen is as large as `world.camera.view`, whatever the size of the window.

        with world.open_view((760, 10, 190, 110), follow=hero, zoom=0.1) as minimap:
            minimap.show(Text("Map", fixed=True, x=95, y=12))
            await controls["map"].release()
    """

    __slots__ = ("__weakref__", "_corner", "_follow", "_pointer", "camera", "scene", "visible")

    def __init__(self, scene: Scene, camera: Camera) -> None:
        self.scene = scene
        """The scene that it shows."""
        self.camera = camera
        """The camera that it looks through."""
        self._follow: Followed | None = None
        self.visible = True
        """Whether it shows the world. The main view's fixed visuals are drawn in any case."""
        self._corner: tuple[float, float] = (0, 0)
        self._pointer = (0.0, 0.0)  # only the main view keeps it, in px of the screen

    @property
    def follow(self) -> Followed | None:
        """What its camera follows, if anything. In the main view it replaces the hero."""
        return self._follow

    @follow.setter
    def follow(self, target: Followed | None) -> None:
        has_place = hasattr(target, "x") and hasattr(target, "y") and not isinstance(target, type)
        if not (target is None or has_place):
            raise GameError(f"a view cannot follow {target!r}: give an entity")
        self._follow = target

    @property
    def rect(self) -> Rect:
        """Its left, top, width and height in px of the screen. The size is `camera.view`."""
        return (*self._corner, *self.camera.view)

    @rect.setter
    def rect(self, rect: Rect) -> None:
        try:
            left, top, width, height = rect
            usable = all(map(math.isfinite, rect)) and width > 0 and height > 0
        except (TypeError, ValueError):
            usable = False
        if not usable:
            raise GameError(
                f"a view needs (left, top, width, height), with a size above 0, not {rect!r}"
            )
        if self.camera is self.scene.camera and (left or top):
            raise GameError(
                "the main view is the whole screen: open another with `world.open_view`"
            )
        self._corner, self.camera.view = (left, top), (width, height)

    @property
    def pointer(self) -> tuple[float, float]:
        """The point of the world that the mouse is on, as this view sees it."""
        (x, y), (left, top) = self.scene._views[0]._pointer, self._corner
        return self.camera.to_world(x - left, y - top)

    @property
    def has_pointer(self) -> bool:
        """Whether the mouse is over this view, and over no view that is in front of it."""
        return self.scene._view_at_pointer() is self

    def show(self, visual: V) -> V:
        """Draw `visual` in this view alone, until the view ends.

        With `fixed=True` it is placed in px from the view's top-left corner.
        """
        self.scene.show(visual).view = self
        return visual

    def _aim(self, hero: Followed | None = None) -> None:
        self.camera._follow(hero if self._follow is None else self._follow)

    def __repr__(self) -> str:
        return f"<View {self.rect}>"
