import breakout
from breakout import Ball, Brick, Paddle


async def test_a_served_ball_breaks_a_brick_and_comes_back(sim):
    world = sim.load(game=breakout.game)
    await sim.step(2)
    await sim.tap("jump")
    ball = world.find(Ball)
    hit = await sim.until(ball.body.hits(Brick))
    await sim.step()
    assert hit.normal == (0, 1) and hit.owner.ended and ball.body.vy > 0
    assert len(world.find_all(Brick)) == 64
    sim.assert_repeats()


async def test_the_paddle_aims_the_ball_and_a_miss_is_counted(sim):
    world = sim.load(game=breakout.game)
    await sim.step(2)
    await sim.tap("jump")
    ball, paddle = world.find(Ball), world.find(Paddle)
    ball.body.teleport(paddle.x - 40, paddle.y - 40)
    ball.body.vx, ball.body.vy = 0, 300
    await sim.step(10)
    assert ball.body.vx < 0 and ball.body.vy < 0
    ball.body.teleport(100, paddle.y)
    ball.body.vy = 300
    await sim.until(ball.ended)
    assert paddle.misses == 1 and world.find(Ball) is not ball


async def test_the_last_brick_wins(sim):
    world = sim.load(game=breakout.game)
    await sim.step(2)
    last, *others = world.find_all(Brick)
    for brick in others:
        brick.end()
    last.body.teleport(world.find(Ball).x + 20, 440)
    await sim.tap("jump")
    await sim.until(world.finished)
    assert last.ended
