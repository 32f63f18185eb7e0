import copy
import subprocess
import sys
from pathlib import Path

import pytest
import trio

from hoptick import Game, World
from hoptick.errors import GameError
from hoptick.levels import Frame, Tile, TileArt
from hoptick.scene import Circle, Particles, Scene, Sprite, Text
from hoptick.scheduler import Scheduler, open_stage
from hoptick.waits import Property, ticks, tween

WALK, STAND = "hero/walk_*.png", "hero/stand.png"


@pytest.fixture
def run(assets):
    """Runs `script(scene)` as a behaviour, to its end."""

    async def main(script):
        async with open_stage() as stage:
            scheduler, ended = Scheduler(stage), []
            scene = Scene(scheduler, assets)
            scheduler.spawn(lambda: script(scene), "test", lambda _, done, __: ended.append(done))
            scheduler.settle()
            while not ended and scheduler.tick < 300:
                scene._begin_tick()
                scheduler.step()
            assert ended == [True]

    return lambda script: trio.run(main, script)


@pytest.fixture
def scene(assets):
    class Clock:
        tick, rate = 0, 60

        def admit(self, thing):
            pass

    return Scene(Clock(), assets)


def frames(sprite, count):
    seen = []
    for _ in range(count):
        seen.append(sprite.frame)
        due = sprite._next_frame_tick()
        sprite.scene._scheduler.tick += 1
        assert sprite.frame == seen[-1] or sprite.scene._scheduler.tick >= due
    return seen


def test_the_scene_loads_no_pygame():
    check = "import sys, hoptick.scene; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_an_animation_loops_from_when_it_is_shown(scene):
    scene._scheduler.tick = 7
    assert frames(scene.show(Sprite(WALK, fps=30)), 8) == [0, 0, 1, 1, 2, 2, 0, 0]


def test_an_animation_that_does_not_loop_keeps_its_last_frame(scene):
    assert frames(scene.show(Sprite(WALK, fps=60, loop=False)), 5) == [0, 1, 2, 2, 2]


def test_playing_the_same_picture_goes_on_and_another_starts_over(scene):
    sprite = scene.show(Sprite(WALK, fps=60))
    scene._scheduler.tick = 1
    sprite.play(WALK)
    assert sprite.frame == 1
    sprite.play(STAND)
    sprite.play(WALK)
    assert sprite.frame == 0


def test_a_change_of_fps_skips_no_frame(scene):
    sprite = scene.show(Sprite(WALK, fps=60))
    scene._scheduler.tick = 1
    sprite.fps = 30
    assert frames(sprite, 4) == [1, 1, 2, 2]


def test_a_frame_can_be_chosen(scene):
    sprite = scene.show(Sprite(WALK, fps=0))
    sprite.frame = 2
    assert frames(sprite, 3) == [2, 2, 2]


def test_a_tile_animates_by_its_own_timing(scene, assets):
    art = TileArt(assets.path(STAND), None, 8, 8)
    moving = TileArt(None, None, 8, 8, animation=(Frame(art, 1 / 60), Frame(art, 3 / 60)))
    assert frames(scene.show(Sprite(Tile(moving))), 6) == [0, 1, 1, 1, 0, 1]


@pytest.mark.parametrize("loop", [True, False])
def test_the_wait_of_play_ends_after_one_pass(run, loop):
    async def script(scene):
        sprite = scene.show(Sprite(STAND))
        sprite.play(STAND)  # dropping it is no mistake
        for passes in 1, 2:
            await sprite.play(WALK, fps=10, loop=loop)
            assert scene._scheduler.tick == 18 * passes
        assert not scene._scheduler.timers

    run(script)


@pytest.mark.parametrize("stop", [lambda s: s.play(STAND), lambda s: s.scene.hide(s)])
def test_the_wait_of_play_ends_when_the_picture_goes(run, stop):
    async def script(scene):
        sprite = scene.show(Sprite(STAND))

        async def interrupt():
            await ticks(4)
            stop(sprite)

        scene._scheduler.spawn(interrupt, "interrupt")
        await sprite.play(WALK)
        assert scene._scheduler.tick == 4

    run(script)


