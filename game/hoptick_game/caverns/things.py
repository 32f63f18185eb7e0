"""What the rooms hold besides enemies. A dataclass's fields are set in the editor."""

from dataclasses import dataclass

import hoptick as ht
from hoptick import Body, Entity, Sensor, Sprite, choose, say, tween
from hoptick.app import key_hint
from hoptick.levels import ObjectRef
from hoptick.moves import Pushable
from hoptick_game.caverns import looks
from hoptick_game.caverns.hero import Lamplighter, has
from hoptick_game.caverns.looks import AMBER, AQUA, GLITTER, art, caption, effect, glow, standing


async def visit(thing: Entity, words: str) -> None:
    """Show these words whenever the hero is at a thing, until the player presses Up there."""
    near = thing.body.touching(Lamplighter)
    async for _ in near:
        with ht.during(near), thing.world.showing(caption(thing.world, words)):
            return await thing.controls["up"].press()


async def give(giver: Entity, item: str, words: str) -> None:
    world = giver.world
    world.carry.items.append(item)
    effect(giver, "treasure" if words else "gem", GLITTER)
    if words:
        world.carry.hearts = world.carry.most_hearts
        with world.hold():
            await say(world, key_hint(world, words), portrait=art(item))


class Thing(Entity):
    async def live(self) -> None:
        """The one behaviour of a simple thing."""

    behaviours: ht.Behaviours = (lambda thing: thing.live(),)


class Crystal(Entity):
    sprite = standing("crystal")
    light = glow(70, AQUA, y=-9)


class Torch(Thing):
    body = Sensor(64, 96)
    sprite = standing("torch")
    coals = ht.Light(36, AMBER, y=26)

    async def live(self) -> None:
        await self.body.touches(Lamplighter)
        effect(self, "kindle")
        await looks.burn(self, "torch_lit", 140, y=22)


class Shrine(Thing):
    body = Sensor(24, 64)
    sprite = standing("shrine_lit")
    light = glow(90, AQUA, y=10)

    async def live(self) -> None:
        async for _ in self.body.touches(Lamplighter):
            self.world.carry.hearts = self.world.carry.most_hearts
            self.world.set_checkpoint(self)
            self.world.save()
            effect(self, "save", GLITTER)
            with self.world.showing(caption(self.world, "Saved", y=160)):
                await ht.seconds(1.5)


@dataclass
class Treasure(Thing):
    item: str = "gem"
    words: str = ""
    body = Sensor(16, 20)

    async def live(self) -> None:
        self.sprite = Sprite(art(self.item))
        self.show(glow(80 if self.words else 28, AMBER))
        await self.body.touches(Lamplighter)
        await give(self, self.item, self.words)
        self.end_for_good()


@dataclass
class Sign(Thing):
    words: str
    body = Sensor(80, 48)
    sprite = standing("sign")

    async def live(self) -> None:
        while True:
            await visit(self, self.words)


class Keeper(Thing):
    name, portrait = "Old Morrow", art("keeper_face")
    body = Sensor(88, 32)
    sprite = standing("keeper")

    async def live(self) -> None:
        while True:
            await visit(self, "Press {up} to talk")
            with self.world.hold():
                if has(self.world, "sword"):
                    await say(self, "The wind sleeps far to the west, and wings in the east.")
                    continue
                await say(self, "A lamplighter! A moth has eaten the flame of our great lamp.")
                if await choose(self, "Will you win it back?", ["I will", "Not yet"]) == "I will":
                    await say(self, "Then take this, and go down the Well. I would come, but...")
                    await give(self, "sword", "Morrow's sword! Press {attack} to swing it.")


class Lamp(Thing):
    body = Sensor(64, 72)
    sprite = standing("lamp")

    async def live(self) -> None:
        await (self.body.touching(Lamplighter) & has(self.world, "flame"))
        with self.world.hold(self):
            self.start(looks.burn(self, "lamp_lit", 320, y=-6))
            effect(self, "treasure", GLITTER, shake=6)
            await say(self.world.find(Keeper), "Oh, the warmth of it! Welcome home, lamplighter.")
        self.world.finished = True


class Crate(Entity):
    body = Body(16, 16, solid=True)
    sprite = standing("crate")
    behaviours = (Pushable(50, by=Lamplighter),)


class Gate(Entity):
    body = Body(16, 48, solid=True, gravity=0)
    sprite = Sprite(art("gate"), layer=-2)

    async def open(self) -> None:
        with self.world.hold(), ht.override(self.world.camera, follows=False):
            await self.world.camera.pan_to(self, 0.6)
            with self.play_sound("caverns/rumble.wav", loop=True):
                await tween(self.sprite, 1.2, y=-48)
        self.end_for_good()


@dataclass
class Plate(Thing):
    gate: Gate | None
    body = Sensor(4, 4)
    sprite = standing("plate")

    async def live(self) -> None:
        await self.body.touching(Crate)
        if self.gate:
            await self.gate.open()


@dataclass
class Door(Thing):
    to: ObjectRef
    body = Sensor(28, 32)
    sprite = standing("door")
    light = glow(90, AQUA)

    async def live(self) -> None:
        await visit(self, "Press {up} to go home")
        self.world.go_to(self.to)
