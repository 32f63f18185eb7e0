"""The enemies and the boss. Whatever has the category "foe" hurts the hero."""

from dataclasses import dataclass

import hoptick as ht
from hoptick import Body, Entity, Property, Sensor, Sprite, override, say, seconds, tween, until
from hoptick.moves import CarefulPatrol, motion
from hoptick_game.caverns.hero import Target
from hoptick_game.caverns.looks import AMBER, GLOOM, ROSE, SPARKS, art, effect, glow, standing
from hoptick_game.caverns.things import Gate

REACH, FLOOR = 140, 94  # how far the moth flies to each side of its perch, and below it


async def notice(foe: Entity, px: float) -> None:
    await ht.condition(lambda: foe.body.distance_to(foe.world.hero or foe) < px)


def aim(foe: Entity, speed: float, aside: float = 0) -> tuple[float, float]:
    """Return a velocity toward the hero, or toward a point `aside` px to its right."""
    hero = foe.world.hero or foe
    return ht.angles.direction(ht.angles.angle_of(hero.x + aside - foe.x, hero.y - foe.y), speed)


async def flinch(foe: Target) -> None:
    async for side in foe.struck:
        foe.health -= 1
        foe.world.freeze(0.04)
        if foe.health <= 0:
            effect(foe, "pop", GLOOM, shake=4)
            return foe.end()
        effect(foe, "hit", SPARKS, shake=2)
        with foe.sprite.override(flash="white"), motion(foe).override(mode="hurt"):
            foe.body.vx = 110 * side
            await seconds(0.12)
            foe.body.vx = 0


class Beetle(Target):
    body = Body(16, 11, category="foe")
    sprite = standing("beetle")
    behaviours = (CarefulPatrol(28), flinch)


class Bat(Target):
    body = Body(12, 10, gravity=0, category="foe")
    sprite = Sprite(art("bat"))
    eyes = ht.Light(30, ROSE)
    health = Property(1)

    async def hunt(self) -> None:
        while True:
            await notice(self, 100)
            self.body.vx, self.body.vy = 0, -25
            await seconds(0.6)
            self.body.vx, self.body.vy = aim(self, 75)
            await seconds(0.9)
            self.body.vx = self.body.vy = 0

    behaviours = (hunt, flinch)


class Spore(Target):
    body = Sensor(6, 6, category="foe")
    sprite = Sprite(art("spore"))
    light = ht.Light(36, ROSE)
    health = Property(1)

    def fly(self, vx: float, vy: float) -> None:
        self.body.vx, self.body.vy = vx, vy
        self.once(ht.condition(lambda: self.world.space.solid_at(self.x, self.y)), self.end)
        self.start(flinch)


class Puffcap(Target):
    body = Body(12, 16, category="foe")
    sprite = standing("puffcap")

    async def spit(self) -> None:
        while True:
            await notice(self, 130)
            with self.sprite.override(picture=art("puffcap_swell")):
                await seconds(0.7)
            effect(self, "spit")
            self.spawn(Spore).fly(*aim(self, 80))
            await seconds(1.8)

    behaviours = (spit, flinch)


async def fight(moth: "Moth") -> None:
    world, moth.perch = moth.world, (moth.x, moth.y)
    bar = ht.Text(lambda: "♦" * moth.health.value, 26, ROSE, x=576, y=620, fixed=True)
    await ht.condition(lambda: (world.hero or moth).y > moth.y + FLOOR, "the hero to drop in")
    await (world.hero or moth).body.grounded
    with world.hold():
        await moth.fly(0, 30, 0.6)
        await say(moth, "Another little light. Come closer, so that I may eat it.")
    with override(world.scene, music="caverns/tune_moth.wav"), world.showing(bar):
        with until(moth.health <= 16):
            while True:
                await moth.swoop(1.7)
                await moth.rest(2)
        await moth.roar()
        with until(moth.health <= 8):
            while True:
                await moth.scatter()
                await moth.swoop(1.4)
                await moth.rest(1.8)
        await moth.roar()
        with until(moth.health <= 0), override(world.scene, ambient="#302448"):
            while True:
                await moth.slam()
                await moth.slam()
                await moth.rest(1.6)
    await moth.roar()
    effect(moth, "pop", SPARKS, shake=14)
    moth.gate.start(Gate.open)
    moth.end_for_good()


@dataclass
class Moth(Target):
    gate: Gate
    name, portrait = "The Gloam", art("moth_face")
    body = Sensor(40, 40)
    sprite = Sprite(art("moth"), layer=-0.2)
    light = glow(110, AMBER, y=8)
    health, perch = Property(24), (0.0, 0.0)

    async def fly(self, right: float, down: float, duration: float) -> None:
        x = self.perch[0] + max(-REACH, min(right, REACH))
        await tween(self, duration, ht.ease.smooth, x=x, y=self.perch[1] + down)

    async def warn(self) -> None:
        effect(self, "kindle")
        with self.sprite.override(flash=f"{ROSE}90"):
            await seconds(0.55)

    async def swoop(self, duration: float) -> None:
        side = REACH if (self.world.hero or self).x < self.perch[0] else -REACH
        await self.fly(side, 0, 0.8)
        await self.fly(side, FLOOR, 0.5)
        await self.warn()
        with self.hit_box(26, 26, y=4, category="foe"), self.world.scene.emit(GLOOM, self, 60):
            await tween(self, duration, x=self.perch[0] - side * 1.1)

    async def scatter(self) -> None:
        await self.fly(0, -10, 0.8)
        for _ in range(3):
            await self.warn()
            for aside in -90, 0, 90:
                self.spawn(Spore).fly(*aim(self, 90, aside))
            await seconds(0.5)

    async def slam(self) -> None:
        await self.fly((self.world.hero or self).x - self.perch[0], 0, 0.9)
        await self.warn()
        with self.hit_box(26, 30, category="foe"):
            await tween(self, 0.3, ht.ease.accelerate, y=self.perch[1] + FLOOR)
        effect(self, "slam", GLOOM, shake=10)
        for vx in -110, 110:
            self.spawn(Spore, (self.x, self.y + 10)).fly(vx, 0)
        await seconds(0.5)

    async def rest(self, duration: float) -> None:
        with self.sprite.override(picture=art("moth_rest")):
            await seconds(duration)

    async def roar(self) -> None:
        effect(self, "roar", shake=10)
        with self.invulnerable(), self.world.scene.emit(GLOOM, self, 120):
            await self.fly(0, 0, 1.4)

    async def flinch(self) -> None:
        async for _ in self.struck:
            self.health -= 1
            effect(self, "hit", SPARKS, shake=3)
            with self.invulnerable(blink=False), self.sprite.override(flash="#ffffffb0"):
                await seconds(0.15)

    behaviours = (fight, flinch)
