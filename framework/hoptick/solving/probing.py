"""Finds out what a game's buttons do, by pressing each of them at the start of the level."""

from __future__ import annotations

import contextlib
import functools
import itertools
from typing import NamedTuple

from hoptick.input.bindings import Bindings
from hoptick.solving.attempts import Attempt, End
from hoptick.solving.problem import Inputs, Point, Problem

DIRECTIONS = "left", "right", "up", "down"
_LEAST_PX = 1


class Buttons(NamedTuple):
    """Sets of actions, as bits."""

    ways: tuple[int, ...]
    """Those that steer left, right, up and down, whatever the game calls them."""
    jump: int
    """The one that lifts the hero highest."""
    held: int
    """Those that nothing awaits, but that change a run, as sprinting does."""
    pausing: int
    """Those that hold the level still, as a map does."""
    jump_px: float
    flaps: bool
    """Whether the hero has nothing to stand on, and stays up by jumping in the air."""

    def toward(self, x: float, y: float = 0) -> int:
        """Return the actions that steer in a direction."""
        left, right, up, down = self.ways
        return (x < 0) * left | (x > 0) * right | (y < 0) * up | (y > 0) * down


class _Trial(NamedTuple):
    places: list[Point]
    """The hero's place before the input, and after each of its ticks."""
    is_held: bool
    state: bytes


def probe(problem: Problem) -> Buttons:
    return _Prober(problem).buttons()


class _Prober:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._try = problem, functools.cache(self._play)
        with contextlib.closing(Attempt(problem)) as attempt:
            world, controls = attempt.world, attempt.world.controls()
            self._rate, self._bindings = world.game.rate, Bindings(world.game.keys)
            self._awaited = problem.bits(it for it in problem.actions if controls[it]._watchers)
            self._is_top_down, self._falls = world.space.top_down, bool(attempt.falling_body)
            while not attempt.grounded and attempt.ticks < self._rate and attempt.end is End.ALIVE:
                attempt.step(0)
            # A hero that is still falling after a second may be on its way to a floor.
            self._landing_ticks = attempt.ticks
            while not attempt.grounded and attempt.ticks < 3 * self._rate:
                attempt.play((0,))
                if attempt.end is not End.ALIVE:
                    break
            self._is_doomed = self._falls and attempt.end is End.DIED
            self._landing_ticks *= not self._is_doomed
        self._own = [problem.bits([each]) for each in problem.actions if each not in DIRECTIONS]

    def buttons(self) -> Buttons:
        bits = self._problem.bits
        left, right = self._find_ways(0) or (0, 0)
        up, down = (None if self._falls else self._find_ways(1)) or (0, 0)
        others = [each for each in self._own if each not in (left, right, up, down)]

        def press(button: int) -> _Trial:
            """Hold a button, and at last steer too, since some only change how the hero runs."""
            steer, rate = right or bits(["right"]), self._rate
            return self._try(tuple(button | steer * (n > rate // 3) for n in range(rate // 2)))

        plain, jump, jump_px, held, pausing = press(0), 0, 0.0, 0, 0
        for bit in others:
            trial = press(bit)
            if not self._is_top_down and (rise := self._rise(trial, plain)) > jump_px:
                jump, jump_px = bit, rise
            if trial.is_held and not plain.is_held:
                pausing |= bit
            elif trial.state != plain.state and not bit & self._awaited:
                held |= bit
        if not jump and self._falls and (jump_px := self._rise(press(bits(["up"])), plain)):
            jump = bits(["up"])
        jump = jump or bits(["jump"] * (not self._is_top_down))
        ways = tuple(
            found or bits([name]) | self._on_the_key_of(name) & ~(jump | left | right | up | down)
            for name, found in zip(DIRECTIONS, (left, right, up, down), strict=True)
        )
        held &= ~(jump | functools.reduce(int.__or__, ways))
        return Buttons(ways, jump, held, pausing, jump_px, self._is_doomed and jump_px > 0)

    def _find_ways(self, axis: int) -> tuple[int, int] | None:
        """Return the two actions that move the hero back and forth along x or y, if any do."""
        usual = [self._problem.bits([each]) for each in DIRECTIONS[2 * axis : 2 * axis + 2]]
        if self._push(0, usual[0], axis) < 0 or self._push(0, usual[1], axis) > 0:
            return usual[0], usual[1]
        # The hero may start against a wall, so try the way back after the way out. Each must work
        # after the other, which tells walking from a dash in the direction that the hero faces.
        for out, back in itertools.permutations(self._own, 2):
            way = self._push(0, out, axis)
            if way and self._push(out, back, axis) == -way == -self._push(back, out, axis):
                return (back, out) if way > 0 else (out, back)
        return None

    def _push(self, first: int, then: int, axis: int) -> int:
        """Return which way a button moves the hero after another one: -1, 1, or 0 for neither."""
        ticks = max(1, self._rate // 4)
        moved, unmoved = (
            self._try((first,) * ticks + (it,) * ticks).places[-1] for it in (then, 0)
        )
        gap = moved[axis] - unmoved[axis]
        return (gap > _LEAST_PX) - (gap < -_LEAST_PX)

    def _rise(self, trial: _Trial, plain: _Trial) -> float:
        """Return how far a button lifted the hero, or 0 if it did no more than no button."""

        def height(places: list[Point]) -> float:
            if self._is_doomed:  # It falls with no button, so count only the way up.
                way = 1 if plain.places[-1][1] >= places[0][1] else -1
                return max((places[0][1] - y) * way for _, y in places)
            return max(abs(places[0][1] - y) for _, y in places)

        rise = height(trial.places)
        return rise if rise > height(plain.places) + _LEAST_PX else 0

    def _on_the_key_of(self, direction: str) -> int:
        """Return the game's own actions on an arrow key, such as "climb" on the up arrow."""
        meanings = self._bindings.meanings(direction)
        own = (name for player, name in meanings if not player and name != "jump")
        return self._problem.bits(own)

    def _play(self, inputs: Inputs) -> _Trial:
        with contextlib.closing(Attempt(self._problem)) as attempt:
            attempt.play((0,) * self._landing_ticks)
            places = [attempt.place]
            for bits in inputs:
                attempt.play((bits,))
                places.append(attempt.place if attempt.end is End.ALIVE else places[-1])
            state = b"" if attempt.end is End.CRASHED else attempt.world.state()
            return _Trial(places, bool(attempt.world.held), state)
