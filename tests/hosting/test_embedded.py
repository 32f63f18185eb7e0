import signal
import threading
import time
from pathlib import Path

import pygame
import pytest
import trio

import hoptick_assets
from hoptick import BehaviourError, Body, Canvas, Entity, Game, GameError, Level, tick
from hoptick.hosting import Embedded

ROOM = "P.........\n##########\n"
TICK = 1 / 60


async def walk(hero):
    while True:
        await tick()
        hero.body.vx = 60 * hero.controls.x


class Hero(Entity):
    body = Body(24, 32)
    behaviours = (walk,)


GAME = Game(ROOM, Hero)


def key(scancode, kind=pygame.KEYDOWN):
    return pygame.Event(kind, scancode=scancode)


def with_script(script):
    return Game(Level(ROOM, setup=script), Hero, assets=Path(hoptick_assets.__file__).parent)


def walk_and_quit(guest):
    start = guest.world.hero.x
    guest.handle(key(pygame.KSCAN_RIGHT))
    guest.handle(pygame.Event(pygame.USEREVENT))
    for _ in range(5):
        guest.update(2 * TICK)
    assert (guest.world.tick, guest.world.hero.x) == (10, pytest.approx(start + 10))
    assert not guest.over
    guest.handle(pygame.Event(pygame.QUIT))
    guest.update(TICK)
    assert guest.over


def test_a_plain_loop_gives_the_game_its_events_and_its_time():
    with Embedded(GAME) as guest:
        walk_and_quit(guest)
    assert not trio.lowlevel.in_trio_run()


def test_a_trio_program_does_the_same_and_keeps_its_own_clock():
    async def main():
        async with Embedded(GAME) as guest:
            before = time.monotonic()
            await trio.sleep(0.05)
            assert time.monotonic() - before >= 0.049
            assert guest.world.tick == 0
            walk_and_quit(guest)

    trio.run(main)


def test_the_wrong_kind_of_with_or_none_is_told_the_right_one():
    async def main():
        with pytest.raises(GameError, match="async with"), Embedded(GAME):
            pass

    trio.run(main)
    with pytest.raises(GameError, match="with Embedded"):
        Embedded(GAME).update(TICK)


def test_two_games_keep_their_own_time_and_may_close_in_any_order():
    first, second = Embedded(GAME).__enter__(), Embedded(GAME).__enter__()
    first.update(3 * TICK)
    assert (first.world.tick, second.world.tick) == (3, 0)
    first.__exit__()
    second.update(TICK)
    assert second.world.tick == 1
    second.__exit__()


def test_it_draws_and_points_within_a_subsurface_and_a_canvas_draws_there_too():
    def paint(surface, view):
        surface.fill("blue", (*view.world_to_target(100, 0), 4, 4))

    screen = pygame.Surface((600, 400))
    screen.fill("red")
    with Embedded(with_script(lambda world: world.show(Canvas(paint)))) as guest:
        guest.draw(screen.subsurface((100, 100, 480, 270)))
        blue = pygame.mask.from_threshold(screen, "blue", (1, 1, 1)).get_bounding_rects()[0]
        guest.handle(pygame.Event(pygame.MOUSEMOTION, pos=blue.topleft))
        guest.update(TICK)
        assert guest.world.pointer == pytest.approx((100, 0), abs=2)
    assert screen.get_at((99, 99)) == pygame.Color("red") != screen.get_at((100, 100))


def test_outside_work_moves_on_as_the_loop_updates():
    answers = []

    async def script(world):
        await world.outside(trio.sleep, 0.02)
        answers.append(await world.outside(lambda: threading.current_thread().daemon))

    with Embedded(with_script(script)) as guest:
        while not answers and guest.world.tick < 2000:
            guest.update(TICK)
            time.sleep(0.005)
    assert answers == [True]


def test_an_error_of_the_host_or_of_a_behaviour_comes_out_plain_after_cleanup():
    log = []

    async def script(world):
        try:
            await tick()
            raise ValueError("no such door")
        finally:
            log.append("cleaned up")

    with pytest.raises(ZeroDivisionError), Embedded(with_script(script)):
        raise ZeroDivisionError
    with pytest.raises(BehaviourError, match="door"), Embedded(with_script(script)) as guest:
        guest.update(TICK)
    with pytest.raises(GameError, match="unknown level"), Embedded(GAME, "nowhere"):
        pass
    assert log == ["cleaned up"] * 2
    assert not trio.lowlevel.in_trio_run()


@pytest.mark.parametrize("place", ["the host", "a behaviour", "the framework"])
def test_ctrl_c_is_a_plain_keyboard_interrupt_wherever_it_lands(place):
    protected = trio.lowlevel.enable_ki_protection(lambda: signal.raise_signal(signal.SIGINT))

    async def script(world):
        await tick()
        protected() if place == "the framework" else signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt), Embedded(with_script(script)) as guest:
        if place == "the host":
            signal.raise_signal(signal.SIGINT)
            pytest.fail("the host was not interrupted")
        for _ in range(1000):
            guest.update(TICK)
            time.sleep(0.001)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert not trio.lowlevel.in_trio_run()


@pytest.mark.parametrize("sound", [True, False])
def test_the_hosts_mixer_is_shared_and_left_as_it_was(sound):
    async def script(world):
        await tick()
        world.play_sound("sounds/goal.wav", pitch=2)

    pygame.mixer.init(22050, -16, 1, allowedchanges=0)
    try:
        pygame.mixer.music.set_volume(0.5)
        with Embedded(with_script(script), sound=sound) as guest:
            guest.update(TICK)
            playing = pygame.mixer.Channel(0).get_sound()
            assert (playing is not None) == sound
            if playing:
                whole = pygame.Sound(guest.app.sounds[0].path).get_length()
                assert playing.get_length() == pytest.approx(whole / 2, rel=0.02)
        assert pygame.mixer.get_init() == (22050, -16, 1)
        assert pygame.mixer.music.get_volume() == 0.5
    finally:
        pygame.mixer.quit()


def test_the_host_may_quit_pygame_before_the_block_ends(unseen_display):
    pygame.init()
    screen = pygame.display.set_mode((320, 180))
    with Embedded(GAME) as guest:
        guest.draw(screen)
        pygame.quit()
    assert not trio.lowlevel.in_trio_run()
