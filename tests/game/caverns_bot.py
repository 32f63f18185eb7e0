"""A player for the caverns. `python tests/game/caverns_bot.py` records their demo again.

It only looks and presses buttons. In the route, a place is a column of the room that is named at
the start of the line, and for a jump also the row of the floor on which it must land.
"""

from pathlib import Path

import trio

import hoptick_assets
from hoptick.replay import Replay, write_recording
from hoptick.testing import open_sim
from hoptick_game import game
from hoptick_game.caverns import CAVERNS
from hoptick_game.caverns.foes import Bat, Beetle, Moth
from hoptick_game.caverns.hero import TILE, Target

ROUTE = """
Mouth: walk 22.3, hop 26 6, walk 27, hop 30 8, walk 31.3, hop 36.5 8, walk 49
Hearth: walk 12, press up, read, walk 40.5, press attack, wait 30, walk 49
Well: walk 9, fall 37, walk -1
Mossway: walk 28.8, hop 26.5 7, walk 24.3, hop 19.5 8, walk -1
Stores: walk 40, push 34, hop 33 10, hop 30 7, push 23.7, walk 35, push 10.9, wait 130, walk -1
Eyrie: walk 4, walk 15, hop 18 20, hop 18 17, walk 14.8, dash 6 17, walk 2.5, hop 2.5 14
Eyrie: hop 5 11, walk 6.2, dash 15 11, walk 25
Chasm: walk 5.2, dash 14 11, walk 22.2, dash 30.5 8, walk 34.2, dash 43 11, walk 49
Roots: walk 13, hop 13 8, hop 10.5 5, push 8.5, press left, press attack, wait 30, walk 3, walk 11.2
Roots: hop 15 8, walk 21.2, hop 26 8, walk 27, hop 31 6, walk 49
Well: walk 7.2, hop 12 23, walk 13, hop 17 25, press map, wait 90, press map, walk 25
Span: walk 7.2, dash 17 7, walk 25
Murk: walk 13.2, hop 18.5 7, walk 21, hop 25 8, walk 26.2, hop 31 8, walk 41.6, wait 40
Murk: walk 38, fall 24, walk 30.8, hop 26 22, walk 23.8, dash 15 22, walk -1
Nest: walk 13, walk 8, flap 5 6, walk -1
Well: walk 13, hop 10.5 37, hop 12 34, walk 11, hop 8 31, hop 10 28, flap 11 23, hop 10 20
Well: flap 10 14, hop 11 11, walk 13, hop 17 11, walk 25
Spire: walk 13, flap 16 20, walk 15, flap 11 15, walk 9, hop 5 12, walk 2, flap 2 7, walk -1
Gallery: walk 44, walk 38.8, soar 27 7, walk 23.8, soar 12 9, walk 9.5
Gallery: flap 6 5, flap 6 1, flap 6 -3
Rafters: walk 9, hop 12 8, walk 14.2, flap 21 6, walk 22.2, hop 27 7, walk 29.2, flap 35 6
Rafters: push 40.5, press attack, wait 30, walk 49
Loft: walk 15.5, press attack, wait 60, hop 19 11, push 9.9, wait 130, walk 35.5, fall 18
Vigil: walk 11.5, fall 9, push 5.9, wait 130, walk 25
Lair: walk 5, wait 50, duel, wait 130, walk 25
Hoard: walk 12, walk 19, press up, wait 10
Hearth: walk 22, wait 10
"""
PATIENCE_TICKS = 1500
TICKS_TO_READ_A_LETTER = 2


