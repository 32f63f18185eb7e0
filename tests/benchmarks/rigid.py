"""The crowd on pymunk. A rigid-body solver gives like arcs but not the same, so it has no ratio."""

import itertools
import math

import pymunk
import trio
from crowd import COUNT, GRAVITY, JUMP, MAX_FALL, PERIOD, RATE, SIDE, TILE, solid_cells, starts
from timing import best_seconds


class RigidWalker:
    def __init__(self, space, x, y, speed, timer):
        self.body, self.vx, self.timer = pymunk.Body(1, math.inf), speed * RATE, timer
        self.body.position = x, y
        box = pymunk.Poly.create_box(self.body, (SIDE - 2, SIDE - 2), radius=1)  # clears seams
        box.filter = pymunk.ShapeFilter(group=1)
        space.add(self.body, box)

    def feel(self, arbiter):
        across, down = arbiter.normal
        if down > 0.7:
            self.grounded = True
        elif across * self.vx > 0.7 * abs(self.vx):
            self.at_wall = True

    def update(self):
        self.grounded = self.at_wall = False
        self.body.each_arbiter(self.feel)
        self.timer -= 1
        vy = min(self.body.velocity.y, MAX_FALL * RATE)
        if self.at_wall:
            self.vx = -self.vx
        if self.grounded and self.timer <= 0:
            vy, self.timer = -JUMP * RATE, PERIOD
        self.body.velocity = self.vx, vy


def seconds_a_tick(quick: bool) -> float:
    space = pymunk.Space()
    space.gravity = 0, GRAVITY * RATE**2
    cells = enumerate(sorted((y, x) for x, y in solid_cells()))
    for (y, _), run in itertools.groupby(cells, lambda each: (each[1][0], each[1][1] - each[0])):
        columns = [x for _, (_, x) in run]
        edges = pymunk.BB(columns[0] * TILE, y * TILE, (columns[-1] + 1) * TILE, (y + 1) * TILE)
        space.add(pymunk.Poly.create_box_bb(space.static_body, edges))
    walkers = [RigidWalker(space, *start) for start in starts(COUNT)]

    def step():
        for walker in walkers:
            walker.update()
        space.step(1 / RATE)

    return trio.run(best_seconds, [step], 4 if quick else 10, 30)[0]
