"""Turns the run so far into a test, and makes sure that the test will pass."""

from collections.abc import Generator
from pathlib import Path

from msgspec.structs import replace

from hoptick.crashes import slug
from hoptick.devtools.rerun import discard, rerun
from hoptick.devtools.testgen import outcome, transcript
from hoptick.errors import BehaviourError, GameError
from hoptick.files import replace_file, unused
from hoptick.input import NO_INPUT
from hoptick.input.holds import MENU_ACTIONS
from hoptick.project import spec_of
from hoptick.replay import Recording, Replay, Run


def write_test(run: Run, root: Path) -> Generator[float, None, Path]:
    """A chore that writes a new file in `root`/tests, and gives its path."""
    if run._crashed:
        raise GameError("this tick crashed, so it has no outcome to test: step back first")
    claims, state = outcome(run.world), run.world.state()
    whole = run.recording
    tape = _without_noise(whole)
    if (yield from _try(run, tape)) != (claims, state):
        tape = whole
        if (yield from _try(run, tape))[0] != claims:
            raise GameError(
                "no test was written, as the same input does not give the same run again: "
                "`hoptick check` looks for the cause"
            )
    text = transcript(tape, claims, spec_of(run.game, root), root)
    path = unused(root / "tests" / f"test_playing_{slug(tape.level)}.py", "_")
    replace_file(path, text.encode())
    return path


def _without_noise(tape: Recording) -> Recording:
    """Without the mouse and the menus' actions, which most levels never read."""
    inputs = []
    for tick, snapshot in tape.inputs:
        held = tuple(each for each in snapshot.held if each.action not in MENU_ACTIONS)
        inputs.append((tick, snapshot._replace(held=held, pointer=NO_INPUT.pointer)))
    return replace(tape, inputs=inputs)


def _try(run: Run, tape: Recording) -> Generator[float, None, tuple[list[str], bytes]]:
    trial = Replay(run.world.stage, run.game, tape, check=False)
    trial._hashing = False
    try:
        yield from rerun(trial, tape, lambda: tape.ticks)
        return outcome(trial.world), trial.world.state()
    except BehaviourError:
        return [], b""
    finally:
        discard(trial.world)
