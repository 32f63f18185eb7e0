"""Turns the run so far into a pytest file, after checking that the test will pass."""

import math
import os
from collections import Counter
from collections.abc import Generator, Iterator
from pathlib import Path

from msgspec.structs import replace

from hoptick.devtools.spares import discard
from hoptick.devtools.timeline import rerun
from hoptick.errors import BehaviourError, GameError
from hoptick.files import replace_file, slug, unused_path
from hoptick.input import NO_INPUT, Snapshot
from hoptick.input.holds import MENU_ACTIONS
from hoptick.project import spec_of
from hoptick.replay import Playthrough, Recording, Replay
from hoptick.values import field_names
from hoptick.world import World

_MAX_LINE_LENGTH = 88
_MAX_VALUE_LENGTH = 30
_FINISHED = "assert world.finished"


def write_test(run: Playthrough, root: Path) -> Generator[float, None, Path]:
    """Write a new test file in `root`/tests and return its path, yielding progress on the way.

    It has a test for each level that was finished earlier in the sitting, and one for this run.
    Raises `GameError` if the run has crashed or does not repeat.
    """
    if run._crashed:
        raise GameError("this tick crashed, so it has no outcome to test: step back first")
    *earlier, played = run.recording.runs
    assertions, state = _assertions(run.world), run.world.state()
    # Prefer the shorter test, if it has the same outcome.
    recording = _without_unread_input(played, keeps_mouse=run.world._mouse._is_used)
    if (yield from _replay_outcome(run, recording)) != (assertions, state):
        recording = played
        if (yield from _replay_outcome(run, recording))[0] != assertions:
            raise GameError(
                "no test was written, as the same input does not give the same run again: "
                "`hoptick check` looks for the cause"
            )
    tests = []
    earlier = [each for each in earlier if each.level in run.game.named_levels]
    for whole in (it for it in earlier if it.finished and it._described_level() == it.level):
        short = _without_unread_input(whole, keeps_mouse=False)
        outcome = yield from _replay_outcome(run, whole)
        if _FINISHED in outcome[0]:  # After a reload, the same input may fall short.
            is_same = (yield from _replay_outcome(run, short)) == outcome
            tests.append((short if is_same else whole, outcome[0]))
    text = _file_source([*tests, (recording, assertions)], spec_of(run.game, root), root)
    path = unused_path(root / "tests" / f"test_playing_{slug(recording.level, 'level')}.py", "_")
    replace_file(path, text.encode())
    return path


def _without_unread_input(recording: Recording, *, keeps_mouse: bool) -> Recording:
    """Copy a recording without the mouse and the menus' actions, which most levels never read."""
    inputs = []
    for tick, snapshot in recording.inputs:
        held = tuple(each for each in snapshot.held if each.action not in MENU_ACTIONS)
        if not keeps_mouse:
            snapshot = snapshot._replace(pointer=NO_INPUT.pointer, buttons=(), wheel=0)
        inputs.append((tick, snapshot._replace(held=held)))
    return replace(recording, inputs=inputs)


def _replay_outcome(
    run: Playthrough, recording: Recording
) -> Generator[float, None, tuple[list[str], bytes]]:
    """Replay a recording, and return the assertions and the state hash at its end."""
    trial = Replay(run.world.stage, run.game, recording, check=False)
    trial._hashing = False
    try:
        yield from rerun(trial, recording, lambda: recording.ticks)
        return _assertions(trial.world), trial.world.state()
    except BehaviourError:
        return [], b""
    finally:
        discard(trial.world)


def _assertions(world: World) -> list[str]:
    """Return `assert` statements that are true of `world` now."""
    lines = [f"assert sim.tick == {world.tick}"]
    lines.append(_FINISHED if world.finished else "assert not world.finished")
    lines.append(f"assert world.deaths.value == {world.deaths.value}")
    if (hero := world.hero) is not None:
        for axis, at in ("x", hero.x), ("y", hero.y):
            lines.append(f"assert sim.hero.{axis} == pytest.approx({round(at, 2)!r}, abs=0.01)")
        for name, each in hero._watched_properties().items():
            if name.isidentifier() and name[0] != "_" and (comparison := _comparison(each.value)):
                lines.append(f"assert sim.hero.{name}.value {comparison}")
    if world.game.carry is not None:
        for name in field_names(world.game.carry):
            if comparison := _comparison(getattr(world.carry, name, ())):
                lines.append(f"assert world.carry.{name} {comparison}")
    kinds = Counter(type(entity).__name__ for entity in world.entities.values())
    lines.append("alive = Counter(type(each).__name__ for each in world.entities.values())")
    lines += [f"assert alive[{literal(kind)}] == {count}" for kind, count in sorted(kinds.items())]
    return lines


