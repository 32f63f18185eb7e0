"""The rules of the adventure."""

import ast
import json
from pathlib import Path

import pytest
from caverns_bot import ROUTE, Bot

from hoptick_game import caverns, game
from hoptick_game.caverns.foes import Beetle, Moth, Spore
from hoptick_game.caverns.hero import CRACKED, TILE, Bag
from hoptick_game.caverns.things import Crate, Gate, Treasure

EVERYTHING = ["sword", "gale", "wings"]


def point(world, room, column, row):
    """Return the middle of the top edge of a room's tile."""
    left, top, *_ = world.rooms[room].bounds
    return left + (column + 0.5) * TILE, top + row * TILE


async def start_at(sim, room, column, row, items=()):
    world = sim.load("caverns", carry=Bag(items=list(items)))
    world.go_to(point(world, room, column, row))
    await sim.step(5)
    return world


async def test_the_keeper_gives_the_sword_only_to_one_who_agrees(sim):
    world = await start_at(sim, "Hearth", 12, 11)
    for answer, items in ("Not yet", []), ("I will", ["sword"]):
        await sim.tap("up")
        assert world.dialogue.name == "Old Morrow"
        await sim.skip_talk(answer)
        await sim.step(5)
        assert world.carry.items == items and sim.hero.body.grounded


@pytest.mark.parametrize(("items", "tile"), [([], CRACKED), (["sword"], None)])
async def test_only_the_sword_breaks_the_wall_and_it_stays_broken(sim, items, tile):
    world = await start_at(sim, "Hearth", 40.5, 11, items)
    await sim.tap("attack")
    await sim.step(30)
    far_corner = point(world, "Hearth", 43, 8.5)
    assert world.tile_at(*far_corner) is tile
    world = sim.load("caverns", carry=world.carry)
    world.go_to(point(world, "Hearth", 40, 11))
    await sim.step()
    assert world.tile_at(*far_corner) is tile


async def test_a_swing_hits_once_and_only_after_its_first_frame(sim):
    world = await start_at(sim, "Mossway", 40, 10, ["sword"])
    beetle = world.spawn(Beetle, feet=(sim.hero.x + 28, sim.hero.body.bottom))
    await sim.tap("attack")
    assert beetle.health == 2
    await sim.until(beetle.health < 2)
    assert sim.hero.sprite.frame == 1
    await sim.step(20)
    assert beetle.health == 1


async def test_thorns_take_a_heart_at_a_time_and_the_next_life_starts_at_the_shrine(sim):
    world = await start_at(sim, "Hearth", 31, 11)
    world.go_to(point(world, "Chasm", 10, 13))
    await sim.until(lambda: world.carry.hearts == 3)
    await sim.step(80)
    assert world.carry.hearts == 3
    while not world.deaths:
        world.go_to(point(world, "Chasm", 10, 13))
        await sim.step(10)
    await sim.until(lambda: world.room.name == "Hearth")
    await sim.step()
    assert sim.hero.body.feet == point(world, "Hearth", 31, 11) and world.carry.hearts == 4


@pytest.mark.parametrize(
    ("room", "start", "route", "item"),
    [
        ("Span", (5, 7), "walk 7.2, dash 17 7", "gale"),
        ("Eyrie", (18, 17), "walk 14.8, dash 6 17", "gale"),
        ("Nest", (9, 11), "walk 8, flap 5 6", "wings"),
        ("Hearth", (15, 11), "flap 15 6, flap 15 1, hop 15 -2", "wings"),
    ],
)
async def test_an_ability_opens_a_way_that_was_shut(sim, room, start, route, item):
    await start_at(sim, room, *start, [item])
    await Bot(sim).follow(f"{room}: {route}")
    await start_at(sim, room, *start, [] if item == "gale" else ["gale"])
    with pytest.raises(AssertionError, match="it missed"):
        await Bot(sim).follow(f"{room}: {route}")


@pytest.mark.parametrize(
    ("room", "column", "row", "way"), [("Span", 6, 7, 1), ("Eyrie", 17, 17, -1)]
)
async def test_no_jump_however_late_crosses_a_gap_that_needs_the_dash(sim, room, column, row, way):
    for late in range(7):
        await start_at(sim, room, column, row)
        floor = sim.hero.body.bottom
        sim.hold("right" if way > 0 else "left")
        await sim.until(~sim.hero.body.grounded)
        await sim.step(late)
        sim.hold("jump")
        await sim.until(sim.hero.body.grounded)
        assert sim.hero.body.bottom > floor


