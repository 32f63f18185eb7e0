"""Hints that lead `hoptick solve` through the caverns. Play does not use them."""

from collections.abc import Callable
from dataclasses import replace

from hoptick import World
from hoptick_game import caverns
from hoptick_game.caverns.foes import Moth
from hoptick_game.caverns.things import Crate, Door, Gate, Keeper, Plate

# Places, in px.
SHELF, GALE, WINGS = (440, 552), (-312, 600), (2136, 600)
END_OF_THE_RAFTERS, LOFT_PLATE = (1800, -288), (2072, -280)
STORES_FLOOR, STORES_RIGHT = 610, 768


def carries(item: str) -> Callable[[World], bool]:
    return lambda world: item in world.carry.items


def crates_are_down(world: World) -> bool:
    crates = world.find_all(Crate)
    return len(crates) == 2 and all(crate.y > STORES_FLOOR for crate in crates)


def gate_is_open(world: World) -> bool:
    return bool(world.find_all(Plate)) and not world.find_all(Gate)


def moth_is_slain(world: World) -> bool:
    return world.room is world.rooms["Lair"] and not world.find_all(Moth)


def flame_is_home(world: World) -> bool:
    return world.room is world.rooms["Hearth"] and "flame" in world.carry.items


def progress(world: World) -> float:
    """Count how far the crates have gone toward their plate, or else the moth's wounds."""
    if crates_are_down(world) and not gate_is_open(world):
        return sum((STORES_RIGHT - crate.x) // 48 for crate in world.find_all(Crate))
    return sum(24 - moth.health.value for moth in world.find_all(Moth))


CAVERNS = replace(
    caverns.CAVERNS,
    waypoints=[
        (Keeper, carries("sword")),
        (SHELF, crates_are_down),
        (Plate, gate_is_open),
        (GALE, carries("gale")),
        "Roots",
        (WINGS, carries("wings")),
        END_OF_THE_RAFTERS,
        (LOFT_PLATE, gate_is_open),
        (Moth, moth_is_slain),
        (Door, flame_is_home),
    ],
    progress=progress,
)
