"""One attempt at a problem: a world, the input that it has had, and how far it has got."""

from __future__ import annotations

import enum
import math
from typing import SupportsFloat

from hoptick.errors import MistakeError
from hoptick.physics import Body
from hoptick.solving.goals import leg_to, leg_to_the_finish
from hoptick.solving.problem import Area, Inputs, Point, Problem
from hoptick.solving.states import Observer

REGION_CELLS = 3
"""The side of a region, in which the search takes all places to be about as promising."""


class End(enum.Enum):
    ALIVE = enum.auto()
    DIED = enum.auto()
    WON = enum.auto()
    CRASHED = enum.auto()


class Attempt:
    def __init__(self, problem: Problem) -> None:
        self.problem, run = problem, problem.begin()
        self.world = world = run.world
        self.legs = [leg_to(problem.bind(each, run), world) for each in problem.waypoints]
        if problem.goal is None:
            self.legs.append(leg_to_the_finish(world, run.level))
        else:
            self.legs.append(leg_to(problem.bind(problem.goal, run), world))
        self._progress = problem.progress and problem.bind(problem.progress, run)
        size = max(world.hero._anchor.width, world.hero._anchor.height) if world.hero else 0
        self.cell_px = 2.0 ** math.floor(math.log2(size * 1.1)) if size >= 4 else 32.0
        """The side of the squares by which places are told apart: about the hero's size."""
        self.observer = Observer(world, REGION_CELLS * self.cell_px)
        self._deaths = world.deaths.value
        self.ticks = self.bits = self.changes = self.leg = 0
        self.end = End.WON if self.legs[-1].is_reached() else End.ALIVE

    def step(self, bits: int) -> None:
        world, legs = self.world, self.legs
        self.ticks += 1
        self.changes += bits != self.bits
        self.bits = bits
        try:
            world.step(self.problem.snapshot(bits))
        except Exception:  # The input is played again afterwards, to report the error.
            self.end = End.CRASHED
            return
        has_died = world.deaths.value > self._deaths
        if legs[-1].is_reached() and not (has_died and self.problem.goal is None):
            self.end = End.WON
        elif has_died or world.finished.value or (world.hero and world.hero._has_ended):
            self.end = End.DIED  # Finishing ends play too, if the goal was something else.
        elif self.leg < len(legs) - 1 and legs[self.leg].is_reached():
            self.leg += 1

    def play(self, inputs: Inputs) -> None:
        for bits in inputs:
            if self.end is not End.ALIVE:
                break
            self.step(bits)

    @property
    def place(self) -> Point:
        hero = self.world.hero or self.world.root
        return hero.x, hero.y

    @property
    def progress(self) -> float:
        score = self._progress(self.world) if self._progress else self.legs[-1].gathered()
        if not isinstance(score, SupportsFloat):
            raise MistakeError(f"`progress` must return a number, not {score!r}")
        return float(score)

    @property
    def target(self) -> Area | None:
        return self.legs[self.leg].target()

    @property
    def falling_body(self) -> Body | None:
        """The hero's body, if gravity pulls it."""
        body = self.world.hero and self.world.hero._anchor
        return body if isinstance(body, Body) and body.gravity else None

    @property
    def grounded(self) -> bool:
        body = self.falling_body
        return body is None or body.standing.value

    def close(self) -> None:
        self.world.close()
