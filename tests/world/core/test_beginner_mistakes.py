"""What someone who knows Python and pygame writes on a first day works, or names its fix."""

import linecache

import pytest

import hoptick
from hoptick import (
    BehaviourError,
    Body,
    Circle,
    Entity,
    GameError,
    Level,
    Property,
    Sensor,
    Signal,
    Text,
    override,
    tick,
    tween,
)

WIDE = "P" + "." * 99 + "\n" + "#" * 100


class Hero(Entity):
    body = Body(24, 32)
    look = Circle(5)
    label = Text("0")
    lives = Property(3)
    hit = Signal()


class Coin(Entity):
    body = Sensor(8, 8)


async def jump(hero):
    await tick()


def plain(hero):
    pass


def behaviour_of(line):
    """Make a behaviour whose only line is line 2 of the file `slip.py`."""
    names = vars(hoptick) | {name: getattr(hoptick, name) for name in hoptick.__all__} | globals()
    source = f"async def slip(hero, world):\n    {line}"
    exec(compile(source, "slip.py", "exec"), names)
    return lambda hero: names["slip"](hero, hero.world)


SLIPS = {
    # An entity
    "hero.vx = 50": "set `body.vx`",
    "hero.gravity = 0": "set `body.gravity`",
    "hero.solid = True": "set `body.solid`",
    "hero.grounded = False": "read `body.grounded`",
    "hero.height = 16": "use `body.height`",
    "hero.position = 1, 2": "use `x` and `y`",
    "hero.visible = False": "its sprite or its shapes",
    "hero.color = 'red'": "its sprite or its shapes",
    "hero.ended = True": r"`end\(\)`",
    "hero.controls = {}": "number is in `player`",
    "hero.world = 2": "another name",
    "hero._running = True": "another name",
    "hero.x = 1, 2": "a number of px",
    "hero.hit = True": r"hit\.emit",
    "hero.label = 'Score'": r"label\.text",
    "hero.look = 'red'": r"look\.color",
    "hero.sprite = 'hero.png'": "like Sprite",
    "hero.body = Body(24, 16)": "body.height",
    "hero.sword = Sensor(8, 8)": "child entity",
    "hero.behaviours += (jump,)": "started already",
    "hero.player = hero; hero.controls": "a player is a number",
    "hero.vx": "use `body.vx`",
    "hero.rect": "its box is `body`",
    "hero.kill()": r"call `end\(\)`",
    "hero.start(plain)": "`async def`",
    "hero.start('jump')": "`async def` function",
    "hero.start(jump, 300)": "to pass arguments",
    "hero.stop(jump)": r"stop\('jump'\)",
    "hero.on(hero.hit, print())": "leave out its brackets",
    "hero.on(hero.hit, lambda who, why: 0)": "gets one value",
    "hero.on(hero.body.touches, plain)": "call it",
    "hero.once(hero.x > 5, plain)": r"condition\(lambda",
    "hero.hide(hero)": "give a visual",
    # A world
    "world.gravity = 0": "body.gravity",
    "world.gravty = 0": "body.gravity",
    "world.music = 'tune.ogg'": "world.scene.music",
    "world.background = 'red'": "world.scene.background",
    "world.zoom = 2": "world.camera.zoom",
    "world.pause = True": "spell it `paused`",
    "world.timescale = 0.5": "spell it `time_scale`",
    "world.finish = True": "world.finished = True",
    "world.time_scale = -1": "0 or more",
    "world.time = 60": "another name",
    "world.tick = 0": "another name",
    "world.dt = 0.1": "rate=",
    "world.camera = 0, 0": "world.camera.x",
    "world.state = 'menu'": "is a method",
    "world.hero = Hero": "world.spawn",
    "world.music": "world.scene.music",
    "world.spawn(Coin, hero)": "a pair of numbers",
    "world.spawn(Circle(4))": "a new Entity",
    "world.spawn(Coin, parent=Hero)": "a parent is an entity",
    "world.find('Coin')": "by their class",
    "world.find_all(Body)": "only entities",
    "world.hide(hero)": "give a visual",
    "world.showing(Text('Go!'))": "put `with` before it",
    "world.fill('#', 0, 0, 3, 3)": "takes a Tile",
    "world.play_sound(None)": "the name of a file",
    # A scene and its camera
    "world.scene.backgroud = 'red'": "spell it `background`",
    "world.scene.background_color = 'red'": "scene.background",
    "world.open_view((0, 0, 90, 90))": "put `with` before it",
    "world.split_screen(hero, hero)": "put `with` before it",
    "world.scene.background = 'sky.png'": "show `Sprite",
    "world.scene.zoom = 2": "world.camera.zoom",
    "world.scene.burst(Particles, 1, 2)": r"Particles\(\.\.\.\)",
    "world.camera.follow = False": "spell it `follows`",
    "world.camera.follows = hero": "True or False",
    "world.camera.target = hero": "camera.targets",
    "world.camera.shake = 5": "call it",
    "world.camera.view = 800": "width, height",
    "world.camera.x = 1, 2": "a number of px",
    "world.camera.x += 2": "follows = False",
    "world.camera.look_at(2000, 0)": "follows = False",
    "await tween(world.camera, 0.5, x=2000)": "follows = False",
    # Visuals and tweens
    "hero.look.alpha = 128": "write 0.5",
    "hero.look.x = 1, 2": "x is a number",
    "Sprite('hero.png', 32, 32)": "size is two numbers",
    "Sheet('run.png', 16)": "width and height",
    "Rectangle((10, 10))": "width is a number",
    "Circle('red', 5)": "radius is a number",
    "Text('Go!', 'red')": "`color` comes third",
    "Text('Go!', origin='center')": "origin is two numbers",
    "Line(0, 0, 10, 10)": "start is two numbers",
    "Polygon([0, 0, 1, 1, 2, 0])": "point is two numbers",
    "Canvas(None)": "takes a function",
    "await tween(hero, 1, 100)": "name what a tween changes",
    "await tween(hero, 1, x=9, ease=ease.smooth)": "curve comes third",
    # A body
    "Body((24, 32))": "one number",
    "Body(24, 32, gravity=True)": "one number",
    "hero.body.velocity = 1, 2": "`vx` and `vy`",
    "hero.body.touches([Coin, Hero])": "a kind is a class",
    # Waits and input
    "await seconds('1')": "number of seconds",
    "await hero.lives == 0": "needs brackets",
    "await hero.lives <= 0": "needs brackets",
    "await hero.body.grounded | hero.body.at_wall": "need brackets",
    "await hero.body.grounded & hero.lives": "need brackets",
    "await ((hero.x > 5) & hero.body.grounded)": r"condition\(lambda",
    "hero.controls['shoot']": r"add it with `Game\(keys=\{'shoot'",
    "hero.controls['space']": "is a key, not an action",
    "await 1": r"seconds\(1\)",
    "await print()": "leave out the `await`",
    "await race([tick(), tick()])": "one by one",
    "for _ in hero.body.touches(Coin): pass": "async for",
    "with seconds(1): pass": "until",
    "hero.hit()": "emit",
    "hero.lives()": "no brackets",
    "whenever(hero.x)": "`whenever` cannot take",
    "hero.controls.jump": r"controls\['jump'\]",
    "hero.controls.x = 1": "no setter",
    "Game(keys={'jump': 32})": "in text",
    # A game
    "Game(Hero, 'P')": "hero comes second",
    "Game('P', [Hero, Hero])": "heroes by name",
    "Game('P', Circle)": "subclass of Entity",
    "Game('P', Hero, flow=jump(hero))": "no brackets",
    "Level(['P.', '##'])": "join a list of rows",
    "Level('P', hero=Hero)": "a name among",
    "Level('P', players=0)": "how many play",
}


