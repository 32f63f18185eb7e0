"""The stock moves on plain entities. The sample heroes' tests cover those that they use."""

import itertools

import pytest
from pytest import approx

from hoptick import Body, Entity, Game, GameError, Level, Platform, ticks
from hoptick.errors import BehaviourError
from hoptick.moves import (
    AirJumps,
    Buffer,
    CarefulPatrol,
    Chase,
    Dash,
    Fall,
    FollowPath,
    Jump,
    Patrol,
    Run,
    Shuttle,
    Stomp,
    motion,
)

FLAT = "." * 40 + "\n" + "\n" * 10 + "P\n" + "#" * 40
FLOOR = 12 * 32


def kind(*moves, body=None):
    return type("Thing", (Entity,), {"body": body or Body(32, 32), "behaviours": moves})


Target = kind()


def load(sim, *moves, level=FLAT):
    sim.load(game=Game(level, kind(*moves) if moves else Target))
    return sim.hero


@pytest.mark.parametrize(
    "moves",
    [
        [Jump(height=96, time_to_top=0.35)],
        [Fall(max_speed=500), Jump(height=96, time_to_top=0.35)],
        [Fall(2 * 96 / 0.35**2), Jump(height=96)],
    ],
)
async def test_a_jump_reaches_its_height_at_its_time(sim, moves):
    load(sim, *moves)
    await sim.tap("jump")
    await sim.step(40)
    heights = [FLOOR - y for _, y in sim.trail()[0]]
    assert (max(heights), heights.index(max(heights)) + 1) == (approx(96), 21)


@pytest.mark.parametrize(
    "settings",
    [{}, {"speed": 1, "height": 1}, {"speed": 1, "time_to_top": 1}, {"height": 0}, {"speed": -5}],
)
def test_a_jump_that_makes_no_sense_is_refused(settings):
    with pytest.raises(GameError, match="Jump"):
        Jump(**settings)


async def test_a_dash_with_no_key_says_how_to_give_it_one(sim):
    with pytest.raises(BehaviourError, match="Dash needs a key"):
        load(sim, Dash(500))


@pytest.mark.parametrize(("count", "jumps"), [(0, 1), (3, 4), (None, 8)])
async def test_air_jumps_are_any_number_or_unlimited(sim, count, jumps):
    hero, seen = load(sim, AirJumps(count), Jump(300)), []
    hero.on(motion(hero).jumped, lambda jump: seen.append(jump.kind))
    for _ in range(8):
        await sim.tap("jump")
    assert seen == ["ground"] + ["air"] * (jumps - 1)


@pytest.mark.parametrize(
    "moves",
    [[Buffer(0.5), Jump(200)], [Jump(200), Buffer(0.5)], [Jump(200, buffer=0.5)], [Jump(200)]],
)
async def test_a_buffer_works_wherever_it_is_listed(sim, moves):
    load(sim, *moves)
    await sim.tap("jump")
    await sim.tap("jump")
    await sim.step(22)
    assert bool(sim.hero.body.grounded) is (moves == [Jump(200)])


async def test_a_move_can_be_given_and_taken_away(sim):
    hero = load(sim, Jump(300))
    hero.start(AirJumps(None), "wings")
    await sim.tap("jump")
    await sim.tap("jump")
    assert hero.body.vy == approx(-280)
    hero.stop("wings")
    await sim.tap("jump")
    assert hero.body.vy == approx(-240)


async def test_a_kind_of_jump_of_ones_own_goes_first(sim):
    hero = load(sim, Jump(300))
    state = motion(hero)
    with state.allow("rocket", hero.controls["up"]):
        assert state.possible_jump() == "ground"
        await sim.tap("up")
        assert state.possible_jump() == "rocket"
    assert state.possible_jump() == "ground"


async def test_half_a_stick_runs_at_half_speed(sim):
    hero = load(sim, Run(240, acceleration=1200))
    sim.hold("right", strength=0.5)
    await sim.step(20)
    assert hero.body.vx == approx(120)


async def test_no_air_control_keeps_the_speed_of_the_takeoff(sim):
    hero = load(sim, Run(240, air_control=0), Jump(300))
    await sim.tap("right", "jump")
    await sim.step(5)
    assert hero.body.vx == 240


async def track(sim, entity, count):
    places = [(entity.x, entity.y)]
    for _ in range(count):
        await sim.step()
        places.append((entity.x, entity.y))
    return places


def steps(places):
    return [(b[0] - a[0], b[1] - a[1]) for a, b in itertools.pairwise(places)]


def spawn(sim, level, thing):
    return sim.load(Level(level), game=Game(legend={"T": thing})).find(thing)


@pytest.mark.parametrize("move", [Patrol(120), CarefulPatrol(120)])
async def test_a_patrol_turns_at_walls_without_a_stop(sim, move):
    places = await track(sim, spawn(sim, "#.T.#\n#####", kind(move)), 100)
    assert [dx for dx, _ in steps(places)] == approx([-2] * 16 + [2] * 32 + [-2] * 32 + [2] * 20)


