"""The edges of stepping real Trio tasks in line."""

import contextlib
import gc
import os
import signal
import sys
import time
import weakref

import pytest
import trio

from hoptick.errors import BehaviourError, MistakeError
from hoptick.scheduler import Scheduler, open_stage
from hoptick.scheduler.guards import check_not_compared
from hoptick.waits import tick, ticks


def play(*scripts, steps=3, then=None, **options):
    async def main():
        async with open_stage(**options) as stage:
            scheduler = Scheduler(stage)
            for script in scripts:
                scheduler.spawn(script, getattr(script, "__name__", "script"))
            scheduler.settle()
            for _ in range(steps):
                scheduler.step()
            return then and await then(scheduler)

    return trio.run(main)


def test_cleanup_is_in_order_and_may_wait_even_when_the_driver_fails():
    log = []

    async def slow(name):
        try:
            await trio.sleep_forever()
        finally:
            with trio.CancelScope(shield=True):
                await tick()
                await trio.sleep(1)
            log.append(name)

    async def fail(_):
        raise KeyError

    with pytest.raises(KeyError):
        play(*[lambda n=n: slow(n) for n in range(9)], then=fail)
    assert log == list(range(9))


@pytest.mark.parametrize("wait", [tick, trio.sleep_forever])
def test_cleanup_that_never_ends_does_not_hang_the_exit(wait):
    turns = []

    async def stubborn():
        with trio.CancelScope(shield=True):
            try:
                while True:
                    with contextlib.suppress(Exception):
                        await wait()
            finally:
                turns.append(1)

    async def nested():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(stubborn)

    play(stubborn, nested)
    assert turns == [1, 1]


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_cleanup_that_swallows_every_interruption_is_dropped():
    turns = []

    async def deaf():
        with trio.CancelScope(shield=True):
            while True:
                try:
                    await tick()
                except GeneratorExit:
                    raise
                except BaseException:
                    turns.append(1)

    play(deaf)
    gc.collect()
    assert len(turns) == 10


def test_io_and_threads_wake_a_behaviour():
    done, (read, write) = [], os.pipe()

    async def script():
        for number in range(20):
            if os.name == "posix":
                await trio.lowlevel.wait_writable(write)
            done.append(await trio.to_thread.run_sync(int, number))

    async def drive(scheduler):
        while scheduler.fibers:
            scheduler.step()
            await trio.lowlevel.checkpoint()

    play(script, then=drive)
    os.close(read)
    os.close(write)
    assert done == list(range(20))


def test_closing_waits_for_a_thread_that_cannot_be_abandoned():
    done = []

    async def script():
        await trio.to_thread.run_sync(lambda: (time.sleep(0.05), done.append(True)))

    play(script)
    assert done == [True]


def test_ctrl_c_interrupts_a_running_behaviour():
    async def busy():
        await tick()
        signal.raise_signal(signal.SIGINT)
        raise AssertionError("not interrupted")

    with pytest.raises(KeyboardInterrupt):
        play(busy, trio.sleep_forever)


def test_a_loop_with_no_await_is_stopped_and_named():
    async def forgetful():
        while True:
            tick()

    with pytest.raises(BehaviourError, match=r"forgetful on tick 0 at .*test_stepper.*never waits"):
        play(forgetful, stall_seconds=0.1)


def test_a_checkpoint_loop_is_an_error_and_no_hang():
    async def spin():
        while True:
            await trio.lowlevel.checkpoint()

    with pytest.raises(BehaviourError, match=r"spin at .* never waits for a tick"):
        play(spin)


def test_trio_sleep_counts_game_time_and_is_never_a_tick_late():
    spans = []

    async def sleeper():
        while True:
            start = trio.current_time()
            await trio.sleep(0.1)
            spans.append(round((trio.current_time() - start) * 60))

    play(sleeper, steps=600)
    assert spans == [6] * 100


def test_trio_sleep_outside_a_behaviour_counts_real_time():
    async def nap(scheduler):
        await trio.sleep(0.001)
        return scheduler.tick

    assert play(trio.sleep_forever, steps=2, then=nap) == 2


