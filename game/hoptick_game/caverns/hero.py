"""The lamplighter, who finds a sword, a dash and a second jump."""

from dataclasses import dataclass, field

import hoptick as ht
from hoptick import Body, EdgeSheet, Entity, Property, Sprite, Tile, World, seconds, until
from hoptick.moves import AirJumps, DropThrough, Fall, Jump, Run, ShortHop, motion
from hoptick_game.caverns.looks import DUST, GLOOM, RUBBLE, TRAIL, art, effect
from hoptick_game.heroes.hero import Hero

TILE = 16
CRACKED = Tile(EdgeSheet("caverns/cracked.png", tile_px=TILE))


@dataclass
class Bag(ht.Journey):
    """What the hero carries. A `Journey` adds the rooms seen, things gone and save point."""

    hearts: int = 4
    items: list[str] = field(default_factory=list)

    @property
    def most_hearts(self) -> int:
        return 4 + self.items.count("heart")


def has(world: World, item: str) -> ht.Condition:
    return ht.condition(lambda: item in world.carry.items, f"the {item}")


class Target(Entity):
    """Anything that the sword can hit. `struck` gives the side that the blow pushes it to."""

    struck = ht.Signal[int]()
    health = Property(2)


async def swing(hero: "Lamplighter") -> None:
    await has(hero.world, "sword")
    state, sprite = motion(hero), hero.sprite
    async for _ in hero.controls["attack"].press(buffer=0.15, when=~state.mode):
        effect(hero, "swing")
        with hero.act.override("slash"), until(sprite.play(art("hero_slash"))):
            await sprite.reaches_frame(1)
            with hero.hit_box(30, 28, x=15, y=-3) as blade, until(sprite.reaches_frame(3)):
                for x in blade.left, blade.x, blade.right:
                    hero.world.start(crumble(hero.world, x, hero.y))
                async for target in blade.hits(Target):
                    target.struck.emit(state.facing.value)
            await hero.ended


async def crumble(world: World, x: float, y: float) -> None:
    """Break the cracked rock at a point, and then all that is joined to it."""
    if world.tile_at(x, y) is CRACKED:
        world.set_tile(x, y, None, for_good=True)
        world.scene.burst(RUBBLE, x, y)
        world.play_sound("caverns/crumble.wav")
        await seconds(0.07)
        for dx, dy in (TILE, 0), (-TILE, 0), (0, TILE), (0, -TILE):
            world.start(crumble(world, x + dx, y + dy))


async def dash(hero: Entity) -> None:
    await has(hero.world, "gale")
    body, state, scene = hero.body, motion(hero), hero.world.scene
    async for _ in hero.controls["dash"].press(buffer=0.1, when=~state.mode):
        effect(hero, "dash")
        with state.override(mode="dash", gravity_factor=0), scene.emit(TRAIL, hero, rate=150):
            body.vx, body.vy = 350 * state.facing.value, 0
            await ht.race(seconds(0.22), state.mode != "dash")
        body.vx *= 0.4
        await ht.all_of(seconds(0.25), body.grounded)


async def take_hits(hero: Entity) -> None:
    body, state, bag = hero.body, motion(hero), hero.world.carry
    bag.hearts = bag.most_hearts
    while True:
        await (body.touching("foe") | body.in_zone("thorns"))
        bag.hearts -= 1
        effect(hero, "hurt" if bag.hearts else "die", GLOOM, shake=8)
        hero.world.freeze(0.1)
        if not bag.hearts:
            return hero.end()
        with hero.invulnerable():
            with state.override(mode="hurt"):
                body.vx, body.vy = -90 * state.facing.value, -220
                await seconds(0.25)
            await seconds(1.2)


async def look(hero: "Lamplighter") -> None:
    body, state = hero.body, motion(hero)
    async for _ in ht.paint():
        on_foot, in_air = "run" if state.steering else "idle", "jump" if body.vy < 0 else "fall"
        pose = hero.act.value or state.mode.value or (on_foot if body.grounded else in_air)
        hero.sprite.play(art(f"hero_{pose}"))
        hero.sprite.flip_x = state.facing.value < 0


class Lamplighter(Hero):
    body = Body(10, 20, corner=4, step=3)
    sprite = Sprite(art("hero_idle"), origin=(0.5, 1))
    lantern = ht.Light(110, "#ffd9a0")
    act = Property("")
    behaviours = (
        Run(115, acceleration=1400, braking=1600, drag=900, air_control=0.8),
        Fall(max_speed=340),
        Jump(height=3.5 * TILE, time_to_top=0.37, coyote=0.1, buffer=0.12),
        *(ShortHop(), DropThrough(), swing, dash, take_hits, look),
    )

    def setup(self) -> None:
        super().setup()
        self.once(has(self.world, "wings"), lambda: self.start(AirJumps(1)))
        self.on(motion(self).jumped, lambda j: effect(self, "flap" if j.kind == "air" else "jump"))
        for event in self.body.lands(), motion(self).jumped:
            self.on(event, lambda: self.world.scene.burst(DUST, *self.body.feet))