class Bot:
    def __init__(self, sim):
        self.sim, self.world = sim, sim.world
        self.room = self.world.room
        self.held = set()

    @property
    def body(self):
        return self.sim.hero.body

    async def follow(self, route):
        for line in route.strip().splitlines():
            name, steps = line.split(": ")
            self.room = self.world.rooms[name]
            assert self.world.room is self.room, f"{line}: it is in {self.world.room.name}"
            for step in steps.split(", "):
                verb, *words = step.split()
                try:
                    await getattr(self, verb)(*(w if w.isalpha() else float(w) for w in words))
                except AssertionError as error:
                    raise AssertionError(f"{name}: {step}: {error}, at {self.place()}") from None

    def place(self):
        left, top, *_ = self.room.bounds
        return (self.body.x - left) / TILE - 0.5, (self.body.bottom - top) / TILE

    def ticks(self, count=PATIENCE_TICKS):
        yield from range(count)
        raise AssertionError("it took too long")

    async def step(self, *actions):
        """Hold just these actions for a tick."""
        wanted = set(actions) - {None}
        for action in sorted(self.held - wanted):
            self.sim.release(action)
        for action in sorted(wanted - self.held):
            self.sim.hold(action)
        self.held = wanted
        await self.sim.step()

    def toward(self, column):
        """Return the way to steer so as to stop at a column, or None if it is there."""
        gap = (column - self.place()[0]) * TILE - self.body.vx * abs(self.body.vx) / 2800
        return None if abs(gap) < 1.5 else "right" if gap > 0 else "left"

    def foe_in_reach(self):
        body = self.body
        near = self.world.space.overlapping(
            body.x - 30, body.y - 17, body.x + 30, body.y + 9, Target
        )
        return near[0] if near and "sword" in self.world.carry.items else None

    def side_of(self, entity):
        return "right" if entity.x > self.body.x else "left"

    async def strike(self, foe):
        """Turn to a foe if need be, and swing."""
        side = self.side_of(foe)
        turn = side if self.sim.hero.sprite.flip_x != (side == "left") else None
        await self.step(turn, None if "attack" in self.held else "attack")

    async def wait(self, count):
        for _ in range(int(count)):
            await self.step()
            await self.read()

    async def press(self, action):
        await self.step(action)
        await self.step()

    async def read(self):
        """Give each page the time that a quick reader needs, and take the first answer."""
        while page := self.world.dialogue:
            for _ in range(40 + TICKS_TO_READ_A_LETTER * min(len(page.text), 60)):
                await self.step()
            await self.press("jump")

    async def walk(self, column, *, climbs=True):
        """Go to a column, jumping up steps and fighting whatever is met."""
        for _ in self.ticks():
            await self.read()
            body, way = self.body, self.toward(column)
            bats = [bat for bat in self.world.find_all(Bat) if body.distance_to(bat) < 45]
            if foe := self.foe_in_reach():
                await self.strike(foe)
            elif bats and body.grounded:
                await self.step()
            elif way is None and body.grounded and abs(body.vx) < 30:
                return
            else:
                blocked = way and not body.free(8 if way == "right" else -8, 0)
                starts = climbs and blocked and body.grounded and "jump" not in self.held
                rising = "jump" in self.held and body.vy < 0 and blocked
                await self.step(way, "jump" if starts or rising else None)

    async def push(self, column):
        await self.walk(column, climbs=False)

    async def fall(self, row):
        for _ in self.ticks():
            if self.body.grounded and self.place()[1] >= row:
                return
            await self.step("down")

    async def hop(self, column, row, *extras):
        """Jump to a place, and press each of `extras` at the top of a rise."""
        extras = list(extras)
        x, y = self.room.bounds.left + column * TILE, self.room.bounds.top + row * TILE
        for _ in self.ticks():
            if not self.world.space.overlapping(x - 24, y - TILE, x + 40, y, Beetle):
                break
            await self.step()
        await self.step("jump", self.toward(column))
        for _ in self.ticks():
            if self.body.grounded:
                break
            way, swing = self.toward(column), self.foe_in_reach() and "attack" not in self.held
            across, down = self.place()
            if down > row + 1 and abs(across - column) < 3.5 and extras:
                way = None  # Rise beside a ledge, and not into its underside.
            if extras and self.body.vy > -10:
                await self.step(way)
                await self.step(way, extras.pop(0))
            else:
                await self.step(
                    way, "jump" if self.body.vy < 0 else None, "attack" if swing else None
                )
        await self.step()
        assert abs(self.place()[1] - row) < 0.1, "it missed"

    async def dash(self, column, row):
        await self.hop(column, row, "dash")

    async def flap(self, column, row):
        await self.hop(column, row, "jump")

    async def soar(self, column, row):
        await self.hop(column, row, "jump", "dash")

    async def duel(self):
        """Jump over what comes along the floor, dodge a slam, and hit the moth as it rests."""
        moth, middle = self.world.find(Moth), self.room.bounds.centre.x
        for _ in self.ticks(6 * PATIENCE_TICKS):
            if moth.health <= 0:
                return await self.wait(90)
            body, gap = self.body, abs(moth.x - self.body.x)
            around = body.x - 44, body.top, body.x + 44, body.bottom
            threats = self.world.space.overlapping(*around, "foe")
            is_low = moth.body.bottom > body.top
            if not body.grounded:
                await self.step("jump" if body.vy < 0 else None)
            elif threats:
                await self.step(None if "jump" in self.held else "jump")
            elif moth.sprite.picture.endswith("rest"):
                await (self.strike(moth) if gap < 44 else self.step(self.side_of(moth)))
            elif not is_low and gap < 64:
                await self.step("left" if moth.x > middle else "right")
            else:
                await self.step(self.toward(11.5) if gap > 100 else None)


async def record():
    async with open_sim(game) as sim:
        world = sim.load("caverns")
        await Bot(sim).follow(ROUTE)
        assert world.finished and not world.deaths
        replay = Replay(sim.stage, game, sim.run.recording, check=False)
        replay.finish()  # A replay adds the hash of each tick.
        write_recording(replay.recording, Path(hoptick_assets.__file__).parent / CAVERNS.demo)
        print(f"finished in {world.time:.0f} seconds")


if __name__ == "__main__":
    trio.run(record)
