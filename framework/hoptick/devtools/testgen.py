"""A recording and its outcome as the text of a pytest file."""

import math
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from hoptick.crashes import slug
from hoptick.input import NO_INPUT, Snapshot
from hoptick.replay import Recording
from hoptick.world import World

_COLUMNS = 88
_LONGEST_VALUE = 30


def outcome(world: World) -> list[str]:
    """Assertions that hold of `world` now."""
    lines = [f"assert sim.tick == {world.tick}"]
    lines.append(f"assert {'' if world.finished else 'not '}world.finished")
    lines.append(f"assert world.deaths.value == {world.deaths.value}")
    if (hero := world.hero) is not None:
        for axis, at in ("x", hero.x), ("y", hero.y):
            lines.append(f"assert sim.hero.{axis} == pytest.approx({round(at, 2)!r}, abs=0.01)")
        for name, each in hero._watched_properties().items():
            if name.isidentifier() and name[0] != "_" and (claim := _claim(each.value)):
                lines.append(f"assert sim.hero.{name}.value {claim}")
    kinds = Counter(type(entity).__name__ for entity in world.entities.values())
    lines.append("alive = Counter(type(each).__name__ for each in world.entities.values())")
    lines += [f"assert alive[{literal(kind)}] == {count}" for kind, count in sorted(kinds.items())]
    return lines


def transcript(tape: Recording, claims: list[str], spec: str | None, root: Path) -> str:
    """The test, for a file one folder below `root`. `spec` names the game, unless it is root's."""
    constants = ["ROOT = Path(__file__).resolve().parents[1]"] if spec or tape.file else []
    usual = ["from collections import Counter", *["from pathlib import Path"] * len(constants)]
    has_results = any(snapshot.results for _, snapshot in tape.inputs)
    needs = {
        "import pytest": any("pytest." in claim for claim in claims),
        "from hoptick import Level": tape.file,
        "from hoptick.input import Result": has_results,
        "from hoptick.project import find_game": spec,
        "from hoptick.world.drop_in import DropIn": tape.drop_in,
    }
    others = [line for line, needed in needs.items() if needed]
    constants += (level := _level(tape, root))
    arguments = ["LEVEL" if level else literal(tape.level)]
    if tape.hero is not None:
        arguments.append(f"hero={literal(tape.hero)}")
    if spec is not None:
        constants.append(f"GAME = {literal(spec)}")
        arguments.append("game=find_game(GAME, ROOT)")
    body = _call("world = sim.load", [*arguments, f"seed={tape.seed}"])
    body += ["world.offline = True  # the results of outside work are given below"] * has_results
    body += [*_moves(tape), "", *claims]
    head = [['"""A run that was played, and how it came out."""'], usual, others, constants]
    return (
        "\n\n".join("\n".join(part) for part in head if part)
        + f"\n\n\nasync def test_playing_{slug(tape.level)}(sim):\n"
        + "".join(f"    {line}\n" if line else "\n" for line in body)
    )


def literal(value: object) -> str:
    """Python for a value that fits JSON, quoted as formatters prefer."""
    if isinstance(value, str):
        if value.count('"') > value.count("'"):
            return "'" + _escaped(value).replace("'", "\\'") + "'"
        return '"' + _escaped(value).replace('"', '\\"') + '"'
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    return repr(value).replace("e+", "e")


def _level(tape: Recording, root: Path) -> list[str]:
    """The lines that define LEVEL, for a level that the game does not list."""
    if tape.text is not None:
        return [f"LEVEL = {_block(tape.text)}"]
    if tape.file is None:
        return []
    file = os.path.relpath(tape.file, root) if Path(tape.file).drive == root.drive else tape.file
    arguments = [f"ROOT / {literal(Path(file).as_posix())}"]
    if tape.part is not None:
        arguments.append(f"part={literal(tape.part)}")
    if tape.drop_in is not None:
        chosen = [f"{kind}={literal(names)}" for kind, names in vars(tape.drop_in).items() if names]
        arguments.append(f"drop_in=DropIn({', '.join(chosen)})")
    return _call("LEVEL = Level", arguments)


def _escaped(text: str) -> str:
    return "".join(repr(each)[1:-1] for each in text)


def _block(text: str) -> str:
    rows = [_escaped(row).replace('"', '\\"') for row in text.removesuffix("\n").split("\n")]
    rows = [row[:-1] + "\\x20" if row.endswith(" ") else row for row in rows]  # editors trim these
    start = '"""' if rows[0] == "" else '"""\\\n'
    return start + "\n".join(rows) + '\n"""'


def _claim(value: object) -> str | None:
    if value is None or isinstance(value, bool):
        return f"is {value}"
    if type(value) is float and math.isfinite(value):
        return f"== pytest.approx({literal(float(f'{value:.8g}'))})"
    if type(value) in (int, str) and len(text := literal(value)) <= _LONGEST_VALUE:
        return f"== {text}"
    return None


def _moves(tape: Recording) -> Iterator[str]:
    done, before = 0, NO_INPUT
    for tick, snapshot in tape.inputs:
        if changes := list(_changes(before, snapshot)):
            yield from _wait(tick - 1 - done)
            yield from changes
            done, before = tick - 1, snapshot
    yield from _wait(tape.ticks - done)


def _wait(ticks: int) -> Iterator[str]:
    if ticks:
        yield f"await sim.step({ticks})"


def _changes(before: Snapshot, now: Snapshot) -> Iterator[str]:
    still = {(held.player, held.action) for held in now.held}
    calls: dict[tuple[str, int, float, bool], list[str]] = {}
    for player, action, _ in before.held:
        if (player, action) not in still:
            calls.setdefault(("release", player, 1, False), []).append(literal(action))
    for held in now.held:
        if held not in before.held:
            call = "hold", held.player, held.strength, (held.player, held.action) in now.carried
            calls.setdefault(call, []).append(literal(held.action))
    for (verb, player, strength, carried), actions in calls.items():
        options = [f"player={player}"] * (player != 0) + [f"strength={strength}"] * (strength != 1)
        options += ["carried=True"] * carried
        yield from _call(f"sim.{verb}", actions + options)
    if now.pointer != before.pointer:
        yield f"sim.point({now.pointer[0]:.0f}, {now.pointer[1]:.0f})"
    for job, value, error in now.results:
        what = literal(value) if error is None else f"error={literal(error)}"
        yield from _call("world.input.deliver", [f"Result({job}, {what})"])


def _call(function: str, arguments: list[str]) -> list[str]:
    line = f"{function}({', '.join(arguments)})"
    if len(line) + 4 <= _COLUMNS:
        return [line]
    return [f"{function}(", *(f"    {each}," for each in arguments), ")"]