async def test_one_crate_fills_the_pit_and_leaving_the_room_puts_it_back(sim):
    world = await start_at(sim, "Stores", 40, 11)
    places = [crate.body.feet for crate in world.find_all(Crate)]
    await Bot(sim).follow("Stores: push 12")
    assert point(world, "Stores", 17, 12) in [crate.body.feet for crate in world.find_all(Crate)]
    assert world.find_all(Gate)
    await Bot(sim).follow("Stores: walk 49\nMossway: walk -2")
    assert [crate.body.feet for crate in world.find_all(Crate)] == places


async def test_the_gate_that_the_crates_open_stays_open(sim):
    world = await start_at(sim, "Stores", 47, 11)
    await Bot(sim).follow(next(line for line in ROUTE.splitlines() if line.startswith("Stores")))
    await Bot(sim).follow("Eyrie: walk 26")
    assert world.room.name == "Stores" and not world.find_all(Gate)


async def test_a_heart_is_found_once(sim):
    world = await start_at(sim, "Roots", 3, 5)
    await sim.skip_talk()
    assert world.carry.hearts == world.carry.most_hearts == 5
    for room, column in ("Chasm", 44), ("Roots", 2):
        world.go_to(point(world, room, column, 11))
        await sim.step(2)
    assert {each.item for each in world.find_all(Treasure)} == {"gem"}


async def test_the_map_holds_the_game_and_names_only_the_rooms_seen(sim):
    world = await start_at(sim, "Mossway", 44, 11)
    beetle = world.find(Beetle)
    await sim.tap("map")
    x = beetle.x
    await sim.step(30)
    words = {getattr(each, "text", None) for each in world.scene.visuals}
    assert beetle.x == x and words & set(world.rooms) == {"Mouth", "Mossway"}
    await sim.tap("map")
    await sim.step(5)
    assert beetle.x != x


async def test_the_moth_has_three_phases_and_starts_over_if_the_hero_dies(sim):
    world = await start_at(sim, "Lair", 6, 12, EVERYTHING)
    await sim.skip_talk()
    moth, light = world.find(Moth), world.scene.ambient
    with sim.hero.invulnerable():
        await sim.until(lambda: moth.sprite.picture.endswith("rest"))
        assert world.scene.music == "caverns/tune_moth.wav" and not world.find_all(Spore)
        moth.health = 16
        await sim.until(lambda: len(world.find_all(Spore)) == 3)
        moth.health = 8
        await sim.until(lambda: "caverns/slam.wav" in sim.sounds)
        assert world.scene.ambient != light
    world.set_checkpoint(sim.hero)
    sim.hero.end()
    await sim.until(moth.ended)
    await sim.step()
    assert world.find(Moth).health == 24 and world.scene.ambient == light


async def test_the_next_sitting_starts_at_the_last_shrine_until_the_save_is_erased(sim, tmp_path):
    sim.launch("caverns", folder=tmp_path)
    sim.world.carry.items.append("sword")
    shrine = point(sim.world, "Nest", 20, 11)
    sim.world.go_to(shrine)
    await sim.step(5)
    assert json.loads((tmp_path / "caverns.json").read_text())
    app = sim.launch(folder=tmp_path)
    await sim.type("right", "return")
    await sim.until(lambda: app.run and sim.world.name == "caverns")
    assert sim.hero.body.feet == shrine and sim.world.carry.items == ["sword"]
    await sim.type("escape", "down", "down", "return", "down", "return")
    await sim.until(lambda: sim.world.room.name == "Mouth")
    assert sim.launch("caverns", folder=tmp_path).run.world.carry.items == []


async def test_every_opening_in_a_wall_leads_to_an_opening_in_another_room(sim):
    rooms = sim.load("caverns").rooms.values()
    project = json.loads(game.file(caverns.CAVERNS.source).read_text())
    rock = {}
    for level in project["levels"]:
        (layer,) = (each for each in level["layerInstances"] if each["__identifier"] == "Rock")
        for index, value in enumerate(layer["intGridCsv"]):
            row, column = divmod(index, layer["__cWid"])
            rock[level["worldX"] // TILE + column, level["worldY"] // TILE + row] = value == 1
    air = [cell for cell, is_rock in rock.items() if not is_rock]
    sides = (1, 0), (-1, 0), (0, 1), (0, -1)
    assert [(x, y) for x, y in air for i, j in sides if (x + i, y + j) not in rock] == []
    assert len(rooms) >= 12


def test_the_adventure_is_short_and_uses_only_public_names():
    sources = [each.read_text("utf-8") for each in Path(caverns.__file__).parent.glob("*.py")]
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    (fight,) = (node for node in nodes if getattr(node, "name", None) == "fight")
    assert sum(len(source.splitlines()) for source in sources) <= 600
    assert fight.end_lineno - fight.lineno + 1 < 40
    names = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    assert [name for name in names if name[0] == "_" and not name.endswith("__")] == []
