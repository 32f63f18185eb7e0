"""One-way platforms, still and moving. Speeds are px a second."""

from hoptick import Entity, Platform, Sprite
from hoptick.moves import Shuttle
from hoptick_game.things.home import end_outside


class Shelf(Entity):
    body = Platform(64, 32, one_way=True)
    sprite = Sprite("things/platform.svg", layer=-0.5)
    origin = (0, 0)


class Mover(Shelf):
    sprite = Sprite("things/mover.svg", layer=-0.5)
    behaviours = (Shuttle(vx=-180), end_outside)


class Lift(Shelf):
    body = Platform(64, 64, one_way=True)
    sprite = Sprite("things/lift.svg", layer=-0.5)
    behaviours = (Shuttle(vy=60), end_outside)
