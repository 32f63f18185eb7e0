import itertools
import math
import random
from types import SimpleNamespace

import pytest
from PIL import Image

from hoptick.backend import images, render
from hoptick.errors import GameError
from hoptick.levels import Grid, Tile, TileArt, TileLayer
from hoptick.scene import (
    Assets,
    Canvas,
    Circle,
    Panel,
    Particles,
    Rectangle,
    Scene,
    Sheet,
    Sprite,
    Text,
)

RED, BLUE, WHITE, BLACK = (255, 0, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)


@pytest.fixture
def scene(tmp_path):
    """100 x 60, white, with the world's (0, 0) at the top left."""
    Image.new("RGB", (10, 10), RED).save(tmp_path / "red.png")
    halves = Image.new("RGB", (20, 10), RED)
    halves.paste(BLUE, (10, 0, 20, 10))
    halves.save(tmp_path / "halves.png")
    scene = Scene(SimpleNamespace(tick=0, rate=60, admit=lambda thing: None), Assets(tmp_path))
    scene.background, scene.camera.view = "white", (100, 60)
    scene.camera.look_at(50, 30)
    return scene


@pytest.fixture
def shot(scene):
    """Draws with one renderer throughout, so that stale caches show."""
    renderer = render.Renderer()

    def draw(between=1.0, size=(100, 60)):
        surface = render.picture([], size)
        surface.fill("magenta")
        renderer.draw(surface, scene, between)
        return images.to_pillow(surface).convert("RGB")

    return draw


def where(image, color=RED):
    """The box round all pixels of one colour."""
    pixels = image.tobytes()
    mask = bytes(pixels[n : n + 3] == bytes(color) for n in range(0, len(pixels), 3))
    return Image.frombytes("L", image.size, mask).getbbox()


def body(x=50.0, y=30.0, **more):
    return SimpleNamespace(_x=x, _y=y, _angle=0, width=20, height=30, **more)


def tick(scene):
    scene.remember()
    scene._scheduler.tick += 1


@pytest.mark.parametrize(
    ("options", "box"),
    [
        ({}, (40, 25, 50, 35)),
        ({"x": 5, "y": -5}, (45, 20, 55, 30)),
        ({"flip_x": True}, (50, 25, 60, 35)),
        ({"scale_x": -2}, (50, 25, 70, 35)),
        ({"angle": 90}, (45, 20, 55, 30)),
        ({"origin": (0.5, 1)}, (40, 35, 50, 45)),
        ({"origin": (0.5, 1), "scale_y": 2}, (40, 25, 50, 45)),
        ({"origin": (0.5, 1), "angle": 90}, (50, 35, 60, 45)),
        ({"x": -53}, None),
        ({"x": -49}, (0, 25, 1, 35)),
        ({"visible": False}, None),
    ],
)
def test_a_sprite_sits_where_its_options_say_even_when_changed(scene, shot, options, box):
    sprite = scene.show(Sprite("halves.png"), body())
    before = shot()
    with sprite.override(**options):
        assert where(shot()) == box
    assert shot() == before


def test_feet_follow_an_anchor_that_changes_size(scene, shot):
    anchor = body()
    scene.show(Sprite("red.png", origin=(0.5, 1)), anchor)
    scene.show(Rectangle(color=BLUE, layer=-1), anchor)
    assert (where(shot())[3], where(shot(), BLUE)) == (45, (40, 15, 60, 45))
    anchor.height = 20
    assert (where(shot())[3], where(shot(), BLUE)) == (40, (40, 20, 60, 40))


def test_tint_and_alpha_multiply(scene, shot):
    scene.show(Sprite("red.png", tint=(100, 255, 255), alpha=0.5), body())
    assert shot().getpixel((50, 30)) == pytest.approx((177, 127, 127), abs=4)


def test_a_sheet_animates_and_comes_into_view(scene, shot):
    sprite = scene.show(Sprite(Sheet("halves.png", (10, 10)), x=500, y=30))
    assert where(shot()) is None
    sprite.x = 50
    for scene._scheduler.tick, color in (5, RED), (6, BLUE), (12, RED):
        assert shot().getpixel((50, 30)) == color


