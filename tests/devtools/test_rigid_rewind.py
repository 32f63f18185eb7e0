import runpy
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "game" / "examples" / "crates.py"


async def test_rigid_bodies_are_rewound_exactly_under_the_open_inspector(sim, open_desk):
    with open_desk(sim, "yard", game=runpy.run_path(str(EXAMPLE))["game"]) as desk:
        desk.press("f1")
        desk.ticks(5)
        desk.down("x")
        states = desk.states(80)
        assert any(abs(body.angle) > 20 for body in desk.world.space.bodies[:10])
        end = desk.tick
        desk.press("f6", "f6", "f6")
        assert desk.tick < end and desk.world.state() == states[desk.tick]
