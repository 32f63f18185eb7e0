"""Survivors. A lantern holds off up to 500 shades with 5,000 sparks, which are plain data.

Run it with `python survivors.py`. Move with the arrow keys, gather gems, and last until dawn.
"""

import hoptick as ht
from hoptick import Bullets, Entity, Property, Sensor, Sprite, World, angles, seconds, tick
from hoptick.moves import EightWay

NIGHT_SECONDS, MOST_SHADES, MOST_ARMS, DUSK = 90, 500, 48, "#141a2e"
INKS = {"#": "#0a0817", "p": "#a583ec", "d": "#6a4fb8", "r": "#ff3860", "y": "#ffc857"}
INKS |= {"w": "#fffbe6", "c": "#4fe0c8", ":": "#2f4658"}
SMOKE = ht.Particles(count=6, colors=[INKS["p"], INKS["d"]], size=(3, 8), shrink=True)


def art(rows: str, layer: int) -> Sprite:
    return Sprite(ht.Bitmap(rows.replace(" ", "\n"), INKS), layer=layer, scale_x=3, scale_y=3)


async def be_gathered(gem: "Gem") -> None:
    with ht.until(seconds(15)):
        lantern = await gem.body.touches(Lantern)
        await ht.tween(gem, 0.1, x=lantern.x, y=lantern.y)
        lantern.gems.value += 1
    gem.end()


class Gem(Entity):
    body = Sensor(radius=45)  # It is gathered from well beyond its picture.
    sprite = art("..#.. .#c#. #cwc# #ccc# .#c#. ..#..", layer=2)
    behaviours = (be_gathered,)


async def haunt(shade: "Shade") -> None:
    lantern, chance = shade.world.hero, shade.world.random
    speed = chance.uniform(35, 100)
    while lantern is not None:
        aim = angles.angle_of(lantern.x - shade.x, lantern.y - shade.y) + chance.uniform(-35, 35)
        shade.body.vx, shade.body.vy = angles.direction(aim, speed)
        await seconds(chance.uniform(0.3, 0.6))


class Shade(Entity):
    body = Sensor(radius=10)
    sprite = art("..####.. .#pppp#. #prpprp# #pppppp# #pp##pp# #dppppd# #d#dd#d# .#.##.#.", layer=3)
    health, behaviours = 3.0, (haunt,)

    def burn(self) -> None:
        self.health -= 1
        if self.health <= 0:
            self.world.scene.burst(SMOKE, self.x, self.y)
            if self.world.random.random() < 0.4:
                self.world.spawn(Gem, (self.x, self.y))
            self.end()


async def shine(lantern: "Lantern") -> None:
    spark = ht.Circle(1.5, INKS["y"], layer=1)
    sparks = lantern.spawn(Bullets(spark, Shade, radius=2, lifetime=2.4))
    sparks.on(sparks.hits(), lambda hit: hit.owner.burn())
    async for _ in tick():
        arms = min(2 + lantern.gems.value // 3, MOST_ARMS)
        sparks.fan(lantern.x, lantern.y, lantern.world.time * 50, speed=140, count=arms)


async def flicker(lantern: "Lantern") -> None:
    while lantern.hearts > 0:
        await lantern.body.touching(Shade)
        lantern.hearts -= 1
        lantern.world.camera.shake(8)
        with lantern.invulnerable():
            await seconds(1.5 if lantern.hearts else 0.3)
    lantern.world.scene.burst(SMOKE, lantern.x, lantern.y)
    lantern.end()


class Lantern(Entity):
    body = ht.Body(radius=9)
    sprite = art("...##... ..#..#.. .######. #yywwyy# #y#ww#y# #ywwwwy# #yywwyy# .######.", layer=4)
    hearts, gems = Property(5), Property(0)
    behaviours = (EightWay(130), shine, flicker)


async def night(world: World) -> None:
    ground = art(":.:" + " " * 17 + "." * 22 + ":.:...:. " + "." * 23 + ":" + " ." * 14, layer=-1)
    world.scene.background, ground.repeat = DUSK, True
    world.show(ground)
    world.limit_lives(1)
    world.spawn(ht.Player)
    await tick()
    lantern = world.find(Lantern)
    world.show(ht.Text(lambda: "♥" * lantern.hearts.value, 26, INKS["r"], x=80, y=26, fixed=True))
    clock = ht.Text(lambda: f"Dawn in {NIGHT_SECONDS - world.time:.0f}", x=870, y=26, fixed=True)
    with ht.until(lantern.ended), ht.until(seconds(NIGHT_SECONDS)), world.showing(clock):
        while True:
            if len(world.find_all(Shade)) < MOST_SHADES:
                x, y = angles.direction(world.random.uniform(0, 360), 570)
                world.spawn(Shade, (lantern.x + x, lantern.y + y)).health += world.time * 1.5
            await seconds(1 / (3 + world.time * 0.7))
    world.finished = not lantern.ended


game = ht.Game({"night": ht.Level(setup=night)}, Lantern, title="Survivors", top_down=True)
if __name__ == "__main__":
    ht.play(game)
