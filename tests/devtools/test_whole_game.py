"""The tools, on a game that has rooms, a save, talk, typing, broken tiles and rigid bodies."""

import subprocess
import sys

import pygame
import pytest

from hoptick import BehaviourError
from hoptick.project import find_game
from hoptick.replay import Replay

MINE = """
from dataclasses import dataclass

from hoptick import Body, Entity, Game, Journey, Level, Sensor, Tile, moves, say, seconds
from hoptick.app import play_levels
from hoptick.rigid import RigidBody, Rope

ORE, WORTH = Tile(), 1

@dataclass
class Bag(Journey):
    name: str = ""
    ore: int = 0

async def dig(hero):
    world = hero.world
    async for _ in hero.body.right_wall.rises():
        if world.tile_at(hero.x + 20, hero.y) is ORE:
            world.set_tile(hero.x + 20, hero.y, None, for_good=True)
            world.carry.ore += 6 // WORTH

class Miner(Entity):
    body = RigidBody(20, 28, radius=10, fixed_rotation=True)
    behaviours = (moves.Run(300), dig)

async def greet(clerk):
    world = clerk.world
    await clerk.body.touches(Miner)
    with world.hold():
        await world.camera.pan_to(clerk, 0.1)
        await say(clerk, "Who?")
        world.carry.name = await world.read_line()
        world.set_checkpoint(clerk)
        clerk.end_for_good()

class Clerk(Entity):
    body = Sensor(16, 32)
    behaviours = (greet,)

async def hang(lamp):
    await seconds(0.1)
    lamp.world.save()
    with Rope(lamp, (lamp.x + 20, lamp.y - 20)):
        await lamp.ended

class Lamp(Entity):
    body = RigidBody(radius=4)
    behaviours = (hang,)

async def flow(app):
    await play_levels(app, carry=app.storage.open("bag", Bag))

ROOMS = {"gate": (0, 0, "#....\\n#PK%.\\n#####"), "seam": (5, 0, ".l...#\\n...%.#\\n######")}
LEGEND = {"K": Clerk, "%": ORE, "l": Lamp}
game = Game(Level(rooms=ROOMS), Miner, LEGEND, carry=Bag, flow=flow, title="Mine")
"""


@pytest.fixture
def mine(folder):
    (folder / "pyproject.toml").write_text('[tool.hoptick]\ngame = "mine"\n')
    (folder / "mine.py").write_text(MINE)
    return folder / "mine.py"


def play(desk):
    desk.down("right")
    desk.ticks(40)
    desk.up("right")
    desk.press("space")
    desk.ticks(5)
    desk.post(pygame.TEXTINPUT, text="Zoé")
    desk.post(pygame.KEYDOWN, scancode=pygame.KSCAN_RETURN, key=pygame.K_RETURN, mod=0)
    desk.ticks(5)
    desk.down("right")
    desk.ticks(80)


def story(world):
    return world.room.name, world.carry.name, world.carry.ore, len(world.carry.gone)


async def test_rewind_reload_and_f2_keep_the_story_and_leave_the_save_alone(sim, mine, open_desk):
    with open_desk(sim, watch=True, hashing=True) as desk:
        play(desk)
        assert story(desk.world) == ("seam", "Zoé", 12, 3)
        end, state, save = desk.tick, desk.world.state(), mine.parents[1] / "data/bag.json"
        saved = save.read_text()
        desk.press("f5")
        desk.scrub_to(20)
        assert story(desk.world) == ("gate", "", 0, 0) and desk.world.dialogue
        desk.scrub_to(end)
        assert desk.world.state() == state
        desk.save(mine, "Tile(), 1", "Tile(), 2")
        assert story(desk.world) == ("seam", "Zoé", 6, 3)
        desk.press("f2")
        assert save.read_text() == saved
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True)
    assert b"1 passed" in done.stdout, done.stdout


async def test_a_crash_in_the_second_sitting_repeats_without_the_save(sim, mine, open_desk):
    with open_desk(sim) as desk:
        play(desk)
    mine.write_text(MINE.replace("Tile(), 1", "Tile(), 0.0"))
    del sys.modules["mine"]
    with open_desk(sim) as desk:
        assert story(desk.world) == ("gate", "Zoé", 6, 2)
        desk.down("right")
        with pytest.raises(BehaviourError, match="ZeroDivisionError") as first:
            desk.ticks(90)
    (mine.parents[1] / "data/bag.json").unlink()
    with pytest.raises(BehaviourError) as again:
        Replay.open(sim.stage, find_game(), mine.with_name("crash-main.json")).finish()
    assert str(again.value) == str(first.value)
