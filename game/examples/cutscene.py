"""A cutscene with dialogue, a choice and skip. The script reads from top to bottom, like a play.

Run it with `python cutscene.py`.
"""

from __future__ import annotations

from pathlib import Path

import hoptick_assets
from hoptick import (
    EdgeSheet,
    Entity,
    Game,
    Level,
    Particles,
    Property,
    Sprite,
    Text,
    Tile,
    World,
    all_of,
    choose,
    ease,
    play,
    say,
    tween,
    until,
)
from hoptick.app import key_hint
from hoptick.world import TalkStyle

WIDTH, HEIGHT, GROUND = 480, 270, 176
MEETING_X, EXIT_X = 200, WIDTH + 30
INK, CREAM, GOLD, DUSK = "#40305a", "#fffaf0", "#ffd24a", "#f6d3e0"
TALK = TalkStyle(
    background=CREAM, border=INK, color=INK, accent="#d0571a", sound="sounds/menu_move.wav"
)
GLITTER = Particles(count=40, colors=(GOLD, CREAM), size=(2, 5), life=(0.6, 1.4), drag=2)


async def story(world: World) -> None:
    fox, robot, lamp = set_the_stage(world)

    with until(world.controls()["skip"].press()):
        await fox.walk_to(MEETING_X)
        await say(fox, "It is nearly dark. Why is the lamp out?")
        await all_of(robot.hop(), say(robot, "A visitor! Its gem fell out, and I cannot find it."))
        await say(fox, "A pink one, like the one that I picked up by the tree?")
    fox.x = MEETING_X  # The scene goes on from the same place, even if it was skipped.

    answer = await choose(fox, "What shall I do with it?", ["Give it back", "Keep it"])
    gives = answer == "Give it back"

    with until(world.controls()["skip"].press()):
        if gives:
            await throw_gem(fox, lamp)
            lamp.light()
            await all_of(robot.hop(), say(robot, "Light! Now everyone will find the way home."))
        else:
            await say(robot, "Oh. Then I shall stand here and blink until morning.")
        await fox.walk_to(EXIT_X)
    fox.x = EXIT_X
    if gives:
        lamp.light()

    ending = world.show(Text("The End", 40, INK, outline=CREAM, x=WIDTH / 2, y=60, alpha=0))
    await tween(ending, 1, alpha=1)
    world.finished.value = True


def lob(t: float) -> float:
    """An easing curve that rises well past its target and falls back onto it."""
    return t * (5 - 4 * t)


async def throw_gem(actor: Actor, lamp: Lamp) -> None:
    gem = Sprite("things/emblem.svg", size=(14, 14), x=actor.x, y=actor.y - 20)
    with actor.world.showing(gem):
        across = tween(gem, 0.8, x=lamp.x, angle=360)
        up_and_down = tween(gem, 0.8, lob, y=lamp.y - lamp.socket_height)
        await all_of(across, up_and_down)


class Actor(Entity):
    walk_speed = 70
    hop_height = 16

    def __init__(self, name: str, stand: str, walk: str) -> None:
        self.name, self.portrait, self.walk = name, stand, walk
        self.sprite = Sprite(stand, origin=(0.5, 1))

    async def walk_to(self, x: float) -> None:
        with self.sprite.override(picture=self.walk):
            await tween(self, abs(x - self.x) / self.walk_speed, x=x)

    async def hop(self) -> None:
        with self.sprite.override(y=0):  # This puts it down again if the hop is skipped.
            await tween(self.sprite, 0.2, ease.decelerate, y=-self.hop_height)
            await tween(self.sprite, 0.2, ease.accelerate, y=0)


class Lamp(Entity):
    sprite = Sprite("things/checkpoint_off.svg", origin=(0.5, 1))
    lit = Property(False)
    socket_height = 48

    def light(self) -> None:
        if not self.lit:
            self.lit = True
            self.sprite.picture = "things/checkpoint_on.svg"
            self.world.play_sound("sounds/checkpoint.wav")
            self.world.scene.burst(GLITTER, self.x, self.y - self.socket_height)


def set_the_stage(world: World) -> tuple[Actor, Actor, Lamp]:
    world.camera.view, world.scene.background = (WIDTH, HEIGHT), DUSK
    world.talk_style = TALK
    world.camera.look_at(WIDTH / 2, HEIGHT / 2)
    world.fill(Tile(EdgeSheet("terrain/grass.svg")), -32, GROUND, columns=17, rows=4)
    world.show(Sprite("scenery/peaks_far.svg", size=(480, 200), x=240, y=110, layer=-9))
    for name, x in ("tree", 70), ("flower_2", 140), ("bush_2", 395), ("mushroom", 440):
        world.show(Sprite(f"scenery/{name}.svg", x=x, y=GROUND, origin=(0.5, 1), layer=-2))
    keys = key_hint(world, "{confirm}: go on · {skip}: skip")
    world.show(Text(keys, 10, INK, x=WIDTH - 8, y=6, origin=(1, 0)))
    fox = Actor("Fox", "heroes/foundation/stand.svg", "heroes/foundation/walk_*.svg")
    robot = Actor("Robot", "heroes/lab/walk_1.svg", "heroes/lab/walk_*.svg")
    robot.sprite.flip_x = True
    lamp = world.spawn(Lamp, (310, GROUND))
    robot = world.spawn(robot, (270, GROUND))
    return world.spawn(fox, (-20, GROUND)), robot, lamp


game = Game(
    {"lamp": Level(setup=story)},
    title="The lamp",
    keys={"skip": ("tab", "pad y")},
    assets=Path(hoptick_assets.__file__).parent,
    font="fonts/round.ttf",
)

if __name__ == "__main__":
    play(game)
