"""Random play that resembles a person's: it picks a spot, runs or jumps there, and picks again."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Sequence

from hoptick.physics import Body, Platform
from hoptick.solving.attempts import Attempt
from hoptick.solving.distances import Step
from hoptick.solving.probing import DIRECTIONS, Buttons
from hoptick.solving.problem import Point, middle

Aim = Callable[[], Point]
"""Gives a place for the hero's centre. The place may move."""


class Steering:
    """An endless source of input. Its habits are drawn once, so that attempts differ widely."""

    def __init__(
        self,
        attempt: Attempt,
        buttons: Buttons,
        route: Sequence[Step],
        chance: random.Random,
        is_patient: bool,
    ) -> None:
        self._attempt, self._route, self._chance = attempt, route, chance
        self._world, self._buttons, problem = attempt.world, buttons, attempt.problem
        self._toward, (self._up, self._down) = buttons.toward, buttons.ways[2:]
        self._rate, self._cell = attempt.world.game.rate, attempt.cell_px
        self.along = 0
        """The furthest point of the route that the hero has been near."""
        self.is_busy = False
        """Whether it is in the middle of a move that is of no use unless it is finished."""
        self._whims = chance.choice((0, 0, 0.1, 0.3, 0.8))
        self._strays = chance.choice((0, 0, 0.2, 0.5))
        self._side = chance.choice((-1, 1))
        controls = self._world.controls()
        self._others, self._held, self._weapon = [], 0, 0
        for action in problem.actions:
            bit = problem.bits([action])
            if bit & buttons.held:
                self._held |= bit * (chance.random() < 0.6)
            elif action not in DIRECTIONS and not any(
                bit & it for it in (buttons.jump, *buttons.ways)
            ):
                # An action that nothing awaits may yet be polled, once the hero has found its use.
                is_live = controls[action]._watchers and not bit & buttons.pausing
                if chance.random() < (0.75 if is_live else 0.02 if bit & buttons.pausing else 0.1):
                    self._others.append(bit)
                    self._weapon = bit if is_live or not self._weapon else self._weapon
        body = attempt.falling_body
        climbs = bool(body and body.gravity_direction > 0 and buttons.jump_px and not buttons.flaps)
        self._is_modest = climbs and chance.random() < 0.5
        """Whether it climbs by single jumps, and does not count on any other move."""
        bodies = self._world.space._bodies if is_patient else ()
        self._platforms = {each: (each.x, each.y) for each in bodies if type(each) is Platform}
        self._fights, self._shoves = chance.random() < 0.6, chance.random() < 0.6

    def __iter__(self) -> Iterator[int]:
        chance, attempt = self._chance, self._attempt
        pushes = chance.choice((0, 0, 1, 2))
        rides = chance.choice((0, 0, 1, 1, 2)) if self._platforms else 0
        boards = rides > 0
        while True:
            ticks = attempt.ticks
            if self._world.held:
                move = self._read()
            elif chance.random() < 0.04:  # Wait, as for a platform or an enemy.
                move = iter([0] * self._ticks(0.2, 2.5 if attempt.grounded else 0.3))
            elif chance.random() < self._whims or self._world.hero is None:
                move = self._whim()
            elif rides and self._is_carried():
                rides, move = rides - 1, self._ride()
            elif boards and (ferries := self._ferries()):
                boards, move = False, self._board(chance.choice(ferries))
            elif pushes and (blocks := self._blocks()):
                pushes, move = pushes - 1, self._push(chance.choice(blocks))
            else:
                move = self._go(self._choose_aim())
            was_held = bool(self._world.held)
            for bits in move:
                yield bits
                if bool(self._world.held) != was_held:
                    break
            self.is_busy = False
            if attempt.ticks == ticks:
                yield from self._whim()

    def follow(self) -> None:
        """Bring `along` up to date."""
        place, route, first = self._attempt.place, self._route, self.along
        near: Sequence[int] = range(first, min(first + 16, len(route)))
        if self._is_modest:  # To be underneath a ledge is not to have reached it.
            near = [n for n in near if route[n].y > place[1] - 1.5 * self._cell]
        best = min(near, key=lambda n: math.dist(route[n][:2], place), default=first)
        if route and math.dist(route[best][:2], place) < 4 * self._cell:
            self.along = best

    def _ticks(self, least: float, most: float) -> int:
        return max(1, round(self._chance.uniform(least, most) * self._rate))

    def _press(self, bits: int, button: int, ticks: int) -> Iterator[int]:
        if self._attempt.bits & button:
            yield bits & ~button
        yield from [bits | button] * ticks

    def _read(self) -> Iterator[int]:
        """Turn a page, pick an answer, or close whatever holds the level."""
        chance, dialogue = self._chance, self._world.dialogue
        yield from [0] * self._ticks(0.2, 0.3)
        if dialogue is not None:
            picks = chance.random() < 0.1
            yield from [self._down if picks else self._attempt.problem.bits(["jump"])] * 4
        elif chance.random() < 0.2:
            yield from [1 << chance.randrange(len(self._attempt.problem.actions))] * 4

    def _whim(self) -> Iterator[int]:
        chance = self._chance
        x, y = chance.choice((-1, 0, 1, self._side)), chance.choice((-1, 0, 0, 1))
        bits = self._toward(x, y) | self._held
        pressed = sum(each for each in self._others if chance.random() < 0.4)
        pressed |= self._buttons.jump * (chance.random() < 0.6)
        yield from self._press(bits, pressed, self._ticks(0.05, chance.choice((0.2, 0.5, 1.0))))

    def _choose_aim(self) -> Aim:
        chance, attempt, cell = self._chance, self._attempt, self._cell
        (x, y), body = attempt.place, attempt.falling_body
        self.follow()
        is_there = self.along >= len(self._route) - 3
        if self._route and is_there and chance.random() < 0.7:
            end = self._route[-1][:2]
            target = attempt.target
            if target is None or math.dist(middle(target), end) > 20 * cell:
                return lambda: end
            return lambda: middle(attempt.target or target)
        near = [
            each
            for each in self._world.space._bodies
            if math.dist((each._x, each._y), (x, y)) < 8 * cell
            and each is not getattr(self._world.hero, "_anchor", None)
        ]
        rides = [each for each in near if each.solid or each.one_way]
        if body and rides and chance.random() < (0.2 if self._shoves else 0.5):
            ride = chance.choice(rides)
            return lambda: (ride.x, ride.top - body.height / 2)
        if not is_there and chance.random() >= self._strays:
            ahead = self._route[
                self.along + 1 : self.along + (chance.randint(5, 14) if body else 4)
            ]
            spots = [each for each in ahead if each.has_floor and body] or ahead
            if self._is_modest:
                spots = [it for it in spots if y - it.y < self._buttons.jump_px] or spots
            spot = max(chance.choice(spots), chance.choice(spots), key=spots.index)
            return lambda: spot[:2]
        if near and chance.random() < 0.3:
            thing = chance.choice(near)
            return lambda: (thing.x, thing.y)
        for _ in range(6):
            side = chance.choice((-1, 1, self._side, self._side))
            x_to, y_to = x + side * chance.uniform(1, 9) * cell, y + chance.uniform(-6, 4) * cell
            if body is None:
                break
            hit = self._world.space.ray((x_to, y_to), (x_to, y_to + 6 * cell), ignore=body)
            if hit is not None and hit.distance:
                y_to = hit.point[1] - body.height / 2
                break
        return lambda: (x_to, y_to)

    def _strike(self) -> int:
        """Return a button to press, now and then, while another body is close."""
        if not (self._others and self._fights and self._attempt.ticks % 12 < 4):
            return 0
        (x, y), reach = self._attempt.place, 2.5 * self._cell
        if len(self._world.space.overlapping(x - reach, y - reach, x + reach, y + reach)) < 2:
            return 0
        return self._weapon

    def _go(self, aim: Aim) -> Iterator[int]:
        body = self._attempt.falling_body
        if body is None:
            return self._walk(aim)
        return self._flap(body, aim) if self._buttons.flaps else self._hop(body, aim)

    def _is_carried(self) -> bool:
        body = self._attempt.falling_body
        return body is not None and self._attempt.grounded and any(body.floor_velocity)

    def _ride(self) -> Iterator[int]:
        """Stand on a moving floor until it has brought the hero along the route, and turns."""
        body, first = self._attempt.falling_body, self.along
        assert body is not None
        self.is_busy = True
        for _ in range(self._ticks(0.5, 10)):
            x, y = body.floor_velocity
            yield 0
            turns = x * body.floor_velocity[0] + y * body.floor_velocity[1] <= 0
            if not self._attempt.grounded or (turns and self.along > first):
                return

    def _ferries(self) -> list[Body]:
        """List the moving platforms that may come near, if the route soon leaves the floor."""
        attempt = self._attempt
        if attempt.falling_body is None or not attempt.grounded:
            return []
        self.follow()
        if all(each.has_floor for each in self._route[self.along : self.along + 4]):
            return []
        x, y = attempt.place
        return [
            each
            for each, first in self._platforms.items()
            if each.vx or each.vy or first != (each.x, each.y)
            if min(abs(each.x - x), abs(each.y - y)) < 5 * self._cell
            and math.dist((each.x, each.y), (x, y)) < 24 * self._cell
        ]

    def _board(self, ferry: Body) -> Iterator[int]:
        """Wait until a platform is within a jump, and get on."""
        body, reach = self._attempt.falling_body, self._chance.uniform(1, 4) * self._cell
        assert body is not None
        self.is_busy, nearest, was = True, math.inf, math.inf
        for _ in range(12 * self._rate):
            across = max(0, abs(ferry.x - body.x) - ferry.width / 2)
            gap = math.hypot(across, 2 * (ferry.top - body.bottom))
            if gap < reach or (nearest == was < gap and self._chance.random() < 0.5):
                break  # It is near, or has turned back.
            nearest, was = (gap if gap < was < math.inf else math.inf), gap
            yield 0
        yield from self._hop(body, lambda: (ferry.x, ferry.top - body.height / 2))

    def _blocks(self) -> list[Body]:
        place, hero = self._attempt.place, self._world.hero
        return [
            each
            for each in self._world.space._bodies
            if each.solid and not isinstance(each, Platform) and each.owner is not hero
            if math.dist((each.x, each.y), place) < 24 * self._cell and not (each.vx or each.vy)
        ]

    def _push(self, block: Body) -> Iterator[int]:
        """Get behind a solid body and push it, and then perhaps jump from its top."""
        attempt, chance, hero = self._attempt, self._chance, self._world.hero
        assert hero is not None
        sideways = attempt.falling_body is not None or chance.random() < 0.5
        side = chance.choice((-1, 1))
        if self._route and chance.random() < 0.5:
            end = self._route[-1]
            side = 1 if (end.x > block.x if sideways else end.y > block.y) else -1
        dx, dy = side * sideways, side * (not sideways)
        gap = (max(block.width, block.height) + hero._anchor.width + self._cell) / 2
        behind = block.x - dx * gap, block.y - dy * gap
        self.is_busy, self._shoves = True, False
        for _ in range(4):
            if math.dist(attempt.place, behind) > 0.6 * self._cell:
                yield from self._go(lambda: behind)
        still = 0
        for _ in range(self._ticks(0.2, chance.choice((1.5, 3, 15)))):
            place = block.x, block.y
            yield self._toward(dx, dy)
            still = still + 1 if place == (block.x, block.y) else 0
            if still > self._rate / 3:
                break
        if attempt.falling_body is not None and chance.random() < 0.5:
            yield from self._go(lambda: (block.x, block.top - hero._anchor.height / 2))
            yield from self._go(self._choose_aim())

    def _walk(self, aim: Aim) -> Iterator[int]:
        """Head straight for a place, as seen from above."""
        attempt, chance, slack, bits = self._attempt, self._chance, self._cell / 4, 0
        if (buttons := [*self._others, self._buttons.jump]) and chance.random() < 0.2:
            yield from self._press(attempt.bits, chance.choice(buttons), self._ticks(0.05, 0.3))
        for tick in range(self._ticks(0.3, 1.2)):
            (x, y), (x_to, y_to) = attempt.place, aim()
            if math.dist((x, y), (x_to, y_to)) < 2 * slack:
                return
            if tick % 3 == 0:
                dx, dy = x_to - x, y_to - y
                bits = self._toward(dx * (abs(dx) > slack), dy * (abs(dy) > slack))
            yield bits | self._held | self._strike()

    def _flap(self, body: Body, aim: Aim) -> Iterator[int]:
        """Keep to the height of a place, by jumping whenever the hero has sunk too far below it."""
        chance, down = self._chance, body.gravity_direction
        slack = chance.uniform(0, 1) * self._buttons.jump_px
        for _ in range(self._ticks(0.2, 0.8)):
            x_to, y_to = aim()
            way = self._toward((x_to - body.x) * (abs(x_to - body.x) > self._cell / 4))
            is_low = (body.y - y_to) * down > slack
            if is_low and (body.vy * down >= 0 or chance.random() < 0.05):
                yield from self._press(way, self._buttons.jump, 3)
            else:
                yield way

    def _hop(self, body: Body, aim: Aim) -> Iterator[int]:
        """Run toward a place, and jump if it is higher or something is in the way."""
        chance, cell, attempt = self._chance, self._cell, self._attempt
        take_off = chance.choice((0, 0, chance.uniform(0, 3), chance.uniform(0, 6))) * cell
        is_higher = aim()[1] < body.y - 0.75 * cell
        is_lower = aim()[1] > body.y + 0.75 * cell
        leaps = chance.random() < (0.4 if is_lower else 0.97)
        shoves, wary = self._shoves, chance.uniform(0.5, 2.5) * cell
        late = chance.choice((0, 0, 0, 1, self._ticks(0, 0.15)))
        side = math.copysign(1, aim()[0] - body.x)
        if is_higher and attempt.grounded and chance.random() < 0.15:  # Take a run-up.
            yield from [self._toward(-side)] * self._ticks(0.1, 0.4)
        stuck = 0
        for _ in range(3 * self._rate):
            if not attempt.grounded:
                break
            gap, x = (aim()[0] - body.x) * side, body.x
            if gap < (take_off if is_higher else 0) + cell / 4:
                if is_higher:
                    break
                if is_lower:
                    yield from self._drop()
                return
            if stuck > 3 and self._others and chance.random() < 0.3:
                yield from self._press(self._toward(side), chance.choice(self._others), 12)
            if stuck > (6 if shoves else 0) or (leaps and not late and self._at_edge(body, side)):
                break
            if not shoves and not body.free(side * cell / 2, 0) and not body.free(side * 4, -4):
                break
            if leaps and attempt.ticks % 2 and self._sees_danger(body, side, wary, shoves):
                break
            yield self._toward(side) | self._held | self._strike()
            stuck = stuck + 1 if body.x == x else 0
        else:
            return
        if attempt.grounded or (leaps and late and attempt.bits & self._toward(side)):
            if not attempt.grounded:
                yield from [attempt.bits] * (late - 1)
            elif is_higher and self._in_a_zone(body) and chance.random() < 0.7:
                yield from self._climb(body, aim)
                return
            yield from self._press(attempt.bits & ~self._down, self._buttons.jump, 1)
        yield from self._fly(body, aim)

    def _at_edge(self, body: Body, side: float) -> bool:
        """Return whether the body will have no floor under it within two ticks."""
        stride = side * max(2, 2 * abs(body.vx) / self._rate)
        return body.free(stride, self._cell / 2 * body.gravity_direction)

    def _sees_danger(self, body: Body, side: float, reach: float, shoves: bool) -> bool:
        left, right = sorted((body.x, body.x + side * (body.width / 2 + reach)))
        space = self._world.space
        for outline, kind in space.pieces(left, body.top, right, body.bottom):
            if kind not in ("solid", "one_way", "ladder"):
                xs, ys = zip(*outline, strict=True)
                if min(xs) < right and left < max(xs) and body.top < max(ys) < body.bottom + reach:
                    return True
        others = (each._anchor for each in space.overlapping(left, body.top, right, body.bottom))
        return any(
            each is not body and type(each) is Body and not (shoves and each.solid)
            for each in others
        )

    def _in_a_zone(self, body: Body) -> bool:
        return "ladder" in self._world.terrain and body.zone_box("ladder") is not None

    def _climb(self, body: Body, aim: Aim) -> Iterator[int]:
        for tick in range(4 * self._rate):
            y = body.y
            yield self._up
            if body.y < aim()[1] or (tick > 3 and body.y >= y):
                return

    def _drop(self) -> Iterator[int]:
        """Try to get through a one-way floor, or down a ladder."""
        yield from [self._down] * 3
        yield from [self._down | self._buttons.jump * (self._chance.random() < 0.3)] * 8

    def _fly(self, body: Body, aim: Aim) -> Iterator[int]:
        """Steer through the air until the hero lands, with more jumps or other buttons."""
        chance, cell, attempt, jump = self._chance, self._cell, self._attempt, self._buttons.jump
        braking = chance.choice((0, 0.05, 0.1, 0.2, 0.35))
        # To get onto a ledge that is overhead, keep to one side until the hero is above it.
        aside = chance.choice((0, 0, chance.uniform(1, 2.5))) * cell
        aside = math.copysign(aside, body.x - aim()[0])
        down = attempt.bits & jump
        let_go = chance.choice((self._rate, self._rate, self._ticks(0, 0.15), self._ticks(0, 0.4)))
        eagerness, delay = chance.choice((0, 0.7, 1, 1)), chance.choice((0, 0, self._ticks(0, 0.3)))
        way, since, falling = 0, 0, 0
        for tick in range(3 * self._rate):
            if tick > 2 and attempt.grounded:
                return
            x_to, y_to = aim()
            is_below = body.y > y_to + cell / 4
            if tick % 4 == 0:
                gap = x_to + aside * is_below - body.x - braking * body.vx
                way = self._toward(gap * (abs(gap) > cell / 4))
            since += 1
            falling = falling + 1 if body.vy * body.gravity_direction >= 0 and since > 3 else 0
            down = down if since <= let_go else 0
            is_short = is_below or abs(x_to - body.x) > 2 * cell
            at_wall = body.at_wall.value and since > 8 and falling
            if (falling == delay + 1 or at_wall) and is_short and chance.random() < eagerness:
                down = chance.choice((jump, jump, *self._others, *self._others))
                rises = down != jump and is_below and chance.random() < 0.6
                yield from self._press(way | self._held | rises * self._up, down, 3)
                since, down = 0, down & jump
            elif is_below and falling and self._in_a_zone(body):
                yield from self._climb(body, aim)
                return
            else:
                yield way | down | self._held | self._strike()
