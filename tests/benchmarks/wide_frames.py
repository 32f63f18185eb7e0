"""The features that are drawn. The work is a tick and a whole frame."""

import itertools
import math

import pygame
from wide_cases import PICTURE, Monster, case, fill

from hoptick import Entity, Group, Particles, Property, Rectangle, Sprite, Text
from hoptick.backend import render

VIEW = (1280, 720)


def in_view(world, places, make):
    """Show `make(number)` on a body-less entity for each place, all within the view."""
    width, height = world.camera.view = VIEW
    world.camera.look_at(width / 2, height / 2)
    spots = [(x * 7.3 % width, (y * 5.1 + x) % height) for x, y in places]
    return [entity.show(make(n)) for n, entity in enumerate(fill(world, spots, Entity))]


def frames(world, change=lambda number: None):
    renderer, screen = render.Renderer(), pygame.Surface(VIEW, 0, 32)
    numbers = itertools.count()

    def work():
        world.scene.remember()
        change(next(numbers))
        world.step()
        renderer.draw(screen, world.scene, 0.5)

    return work


@case("frame: animated sprites")
def sprites(world, places):
    in_view(world, places, lambda _: Sprite(PICTURE))
    return frames(world)


@case("frame: sprites that turn")
def turning(world, places):
    shown = in_view(world, places, lambda n: Sprite(PICTURE, angle=n))

    def change(_):
        for sprite in shown:
            sprite.angle += 7

    return frames(world, change)


@case("frame: sprites that swell")
def swelling(world, places):
    shown = in_view(world, places, lambda _: Sprite(PICTURE))

    def change(frame):
        for number, sprite in enumerate(shown):
            sprite.scale_x = sprite.scale_y = 1 + math.sin(number + frame / 9) / 3

    return frames(world, change)


@case("frame: texts of properties")
def texts(world, places):
    scores = [Property(n % 100) for n in range(len(places))]
    in_view(world, places, lambda n: Text(scores[n], 12))

    def change(frame):
        for score in scores[frame % 60 :: 60]:
            score.value += 1

    return frames(world, change)


@case("frame: texts that fade")
def fading(world, places):
    shown = in_view(world, places, lambda n: Text(str(n % 100), 12, outline="black"))

    def change(frame):
        for number, text in enumerate(shown):
            text.alpha = (number + frame) % 60 / 60

    return frames(world, change)


@case("frame: groups of a sprite and a bar")
def groups(world, places):
    in_view(world, places, lambda _: Group(Sprite(PICTURE), Rectangle(20, 3, "red", y=-18)))
    return frames(world)


@case("frame: particles")
def particles(world, places):
    in_view(world, [], None)
    for x, y in places[::10]:
        world.scene.burst(Particles(count=10, life=60, speed=(1, 9)), x % VIEW[0], y % VIEW[1])
    return frames(world)


@case("frame: sprites under a changing zoom")
def zooming(world, places):
    in_view(world, places, lambda _: Sprite(PICTURE))

    def change(frame):
        world.camera.zoom = 1 + math.sin(frame / 20) / 3

    return frames(world, change)


@case("frame: patrollers out of view, one respawn")
def out_of_view(world, places):
    crowd = fill(world, places, Monster)

    def change(frame):
        crowd.pop().end()
        crowd.append(world.spawn(Monster, feet=places[0]))

    return frames(world, change)
