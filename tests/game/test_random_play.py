"""Restless play never crashes, hangs or leaves a hero inside a wall."""

import pytest

from hoptick import Player
from hoptick.input.holds import random_holds
from hoptick_game import game
from hoptick_game.things.checkpoint import Checkpoint

TICKS = 2000
TICKS_FROM_A_CHECKPOINT = 400
ACTIONS = ("left", "right", "right", "up", "down", "jump", "jump", "jump", "sprint")
ACTIONS += tuple(action for action in game.actions if action == "dash")
INSET_PX = 0.01


def out_of_walls(world):
    body = world.hero.body
    left, right = body.left + INSET_PX, body.right - INSET_PX
    ys = body.top + INSET_PX, body.y, body.bottom - INSET_PX
    return not any(world.space.ray((left, y), (right, y), ignore=body) for y in ys)


def out_of_walls_unless_popped_up(world):
    """The jump of lab-1 goes even into a block."""
    return out_of_walls(world) or world.hero.body.bottom == 192


async def test_the_rule_notices_a_hero_in_a_wall(sim):
    world = sim.load("P#\n##", "basic")
    sim.hero.body.right = 32
    assert out_of_walls(world)
    sim.hero.body.right = 32.1
    assert not out_of_walls(world)


@pytest.mark.parametrize("name", game.levels)
async def test_random_play_is_safe_from_the_start_and_from_each_checkpoint(sim, name):
    rule = out_of_walls_unless_popped_up if name == "lab-1" else out_of_walls
    world = sim.load(name)
    sim.perform(random_holds(ACTIONS, TICKS), TICKS, rule)
    assert sim.tick == TICKS
    for seed, lamp in enumerate(world.find_all(Checkpoint), 1):
        player = sim.load(name).find(Player)
        player.x, player.y = lamp.body.feet
        sim.hero.body.feet = lamp.body.feet
        holds = random_holds(ACTIONS, TICKS_FROM_A_CHECKPOINT, seed)
        sim.perform(holds, TICKS_FROM_A_CHECKPOINT, rule)


EVERYTHING = r"""
    ######################
    #...v......o.........#
    #.......H.....*......#
    #..==...H..._....!...#
    #.......H............#
    #..P..C.H.../#\......#
    ####m#^####/###\.....#
    #.....-..#######.x.e.#
    #..c.....AA.........G#
    ######################
"""


@pytest.mark.parametrize("hero", [name for name in game.heroes if name != "lab-1"])
async def test_random_play_is_safe_for_any_hero_among_every_mark(sim, hero):
    sim.load(EVERYTHING, hero)
    sim.perform(random_holds(ACTIONS, 600), 600, out_of_walls)
    assert sim.tick == 600
