"""Entities own behaviours: starting, replacing and ending."""

import gc
import weakref
from dataclasses import dataclass

import pytest
import trio

from hoptick import (
    BehaviourError,
    Bitmap,
    Body,
    Entity,
    GameError,
    Group,
    Property,
    Rectangle,
    Signal,
    Tile,
    tick,
    ticks,
    tween,
)


@pytest.mark.parametrize("killed_on", [3, 5])
@pytest.mark.parametrize("killer_first", [True, False])
async def test_an_ended_sleeper_runs_no_next_line_and_cleans_up_once(
    sim, world, killed_on, killer_first
):
    log = []

    async def sleep(_):
        try:
            await ticks(5)
            await tick() if not killer_first else None  # the older one has had its turn by then
            log.append("woke")
        finally:
            log.append(("cleanup", world.tick))

    async def kill(_):
        await ticks(killed_on)
        sleeper.end()

    sleeper, killer = world.spawn(Entity), world.spawn(Entity)
    starts = [(killer, kill), (sleeper, sleep)]
    for entity, script in starts if killer_first else reversed(starts):
        entity.start(script)
    await sim.step(10)
    assert log == [("cleanup", killed_on)]


async def test_an_entity_that_ends_itself_stops_at_its_next_await_even_if_that_holds(sim, thing):
    log, ready = [], Property(True)

    async def script(me):
        me.end()
        await ready
        log.append("ran on")

    behaviour = thing.start(script)
    await sim.step()
    assert (log, behaviour.running) == ([], False)


async def test_a_behaviour_ended_before_its_first_turn_never_runs(sim, thing):
    log = []

    async def script(_):
        log.append("ran")

    thing.start(script)
    thing.end()
    assert await sim.until(thing.start(script)) is False
    assert log == []


async def test_children_end_with_their_parent_but_not_the_other_way(sim, thing):
    first, second = thing.spawn(Entity), thing.spawn(Entity)
    grandchild = second.spawn(Entity)
    first.end()
    assert (thing.children, bool(thing.ended)) == ([second], False)
    thing.end()
    assert second.ended and grandchild.ended
    assert thing.spawn(Entity).ended
    assert not sim.world.entities


@pytest.mark.parametrize("how", ["behaviour", "tween"])
@pytest.mark.parametrize(("ended_on", "expected"), [(4, (4, False)), (11, (10, True))])
async def test_a_waiter_can_tell_that_a_walk_was_cut_short(sim, world, how, ended_on, expected):
    walker, log = world.spawn(Entity), []

    async def direct(_):
        walk = tween(walker, ticks(10), x=100)
        done = await (walker.start(walk) if how == "behaviour" else walk)
        log.append((world.tick, done))

    world.start(direct)
    world.root.once(ticks(ended_on), walker.end)
    await sim.step(20)
    assert log == [expected]


async def test_ten_thousand_waiters_leave_nothing_behind(sim, world):
    silent, tasks = Signal(), trio.lowlevel.current_statistics().tasks_living

    class Waiter(Entity):
        behaviours = (lambda _: silent,)

    waiters = [world.spawn(Waiter) for _ in range(10_000)]
    refs = [weakref.ref(each) for each in waiters]
    await sim.step()
    assert len(silent._watchers) == 10_000
    while waiters:
        waiters.pop().end()
    await sim.step()
    gc.collect()
    assert not silent._watchers and not world.entities and not world._scheduler.fibers
    assert trio.lowlevel.current_statistics().tasks_living == tasks
    assert not any(ref() for ref in refs)


async def test_a_restarted_behaviour_begins_after_the_old_cleanup(sim, world):
    class Flier(Entity):
        body = Body(8, 8)

    flier, log = world.spawn(Flier), []

    async def glide(scale):
        log.append(("begin", scale, flier.body.gravity_scale))
        try:
            with flier.body.override(gravity_scale=scale):
                await trio.sleep_forever()
        finally:
            with trio.CancelScope(shield=True):
                await ticks(2)
            log.append(("end", scale))

    flier.start(glide(2), "air")
    await sim.step()
    flier.start(glide(3), "air")
    await sim.step()
    flier.start(glide(4), "air")
    await sim.step(4)
    assert log == [("begin", 2, 1), ("end", 2), ("begin", 4, 1)]
    assert [each.name for each in flier.running] == ["air"]


async def test_a_dropped_closure_still_runs(sim, thing):
    log = []

    def start():
        async def closure(_):
            await ticks(3)
            log.append("ran")

        thing.start(closure)

    start()
    await sim.step()
    gc.collect()
    await sim.step(2)
    assert log == ["ran"]


async def test_each_entity_gets_its_own_copy_of_what_its_class_declares(world):
    @dataclass
    class Slime(Entity):
        speed: float = 1
        body = Body(10, 20)
        look = Rectangle()
        health = Property(3)
        hit = Signal[int]()

    class Boss(Slime):
        pass

    one, two = world.spawn(Slime, feet=(0, 100)), world.spawn(Boss(speed=2), at=(50, 60))
    one.health = 1
    assert (one.health.value, two.health.value) == (1, 3)
    assert (one.y, two.y, two.speed) == (90, 60, 2)
    assert one.hit is not two.hit and one.look is not two.look
    assert one.look in world.scene.visuals
    one.end()
    assert one.look not in world.scene.visuals and world.find(Slime) is two


async def test_fifty_behaviours_in_nested_nurseries_run_oldest_first(sim, world):
    log = []

    async def branch(path):
        async with trio.open_nursery() as nursery:
            born.append(path)
            for n in range(7 if len(path) < 2 else 0):
                nursery.start_soon(branch, (*path, n))
            await tick()
            log.append(path)

    born = []
    world.start(branch(()))
    await sim.step()
    assert len(log) == 57 and log == born == sorted(born, key=lambda path: (len(path), path))


async def test_an_entity_with_no_body_or_world_says_what_to_do(thing):
    class Eager(Entity):
        def __init__(self):
            self.start(tick())

    with pytest.raises(GameError, match=r"Entity#1 has no body: put `body = Body"):
        thing.body.vx = 1
    with pytest.raises(GameError, match="Eager is not in a world yet"):
        Eager()
    with pytest.raises(GameError, match="define it with `async def`"):
        thing.start(lambda _: None)


async def test_cleanup_that_raises_fails_the_run(sim, thing):
    async def script(_):
        try:
            await trio.sleep_forever()
        finally:
            raise KeyError("lost")

    thing.start(script)
    await sim.step()
    thing.end()
    with pytest.raises(BehaviourError, match="KeyError: 'lost'"):
        await sim.step()


async def test_an_entity_hides_a_member_of_its_group_and_may_do_so_twice(sim, world):
    entity, box = world.spawn(Entity), Rectangle(4, 4)
    group = entity.show(Group(box))
    for visual in box, box, group, group:
        entity.hide(visual)
        assert visual.scene is None


async def test_a_bitmap_is_refused_as_the_picture_of_a_tile(sim, world):
    with pytest.raises(GameError, match="must be a file"):
        world.fill(Tile(Bitmap("#", {"#": "red"})), 0, 0, 1, 1)
