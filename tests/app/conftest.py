import pytest

from hoptick import Body, Entity, Game, tick

ROOM = "#......#\n#.P....#\n########"


class Walker(Entity):
    body = Body(16, 16)

    async def walk(self):
        while True:
            await tick()
            self.body.vx = 60 * self.controls.x

    behaviours = (walk,)


@pytest.fixture
def launch(sim):
    """Starts a game of two plain rooms under a flow."""

    def start(flow=None, folder=None, **options):
        game = Game({"one": ROOM, "two": ROOM}, Walker, flow=flow, **options)
        return sim.launch(game=game, folder=folder)

    return start