def test_a_named_colour_can_be_tweened(run):
    async def script(scene):
        dot = scene.show(Circle(4, "red"))
        await tween(dot, ticks(4), color=(0, 0, 255), alpha=0.5)
        assert (dot.color, dot.alpha) == ((0, 0, 255), 0.5)

    run(script)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda scene: scene.show(Sprite("nope.png")), "unknown asset"),
        (lambda scene: scene.show(Sprite(STAND)).play("nope.png"), "unknown asset"),
        (lambda scene: scene.show(Sprite([])), "no frames"),
        (lambda scene: scene.show(Text("a", font="nope.ttf")), "unknown asset"),
        (lambda scene: scene.show(STAND), "give a Sprite"),
        (lambda scene: scene.play_sound("nope.wav"), "unknown asset"),
        (lambda scene: scene.play_sound("jump.wav", pitch=0), "pitch"),
        (lambda scene: setattr(scene, "music", "nope.wav"), "unknown asset"),
        (lambda scene: setattr(scene.camera, "zoom", 0), "zoom"),
        (lambda scene: scene.burst(Particles(picture="nope.png"), 0, 0), "unknown asset"),
        (lambda _: Particles(count=10_001), "10,000"),
        (lambda _: Sprite(STAND, flipx=True), "did you mean 'flip_x'"),
        (lambda _: Sprite(STAND, fps=-1), "fps"),
        (lambda _: Circle(1, "purpel"), "did you mean 'purple'"),
        (lambda _: Circle(1, "#12345"), "#rrggbb"),
        (lambda _: Circle(1, (1, 2)), "not a colour"),
        (lambda _: Text("a", align="centre"), "did you mean 'center'"),
    ],
)
def test_a_mistake_is_caught_without_drawing(scene, mistake, words):
    with pytest.raises(GameError, match=words):
        mistake(scene)


def test_a_copy_is_unshown_and_its_own(scene):
    first = scene.show(Sprite(WALK, layer=3), owner="hero")
    second = copy.copy(first)
    second.flip_x = True
    assert (second.scene, second.owner, second.layer, first.flip_x) == (None, None, 3, False)
    assert list(scene.visuals) == [first]


def test_text_shows_the_live_value():
    coins = Property(1)
    texts = Text(coins), Text(lambda: f"{coins:02} coins")
    coins.value = 2
    assert [text.words for text in texts] == ["2", "02 coins"]


def test_the_camera_keeps_within_its_bounds_and_centres_a_small_level(scene):
    camera = scene.camera
    camera.bounds = (0, 0, 2000, 300)
    for x, expected in (-50, 480), (1000, 1000), (5000, 1520):
        camera.look_at(x, 0)
        assert (camera.x, camera.y) == (expected, 150)
    camera.zoom = 2
    camera.look_at(0, 0)
    assert camera.to_world(0, 0) == (0, 0)


def test_a_shake_ends_and_never_moves_the_camera(scene):
    camera = scene.camera
    camera.shake(8, ticks(10))
    assert camera.shake_offset(9) != (0, 0) == camera.shake_offset(10)
    assert (camera.x, camera.y) == (480, 270)


def test_sounds_last_a_tick_and_bursts_their_life(scene):
    scene.play_sound("jump.wav", pitch=2)
    scene.burst(Particles(life=0.5), 0, 0)
    assert [(sound.name, sound.pitch) for sound in scene.sounds] == [("jump.wav", 2)]
    for tick, alive in (30, 1), (32, 0):
        scene._scheduler.tick = tick
        scene._begin_tick()
        assert (scene.sounds, len(scene._bursts)) == ([], alive)


def test_a_particle_follows_its_arc(scene):
    scene.burst(Particles(count=1, speed=100, direction=0, spread=0, gravity=80, life=1), 10, 20)
    burst = scene._bursts[0][2]
    assert [speck[:2] for speck in burst.specks(0.5)] == [(60, 30)]
    assert not list(burst.specks(1))


async def play_the_example(source, folder):
    names = {}
    exec(source, names)
    async with open_stage() as stage:
        world = World(stage, Game(assets=folder))
        world.spawn(names["Slime"], (40, 0))
        return list(world.scene.visuals)


def test_the_example_in_the_manual_runs(tmp_path):
    page = (Path(__file__).parents[2] / "docs/drawing.md").read_text(encoding="utf-8")
    (tmp_path / "slime_1.svg").write_text("<svg width='8' height='8'/>")
    source = page.split("```python\n")[1].split("```")[0]
    sprite, label = trio.run(play_the_example, source, tmp_path)
    assert (sprite.picture, label.words) == ("slime_*.svg", "Slime")
