"""A slip with rooms, a carry, bullets, the mouse, views or a body's shape names its fix."""

from dataclasses import dataclass

import pytest

from hoptick import (
    BehaviourError,
    Body,
    Bullets,
    Entity,
    Game,
    GameError,
    Journey,
    Level,
    Sensor,
)


@dataclass
class Bag(Journey):
    coins: int = 0


class Hero(Entity):
    body = Body(20, 28)


class Coin(Entity):
    body = Sensor(radius=8)


class Bat(Entity):
    body = Sensor(16, 16)


class Heavy(Body):
    pass


ROOMS = {"hall": (0, 0, ".P..\n####"), "cave": (4, 0, "....\n####")}
GAME = Game(Level(rooms=ROOMS), Hero, carry=Bag)
SLIPS = {
    "world.room = 'cave'": "world.go_to",
    "world.room == 'cave'": "room.name == 'cave'",
    "world.enters()": "`await` before it",
    "world.enters('cave')": "`await` before it",
    "world.carry = Bag": r"such as `Bag\(\)`",
    "world.mouse.x = 5": "world.pointer",
    "world.scene.views[0].follow = Hero": "give an entity",
    "world.spawn(Coin).angle = 90": "use `body.angle`",
    "world.hero.body.mass = 5": "RigidBody",
    "world.hero.body.hits()": "`await` before it",
    "Heavy(8, 8).gravty = 0": "spell it `gravity`",
    "type('Light', (Body,), {'gravity': 0})": r"write `gravity=\.\.\.`",
    "type('Light', (Sensor,), {'gravty': 0})": r"write `gravity=\.\.\.`",
    "shots.hits(Coin)": "`await` before it",
    "await shots.hits(Bat)": "passes through Bat",
    "shots.peirce = 2": "spell it `pierce`",
    "shots.targets = [Bat]": "spawn another",
    "shots.speed = 300": "`fire` or `fan`",
    "type('Big', (Bullets,), {'radius': 20})": "radius=20",
}


@pytest.mark.parametrize(("line", "advice"), SLIPS.items(), ids=SLIPS)
async def test_a_slip_fails_at_its_line_with_its_fix(sim, line, advice):
    names = dict(globals())
    exec(compile(f"async def slip(world, shots):\n    {line}", "slip.py", "exec"), names)
    world = sim.load(game=GAME)
    world.start(names["slip"](world, world.spawn(Bullets(None, Coin))))
    with pytest.raises(BehaviourError, match=rf"(?s)slip\.py:2: .*{advice}"):
        await sim.step(2)


async def test_the_same_names_are_free_where_the_feature_is_not_used(sim):
    world = sim.load(game=Game("P\n#", Hero))
    await sim.step()
    world.room, world.carry, world.hero.angle, world.hero.mass = 1, 2, 3, 4
    (body := Heavy(8, 8)).weight = 5
    assert (world.room, world.carry, world.hero.angle, body.weight) == (1, 2, 3, 5)


def test_a_carry_cannot_replace_a_field_of_its_journey():
    @dataclass
    class Clashing(Journey):
        checkpoint: int = 0

    with pytest.raises(GameError, match=r"Clashing\.checkpoint replaces"):
        Game(carry=Clashing)
