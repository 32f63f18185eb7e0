"""A top-down boss fight. Each bullet pattern is a coroutine, and so is the boss's whole plan.

Run it with `python shooter.py`. Speeds are px a second, and angles are degrees: 90 is down.
"""

from __future__ import annotations

from pathlib import Path

import hoptick_assets
from hoptick import (
    Entity,
    Game,
    Level,
    Panel,
    Particles,
    Property,
    Rectangle,
    Sensor,
    Sprite,
    Text,
    World,
    all_of,
    angles,
    during,
    ease,
    play,
    race,
    seconds,
    tick,
    ticks,
    tween,
    whenever,
)
from hoptick.app import key_hint

WIDTH, HEIGHT = 960, 540
PINK, GOLD, ORANGE, TEAL, NIGHT = "#ff6b9d", "#ffd24a", "#ff9d4a", "#5ff0dc", "#221a45"
SPARKS = Particles(count=4, colors=(TEAL, "white"), direction=90, spread=140, shrink=True)
BLAST = Particles(count=90, colors=(PINK, GOLD, "white"), size=(6, 18), speed=(60, 480), life=1)


async def spiral(boss: Boss, arms: int) -> None:
    for step in range(boss.spiral_length):
        for arm in range(arms):
            boss.fire(step * boss.spiral_turn + arm * 360 / arms, boss.spiral_speed, PINK)
        await ticks(7)


async def rings(boss: Boss, count: int = 4) -> None:
    for _ in range(count):
        turn = boss.world.random.uniform(0, 360)
        for step in range(boss.ring_bullets):
            boss.fire(turn + step * 360 / boss.ring_bullets, boss.ring_speed, GOLD)
        await seconds(0.7)


async def snipe(boss: Boss, fans: int = 3) -> None:
    """Aim, flash a warning and then fire, so that a ship that keeps moving is missed."""
    ship = boss.world.find(Ship)
    aim = angles.angle_of(ship.x - boss.x, ship.y - boss.y)
    with boss.sprite.override(tint="#ffb8b8"):
        await seconds(boss.warning_seconds)
    for _ in range(fans):
        for spread in boss.fan_angles:
            boss.fire(aim + spread, boss.fan_speed, ORANGE)
        await seconds(0.15)


async def glide(boss: Boss) -> None:
    x = boss.world.random.uniform(WIDTH / 4, WIDTH * 3 / 4)
    await tween(boss, boss.glide_seconds, ease.smooth, x=x, y=boss.hover_y)


async def attack(boss: Boss) -> None:
    with during(boss.health > boss.full_health / 2):
        while True:
            await glide(boss)
            await spiral(boss, arms=3)
            await snipe(boss)
            await rings(boss)
    boss.enraged = True
    boss.world.camera.shake(10, 0.6)
    for bullet in boss.children:
        bullet.end()
    while True:
        await glide(boss)
        await all_of(spiral(boss, arms=4), snipe(boss))
        await all_of(rings(boss), glide(boss))


async def take_shots(boss: Boss) -> None:
    async for shot in boss.body.touches(Shot):
        shot.end()
        boss.world.scene.burst(SPARKS, shot.x, shot.y)
        boss.health.value -= 1
        if not boss.health:
            explode(boss)


async def show_health(boss: Boss) -> None:
    bar = boss.show(Rectangle(0, 6, radius=3, y=-72))
    async for _ in whenever(boss.health, boss.enraged):
        bar.width = 120 * boss.health.value / boss.full_health
        bar.color = PINK if boss.enraged else GOLD


class Boss(Entity):
    body = Sensor(140, 70)
    sprite = Sprite("boss.svg", layer=2)
    full_health = 120
    health = Property(full_health)
    enraged = Property(False)
    behaviours = (attack, take_shots, show_health)

    hover_y = 130
    glide_seconds = 1.2
    spiral_length = 24
    spiral_turn = 13
    spiral_speed = 150
    ring_bullets = 24
    ring_speed = 130
    warning_seconds = 0.4
    fan_angles = (-14, 0, 14)
    fan_speed = 260

    def fire(self, angle: float, speed: float, color: str) -> None:
        """Bullets are the boss's children, so they go when it does."""
        bullet = self.spawn(Bullet)
        bullet.body.vx, bullet.body.vy = angles.direction(angle, speed)
        bullet.sprite.tint = color


