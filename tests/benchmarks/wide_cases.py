"""One function for each feature.

Each fills a world with an entity at each of `places`, and gives the work to time, or None for a
plain tick. The work is done once for each entity.
"""

from wide_levels import StockWalker, Walker, patrol

from hoptick import (
    Body,
    Entity,
    Particles,
    Platform,
    Property,
    Sensor,
    Signal,
    Sprite,
    after_physics,
    condition,
    race,
    seconds,
    tick,
    tween,
    whenever,
)
from hoptick.physics import Block
from hoptick.replay.divergence import checksums

CASES = {}
PICTURE = "things/coin_*.svg"


def case(name):
    return lambda function: CASES.setdefault(name, function)


def fill(world, places, kind):
    return [world.spawn(kind, feet=place) for place in places]


def each_runs(world, places, script, kind=Entity):
    crowd = fill(world, places, kind)
    for entity in crowd:
        entity.start(script)
    return crowd


class Crate(Entity):
    body = Body(20, 24)


class Coin(Entity):
    body = Sensor(12, 12)


class Monster(Walker):
    sprite = Sprite(PICTURE)
    health = Property(3)
    hit = Signal[int]()

    def setup(self):
        self.on(self.hit, self.flinch)

    def flinch(self, damage):
        self.health.value -= damage


def come_and_go(world, places, kind):
    def work():
        crowd = fill(world, places, kind)
        world.step()
        for entity in reversed(crowd):
            entity.end()
        world.step()

    return work


@case("spawn and end: a body, a behaviour")
def spawning(world, places):
    return come_and_go(world, places, Walker)


@case("spawn and end: also sprite, property, `on`")
def spawning_more(world, places):
    return come_and_go(world, places, Monster)


@case("start and stop by name, on one entity")
def starting(world, places):
    names = [str(place) for place in places]

    async def idle(_):
        await seconds(100)

    def work():
        for name in names:
            world.start(idle, name)
        world.step()
        for name in names[::2] + names[1::2]:
            world.root.stop(name)
            world.settle()

    return work


@case("show and hide, on one entity")
def showing(world, places):
    entity, sprites = world.spawn(Entity), [Sprite(PICTURE) for _ in places]

    def work():
        for sprite in sprites:
            entity.show(sprite)
        for sprite in reversed(sprites):
            entity.hide(sprite)

    return work


@case("tick: waiting patrollers")
def patrolling(world, places):
    fill(world, places, Walker)


@case("tick: stock `Patrol`")
def stock_patrolling(world, places):
    fill(world, places, StockWalker)


@case("tick: solid patrollers")
def solid_bodies(world, places):
    class Bumper(Walker):
        body = Body(20, 24, solid=True)

    fill(world, places, Bumper)


@case("tick: moving platforms")
def platforms(world, places):
    class Raft(Entity):
        body = Platform(20, 8)
        behaviours = (patrol,)

    fill(world, [(x, y - 48) for x, y in places], Raft)


@case("tick: sensors that wait for one hero")
def sensors(world, places):
    for coin in fill(world, places, Coin):
        coin.on(coin.body.touches(Walker), lambda: None)
    fill(world, places[:1], Walker)


@case("tick: half sensors, half patrollers")
def sensors_in_a_crowd(world, places):
    for coin in fill(world, places[::2], Coin):
        coin.on(coin.body.touches(Walker), lambda: None)
    fill(world, places[1::2], Walker)


@case("tick: patrollers that feel each other")
def touching(world, places):
    for walker in fill(world, places, Walker):
        walker.on(walker.body.touches(Walker), lambda: None)


@case("tick: patrollers that wait for a zone")
def zones(world, places):
    for walker in fill(world, places, Walker):
        walker.once(walker.body.in_zone("ladder"), walker.end)


@case("tick: `async for` over `after_physics()`")
def looping(world, places):
    async def loop(_):
        async for _ in after_physics():
            pass

    each_runs(world, places, loop)


@case("tick: `condition(...)`, polled")
def polling(world, places):
    each_runs(world, places, lambda entity: race(condition(lambda: entity.x < 0)))


@case("tick: a `race` with a time-out")
def racing(world, places):
    async def loop(entity):
        while True:
            await race(entity.ended, seconds(5), tick())

    each_runs(world, places, loop)


@case("tick: tweens of x and y")
def tweens(world, places):
    each_runs(world, places, lambda entity: tween(entity, 1000, x=0, y=0))


@case("tick: tweens of a sprite's alpha")
def fading(world, places):
    each_runs(world, places, lambda entity: tween(entity.show(Sprite(PICTURE)), 1000, alpha=0))


@case("property: a change wakes `whenever`")
def properties(world, places):
    class Counter(Entity):
        score = Property(0)

    async def follow(counter):
        async for _ in whenever(counter.score):
            pass

    crowd = each_runs(world, places, follow, Counter)

    def work():
        for counter in crowd:
            counter.score.value += 1
        world.step()

    return work


@case("signal: one emit reaches all")
def signals(world, places):
    alarm = Signal[int]()
    for entity in fill(world, places, Entity):
        entity.on(alarm, lambda value: None)
    return lambda: (alarm.emit(1), world.step())


def asking(name, question):
    @case(f"query: {name}")
    def prepare(world, places):
        fill(world, places, Crate)
        fill(world, places[:1], Coin)

        def work():
            for x, y in places:
                question(world, x, y - 10)

        return work


asking("`find` the youngest", lambda world, x, y: world.find(Coin))
asking("`find_all` of a rare class", lambda world, x, y: world.find_all(Coin))
asking("`overlapping`", lambda world, x, y: world.space.overlapping(x - 40, y - 40, x + 40, y + 40))
asking("`nearest` of many", lambda world, x, y: world.space.nearest(x + 50, y - 50, Crate))
asking("`nearest` of one", lambda world, x, y: world.space.nearest(x, y, Coin))
asking("`ray` of 300 px", lambda world, x, y: world.space.ray((x, y), (x + 297, y - 42)))
asking("`solid_at`", lambda world, x, y: world.space.solid_at(x, y + 20))


@case("terrain: a block comes and goes beside each")
def reshaping(world, places):
    fill(world, places, Crate)
    blocks = [Block([[(x, y - 50), (x + 9, y - 50), (x, y - 41)]]) for x, y in places]

    def work():
        for block in blocks:
            world.space.add_shape(block)
            world.space.remove_shape(block)

    return work


@case("hash of a tick")
def hashing(world, places):
    fill(world, places, Monster)
    return world.state


@case("checksums of a recorded tick")
def recording(world, places):
    fill(world, places, Monster)
    return lambda: checksums(world)


@case("particles: a burst, undrawn")
def bursts(world, places):
    puff = Particles(life=1 / 60)
    return lambda: ([world.scene.burst(puff, *place) for place in places], world.step())
