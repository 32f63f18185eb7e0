import itertools

import pytest

from hoptick import Body, Entity, Game, GameError, Level, override, seconds


class Flyer(Entity):
    body = Body(10, 10, gravity=0)


@pytest.fixture
async def hero(sim, world):
    world.hero = world.spawn(Flyer)
    await sim.step()
    return world.hero


async def path(sim, camera, count):
    xs = [camera.x]
    for _ in range(count):
        await sim.step()
        xs.append(camera.x)
    return xs


def steps(xs):
    return [b - a for a, b in itertools.pairwise(xs)]


async def test_a_target_moves_freely_in_the_dead_zone(sim, world, hero):
    world.camera.dead_zone = 100, 40
    hero.body.vx = hero.body.vy = 60
    await sim.step(40)
    assert (world.camera.x, world.camera.y) == (0, 20)


@pytest.mark.parametrize("rate", [30, 60, 120])
async def test_smoothing_closes_two_thirds_in_its_time_and_then_rests(sim, rate):
    world = sim.load(Level(), game=Game(rate=rate))
    world.hero, world.camera.smoothing = world.spawn(Flyer), 0.2
    await sim.step()
    world.hero.x = 90
    await sim.step(rate // 5)
    assert 55 < world.camera.x < 62
    await sim.step(2 * rate)
    assert world.camera.x == 90


async def test_the_look_ahead_eases_to_the_side_last_moved_to_and_stays(sim, world, hero):
    world.camera.look_ahead, hero.body.vx = 50, -60
    assert min(steps(await path(sim, world.camera, 30))) > -4
    hero.body.vx = 0
    await sim.step(240)
    assert world.camera.x == hero.x - 50


async def test_smoothing_never_loses_a_fast_target(sim, world, hero):
    world.camera.smoothing = 1
    await sim.step()
    hero.body.vy = 3000
    for _ in range(120):
        await sim.step()
        assert hero.y - world.camera.y < 270


@pytest.mark.parametrize("cause", ["a far teleport", "a cut", "a new hero"])
async def test_it_snaps_after(sim, world, hero, cause):
    world.camera.smoothing = 1
    await sim.step()
    if cause == "a new hero":
        world.hero = world.spawn(Flyer, (50, 0))
    else:
        hero.body.teleport(50 if cause == "a cut" else 500, 0)
        if cause == "a cut":
            world.camera.cut()
    await sim.step()
    assert world.camera.x == world.hero.x


async def test_it_zooms_out_to_keep_its_targets_in_view_and_skips_ended_ones(sim, world, hero):
    camera, other = world.camera, world.spawn(Flyer, (1200, 0))
    camera.targets, camera.min_zoom = [hero, other], 0.5
    await sim.step()
    assert camera.x == 600 and -200 < camera.to_world(0, 0)[0] < 0
    other.x = 9000
    await sim.step()
    assert camera.zoom == 0.5
    other.end()
    await sim.step()
    assert (camera.x, camera.zoom) == (0, 1)


@pytest.mark.parametrize("smoothing", [0, 0.2])
async def test_it_eases_into_a_zone_and_out_again_within_its_bounds(sim, world, hero, smoothing):
    camera = world.camera
    camera.bounds, camera.smoothing, hero.body.vx = (-500, -270, 3000, 270), smoothing, 120
    with camera.zone((100, -200, 580, 200), zoom=2):
        xs = await path(sim, camera, 200)
        assert (camera.x, camera.zoom) == (340, 2)
        xs += (await path(sim, camera, 300))[1:]
    assert camera.zoom == 1 and camera.x > 900 and camera.y == 0
    assert max(map(abs, steps(steps(xs)))) < 3.5


async def test_a_pan_glides_within_the_bounds_and_then_following_resumes(sim, world, hero):
    camera = world.camera
    camera.bounds, camera.smoothing = (-1000, -500, 1000, 500), 0.2

    async def show(_):
        with override(camera, follows=False):
            await camera.pan_to((2000, 0), 1)
            await seconds(0.5)

    world.start(show)
    xs = await path(sim, camera, 300)
    assert xs[30] == pytest.approx(260) and xs[60] == xs[85] == 520 and xs[-1] == 0
    assert max(map(abs, steps(steps(xs)))) < 2


async def test_a_newer_pan_takes_over_and_a_cancelled_one_lets_go(sim, world, hero):
    first = world.start(world.camera.pan_to((400, 0), 1))
    await sim.step(10)
    second = world.start(world.camera.pan_to((-400, 0), 1))
    await sim.step(40)
    assert first.result is False and world.camera.x < -200
    second.cancel()
    await sim.step()
    assert world.camera.x == 0


async def test_each_half_of_a_split_screen_follows_as_the_main_camera_would(sim, world, hero):
    world.camera.dead_zone, world.camera.smoothing, world.camera.look_ahead = (20, 20), 0.2, 30
    with world.split_screen(hero, world.spawn(Flyer, (900, 0))) as (left, right):
        hero.body.vx = 100
        await sim.step(30)
        assert left.camera.x == world.camera.x != hero.x and right.camera.x == 900


@pytest.mark.parametrize(
    "setting",
    [
        {"dead_zone": 20},
        {"dead_zone": (-1, 0)},
        {"smoothing": (1, 1)},
        {"look_ahead": "far"},
        {"targets": Flyer},
        {"targets": [Flyer]},
        {"min_zoom": 0},
        {"deadzone": (1, 1)},
    ],
)
async def test_a_bad_setting_is_refused_by_name(world, setting):
    [(name, value)] = setting.items()
    with pytest.raises(GameError, match=f"camera.{name}"):
        setattr(world.camera, name, value)


async def test_a_rectangle_named_camera_zone_in_a_map_is_one(sim, tmp_path):
    (tmp_path / "arena.tmx").write_text(
        """<map orientation="orthogonal" width="100" height="50" tilewidth="32" tileheight="32">
        <objectgroup name="things"><object id="1" name="start" x="1100" y="900"/>
        <object id="2" name="Camera Zone" x="1000" y="800" width="320" height="180">
        <properties><property name="zoom" type="float" value="3"/></properties></object>
        </objectgroup></map>""",
        encoding="utf-8",
    )
    camera = sim.load(Level(tmp_path / "arena.tmx"), Flyer).camera
    assert (camera.x, camera.y, camera.zoom) == (1160, 890, 3)


@pytest.mark.parametrize("smoothing", [0, 0.2])
async def test_it_slides_to_the_bounds_of_the_next_room(sim, world, hero, smoothing):
    camera = world.camera
    camera.bounds, camera.slide, camera.smoothing = (-960, -270, 0, 270), 0.5, smoothing
    await sim.step(90)
    camera._cross((0, -270, 960, 270))
    xs = await path(sim, camera, 30)
    assert (xs[0], xs[15], xs[30]) == (-480, 0, 480) and min(steps(xs)) > 0


async def test_a_pan_goes_on_while_the_level_is_held(sim, world, hero):
    async def show(_):
        with world.hold(), override(world.camera, follows=False):
            await world.camera.pan_to((300, 0), 0.5)
            await seconds(1)

    hero.body.vx = 60
    world.start(show)
    await sim.step(40)
    assert (world.camera.x, hero.x) == (300, 0)
