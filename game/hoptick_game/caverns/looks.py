"""The adventure's colours and effects, its backdrop, its hearts and its map screen."""

from dataclasses import replace

import hoptick as ht
from hoptick import Entity, Group, Light, Panel, Particles, Sprite, Text, World, paint
from hoptick.app import key_hint

VIEW, ZOOM, MAP_SCALE = (1152, 648), 3, 0.25
NIGHT, PALE, AMBER, AQUA, ROSE = "#141226", "#f4ecd8", "#ffc15e", "#6ff0dc", "#ff6f91"

SPARKS = Particles(count=12, colors=(PALE, AMBER), size=(1, 3), speed=(50, 170), drag=5)
DUST = Particles(count=6, colors=("#9a94b8",), size=(2, 4), speed=(15, 50), spread=170, drag=5)
RUBBLE = Particles(colors=("#c9935c", "#6b4040"), size=(2, 5), gravity=500, area=(14, 14))
GLITTER = replace(SPARKS, count=24, colors=(AQUA, PALE), life=(0.5, 1), blend="add")
GLOOM = replace(SPARKS, count=22, colors=(ROSE, "#7a4fc0"), size=(2, 6), shrink=True)
TRAIL = replace(GLITTER, speed=(0, 14), area=(6, 14), life=0.35)
EMBERS = replace(SPARKS, size=(1, 2), speed=(8, 26), spread=70, drag=0, life=(0.8, 1.8))
MOTES = replace(TRAIL, size=(1, 2), speed=(2, 8), area=(520, 300), drag=0, life=(2, 4))


def art(name: str) -> str:
    return f"caverns/sprites.json#{name}"


def standing(name: str) -> Sprite:
    return Sprite(art(name), origin=(0.5, 1), layer=-0.5)


def glow(radius: float, color: str, y: float = 0) -> Group:
    halo = Sprite(art("glow"), (radius, radius), tint=color, blend="add", alpha=0.3)
    return Group(Light(radius, color), halo, y=y, layer=-0.4)


def effect(at: Entity, sound: str, particles: Particles | None = None, shake: float = 0) -> None:
    """Make a sound at an entity, with a burst of particles and a shake of the camera."""
    at.play_sound(f"caverns/{sound}.wav")
    at.world.camera.shake(shake)
    if particles:
        at.world.scene.burst(particles, at.x, at.y)


async def burn(thing: Entity, picture: str, radius: float, y: float) -> None:
    thing.sprite.play(art(picture))
    thing.show(glow(radius, AMBER, y))
    with thing.world.scene.emit(EMBERS, thing, radius / 30, offset=(0, y)):
        await thing.ended


def icon(name: str, x: float, y: float, scale: float = ZOOM) -> Sprite:
    return Sprite(art(name), x=x, y=y, scale_x=scale, scale_y=scale)


def caption(world: World, words: str, y: float = 100) -> Panel:
    return Panel(key_hint(world, words), 24, PALE, background=NIGHT, x=576, y=y, fixed=True)


async def dress_rooms(world: World) -> None:
    """Give each room the light, the haze and the tune that its fields in the editor name."""
    layers = [Sprite(f"caverns/backdrop_{n}.png", repeat_x=True, layer=n - 9) for n in range(4)]
    for n, layer in enumerate(layers):
        world.show(layer).parallax, layer.y = (0.15 * n, 0.04 * n), 10 * n
    with world.scene.emit(MOTES, world.camera, rate=12):
        async for room in world.enters():
            world.scene.ambient = room.properties["ambient"]
            world.scene.music = f"caverns/tune_{room.properties['music']}.wav"
            for layer in layers:
                layer.tint = room.properties["haze"]


async def show_hearts(world: World) -> None:
    bag, hearts = world.carry, [icon("heart", 36 + 36 * n, 34) for n in range(6)]
    gems = Text(
        lambda: bag.items.count("gem"), 26, AMBER, outline=NIGHT, x=58, y=76, origin=(0, 0.5)
    )
    world.show(Group(*hearts, icon("gem", 36, 76), gems, fixed=True))
    async for _ in paint():
        for n, heart in enumerate(hearts):
            heart.picture = art("heart" if n < bag.hearts else "heart_lost")
            heart.visible = n < bag.most_hearts


async def show_map(world: World) -> None:
    async for _ in world.controls()["map"].press():
        chart = Group(Text("The caverns", 44, AMBER, x=384, y=-190), x=192, y=310)
        for name in world.carry.visited:
            left, top, width, height = (side * MAP_SCALE for side in world.rooms[name].bounds)
            chart.add(icon(f"map_{name}", left + width / 2, top + height / 2, scale=4))
            chart.add(Text(name, 16, PALE, outline=NIGHT, x=left + width / 2, y=top + 2, layer=1))
        if hero := world.hero:
            chart.add(ht.Circle(6, ROSE, PALE, x=hero.x * MAP_SCALE, y=hero.y * MAP_SCALE, layer=2))
        veil = ht.Rectangle(*VIEW, f"{NIGHT}f0", origin=(0, 0))
        with world.hold(), world.showing(Group(veil, chart, fixed=True, layer=5)):
            await world.controls()["map"].press()
