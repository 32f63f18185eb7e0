"""Ten rooms. Each is built around the one move that its hero adds to the one before."""

from collections.abc import Callable

from hoptick import Level, Panel, Sprite, World
from hoptick_game.levels.signs import with_keys
from hoptick_game.palette import CREAM, INK
from hoptick_game.things.tiles import HANGING_SPIKES, wall

ROOM = (512, 288)
STEEL = wall("lab")

OVERHANG_PX = 4
"""How far lab-4's roofs jut out. It is more than one tick's run, so only a late jump clears them.
"""
SPIKE_ROOF_Y = 140
"""Between the tiles of lab-5: a hop of up to 40 px is safe there, and a full jump rises 44."""


def low_roofs(world: World) -> None:
    for ledge in 160, 352:
        world.fill(STEEL, ledge + OVERHANG_PX - 32, -32, 1, 6)


def spike_roof(world: World) -> None:
    world.fill(STEEL, 128, SPIKE_ROOF_Y - 5 * 32, 7, 5)
    world.fill(HANGING_SPIKES, 128, SPIKE_ROOF_Y, 7, 1)
    for left in 176, 288:
        world.fill(STEEL, left, 208, 2, 1, size=16)


def room(
    number: int, title: str, hint: str, add_terrain: Callable[[World], None] | None = None
) -> tuple[str, Level]:
    name = f"lab-{number}"

    def setup(world: World) -> None:
        world.camera.view = ROOM
        world.scene.background, world.scene.music = "#e9eefc", "music/lab.wav"
        world.show(Sprite("scenery/lab_wall.svg", repeat=True, layer=-9))
        # Over the floor, where it hides nothing that a jump can reach.
        words = with_keys(world, hint)
        caption = Panel(words, size=10, color=INK, background=CREAM, padding=(9, 4), radius=7)
        caption.x, caption.y, caption.fixed = ROOM[0] / 2, ROOM[1] - 14, True
        world.show(caption)
        if add_terrain:
            add_terrain(world)

    return name, Level(
        f"levels/{name}.txt",
        hero=name,
        setup=setup,
        legend={"#": STEEL},
        title=title,
        demo=f"demos/{name}.json",
    )


LABS = dict(
    [
        room(1, "Pop up", "No gravity yet: {jump} pops you up a tile, even into a block."),
        room(2, "Glide", "Now it glides up and down, and refuses if anything is overhead."),
        room(3, "Gravity", "Gravity! A jump is an arc now, and you can steer it."),
        room(4, "Coyote time", "Coyote time: run off the edge first, and then jump.", low_roofs),
        room(5, "Short hops", "Let go early for a lower jump. Just tap it!", spike_roof),
        room(6, "Pads and mud", "The floor decides: mud halves a jump, and a pad launches you."),
        room(7, "Double jump", "Jump once more in the air."),
        room(8, "Wall jump", "Against a wall you can jump again, and again."),
        room(9, "Wall kick", "A wall jump now kicks you away. Zigzag up the shaft."),
        room(10, "Squash and stretch", "The same moves, with squash, stretch, lean and sound."),
    ]
)
