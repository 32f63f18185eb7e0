"""What a death looks and sounds like."""

from hoptick import Circle, Entity, Particles, Sprite, World, override, tick
from hoptick_game.palette import CORAL, CREAM

PAUSE_SECONDS = 0.35


def death_particles(px: float) -> Particles:
    """`px` is the size of one screen pixel, so a death looks the same in a map of any scale."""
    size, speed = (5 * px, 10 * px), (70 * px, 220 * px)
    return Particles(count=22, colors=(CORAL, CREAM), size=size, speed=speed, drag=3)


async def show_deaths(world: World) -> None:
    async for hero in world.died:
        world.play_sound("sounds/die.wav")
        world.scene.burst(death_particles(1 / world.camera.zoom), hero.x, hero.y)
        world.camera.shake(5)
        await linger_on_death(world, hero)


async def linger_on_death(world: World, hero: Entity) -> None:
    """Keep the camera where the hero died for a moment, and then cut to the next hero."""
    marker = world.spawn(Entity, (hero.x, hero.y))
    px = 1 / world.camera.zoom
    marker.show(Circle(22 * px, CREAM, outline=CORAL, outline_width=3 * px, layer=11))
    skull = marker.show(Sprite("ui/skull.svg", layer=11))
    skull.scale_x = skull.scale_y = px
    world.freeze(PAUSE_SECONDS)
    with override(world.camera, follows=False):
        await tick()
    marker.end()
    if world.camera.follows:
        world.camera.cut()
