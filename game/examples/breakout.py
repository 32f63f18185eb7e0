"""Breakout. The ball is a body that bounces, and each rule is a loop over what it hits.

Run it with `python breakout.py`. Steer with the arrows, and serve with Space.
"""

import hoptick as ht
from hoptick import Body, Entity, Platform, Property, Rectangle, Text, World, angles, tick

WIDTH, HEIGHT, WALL = 960, 540, 40
COLORS = "#ff6b81", "#ffa45c", "#ffe066", "#7bed9f", "#70c8ff"


class Wall(Entity):
    def __init__(self, width: float, height: float) -> None:
        self.body = Platform(width, height)
        self.look = Rectangle(color="#2c3160")


class Brick(Entity):
    body = Platform(56, 22)

    def __init__(self, color: str) -> None:
        self.look = Rectangle(color=color, radius=5, outline="#ffffff50")
        self.chips = ht.Particles(colors=[color], gravity=500, shrink=True)


async def steer(paddle: "Paddle") -> None:
    edge = WALL + paddle.body.width / 2
    while True:
        await tick()
        x = paddle.x + paddle.controls.x * paddle.speed * paddle.world.dt
        paddle.x = min(max(x, edge), WIDTH - edge)


class Paddle(Entity):
    body = Platform(104, 16, one_way=True)
    look = Rectangle(color="#e8ecff", radius=8)
    misses = Property(0)
    speed = 520
    behaviours = (steer,)


async def smash(ball: "Ball") -> None:
    async for hit in ball.body.hits(Brick):
        ball.world.scene.burst(hit.owner.chips, *hit.point)
        hit.owner.end()
        ball.world.finished.value = not ball.world.find_all(Brick)


async def rebound(ball: "Ball") -> None:
    """The farther from the paddle's middle the ball lands, the more it goes to that side."""
    async for hit in ball.body.hits(Paddle):
        angle = -90 + ball.x - hit.owner.x
        ball.body.vx, ball.body.vy = angles.direction(angle, min(hit.speed + 8, ball.top_speed))


class Ball(Entity):
    body = Body(radius=8, bounce=1, gravity=0)
    look = ht.Circle(8, "white")
    serve_speed, top_speed = 340, 560
    behaviours = (smash, rebound)


async def rally(world: World, paddle: Paddle) -> None:
    ball = world.spawn(Ball, (paddle.x, paddle.y - 18))
    prompt = Text("Press Space to serve", x=WIDTH / 2, y=380)
    with world.showing(prompt), ht.until(paddle.controls["jump"].press()):
        while True:
            await tick()
            ball.x = paddle.x
    ball.body.vx, ball.body.vy = angles.direction(-70, ball.serve_speed)
    with ht.until(world.finished):
        await (~ball.body.in_area(0, 0, WIDTH, HEIGHT))
        paddle.misses.value += 1
        world.camera.shake(8)
    ball.end()


async def court(world: World) -> None:
    world.scene.background = "#14162e"
    world.spawn(Wall(WIDTH, WALL), (WIDTH / 2, WALL / 2))
    for x in WALL / 2, WIDTH - WALL / 2:
        world.spawn(Wall(WALL, 2 * HEIGHT), (x, HEIGHT))
    for row, color in enumerate(COLORS):
        for column in range(13):
            world.spawn(Brick(color), (120 + 60 * column, 100 + 26 * row))
    paddle = world.spawn(Paddle, (WIDTH / 2, HEIGHT - 40))
    world.show(Text(lambda: f"Misses {paddle.misses}", x=WIDTH / 2, y=WALL / 2, layer=1))
    while not world.finished:
        await rally(world, paddle)


game = ht.Game({"court": ht.Level(setup=court)}, title="Breakout")
if __name__ == "__main__":
    ht.play(game)
