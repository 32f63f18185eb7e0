"""The meadow rabbit: momentum, coyote time, and a jump that ends early when you let go."""

from __future__ import annotations

from dataclasses import dataclass

from hoptick import Body, Duration, Property, Sprite, tick, ticks, whenever
from hoptick.moves import DropThrough, motion
from hoptick_game.heroes.hero import Hero, face

UNIT = 16
"""The unit, in px, in which the meadow is measured."""


@dataclass(frozen=True)
class Feel:
    """The rabbit's tuning values. Speeds are px a second."""

    gravity: float = 50 * UNIT
    run_speed: float = 10 * UNIT
    run_gain: float = 0.6 * UNIT
    """Speed gained each tick."""
    friction: float = 0.8
    """The fraction of its speed that it keeps each tick on the ground, unless steered that way."""
    jump_speed: float = 25 * UNIT
    coyote_time: Duration = ticks(4)  # noqa: RUF009
    falling_gravity_scale: float = 2
    ledge_help_px: float = 6


FEEL = Feel()


async def run(hero: Meadow) -> None:
    body = hero.body
    while True:
        await tick()
        steering = hero.controls.x
        if body.grounded and body.vx * steering <= 0:
            body.vx *= FEEL.friction
        if steering and body.vx * steering < FEEL.run_speed * (steering * steering):
            body.vx += FEEL.run_gain * steering


async def jump(hero: Meadow) -> None:
    body, button, climbing = hero.body, hero.controls["jump"], motion(hero).climbing
    footing = body.grounded | climbing
    while True:
        await button.press(when=body.grounded.within(FEEL.coyote_time) | climbing)
        body.vy -= FEEL.jump_speed
        with hero.jumping.override(True):
            await body.leaves_ground()
            await (button.up | footing)
            with body.override(gravity_scale=FEEL.falling_gravity_scale):
                await footing


async def look(hero: Meadow) -> None:
    folder = "meadow2" if hero.player else "meadow"
    async for _ in whenever(hero.facing, hero.walking, hero.jumping):
        if hero.jumping:
            hero.pose(folder, "jump")
        elif hero.walking:
            hero.pose(folder, "walk_*")
        else:
            hero.pose(folder, "stand")


async def sound(hero: Meadow) -> None:
    while True:
        await hero.jumping
        hero.world.play_sound("sounds/jump.wav")
        await (~hero.jumping)
        hero.world.play_sound("sounds/land.wav")


class Meadow(Hero):
    body = Body(32, 48, gravity=FEEL.gravity, step=FEEL.ledge_help_px, solid=True)
    sprite = Sprite("heroes/meadow/stand.svg", fps=12)
    jumping = Property(False)
    behaviours = (run, jump, DropThrough(), face, look, sound)
