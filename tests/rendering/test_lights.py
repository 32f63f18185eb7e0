"""Lights, the ambient colour and shadows."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptick import Game, GameError, Group, Level, Light, Particles, Rectangle
from hoptick.backend import render
from hoptick.physics import Block
from hoptick.rendering.shadows import outer_edges

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
CAVE = r"""
    ..........
    ......#...
    ......#...
    ..........
    .....=....
    ......./#.
    ##########
"""


def test_the_ambient_colour_dims_all_but_fixed_visuals_and_unlit_layers(scene, shot):
    scene.ambient, scene.unlit_layer = (100, 50, 0), 5
    scene.show(Rectangle(10, 10, fixed=True, x=10, y=10))
    scene.show(Rectangle(10, 10, layer=5, x=30, y=10))
    scene.show(Rectangle(10, 10, layer=4, x=50, y=10))
    scene.burst(Particles(count=1, size=10, speed=0, layer=6), 70, 10)
    assert [shot().at(x, 10) for x in (10, 30, 50, 70)] == [WHITE, WHITE, (100, 50, 0), WHITE]


def test_lights_fade_out_to_their_radius_and_add_up(scene, shot):
    scene.ambient = "black"
    scene.show(Light(20, "red", x=50, y=30))
    reds = [shot().at(x, 30)[0] for x in (50, 57, 64, 71)]
    assert 250 < reds[0] > reds[1] > reds[2] > reds[3] == 0
    scene.unlit_layer = 1
    scene.show(Group(Light(10, "lime", x=-5), x=60, y=30, scale_x=2, scale_y=2, layer=9, alpha=0.5))
    assert shot().at(50, 30) == pytest.approx((255, 128, 0), abs=6)


def test_a_light_far_larger_than_the_screen_is_drawn(scene, shot):
    scene.ambient = "black"
    scene.show(Light(100_000, x=50_000))
    assert shot().at(50, 30) == pytest.approx((143,) * 3, abs=4)


def test_a_light_cannot_be_fixed():
    with pytest.raises(GameError, match="cannot be fixed"):
        Light(10, fixed=True)


@pytest.fixture
async def cave(sim):
    world = sim.load(game=Game(Level(CAVE.replace(".", " "))))
    world.scene.background, world.scene.ambient = "white", "black"
    world.camera.follows, world.camera.x, world.camera.y = False, 480, 270
    return world


def is_lit(world, x, y):
    return render.picture(world.scene).get_at((x, y))[:3] != BLACK


def solid(world):
    """The left and top of the pillar."""
    outlines = [each for each, kind in world.space.pieces(0, 0, 999, 999) if kind == "solid"]
    return min((outline[0] for outline in outlines), key=lambda corner: corner[1])


async def test_solid_terrain_is_lit_and_casts_a_shadow_that_other_lights_fill(cave):
    x, y = map(int, solid(cave))
    light = cave.show(Light(400, x=x - 100, y=y + 32))
    assert is_lit(cave, x + 80, y + 32)
    light.shadows = True
    assert is_lit(cave, x + 16, y + 32) and not is_lit(cave, x + 80, y + 32)
    cave.show(Light(60, shadows=True, x=x + 90, y=y + 32))
    assert is_lit(cave, x + 80, y + 32)


async def test_a_slope_casts_its_own_outline_and_a_one_way_platform_none(cave):
    x, y = map(int, solid(cave))
    light = cave.show(Light(400, shadows=True, x=x + 140, y=y + 150))
    assert not is_lit(cave, x + 36, y + 140)
    light.x, light.y = x - 16, y + 80
    assert is_lit(cave, x - 16, y + 140) and is_lit(cave, x + 38, y + 136)


async def test_shadows_follow_terrain_that_changes(cave):
    cave.show(Light(200, shadows=True, x=600, y=300))
    wall = Block([[(640, 280), (650, 280), (650, 320), (640, 320)]])
    cave.space.add_shape(wall)
    assert not is_lit(cave, 700, 300)
    cave.space.remove_shape(wall)
    assert is_lit(cave, 700, 300)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sets(st.tuples(st.integers(-3, 3), st.integers(-3, 3))))
def test_outer_edges_are_those_between_a_full_cell_and_an_empty_one(cells):
    edges = list(outer_edges([(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for x, y in cells))
    steps = (1, 0), (-1, 0), (0, 1), (0, -1)
    open_sides = sum((x + dx, y + dy) not in cells for x, y in cells for dx, dy in steps)
    assert sum(abs(end - start) for start, end in edges) == open_sides
    assert sum((start.conjugate() * end).imag for start, end in edges) == 2 * len(cells)
