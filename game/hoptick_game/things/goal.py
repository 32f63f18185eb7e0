"""The flag that finishes a level."""

from hoptick import Entity, Particles, Sensor, Sprite
from hoptick_game.heroes.hero import Hero
from hoptick_game.palette import CORAL, GOLD, TEAL

CONFETTI = Particles(count=40, colors=(CORAL, GOLD, TEAL), speed=(80, 260), gravity=300, life=1.2)


async def await_a_hero(goal: "Goal") -> None:
    await goal.body.touches(Hero)
    goal.world.finished = True
    goal.world.play_sound("sounds/goal.wav")
    goal.world.scene.burst(CONFETTI, goal.x, goal.y)


class Goal(Entity):
    body = Sensor(32, 64)
    sprite = Sprite("things/goal_*.svg", fps=8, origin=(0.5, 1), layer=-0.5)
    behaviours = (await_a_hero,)
