import functools

import pytest_trio

from hoptick.physics import Block, Space, Surface
from hoptick.scheduler import Scheduler, open_stage

TILES = {
    "#": [Block()],
    "=": [Block(one_way=True)],
    "m": [Block(surface=Surface("mud"))],
    "H": [Block(solid=False, zone="ladder")],
    "/": [Block([[(0, 32), (32, 0), (32, 32)]])],
    "L": [Block([[(0, 0), (32, 32), (0, 32)]])],
}


class Room(Space):
    """A space of 32 px tiles."""

    def __init__(self, stage, *rows):
        self.scheduler = Scheduler(stage)
        super().__init__(self.scheduler)
        self.rows = list(rows)
        area = 0, 0, len(rows[0]) if rows else 0, len(rows)
        self.add_grid(lambda x, y: TILES.get(self.rows[y][x]), area, (32, 32))

    def put(self, body, x, bottom, owner=None):
        body.feet = x, bottom
        self._add_body(body, owner or body)
        return body

    def box(self, left, top, right, bottom):
        self.add_shape(Block([[(left, top), (right, top), (right, bottom), (left, bottom)]]))

    def run(self, count=1):
        for _ in range(count):
            self._step(1 / 60)
            while self._report_touches():
                pass


@pytest_trio.trio_fixture
async def room():
    async with open_stage() as stage:
        yield functools.partial(Room, stage)
