"""The heroes against a second reading of their rules: counters and arithmetic, in px a tick."""

import random

import pytest

from hoptick import Level
from hoptick.input.holds import Hold, feed

ROOM = """\
####################
#..................#
#..................#
#......##..........#
#..................#
#..........#.......#
#..........#....m..#
#...##.....#.......#
#..................#
#.......P......^...#
#.m....###m....#...#
#.#.^^.####..^.....#
##mm#######mm#######
"""
OPEN_ROOM = "#......#\n" * 4 + "#...P..#\n##.####.\n"
LOW_ROOM = "#######.#\n#.......#\n#..P....#\n#####.###\n"
TOUCH = 1e-6


class Model:
    def __init__(self, text):
        self.boxes = []
        for row, line in enumerate(text.splitlines()):
            for column, mark in enumerate(line):
                x, y = column * 32, row * 32
                if mark in "#m^":
                    self.boxes.append((x, y + 16 * (mark == "^"), x + 32, y + 32, mark))
                elif mark == "P":
                    self.x, self.y = x + 16, y + 32
        self.vx = self.vy = 0
        self.half = 12
        self.used = self.waiting = self.coyote = self.lock = self.lock_side = self.hop = 0
        self.bouncing = False

    def met(self, left=0, up=0, right=0, down=0):
        """The boxes that its own would overlap if it grew by this much."""
        x0, x1 = self.x - self.half - left + TOUCH, self.x + self.half + right - TOUCH
        y0, y1 = self.y - 32 - up + TOUCH, self.y + down - TOUCH
        return [b for b in self.boxes if b[0] < x1 and x0 < b[2] and b[1] < y1 and y0 < b[3]]

    def underfoot(self):
        return [box[4] for box in self.met(down=2 * TOUCH)] if self.vy >= 0 else []

    def move(self):
        """Arriving just flush counts as meeting."""
        ahead = {"right" if self.vx > 0 else "left": abs(self.vx) + 2 * TOUCH}
        if self.vx and (hits := self.met(**ahead)):
            stop = min(b[0] for b in hits) if self.vx > 0 else max(b[2] for b in hits)
            self.x, self.vx = stop - self.half * (1 if self.vx > 0 else -1), 0
        self.x += self.vx
        if self.vy > 0 and (hits := self.met(down=self.vy + 2 * TOUCH)):
            self.y, self.vy = min(b[1] for b in hits), 0
        elif self.vy < 0 and (hits := self.met(up=2 * TOUCH - self.vy)):
            self.y, self.vy = max(b[3] for b in hits) + 32, 0
        self.y += self.vy

    def basic(self, held, steer, press, release):
        self.vx = 4 * steer
        if not self.underfoot():
            self.vy = min(self.vy + 0.4, 12)
        elif press:
            self.vy = -9

    def classic(self, held, steer, press, release):
        self.vx = -4 if "left" in held else 4 * steer
        if not self.underfoot():
            self.vy = (max(self.vy, -1) if release else self.vy) + 1
        elif press:
            self.vy = -14

    def foundation(self, held, steer, press, release):
        self.half, limit = 16, 7.5 if "sprint" in held else 5
        self.vx = max(-limit, min(self.vx + steer / 2, limit)) if steer else 0
        if self.underfoot():
            self.used = 0
        if press and self.used < 2:
            self.vy, self.used = -12, self.used + 1
        self.vy = self.vy / 2 if release and self.vy < 0 else self.vy + 0.5

    def early_lab(self, number, steer, press):
        if self.hop:
            self.vx = 0
            if number == 2:
                self.vy = -2 if self.hop <= 30 else 2
            elif self.hop == 59:
                self.y += 32
            self.hop = (self.hop + 1) % 61
            return
        self.vx, self.vy = self.vx + (3 * steer - self.vx) / 4, 0
        if press and (number == 1 or not self.met(up=60)):
            self.y, self.hop = self.y - 32 * (number == 1), 1

    def lab(self, number, held, steer, press):
        under = self.underfoot()
        if self.lock:
            self.lock, steer = self.lock - 1, 0 if steer == self.lock_side else steer
        self.vx += (3 * steer - self.vx) / 4
        self.vy += 0.3
        if under:
            self.used, self.coyote, self.bouncing = 0, 10 if number >= 4 else 1, False
        if press:
            self.waiting = 9 if number >= 4 else 1
        reach = 1 + 2 * TOUCH
        near = {-1: self.met(left=reach), 1: self.met(right=reach)}
        walls = [side for side, boxes in near.items() if any(b[4] != "^" for b in boxes)]
        if number >= 6 and "^" in under:
            self.jump(7.5, uses=1)
            self.bouncing = True
        elif self.waiting and number >= 8 and walls and not under:
            self.jump(5, uses=0)
            if number >= 9:
                self.vx, self.lock, self.lock_side = -6 * walls[0], 20, walls[0]
        elif self.waiting and (self.coyote or (number >= 7 and self.used < 2)):
            self.jump(2.5 if number >= 6 and "m" in under else 5, uses=1)
        self.waiting, self.coyote = max(self.waiting - 1, 0), max(self.coyote - 1, 0)
        if number >= 5 and self.vy < 0 and "jump" not in held and not self.bouncing:
            self.vy *= 0.8

    def jump(self, speed, uses):
        self.vy, self.used = -speed, self.used + uses
        self.waiting, self.coyote, self.bouncing = 0, 0, False

    def tick(self, hero, held, before):
        steer = ("right" in held) - ("left" in held)
        press, release = "jump" in held - before, "jump" in before - held
        kind, _, number = hero.partition("-")
        if not number:
            getattr(self, kind)(held, steer, press, release)
        elif int(number) <= 2:
            self.early_lab(int(number), steer, press)
        else:
            self.lab(int(number), held, steer, press)
        self.move()


def restless(seed, ticks):
    chance, holds = random.Random(seed), []
    for action, longest, gap in ("left", 50, 90), ("right", 50, 90), ("sprint", 40, 40):
        holds += spaced(chance, action, longest, gap, ticks)
    return [*holds, *spaced(chance, "jump", 20, chance.choice([4, 15, 60]), ticks)]


def spaced(chance, action, longest, gap, ticks):
    up = 0
    while (down := up + chance.randint(1, gap)) < ticks:
        up = down + chance.randint(1, longest)
        yield Hold(action, down, up)


FALLERS = ["basic", "classic", "foundation", *(f"lab-{number}" for number in range(3, 11))]
RUNS = {
    **{hero: (hero, ROOM) for hero in FALLERS},
    "lab-1": ("lab-1", OPEN_ROOM),
    "lab-2": ("lab-2", OPEN_ROOM),
    "lab-2 under a roof": ("lab-2", LOW_ROOM),
}
SEEDS, TICKS = 3, 500


@pytest.mark.parametrize("name", RUNS)
async def test_random_play_agrees_with_plain_arithmetic(sim, name):
    hero, text = RUNS[name]
    for seed in range(SEEDS):
        world, model, before = sim.load(Level(text), hero), Model(text), set()
        holds = restless(f"{name} {seed}", TICKS)
        for tick in feed(world.input, holds, TICKS):
            held = {hold.action for hold in holds if hold.down <= tick < hold.up}
            model.tick(hero, held, before)
            before = held
            await sim.step()
            feet = sim.hero.body.feet
            assert feet == pytest.approx((model.x, model.y), abs=0.01), (seed, tick)