def _file_source(tests: list[tuple[Recording, list[str]]], spec: str | None, root: Path) -> str:
    """Return the text of a test file that lies one folder below `root`.

    `spec` names the game, and is None for the project's own game.
    """
    last, runs = tests[-1][0], [recording for recording, _ in tests]
    standard_imports, constants = ["from collections import Counter"], []
    if spec or last.file:
        standard_imports.append("from pathlib import Path")
        constants.append("ROOT = Path(__file__).resolve().parents[1]")
    needs = {
        "import pytest": any("pytest." in line for _, lines in tests for line in lines),
        "from hoptick import Level": last.file or last.rooms,
        "from hoptick.input import Result": any(map(_has_results, runs)),
        "from hoptick.project import find_game": spec,
        "from hoptick.world import DropIn": last.drop_in,
    }
    imports = [line for line, needed in needs.items() if needed]
    constants += _level_lines(last, root)
    if spec is not None:
        constants.append(f"GAME = {literal(spec)}")
    functions = []
    for number, (recording, assertions) in enumerate(tests, 1):
        suffix = f"_{number}" if len(tests) > 1 else ""
        if recording.carry is not None:
            fields = [f"    {literal(key)}: {literal(it)}," for key, it in recording.carry.items()]
            constants += f"CARRY{suffix} = {{", *fields, "}"
        body = [] if spec is None else ["sim.game = find_game(GAME, ROOT)"]
        body += [
            *_opening_lines(recording, suffix, root),
            *_input_lines(recording),
            "",
            *assertions,
        ]
        functions.append(
            f"\n\nasync def test_playing{suffix}_{slug(recording.level, 'level')}(sim):\n"
            + "".join(f"    {line}\n" if line else "\n" for line in body)
        )
    title = ['"""A run that was played, and how it came out."""']
    head = ("\n".join(part) for part in (title, standard_imports, imports, constants) if part)
    return "\n\n".join(head) + "\n" + "".join(functions)


def _has_results(recording: Recording) -> bool:
    return any(snapshot.results for _, snapshot in recording.inputs)


def _opening_lines(recording: Recording, suffix: str, root: Path) -> Iterator[str]:
    arguments = ["LEVEL" if _level_lines(recording, root) else literal(recording.level)]
    if recording.hero is not None:
        arguments.append(f"hero={literal(recording.hero)}")
    arguments.append(f"seed={recording.seed}")
    if recording.carry is not None:
        arguments.append(f"carry=sim.game.read_carry(CARRY{suffix})")
    yield from _call_lines("world = sim.load", arguments)
    if _has_results(recording):
        yield "world.offline = True  # the results of outside work are given below"


