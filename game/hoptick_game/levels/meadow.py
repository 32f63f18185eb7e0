"""The showpiece, built in code. Places are in units of 16 px, and sizes in tiles of 2 units."""

from hoptick import Level, Player, Sensor, Sprite, Text, World, condition, paint, tween, whenever
from hoptick_game.heroes.meadow import UNIT, Meadow
from hoptick_game.legend import GRASS
from hoptick_game.levels.landscape import horizon
from hoptick_game.levels.signs import caption, with_keys
from hoptick_game.palette import CORAL, CREAM
from hoptick_game.things.goal import Goal

TILE = 2 * UNIT
SCREEN = (50 * UNIT, 30 * UNIT)
CAMERA_SMOOTHING = 0.1
"""The fraction of the distance to its target that the camera covers each tick."""
START = (-20, 0)
DEATH_LINE = 15

# Centre x and y, then columns and rows. The last is the goal.
PLATFORMS = [
    (-20, 10, 5, 5),
    (-5, 10, 5, 10),
    (12, 10, 2, 10),
    (18, 10, 2, 10),
    (30, 8, 6, 10),
    (50, 16, 2, 10),
    (60, 2, 2, 1),
    (55, -4, 1, 1),
    (60, -10, 1, 1),
    (55, -16, 1, 1),
    (63, -22, 5, 1),
]
CLOUDS: list[tuple[float, float]] = [
    (-14, -8),
    (0, -9),
    (17, -10),
    (38, -15),
    (50, -9),
    (62, -10),
    (37, -34),
    (49, -40),
    (62, -30),
]
# Each stands on a platform's top.
PLANTS = [
    ("bush_1", -22.5, 5),
    ("flower_1", -16.5, 5),
    ("tree", -6.5, 0),
    ("tuft", -2.5, 0),
    ("flower_2", -1.2, 0),
    ("mushroom", 12.8, 0),
    ("tuft", 17, 0),
    ("flower_1", 19, 0),
    ("bush_2", 27, -2),
    ("tree", 32, -2),
    ("flower_2", 35, -2),
    ("rock", 50.6, 6),
    ("tuft", 61, 1),
    ("flower_1", 60, -23),
    ("flower_2", 61.4, -23),
]


def build(world: World) -> None:
    world.camera.view, world.camera.follows = SCREEN, False
    world.camera.look_at(0, 0)
    world.death_line = DEATH_LINE * UNIT
    for x, y, columns, rows in PLATFORMS:
        world.fill(GRASS, (x - columns) * UNIT, (y - rows) * UNIT, columns, rows)
    x, y, columns, rows = PLATFORMS[-1]
    world.spawn(TopPlatform(columns * TILE), feet=(x * UNIT, (y - rows) * UNIT))
    world.spawn(Player, (START[0] * UNIT, START[1] * UNIT + Meadow().body.height / 2))
    decorate(world)
    world.start(follow_by_screens)
    world.root.on(world.died, lambda: world.play_sound("sounds/splash.wav"))


class TopPlatform(Goal):
    """Standing anywhere on the top platform counts."""

    def __init__(self, width: float) -> None:
        self.body = Sensor(width, 1)
        self.sprite.x = width / 3


def decorate(world: World) -> None:
    world.scene.music = "music/meadow.wav"
    horizon(world, "hills", 20 * UNIT)
    for number, (x, y) in enumerate(CLOUDS):
        world.show(Sprite(f"scenery/cloud_{number % 3 + 1}.svg", x=x * UNIT, y=y * UNIT, layer=-5))
    for name, x, y in PLANTS:
        world.show(Sprite(f"scenery/{name}.svg", x=x * UNIT, y=y * UNIT, origin=(0.5, 1), layer=-2))
    world.show(water("water", top=11.5, rows=9.25))  # under the surface's edge, to leave no seam
    world.show(water("water_top", top=10, rows=1))
    world.show(Text("You made it!", size=36, color=CORAL, outline=CREAM, x=63 * UNIT, y=-28 * UNIT))
    world.start(hint)


def water(name: str, top: float, rows: float) -> Sprite:
    return Sprite(
        f"scenery/{name}.svg",
        size=(1000 * TILE, rows * TILE),
        y=top * UNIT,
        origin=(0.5, 0),
        layer=1,
        repeat=True,
        scroll=(TILE, 0),
    )


async def hint(world: World) -> None:
    """Show the keys on the first screen only, since they would hide ledges on the second."""
    yours = with_keys(world, "{left} {right} run · hold {jump} to jump higher")
    theirs = with_keys(world, "a friend joins with {left}, {right} and {jump}", player=1)
    panel = caption(world, lambda: f"{yours()} · {theirs()}")
    at_the_start = condition(lambda: world.camera.x < SCREEN[0] / 2, "the first screen")
    async for _ in whenever(at_the_start):
        await tween(panel, 0.3, alpha=1 if at_the_start else 0)


async def follow_by_screens(world: World) -> None:
    """Glide to whichever whole screen the hero is on."""
    camera, (width, height) = world.camera, SCREEN
    while True:
        await paint()
        if hero := world.hero:
            camera.x += (round(hero.x / width) * width - camera.x) * CAMERA_SMOOTHING
            camera.y += (round(hero.y / height) * height - camera.y) * CAMERA_SMOOTHING


MEADOW = Level(
    setup=build, hero="meadow", players=4, title="Over the water", demo="demos/meadow.json"
)
