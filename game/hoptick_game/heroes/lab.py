"""Ten jumps, each built on the one before. Speeds are px a second."""

from hoptick import Body, Sprite, after_physics, race, tick, ticks, until
from hoptick.moves import (
    AirJumps,
    Bounce,
    Buffer,
    Coyote,
    DropThrough,
    EasedRun,
    Fall,
    Footing,
    Jump,
    Lean,
    ShortHop,
    Squash,
    WallJump,
    WallKick,
    motion,
)
from hoptick_game.heroes.feedback import SOUNDS, dust
from hoptick_game.heroes.hero import Hero, Look, face

LIFT_PX = 32
LIFT_TICKS = 60
GLIDE_PX = 60
GLIDE_SPEED = 120
GLIDE_TICKS = 30


async def lift(hero: Hero) -> None:
    """Move up in one step, even into a block, and move back down a second later."""
    body, state = hero.body, motion(hero)
    while True:
        await hero.controls["jump"].press(when=~state.mode)
        with state.override(mode="lift"), body.override(pushed_out=False):
            body.y -= LIFT_PX
            await after_physics()
            body.vx = 0
            await ticks(LIFT_TICKS - 1)
            body.y += LIFT_PX
            await tick()
            await after_physics()


async def glide(hero: Hero) -> None:
    """Rise and then sink at a steady speed, if there is room overhead."""
    body, state = hero.body, motion(hero)
    while True:
        await hero.controls["jump"].press(when=~state.mode)
        if body.free(0, -GLIDE_PX):
            with state.override(mode="glide"), body.override(vy=0):
                await after_physics()
                body.vx = 0
                for vy in -GLIDE_SPEED, GLIDE_SPEED:
                    for _ in range(GLIDE_TICKS):
                        await tick()
                        body.vy = vy
                await after_physics()


async def sink(hero: Hero) -> None:
    """Sink after dropping through a platform, since there is no gravity to pull the hero down."""
    body, state = hero.body, motion(hero)
    async for _ in state.dropped:
        with state.override(mode="sink"), until(body.grounded):
            body.vx = 0
            while True:
                body.vy = GLIDE_SPEED
                await tick()


async def stay_level(hero: Hero) -> None:
    """Stop rising after a stomp or a climb, since there is no gravity to do it."""
    state = motion(hero)
    while True:
        await race(state.stomped, (~state.climbing).rises())
        hero.body.vy = 0


async def face_the_motion(hero: Hero) -> None:
    while True:
        await after_physics()
        if hero.body.vx:
            hero.facing = 1 if hero.body.vx > 0 else -1


class Lab(Hero):
    body = Body(24, 32, gravity=0)
    sprite = Sprite("heroes/lab/walk_1.svg", fps=4, origin=(0.5, 1))


WALK = (EasedRun(180), DropThrough(), face, Look("lab", stand="walk_1", air="walk_2"))


class Lab1(Lab):
    behaviours = (*WALK, lift, sink, stay_level)


class Lab2(Lab):
    behaviours = (*WALK, glide, sink, stay_level)


class Lab3(Lab):
    behaviours = (*WALK, Fall(gravity=1080), Jump(speed=300))


class Lab4(Lab):
    behaviours = (*Lab3.behaviours, Coyote(ticks(9)), Buffer(ticks(9)))


class Lab5(Lab):
    behaviours = (*Lab4.behaviours, ShortHop(keeps=0.8))


class Lab6(Lab):
    behaviours = (*Lab5.behaviours, Bounce(), Footing())


class Lab7(Lab):
    behaviours = (*Lab6.behaviours, AirJumps(1))


class Lab8(Lab):
    behaviours = (*Lab7.behaviours, WallJump(reach=1))


class Lab9(Lab):
    behaviours = (*Lab8.behaviours, WallKick(speed=360, lock=ticks(20)))


JUICE = (Squash(), Lean(degrees=2, speed=60), face_the_motion, dust, *SOUNDS)


class Lab10(Lab):
    behaviours = (*Lab9.behaviours, *JUICE)


LABS = (Lab1, Lab2, Lab3, Lab4, Lab5, Lab6, Lab7, Lab8, Lab9, Lab10)
