import itertools
import re
import time

import pygame

from hoptick import Entity, Game, Level, all_of, tick, ticks
from hoptick.devtools.panels import colors
from hoptick.devtools.panels.inspector import Probe
from hoptick.devtools.panels.probes import attached
from hoptick.project import find_game
from hoptick.rendering import viewport


def panel(desk):
    rows = desk.bench.inspector.rows
    return "\n".join(
        "".join(words for words, _ in row.parts) + f" | {row.right_text}" for row in rows
    )


def click_on(desk, x, y):
    desk.click(*viewport(desk.loop.surface.size, desk.world.scene).world_to_target(x, y))


async def test_it_shows_each_behaviours_wait_its_length_and_its_line(sim, open_desk):
    with open_desk(sim, "meadow") as desk:
        desk.press("f1")
        desk.ticks(60)
        desk.down("space")
        desk.ticks(8)
        text = panel(desk)
        assert re.search(r"jump awaits jump: up or grounded.* \| 7 ticks\n", text)
        assert re.search(r"meadow.py:\d+ await \(button.up .* \| [\d.]+ µs", text)
        assert "jumping=True" in text
        desk.press("f1")
        assert desk.loop.surface.size == desk.loop.window.surface.size


async def test_it_draws_boxes_contacts_and_the_trail(sim, open_desk, level):
    with open_desk(sim, level) as desk:
        desk.ticks(40)
        marks = colors.PICKED, colors.CONTACT, colors.TERRAIN["solid"]
        assert not any(map(desk.pixels, marks))
        desk.press("f1")
        assert all(map(desk.pixels, marks))
        still = desk.pixels(colors.TRAIL)
        desk.down("space")
        desk.ticks(15)
        assert not desk.pixels(colors.CONTACT)
        assert desk.pixels(colors.TRAIL) > still + 20


async def test_a_click_picks_an_entity_and_the_pick_outlives_a_rewind(sim, open_desk, pond):
    with open_desk(sim) as desk:
        desk.press("f1")
        desk.ticks(40)
        fly = list(desk.world.entities.values())[2]
        click_on(desk, fly.x, fly.y)
        assert panel(desk).startswith(f"{fly} | at")
        desk.press("f6")
        assert panel(desk).startswith(f"{fly} | at")
        assert list(attached(desk.run, Probe).lanes._lanes) == ["buzz"]
        click_on(desk, fly.x, fly.y - 100)
        assert desk.bench.inspector.picked(desk.world) is desk.world.hero


async def test_the_tree_scrolls_and_a_click_on_a_row_picks(sim, open_desk, pond):
    with open_desk(sim) as desk:
        desk.press("f1", "f5")
        rows = desk.bench.inspector.rows
        desk.post(pygame.MOUSEWHEEL, y=-1)
        desk.settle()
        assert desk.bench.inspector.rows[0] == rows[4]
        rows = desk.bench.inspector.rows
        number = next(n for n, row in enumerate(rows) if type(row.entity).__name__ == "Fly")
        desk.click(700, 18 + 16 * number)
        assert desk.bench.inspector.picked(desk.world) is rows[number].entity


async def test_time_is_counted_only_for_behaviours_that_ran(sim, open_desk, pond):
    with open_desk(sim) as desk:
        desk.press("f1")
        desk.ticks(70)
        timed = attached(desk.run, Probe).stopwatch.microseconds
        walk, hop, _ = desk.world.hero.running
        assert timed(walk) > 0
        assert timed(hop) == 0


async def test_ticks_that_a_scrub_passes_over_are_not_timed(sim, open_desk, pond, monkeypatch):
    monkeypatch.setattr(time, "perf_counter_ns", itertools.count(step=1000).__next__)
    with open_desk(sim) as desk:
        desk.ticks(600)
        desk.press("f1", "f5")
        desk.scrub_to(20)
        desk.scrub_to(500)
        walk = desk.world.hero.running[0]
        assert attached(desk.run, Probe).stopwatch.microseconds(walk) == 1


async def test_a_lane_breaks_where_a_long_wait_ends_on_the_same_line(sim):
    async def beat(count):
        while True:
            await ticks(count)

    thing = sim.load(Level()).spawn(Entity)
    thing.start(beat(1), "quick")
    thing.start(beat(5), "slow")
    chart = sim.lanes(thing)
    await sim.step(12)
    assert [[span.first for span in lane.spans] for lane in chart._lanes.values()] == [
        [1],
        [1, 5, 10],
    ]


async def test_it_opens_over_menus_and_in_a_tiny_window(sim, open_desk, level):
    with open_desk(sim) as desk:
        desk.loop.window._window.size = 160, 90
        desk.press("f1", "f6", "f7", "f5")
        desk.ticks(3)
        assert desk.bench.inspector.rows
        assert not desk.bench.error


async def test_the_test_kit_charts_the_line_of_each_tick(sim, pond):
    sim.load(game=find_game())
    chart = sim.lanes()
    await sim.step(3)
    await sim.tap("jump")
    await sim.step(42)
    assert str(chart).splitlines() == [
        "Frog#4, ticks 1 to 46",
        "tick  1         11        21        31        41",
        "walk  " + "a" * 46,
        "hop   aaa" + "b" * 38 + "aaaaa",
        "eat   " + "a" * 46,
        "",
        "walk  a  frog.py:8 await tick()",
        'hop   a  frog.py:14 await frog.controls["jump"].press(when=frog.body.grounded)',
        "hop   b  frog.py:17 await frog.body.lands()",
        "eat   a  frog.py:21 async for fly in frog.body.touches(Fly):",
    ]


async def test_a_chart_has_gaps_where_nothing_ran_and_keeps_600_ticks(sim):
    async def blink(entity):
        await ticks(2)
        await tick()

    thing = sim.load(Level()).spawn(Entity)
    chart = sim.lanes(thing)
    for _ in range(2):
        thing.start(blink)
        await sim.step(4)
    assert "blink  ab  ab\n" in str(chart)
    await sim.step(597)
    assert list(chart._lanes) == ["blink"]
    await sim.step()
    assert (chart._first, chart._lanes) == (7, {})


async def test_a_game_with_no_hero_charts_the_worlds_own_behaviours(sim):
    async def line():
        await ticks(9)

    async def story(world):
        await all_of(line(), line())

    sim.load(game=Game(Level(setup=story)))
    chart = sim.lanes()
    await sim.step(3)
    assert str(chart).startswith("the world") and "story" in chart._lanes
    assert "story awaits its nursery's tasks" in sim.tree()


async def test_it_adds_up_the_time_of_the_behaviours_of_one_name(sim, open_desk):
    async def think(boid):
        while True:
            await tick()
            time.sleep(0.001)

    class Boid(Entity):
        behaviours = (think,)

    game = Game(Level(setup=lambda world: [world.spawn(Boid) for _ in range(3)]))
    with open_desk(sim, game=game) as desk:
        desk.press("f1")
        desk.frames(5)
        costs = attached(desk.run, Probe).stopwatch._sum()
        ((name, seconds),) = costs.costliest
        assert name == "think of Boid x 3" and costs.behaviours == seconds >= 0.003
        assert costs.physics > 0 and costs.rest > 0
        desk.press("f1")
        assert "_run_tick" not in vars(desk.world) and "_step" not in vars(desk.world.space)
