from hoptick.replay.trail import Trail


async def test_a_trail_of_moves_alone_does_not_grow_while_the_hero_stands(sim):
    sim.load("#.P....#\n########")
    await sim.step(10)
    every_tick, moves = Trail(), Trail(only_moves=True)
    sim.run._observers += every_tick, moves
    await sim.step(20)
    assert [len(trail.lives()[0]) for trail in (every_tick, moves)] == [20, 1]
    sim.hold("right")
    await sim.step(5)
    assert moves.lives()[0][-1] == every_tick.lives()[0][-1] != moves.lives()[0][0]
