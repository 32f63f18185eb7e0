"""The commands of one view, as they are being written."""

from typing import Any

from hoptick.rendering.commands import Command, Lines, Pictures, has_custom
from hoptick.rendering.stamps import Stamps
from hoptick.rendering.tilemap import ShownLayer, TileMaps
from hoptick.rendering.viewport import Viewport
from hoptick.scene import Scene, Visual


class Page:
    """One view's world, or its fixed visuals, in one frame: what is known, and what is written.

    Positions on a page are target px from its top-left corner.
    """

    def __init__(
        self,
        scene: Scene,
        viewport: Viewport,
        between: float,
        stamps: Stamps,
        *,
        fixed: bool,
        zooming: bool,
    ) -> None:
        self.scene, self.viewport, self.stamps = scene, viewport, stamps
        self.size = viewport.rect[2:]
        self.fixed = fixed
        self.scale = float(viewport.view_scale if fixed else viewport.scale)
        self.zooming = zooming
        """Whether this scale is likely to be seen for one frame only."""
        self.back = 1.0 - between
        """How much of a tick before the last one the frame shows."""
        self.seconds = max(scene._scheduler.tick - self.back, 0) / scene._scheduler.rate
        self.pictures: list[Any] = []
        """The batch of `Pictures` that is being written. It is always this same list."""
        self.looks: dict[Any, Any] = {}
        """The looks that are known to hold for it, once `Looks.begin` has been called."""
        self.lights: list[Command] | None = None
        """The commands of its light map, if it has one."""
        self.was_scales: dict[Visual, tuple[float, float]] = (
            dict(scene._was_scales) if scene._remembers else {}
        )
        """The scales that visuals had before the last tick, for those that it scaled."""
        self._lines: list[Any] | None = None  # the items of the last command, if that is `Lines`
        self._written: list[Command | list[ShownLayer]] = []

    def scales_of(self, visual: Any) -> tuple[float, float]:
        """Return a visual's scales at the moment shown. A change of sign is a flip, and a jump."""
        x, y = visual._settings.scale_x, visual._settings.scale_y
        if (was := self.was_scales.get(visual)) is None:
            return x, y
        return (
            x if x * was[0] < 0 else x - (x - was[0]) * self.back,
            y if y * was[1] < 0 else y - (y - was[1]) * self.back,
        )

    def add(self, command: Command) -> None:
        self._end_batch()
        self._written.append(command)

    def add_line(self, line: Any) -> None:
        """Add one item of `Lines`, to the batch before it if there is one."""
        if self.pictures or self._lines is None:
            lines = Lines([line])
            self.add(lines)
            self._lines = lines.items
        else:
            self._lines.append(line)

    def add_layer(self, layer: ShownLayer) -> None:
        """Add a layer of a map. Layers in a row wait for each other, to be drawn as one."""
        self._end_batch()
        if self._written and isinstance(last := self._written[-1], list):
            last.append(layer)
        else:
            self._written.append([layer])

    def finish(self, maps: TileMaps, stretch: float = 1.0) -> list[Command]:
        """Return the commands, without those that a map is sure to paint over."""
        self._end_batch()
        commands: list[Command] = []
        for each in self._written:
            if not isinstance(each, list):
                commands.append(each)
                continue
            for drawn, covers in maps.draw(each, self.size, self.scale, self.seconds, stretch):
                if covers and not has_custom(commands):
                    commands.clear()
                commands += drawn
        return commands

    def _end_batch(self) -> None:
        self._lines = None
        if self.pictures:
            self._written.append(Pictures(self.pictures.copy()))
            self.pictures.clear()
