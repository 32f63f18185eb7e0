"""Under upward gravity, a mirrored level gives the mirrored path."""

import random

import pytest

from hoptick import Body, Entity, Game, Level, Platform, Sprite, Surface, Tile
from hoptick.moves import (
    AirJumps,
    CarefulPatrol,
    Climb,
    DropThrough,
    FastFall,
    Jump,
    Lean,
    Run,
    ShortHop,
    Shuttle,
    Stomp,
    modern,
    motion,
)

ROWS = [
    "################",
    "#..............#",
    "#..............#",
    "#..............#",
    "#...H....##....#",
    "#...H..........#",
    "#...H..........#",
    "#.#.H...===..#.#",
    "#...H..........#",
    "######b##m######",
]
HEIGHT = 32 * len(ROWS)
LEGEND = {"b": Tile(surface=Surface(bounce=1.5)), "m": Tile(surface=Surface(jump=0.5))}
PLAIN = Run(200), Jump(height=80, coyote=0.1, buffer=0.1), AirJumps(1), ShortHop()
TIMED = Run(200), Jump(height=80, time_to_top=0.3), FastFall(900), DropThrough()
UPWARD = {"gravity": -1200}, {"gravity_scale": -1}


def load(sim, settings, moves, rows=ROWS, at=(208, 200)):
    """Gives a hero in the level, or with upward `settings` both of them mirrored."""
    text = "\n".join(rows[::-1] if settings else rows)
    keys = {"dash": "x", "jump": "space"}
    sim.load(Level(text), game=Game(legend=LEGEND, keys=keys, assets=sim.game.assets))
    return spawn(sim, Body(24, 32, **settings), moves, at, bool(settings))


def spawn(sim, body, moves, at, mirrored):
    kind = type("Thing", (Entity,), {"body": body, "behaviours": moves})
    return sim.world.spawn(kind, (at[0], HEIGHT - at[1] if mirrored else at[1]))


async def trace(sim, things, count):
    path, down = [], things[0].body.gravity_direction
    for _ in range(count):
        await sim.step()
        for each in things:
            path += each.x, each.y if down > 0 else HEIGHT - each.y, bool(each.ended)
    return path


@pytest.mark.parametrize("upward", UPWARD)
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("moves", "actions"),
    [
        (PLAIN, "left right jump"),
        (TIMED, "left right jump down"),
        (
            tuple(each for each in modern(dash=None) if type(each) is not Climb),
            "left right jump down",
        ),
        (modern(), "left right jump dash"),
    ],
)
async def test_random_play_is_mirrored(sim, upward, seed, moves, actions):
    async def play(settings):
        hero, chance, path = load(sim, settings, moves), random.Random(seed), []
        for _ in range(40):
            held = [each for each in actions.split() if chance.random() < 0.4]
            sim.hold(*held)
            path += await trace(sim, [hero], chance.randrange(1, 20))
            for each in held:
                sim.release(each)
        return path

    usual = await play({})
    assert max(usual[1::3]) - min(usual[1::3]) > 40
    assert await play(upward) == pytest.approx(usual, abs=1e-3)


@pytest.mark.parametrize("top", ["#...H....##....#", "#========##....#"])
async def test_ladders_and_dashes_go_the_way_that_the_keys_point(sim, top):
    async def play(settings, up, down):
        rows = [*ROWS[:4], top, *ROWS[5:]]
        hero, path = load(sim, settings, modern(), rows, at=(144, 272)), []
        sim.world.fill(Tile(zone="ladder"), 128, 160 if settings else 128, 1, 1)
        for held, count in ([], 5), ([up], 90), ([], 5), ([down], 30), ([up, "dash"], 12):
            sim.hold(*held)
            path += await trace(sim, [hero], count)
            for each in held:
                sim.release(each)
        return path

    usual = await play({}, "up", "down")
    assert usual[1::3][99] == pytest.approx(128 - 16) and usual[1::3][129] > 160
    assert await play(UPWARD[1], "down", "up") == pytest.approx(usual, abs=1e-3)


async def test_a_careful_patrol_keeps_to_its_ledge_and_is_stomped(sim):
    async def play(settings):
        hero = load(sim, settings, (), at=(60, 100))
        moves = CarefulPatrol(60), Stomp(type(hero))
        enemy = spawn(sim, Body(20, 16, **settings), moves, (320, 120), bool(settings))
        path = await trace(sim, [hero, enemy], 200)
        hero.body.teleport(enemy.x, enemy.y - 40 * hero.body.gravity_direction)
        path += await trace(sim, [hero, enemy], 30)
        assert enemy.ended and not hero.ended
        return path

    assert await play(UPWARD[0]) == pytest.approx(await play({}), abs=1e-3)


async def test_a_lift_turns_for_its_rider_who_jumps_with_its_speed(sim):
    async def play(settings):
        hero = load(sim, settings, modern(), at=(400, 120))
        shuttle = Shuttle(vy=60 if settings else -60)
        lift = spawn(sim, Platform(32, 8, one_way=True), (shuttle,), (400, 140), bool(settings))
        path = await trace(sim, [hero, lift], 15)
        await sim.tap("jump")
        return path + await trace(sim, [hero, lift], 150)

    assert await play(UPWARD[1]) == pytest.approx(await play({}), abs=1e-3)


async def test_a_lean_is_mirrored(sim):
    hero = load(sim, UPWARD[1], ())
    hero.sprite, hero.body.vx = Sprite("heroes/basic/stand.svg"), 60
    hero.start(Lean(degrees=5, speed=60))
    await sim.step()
    assert hero.sprite.angle == -5


@pytest.mark.parametrize("field", ["gravity", "gravity_scale"])
@pytest.mark.parametrize("action", ["jump", "dash"])
async def test_a_flip_in_the_middle_of_a_move_is_kept(sim, field, action):
    for moment in range(1, 30, 2):
        hero = load(sim, {}, modern(), at=(60, 140))
        await sim.step(30)
        await sim.tap(action, ticks=moment)
        setattr(hero.body, field, -getattr(hero.body, field))
        await sim.step(90)
        assert hero.body.standing and hero.body.ceiling and not motion(hero).mode
