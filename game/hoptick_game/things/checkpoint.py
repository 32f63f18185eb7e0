"""The lamp at which the next life starts."""

from __future__ import annotations

from hoptick import Entity, Particles, Player, Property, Sensor, Sprite, whenever
from hoptick_game.heroes.hero import Hero
from hoptick_game.palette import CREAM, GOLD

EMBERS = Particles(count=18, colors=(GOLD, CREAM), speed=(40, 160), drag=2, life=(0.5, 0.9))


async def move_the_start(lamp: Checkpoint) -> None:
    async for _ in lamp.body.touches(Hero):
        for each in lamp.world.find_all(Checkpoint):
            each.lit = each is lamp
        for player in lamp.world.find_all(Player):
            player.x, player.y = lamp.body.feet


async def shine(lamp: Checkpoint) -> None:
    async for _ in whenever(lamp.lit):
        state = "on" if lamp.lit else "off"
        lamp.sprite.play(f"things/checkpoint_{state}.svg")
        if lamp.lit:
            lamp.world.play_sound("sounds/checkpoint.wav")
            lamp.world.scene.burst(EMBERS, lamp.x, lamp.y - lamp.body.height / 4)


class Checkpoint(Entity):
    body = Sensor(32, 64)
    sprite = Sprite("things/checkpoint_off.svg", layer=-0.5)
    lit = Property(False)
    behaviours = (move_the_start, shine)
