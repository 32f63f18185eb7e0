"""The three enemies. Speeds are px a second."""

from __future__ import annotations

from hoptick import Body, Entity, Particles, Sprite, whenever
from hoptick.moves import CarefulPatrol, Chase, Patrol, Stomp, motion
from hoptick_game.heroes.hero import Hero
from hoptick_game.palette import CREAM, GOLD
from hoptick_game.things.home import end_outside

SPEED = 120
GRAVITY = 1800
POP = Particles(count=16, colors=(CREAM, GOLD), size=(5, 11), speed=(80, 240), drag=4, shrink=True)


def pop(enemy: Entity) -> None:
    world = enemy.world
    world.play_sound("sounds/stomp.wav")
    world.scene.burst(POP, enemy.x, enemy.y)
    world.camera.shake(4, 0.15)
    world.freeze(0.05)


async def pop_if_stomped(enemy: Enemy) -> None:
    """List this before `Stomp`. The hero does the waiting, since a stomp ends the enemy."""
    async for hero in enemy.body.touches(Hero):
        hero.once(motion(hero).stomped.where(lambda stomped: stomped is enemy), pop)


async def turn(enemy: Enemy) -> None:
    facing = motion(enemy).facing
    async for _ in whenever(facing):
        enemy.sprite.flip_x = facing.value < 0


async def wake_and_doze(chaser: Chaser) -> None:
    chasing = motion(chaser).mode == "chase"
    async for _ in whenever(chasing):
        chaser.sprite.play("enemies/chaser_?.svg" if chasing else "enemies/chaser_idle.svg")


COMMON = (pop_if_stomped, Stomp(Hero), turn, end_outside)


class Enemy(Entity):
    body = Body(32, 32, gravity=GRAVITY)


class Patroller(Enemy):
    sprite = Sprite("enemies/patroller_*.svg", fps=6)
    behaviours = (Patrol(SPEED), *COMMON)


class CarefulPatroller(Enemy):
    sprite = Sprite("enemies/careful_*.svg", fps=5)
    behaviours = (CarefulPatrol(SPEED), *COMMON)


class Chaser(Enemy):
    body = Body(32, 32, gravity=GRAVITY, max_fall=420)
    sprite = Sprite("enemies/chaser_idle.svg", fps=8)
    behaviours = (Chase(SPEED, near=384, far=416, kind=Hero), wake_and_doze, *COMMON)
