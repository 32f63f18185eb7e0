"""A world together with the recording of all that has entered it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from hoptick.errors import GameError, unknown
from hoptick.input import NO_INPUT, Snapshot
from hoptick.replay.divergence import checksums, diverged_entity
from hoptick.replay.recording import FORMAT, HASH_BYTES, Recording, read_recording
from hoptick.scheduler import Stage
from hoptick.world import Game, Level, World
from hoptick.world.core.hashing import VERSION
from hoptick.world.game import HeroType


class DiffersError(Exception):
    """A replay has left the run that was recorded."""

    def __init__(self, tick: int, entity: str | None = None) -> None:
        where = "" if entity is None else f", in {entity}"
        super().__init__(f"the run differs from the recording, first at tick {tick}{where}")
        self.tick, self.entity = tick, entity


class Run:
    """Plays a level and records it. With `hashing`, the recording can also check its replays."""

    def __init__(
        self,
        stage: Stage,
        game: Game,
        level: str | Path | Level | None = None,
        hero: str | HeroType | None = None,
        seed: int = 0,
        *,
        hashing: bool = False,
    ) -> None:
        name, self.level = game.level(level)
        self.game, self.hero, self._hashing = game, hero, hashing
        self._records_checksums = hashing
        self.world = game.load(stage, self.level, hero, seed)
        self.world.name = name
        heroes = game.named_heroes.items()
        self.recording = Recording(
            format=FORMAT,
            version=VERSION,
            level=name,
            hero=next((known for known, each in heroes if each is self.world.hero_type), None),
            seed=seed,
            ticks=0,
            inputs=[],
            hashes=bytearray(),
        )
        if not self.is_named:
            self.recording.text, self.recording.part = self.level.text, self.level.part
            self.recording.drop_in, self.recording.players = self.level.drop_in, self.level.players
            if self.level.text is None and self.level.source is not None:
                self.recording.file = str(game.file(self.level.source).absolute())
        self._observers: list[Callable[[World], None]] = []
        """Called after each tick. They only look."""
        self._crashed = False
        """Whether its last tick was cut short by an error."""
        self._last = NO_INPUT
        self._finished_at: float | None = None

    @property
    def is_named(self) -> bool:
        """Whether its level is one of the game's own, and not a file or a text."""
        return self.level is self.game.named_levels.get(self.world.name)

    @property
    def time(self) -> float:
        """Game time, in seconds, that stops on the tick on which the level is finished."""
        return self.world.time if self._finished_at is None else self._finished_at

    def step(self) -> None:
        """Run one tick on live input."""
        self._advance(None)

    def _advance(self, recorded: Snapshot | None) -> None:
        world = self.world
        try:
            world.step(recorded)
        except Exception:
            self._crashed = True
            self._record()  # so that a replay crashes the same way
            raise
        self._record()
        for observe in self._observers:
            observe(world)

    def _record(self) -> None:
        world, recording = self.world, self.recording
        if world.tick > recording.ticks:
            if self._finished_at is None and world.finished:
                self._finished_at = world.time
            if world._snapshot != self._last:
                self._last = world._snapshot
                recording.inputs.append((world.tick, world._snapshot))
            if self._hashing:
                recording.hashes += world.state()[:HASH_BYTES]
            if self._records_checksums:
                recording.clues += checksums(world)
            recording.ticks = world.tick  # last: a tick that Ctrl-C cuts short does not count

    def report(self) -> dict[str, object]:
        """The state of the run, as the commands print it."""
        world, hero = self.world, self.world.hero
        return {
            "tick": world.tick,
            "x": hero and float(hero.x),
            "y": hero and hero._anchor.feet[1],
            "grounded": bool(hero and getattr(hero._anchor, "grounded", False)),
            "deaths": world.deaths.value,
            "finished": bool(world.finished),
            "state": world.state().hex(),
        }


class Replay(Run):
    """A run whose input comes from `source` until that ends, and is live from then on."""

    def __init__(self, stage: Stage, game: Game, source: Recording, *, check: bool = True) -> None:
        level: str | Level = source.level
        if source.text is not None:
            level = Level(source.text, players=source.players)
        elif source.file is not None:
            file = Path(source.file)
            level = Level(file, part=source.part, drop_in=source.drop_in, players=source.players)
        for _, snapshot in source.inputs:
            for held in snapshot.held:
                if held.action not in game.actions:
                    raise unknown("action", held.action, game.actions)
        super().__init__(stage, game, level, source.hero, source.seed, hashing=True)
        self.source, self.check = source, check and bool(source.hashes)
        self._records_checksums = (
            False  # they cost more than the hashes, and only a new file needs them
        )
        self._snapshots = source.snapshots()

    @classmethod
    def open(cls, stage: Stage, game: Game, path: Path, *, check: bool = True) -> Replay:
        source = read_recording(path)
        try:
            return cls(stage, game, source, check=check)
        except GameError as error:
            raise GameError(f"{path}: {error}") from None

    @classmethod
    def demo(cls, stage: Stage, game: Game, level: str | None, *, check: bool = True) -> Replay:
        """The finishing run that ships with a level."""
        name, found = game.level(level)
        if found.demo is None:
            raise GameError(f"the level {name!r} has no demo: record one and give it as its `demo`")
        return cls.open(stage, game, game.file(found.demo), check=check)

    @property
    def done(self) -> bool:
        return self.world.tick >= self.source.ticks

    def finish(self) -> None:
        """Run to the end of the recording."""
        while not self.done:
            self.step()

    def step(self) -> None:
        recorded = next(self._snapshots, None)
        self._advance(recorded)
        if self.check and recorded:
            self._compare()

    def _compare(self) -> None:
        """Compare this tick with the source, by the hash of the source's own version."""
        world, tick, version = self.world, self.world.tick, self.source.version
        if version == VERSION:
            found = self.recording._hash_of(tick)
        else:
            found = world._hasher.digest(version)[:HASH_BYTES]
        if found != self.source._hash_of(tick):
            expected = self.source._checksums_of(tick)
            raise DiffersError(
                tick, diverged_entity(world, expected, version) if expected else None
            )
