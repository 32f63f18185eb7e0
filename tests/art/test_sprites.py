"""Art files as a game uses them."""

import pytest
from PIL import Image

from hoptick import Body, Entity, Game, GameError, Level, Particles, Sheet, Sprite, Tile
from hoptick.backend import render

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


@pytest.fixture
def game(aseprite, pack, tmp_path):
    """The hero is 8 x 4 px. Its three frames last 3, 6 and 12 ticks."""
    hero = aseprite((8, 4), name="hero.aseprite", milliseconds=50).layer()
    hero.tag("back", 1, 2, direction=1).tag("once", 0, 1, repeat=1).tag("a/b #1", 2, 2)
    hero.slice("sword", {1: (5, 0, 3, 1), 2: (0, 0, 0, 0)}).cel(0, [RED] * 32, (8, 4))
    hero.frame(100).cel(0, [GREEN] * 32, (8, 4))
    hero.frame(200).cel(0, [BLUE] * 24, (6, 4)).save()
    red, green, blue = (Image.new("RGBA", (8, 4), color) for color in (RED, GREEN, BLUE))
    red.save(tmp_path / "coin.gif", save_all=True, append_images=[green, blue], duration=100)
    pack({"coin_10.png": blue, "coin_1.png": red}, "pack-0", rotated=True)
    pack({"coin_2.png": green, "door.png": green}, "pack-1")
    return lambda *level, **options: Game(Level(*level, **options), assets=tmp_path)


@pytest.fixture
async def world(sim, game):
    world = sim.load(game=game())
    world.scene.background = "black"
    return world


def color_at(world, x=100, y=100):
    return tuple(render.picture([world.scene]).get_at((x, y)))


async def frames(sim, sprite, ticks):
    seen = ""
    for _ in range(ticks):
        seen += str(sprite.frame)
        await sim.step()
    return seen


@pytest.mark.parametrize(
    ("name", "colors"),
    [
        ("hero.aseprite", [RED, GREEN, BLUE]),
        ("hero.aseprite#back", [BLUE, BLUE, GREEN]),
        ("hero.aseprite#a/b #1", [BLUE] * 3),
        ("coin.gif", [RED, GREEN, BLUE]),
        ("pack-0.json#coin_*", [RED, BLUE, RED]),
        ("pack-*.json#coin_*", [RED, GREEN, BLUE]),
        ("pack-*.json#door", [GREEN] * 3),
        (["pack-1.json#door", "hero.aseprite#back"], [GREEN, BLUE, BLUE]),
        (Sheet("hero.aseprite#back", (6, 4)), [BLUE] * 3),
    ],
    ids=str,
)
async def test_a_sprite_draws_the_frames_that_its_name_stands_for(sim, world, name, colors):
    world.show(Sprite(name, x=100, y=100))
    await sim.step()
    for color in colors:
        assert color_at(world) == color
        await sim.step(6)


async def test_frames_last_as_the_file_says_unless_fps_is_set(sim, world):
    sprite = world.show(Sprite("hero.aseprite"))
    assert await frames(sim, sprite, 25) == "0" * 3 + "1" * 6 + "2" * 12 + "0001"
    with sprite.override(fps=0):
        assert await frames(sim, sprite, 9) == "1" * 9
    assert sprite.fps is None
    assert await frames(sim, sprite, 6) == "111112"
    assert await frames(sim, world.show(Sprite("hero.aseprite", fps=30)), 7) == "0011220"


async def test_a_frame_can_be_chosen_before_the_file_is_read(sim, world):
    sprite = Sprite("hero.aseprite")
    sprite.frame = 1
    assert await frames(sim, world.show(sprite), 7) == "1111112"


async def test_a_tag_with_a_repeat_count_stops_unless_told_to_loop(sim, world):
    sprite = world.show(Sprite("hero.aseprite#once"))
    assert await frames(sim, sprite, 12) == "000111111111"
    sprite.play("hero.aseprite#once", loop=True)
    assert await frames(sim, sprite, 12) == "000111111000"


@pytest.mark.parametrize("by_play", [True, False])
async def test_what_play_sets_ends_with_its_picture(world, by_play):
    sprite = world.show(Sprite("coin.gif", fps=5))
    sprite.play("hero.aseprite#back", fps=20)
    sprite.play("hero.aseprite", fps=30, loop=False)
    with sprite.override(fps=0):
        pass
    sprite.play("coin.gif") if by_play else setattr(sprite, "picture", "coin.gif")
    assert (sprite.fps, sprite.loop) == (5, True)


async def test_an_fps_that_the_game_sets_outlasts_the_picture(world):
    sprite = world.show(Sprite("coin.gif", fps=5))
    sprite.play("hero.aseprite", fps=30)
    sprite.fps = 12
    sprite.play("coin.gif")
    assert sprite.fps == 12


async def test_a_behaviour_wakes_on_the_tick_that_a_frame_begins(sim, world):
    sprite, log = world.show(Sprite("hero.aseprite")), []

    async def watch():
        for index in 0, 2, 1:
            assert await sprite.reaches_frame(index)
            log.append((world.tick, sprite.frame))
        await sprite.play("hero.aseprite")
        log.append((world.tick, sprite.frame))

    world.start(watch())
    await sim.step(50)
    assert log[1:] == [(9, 2), (24, 1), (42, 0)]
    assert log[0] <= (1, 0)


