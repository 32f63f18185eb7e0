"""Hover, click, drag and the wheel."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hoptick import (
    Bitmap,
    Circle,
    Entity,
    Game,
    GameError,
    Group,
    Level,
    Light,
    Line,
    Panel,
    Polygon,
    Property,
    Rectangle,
    Sensor,
    Sprite,
    Text,
    tick,
)
from hoptick.app import key_hint, menu
from hoptick.backend import render
from hoptick.replay import Replay, write_recording
from hoptick.scene import picking


@pytest.fixture
def world(sim):
    return sim.load(game=Game(Level()))


def listen(world, wait):
    heard = []
    world.root.on(wait, lambda value: heard.append(value))
    return heard


def box(world, x=100, y=100, **options):
    return world.show(Rectangle(40, 40, x=x, y=y, **options))


async def test_the_target_in_front_wins_and_other_visuals_let_the_mouse_through(sim, world):
    high, old, new = box(world, x=130, layer=1), box(world), box(world, x=110)
    box(world, layer=9)
    clicks = [listen(world, world.mouse.click(each)) for each in (high, old, new)]
    for x in 85, 95, 115, 300:
        await sim.click((x, 100))
    assert clicks == [[(115, 100)], [(85, 100)], [(95, 100)]]


async def test_y_sort_decides_which_is_in_front(sim, world):
    world.scene.y_sort = True
    low, high = box(world, y=110), box(world)
    clicks = [listen(world, world.mouse.click(each)) for each in (low, high)]
    await sim.click((100, 105))
    assert list(map(len, clicks)) == [1, 0]


async def test_a_part_takes_the_click_from_its_entity_and_both_are_hovered(sim, world):
    class Window(Entity):
        look = Group(Rectangle(200, 100), Circle(10, x=80), angle=90)

    window = world.spawn(Window, (300, 300))
    button = window.look.children[1]
    whole, part = (listen(world, world.mouse.click(each)) for each in (window, button))
    await sim.click(button)
    assert (whole, part) == ([], [(300, 380)])
    assert world.mouse.over(window) and world.mouse.over(button)
    await sim.click(window)
    assert whole == [(300, 300)]


async def test_hover_follows_a_thing_that_moves_hides_or_ends_under_a_still_mouse(sim, world):
    class Spot(Entity):
        body = Sensor(20, 20)

    spot, seen = world.spawn(Spot, (0, 100)), box(world, x=0)
    entered = [listen(world, world.mouse.over(each)) for each in (spot, seen)]
    await sim.hover((100, 100))
    spot.x = seen.x = 100
    await sim.step()
    assert list(map(len, entered)) == [0, 1]
    seen.visible = False
    await sim.step()
    assert list(map(len, entered)) == [1, 1]
    spot.end()
    await sim.step()
    assert not world.mouse.over(spot)


async def test_a_click_must_end_where_it_began_and_has_its_own_button(sim, world):
    thing = box(world)
    left, right = (listen(world, world.mouse.click(thing, button=b)) for b in ("left", "right"))
    presses = listen(world, world.mouse.press(thing))
    await sim.drag(thing, (300, 300))
    await sim.drag((300, 300), thing)
    await sim.click(thing, "right")
    assert (len(left), len(right), len(presses)) == (0, 1, 1)


async def follow(world, thing, slot, drops):
    async for drag in world.mouse.drag(thing):
        async for x, y in drag:
            thing.x, thing.y = x, y
        drops.append(bool(world.mouse.over(slot)))


async def test_a_drag_keeps_its_grip_in_a_turned_group_and_sees_what_it_lands_on(sim, world):
    thing, slot, drops = Rectangle(20, 20), box(world, x=500, y=200, layer=-1), []
    world.show(Group(thing, x=200, y=200, angle=90, scale_x=2, scale_y=2))
    clicks = listen(world, world.mouse.click(thing))
    world.start(follow(world, thing, slot, drops))
    await sim.drag((205, 200), (505, 200))
    assert (thing.x, thing.y, drops, clicks) == (0, -150, [True], [])
    await sim.drag((505, 200), (507, 200))
    assert (thing.y, len(clicks)) == (-150, 1)


async def test_a_whole_drag_between_two_ticks_still_counts(sim, world):
    thing, drops = box(world), []
    world.start(follow(world, thing, thing, drops))
    for x, change in (100, sim.mouse_down), (400, sim.mouse_up):
        sim.point(x, 100)
        change()
    sim.point(0, 0)
    await sim.step(3)
    assert (thing.x, len(drops)) == (400, 1)


async def test_each_view_picks_through_its_own_camera_below_the_fixed_visuals(sim, world):
    far, hud = box(world, x=5000, y=5000), box(world, x=100, y=30, fixed=True, layer=-5)
    behind = box(world, x=100, y=100, layer=3)
    clicks = [listen(world, world.mouse.click(each)) for each in (far, hud, behind)]
    with world.open_view((0, 0, 200, 200), follow=far, zoom=4):
        await sim.click(far)
        await sim.click((100, 30))
        with pytest.raises(AssertionError, match="cannot reach"):
            await sim.click(behind)
    assert list(map(len, clicks)) == [1, 1, 0]


KINDS = [
    lambda: Rectangle(90, 50, "red", 20),
    lambda: Circle(35, "red"),
    lambda: Polygon([(0, 0), (80, 10), (20, 20), (0, 70)], "red"),
    lambda: Line((-40, 0), (50, 30), "red", 24),
    lambda: Sprite(Bitmap([["red"] * 60] * 30), flip_x=True),
]
scales, turns = st.sampled_from([1, -1, 1.5]), st.sampled_from([0, 30, 90, 200])


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(KINDS), scales, scales, turns, turns, turns, st.booleans(), st.booleans())
def check_against_pixels(world, make, scale_x, scale, angle, outer, tilt, fixed, cornered):
    part = make()
    part.x, part.angle, part.origin = 20, angle, (0, 1) if cornered else (0.5, 0.5)
    part.scale_x = 1 if isinstance(part, Line) else scale_x
    group = Group(part, x=150, y=150, angle=outer, scale_x=scale, scale_y=abs(scale), fixed=fixed)
    group.parallax, world.camera.angle = 0.9, tilt
    with world.showing(group):
        picture = render.picture([world.scene])
        ratio = picture.width / 300

        def is_red(x, y):
            return picture.get_at((int(x * ratio), int(y * ratio))).g < 100

        hits = 0
        for x in range(10, 290, 11):
            for y in range(10, 290, 11):
                around = {is_red(x + dx, y + dy) for dx in (-2, 0, 2) for dy in (-2, 0, 2)}
                hit = picking.top_at(world.scene, [group], complex(x, y)) is part
                assert hit in around
                hits += hit
        assert hits


async def test_the_mouse_hits_what_is_drawn(world):
    world.camera.view, world.camera.zoom = (300, 300), 0.8
    world.camera.look_at(160, 170)
    check_against_pixels(world)


@pytest.mark.parametrize("name", ["a.png", "a.svg"])
async def test_a_sprite_is_as_large_as_its_file(sim, world, tmp_path, name):
    from PIL import Image

    Image.new("RGB", (30, 10)).save(tmp_path / "a.png")
    (tmp_path / "a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 10"/>')
    sprite = world.show(Sprite(tmp_path / name, x=100, y=100))
    clicks = listen(world, world.mouse.click(sprite))
    for point in (114, 104), (116, 100), (100, 106):
        await sim.click(point)
    assert clicks == [(114, 104)]


async def test_a_key_hint_is_as_wide_on_every_keyboard(sim):
    def setup(world):
        world.sign = world.show(Panel(key_hint(world, "{jump}"), x=300, y=100))
        world.clicks = listen(world, world.mouse.click(world.sign))

    app = sim.launch(game=Game(Level(setup=setup)))
    app.devices.labels.layout = {"space": "a very long name for the space bar"}
    await sim.click((400, 100))
    await sim.click((330, 100))
    assert sim.world.clicks == [(330, 100)]


async def test_asking_from_a_drawing_or_a_test_makes_no_target(sim, world):
    below, above = box(world), box(world)
    world.show(Text(lambda: bool(world.mouse.over(above))))
    clicks = listen(world, world.mouse.click(below))
    await sim.hover((100, 100))
    render.picture([world.scene])
    assert world.mouse.over(above)
    await sim.click()
    assert len(clicks) == 1


class Dial(Entity):
    look = Circle(30)
    total = Property(0)

    async def turn(self):
        self.on(self.world.mouse.click(self), lambda: setattr(self, "total", 100))
        async for notches in self.world.mouse.scroll(self):
            self.total += notches

    behaviours = (turn,)


DIAL = Game(Level(setup=lambda world: world.spawn(Dial, (100, 100))))


async def test_the_wheel_counts_every_notch_and_a_recording_repeats_it(sim, tmp_path):
    world = sim.load(game=DIAL)
    sim.run._hashing = True
    await sim.click(world.find(Dial))
    for notches in 9, 9, -2:
        sim.scroll(notches)
        await sim.step()
        assert world.mouse.wheel == notches
    await sim.step()
    assert (world.mouse.wheel, world.find(Dial).total.value) == (0, 116)
    write_recording(sim.run.recording, path := tmp_path / "run.json")
    assert json.loads(path.read_text())["version"] == 2
    replay = Replay.open(sim.stage, DIAL, path)
    replay.finish()
    assert replay.world.find(Dial).total.value == 116


async def test_a_click_on_a_menu_never_reaches_the_level(sim):
    clicks = []

    async def flow(app):
        with app.play() as world:
            world.root.on(world.mouse.click(), lambda: clicks.append(1))
            await menu(app, "", ["Resume"])
            await world.finished

    app = sim.launch(game=Game(Level(), flow=flow))
    await sim.step(20)
    await sim.click((480, 270))
    await sim.step(3)
    assert app.menu is None and not clicks
    await sim.click()
    assert clicks == [1]


async def test_a_click_during_a_hold_is_lost_on_those_who_are_held(sim, world):
    async def hold(_):
        with world.hold():
            for _ in range(6):
                await tick()

    clicks = listen(world, world.mouse.click())
    world.spawn(Entity).start(hold)
    await sim.click((5, 5))
    await sim.step(10)
    assert not clicks


async def test_slips_are_named(world):
    for slip, words in (
        (lambda: world.mouse.click("right"), "button='right'"),
        (lambda: world.mouse.over(Dial), "points at an entity"),
        (lambda: world.mouse.drag(Light(10)), "points at an entity"),
        (lambda: world.mouse.click(button="rihgt"), "right"),
    ):
        with pytest.raises(GameError, match=words):
            slip()


def test_check_clicks_and_types_its_way_to_a_fault(hoptick_command, tmp_path):
    (path := tmp_path / "lucky.py").write_text(
        "import random\n"
        "from hoptick import Game, Level\n"
        "async def draw_lots(world):\n"
        "    await world.read_line()\n"
        "    await world.mouse.click()\n"
        "    world.deaths.value = random.random()\n"
        "game = Game(Level(setup=lambda world: world.start(draw_lots)))\n"
    )
    assert "lucky.py:6" in hoptick_command("check", "--game", path).stdout
