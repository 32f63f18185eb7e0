"""A slip with a body works as it was meant, or fails with the likely fix."""

import pytest

from hoptick import BehaviourError, Body, Entity, Game, GameError, Level, Player, Sensor, Tile
from hoptick.physics import COMPILED


class Hero(Entity):
    body = Body(24, 32)


class Beetle(Entity):
    body = Body(8, 8, category="critter")


class Banner(Entity):
    pass


async def run(sim, line):
    async def script(hero):
        exec(line, globals(), {"Player": Player, "body": hero.body, "space": hero.world.space})

    legend = {"b": Beetle, "~": Tile(zone="quicksand"), "g": Tile(category="glass")}
    sim.load(game=Game("P.b~g\n#####", Hero, legend)).hero.start(script)
    await sim.step(2)


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("body.grounded = False", "`grounded` .* read-only.*launch"),
        ("body.gravity_direction = -1", "gravity_scale"),
        ("body.graviti = 0", "did you mean `gravity`"),
        ("body.maxfall = 0", "did you mean `max_fall`"),
        ("body.velocity = 0, 0", "`vx` and `vy`"),
        ("Body((24, 32))", "`width` is one number"),
        ("Body(24, 32, gravity=(0, 900))", "`gravity` is one number"),
        ("Body(24, 32, gravity=True)", "`gravity` is one number"),
        ("body.touches([Beetle, Hero])", "a kind is a class"),
        ("space.nearest(0, 0, [Beetle])", "a kind is a class"),
        ("body.lives = 3", "on the entity"),
        ("body.in_zone('ladders')", "did you mean 'ladder'"),
        ("body.in_zone('Deadly')", "did you mean 'deadly'"),
        ("body.in_zone('quicksnad')", "did you mean 'quicksand'"),
        ("body.zone_box('lader')", "did you mean 'ladder'"),
        ("body.in_zone(Beetle)", "a zone is a name"),
        ("body.touches('critters')", "did you mean 'critter'"),
        ("body.touching('platfrom')", "did you mean 'platform'"),
        ("body.touches('Beetle')", "no quotes"),
        ("body.touches('terrain')", "grounded"),
        ("body.ignores = 'terain'", "did you mean 'terrain'"),
        ("body.ignores = ['Glass']", "did you mean 'glass'"),
        ("body.ignores = [3]", "classes and names"),
        ("body.ignores = Banner", "Banner has no body"),
        ("space.ray((0, 0), (9, 9), 'criter')", "did you mean 'critter'"),
        ("space.nearest(0, 0, 'Critter')", "did you mean 'critter'"),
        ("space.overlapping(0, 0, 9, 9, Banner)", "Banner has no body"),
        ("body.touches(Player)", "Player has no body"),
        ("body.touches(Sensor)", "Sensor has no body"),
    ],
)
async def test_a_slip_fails_with_the_likely_fix(sim, line, hint):
    with pytest.raises(BehaviourError, match=hint):
        await run(sim, line)


@pytest.mark.parametrize(
    "name",
    [
        "grounded",
        "ceiling",
        "left_wall",
        "right_wall",
        "at_wall",
        "standing",
        "head_blocked",
        "bumped",
        "crushed",
        "previous",
        "floor_velocity",
    ],
)
def test_no_state_of_a_body_can_be_assigned(name):
    with pytest.raises(GameError, match=f"`{name}` of a sensor is read-only"):
        setattr(Sensor(), name, False)


async def test_what_a_level_merely_lacks_is_fine(sim):
    class Unborn(Entity):
        body = Sensor(category="critter_s")

    class Weapon(Entity):
        pass

    class Sword(Weapon):
        def __init__(self):
            self.body = Sensor(4, 4)

    body = sim.load(game=Game("P.b\n###", Hero, {"b": Beetle})).hero.body
    for kind in Entity, "critter_s", "dragon", Unborn, Weapon, Sword:
        assert not body.touching(kind)
    assert not (body.in_zone("water") | body.in_zone("ladder"))


async def test_a_near_miss_of_a_later_category_is_traced_to_its_line(sim):
    class Ghost(Entity):
        body = Body(8, 8, ignores="barricades")

    class Barricade(Entity):
        body = Body(8, 8, category="barricade")

    world = sim.load(Level())
    world.spawn(Ghost)
    with pytest.raises(GameError, match=r"test_body_slips.py:\d+\): did you mean 'barricade'"):
        world.spawn(Barricade)


@pytest.mark.parametrize("who", ["shot", "wall", "nobody"])
async def test_ignores_takes_a_class_as_touches_does(sim, who):
    class Wall(Entity):
        body = Body(20, 20, gravity=0, solid=True)

    class Fence(Wall):
        pass

    class Shot(Entity):
        body = Body(4, 4, gravity=0, vx=100, ignores=(Wall, "terrain") if who == "shot" else ())

    world = sim.load(Level())
    world.spawn(Fence, (50, 0)).body.ignores = Shot if who == "wall" else ()
    shot = world.spawn(Shot, (0, 0))
    await sim.step(60)
    assert (shot.x > 90) == (who != "nobody")


@pytest.mark.skipif(COMPILED, reason="the compiled kernel refuses the assignment itself")
async def test_a_speed_that_is_no_number_names_its_body(sim):
    with pytest.raises(GameError, match=r"`vx` of the body of Hero.* not \(1, 2\)"):
        await run(sim, "body.vx = 1, 2")
    sim.hero.body.vx = 0  # the fixture hashes the world once more as it closes
