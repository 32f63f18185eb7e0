"""Runs and replays: a world, together with the recording of its input."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from hoptick.errors import GameError, unknown
from hoptick.input import NO_INPUT, Snapshot
from hoptick.replay.blaming import blame_speed
from hoptick.replay.divergence import checksums, diverged_entity
from hoptick.replay.recording import FORMAT, HASH_BYTES, Recording, read_recording
from hoptick.scheduler import Stage
from hoptick.world import HASH_VERSION, Game, HeroType, Level, World
from hoptick.world.core.carry import carry_to_data, copy_carry


class DivergenceError(Exception):
    """A replay has reached a state that differs from the one that was recorded."""

    def __init__(self, tick: int, entity: str | None = None, run: str | None = None) -> None:
        where = "" if entity is None else f", in {entity}"
        where += "" if run is None else f", in {run}"
        super().__init__(f"the run differs from the recording, first at tick {tick}{where}")
        self.tick = tick
        """The first tick whose state differs from the recording."""
        self.entity = entity
        """The name of the entity that differs, or None if that is not known."""


class Playthrough:
    """One attempt at a level: its world, and a recording of the input so far.

    `sim.run` and `app.run` are of this class. With `hashing`, the recording also holds a hash of
    each tick, which lets a replay notice that it has diverged. Raises `GameError` if the level or
    the hero is unknown or cannot be loaded.

        sim.load("#.P.#\\n#####")
        await sim.step(30)
        write_recording(sim.run.recording, Path("idle.json"))
    """

    def __init__(
        self,
        stage: Stage,
        game: Game,
        level: str | Path | Level | None = None,
        hero: str | HeroType | None = None,
        seed: int = 0,
        *,
        hashing: bool = False,
        carry: object = None,
    ) -> None:
        name, chosen = game.level(level)
        self.game = game
        """The game that the level is played in."""
        self.level = chosen
        """The level that is played."""
        self.hero = hero
        """The name or class of the hero that was asked for, or None for the default."""
        self._hashing = self._records_checksums = hashing
        carry = copy_carry(game.carry, carry)
        is_default = carry == copy_carry(game.carry, None)
        self.recording = Recording(
            format=FORMAT,
            version=HASH_VERSION,
            level=name,
            hero=hero if isinstance(hero, str) else None,
            seed=seed,
            carry=None if is_default else carry_to_data(game.carry, carry),
            ticks=0,
            inputs=[],
            hashes=bytearray(),
        )
        """The input so far. In a launched game it also holds the earlier runs of the sitting."""
        if chosen is not game.named_levels.get(name):
            self.recording.text, self.recording.part = self.level.text, self.level.part
            self.recording.drop_in, self.recording.players = self.level.drop_in, self.level.players
            rooms = self.level.rooms
            self.recording.rooms = rooms if isinstance(rooms, bool) else dict(rooms)
            if self.level.text is None and self.level.source is not None:
                self.recording.file = str(game.file(self.level.source).absolute())
        try:
            self.world = game.load(stage, chosen, hero, seed, carry=carry)
            """The world that the level was loaded into."""
        except Exception as error:
            vars(error)["_recording"] = self.recording  # It lets a crash file repeat the loading.
            raise
        self.world.name = name
        heroes = game.named_heroes.items()
        self.recording.hero = next((n for n, each in heroes if each is self.world.hero_type), None)
        self._observers: list[Callable[[World], None]] = []
        """Functions to call after each tick. They must not change the world."""
        self._crashed = False
        """Whether the last tick was cut short by an error."""
        self._last_input = NO_INPUT
        self._finished_at: float | None = None

    @property
    def is_named(self) -> bool:
        """Whether the level is one that the game lists by name, and not some other file or text."""
        return self.level is self.game.named_levels.get(self.world.name)

    @property
    def _index(self) -> int:
        """How many runs came before this one in its sitting."""
        return len(self.recording.earlier)

    @property
    def time(self) -> float:
        """The game time in seconds. It stops on the tick on which the level is finished."""
        return self.world.time if self._finished_at is None else self._finished_at

    def step(self) -> None:
        """Advance one tick on live input. Raises `BehaviourError` if a behaviour fails."""
        self._advance(None)

    def _advance(self, recorded: Snapshot | None) -> None:
        world = self.world
        try:
            world.step(recorded)
        except Exception as error:
            self._crashed = True
            self._record()  # A replay needs this tick to crash in the same way.
            if isinstance(error, GameError) and (
                blame := blame_speed(world, self.recording, self._load_again)
            ):
                error.args = (blame,)
            raise
        self._record()
        for observe in self._observers:
            observe(world)

    def _load_again(self) -> World:
        game, recording = self.game, self.recording
        carry = recording._carry_in(game)
        return game.load(self.world.stage, self.level, self.hero, recording.seed, carry=carry)

    def _record(self) -> None:
        world, recording = self.world, self.recording
        if (tick := world._scheduler.tick) > recording.ticks:
            if self._finished_at is None and world.finished:
                self._finished_at, recording.finished = world.time, True
            snapshot = world._snapshot
            if snapshot is not self._last_input and snapshot != self._last_input:
                self._last_input = snapshot
                recording.inputs.append((tick, snapshot))
            if self._hashing:
                recording.hashes += world.state()[:HASH_BYTES]
            if self._records_checksums:
                recording.checksums += checksums(world)
            recording.ticks = tick  # This is last, in case Ctrl-C interrupts the above.

    def report(self) -> dict[str, object]:
        """Return the hero's position and the outcome, as `hoptick simulate` prints them."""
        world, hero = self.world, self.world.hero
        return {
            "tick": world.tick,
            "x": hero and float(hero.x),
            "y": hero and hero._anchor.feet[1],
            "grounded": bool(hero and getattr(hero._anchor, "grounded", False)),
            "deaths": world.deaths.value,
            "finished": bool(world.finished),
            **({} if world._rooms is None else {"room": world._rooms.room.name}),
            "state": world.state().hex(),
        }


