"""Flips, seams, blends and the frames between two ticks."""

import copy
import gc
import math
import subprocess
import sys
import weakref
from types import SimpleNamespace

import pygame
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hoptick import Circle, Line, Polygon, Rectangle, Sprite, Text
from hoptick.backend import render
from hoptick.caching import ByteCache
from hoptick.errors import GameError
from hoptick.levels import Grid, Tile, TileArt, TileLayer, read_map
from hoptick.rendering.geometry import triangulate
from hoptick.scene import Assets, Scene

RED, BLUE, WHITE, BLACK = (255, 0, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
quick = settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def hide_all(scene):
    for visual in list(scene.visuals):
        scene.hide(visual)


@pytest.mark.parametrize(
    ("visual", "box"),
    [
        (Sprite("red.png", flip_x=True), (40, 30, 50, 40)),
        (Sprite("red.png", scale_y=-2), (50, 10, 60, 30)),
        (Sprite("red.png", flip_x=True, scale_x=-1), (50, 30, 60, 40)),
        (Sprite("red.png", flip_y=True, angle=90), (50, 30, 60, 40)),
        (Sprite("red.png", (30, 10), repeat=True, flip_x=True), (20, 30, 50, 40)),
        (Rectangle(10, 10, RED, scale_x=-1), (40, 30, 50, 40)),
    ],
)
def test_everything_flips_about_its_origin(scene, shot, visual, box):
    visual = scene.show(copy.copy(visual))
    visual.x, visual.y, visual.origin = 50, 30, (0, 0)
    assert shot().where() == box


@pytest.mark.parametrize("flips", [{}, {"flip_x": True}, {"flip_y": True}], ids=str)
@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_right_angle_is_the_upright_picture_turned(scene, shot, flips, quarters):
    sprite = scene.show(Sprite("flag.png", x=50, y=30, origin=(0.2, 0), **flips))
    upright = shot().image.crop((20, 0, 80, 60))
    sprite.angle = 90 * quarters
    assert shot().image.crop((20, 0, 80, 60)) == upright.rotate(-90 * quarters)


@quick
@given(
    st.integers(61, 400),
    st.floats(0, 9),
    st.sampled_from([0, 90, 180]),
    st.sampled_from([(0, 0), (0.5, 0.5), (0.3, 1)]),
    st.sampled_from(["sprite", "rectangle", "repeat"]),
)
def test_neighbours_neither_overlap_nor_leave_a_gap(scene, shot, width, start, angle, origin, kind):
    hide_all(scene)
    for x in range(-20, 130, 10):
        for y in range(-20, 90, 10):
            options = {"x": x + start, "y": y - start, "origin": origin, "angle": angle}
            if kind == "rectangle":
                scene.show(Rectangle(10, 10, RED, alpha=0.5, **options))
            else:
                scene.show(
                    Sprite("red.png", (10, 10), repeat=kind == "repeat", alpha=0.5, **options)
                )
    colors = shot(size=(width, round(width * 0.6))).colors() - {BLACK}
    assert len(colors) == 1 and WHITE not in colors


def test_neighbours_that_move_leave_no_gap(scene, shot, tick):
    row = [scene.show(Sprite("red.png", x=x, y=30)) for x in range(-20, 130, 10)]
    for _ in range(8):
        tick()
        for sprite in row:
            sprite.x += 0.37
        picture = shot(0.4, (167, 100))
        assert {picture.at(x, 50) for x in range(167)} == {RED}


@quick
@given(st.integers(61, 400), st.floats(5, 15), st.integers(1, 3), st.sampled_from([0, 7]))
def test_a_strip_never_wraps_at_its_edge(scene, shot, width, y, rows, drift):
    hide_all(scene)
    scene._scheduler.tick = 31
    options = {"y": y, "origin": (0, 0), "scroll": (drift, 0)}
    scene.show(Sprite("flag.png", (100, 10 * rows), repeat=True, **options))
    picture = shot(size=(width, round(width * 0.6)))
    assert picture.where(BLUE)[3] < picture.where(RED)[3]  # blue is only in each tile's top half


@pytest.mark.parametrize(
    "visual",
    [
        Sprite("red.png"),
        Sprite("red.png", repeat=True),
        Rectangle(10, 10, RED),
        Rectangle(900, 900, RED),
        Circle(9, RED),
        Line((-9, 0), (9, 0), RED, 6, angle=3),
        Polygon([(-9, -9), (9, -9), (0, 9)], RED, angle=3),
        Text("I", 80, RED),
    ],
)
@pytest.mark.parametrize(
    ("options", "color"),
    [
        ({"blend": "add"}, (255, 100, 200)),
        ({"blend": "add", "alpha": 0.4}, (200, 100, 200)),
        ({"blend": "multiply"}, (100, 0, 0)),
        ({"blend": "multiply", "alpha": 0.4}, (100, 60, 120)),
        ({"flash": "white"}, WHITE),
        ({"flash": (0, 255, 0, 102)}, (153, 102, 0)),
    ],
    ids=str,
)
def test_every_visual_blends_and_flashes(scene, shot, visual, options, color):
    scene.background = (100, 100, 200)
    visual = scene.show(copy.copy(visual))
    visual.x, visual.y = 50, 30
    with visual.override(**options):
        assert shot().at(50, 30) == pytest.approx(color, abs=4)
    assert shot().at(50, 30) == RED


def test_a_flash_keeps_the_outline_and_beats_the_tint(scene, shot):
    scene.show(Sprite("flag.png", x=50, y=30, tint="black", flash="blue"))
    assert (shot().colors(), shot().at(55, 32)) == ({BLUE, WHITE}, WHITE)


@pytest.mark.parametrize(
    ("mode", "color"), [("add", (255, 100, 200)), ("multiply", (100, 0, 0)), ("hue", RED)]
)
def test_a_tiled_layer_is_drawn_in_its_mode(scene, shot, tmp_path, mode, color):
    (tmp_path / "a.tmx").write_text(
        '<map orientation="orthogonal" width="1" height="1" tilewidth="10" tileheight="10">'
        f'<imagelayer mode="{mode}"><image source="red.png"/></imagelayer></map>'
    )
    scene.background = (100, 100, 200)
    scene.show_layer(read_map(tmp_path / "a.tmx").layers[0])
    assert shot().at(5, 5) == pytest.approx(color, abs=1)


def test_a_wrong_blend_or_attribute_is_refused():
    with pytest.raises(GameError, match="did you mean 'multiply'"):
        Circle(1, blend="multipy")
    with pytest.raises(GameError, match="did you mean 'flip_x'"):
        Sprite("red.png").flipx = True


def test_a_sprite_that_moves_in_a_crowd_is_still_a_sprite(scene, shot):
    *_, last = (scene.show(Sprite("red.png", x=-99)) for _ in range(1100))
    last.x, last.y, last.scale_x = 50, 30, 2
    assert shot().where() == (40, 25, 60, 35)
    assert isinstance(last, Sprite) and type(copy.copy(last)) is Sprite
    with pytest.raises(AttributeError, match="flipx"):
        last.flipx = True


def test_a_subclass_has_its_own_defaults_and_attributes(scene, shot):
    class Brick(Sprite):
        scale_x = 2
        hits = 0

    brick = scene.show(Brick("red.png", x=50, y=30))
    brick.hits += 1
    assert shot().where() == (40, 25, 60, 35)
    brick.scale_x = 1
    assert (shot().where(), copy.copy(brick).hits) == ((45, 25, 55, 35), 1)


def test_the_speed_given_to_play_holds_for_that_picture_only(scene):
    sprite = scene.show(Sprite("red.png", fps=5))
    speeds = []
    for picture, fps in ("flag.png", 30), ("flag.png", None), ("red.png", 9), ("flag.png", None):
        sprite.play(picture, fps)
        speeds.append(sprite.fps)
    assert speeds == [30, 30, 9, 5]


def test_with_y_sort_what_stands_lower_is_nearer_within_its_layer(scene, shot):
    low, high = (SimpleNamespace(_x=50, _y=y, _angle=0, width=20, height=20) for y in (32, 28))
    scene.show(Rectangle(color=RED), low)
    blue = scene.show(Rectangle(color=BLUE), high)
    assert shot().at(50, 30) == BLUE
    scene.y_sort = True
    assert shot().at(50, 30) == RED
    high._y = 34
    assert shot().at(50, 30) == BLUE
    blue.layer = -1
    assert shot().at(50, 30) == RED


@pytest.mark.parametrize(
    ("size", "zoom", "scale"), [((1600, 900), 2, 3), ((1280, 720), 2, 2), ((1280, 720), 3, 4)]
)
def test_pixel_art_scales_the_art_by_whole_numbers(scene, size, zoom, scale):
    scene.pixel_art, scene.camera.view, scene.camera.zoom = True, (960, 540), zoom
    assert render.viewport(size, scene).scale == scale


def test_the_bars_of_pixel_art_stand_still_during_a_zoom(scene, tick):
    scene.pixel_art, rects = True, set()
    for _ in range(9):
        tick()
        scene.camera.zoom += 0.1
        rects.add(render.viewport((250, 200), scene, 0.5).rect)
    assert len(rects) == 1


@pytest.mark.parametrize(("was", "now", "shown"), [(-20, 20, 0), (340, 20, 0), (0, 90, 90)])
def test_an_angle_goes_the_short_way_between_ticks_unless_it_jumps(
    scene, shot, tick, was, now, shown
):
    sprite = scene.show(Sprite("flag.png", x=50, y=30, angle=shown))
    expected = shot().image
    sprite.angle = was
    tick()
    sprite.angle = now
    assert shot(0.5).image == expected


@pytest.mark.parametrize(("scale", "lefts"), [(3, [45, 40, 35]), (-3, [35, 35, 35])])
def test_a_scale_is_drawn_between_ticks_unless_it_flips(scene, shot, tick, scale, lefts):
    sprite = scene.show(Sprite("red.png", x=50, y=30))
    tick()
    sprite.scale_x = scale
    assert [shot(between).where()[0] for between in (0, 0.5, 1)] == lefts
    tick()
    assert shot(0).where()[0] == 35


def test_a_line_follows_its_ends_and_a_turned_polygon_keeps_its_notch(scene, shot):
    line = scene.show(Line((10, 5), (20, 5), BLUE, 4))
    line.end = 90, 5
    notched = [(-20, -20), (0, 0), (20, -20), (20, 20), (-20, 20)]
    scene.show(Polygon(notched, RED, x=50, y=35, angle=90))
    assert [shot().at(*at) for at in ((80, 5), (40, 35), (62, 35))] == [BLUE, RED, WHITE]


@quick
@given(st.lists(st.floats(1, 50), min_size=3, max_size=20))
def test_triangles_fill_a_polygon_exactly(radii):
    turns = [math.tau * n / len(radii) for n in range(len(radii))]
    points = [complex(r * math.cos(a), r * math.sin(a)) for r, a in zip(radii, turns, strict=True)]

    def area(*corners):
        pairs = zip(corners, corners[1:] + corners[:1], strict=True)
        return abs(sum((a.conjugate() * b).imag for a, b in pairs)) / 2

    parts = [area(*(points[index] for index in each)) for each in triangulate(points)]
    assert sum(parts) == pytest.approx(area(*points))


def test_a_polygon_that_crosses_itself_has_no_triangles():
    assert triangulate([0j, 1 + 1j, 1 + 0j, 1j]) is None


@pytest.mark.parametrize("angle", [math.nan, math.inf])
def test_a_visual_at_no_real_angle_is_skipped(scene, shot, tick, angle):
    scene.show(Sprite("red.png", x=50, y=30, angle=angle))
    assert shot().where() is None
    tick()
    assert shot().where() is None


def test_tiles_leave_no_seams_while_the_camera_zooms_and_turns(scene, shot):
    tiles = (Tile(TileArt(scene._assets.path("red.png"), None, 10, 10)),)
    cells = {(x, y): tiles for x in range(-20, 30) for y in range(-20, 30)}
    scene.show_layer(TileLayer(grid=Grid.of(cells), cell_width=10, cell_height=10))
    for scene.camera.zoom, scene.camera.angle in (1, 0), (0.77, 0), (1.31, 33), (2.9, 200):
        assert shot().colors() == {RED}


def test_a_target_with_alpha_gets_the_same_opaque_picture(scene, shot):
    scene.show(Sprite("flag.png", x=50, y=30, alpha=0.5))
    target = pygame.Surface((100, 60), pygame.SRCALPHA)
    render.Renderer().draw(target, scene)
    assert pygame.image.tobytes(target, "RGBA") == shot().image.convert("RGBA").tobytes()


def test_a_renderer_keeps_no_scene_alive(tmp_path):
    scene, renderer = (
        Scene(SimpleNamespace(tick=0, rate=60, admit=lambda thing: None), Assets(tmp_path)),
        render.Renderer(),
    )
    for visual in Text(scene.__repr__), Circle(4), Line((0, 0), (9, 9)), Rectangle(fixed=True):
        scene.show(visual)
    renderer.capture([(scene, 1)], (96, 54))
    alive = weakref.ref(scene)
    del scene, visual
    gc.collect()
    assert alive() is None


def test_a_cache_drops_what_was_used_longest_ago_and_holds_an_oversize_value():
    cache, made = ByteCache(25_000, len), []

    def make(key):
        made.append(key)
        return bytes(99_000 if key == "z" else 10_000)

    for key in "abacabzz":
        cache.fetch(key, make)
    assert made == list("abcbz")


def test_planning_needs_no_pygame():
    code = "import sys, hoptick.rendering; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0


def test_a_hairline_whose_end_moves_looks_like_a_new_one(scene, shot):
    options = {"color": "red", "width": 1, "x": 20, "y": 10, "angle": 10}
    line = scene.show(Line((0, 0), (5, 5), **options))
    line.end = 60, 20
    moved = shot().image
    scene.hide(line)
    scene.show(Line((0, 0), (60, 20), **options))
    assert shot().image == moved and len(shot().colors()) > 2
    scene.hide(*scene.visuals)
    scene.show(line).visible = False
    assert shot().colors() == {(255, 255, 255)}