def test_layers_then_age_decide_what_is_on_top_and_fixed_beats_both(scene, shot):
    red, blue = (scene.show(Rectangle(color=color), body()) for color in (RED, BLUE))
    assert shot().getpixel((50, 30)) == BLUE
    red.layer = 0.5
    assert shot().getpixel((50, 30)) == RED
    blue.fixed = True
    assert shot().getpixel((50, 30)) == BLUE
    scene.hide(blue)
    assert shot().getpixel((50, 30)) == RED


def test_the_view_is_letterboxed_and_pixel_art_scales_by_whole_numbers(scene, shot):
    assert where(shot(size=(250, 200)), WHITE) == (0, 25, 250, 175)
    assert shot(size=(250, 200)).getpixel((0, 0)) == BLACK
    scene.pixel_art = True
    assert where(shot(size=(250, 200)), WHITE) == (25, 40, 225, 160)
    scene.background = None
    assert where(shot(size=(250, 200)), (255, 0, 255)) == (0, 0, 250, 200)


def test_the_viewport_agrees_with_the_picture(scene, shot):
    scene.camera.zoom = 2
    scene.show(Sprite("red.png", x=55, y=35))
    view, seen = render.viewport((300, 120), scene), []
    scene.show(Canvas(lambda surface, view: seen.append(view)))
    assert where(shot(size=(300, 120)))[:2] == view.world_to_target(50, 30) == (150, 60)
    assert view.to_world(190, 100) == (60, 40)
    assert view.to_view(*view.view_to_target(7, 9)) == (7, 9)
    assert seen == [view]


def test_parallax_scrolls_slower_and_fixed_not_at_all(scene, shot):
    scene.show(Sprite("red.png", parallax=(0.5, 1), x=25, y=30))
    scene.show(Rectangle(10, 10, BLUE, fixed=True, x=5, y=5))
    assert where(shot())[0] == 45
    scene.camera.x += 20
    assert (where(shot())[0], where(shot(), BLUE)) == (35, (0, 0, 10, 10))


@pytest.mark.parametrize("width", [100, 137, 333])
def test_a_huge_repeat_has_no_seam_at_any_scale(scene, shot, width):
    scene.show(Sprite("red.png", (1e7, 1e7), repeat=True, scroll=(7, 3)))
    scene._scheduler.tick = 11
    assert [color for _, color in shot(size=(width, round(width * 0.6))).getcolors()] == [RED]


def test_a_repeat_drifts_within_its_area(scene, shot):
    scene.show(Sprite("halves.png", (25, 10), repeat=True, scroll=(60, 0), x=10, origin=(0, 0)))
    assert (where(shot()), where(shot(), BLUE)) == ((10, 0, 35, 10), (20, 0, 30, 10))
    scene._scheduler.tick = 5
    assert where(shot()) == (15, 0, 25, 10)


def test_a_huge_shape_is_drawn_in_part(scene, shot):
    scene.show(Rectangle(1e6, 1e6, RED, radius=4, x=20, y=10, origin=(0, 0)))
    assert where(shot()) == (20, 10, 100, 60)


def test_a_fixed_rectangle_without_a_size_veils_the_view(scene, shot):
    scene.show(Rectangle(color="black", alpha=0.5, fixed=True))
    [(_, color)] = shot().getcolors()
    assert color == pytest.approx((127, 127, 127), abs=2)


def test_a_circle_has_smooth_edges(scene, shot):
    scene.show(Circle(20, "black", x=50, y=30))
    assert len(shot().getcolors()) > 8


def test_text_is_live_and_wraps(scene, shot):
    words = ["I"]
    text = scene.show(Text(lambda: words[0], 16, RED, x=50, y=30))
    narrow = where(shot())
    words[0] = "I I I I I I I"
    wide = where(shot())
    text.width = 30
    assert wide[0] < narrow[0] and where(shot())[1] < wide[1]


@pytest.mark.parametrize(
    "words",
    ["", "\n", "\0", "\u200b", "\U0001f600", "\ud800", pytest.param("x" * 99_999, id="long")],
)
def test_any_text_can_be_drawn(scene, shot, words):
    scene.show(Panel(words, 4, background=BLUE, outline="black", x=50, y=30))
    assert where(shot(), BLUE)


