"""What a body's settings and a space's edits do."""

import pytest

from hoptick.errors import GameError
from hoptick.physics import Block, Body, Platform, Sensor, Surface

pytestmark = pytest.mark.trio


@pytest.mark.parametrize(
    ("ours", "theirs", "stopped"),
    [((), (), True), ("crate", (), False), ((), ["hero"], False), (["barrel"], ["ghost"], True)],
)
async def test_two_bodies_collide_unless_either_ignores_the_other(room, ours, theirs, stopped):
    space = room()
    space.put(Body(20, 20, gravity=0, solid=True, category="crate", ignores=theirs), 50, 0)
    hero = space.put(Body(20, 20, gravity=0, vx=600, category="hero", ignores=ours), 0, 0)
    space.run(10)
    assert hero.x == (30 if stopped else 100)


async def test_ignoring_terrain_takes_effect_at_once(room):
    space = room(".", "#")
    body = space.put(Body(10, 10), 16, 32)
    space.run(3)
    assert body.grounded
    body.ignores = "terrain"
    assert not body.grounded
    space.run(3)
    assert body.bottom > 32


@pytest.mark.parametrize(
    ("gap", "solid", "touches"),
    [(-0.01, False, True), (0, False, False), (0, True, True), (0.01, True, False)],
)
async def test_touching_needs_an_overlap_or_a_solid_side(room, gap, solid, touches):
    space = room()
    body = space.put(Body(10, 10, gravity=0), 0, 0)
    touching = body.touching("other")
    space.put(Body(10, 10, gravity=0, solid=solid, category="other"), 10 + gap, 0)
    space.run()
    assert bool(touching) == touches


async def test_touching_ends_when_the_last_of_the_kind_has_gone(room):
    space = room()
    body = space.put(Sensor(10, 10), 0, 0)
    first, second = (space.put(Sensor(10, 10, category="coin"), x, 0) for x in (-5, 5))
    assert body.touching("coin") and not body.touching("gem")
    space._remove_body(first)
    space.run()
    assert body.touching("coin")
    second.teleport(99, 0)
    space.run()
    assert not body.touching("coin")


async def test_a_change_of_height_keeps_the_feet_and_meets_the_ceiling(room):
    space = room("#", ".", "#")
    body = space.put(Body(10, 20), 16, 64)
    for height, flush in (10, False), (32, True), (31.9, False):
        body.height = height
        space.run()
        assert (body.bottom, bool(body.grounded), bool(body.ceiling)) == (64, True, flush)


async def test_a_change_of_width_keeps_the_centre_and_reaches_the_index(room):
    space = room()
    body = space.put(Sensor(10, 10), 0, 5)
    assert space.overlapping(499, -1, 501, 1) == []
    body.width = 1000
    assert (body.x, space.overlapping(499, -1, 501, 1)) == (0, [body])
    with pytest.raises(GameError, match="cannot be -1 x 10 px"):
        body.width = -1
    assert body.width == 1000


async def test_a_category_must_be_a_name():
    with pytest.raises(GameError, match="a category is a name, not None"):
        Body(category=None)


async def test_removing_a_shape_drops_who_stood_on_it_and_nobody_else(room):
    space = room()
    blocks = [Block([[(x, 0), (x + 20, 0), (x + 20, 9), (x, 9)]]) for x in (0, 20)]
    for block in blocks:
        space.add_shape(block)
    left, right = space.put(Body(10, 10), 10, 0), space.put(Body(10, 10), 30, 0)
    space.run(3)
    space.remove_shape(blocks[0])
    space.remove_shape(blocks[0])
    assert right.grounded and not left.grounded
    space.run(3)
    assert left.bottom > right.bottom == 0


@pytest.mark.parametrize(("overhang", "caught"), [(1000, True), (0, False)])
async def test_a_block_reaches_as_far_out_of_its_cell_as_the_overhang(room, overhang, caught):
    space = room()
    beam = [Block([[(0, 0), (1000, 0), (1000, 8), (0, 8)]])]
    space.add_grid(lambda x, y: beam, (0, 0, 1, 1), (32, 32), overhang=overhang)
    body = space.put(Body(10, 10), 990, -5)
    space.run(20)
    assert bool(body.grounded) == caught


async def test_pieces_give_the_outline_and_role_of_terrain_nearby(room):
    space = room("##=/H" + "." * 30 + "#")
    assert sorted(space.pieces(0, 0, 160, 32)) == [
        (((0, 0), (64, 0), (64, 32), (0, 32)), "solid"),
        (((64, 0), (96, 0), (96, 32), (64, 32)), "one_way"),
        (((96, 32), (128, 0), (128, 32), (96, 32)), "solid"),
        (((128, 0), (160, 0), (160, 32), (128, 32)), "ladder"),
    ]


@pytest.mark.parametrize(("pushed_out", "bottom"), [(True, 32), (False, 36)])
async def test_a_body_that_is_not_pushed_out_stays_where_it_was_put(room, pushed_out, bottom):
    space = room("...", "###")
    body = space.put(Body(20, 20, pushed_out=pushed_out), 48, 36)
    space.run(10)
    assert (body.bottom, bool(body.grounded)) == (bottom, True)


@pytest.mark.parametrize("floor", ["tile", "platform", "crate"])
@pytest.mark.parametrize(
    ("rows", "size"), [(("###", "..."), {"height": 44}), (("...", "#.#"), {"width": 60})]
)
async def test_growing_in_a_tight_place_never_pushes_a_body_through_its_floor(
    room, floor, rows, size
):
    space = room(*rows, "===" if floor == "tile" else "...")
    if floor != "tile":
        space.put((Platform if floor == "platform" else Body)(96, 8, gravity=0, solid=True), 48, 72)
    body = space.put(Body(24, 24), 48, 64)
    space.run(2)
    with body.override(**size):
        space.run(30)
        assert body.bottom == 64


async def test_widening_on_a_one_way_slope_keeps_a_body_on_it(room):
    space = room()
    space.add_shape(Block([[(0, 100), (100, 0), (100, 100)]], one_way=True))
    body = space.put(Body(10, 10), 50, 0)
    space.run(30)
    body.width = 30
    space.run(30)
    assert body.bottom == pytest.approx(35)


@pytest.mark.parametrize(
    "change",
    [
        {"width": 9},
        {"gravity": 1},
        {"gravity_scale": 2},
        {"max_fall": 1},
        {"step": 1},
        {"corner": 1},
        {"solid": True},
        {"one_way": True},
        {"pushed_out": False},
        {"category": "other"},
        {"ignores": "terrain"},
        {"ignores": Body},
        {"surface": Surface(jump=2)},
    ],
)
async def test_each_setting_changes_the_settings_digest_and_not_the_first_one(room, change):
    space = room()
    body = space.put(Body(8, 8), 0, 0)
    motions, settings = space._digest(), space._settings_digest()
    with body.override(**change):
        assert space._digest() == motions and space._settings_digest() != settings
    assert space._settings_digest() == settings
