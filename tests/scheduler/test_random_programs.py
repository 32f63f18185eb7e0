"""Random Trio programs must run on our stepper as on a slow reference that Trio's loop steps."""

import asyncio
import contextlib
import contextvars
import functools
import hashlib
import itertools
import math
import os
import random
import subprocess
import sys
import types

import pytest
import trio
from trio.lowlevel import Abort, checkpoint, current_task, reschedule, wait_task_rescheduled
from trio.testing import wait_all_tasks_blocked

from hoptick.scheduler import Scheduler, open_stage
from hoptick.waits import tick, ticks

VAR = contextvars.ContextVar("VAR", default=None)


class Reference(trio.abc.Instrument):
    """The same order, slowly: every step is taken by Trio's loop, one turn at a time."""

    def __init__(self, nursery, clock):
        self.nursery, self.clock, self.birth = nursery, clock, {}
        self.parked, self.gated = {}, set()

    def task_spawned(self, task):
        if task.parent_nursery is self.nursery or task.parent_nursery.parent_task in self.birth:
            self.birth[task] = len(self.birth)
            task.coro = self.gate(task, task.coro)

    async def gate(self, task, coro, value=None):
        while True:
            self.gated.add(task)
            await wait_task_rescheduled(lambda _: Abort.FAILED)
            try:
                trap = coro.send(value)
            except StopIteration:
                return
            value = await relay(trap)

    async def ticks(self, count=1):
        self.parked[task := current_task()] = self.clock.ticks + count

        def abort(_):
            self.parked.pop(task, None)
            return Abort.SUCCEEDED

        await wait_task_rescheduled(abort)

    tick = ticks

    def start(self, script):
        self.nursery.start_soon(script)

    @property
    def busy(self):
        return bool(self.nursery.child_tasks)

    async def step(self):
        self.clock.ticks += 1
        await wait_all_tasks_blocked()
        due = {task for task, when in self.parked.items() if when == self.clock.ticks}
        for task in due:
            del self.parked[task]
        while due or self.gated:
            for task in sorted(due | self.gated, key=self.birth.get):
                while task not in self.gated:
                    reschedule(task)
                    await wait_all_tasks_blocked()
                self.gated.remove(task)
                reschedule(task)
                await wait_all_tasks_blocked()
            due = set()


@types.coroutine
def relay(trap):
    return (yield trap)


class TickClock(trio.abc.Clock):
    """Game time for a whole Trio run, which the reference needs."""

    ticks = 0

    def start_clock(self):
        pass

    def current_time(self):
        return self.ticks * math.ceil(2**30 / 60) / 2**30

    def deadline_to_sleep_time(self, deadline):
        return 0 if deadline <= self.current_time() else math.inf


@contextlib.asynccontextmanager
async def open_reference(clock):
    async with trio.open_nursery() as nursery:
        trio.lowlevel.add_instrument(world := Reference(nursery, clock))
        yield world


class Ours:
    """The real scheduler, behind the reference's interface."""

    tick, ticks = staticmethod(tick), staticmethod(ticks)

    def __init__(self, stage, clock):
        self.scheduler, self.clock = Scheduler(stage), clock

    def start(self, script):
        self.scheduler.spawn(script, "a random behaviour")

    @property
    def busy(self):
        return bool(self.scheduler.fibers)

    async def step(self):
        self.clock.ticks += 1
        self.scheduler.step()
        await checkpoint()


@contextlib.asynccontextmanager
async def open_ours(clock):
    async with open_stage() as stage:
        yield Ours(stage, clock)


def shape(error):
    return (
        [shape(e) for e in error.exceptions]
        if hasattr(error, "exceptions")
        else (type(error).__name__, error.args if isinstance(error, ValueError) else None)
    )


