"""Several views of one scene, and cameras that turn."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from hoptick import Canvas, Entity, Rectangle, Sprite, ticks
from hoptick.backend import render
from hoptick.errors import GameError

RED, BLUE, WHITE, BLACK = (255, 0, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)


def test_a_view_shows_the_world_through_its_own_camera_until_its_block_ends(scene, shot):
    far = scene.show(Sprite("red.png", x=500, y=500))
    with scene.open_view((60, 10, 30, 20), follow=far, zoom=0.5) as view:
        assert shot(size=(200, 120)).where() == (145, 35, 155, 45)
        view.camera.zoom = 9
        assert shot().where() == (60, 10, 90, 30)
    assert (shot().where(), len(scene.views)) == (None, 1)


def test_a_view_that_hangs_off_the_screen_is_cut_and_not_shifted(scene, shot):
    far = scene.show(Sprite("red.png", x=500, y=500))
    with scene.open_view((70, -10, 40, 40), follow=far), scene.open_view((900, 0, 5, 5)):
        assert shot().where() == (85, 5, 95, 15)


def test_a_split_screen_has_a_gap_and_keeps_the_screens_fixed_visuals_on_top(scene, shot):
    red, blue = (scene.show(Rectangle(200, 200, c, x=x)) for c, x in ((RED, 0), (BLUE, 900)))
    scene.show(Rectangle(20, 4, "lime", fixed=True, x=50, y=2))
    with scene.split_screen(red, blue):
        picture = shot()
    assert [picture.at(x, 30) for x in (47, 48, 51, 52)] == [RED, BLACK, BLACK, BLUE]
    assert picture.where((0, 255, 0)) == (40, 0, 60, 4)
    assert shot().at(50, 30) == RED


def test_a_views_own_visuals_show_in_it_alone_and_end_with_it(scene, shot):
    with scene.open_view((50, 20, 40, 40)) as view:
        view.show(Rectangle(4, 4, BLUE, fixed=True, origin=(0, 0)))
        view.show(Sprite("red.png", x=50, y=30))
        assert (shot().where(BLUE), shot().where()) == ((50, 20, 54, 24), (65, 35, 75, 45))
        view.show(Rectangle(color=BLUE, fixed=True))
        assert shot().where(BLUE) == (50, 20, 90, 60)
    assert not scene.visuals


def test_a_canvas_is_called_for_each_view_and_clipped_to_it(scene, shot):
    rects = []
    scene.show(Canvas(lambda surface, port: rects.append((port.rect, tuple(surface.get_clip())))))
    with scene.open_view((50, 20, 40, 30)):
        shot()
    assert rects == [(rect, rect) for rect in ((0, 0, 100, 60), (50, 20, 40, 30))]


def test_a_turned_camera_turns_the_world_but_not_what_is_fixed(scene, shot):
    scene.show(Sprite("red.png", x=70, y=30))
    scene.show(Rectangle(10, 4, BLUE, fixed=True, origin=(0, 0)))
    scene.camera.angle = 90
    assert (shot().where(), shot().where(BLUE)) == ((45, 5, 55, 15), (0, 0, 10, 4))
    port = render.viewport((100, 60), scene)
    assert port.world_to_target(70, 30) == pytest.approx((50, 10))
    assert port.to_world(50, 10) == pytest.approx((70, 30)) == scene.camera.to_world(50, 10)


def test_a_cameras_angle_is_drawn_between_ticks(scene, tick):
    tick()
    scene.camera.angle = 10
    assert render.viewport((100, 60), scene, 0.5).angle == 5


@pytest.mark.parametrize("rect", [(0, 0, 0, 9), (9, 9), None, (0, 0, "9", 9)])
def test_a_view_needs_a_real_rectangle(scene, rect):
    with pytest.raises(GameError, match="left, top, width, height"), scene.open_view(rect):
        pass


async def test_the_pointer_looks_through_the_view_that_it_is_over(sim, world):
    with world.open_view((700, 0, 200, 100), follow=SimpleNamespace(x=5000, y=0), zoom=0.5) as view:
        sim.point(810, 50)
        await sim.step()
        assert view.has_pointer and world.pointer == view.pointer == (5020, 0)
        sim.point(480, 270)
        await sim.step()
        assert not view.has_pointer and world.pointer == (world.camera.x, world.camera.y)


async def test_a_view_follows_its_entity_and_ends_with_it(sim, world, thing):
    async def watch(self):
        with world.open_view((0, 0, 90, 90), follow=self):
            await ticks(99)

    thing.start(watch)
    thing.x = 321
    await sim.step(2)
    assert world.scene.views[1].camera.x == 321
    thing.end()
    await sim.step()
    assert len(world.scene.views) == 1


async def test_the_manuals_views_run(sim):
    page = (Path(__file__).parents[2] / "docs/drawing.md").read_text(encoding="utf-8")
    names = {}
    exec(page.split("## Views")[1].split("```python\n")[1].split("```")[0], names)
    world = sim.load("basic")
    world.start(names["minimap"])
    world.start(names["race"](world, world.hero, world.spawn(Entity)))
    await sim.step(2)
    assert len(world.scene.views) == 4
    picture = render.picture([world.scene])
    assert picture.get_at((picture.width // 2, picture.height // 2))[:3] == BLACK
