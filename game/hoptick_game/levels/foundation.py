"""A whole small game in two levels: the first teaches each thing, and the second tests it."""

from hoptick import Level, World
from hoptick_game.levels.landscape import back_wall, distant_land, plant, sky, water
from hoptick_game.levels.signs import signs
from hoptick_game.things.tiles import terrain

VIEW = (1066, 600)

ORCHARD_PLANTS = {
    "tree": 0.16,
    "bush_1": 0.08,
    "bush_2": 0.08,
    "tuft": 0.16,
    "flower_1": 0.1,
    "flower_2": 0.1,
    "rock": 0.03,
}
ORCHARD_SIGNS: dict[tuple[float, float], str] = {
    (9, 18): "{left} {right} run · {jump} jumps\nHold it to go higher",
    (40, 17): "Land on them!",
    (52, 14): "Jump again in the air",
    (72.3, 13): "{down} drops through",
    (106, 17): "Snails never fall off",
    (139, 17): "Wait for your ride",
    (170, 16): "Shh… this one gives chase",
    (192, 16): "Going up",
    (231, 16.5): "Hold {sprint} to sprint",
}
# Each hollow is a column and a row, followed by a width and a height in tiles.
ORCHARD_HOLLOWS = [(70.5, 16.1, 5, 10), (75.5, 17, 23, 9), (202, 19, 9, 6)]
CAVE_PLANTS = {"crystal": 0.09, "mushroom": 0.09, "rock": 0.05}
CAVE_SIGNS: dict[tuple[float, float], str] = {
    (8, 7): "Three gems are hidden here.\nNot every wall is solid.",
    (33, 8.6): "Small hops!",
}


def orchard(world: World) -> None:
    world.camera.view, world.scene.music = VIEW, "music/meadow.wav"
    sky(world)
    distant_land(world, "hills", 1.25)
    water(world, 80)
    for hollow in ORCHARD_HOLLOWS:
        back_wall(world, "#8f6142", *hollow)
    plant(world, ORCHARD_PLANTS)
    signs(world, ORCHARD_SIGNS)


def caves(world: World) -> None:
    world.camera.view, world.scene.music = VIEW, "music/cave.wav"
    world.scene.background = "#c9b4ee"
    distant_land(world, "cave", 1.5)
    plant(world, CAVE_PLANTS)
    signs(world, CAVE_SIGNS)


FOUNDATION_1 = Level(
    "levels/foundation-1.txt",
    hero="foundation",
    setup=orchard,
    title="Orchard hills",
    demo="demos/foundation-1.json",
)
FOUNDATION_2 = Level(
    "levels/foundation-2.txt",
    hero="foundation",
    setup=caves,
    legend=terrain("cave"),
    title="Crystal caves",
    demo="demos/foundation-2.json",
)
