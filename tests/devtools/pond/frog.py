from hoptick import Body, Circle, Entity, Property, Sensor, Sprite, seconds, tick

HOP_SPEED = 400


async def walk(frog):
    while True:
        await tick()
        frog.body.vx = 120 * frog.controls.x


async def hop(frog):
    while True:
        await frog.controls["jump"].press(when=frog.body.grounded)
        frog.body.vy = -HOP_SPEED
        frog.world.play_sound("croak.wav")
        await frog.body.lands()


async def eat(frog):
    async for fly in frog.body.touches(Fly):
        fly.end()
        frog.flies = frog.flies.value + 1
        frog.world.finished.value = not frog.world.find_all(Fly)


async def buzz(fly):
    while True:
        fly.body.vy = fly.world.random.uniform(-10, 10)
        await seconds(0.25)
        fly.body.vy *= -1
        await seconds(0.25)


class Frog(Entity):
    body = Body(24, 24)
    sprite = Sprite("frog.svg")
    flies = Property(0)
    behaviours = (walk, hop, eat)


class Fly(Entity):
    body = Sensor(12, 12)
    dot = Circle(5, "black")
    behaviours = (buzz,)
