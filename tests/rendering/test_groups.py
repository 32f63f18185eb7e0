"""Groups, scaled text, nine-slice panels, bitmaps and symbols."""

import gc
import weakref

import pytest
from PIL import Image

from hoptick import Bitmap, Entity, Game, GameError, Group, Level, Panel, Rectangle, Sprite, Text

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


def test_nested_groups_move_turn_and_scale_their_children(scene, shot):
    inner = Group(Rectangle(4, 2, "red", x=5), x=5, scale_x=2, scale_y=2)
    outer = scene.show(Group(inner, x=50, y=20))
    assert shot().where() == (61, 18, 69, 22)
    outer.angle = 90
    assert shot().where() == (48, 31, 52, 39)
    outer.angle, outer.scale_x = 0, -1
    assert shot().where() == (31, 18, 39, 22)


def test_a_group_fades_flashes_and_hides_its_children(scene, shot):
    group = scene.show(Group(Group(Sprite("red.png", alpha=0.5)), x=50, y=30, alpha=0.5))
    assert shot().at(50, 30) == pytest.approx((255, 191, 191), abs=4)
    group.flash = "blue"
    assert shot().at(50, 30) == pytest.approx((191, 191, 255), abs=4)
    group.visible = False
    assert shot().colors() == {WHITE}


def test_a_group_and_its_children_are_interpolated(scene, shot, tick):
    child = Rectangle(4, 4, "red")
    group = scene.show(Group(child, x=20, y=30))
    tick()
    group.x, group.scale_x, child.x = 30, 3, 10
    assert [shot(part).where()[::2] for part in (0, 0.5, 1)] == [(18, 22), (31, 39), (54, 66)]


def test_text_scales_with_its_group(scene, shot):
    group = scene.show(Group(Text("H", 16, "red"), x=50, y=30))
    _, top, _, bottom = shot().where()
    group.scale_x = group.scale_y = 3
    _, new_top, _, new_bottom = shot().where()
    assert new_bottom - new_top == pytest.approx(3 * (bottom - top), abs=4)


def test_children_are_ordered_by_layer_animate_and_can_leave(scene, shot):
    sprite = Sprite(["red.png", "flag.png"], fps=60, layer=1)
    group = scene.show(Group(sprite, Rectangle(30, 30, "lime"), x=50, y=30))
    assert shot().at(52, 27) == RED
    scene._scheduler.tick += 1
    assert shot().at(52, 27) == BLUE
    scene.hide(sprite)
    assert shot().at(52, 27) == (0, 255, 0) and len(group.children) == 1


async def test_each_entity_gets_its_own_children_and_they_end_with_it(sim):
    class Card(Entity):
        look = Group(Group(Text("A")))

    world = sim.load(game=Game(Level()))
    before = len(world.scene.visuals)
    first, second = (world.spawn(Card()) for _ in range(2))
    first.look.children[0].children[0].text = "K"
    assert second.look.children[0].children[0].words == "A"
    first.end()
    second.end()
    assert len(world.scene.visuals) == before


def test_mistakes_with_groups_are_refused(scene):
    outer = Group(inner := Group())
    with pytest.raises(GameError, match="itself"):
        inner.add(outer)
    with pytest.raises(GameError, match="show the group"):
        scene.show(inner)
    with pytest.raises(GameError, match=r"Group\(\*visuals\)"):
        Group([Text("a")])
    with pytest.raises(GameError, match="unknown asset"):
        scene.show(Group(Text("a"), Sprite("none.png")))
    assert not scene.visuals


@pytest.mark.parametrize(
    "make",
    [
        lambda: Bitmap("r.\nbb", {"r": "red", "b": "blue"}),
        lambda: Bitmap([["red"], [BLUE, "#0000ff"]]),
        lambda: Bitmap(Image.frombytes("RGB", (2, 2), bytes(RED + WHITE + BLUE + BLUE))),
    ],
)
def test_a_bitmap_is_drawn_and_no_cache_keeps_it(scene, shot, make):
    sprite = scene.show(Sprite(make(), (20, 20), x=10, y=10))
    assert (shot().where(), shot().where(BLUE)) == ((0, 0, 10, 10), (0, 10, 20, 20))
    old, sprite.picture = weakref.ref(sprite.picture), Bitmap([["red"]])
    gc.collect()
    assert old() is None and shot().where() == (0, 0, 20, 20)


def test_a_bitmap_names_a_character_that_has_no_colour():
    with pytest.raises(GameError, match="no colour for 'x'"):
        Bitmap("#x", {"#": "red"})


def test_the_corners_of_a_nine_slice_panel_keep_their_size(scene, shot):
    frame = Bitmap("r##\n#b#\n###", {"r": "red", "b": "blue", "#": "black"})
    options = {"picture_scale": 4, "min_size": (80, 50), "x": 50, "y": 30}
    scene.show(Panel("", picture=frame, nine_slice=1, **options))
    assert (shot().where(), shot().where(BLUE)) == ((10, 5, 14, 9), (14, 9, 86, 51))


def test_each_suit_and_arrow_has_a_shape_of_its_own(scene, shot, caplog):
    text, pictures = scene.show(Text("", 30, "red", x=50, y=30)), set()
    for text.text in "♥♠♦♣←↑→↓★✓":
        pictures.add(shot().image.tobytes())
    assert len(pictures) == 10 and not caplog.text


def test_a_text_with_symbols_still_wraps(scene, shot):
    scene.show(Text("♥♥ ♥♥", 20, "red", width=45, x=50, y=30))
    left, top, right, bottom = shot().where()
    assert right - left <= 45 and bottom - top > 28


def test_a_character_that_the_font_lacks_is_named_once(scene, shot, caplog):
    text = scene.show(Text("Жé 中"))
    shot()
    text.text = "中中"
    shot()
    [message] = caplog.messages
    assert "4e2d" in message
