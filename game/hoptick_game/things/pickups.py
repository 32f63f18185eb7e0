"""Coins and emblems."""

from __future__ import annotations

from hoptick import Entity, Particles, Sensor, Sprite, ease, tween
from hoptick_game.heroes.hero import Hero
from hoptick_game.palette import CORAL, CREAM, GOLD
from hoptick_game.things.tally import tally

GLINTS = Particles(count=8, colors=(GOLD, CREAM), size=(3, 6), drag=3, shrink=True)
SPARKLES = Particles(count=28, colors=(CORAL, CREAM), speed=(90, 300), drag=3, life=(0.5, 0.9))


async def vanish_when_touched(pickup: Entity, sound: str, particles: Particles) -> None:
    await pickup.body.touches(Hero)
    pickup.world.play_sound(sound)
    pickup.world.scene.burst(particles, pickup.x, pickup.y)
    pickup.end()


async def count_as_coin(coin: Coin) -> None:
    counts = tally(coin.world)
    counts.all_coins += 1
    await vanish_when_touched(coin, "sounds/coin.wav", GLINTS)
    counts.coins.value += 1


async def count_as_emblem(emblem: Emblem) -> None:
    counts = tally(emblem.world)
    counts.all_emblems += 1
    await vanish_when_touched(emblem, "sounds/emblem.wav", SPARKLES)
    counts.emblems.value += 1
    emblem.world.freeze(0.1)


async def bob(emblem: Emblem) -> None:
    while True:
        for y in -emblem.bob_px, emblem.bob_px:
            await tween(emblem.sprite, emblem.bob_seconds, ease.smooth, y=y)


class Coin(Entity):
    body = Sensor(24, 24)
    sprite = Sprite("things/coin_*.svg", fps=8, layer=-0.5)
    origin = (0.5, 0.5)
    behaviours = (count_as_coin,)


class Emblem(Entity):
    body = Sensor(32, 32)
    sprite = Sprite("things/emblem.svg", layer=-0.5)
    origin = (0.5, 0.5)
    behaviours = (count_as_emblem, bob)

    bob_px = 3
    bob_seconds = 0.8