async def end_off_screen(missile: Entity) -> None:
    while -20 < missile.x < WIDTH + 20 and -20 < missile.y < HEIGHT + 20:
        await seconds(0.25)
    missile.end()


class Bullet(Entity):
    body = Sensor(10, 10)
    sprite = Sprite("orb.svg", layer=1)
    behaviours = (end_off_screen,)


class Shot(Entity):
    speed = 720
    body = Sensor(6, 20, vy=-speed)
    beam = Rectangle(color=TEAL, radius=3, layer=-1)
    behaviours = (end_off_screen,)


async def fly(ship: Ship) -> None:
    while True:
        await tick()
        x, y = ship.controls.x, ship.controls.y
        step = ship.speed * ship.world.dt / max(1, angles.length(x, y))
        ship.x = min(max(ship.x + x * step, 24), WIDTH - 24)
        ship.y = min(max(ship.y + y * step, 28), HEIGHT - 28)
        ship.sprite.angle += (ship.lean_degrees * x - ship.sprite.angle) / 5


async def shoot(ship: Ship) -> None:
    while True:
        await ship.controls["fire"].down
        ship.spawn(Shot, (ship.x, ship.y - 24))
        ship.world.play_sound("sounds/menu_move.wav", pitch=1.5, volume=0.4)
        await ticks(ship.reload_ticks)


async def take_hits(ship: Ship) -> None:
    while True:
        await (ship.body.touching(Bullet) | ship.body.touching(Boss))
        ship.lives.value -= 1
        if not ship.lives:
            explode(ship)
            return
        ship.world.play_sound("sounds/stomp.wav")
        ship.world.camera.shake(6)
        # The ship is safe while it blinks, because nothing is waiting for a hit.
        for _ in range(ship.blinks):
            with ship.sprite.override(alpha=0.3):
                await ticks(10)
            await ticks(5)


class Ship(Entity):
    body = Sensor(10, 10)
    """Only the porthole can be hit."""
    sprite = Sprite("ship.svg")
    lives = Property(3)
    behaviours = (fly, shoot, take_hits)

    speed = 280
    lean_degrees = 12
    reload_ticks = 8
    blinks = 6


def explode(entity: Entity) -> None:
    entity.world.scene.burst(BLAST, entity.x, entity.y)
    entity.world.camera.shake(14, 0.5)
    entity.world.play_sound("sounds/die.wav")
    entity.end()


async def duel(world: World) -> bool:
    """Play one fight, and return whether the ship won it."""
    ship = world.spawn(Ship, (WIDTH / 2, HEIGHT - 70))
    boss = world.spawn(Boss, (WIDTH / 2, -70))
    with world.showing(Text(lambda: f"Lives {ship.lives}", 24, TEAL, x=70, y=30, fixed=True)):
        await race(boss.ended, ship.ended)
    won = bool(boss.ended)
    survivor = ship if won else boss
    await tween(survivor, 0.8, ease.accelerate, y=-120)
    ship.end()
    boss.end()
    return won


async def arena(world: World) -> None:
    world.camera.follows = False
    world.scene.background, world.scene.music = NIGHT, "music/cave.wav"
    for alpha, speed in (0.5, 25), (1, 70):
        world.show(Sprite("stars.svg", repeat=True, scroll=(0, speed), alpha=alpha, layer=-5))
    prompt = key_hint(world, "Steer, and shoot with {fire}. Press {fire}.")
    while not world.finished:
        with world.showing(Panel(prompt, 30, border=TEAL, x=WIDTH / 2, y=HEIGHT / 2, fixed=True)):
            await world.controls()["fire"].press()
        world.finished.value = await duel(world)
        prompt = key_hint(world, "Shot down! Press {fire} for another go.")


game = Game(
    {"arena": Level(setup=arena)},
    Ship,
    title="Saucer",
    keys={"fire": ("space", "z", "pad a")},
    assets=[Path(__file__).parent / "art", Path(hoptick_assets.__file__).parent],
    font="fonts/round.ttf",
    icon="boss.svg",
)

if __name__ == "__main__":
    play(game)
