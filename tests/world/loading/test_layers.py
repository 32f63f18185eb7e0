"""Text objects and LDtk's pictures, drawn as their editors draw them."""

import pygame
import pytest
from PIL import Image

from hoptick import Body, Entity
from hoptick.backend import render
from hoptick.backend.maps import MapPainter
from hoptick.levels import read_map

LETTERS = "abcdefghijklmnop"


def drawn(path, size, left=0, top=0, scale=1):
    surface, painter = pygame.Surface(size, pygame.SRCALPHA), MapPainter()
    for layer in read_map(path).layers:
        painter.draw(surface, layer, left, top, scale)
    return surface


@pytest.fixture
def sign(editor):
    """Draws a text object whose box is (100, 100, 200, 100)."""

    def draw(words="Hill", scale=1, thing=(), layer=(), **text):
        made = editor.thing(box=(100, 100, 200, 100), text={"text": words, **text}, **dict(thing))
        path = editor.map(editor.objects("signs", made, **dict(layer)))
        return drawn(path, (500 * scale, 400 * scale), scale=scale)

    return draw


async def test_a_text_object_shows_in_the_game(editor, load):
    def picture(words):
        thing = editor.thing(box=(0, 0, 60, 20), text={"text": words})
        return render.picture(load(editor.map(editor.objects("signs", thing))).scene)

    assert picture("Jump").get_buffer().raw != picture(" ").get_buffer().raw


@pytest.mark.parametrize(
    ("text", "side", "px"),
    [
        ({}, "left", 100),
        ({}, "top", 100),
        ({"halign": "center"}, "centerx", 200),
        ({"halign": "right"}, "right", 300),
        ({"valign": "center"}, "centery", 150),
        ({"valign": "bottom"}, "bottom", 200),
    ],
)
def test_text_is_aligned_in_its_box(sign, text, side, px):
    assert getattr(sign(**text).get_bounding_rect(), side) == pytest.approx(px, abs=5)


def test_text_has_its_size_colour_and_opacity(sign):
    small, large = (sign(pixelsize=px).get_bounding_rect() for px in (20, 60))
    assert large.height == pytest.approx(3 * small.height, abs=3)
    picture = sign(pixelsize=60, color="#80ff0000", layer={"opacity": 0.5})
    strongest = max((picture.get_at((x, large.centery)) for x in range(500)), key=lambda c: c.a)
    assert tuple(strongest) == (255, 0, 0, 64)


def test_each_style_shows_and_does_not_last(sign):
    styles = [{}, *({name: True} for name in ("bold", "italic", "underline", "strikeout")), {}]
    pictures = [sign(**style).get_buffer().raw for style in styles]
    assert len(set(pictures)) == 5
    assert pictures[0] == pictures[-1]


@pytest.mark.parametrize("words", ["over the hill " * 3, "m" * 20])
def test_text_wraps_only_if_asked_and_alike_at_any_zoom(sign, words):
    line, block = sign(words).get_bounding_rect(), sign(words, wrap=True).get_bounding_rect()
    assert block.right < 306 < line.right
    assert block.height > line.height + 10
    assert sign(words, 3, wrap=True).get_bounding_rect().height / 3 == pytest.approx(
        block.height, abs=2
    )


def test_justified_text_reaches_both_sides(sign):
    words = "a b " + "m" * 13
    picture = sign(words, wrap=True, halign="justify").subsurface(0, 100, 500, 14)
    assert picture.get_bounding_rect().right == pytest.approx(300, abs=3)


def test_text_turns_about_its_top_left_corner(sign):
    flat, turned = sign().get_bounding_rect(), sign(thing={"rotation": 90}).get_bounding_rect()
    expected = 200 - flat.bottom, flat.left, flat.height, flat.width
    assert tuple(turned) == pytest.approx(expected, abs=1)


def test_hidden_text_is_not_drawn(sign):
    assert not sign(thing={"visible": False}).get_bounding_rect()


@pytest.fixture
def project(editor):
    """Writes an LDtk level of 8 x 8 px. Each pixel of its 4 x 4 px picture stands for a letter."""
    picture = Image.new("RGB", (4, 4))
    picture.putdata([(ord(letter), 0, 0) for letter in LETTERS])
    picture.save(editor.folder / "letters.png")

    def write(layer=None, defs=(), **more):
        size = {"__cWid": 2, "__cHei": 2, "__gridSize": 4, "__tilesetDefUid": 9, "layerDefUid": 1}
        layers = [{"__identifier": "Things", **size, **layer}] if layer else []
        level = {"identifier": "A", "pxWid": 8, "pxHei": 8, "layerInstances": layers, **more}
        defs = {"tilesets": [{"uid": 9, "tileGridSize": 4, "relPath": "letters.png"}], **dict(defs)}
        return editor.write("a.ldtk", {"jsonVersion": "1.5.3", "defs": defs, "levels": [level]})

    return write