class Replay(Playthrough):
    """A run that takes its input from a recording, and from the player once that has ended.

    A whole sitting is replayed level after level, and `world` is that of the present one. `first`
    is the number of runs to skip. Raises `GameError` if the recording names a level, a hero or an
    action that the game lacks, or holds a carry that does not fit it.

        replay = Replay.open(sim.stage, sim.game, Path("win.json"))
        replay.finish()
        assert replay.world.finished
    """

    def __init__(
        self, stage: Stage, game: Game, source: Recording, *, check: bool = True, first: int = 0
    ) -> None:
        self.source = source
        """The recording that is replayed."""
        self._runs = source.runs
        self.check = check and any(run.hashes for run in self._runs)
        """Whether each tick is compared with the hashes in `source`."""
        for run in self._runs[first:]:
            _check_fit(run, game)
        self._open(stage, game, self._runs[:first])
        # Checksums cost more than hashes, and are needed only to write a new recording.
        self._records_checksums = False

    def _open(self, stage: Stage, game: Game, earlier: list[Recording]) -> None:
        self._source_run = run = self._runs[len(earlier)]
        level, carry = run._described_level(), run._carry_in(game)
        super().__init__(stage, game, level, run.hero, run.seed, hashing=True, carry=carry)
        self.recording.earlier = earlier
        self._snapshots = run.snapshots()

    def _open_next(self) -> None:
        self.world.close()
        records_checksums = self._records_checksums
        self._open(self.world.stage, self.game, self.recording.runs)
        self._records_checksums = records_checksums

    @classmethod
    def open(
        cls,
        stage: Stage,
        game: Game,
        path: Path,
        *,
        check: bool = True,
        level: str | int | None = None,
    ) -> Replay:
        """Start to replay a file. Raises `GameError` if it is damaged or does not fit the game.

        With a `level`, only the run that `Recording.run_of` gives for it is replayed.
        """
        source = read_recording(path)
        try:
            return cls(stage, game, source if level is None else source.run_of(level), check=check)
        except GameError as error:
            raise GameError(f"{path}: {error}") from None

    @classmethod
    def demo(cls, stage: Stage, game: Game, level: str | None, *, check: bool = True) -> Replay:
        """Start to replay a level's `demo` recording. Raises `GameError` if it has none."""
        path, source = read_demo(game, level)
        try:
            return cls(stage, game, source, check=check)
        except GameError as error:
            raise GameError(f"{path}: {error}") from None

    @property
    def _between_runs(self) -> bool:
        """Whether this run is at its end, and the sitting has another."""
        return self.world.tick >= self._source_run.ticks and self._index + 1 < len(self._runs)

    @property
    def done(self) -> bool:
        """Whether every recorded tick has been played."""
        return self._index + 1 == len(self._runs) and self.world.tick >= self.source.ticks

    def finish(self) -> None:
        """Step to the end of the recording. Raises the same errors as `step`."""
        while not self.done:
            self.step()

    def step(self) -> None:
        """Advance one tick, in the next level of the sitting if this one is at its end.

        Raises `DivergenceError` if `check` is on and the state differs from the recording, and
        `BehaviourError` if a behaviour fails.
        """
        while self._between_runs:
            self._open_next()
            if self.done:
                return
        recorded = next(self._snapshots, None)
        self._advance(recorded)
        if self.check and recorded and self._source_run.hashes:
            self._compare()

    def _compare(self) -> None:
        """Compare this tick with the source, using the hash of the source's format version."""
        world, source = self.world, self._source_run
        tick, version = world.tick, source.version
        if version == HASH_VERSION:
            found = self.recording._hash_of(tick)
        else:
            found = world._hasher.digest(version)[:HASH_BYTES]
        if found != source._hash_of(tick):
            expected = source._checksums_of(tick)
            entity = diverged_entity(world, expected, version) if expected else None
            run = f"run {self._index + 1} ({source.level})" if self.source.earlier else None
            raise DivergenceError(tick, entity, run)


def read_demo(game: Game, level: str | Level | None) -> tuple[Path, Recording]:
    """Read a level's `demo`. Of a whole sitting, take that level's last finished run."""
    name, found = game.level(level)
    if found.demo is None:
        raise GameError(f"the level {name!r} has no demo: record one and give it as its `demo`")
    source = read_recording(path := game.file(found.demo))
    try:
        return path, source.run_of(name) if source.earlier else source
    except GameError as error:
        raise GameError(f"{path}: {error}") from None


def _check_fit(run: Recording, game: Game) -> None:
    """Raise `GameError` now for what would otherwise stop a sitting in the middle."""
    game.level(run._described_level())
    game.hero(run.hero)
    run._carry_in(game)
    for _, snapshot in run.inputs:
        for held in snapshot.held:
            if held.action not in game.actions:
                raise unknown("action", held.action, game.actions)
