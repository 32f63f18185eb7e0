"""What a scene and a renderer keep from frame to frame never changes a picture or a pick."""

import copy
import random
from types import SimpleNamespace

import pygame
import pytest

from hoptick import Body, Circle, Game, Group, Level, Panel, Property, Rectangle, Sprite, Text, Tile
from hoptick.backend import render
from hoptick.scene import picking

SIZE = (100, 60)
CHANGES = {
    "x": [10, 50.5, 90],
    "angle": [0, 0, 30, 90],
    "layer": [0, 1, 2],
    "parallax": [1, 1, 0.5],
    "fixed": [False, False, True],
    "alpha": [1, 0.5, 0],
    "scale_x": [1, -1, 2.5],
    "origin": [(0.5, 0.5), [0, 1]],
    "flash": [None, "lime"],
}


def pixels(renderer, scene, size=SIZE):
    return pygame.image.tobytes(renderer.capture([(scene, 0.5)], size), "RGB")


def random_edits(scene, seed):
    """Show, hide, change and resize things at random, and yield after each few edits."""
    chance, score = random.Random(seed), Property(0)
    anchors = [SimpleNamespace(_x=20, _y=9, _angle=0, width=9, height=5), Body(12, 8), Body(5, 20)]
    models = [
        Rectangle(color="blue"),
        Rectangle(14, 9, "green"),
        Circle(6, "gold"),
        Sprite("flag.png"),
        Text(score, 12, "black"),
        Panel("a", 8, padding=[2, 1]),
        Group(Rectangle(color="purple"), Group(Sprite("red.png", x=6)), Text("b", 9, "red")),
    ]
    for _ in range(40):
        scene.remember()
        scene._scheduler.tick += 1
        score.value = chance.choice([1, 1, 2000])
        chance.choice(anchors).width = chance.choice([0, 5, 12])
        for _ in range(3):
            shown = list(scene.visuals)
            if len(shown) < 3 or (roll := chance.random()) < 0.3:
                new = scene.show(copy.copy(chance.choice(models)), chance.choice([None, *anchors]))
                new.x, new.y = chance.uniform(10, 70), chance.uniform(10, 40)
            elif roll < 0.5:
                scene.hide(chance.choice(shown))
            else:
                name = chance.choice(list(CHANGES))
                setattr(chance.choice(shown), name, chance.choice(CHANGES[name]))
        yield chance


@pytest.mark.parametrize("seed", range(6))
def test_a_renderer_that_saw_every_frame_draws_what_a_new_one_does(scene, seed):
    old, scene.y_sort = render.Renderer(), seed % 3 == 0
    for _ in random_edits(scene, seed):
        kept = pixels(old, scene)
        scene._order.forget()
        assert kept == pixels(render.Renderer(), scene)


@pytest.mark.parametrize("seed", range(4))
def test_passing_over_far_targets_misses_none(scene, seed, monkeypatch):
    hits = 0
    for chance in random_edits(scene, seed):
        points = [complex(chance.uniform(0, 100), chance.uniform(0, 60)) for _ in range(10)]
        quick = [picking.top_at(scene, scene.visuals, point) for point in points]
        with monkeypatch.context() as patch:
            patch.setattr(picking, "_near", lambda _scene, visuals, *_: visuals)
            assert quick == [picking.top_at(scene, scene.visuals, point) for point in points]
        hits += sum(each is not None for each in quick)
    assert hits > 10


def test_changing_a_copy_or_its_original_leaves_the_other_alone():
    original = Sprite("a.png", fps=5)
    first, second = copy.copy(original), copy.copy(original)
    first.fps, first.alpha, original.picture, original.loop = 9, 0.5, "b.png", False
    settings = [(it.picture, it.fps, it.alpha, it.loop) for it in (original, first, second)]
    assert settings == [("b.png", 5, 1, False), ("a.png", 9, 0.5, True), ("a.png", 5, 1, True)]


async def test_a_changed_tile_is_redrawn_wherever_it_is(sim, scene, tmp_path):
    chance, tiles = random.Random(1), [Tile("red.png"), Tile("flag.png"), None]
    level = Level("\n".join(["#" * 20] * 12))
    world = sim.load(level, game=Game(level, legend={"#": tiles[0]}, assets=tmp_path))
    old, seen = render.Renderer(), set()
    for _ in range(12):
        world.set_tile(chance.uniform(0, 640), chance.uniform(0, 384), chance.choice(tiles))
        seen.add(kept := pixels(old, world.scene, (640, 360)))
        assert kept == pixels(render.Renderer(), world.scene, (640, 360))
    assert len(seen) > 4