def random_program(seed, opener=open_ours, least=0):
    """`least` > 0 avoids moving a deadline to now: Reference sees that mid-round, ours after."""
    log, scopes, clock, ids = [], [], TickClock(), itertools.count()
    events = [trio.Event() for _ in range(3)]
    guards, cond = [trio.Lock(), trio.Semaphore(2), trio.CapacityLimiter(2)], trio.Condition()
    channels = [trio.open_memory_channel(n) for n in (0, 2)]
    state = types.SimpleNamespace(ending=False, tick=tick)

    async def numbers():
        try:
            for i in range(3):
                await state.tick()
                yield i
        finally:
            log.append("generator closed")

    async def child(seed, depth, task_status=trio.TASK_STATUS_IGNORED):
        rng, me = random.Random(seed), next(ids)
        await block(rng, me, depth + 1)
        task_status.started(me)
        await block(rng, me, depth)

    async def block(rng, me, depth):
        for _ in range(rng.randint(0, 4)):
            op = rng.randrange(22 if depth < 4 else 13)
            try:
                result = await perform(op, rng, me, depth + 1)
            except BaseException as error:
                log.append((clock.ticks, me, op, shape(error)))
                raise
            log.append((clock.ticks, me, op, result, VAR.get()))

    async def perform(op, rng, me, depth):
        i, delay = rng.randrange(3), rng.randrange(4) / 60
        send, receive = rng.choice(channels)
        scope = scopes[-1 - rng.randrange(min(len(scopes), 12))]
        match op:
            case 0 | 1:
                await state.tick()
            case 2:
                await state.ticks(i + 1)
            case 3:
                await rng.choice([checkpoint, trio.lowlevel.cancel_shielded_checkpoint])()
            case 4:
                await trio.sleep(delay)
            case 5:
                await events[i].wait()
            case 6:
                events[i].set()
                events[i] = trio.Event()
            case 7:
                await send.send(me)
            case 8:
                return await receive.receive()
            case 9:
                scope.cancel()
            case 10:
                scope.shield = not (scope.shield or state.ending)
            case 11:
                VAR.set(me)
                scope.deadline = trio.current_time() + (delay or least)
            case 12 if i == 0:
                raise ValueError(me)
            case 13 | 14:
                with trio.CancelScope(shield=i == 0 and not state.ending) as scope:
                    scopes.append(scope)
                    if op == 14:
                        scope.relative_deadline = delay or least
                    elif i == 1:
                        scope.cancel()
                    await block(rng, me, depth)
                return scope.cancelled_caught
            case 15 | 16 | 17:
                async with trio.open_nursery() as nursery:
                    scopes.append(nursery.cancel_scope)
                    for _ in range(i + 1):
                        nursery.start_soon(child, rng.random(), depth)
                    if op == 16:
                        log.append(await nursery.start(child, rng.random(), depth))
                    await block(rng, me, depth)
            case 18:
                async with guards[i]:
                    await block(rng, me, depth)
            case 19:
                async with cond:
                    await cond.wait() if i == 0 else cond.notify(i)
            case 20:
                async with contextlib.aclosing(numbers()) as generator:
                    async for _ in generator:
                        await block(rng, me, depth + 1)
            case 21:
                try:
                    await block(rng, me, depth)
                finally:
                    with trio.move_on_after(delay, shield=True):
                        await block(rng, me, 4)

    async def behaviour(rng, me):
        while not state.ending:
            with contextlib.suppress(Exception), trio.move_on_after(0.2) as scope:
                scopes.append(scope)
                await block(rng, me, 0)
            await state.tick()

    async def main():
        async with opener(clock) as world:
            state.tick, state.ticks = world.tick, world.ticks
            for n in range(6):
                world.start(functools.partial(behaviour, random.Random(f"{seed}/{n}"), next(ids)))
            while world.busy:
                await world.step()
                if clock.ticks % 7 == 0:
                    scopes[-1].cancel()  # from outside, between ticks
                if clock.ticks >= 30:
                    state.ending = True
                    for scope in scopes:
                        scope.cancel()

    trio.run(main, clock=clock if opener is open_reference else None)
    return log


def digest(seeds):
    return hashlib.sha256(repr([random_program(s) for s in seeds]).encode()).hexdigest()


@pytest.mark.parametrize("seed", range(40))
def test_a_random_program_runs_as_on_the_reference(seed):
    ours = random_program(seed, least=1 / 60)
    assert len(ours) > 20
    assert ours == random_program(seed, open_reference, 1 / 60)


@pytest.mark.parametrize("hash_seed", "12")
def test_another_process_gives_the_same_log(hash_seed):
    environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
    output = subprocess.check_output([sys.executable, __file__], env=environment, text=True)
    assert output.strip() == digest(range(5))


def test_guest_mode_on_asyncio_gives_the_same_log(monkeypatch):
    def run_as_guest(main, clock):
        async def host():
            loop = asyncio.get_running_loop()
            trio.lowlevel.start_guest_run(
                main,
                clock=clock,
                done_callback=(done := loop.create_future()).set_result,
                run_sync_soon_threadsafe=loop.call_soon_threadsafe,
                host_uses_signal_set_wakeup_fd=True,
            )
            return (await done).unwrap()

        return asyncio.run(host())

    expected = digest(range(5))
    monkeypatch.setattr(trio, "run", run_as_guest)
    assert digest(range(5)) == expected


if __name__ == "__main__":
    print(digest(range(5)))
