"""Where each hero must be on every tick of 106 short runs, worked out by plain arithmetic."""

import json
from pathlib import Path

import pytest

from hoptick.input.holds import feed, parse_hold

ARCS = Path(__file__).parent / "arcs"
CASES = {
    f"{case['hero']}: {case['case']}": case
    for case in map(json.loads, (ARCS / "arcs.jsonl").read_text("utf-8").splitlines())
}
TOLERANCE_PX = 0.01


def test_there_are_106_cases():
    assert len(CASES) == 106


@pytest.mark.parametrize("name", CASES)
async def test_the_hero_follows_its_arc(sim, name):
    case = CASES[name]
    world = sim.load(ARCS / case["level"], case["hero"])
    holds = [parse_hold(hold, sim.game.actions) for hold in case["holds"]]
    for tick in feed(world.input, holds, len(case["feet"])):
        await sim.step()
        assert sim.hero.body.feet == pytest.approx(case["feet"][tick - 1], abs=TOLERANCE_PX), tick


@pytest.mark.parametrize(
    "name", ["meadow: run, jump, stop", "lab-7: jump out of a bounce", "lab-9: wall jump"]
)
def test_simulate_prints_the_arc(hoptick_command, name):
    case = CASES[name]
    options = ["--hero", case["hero"], "--ticks", len(case["feet"])]
    options += [f"--hold={hold}" for hold in case["holds"]]
    done = hoptick_command("simulate", ARCS / case["level"], *options)
    assert done.returncode == 0, done.stderr
    for line, feet in zip(map(json.loads, done.stdout.splitlines()), case["feet"], strict=True):
        assert [line["x"], line["y"]] == pytest.approx(feet, abs=TOLERANCE_PX), line["tick"]