def letters(surface):
    rows = ([surface.get_at((x, y)) for x in range(surface.width)] for y in range(surface.height))
    return " ".join("".join(chr(c.r) if c.a and c.r else "." for c in row) for row in rows)


def with_entity(project, mode, size, pivot):
    (width, height), (across, down) = size, pivot
    entity = {"__identifier": "Door", "defUid": 5, "width": width, "height": height}
    entity |= {"px": [width * across, height * down], "__pivot": pivot}
    entity["__tile"] = {"tilesetUid": 9, "x": 0, "y": 0, "w": 4, "h": 4}
    kind = {"uid": 5, "tileRenderMode": mode, "nineSliceBorders": [1, 1, 2, 1]}
    return project({"__type": "Entities", "entityInstances": [entity]}, {"entities": [kind]})


MODES = [
    ("Repeat", (6, 5), (1, 1), "abcdab efghef ijklij mnopmn abcdab"),
    ("NineSlice", (6, 5), (0, 0), "abcbcd efgfgh efgfgh ijkjkl mnonop"),
    ("Cover", (8, 2), (0, 0), "aabbccdd aabbccdd"),
    ("Cover", (8, 2), (0, 1), "mmnnoopp mmnnoopp"),
    ("Cover", (8, 2), (0.5, 0.5), "eeffgghh iijjkkll"),
    ("FullSizeCropped", (2, 2), (1, 1), "kl op"),
    ("FullSizeCropped", (6, 2), (0.5, 0.5), ".efgh. .ijkl."),
    ("FullSizeUncropped", (2, 2), (0.5, 0.5), "fg jk"),
    ("FitInside", (6, 4), (1, 0), "..abcd ..efgh ..ijkl ..mnop"),
    ("Stretch", (8, 4), (0, 0), "aabbccdd eeffgghh iijjkkll mmnnoopp"),
]


@pytest.mark.parametrize(("mode", "size", "pivot", "expected"), MODES)
def test_an_entity_s_picture_follows_its_render_mode(project, mode, size, pivot, expected):
    assert letters(drawn(with_entity(project, mode, size, pivot), size)) == expected


@pytest.mark.parametrize(("mode", "size", "pivot", "expected"), MODES)
async def test_it_looks_the_same_once_it_is_spawned(project, load, mode, size, pivot, expected):
    class Door(Entity):
        body = Body(gravity=0)

    world = load(with_entity(project, mode, size, pivot), {"door": Door})
    camera, world.scene.background = world.camera, "black"
    camera.view, camera.zoom, camera.x, camera.y = size, 1, size[0] / 2, size[1] / 2
    assert letters(render.picture(world.scene)) == expected


def test_a_repeated_background_starts_from_its_pivot_and_ends_with_the_level(project):
    place = {"topLeftPx": [2, 2], "scale": [1, 1], "cropRect": [0, 0, 4, 4]}
    path = project(bgRelPath="letters.png", bgPos="Repeat", __bgPos=place)
    assert letters(drawn(path, (10, 2), -1, -1)) == ".......... .klijklij."


def test_a_covering_background_is_cropped_through_its_pixels(project):
    place = {"topLeftPx": [0, 0], "scale": [2, 2], "cropRect": [0, 1.5, 4, 1]}
    path = project(bgRelPath="letters.png", bgPos="Cover", __bgPos=place, pxHei=2)
    assert letters(drawn(path, (8, 4), 0, -1)) == "........ eeffgghh iijjkkll ........"


@pytest.mark.parametrize(
    ("settings", "box"),
    [
        ({}, (56, 56, 8, 8)),
        ({"parallaxScaling": True, "parallaxFactorY": 0}, (56, 8, 8, 8)),
        ({"parallaxScaling": False}, (56, 56, 16, 16)),
        ({"parallaxFactorX": -0.25}, (-4, 68, 20, 20)),
    ],
)
def test_a_parallax_layer_is_scaled_unless_that_is_switched_off(project, settings, box):
    """The view is centred on (24, 24), and the tile is at (4, 4). Pixels are drawn 4 times over."""
    layer = {"uid": 1, "parallaxFactorX": 0.5, "parallaxFactorY": 0.5, **settings}
    tiles = {"__type": "Tiles", "gridTiles": [{"px": [4, 4], "src": [0, 0]}]}
    picture = drawn(project(tiles, {"layers": [layer]}), (192, 192), scale=4)
    assert picture.get_bounding_rect() == picture.get_rect().clip(box)
