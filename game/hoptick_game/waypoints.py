"""Hints that lead `hoptick solve` through the caverns. Play does not use them."""

from dataclasses import replace

from hoptick import World
from hoptick_game import caverns
from hoptick_game.caverns.foes import Moth
from hoptick_game.caverns.things import Crate, Door, Gate, Keeper, Plate

STORES_FLOOR = 610


def crates_are_down(world: World) -> bool:
    crates = world.find_all(Crate)
    return len(crates) == 2 and all(crate.y > STORES_FLOOR for crate in crates)


def gate_is_open(world: World) -> bool:
    return bool(world.find_all(Plate)) and not world.find_all(Gate)


def moth_is_slain(world: World) -> bool:
    return world.room is world.rooms["Lair"] and not world.find_all(Moth)


def progress(world: World) -> float:
    """Count how far the crates have gone toward the plate, and the blows that the moth has had."""
    if crates_are_down(world) and not gate_is_open(world):
        return sum((768 - crate.x) // 48 for crate in world.find_all(Crate))
    return sum(24 - moth.health.value for moth in world.find_all(Moth))


CAVERNS = replace(
    caverns.CAVERNS,
    waypoints=[
        (Keeper, lambda world: "sword" in world.carry.items),
        (Crate, crates_are_down),
        (Plate, gate_is_open),
        ((-312, 600), lambda world: "gale" in world.carry.items),
        "Roots",
        ((2136, 600), lambda world: "wings" in world.carry.items),
        (Moth, moth_is_slain),
        ((3272, -56), lambda world: "flame" in world.carry.items),
        (Door, lambda world: world.room is world.rooms["Hearth"]),
    ],
    progress=progress,
)