def literal(value: object) -> str:
    """Return Python source for a JSON-like value, quoted as formatters prefer."""
    if isinstance(value, str):
        if value.count('"') > value.count("'"):
            return "'" + _escaped(value).replace("'", "\\'") + "'"
        return '"' + _escaped(value).replace('"', '\\"') + '"'
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        items = ", ".join(map(literal, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    return repr(value).replace("e+", "e")


def _level_lines(recording: Recording, root: Path) -> list[str]:
    """Return the lines that define LEVEL, or none if the game lists the level."""
    part = [] if recording.part is None else [f"part={literal(recording.part)}"]
    if recording.text is not None:
        return [f"LEVEL = {_triple_quoted(recording.text)}"]
    if isinstance(recording.rooms, dict):
        return _call_lines("LEVEL = Level", [f"rooms={literal(recording.rooms)}", *part])
    if recording.file is None:
        return []
    file = (
        os.path.relpath(recording.file, root)
        if Path(recording.file).drive == root.drive
        else recording.file
    )
    arguments = [f"ROOT / {literal(Path(file).as_posix())}", *part]
    if recording.rooms:
        arguments.append("rooms=True")
    if recording.drop_in is not None:
        chosen = [
            f"{kind}={literal(names)}" for kind, names in vars(recording.drop_in).items() if names
        ]
        arguments.append(f"drop_in=DropIn({', '.join(chosen)})")
    return _call_lines("LEVEL = Level", arguments)


def _escaped(text: str) -> str:
    return "".join(repr(each)[1:-1] for each in text)


def _triple_quoted(text: str) -> str:
    rows = [_escaped(row).replace('"', '\\"') for row in text.removesuffix("\n").split("\n")]
    # Editors trim spaces at the end of a line, so escape the last one.
    rows = [row[:-1] + "\\x20" if row.endswith(" ") else row for row in rows]
    start = '"""' if rows[0] == "" else '"""\\\n'
    return start + "\n".join(rows) + '\n"""'


def _comparison(value: object) -> str | None:
    """Return the end of an assertion about a value, such as "== 3", if the value is simple."""
    if value is None or isinstance(value, bool):
        return f"is {value}"
    if type(value) is float and math.isfinite(value):
        return f"== pytest.approx({literal(float(f'{value:.8g}'))})"
    if type(value) in (int, str) and len(text := literal(value)) <= _MAX_VALUE_LENGTH:
        return f"== {text}"
    return None


def _input_lines(recording: Recording) -> Iterator[str]:
    """Yield the statements that press, release and step as the player did."""
    done, before = 0, NO_INPUT
    for tick, snapshot in enumerate(recording.snapshots(), 1):
        # A turn of the wheel or a letter counts on each tick on which its snapshot applies.
        if snapshot is before and not (snapshot.wheel or snapshot.edits):
            continue
        if changes := list(_change_lines(before, snapshot)):
            yield from _step_lines(tick - 1 - done)
            yield from changes
            done, before = tick - 1, snapshot
    yield from _step_lines(recording.ticks - done)


def _step_lines(ticks: int) -> Iterator[str]:
    if ticks:
        yield f"await sim.step({ticks})"


def _change_lines(before: Snapshot, now: Snapshot) -> Iterator[str]:
    """Yield the statements that turn one tick's input into the next one's."""
    still = {(held.player, held.action) for held in now.held}
    calls: dict[tuple[str, int, float, bool], list[str]] = {}
    for player, action, _ in before.held:
        if (player, action) not in still:
            calls.setdefault(("release", player, 1, False), []).append(literal(action))
    for held in now.held:
        if held not in before.held:
            call = "hold", held.player, held.strength, (held.player, held.action) in now.carried
            calls.setdefault(call, []).append(literal(held.action))
    for (verb, player, strength, carried), arguments in calls.items():
        if player != 0:
            arguments.append(f"player={player}")
        if strength != 1:
            arguments.append(f"strength={strength}")
        if carried:
            arguments.append("carried=True")
        yield from _call_lines(f"sim.{verb}", arguments)
    if now.pointer != before.pointer:
        yield f"sim.point({now.pointer[0]:.0f}, {now.pointer[1]:.0f})"
    for verb, old, new in (
        ("up", now.buttons, before.buttons),
        ("down", before.buttons, now.buttons),
    ):
        yield from (f"sim.mouse_{verb}({literal(each)})" for each in new if each not in old)
    if now.wheel:
        yield f"sim.scroll({now.wheel})"
    for kind, text in now.edits:
        arguments = [literal(text), *["composing=True"] * (kind == "composing")]
        yield from _call_lines("sim.edit" if kind == "key" else "sim.write", arguments)
    for job, value, error in now.results:
        what = literal(value) if error is None else f"error={literal(error)}"
        yield from _call_lines("world.input.deliver", [f"Result({job}, {what})"])


def _call_lines(function: str, arguments: list[str]) -> list[str]:
    """Format a call on one line if it fits, and otherwise with a line for each argument."""
    line = f"{function}({', '.join(arguments)})"
    if len(line) + 4 <= _MAX_LINE_LENGTH:
        return [line]
    return [f"{function}(", *(f"    {each}," for each in arguments), ")"]