@pytest.mark.parametrize("name", ["bad.png", "bad.ttf"])
def test_a_damaged_file_is_named(scene, shot, tmp_path, name):
    start = b"\x89PNG\r\n\x1a\n" if name.endswith("png") else b"OTTO"
    (tmp_path / name).write_bytes(start + b"and then not what it says")
    scene.show(Sprite(name) if name.endswith("png") else Text("a", font=name))
    with pytest.raises(GameError, match=name):
        shot()


def test_particles_are_drawn_in_their_layer_and_use_no_shared_chance(scene, shot):
    state = random.getstate()
    scene.burst(Particles(colors=[RED], speed=0, size=10, fade=False, layer=1), 50, 30)
    assert shot().getpixel((50, 30)) == RED
    scene.show(Rectangle(color=BLUE, layer=2), body())
    assert shot().getpixel((50, 30)) == BLUE
    assert random.getstate() == state


@pytest.mark.parametrize("hole", [None, (3, 2)])
def test_the_background_shows_through_a_hole_in_a_full_layer(scene, shot, hole):
    tiles = (Tile(TileArt(scene._assets.path("red.png"), None, 10, 10)),)
    cells = {cell: tiles for cell in itertools.product(range(-16, 32), repeat=2) if cell != hole}
    scene.show_layer(TileLayer(grid=Grid.of(cells), cell_width=10, cell_height=10))
    assert {color for _, color in shot().getcolors()} == ({RED, WHITE} if hole else {RED})
    assert where(shot(), WHITE) == (hole and (30, 20, 40, 30))


def test_motion_is_drawn_between_ticks(scene, shot):
    hero = body()
    scene.show(Sprite("red.png"), hero)
    tick(scene)
    hero._x += 20
    assert [where(shot(between))[0] for between in (0, 0.25, 1)] == [45, 50, 65]


@pytest.mark.parametrize(("vx", "left"), [(0, 85), (40 * 60, 65)])
def test_a_teleport_is_never_drawn_in_between_but_speed_is(scene, shot, vx, left):
    hero = body(vx=vx, vy=0)
    scene.show(Sprite("red.png"), hero)
    tick(scene)
    hero._x += 40
    assert where(shot(0.5))[0] == left


def test_a_cut_and_a_new_visual_are_not_drawn_in_between(scene, shot):
    tick(scene)
    scene.show(Sprite("red.png", x=50, y=30))
    scene.camera.x += 10
    assert where(shot(0.5))[0] == 40
    scene.camera.cut()
    assert where(shot(0.5))[0] == 35


@pytest.mark.parametrize("lead", [0, 7.3])
def test_a_followed_hero_does_not_wobble(scene, shot, lead):
    hero, lefts = body(-9.0), set()
    scene.show(Sprite("red.png"), hero)
    scene.camera.x = hero._x + lead
    for _ in range(12):
        tick(scene)
        hero._x += 1.37
        scene.camera.x = hero._x + lead
        lefts |= {where(shot(between, (137, 82)))[0] for between in (0.1, 0.52, 0.93)}
    assert len(lefts) == 1


@pytest.mark.parametrize("camera_x", [0, 55])
def test_steps_are_even_across_zero_and_the_edge_of_the_picture(scene, shot, camera_x):
    hero, rights = body(-3.0 + camera_x // 11), []
    scene.show(Sprite("red.png"), hero)
    scene.camera.x = camera_x - 5
    for _ in range(24):
        tick(scene)
        hero._x += 0.25
        rights.append(where(shot())[2])
    stays = [len(list(same)) for _, same in itertools.groupby(rights)]
    assert set(stays[1:-1]) == {4}


def test_a_visual_at_no_real_place_is_skipped(scene, shot):
    for place in math.inf, math.nan, 1e300:
        scene.show(Sprite("red.png", x=place))
        scene.show(Circle(3, RED, y=place))
    assert where(shot()) is None


def test_a_png_is_saved_or_the_reason_given(scene, tmp_path):
    render.save_png(render.picture([scene]), tmp_path / "shot.png")
    with Image.open(tmp_path / "shot.png") as saved:
        assert saved.convert("RGB").getcolors() == [(6000, WHITE)]
    with pytest.raises(GameError, match="cannot write"):
        render.save_png(render.picture([scene]), tmp_path / "shot.png/inside.png")
