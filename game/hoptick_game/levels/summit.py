"""A climb drawn in Tiled. Its ground, ladders, planks and spikes go by the usual names."""

from dataclasses import dataclass

from hoptick import Entity, Level, Particles, Platform, Player, World, ease, paint, seconds
from hoptick.levels import MapObject, Point
from hoptick.moves import FollowPath
from hoptick_game.levels.signs import sign
from hoptick_game.things.checkpoint import Checkpoint
from hoptick_game.things.goal import Goal
from hoptick_game.things.pickups import Coin, Emblem

VIEW = (1152, 648)
CAMERA_SMOOTHING = (0.12, 0.08)
"""The fraction of the distance to its target that the camera covers each tick, in x and y."""
CAMERA_LEAD = (90, -30)
"""How far that target is from the hero, in px. The route leads right and up."""
SNOW = Particles(
    count=14, colors=("white",), size=(3, 6), speed=(10, 40), gravity=22, life=3, area=(1800, 1000)
)
SNOW_INTERVAL_SECONDS = 0.3


@dataclass
class Ferry(Entity):
    """A moving platform. Its map object gives its size, its picture and the fields below."""

    to: Point
    speed: float = 120
    """On average, in px a second."""
    pause: float = 0.5
    """At each end, in seconds."""

    body = Platform(one_way=True)

    def setup(self) -> None:
        way = [(self.to.x - self.x, self.to.y - self.y)]
        self.start(FollowPath(way, self.speed, pause=self.pause, curve=ease.smooth))


def hint(world: World, place: MapObject) -> None:
    """Show the words of a text object."""
    if place.text:
        sign(world, place.text.text, *place.bounds.centre)


async def follow_softly(world: World) -> None:
    camera = world.camera
    while True:
        await paint()
        if hero := world.hero:
            camera.look_at(
                camera.x + (hero.x + CAMERA_LEAD[0] - camera.x) * CAMERA_SMOOTHING[0],
                camera.y + (hero.y + CAMERA_LEAD[1] - camera.y) * CAMERA_SMOOTHING[1],
            )


async def snow(world: World) -> None:
    while True:
        world.scene.burst(SNOW, world.camera.x, world.camera.y)
        await seconds(SNOW_INTERVAL_SECONDS)


def setup(world: World) -> None:
    world.scene.music = "music/cave.wav"
    world.camera.view, world.camera.follows = VIEW, False
    start = world.find(Player)
    world.camera.look_at(start.x, start.y)
    world.start(follow_softly)
    world.start(snow)


SUMMIT = Level(
    "levels/summit.tmx",
    hero="summit",
    setup=setup,
    legend={
        "coin": Coin,
        "emblem": Emblem,
        "checkpoint": Checkpoint,
        "goal": Goal,
        "ferry": Ferry,
        "hint": hint,
    },
    title="The summit",
    demo="demos/summit.json",
)
