"""A whole frame of bullets and the chasers that they hit, against a hand-tuned pygame loop."""

import math
import random
from typing import NamedTuple

import pygame
import trio
from timing import best_seconds

from hoptick import Bullets, Entity, Game, Rectangle, Sensor, World, open_stage, tick, ticks, until
from hoptick.backend import render

SIZE, CENTRE = (960, 540), (480, 270)
SHOT_SPEED, FOE_SPEED, TICKS_A_SECOND = 300, 5, 60


class Work(NamedTuple):
    rate: int = 40
    """Bullets fired on each tick."""
    life: int = 50
    """The ticks for which a bullet flies if it hits nothing."""
    foes: int = 200
    shot_side: int = 4
    foe_side: int = 16

    def foe_places(self) -> list[tuple[float, float]]:
        chance = random.Random(1)
        ring = [(chance.uniform(0, math.tau), chance.uniform(230, 500)) for _ in range(self.foes)]
        return [
            (CENTRE[0] + r * math.cos(turn), CENTRE[1] + r * math.sin(turn)) for turn, r in ring
        ]


def framed_world(stage):
    """An empty world, and a function that runs a tick of it and draws a frame."""
    world, renderer, screen = World(stage, Game()), render.Renderer(), pygame.Surface(SIZE)
    world.camera.view = SIZE
    world.camera.look_at(*CENTRE)

    def frame():
        world.scene.remember()
        world.step()
        renderer.draw(screen, world.scene, 0.5)

    return world, frame


async def chase(foe):
    while True:
        dx, dy = CENTRE[0] - foe.x, CENTRE[1] - foe.y
        far = math.hypot(dx, dy) or 1
        foe.body.vx, foe.body.vy = dx / far * FOE_SPEED, dy / far * FOE_SPEED
        await tick()


def spawn_foes(world, work: Work) -> type[Entity]:
    class Foe(Entity):
        body = Sensor(work.foe_side, work.foe_side)
        look = Rectangle(color="red")
        behaviours = (chase,)
        hits = 0

    for place in work.foe_places():
        world.spawn(Foe, place)
    return Foe


def fire_entities(world, work: Work, foe_kind: type[Entity]) -> None:
    async def fly(shot):
        with until(ticks(work.life)):
            (await shot.body.touches(foe_kind)).hits += 1
        shot.end()

    class Shot(Entity):
        body = Sensor(work.shot_side, work.shot_side)
        look = Rectangle(color="yellow")
        behaviours = (fly,)

    async def gun(world):
        while True:
            for _ in range(work.rate):
                turn, body = world.random.uniform(0, math.tau), world.spawn(Shot, CENTRE).body
                body.vx, body.vy = SHOT_SPEED * math.cos(turn), SHOT_SPEED * math.sin(turn)
            await tick()

    world.start(gun)


def fire_data(world, work: Work, foe_kind: type[Entity]) -> None:
    look, radius = Rectangle(color="yellow"), work.shot_side / 2
    shots = world.spawn(Bullets(look, foe_kind, radius=radius, lifetime=ticks(work.life)))

    async def gun(world):
        while True:
            for _ in range(work.rate):
                turn = world.random.uniform(0, math.tau)
                shots.fire(*CENTRE, SHOT_SPEED * math.cos(turn), SHOT_SPEED * math.sin(turn))
            await tick()

    async def count_hits(world):
        async for hit in shots.hits():
            hit.owner.hits += 1

    world.start(gun)
    world.start(count_hits)


class PlainPygame:
    def __init__(self, work: Work) -> None:
        self.work, self.chance, self.shots = work, random.Random(1), []
        self.foes = [pygame.FRect(0, 0, work.foe_side, work.foe_side) for _ in range(work.foes)]
        for rect, place in zip(self.foes, work.foe_places(), strict=True):
            rect.center = place
        self.hits = [0] * work.foes
        self.screen = pygame.Surface(SIZE)
        self.dot = pygame.Surface((work.shot_side, work.shot_side))
        self.square = pygame.Surface((work.foe_side, work.foe_side))
        self.dot.fill("yellow")
        self.square.fill("red")

    def frame(self) -> None:
        shots, foes, hits, dot, square = self.shots, self.foes, self.hits, self.dot, self.square
        rate, life, _, side, _ = self.work
        shot_step, foe_step = SHOT_SPEED / TICKS_A_SECOND, FOE_SPEED / TICKS_A_SECOND
        for _ in range(rate):
            turn, rect = self.chance.uniform(0, math.tau), pygame.FRect(*CENTRE, side, side)
            shots.append([rect, shot_step * math.cos(turn), shot_step * math.sin(turn), life])
        for rect in foes:
            dx, dy = CENTRE[0] - rect.centerx, CENTRE[1] - rect.centery
            far = math.hypot(dx, dy) or 1
            rect.move_ip(dx / far * foe_step, dy / far * foe_step)
        for each in shots:
            each[0].move_ip(each[1], each[2])
            each[3] -= 1
            if (hit := each[0].collidelist(foes)) >= 0:
                hits[hit], each[3] = hits[hit] + 1, 0
        shots[:] = [each for each in shots if each[3]]
        self.screen.fill("white")
        self.screen.fblits([(dot, each[0]) for each in shots] + [(square, rect) for rect in foes])


async def race(fire, work: Work, rounds: int) -> list[float]:
    async with open_stage() as stage:
        (world, ours), peer = framed_world(stage), PlainPygame(work)
        foe_kind = spawn_foes(world, work)
        fire(world, work, foe_kind)
        await best_seconds([ours, peer.frame], 1, work.life + 10)
        seconds = await best_seconds([ours, peer.frame], rounds, 20)
        hits = sum(foe.hits for foe in world.find_all(foe_kind))
        assert math.isclose(hits, sum(peer.hits), rel_tol=0.35, abs_tol=20), (hits, sum(peer.hits))
        return seconds


def as_entities(quick: bool, **sizes) -> list[float]:
    """CPU seconds a frame: ours, in which each bullet has a behaviour, and pygame's."""
    return trio.run(race, fire_entities, Work(**sizes), 5 if quick else 10)


def as_data(quick: bool, **sizes) -> list[float]:
    """The same, with our bullets in one `Bullets`."""
    return trio.run(race, fire_data, Work(**sizes), 5 if quick else 10)
