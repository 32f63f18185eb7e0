"""The stock moves give way to the game: to what it assigns, and to modes of its own."""

import pytest

from hoptick import Body, Entity, Game, Level, Platform, Sprite, Surface, Tile, override
from hoptick.moves import (
    AirJumps,
    CarefulPatrol,
    Chase,
    FollowPath,
    Lean,
    Patrol,
    Shuttle,
    Squash,
    Stomp,
    modern,
    motion,
    weak_override,
)

ROOM = "#.........#\n" * 12 + "#P...H....#\n########b##"


class Hero(Entity):
    body = Body(24, 32)
    behaviours = (*modern(32), AirJumps(1))


def load(sim):
    legend = {"b": Tile(surface=Surface(bounce=1.5))}
    return sim.load(game=Game(ROOM, Hero, legend, keys={"dash": "x"})).hero


# Where the hero starts, the keys that it holds, and for how many ticks until the move is under way.
MOVES = {
    "standing": ((80, 400), (), 5),
    "sustain": ((80, 400), ("jump",), 4),
    "hang": ((80, 400), ("jump",), 19),
    "dash": ((80, 400), ("dash",), 3),
    "climb": ((176, 400), ("up",), 3),
    "wall slide": ((44, 60), ("left",), 10),
    "fast fall": ((80, 60), ("down",), 10),
}


@pytest.fixture(params=MOVES)
async def hero(request, sim):
    """A hero in the middle of each move."""
    at, keys, count = MOVES[request.param]
    hero = load(sim)
    hero.body.teleport(*at)
    await sim.step(2)
    sim.hold(*keys)
    await sim.step(count)
    return hero


async def come_to_rest(sim):
    sim.release("jump", "dash", "up", "left", "down")
    await sim.tap("jump")
    await sim.step(200)


@pytest.mark.parametrize(
    ("field", "usual"), [("gravity", 3600), ("gravity_scale", 1), ("max_fall", 640), ("corner", 16)]
)
async def test_a_setting_changed_during_a_move_is_kept(sim, hero, field, usual):
    setattr(hero.body, field, getattr(hero.body, field) * 0.75)
    await come_to_rest(sim)
    assert getattr(hero.body, field) == usual * 0.75
    hero.end()
    await sim.step()
    assert getattr(hero.body, field) == usual * 0.75


async def test_an_override_begun_during_a_move_lasts_for_its_block(sim, hero):
    body = hero.body
    with body.override(gravity_scale=0.5, max_fall=300, gravity=2000):
        await come_to_rest(sim)
        assert (body.gravity_scale, body.max_fall, body.gravity) == (0.5, 300, 2000)
    assert (body.gravity_scale, body.max_fall, body.gravity) == (1, 640, 3600)


@pytest.mark.parametrize("assigned", [False, True])
async def test_a_mode_of_ones_own_has_the_body_to_itself(sim, hero, assigned):
    body, state = hero.body, motion(hero)
    with state.override(**{} if assigned else {"mode": "talk"}):
        if assigned:
            state.mode = "talk"
        body.gravity_scale, body.vx, body.vy = 0, 3, 0
        for keys in ("jump",), ("dash", "right"), ("up",), ("down", "left"):
            sim.release("jump", "dash", "up", "left", "down")
            await sim.step()
            await sim.tap(*keys, ticks=4)
            assert (body.vx, body.vy, state.mode.value) == (3, 0, "talk")


async def test_corners_are_not_rounded_in_a_mode(sim):
    hero = load(sim)
    with motion(hero).override(mode="talk"):
        await sim.step()
        assert hero.body.corner == 0
    await sim.step()
    assert hero.body.corner == 16


async def test_gravity_set_under_fall_replaces_its_own(sim):
    body = load(sim).body
    body.y, body.gravity = 60, 600
    await sim.step()
    body.vy = 0
    await sim.step(6)
    assert body.vy == pytest.approx(60)


async def test_a_knock_back_ends_a_held_jump(sim):
    body = load(sim).body
    sim.hold("jump")
    await sim.step(4)
    body.vy = 0
    await sim.step(2)
    assert body.vy > 0


async def test_a_pad_does_not_launch_in_a_mode_but_a_jump_of_ones_own_does(sim):
    hero = load(sim)
    body, state = hero.body, motion(hero)
    with state.override(mode="swim"), state.allow("stroke", body.standing):
        body.x = 272
        await sim.step(10)
        assert body.bottom == 416
        await sim.tap("jump")
        assert body.vy == -420


@pytest.mark.parametrize(
    ("body", "move"),
    [
        (Body(20, 20), Patrol(60)),
        (Body(20, 20), CarefulPatrol(60)),
        (Body(20, 20), Chase(60, 500, 600, Hero)),
        (Platform(20, 20), Shuttle(vx=-60)),
        (Platform(20, 20), FollowPath([(-100, 0)], 60)),
    ],
)
async def test_enemies_and_platforms_wait_for_a_mode_and_then_go_on(sim, body, move):
    load(sim)
    thing = sim.world.spawn(
        type("Thing", (Entity,), {"body": body, "behaviours": (move,)}), (240, 406)
    )
    await sim.step(10)
    with motion(thing).override(mode="stunned"):
        thing.body.vx, x = 0, thing.x
        await sim.step(30)
        assert thing.x == x < 240
    await sim.step(30)
    assert thing.x == pytest.approx(x - 30, abs=2)


@pytest.mark.parametrize(
    ("body", "move"),
    [
        (Body(20, 20), Patrol(60)),
        (Body(20, 20), CarefulPatrol(60)),
        (Platform(20, 20), Shuttle(60)),
    ],
)
@pytest.mark.parametrize("vx", [0, -20])
async def test_a_speed_set_on_a_walker_is_kept(sim, body, move, vx):
    load(sim)
    thing = sim.world.spawn(
        type("Thing", (Entity,), {"body": body, "behaviours": (move,)}), (240, 406)
    )
    await sim.step(10)
    thing.body.vx = vx
    await sim.step(10)
    assert thing.body.vx == vx


async def test_a_stomp_does_not_throw_back_a_hero_in_a_mode(sim):
    class Slime(Entity):
        body = Body(20, 16)
        behaviours = (Stomp(Hero),)

    hero = load(sim)
    hero.body.teleport(100, 300)
    slime = sim.world.spawn(Slime, feet=(100, 416))
    with motion(hero).override(mode="pound"):
        await sim.until(slime.ended)
        assert hero.body.vy >= 0


async def test_looks_build_on_the_size_and_angle_that_the_game_sets(sim):
    class Blob(Entity):
        body = Body(20, 20, gravity=0, vx=60)
        sprite = Sprite("heroes/basic/stand.svg", scale_x=3)
        behaviours = (Squash(), Lean(degrees=5, speed=60))

    sprite = sim.load(Level()).spawn(Blob).sprite
    await sim.step(3)
    assert (sprite.scale_x, sprite.angle) == (3, 5)
    sprite.scale_x, sprite.angle = 2, 90
    await sim.step(3)
    assert (sprite.scale_x, sprite.angle) == (2, 95)


def test_a_weak_override_gives_way_to_an_ordinary_one_whichever_came_first():
    body = Body(step=1)
    with override(body, step=2):
        weak = weak_override(body, step=3)
        weak.__enter__()
        assert body.step == 2
    assert body.step == 3
    with override(body, step=4):
        weak.__exit__(None, None, None)
        assert body.step == 4
    assert body.step == 1
