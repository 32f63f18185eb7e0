"""`World.hashed` shows the properties that the state hash covers."""

from hoptick import Entity, Property


class Slime(Entity):
    health = Property(3)


async def test_hashed_lists_properties_by_entity_and_follows_spawns_and_ends(sim, world):
    slime, bare = world.spawn(Slime), world.spawn(Entity)
    assert [each.name for each in world.hashed[0]] == ["deaths", "finished"]
    assert world.hashed[slime.id][0] is slime.health
    assert bare.id not in world.hashed
    bare.score = Property(0)
    slime.end()
    assert world.hashed[bare.id][0] is bare.score
    assert slime.id not in world.hashed


async def test_each_property_in_hashed_changes_the_state(sim, world):
    world.spawn(Slime).mood = Property(0)
    world.coins = Property(0)
    properties = [each for group in world.hashed.values() for each in group]
    assert len(properties) == 5
    for each in properties:
        before = world.state()
        each.value += 1
        assert world.state() != before, each.name
