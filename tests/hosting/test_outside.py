import asyncio
import socket
import threading
from dataclasses import dataclass

import pytest
import trio

from hoptick import BehaviourError, Entity, Game, Level, Property
from hoptick.hosting import on_asyncio, play_in_asyncio, run_in_asyncio
from hoptick.replay import Playthrough, Replay, write_recording
from hoptick.testing import open_sim
from hoptick.world import OutsideError


def upload_in_a_thread(port, score):
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(b"%d\n" % score)
        return int(connection.recv(99))


async def upload_on_trio(port, score):
    async with await trio.open_tcp_stream("127.0.0.1", port) as stream:
        await stream.send_all(b"%d\n" % score)
        return int(await stream.receive_some())


@on_asyncio
async def upload_on_asyncio(port, score):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        writer.write(b"%d\n" % score)
        return int(await reader.readline())
    finally:
        writer.close()


class Board(Entity):
    answer = Property(None)
    came_on = Property(0)


def game_that_calls(work, *args, **options):
    async def script(world):
        board = world.spawn(Board)
        try:
            board.answer = await world.outside(work, *args, **options)
        except OutsideError as error:
            board.answer = f"failed: {error}"
        board.came_on = world.tick

    return Game(Level(setup=script))


async def answer_of(sim, work, *args, **options):
    board = sim.load(game=game_that_calls(work, *args, **options)).find(Board)
    await sim.until(board.came_on)
    return board.answer.value


def on_trio_alone(main):
    return trio.run(main)


def as_asyncios_guest(main):
    return asyncio.run(run_in_asyncio(main))


def on_trio_that_blocks_asyncio(main):
    async def host():
        return trio.run(main)

    return asyncio.run(host())


HOSTS = [on_trio_alone, as_asyncios_guest, on_trio_that_blocks_asyncio]


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("upload", [upload_in_a_thread, upload_on_trio, upload_on_asyncio])
def test_ticks_go_on_during_an_upload_and_the_replay_agrees_without_one(
    server, tmp_path, host, upload
):
    game = game_that_calls(upload, server.port, 7)

    async def main():
        async with open_sim() as sim:
            run = Playthrough(sim.stage, game, hashing=True)
            board = run.world.find(Board)
            while not board.came_on:
                run.step()
                await trio.sleep(0.001)
                if server.received and run.world.tick >= 20:
                    server.answer.set()
            write_recording(run.recording, tmp_path / "run.json")

            replay = Replay.open(sim.stage, game, tmp_path / "run.json")
            while not replay.done:
                replay.step()
                await trio.sleep(0.001)
            return [(b.answer.value, b.came_on.value) for b in (board, replay.world.find(Board))]

    live, replayed = host(main)
    assert live == replayed
    assert live[0] == 70
    assert live[1] > 20
    assert server.received == [7]


@pytest.mark.parametrize("host", HOSTS)
def test_asyncio_work_runs_on_the_host_loop_only_if_the_game_is_its_guest(host):
    @on_asyncio
    async def whereabouts():
        await asyncio.sleep(0)
        return threading.current_thread() is threading.main_thread(), id(asyncio.get_running_loop())

    async def main():
        async with open_sim() as sim:
            return [await answer_of(sim, whereabouts) for _ in range(2)]

    first, second = host(main)
    assert first == second
    assert first[0] is (host is as_asyncios_guest)


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("ending", ["the behaviour", "the program"])
def test_cancelling_reaches_asyncio_work_and_its_cleanup_runs(host, ending):
    log = []

    @on_asyncio
    async def listen():
        log.append("began")
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.01)
            log.append("cleaned up")

    async def main():
        async with open_sim() as sim:
            world = sim.load(game=game_that_calls(listen))
            await sim.until(lambda: log)
            if ending == "the behaviour":
                world.root.stop("script")
                await sim.step()
                with trio.fail_after(10):
                    while len(log) < 2:
                        await trio.sleep(0.005)

    host(main)
    assert log == ["began", "cleaned up"]


async def test_a_test_waits_in_real_time_while_work_is_outside(sim):
    assert await answer_of(sim, trio.sleep, 0.2) is None
    assert sim.tick < 20


@pytest.mark.parametrize("upload", [upload_in_a_thread, upload_on_trio, upload_on_asyncio])
async def test_a_refused_connection_is_an_error_that_the_behaviour_can_catch(sim, upload):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "Error" in await answer_of(sim, upload, deaf.getsockname()[1], 7)
    sim.assert_repeats()


async def test_a_result_is_read_back_as_the_type_that_was_asked_for(sim):
    @dataclass
    class Rank:
        place: int

    assert await answer_of(sim, lambda: Rank(3)) == {"place": 3}
    assert await answer_of(sim, lambda: Rank(3), returns=Rank) == Rank(3)
    assert "not what was asked for" in await answer_of(sim, lambda: "third", returns=Rank)
    assert "failed: TypeError" in await answer_of(sim, object)


@pytest.mark.parametrize("host", HOSTS[:2])
def test_unmarked_asyncio_work_is_told_of_the_mark(host):
    async def main():
        async with open_sim() as sim:
            return await answer_of(sim, asyncio.sleep, 0.01)

    assert "on_asyncio" in host(main)


@pytest.mark.parametrize(
    ("mistake", "fix"),
    [
        (lambda world: upload_on_asyncio(1, 1), r"world.outside\(upload_on_asyncio, ...\)"),
        (lambda world: world.outside(upload_on_trio(1, 1)), r"outside\(upload_on_trio, ...\)"),
    ],
)
async def test_a_call_made_the_wrong_way_is_shown_the_right_one(sim, world, mistake, fix):
    world.start(mistake)
    with pytest.raises(BehaviourError, match=fix):
        await sim.step()


def test_a_game_in_a_window_shares_its_thread_with_asyncio_tasks(unseen_display):
    async def program():
        inbox, outbox = asyncio.Queue(), asyncio.Queue()

        async def flow(app):
            question = await app.ui.outside(on_asyncio(inbox.get))
            await app.ui.outside(on_asyncio(outbox.put), question + 1)

        playing = asyncio.create_task(play_in_asyncio(Game(Level(), flow=flow)))
        await inbox.put(41)
        answer = await outbox.get()
        await playing
        return answer

    assert asyncio.run(asyncio.wait_for(program(), 20)) == 42


def test_cancelling_the_asyncio_task_cleans_the_game_up_and_another_can_follow(unseen_display):
    log = []

    async def program():
        began = asyncio.Event()

        async def script(world):
            try:
                began.set()
                await trio.sleep_forever()
            finally:
                log.append("cleaned up")

        for count in 1, 2:
            began.clear()
            playing = asyncio.create_task(play_in_asyncio(Game(Level(setup=script))))
            await began.wait()
            playing.cancel()
            with pytest.raises(asyncio.CancelledError):
                await playing
            assert log == ["cleaned up"] * count

    asyncio.run(program())


def test_a_behaviours_failure_is_raised_in_the_asyncio_task(unseen_display):
    async def script(world):
        await trio.sleep(0.05)
        raise ValueError("no such door")

    with pytest.raises(BehaviourError, match="no such door"):
        asyncio.run(play_in_asyncio(Game(Level(setup=script))))
