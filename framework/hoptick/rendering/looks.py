"""Works out the look of each kind of visual, and keeps it for as long as it holds."""

import math
from collections.abc import Hashable

from hoptick.levels import Flip
from hoptick.rendering import repeats
from hoptick.rendering.commands import Custom
from hoptick.rendering.images import Size, Stamp
from hoptick.rendering.lighting import light_look
from hoptick.rendering.lines import MOVING_HAIRLINE, is_moving_hairline
from hoptick.rendering.look import HIDDEN, Look, box_about, flip_of
from hoptick.rendering.page import Page
from hoptick.rendering.shapes import Pair, shape_look
from hoptick.rendering.stamps import paint_of
from hoptick.rendering.talk import talk_look
from hoptick.rendering.text import Block, style_of, text_look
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
        self.reaches: dict[Hashable, float] = {}
        """In mid-zoom, how many px of the world each revision reached when it last had a look."""
        self.specks: dict[Hashable, Stamp | None] = {}
        """The stamps of particles."""
        self._blocks: dict[Hashable, Block] = {}  # of text, whatever their paint
        self._expiring: dict[float, list[Hashable]] = {}  # by the tick of their next frame
        self._conditions: object = None
        self._scale = 1.0
        self._tick = 0

    def begin(self, page: Page) -> None:
        """Drop the looks that do not hold for this page."""
        scene, page.looks = page.scene, self.known
        tick = scene._scheduler.tick
        conditions = page.scale, page.zooming, scene.pixel_art, page.fixed and page.size
        crowded = len(self.known) > 4 * len(scene._places) + _SPARE_LOOKS
        if crowded or not page.zooming or len(self.reaches) > len(scene._places) + _SPARE_LOOKS:
            self.reaches.clear()
        else:
            looks = self.known.items()
            self.reaches |= {
                key: look.reach / self._scale
                for key, look in looks
                if type(key) is object and look.stamp is not None and not look.uses_room
            }
        if conditions != self._conditions or tick < self._tick or crowded:
            self.known.clear()
            self.specks.clear()
            self._blocks.clear()
            self._expiring.clear()
        self._conditions, self._tick, self._scale = conditions, tick, page.scale
        for due in [due for due in self._expiring if due <= tick]:
            for key in self._expiring.pop(due):
                self.known.pop(key, None)

    def make(self, page: Page, visual: Visual, anchor: Anchor) -> Look:
        """Work out a look that is not known, and keep it if it will hold for the next frame."""
        own = visual._settings
        if not own.visible or not own.alpha > 0:
            self.known[visual._revision] = HIDDEN
            return HIDDEN
        if isinstance(visual, Line) and is_moving_hairline(page, visual):
            return MOVING_HAIRLINE
        (across, down), shift, room = own.origin, (0.0, 0.0), None
        is_open = isinstance(visual, Rectangle) and (own.width is None or own.height is None)
        if across != 0.5 or down != 0.5 or is_open:
            room = anchor.width, anchor.height
            shift = (across - 0.5) * room[0] * page.scale, (down - 0.5) * room[1] * page.scale
        lasts, due = visual not in page.was_scales, math.inf
        if isinstance(visual, Sprite) and (own.repeat or own.repeat_x):
            look = Look(shift=shift, write=repeats.write, reach=math.inf)
        elif isinstance(visual, Sprite):
            look = self._sprite(page, visual, shift, room)
            if lasts and len(visual._clip.cels) > 1:
                due = visual._next_frame_tick()
        elif isinstance(visual, (Rectangle, Circle)):
            look = self._plain_shape(page, visual, anchor, shift, room)
        elif isinstance(visual, Shape):
            look = shape_look(page, visual, anchor, shift, page.scales_of(visual))
        elif isinstance(visual, TalkBox):
            look, lasts = talk_look(page, visual), False
        elif isinstance(visual, Text):
            look, lasts = self._text(page, visual, shift, room), lasts and isinstance(own.text, str)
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
            self._keep(look, visual._revision, room, due)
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

    def _text(self, page: Page, text: Text, shift: Pair, room: Pair | None) -> Look:
        """Texts that look alike share one look, so that of a live value is seldom laid out."""
        style, scales = style_of(text), page.scales_of(text)
        key = style, paint_of(text), *text._settings.origin, scales, room, text in page.was_scales
        if (look := self.known.get(key)) is None:
            look = self.known[key] = text_look(page, text, style, shift, self._blocks)
        return look

    def _sprite(self, page: Page, sprite: Sprite, shift: Pair, room: Pair | None) -> Look:
        stamps, own, cels = page.stamps, sprite._settings, sprite._clip.cels
        cel = cels[sprite.frame if len(cels) > 1 else 0]
        scale_x, scale_y = page.scales_of(sprite)
        scale_x, scale_y = -scale_x if own.flip_x else scale_x, -scale_y if own.flip_y else scale_y
        size, origin = own.size and tuple(own.size), tuple(own.origin)
        paint, scaling = paint_of(sprite, own.tint), sprite in page.was_scales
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
        box = box_about(origin, width, height, flip)
        look = self.known[key] = Look(box, shift, make, flip ^ cel.flip if cel.flip else flip)
        return look


def _write_layer(page: Page, visual: MapLayer, x: float, y: float, _angle: float) -> None:
    page.add_layer(ShownLayer(visual.source, -math.floor(x), -math.floor(y), paint_of(visual)))


def _write_canvas(page: Page, canvas: Canvas, *_place: float) -> None:
    page.add(Custom(canvas.draw, page.viewport))