@pytest.mark.parametrize(("fps", "turns"), [(None, 3), (6, 2), (180, 58)])
async def test_a_loop_over_a_frame_turns_once_a_pass_however_brief_it_is(sim, world, fps, turns):
    sprite, ticks = world.show(Sprite("hero.aseprite", fps=fps)), []

    async def footsteps():
        async for _ in sprite.reaches_frame(1):
            ticks.append(world.tick)
        ticks.append("ended")

    await sim.step()
    world.start(footsteps())
    await sim.step(59)
    sprite.play("coin.gif")
    await sim.step(2)
    assert len(set(ticks)) == len(ticks) == pytest.approx(turns + 1, abs=fps == 180)
    assert ticks[-1] == "ended"


async def test_the_wait_for_a_frame_that_will_not_come_gives_false(sim, world):
    sprite = world.show(Sprite("hero.aseprite#once"))
    await sim.step(5)
    assert await sim.until(sprite.reaches_frame(0)) is False


async def test_a_frame_that_is_set_by_hand_wakes_its_waiter(sim, world):
    sprite, log = world.show(Sprite("hero.aseprite", fps=0)), []

    async def watch():
        log.append(await sprite.reaches_frame(2))

    world.start(watch())
    await sim.step(30)
    assert not log
    sprite.frame = 2
    await sim.step()
    assert log == [True]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"flip_x": True, "origin": (0.25, 1)},
        {"scale_x": -2, "scale_y": 3, "flip_y": True, "x": 7},
        {"size": (32, 8), "angle": 90, "origin": (0, 0)},
    ],
    ids=str,
)
async def test_a_hit_box_is_where_its_slice_is_drawn(world, aseprite, options):
    file = aseprite((8, 4)).layer().slice("sword", {0: (5, 1, 3, 1)})
    name = file.cel(0, [RED] * 3, at=(5, 1)).save().name

    class Knight(Entity):
        body = Body(20, 40)
        sprite = Sprite(name, **options)

    knight = world.spawn(Knight(), (100, 100))
    picture = render.picture([world.scene])
    red = [(x, y) for x in range(200) for y in range(200) if picture.get_at((x, y)).r > 128]
    (left, top), (right, bottom) = min(red), max(red)
    assert knight.sprite.hit_box("sword") == pytest.approx((left, top, right + 1, bottom + 1))


async def test_a_hit_box_is_there_on_the_frames_of_its_slice_alone(world):
    sprite = world.show(Sprite("hero.aseprite#back", origin=(0, 0)))
    assert sprite.hit_box("sword") is None
    sprite.frame = 1
    assert sprite.hit_box("sword") == (5, 0, 8, 1)


async def test_a_wrong_tag_slice_or_frame_is_named_with_the_right_ones(sim, world):
    with pytest.raises(GameError, match=r"hero.aseprite: unknown tag 'Back': did you mean 'back'"):
        world.show(Sprite("hero.aseprite#Back"))
    with pytest.raises(GameError, match=r"coin.gif.* only Aseprite files and atlases"):
        world.show(Sprite("coin.gif#spin"))
    sprite = world.show(Sprite("hero.aseprite"))
    with pytest.raises(GameError, match="unknown slice 'swrd': did you mean 'sword'"):
        sprite.hit_box("swrd")
    with pytest.raises(GameError, match="no frame 3: its frames are 0 to 2"):
        await sim.until(sprite.reaches_frame(3))


async def test_particles_show_a_frame_of_an_art_file(sim, world):
    kind = Particles(picture="hero.aseprite#a/b #1", size=16, speed=0, life=1, fade=False)
    world.scene.burst(kind, 100, 100)
    await sim.step(2)
    assert color_at(world) == BLUE


async def test_a_tile_of_a_legend_plays_its_animation(sim, game):
    world = sim.load(game=game("x\n.\n", legend={"x": Tile("hero.aseprite#back")}))
    world.camera.bounds, world.camera.x, world.camera.y = None, 8, 8
    await sim.step(2)
    assert color_at(world, 480, 270) == BLUE
    await sim.step(12)
    assert color_at(world, 480, 270) == GREEN


async def test_an_entitys_hit_box_follows_a_slice_and_is_off_without_it(sim, world):
    class Knight(Entity):
        sprite = Sprite("hero.aseprite#back", origin=(0, 0), fps=0)

    class Dummy(Entity):
        body = Body(100, 100, gravity=0)

    knight, touched = world.spawn(Knight), world.spawn(Dummy).body.touching("hit box")
    with knight.hit_box("sword") as box:
        await sim.step()
        assert not touched
        knight.sprite.frame, knight.sprite.flip_x = 1, True
        await sim.step()
        assert touched and (box.left, box.top, box.right, box.bottom) == (-8, 0, -5, 1)
        knight.sprite.frame = 0
        await sim.step()
        assert not touched