@pytest.mark.parametrize("move", [Patrol(120), CarefulPatrol(120)])
async def test_a_patrol_with_no_room_stands(sim, move):
    assert set(await track(sim, spawn(sim, "#T#\n###", kind(move)), 10)) == {(48, 16)}


@pytest.mark.parametrize(
    ("move", "falls"),
    [
        (Patrol(120), True),
        (CarefulPatrol(120, depth=31), False),
        (CarefulPatrol(120, -1, 32), True),
    ],
)
async def test_only_a_careful_patrol_turns_at_a_drop(sim, move, falls):
    places = await track(sim, spawn(sim, "#....T.#\n#...####\n########", kind(move)), 60)
    assert (places[-1][1] > 16) is falls


async def test_a_patrol_turns_at_a_corner_that_it_falls_past(sim):
    walker = spawn(sim, "#.T\n\n\n\n\n#########", kind(Patrol(120)))
    await sim.step()
    walker.body.left, walker.body.top, walker.body.vy = 33, 31, 300
    await sim.step(2)
    assert walker.body.vx == 120


@pytest.mark.parametrize(
    ("gaps", "chases"), [([384], False), ([383], True), ([383, 416], True), ([383, 417], False)]
)
async def test_a_chase_starts_near_and_ends_far(sim, gaps, chases):
    hero = load(sim)
    chaser = sim.world.spawn(kind(Chase(120, 384, 416, Target)), feet=(600, FLOOR))
    for gap in gaps:
        chaser.body.left = hero.body.right + gap
        await sim.step()
    assert chaser.body.vx == (-120 if chases else 0)


async def test_a_chaser_under_its_prey_stands_still(sim):
    load(sim, level="..P..\n..#..\n.....\n#####")
    chaser = sim.world.spawn(kind(Chase(120, 384, 416, Target)), feet=(91, 96))
    await sim.step(10)
    assert set(await track(sim, chaser, 5)) == {(80, 80)}


@pytest.mark.parametrize(("above", "stomps"), [(20.1, True), (20, False)])
async def test_a_touch_is_a_stomp_from_over_the_margin(sim, above, stomps):
    hero = load(sim)
    enemy = sim.world.spawn(kind(Stomp(Target)), feet=(200, FLOOR))
    hero.body.gravity, hero.body.vx = 0, 120
    hero.body.right, hero.y = enemy.body.left - 1, enemy.y - above
    await sim.step()
    assert (bool(enemy.ended), bool(hero.ended)) == (stomps, not stomps)


@pytest.mark.parametrize("speed", [120, 5000])
async def test_a_fall_of_any_speed_stomps_two_at_once_and_rebounds_as_fast(sim, speed):
    hero, beaten = load(sim), []
    enemies = [sim.world.spawn(kind(Stomp(Target)), feet=(x, FLOOR)) for x in (190, 210)]
    hero.on(motion(hero).stomped, beaten.append)
    hero.body.feet, hero.body.vy = (200, FLOOR - 33), speed
    await sim.step()
    assert (beaten, hero.body.vy, bool(hero.ended)) == (enemies, approx(-speed - 20), False)


@pytest.mark.parametrize(("move", "axis"), [(Shuttle(vx=-180), 0), (Shuttle(vy=180), 1)])
async def test_a_shuttle_turns_round_and_never_stalls(sim, move, axis):
    room = "#####\n#...#\n#.T.#\n#...#\n#####"
    places = await track(sim, spawn(sim, room, kind(move, body=Platform(32, 32))), 100)
    along = [place[axis] for place in places]
    assert (min(along), max(along)) == (48, 112)
    assert {round(abs(step[axis])) for step in steps(places)} == {1, 2, 3}


@pytest.mark.parametrize(
    ("loop", "stops"),
    [(False, [(80, 0), (80, -60), (80, 0), (0, 0)]), (True, [(80, 0), (80, -60), (0, 0), (80, 0)])],
)
async def test_a_path_goes_back_or_round_with_its_rider(sim, loop, stops):
    hero = load(sim)
    move = FollowPath([(80, 0), (80, -60)], 120, loop=loop, pause=ticks(5))
    lift = sim.world.spawn(kind(move, body=Platform(64, 16)), (200, 200))
    hero.body.feet = 200, 192
    places = await track(sim, lift, 185)
    rests = [place for place, later in zip(places, places[5:], strict=False) if place == later]
    assert rests == [(200 + dx, 200 + dy) for dx, dy in stops]
    assert hero.body.feet == approx((lift.x, lift.body.top))


async def test_held_gravity_is_what_fall_adds_and_none_while_physics_does(sim):
    class Plain(Entity):
        body = Body(24, 32)

    class Falling(Plain):
        behaviours = (Fall(900),)

    assert motion(sim.load("P\n#", Plain).hero).held_gravity is None
    hero = sim.load("P\n#", Falling).hero
    await sim.step()
    assert motion(hero).held_gravity == 900
