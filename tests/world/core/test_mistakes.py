"""Slips that Python would pass over in silence, or tell of in words that do not help."""

import gc
import subprocess
import sys
import time

import pytest

from hoptick import (
    BehaviourError,
    Body,
    Entity,
    Game,
    GameError,
    Level,
    Property,
    Signal,
    during,
    override,
    seconds,
    tick,
    until,
)
from hoptick.moves import Run, modern


async def idle(_):
    await tick()


@pytest.mark.parametrize(
    ("members", "advice"),
    [
        ({"behaviors": (idle,)}, "spell it `behaviours`"),
        ({"behaviours": idle}, "needs a comma"),
        ({"behaviours": (Run,)}, r"write `Run\(...\)`"),
        ({"behaviours": (modern(), idle)}, "unpack"),
        ({"behaviours": (lambda: tick(),)}, "is given its entity"),
        ({"behaviours": (lambda entity, speed: tick(),)}, "other parameters defaults"),
        ({"body": Body}, r"like Body\(24, 32\)"),
        ({"sprite": "hero.png"}, "like Sprite"),
        ({"setup": idle}, "plain `def`"),
    ],
)
def test_a_slip_in_a_class_body_is_told_at_once(members, advice):
    with pytest.raises(GameError, match=f"class Hero: .*{advice}"):
        type("Hero", (Entity,), members)


async def test_a_games_level_that_forgets_its_start_gets_a_warning(sim, caplog):
    titles = Level("..\n##", setup=lambda world: None)
    game = Game({"whole": "P.\n##", "titles": titles, "sketch": "..\n##"}, Entity)
    for level in game.named_levels:
        sim.load(level, game=game)
    assert caplog.messages == ["the level 'sketch' has no start for the hero; mark one with P"]


def test_a_game_refuses_a_list_of_rows_and_a_hero_that_is_made_already():
    with pytest.raises(GameError, match="not a list"):
        Game(["P.", "##"], Entity)
    with pytest.raises(GameError, match="no brackets"):
        Game("P.\n##", Entity())


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda me: me.body.ceiling | me.body.touches(Entity), "a touch of Entity`, an event"),
        (lambda me: me.body.ceiling | seconds(1), "`race`"),
        (lambda me: me.body.lands() | me.body.ceiling, "`race`"),
        (lambda me: me.body.grounded & (me.body.vy > 0), r"plain False.*condition\(lambda"),
        (lambda me: me.controls["jump"].press(when=me.body.vy > 0), "`when=` .* plain False"),
        (lambda me: me.controls["jump"].press(when=lambda: True), r"wrap it in `condition"),
        (lambda me: during(me.body.vy > 0), "`during` .* plain False"),
        (lambda me: until(1).__enter__(), r"seconds\(1\)"),
        (lambda me: bool(me.body.touches(Entity)), "not a condition to test"),
        (lambda me: bool(Signal()), "not a condition to test"),
        (lambda me: (me.body.grounded & me.body.ceiling).within(1), "does not remember"),
        (lambda me: not me.body.grounded, "write `~a`"),
        (lambda me: tick, "call it"),
        (lambda me: me.body.grounded(), "no brackets"),
        (lambda me: until(me.body.grounded), "plain `with`"),
    ],
)
async def test_a_slip_in_a_wait_is_told_with_its_cure(sim, slip, advice):
    async def confused(me):
        await slip(me)

    sim.load("P\n#").hero.start(confused)
    with pytest.raises(BehaviourError, match=advice):
        await sim.step()


async def test_an_override_with_no_with_is_told_but_one_that_is_kept_is_not(sim):
    async def prepared(me):
        spare = me.body.override(gravity=0)
        del spare

    async def hasty(me):
        me.body.override(gravity=0)

    sim.load("P\n#").hero.start(prepared)
    await sim.step()
    sim.hero.start(hasty)
    with pytest.raises(BehaviourError, match="put `with` before it"):
        await sim.step()


def test_an_override_that_fails_halfway_changes_nothing():
    body = Body(gravity=5)
    with pytest.raises(GameError, match="gravty"), override(body, gravity=0, gravty=0):
        pass
    assert body.gravity == 5


async def test_either_of_two_states_can_be_stretched(sim, world):
    controls = world.controls()
    lately = (controls["left"] | controls["right"]).within(0.1)
    for side in "left", "right":
        await sim.tap(side)
        await sim.step(5)
        assert lately
        await sim.step(2)
        assert not lately


def test_a_property_multiplies_and_divides_and_stays_a_property():
    speed = same = Property(6)
    assert (speed * 2, 2 * speed, speed / 4) == (12, 12, 1.5)
    speed *= 3
    speed /= 2
    assert speed is same and speed.value == 9


async def test_a_library_that_times_the_garbage_collector_is_no_lapse_of_the_games(sim):
    def stopwatch(*_):
        time.perf_counter()

    class Tidy(Entity):
        def setup(self):
            self.once(tick(), lambda: gc.collect(0))

    sim.load("P\n#", Tidy)
    await sim.step(2)
    gc.callbacks.append(stopwatch)
    try:
        sim.assert_repeats()
    finally:
        gc.callbacks.remove(stopwatch)


@pytest.mark.slow
def test_mypy_lets_a_subclass_lengthen_annotated_behaviours(tmp_path):
    pytest.importorskip("mypy")
    source = """
from hoptick import Behaviours, Entity
from hoptick.moves import Run, modern
async def dash(hero: "Dasher") -> None: ...
class Walker(Entity):
    behaviours: Behaviours = (Run(9),)
class Dasher(Walker):
    behaviours = (*Walker.behaviours, *modern(), dash)
class Wrong(Walker):
    behaviours = (3,)  # type: ignore[assignment]
"""
    command = [sys.executable, "-m", "mypy", "--strict", "-c", source]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
