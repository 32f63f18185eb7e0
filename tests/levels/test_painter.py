import gc
import weakref

import pytest

from hoptick.backend.map_picture import picture_box, render_map
from hoptick.backend.maps import MapPainter, pygame
from hoptick.errors import GameError
from hoptick.levels import Grid, Tile, TileArt, TileLayer

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)
FRAMES = '<frame tileid="0" duration="100"/><frame tileid="2" duration="200"/>'
ANIMATED = f'<tile id="1"><animation>{FRAMES}</animation></tile>'


def drawn(layer, *view, size=(8, 8), painter=None):
    target = pygame.Surface(size, 0, 32)
    (painter or MapPainter()).draw(target, layer, *(view or (0, 0)))
    return target


def where(picture, color):
    width, height = picture.size
    return {
        (x, y) for x in range(width) for y in range(height) if picture.get_at((x, y))[:3] == color
    }


def block(left, top, width, height):
    return {(left + x, top + y) for x in range(width) for y in range(height)}


def test_collision_matches_the_picture_in_all_eight_flips(folder):
    boxes = '<object width="8" height="2"/><object y="2" width="4" height="4"/>'
    sheet = folder.sheet(f'<tile id="0"><objectgroup>{boxes}</objectgroup></tile>')
    seen = set()
    for flip in range(8):
        (layer,) = folder.read(folder.layer(1 | flip << 29), tileset=sheet).layers
        solid = set()
        for polygon in layer.grid.get(0, 0)[0].polygons(8):
            xs, ys = ([int(n) for n in axis] for axis in zip(*polygon, strict=True))
            solid |= block(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
        assert where(drawn(layer), RED) == solid
        seen.add(frozenset(solid))
    assert len(seen) == 8


@pytest.mark.parametrize(("seconds", "frame"), [(0, 1), (0.099, 1), (0.1, 3), (0.299, 3), (0.3, 1)])
def test_every_frame_of_a_flipped_animation_is_flipped(folder, seconds, frame):
    (moving,) = folder.read(folder.layer(2 | 1 << 31), tileset=folder.sheet(ANIMATED)).layers
    (still,) = folder.read(folder.layer(frame)).layers
    mirrored = pygame.transform.flip(drawn(still), True, False)
    shown = drawn(moving, 0, 0, 1, seconds)
    assert pygame.image.tobytes(shown, "RGB") == pygame.image.tobytes(mirrored, "RGB")


def test_a_turned_tile_object_is_drawn_over_its_bounds(folder):
    thing = '<object gid="3" x="64" y="64" width="32" height="32" rotation="90"/>'
    (layer,) = folder.read(f"<objectgroup>{thing}</objectgroup>").layers
    assert where(drawn(layer, size=(100, 100)), BLUE) == block(64, 64, 32, 16)


def test_chunks_at_negative_positions_are_drawn_in_place(folder):
    chunk = '<chunk x="{}" y="-1" width="2" height="1">0,2</chunk>'.format
    level = folder.read(folder.layer(chunk(-18)), attributes='infinite="1"')
    assert picture_box(level) == (-256, -128, 128, 128)
    assert where(render_map(level, tiles_only=True), GREEN) == block(120, 120, 8, 8)
    far = folder.read(folder.layer(chunk(-18) + chunk(10**7)), attributes='infinite="1"')
    assert [cell[:2] for cell in far.layers[0].grid.cells()] == [(-17, -1), (10**7 + 1, -1)]
    assert where(drawn(far.layers[0], 8 * 10**7 + 8, -8), GREEN) == block(0, 0, 8, 8)
    with pytest.raises(GameError, match=r"map\.tmx: a picture of .* is past the limit"):
        render_map(far)


@pytest.mark.parametrize("scale", [0.37, 1, 1.5, 2.71, 7])
def test_tiles_leave_no_seams_and_end_where_sprites_would(folder, scale):
    (layer,) = folder.read(folder.layer(",".join("2" * 1600)), (40, 40)).layers
    painter = MapPainter()
    drawn(layer, 0, 0, 9, painter=painter)
    edge = round(320 * scale) - round(13.3 * scale)
    for _zooming_then_baked in range(2):
        picture = drawn(layer, 13.3, 13.3, scale, size=(edge + 3, 100), painter=painter)
        green = pygame.mask.from_threshold(picture, GREEN, (1, 1, 1, 255))
        assert (green.count(), green.get_bounding_rects()) == (edge * 100, [(0, 0, edge, 100)])


def test_parallax_is_measured_from_the_centre_of_the_view(folder):
    (layer,) = folder.read(
        folder.layer(2, 'parallaxx="0.5"'), attributes='parallaxoriginx="4"'
    ).layers
    assert where(drawn(layer, -16, 0, size=(40, 8)), GREEN) == block(16, 0, 8, 8)
    assert where(drawn(layer, -6, 0, size=(40, 8)), GREEN) == block(11, 0, 8, 8)
    flat = MapPainter(parallax=False)
    assert where(drawn(layer, -6, 0, size=(40, 8), painter=flat), GREEN) == block(6, 0, 8, 8)


@pytest.mark.parametrize(("order", "color"), [("right-down", GREEN), ("left-down", BLUE)])
def test_draw_order_decides_between_overlapping_tiles_even_animated(folder, order, color):
    shifted = folder.sheet('<tileoffset x="8" y="0"/>' + ANIMATED, 'firstgid="4"')
    level = folder.read(
        folder.layer("5,2"), (2, 1), f'renderorder="{order}"', folder.sheet() + shifted
    )
    assert drawn(level.layers[0], 8, 0, 1, 0.15).get_at((0, 0))[:3] == color


def test_a_picture_repeats_along_its_axis_only(folder):
    body = '<imagelayer repeatx="1" offsety="1"><image source="sheet.png"/></imagelayer>'
    picture = drawn(folder.read(body).layers[0], -48, 0, 2, size=(96, 30))
    assert where(picture, GREEN) == block(16, 2, 16, 16) | block(64, 2, 16, 16)


def test_an_svg_tile_stays_sharp_when_enlarged(folder):
    shape = '<rect x="4" width="1.5" height="4" fill="red"/>'
    path = folder.write("a.svg", f'<svg width="8" height="4">{shape}</svg>')
    grid = Grid.of({(0, 0): (Tile(TileArt(path, (4, 0, 4, 4), 4, 4)),)})
    picture = drawn(TileLayer(grid=grid, cell_width=4, cell_height=4), 0, 0, 10, size=(40, 40))
    assert (where(picture, RED), where(picture, BLACK)) == (
        block(0, 0, 15, 40),
        block(15, 0, 25, 40),
    )


@pytest.mark.parametrize("alpha", [0, pygame.SRCALPHA])
@pytest.mark.parametrize("ground", ["2,2,2,2", "2,2,0,0", "2,0,2,2", "5,2,2,2"])
def test_layers_drawn_as_one_look_as_they_do_one_by_one(folder, ground, alpha):
    sheets = folder.sheet() + folder.sheet(ANIMATED, 'firstgid="4"')
    bodies = [
        folder.layer(ground),
        folder.layer("1,3,0,1", 'opacity="0.5"'),
        folder.layer("0,5,3,0"),
        folder.layer("3,1,0,0"),
        folder.layer("0,0,1,0", 'parallaxx="0.5"'),
    ]
    layers = [folder.read(body, (4, 1), tileset=sheets).layers[0] for body in bodies]
    together, singly = (pygame.Surface((40, 8), alpha, 32) for _ in range(2))
    MapPainter().draw(together, layers[0], -3, 0, 1, 0.15, above=layers[1:])
    for layer in layers:
        MapPainter().draw(singly, layer, -3, 0, 1, 0.15)
    ours, theirs = (list(pygame.image.tobytes(each, "RGB")) for each in (together, singly))
    assert ours == pytest.approx(theirs, abs=1)  # the blitters round differently


def test_a_painter_does_not_keep_a_layer_alive(folder):
    painter = MapPainter()
    (layer,) = folder.read(folder.layer(2)).layers
    drawn(layer, painter=painter)
    alive = weakref.ref(layer)
    del layer
    gc.collect()
    assert alive() is None


def test_a_picture_that_cannot_be_read_is_named(folder):
    folder.write("sheet.png", "not a picture")
    with pytest.raises(GameError, match=r"sheet\.png: cannot read this picture"):
        render_map(folder.read(folder.layer(1)))


def test_translucent_layers_mix_truly_on_transparency(folder):
    level = folder.read(folder.layer(2, 'opacity="0.5"') + folder.layer(3, 'opacity="0.5"'))
    mixed = render_map(level, tiles_only=True).get_at((0, 0))
    assert tuple(mixed) == pytest.approx((0, 85, 170, 191), abs=1)


def test_a_tile_stretched_past_the_limit_is_refused(folder):
    thing = '<objectgroup><object gid="1" y="8" width="100000"/></objectgroup>'
    with pytest.raises(GameError, match=r"map\.tmx: cannot stretch"):
        render_map(folder.read(thing))
