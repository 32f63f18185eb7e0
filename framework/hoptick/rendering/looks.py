"""Works out the look of each kind of visual, and keeps it for as long as it holds."""

import math
from collections.abc import Hashable

from hoptick.levels import Flip
from hoptick.rendering import repeats
from hoptick.rendering.commands import Custom
from hoptick.rendering.images import Size, Stamp
from hoptick.rendering.lighting import light_look
from hoptick.rendering.look import HIDDEN, Look, box_about, flip_of
from hoptick.rendering.page import Page
from hoptick.rendering.shapes import MOVING_HAIRLINE, Pair, is_moving_hairline, shape_look
from hoptick.rendering.stamps import paint_of
from hoptick.rendering.talk import talk_look
from hoptick.rendering.text import text_look
from hoptick.rendering.tilemap import ShownLayer
from hoptick.scene import (
    Anchor,
    Canvas,
    Circle,
    Group,
    Light,
    Line,
    Rectangle,
    Shape,
    Sprite,
    Text,
    Visual,
)
from hoptick.scene.talk import TalkBox
from hoptick.scene.visual import NOWHERE, MapLayer

_SPARE_LOOKS = 2048
_MAX_REDRAWN_PIXELS = 2**15  # a larger picture is not drawn afresh for each frame of a scaling


class Looks:
    """The looks of the visuals on one page of one view, at the scale that it last had."""

    def __init__(self) -> None:
        self.known: dict[Hashable, Look] = {}
        """By a visual's revision. Where its anchor's size matters, also by that with the size."""
        self._expiring: dict[float, list[Hashable]] = {}  # by the tick of their next frame
        self._conditions: object = None
        self._tick = 0

    def begin(self, page: Page) -> None:
        """Drop the looks that do not hold for this page."""
        scene = page.scene
        tick = scene._scheduler.tick
        conditions = page.scale, page.zooming, scene.pixel_art, page.fixed and page.size
        crowded = len(self.known) > 4 * len(scene._places) + _SPARE_LOOKS
        if conditions != self._conditions or tick < self._tick or crowded:
            self.known.clear()
            self._expiring.clear()
        self._conditions, self._tick = conditions, tick
        for due in [due for due in self._expiring if due <= tick]:
            for key in self._expiring.pop(due):
                self.known.pop(key, None)

    def make(self, page: Page, visual: Visual, anchor: Anchor) -> Look:
        """Work out a look that is not known, and keep it if it will hold for the next frame."""
        if not visual.visible or not visual.alpha > 0:
            self.known[visual._revision] = HIDDEN
            return HIDDEN
        if isinstance(visual, Line) and is_moving_hairline(page, visual):
            return MOVING_HAIRLINE
        room, (across, down) = (anchor.width, anchor.height), visual.origin
        shift = (across - 0.5) * room[0] * page.scale, (down - 0.5) * room[1] * page.scale
        is_open = isinstance(visual, Rectangle) and None in (visual.width, visual.height)
        used_room = room if across != 0.5 or down != 0.5 or is_open else None
        lasts, due = visual not in page.was_scales, math.inf
        if isinstance(visual, Sprite) and (visual.repeat or visual.repeat_x):
            look = Look(shift=shift, write=repeats.write, reach=math.inf)
        elif isinstance(visual, Sprite):
            look, due = self._sprite(page, visual, shift, used_room), visual._next_frame_tick()
        elif isinstance(visual, Rectangle | Circle):
            look = self._plain_shape(page, visual, anchor, shift, used_room)
        elif isinstance(visual, Shape):
            look = shape_look(page, visual, anchor, shift, page.scales_of(visual))
        elif isinstance(visual, TalkBox):
            look, lasts = talk_look(page, visual), False
        elif isinstance(visual, Text):
            look, lasts = text_look(page, visual, shift), lasts and isinstance(visual.text, str)
        elif isinstance(visual, Group):  # `place` goes on to its children
            look = Look(shift=shift, reach=math.inf)
        elif isinstance(visual, Light):
            look = light_look(page, visual, shift)
        elif isinstance(visual, MapLayer):
            look = Look(shift=shift, write=_write_layer, reach=math.inf)
        elif isinstance(visual, Canvas):
            look = Look(write=_write_canvas, reach=math.inf)
        else:
            look = HIDDEN
        if lasts:
            self._keep(look, visual._revision, used_room, due)
        return look

    def _keep(self, look: Look, revision: Hashable, room: Pair | None, due: float) -> None:
        keys = [revision]
        if room is not None and look is HIDDEN:  # which is shared, and so cannot name a room
            keys = [(revision, *room)]
        elif room is not None:
            look.uses_room, (look.room_x, look.room_y) = True, room
            keys.append((revision, *room))
        for key in keys:
            self.known[key] = look
        if due < math.inf:
            self._expiring.setdefault(due, []).extend(keys)

    def _plain_shape(
        self, page: Page, shape: Rectangle | Circle, anchor: Anchor, shift: Pair, room: Pair | None
    ) -> Look:
        """Shapes that look alike share one look, however each was made."""
        own, scales = shape._settings, page.scales_of(shape)
        size = (own.width, own.height) if isinstance(shape, Rectangle) else None
        is_veil = own.fixed and anchor is NOWHERE
        paints = own.color, own.outline, own.outline_width, paint_of(shape)
        key = size, own.radius, paints, *own.origin, scales, room, is_veil
        if (look := self.known.get(key)) is None:
            look = self.known[key] = shape_look(page, shape, anchor, shift, scales)
        return look

    def _sprite(self, page: Page, sprite: Sprite, shift: Pair, room: Pair | None) -> Look:
        stamps, cel = page.stamps, sprite._clip.cels[sprite.frame]
        scale_x, scale_y = page.scales_of(sprite)
        scale_x, scale_y = (
            -scale_x if sprite.flip_x else scale_x,
            -scale_y if sprite.flip_y else scale_y,
        )
        size, origin = sprite.size and tuple(sprite.size), tuple(sprite.origin)
        paint, scaling = paint_of(sprite, sprite.tint), sprite in page.was_scales
        # Sprites that look alike share one look, which then stays in the processor's cache.
        key = cel, size, origin, scale_x, scale_y, room, paint, scaling
        if (look := self.known.get(key)) is not None:
            return look
        width, height = size or stamps.cel_size(cel)
        width, height = width * abs(scale_x) * page.scale, height * abs(scale_y) * page.scale
        if not (0 < width < math.inf and 0 < height < math.inf):
            return HIDDEN
        fleeting = page.zooming or (scaling and width * height > _MAX_REDRAWN_PIXELS)
        smooth = not page.scene.pixel_art

        def make(size: Size, flip: Flip, turning: bool) -> Stamp | None:
            return stamps.of_cel(cel, size, flip, paint, smooth and turning, fleeting)

        flip = flip_of(scale_x, scale_y)
        box = box_about(sprite.origin, width, height, flip)
        look = self.known[key] = Look(box, shift, make, flip ^ cel.flip)
        return look


def _write_layer(page: Page, visual: MapLayer, x: float, y: float, _angle: float) -> None:
    page.add_layer(ShownLayer(visual.source, -math.floor(x), -math.floor(y), paint_of(visual)))


def _write_canvas(page: Page, canvas: Canvas, *_place: float) -> None:
    page.add(Custom(canvas.draw, page.viewport))