@pytest.mark.parametrize(("line", "advice"), SLIPS.items(), ids=SLIPS)
async def test_a_slip_fails_at_its_line_with_its_fix(sim, line, advice):
    sim.load(WIDE, Hero).hero.start(behaviour_of(line))
    with pytest.raises((BehaviourError, GameError), match=rf"slip\.py:2: .*{advice}"):
        await sim.step(5)


@pytest.mark.parametrize(
    "name", ["score", "lives", "timer", "heroes", "player", "ticks", "level", "speed", "musics"]
)
async def test_a_games_own_attributes_stay_free(sim, name):
    world = sim.load(WIDE, Hero)
    for holder in world, world.scene, world.camera, *[world.hero] * (name != "lives"):
        setattr(holder, name, 1)
        setattr(holder, name, 2)
        assert getattr(holder, name) == 2


async def test_a_property_put_on_a_world_survives_assignment(sim):
    world = sim.load(Level())
    world.score = score = Property(0)
    world.score = 5
    assert world.score is score and score.value == 5


async def test_the_camera_moves_freely_once_it_does_not_follow(sim):
    async def pan(world):
        with override(world.camera, follows=False, y=0):
            await tween(world.camera, 0.1, x=2000)
            await tick()
        await tick()
        world.camera.x = 1000
        world.camera.follows = False

    world = sim.load(WIDE, Hero)
    world.start(pan)
    await sim.step(6)
    assert world.camera.x == 2000
    await sim.step(9)
    assert world.camera.x == 1000


async def test_a_following_camera_may_be_cut_to_its_hero(sim):
    async def teleport(hero):
        hero.x = 2000
        hero.world.camera.look_at(hero.x, hero.y)

    sim.load(WIDE, Hero).hero.start(teleport)
    await sim.step(2)
    assert sim.world.camera.x == 2000


async def test_pygames_vectors_and_rectangles_mean_what_they_say(sim):
    from pygame import Rect, Vector2

    world = sim.load(WIDE, Hero)
    assert world.hero.spawn(Coin, Vector2(0, 0)).x == 0
    world.camera.bounds = Rect(10, 20, 100, 200)
    assert world.camera.bounds == (10, 20, 110, 220)


async def test_a_range_of_particles_may_be_a_list(sim):
    assert hoptick.Particles(life=[1, 2]).longest_life == 2


async def test_the_tween_of_a_shot_outlives_the_shots_owner(sim):
    world = sim.load(Level())
    shot = world.spawn(Entity)
    shot.owner = world.spawn(Entity)
    flight = shot.start(tween(shot, 0.1, x=60))
    shot.owner.end()
    await sim.step(7)
    assert flight.result is True and shot.x == 60


def test_a_method_that_only_other_engines_call_gets_a_warning(tmp_path):
    def define(source):
        (file := tmp_path / "game.py").write_text(source)
        linecache.checkcache()
        exec(compile(source, str(file), "exec"), {"Entity": Entity, "__name__": "game"})

    source = "class Bat(Entity):\n    def update(self): ...\n"
    with pytest.warns(UserWarning, match="never calls Bat.update.*`behaviours`") as caught:
        define(source)
        define(source + "def fly(bat): bat.update()\n")
    assert [each.lineno for each in caught] == [2]
