"""What a death looks and sounds like."""

from hoptick import Circle, Entity, Particles, Sprite, World, override, tick
from hoptick_game.palette import CORAL, CREAM

PUFF = Particles(count=22, colors=(CORAL, CREAM), size=(5, 10), speed=(70, 220), drag=3)
PAUSE_SECONDS = 0.35


async def mourn(world: World) -> None:
    async for hero in world.died:
        world.play_sound("sounds/die.wav")
        world.scene.burst(PUFF, hero.x, hero.y)
        world.camera.shake(5)
        await hold_the_picture(world, hero)


async def hold_the_picture(world: World, hero: Entity) -> None:
    """The next hero is alive already: show where the last one died before cutting to it."""
    marker = world.spawn(Entity, (hero.x, hero.y))
    marker.show(Circle(22, CREAM, outline=CORAL, outline_width=3, layer=11))
    marker.show(Sprite("ui/skull.svg", layer=11))
    world.freeze(PAUSE_SECONDS)
    with override(world.camera, follows=False):
        await tick()
    marker.end()
    if world.camera.follows:
        world.camera.cut()