def test_each_world_has_its_own_time():
    log = []

    async def main():
        async with open_stage() as stage:
            fast, slow = Scheduler(stage), Scheduler(stage)
            for world in fast, slow:

                async def fuse(world=world):
                    await trio.sleep(0.5)
                    log.append((world is fast, fast.tick, slow.tick))

                world.spawn(fuse, "fuse")
                world.settle()
            for _ in range(30):
                fast.step()
                fast.step()
                slow.step()

    trio.run(main)
    assert log == [(True, 30, 14), (False, 60, 30)]


def test_a_deadline_moved_to_now_fires_in_this_tick():
    log = []

    async def script():
        await tick()
        with trio.CancelScope() as scope:
            scope.deadline = trio.current_time()
            await tick()
        log.append(round(trio.current_time() * 60))

    play(script)
    assert log == [1]


@pytest.mark.parametrize("wait", [tick, lambda: ticks(9), trio.sleep_forever])
def test_cancelling_frees_locals_without_the_cycle_collector(wait):
    refs, scope = [], trio.CancelScope()

    async def script():
        refs.append(weakref.ref(local := set()))
        with scope:
            await wait()
        del local

    async def cancel(scheduler):
        scope.cancel()
        scheduler.step()
        return [ref() for ref in refs]

    gc.disable()
    try:
        assert play(script, steps=0, then=cancel) == [None]
    finally:
        gc.enable()


@pytest.mark.parametrize("wait", [tick, lambda: ticks(1)])
def test_a_cancel_of_self_older_and_younger_takes_effect_in_this_tick(wait):
    log, scopes = [], [trio.CancelScope() for _ in range(3)]

    async def script(n):
        with scopes[n]:
            while True:
                await wait()
                log.append(f"move{n}")
                if n == 1:
                    for scope in scopes:
                        scope.cancel()
        log.append(f"gone{n}")

    play(*[lambda n=n: script(n) for n in range(3)], steps=1)
    assert " ".join(log) == "move0 move1 gone2 gone0 gone1"


def test_churn_leaves_nothing_behind():
    async def brief(n):
        with trio.move_on_after(1 / 60), trio.move_on_after(99 + n):
            await ticks(1000 + n)

    async def churn(scheduler):
        for n in range(200):
            scheduler.spawn(lambda n=n: brief(n), "brief")
            scheduler.step()
        scheduler.step()
        return (
            scheduler.fibers,
            scheduler.stepper.parked,
            scheduler.timers,
            scheduler.stepper.deadlines,
        )

    assert play(then=churn) == ({}, {}, {}, {})


def test_a_behaviour_cannot_step_its_own_world_or_open_a_stage():
    async def misuse(scheduler):
        async def script():
            with pytest.raises(MistakeError, match="its own world"):
                scheduler.settle()
            with pytest.raises(MistakeError, match="cannot open a stage"):
                async with open_stage():
                    pass
            log.append("refused")

        log = []
        scheduler.spawn(script, "script")
        scheduler.step()
        return log

    assert play(then=misuse) == ["refused"]


def test_the_last_stage_to_close_leaves_trio_as_it_was():
    async def main():
        runner = trio._core._run.GLOBAL_RUN_CONTEXT.runner
        before = runner.deadlines, dict(runner.instruments["_all"]), sys.get_asyncgen_hooks()
        for _ in range(2):
            with trio.move_on_after(0.05) as scope:
                async with open_stage() as stage:
                    async with open_stage():
                        pass
                    scheduler = Scheduler(stage)
                    scheduler.spawn(lambda: trio.sleep(1 / 60), "nap")
                    scheduler.settle()
                    scheduler.step()
                    assert not scheduler.fibers
                await trio.sleep_forever()
            assert scope.cancelled_caught
            assert before == (
                runner.deadlines,
                runner.instruments["_all"],
                sys.get_asyncgen_hooks(),
            )

    trio.run(main)


@pytest.mark.parametrize(
    ("line", "refused"),
    [
        ("await lives == 0", True),
        ("await lives != lives.most", True),
        ("await lives", False),
        ("return await lives, lives == 0", False),
        ("await lives; lives == 0", False),
    ],
)
def test_a_comparison_with_the_result_of_an_await_is_seen(line, refused):
    class Lives:
        most = 3

        def __await__(self):
            check_not_compared(sys._getframe(1))
            return iter(())

    exec(f"async def script(lives): {line}", names := {})
    with pytest.raises(MistakeError if refused else StopIteration):
        names["script"](Lives()).send(None)
