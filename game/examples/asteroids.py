"""Asteroids. The ship and the rocks are polygons that turn, and touch by their true outlines.

Run it with `python asteroids.py`. Turn with Left and Right, thrust with Up, and fire with Space.
"""

import hoptick as ht
from hoptick import Entity, Polygon, Property, Sensor, World, angles, seconds, tick
from hoptick.app import key_hint

WIDTH, HEIGHT = 960, 540
HULL = (18, 0), (-12, 12), (-6, 0), (-12, -12)
DUST = ht.Particles(count=24, colors=["#ffd9a0", "#ff8f6b", "#b9b4d6"], size=(2, 6), shrink=True)


async def drift(thing: "Rock | Ship") -> None:
    """Spin, and come back in on the far side of the screen."""
    while True:
        await tick()
        thing.body.angle += thing.spin * thing.world.dt
        out = thing.size  # It wraps round only once it is out of sight.
        if not (-out <= thing.x < WIDTH + out and -out <= thing.y < HEIGHT + out):
            x, y = (thing.x + out) % (WIDTH + 2 * out), (thing.y + out) % (HEIGHT + 2 * out)
            thing.body.teleport(x - out, y - out)


class Rock(Entity):
    behaviours = (drift,)

    def __init__(self, world: World, size: float) -> None:
        uniform = world.random.uniform
        corners = [angles.direction(36 * n, size * uniform(0.65, 1.1)) for n in range(10)]
        vx, vy = angles.direction(uniform(0, 360), 110 - size)
        self.size, self.spin = size, uniform(-70, 70)
        self.body = Sensor(polygon=corners, vx=vx, vy=vy)
        self.look = Polygon(corners, "#3a3657", outline="#b9b4d6")

    def split(self) -> None:
        self.world.scene.burst(DUST, self.x, self.y)
        for _ in range(2 if self.size > 15 else 0):
            self.world.spawn(Rock(self.world, self.size / 2), (self.x, self.y))
        self.end()
        self.world.finished.value = not self.world.find_all(Rock)


async def strike(shot: "Shot") -> None:
    with ht.until(seconds(0.9)):
        (await shot.body.touches(Rock)).split()
    shot.end()


class Shot(Entity):
    body = Sensor(14, 4, radius=2)
    look = ht.Rectangle(color="#ffe066", radius=2)
    speed = 560
    behaviours = (strike,)


async def fly(ship: "Ship") -> None:
    body, controls = ship.body, ship.controls
    while True:
        await tick()
        ship.spin, ship.flame.visible = controls.x * ship.turn_speed, controls.y < 0
        dvx, dvy = angles.direction(body.angle, ship.thrust * ship.world.dt * (controls.y < 0))
        body.vx, body.vy = (body.vx + dvx) * ship.glide, (body.vy + dvy) * ship.glide


async def shoot(ship: "Ship") -> None:
    while True:
        await ship.controls["fire"].down
        shot = ship.spawn(Shot).body
        shot.angle = ship.body.angle
        shot.vx, shot.vy = angles.direction(shot.angle, Shot.speed)
        await seconds(0.22)


async def crash(ship: "Ship") -> None:
    while True:
        with ship.look.override(alpha=0.4):  # It is safe while nothing waits for a touch.
            await seconds(2)
        await ship.body.touching(Rock)
        ship.crashes.value += 1
        ship.world.scene.burst(DUST, ship.x, ship.y)
        ship.world.camera.shake(10)
        ship.body.teleport(WIDTH / 2, HEIGHT / 2)
        ship.body.vx = ship.body.vy = 0


class Ship(Entity):
    body = Sensor(polygon=HULL, angle=-90)
    flame = Polygon([(-8, 6), (-26, 0), (-8, -6)], "#ff8f6b", visible=False)
    look = Polygon(HULL, "#17606b", outline="#7df3e1")
    crashes = Property(0)
    size, spin, turn_speed, thrust, glide = 12, 0.0, 240, 380, 0.99
    behaviours = (fly, drift, shoot, crash)


def belt(world: World) -> None:
    world.scene.background, uniform = "#0d0c1f", world.random.uniform
    for _ in range(80):
        world.show(ht.Circle(uniform(1, 2), "#6d6a99", x=uniform(0, WIDTH), y=uniform(0, HEIGHT)))
    for corner in (120, 110), (840, 110), (120, 450), (840, 450):
        world.spawn(Rock(world, 56), corner)
    ship = world.spawn(Ship, (WIDTH / 2, HEIGHT / 2))
    world.show(ht.Text(lambda: f"Crashes {ship.crashes}", x=70, y=24, fixed=True))
    keys = key_hint(world, "{left} and {right} turn, {up} thrusts, and {fire} fires")
    world.show(ht.Text(keys, 16, "#8f8bbd", x=WIDTH / 2, y=HEIGHT - 18, fixed=True))


KEYS = {"fire": ("space", "pad a")}
game = ht.Game({"belt": ht.Level(setup=belt)}, title="Asteroids", keys=KEYS)
if __name__ == "__main__":
    ht.play(game)
