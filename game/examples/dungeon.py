"""A dungeon seen from above. The arrow keys walk and Space swings the sword. Slay every imp."""

from importlib.resources import files
from pathlib import Path

import hoptick as ht
from hoptick.app import key_hint
from hoptick.moves import Chase, EightWay, motion

MAP = """
    ####################
    #.....#......#...i.#
    #.T...#.i....#.....#
    #.....#...T......T.#
    #..P.....i...#..i..#
    #.....#......###.###
    ###.#####.####.....#
    #.......#......T.i.#
    #.i..T......i#.....#
    #.......#....#..i..#
    ####################
"""
EMBERS = ht.Particles(count=18, colors=("tomato", "gold"), speed=(40, 160), shrink=True)


async def swing(hero: ht.Entity) -> None:
    while True:
        await hero.controls["sword"].press(buffer=0.15)
        heading = motion(hero).heading
        aim = ht.angles.angle_of(*heading)
        sword = hero.show(ht.Sprite("top_down/sword.svg", angle=aim - 70, origin=(0, 0.5), x=9))
        hero.world.play_sound("sounds/dash.wav")
        with hero.hit_box(40, 52, x=22, category="sword", facing=heading):
            await ht.tween(sword, 0.15, angle=aim + 70)
        hero.hide(sword)


async def get_hurt(hero: "Hero") -> None:
    while hero.hearts > 0:
        await hero.body.touching(Imp)
        hero.hearts -= 1
        hero.world.play_sound("sounds/die.wav")
        hero.world.camera.shake(4, 0.2)
        with hero.invulnerable():
            await ht.seconds(1 if hero.hearts else 0.2)
    hero.end()


async def show_hearts(hero: "Hero") -> None:
    hearts = ht.Text(lambda: "♥" * hero.hearts.value, 22, "tomato", x=12, y=16, fixed=True)
    hearts.origin = 0, 0.5
    with hero.world.showing(hearts):
        await hero.ended


async def animate(hero: ht.Entity) -> None:
    while True:
        await ht.paint()
        pose = "walk_*" if hero.body.vx or hero.body.vy else "stand"
        hero.sprite.play(f"heroes/foundation/{pose}.svg")
        hero.sprite.flip_x = motion(hero).facing.value < 0


class Hero(ht.Entity):
    body = ht.Body(18, 14)  # It is only the feet, so that the head can overlap what is behind.
    sprite = ht.Sprite("heroes/foundation/stand.svg", fps=12, origin=(0.5, 1))
    lamp = ht.Light(170, "#939b6f")
    hearts = ht.Property(3)
    behaviours = (EightWay(140), swing, get_hurt, show_hearts, animate)


async def be_slain(imp: ht.Entity) -> None:
    await imp.body.touching("sword")
    imp.world.play_sound("sounds/stomp.wav")
    imp.world.scene.burst(EMBERS, imp.x, imp.y)
    imp.end()


class Imp(ht.Entity):
    body = ht.Body(20, 14, solid=True, ignores=Hero)
    sprite = ht.Sprite(["enemies/chaser_1.svg", "enemies/chaser_2.svg"], fps=6, origin=(0.5, 1))
    behaviours = (Chase(60, near=110, far=300, kind=Hero), be_slain)


class Brazier(ht.Entity):
    body = ht.Body(20, 12, solid=True)
    sprite = ht.Sprite("top_down/brazier.svg", origin=(0.5, 1))
    glow = ht.Light(150, "#906838", y=-20)


async def quest(world: ht.World) -> None:
    world.camera.view, world.scene.ambient = (640, 352), "#6c6490"
    world.show(ht.Sprite("top_down/flagstones.svg", repeat=True, layer=-2))
    hint = key_hint(world, "Slay every imp. {sword} swings the sword.")
    world.show(ht.Text(hint, 13, "#d9d2f2", x=320, y=338, fixed=True))
    await ht.condition(lambda: not world.find_all(Imp))
    world.finished = True


game = ht.Game(
    ht.Level(MAP, setup=quest),
    Hero,
    {"#": ht.Tile(ht.EdgeSheet("top_down/wall.svg")), "i": Imp, "T": Brazier},
    title="Dungeon",
    top_down=True,
    keys={"sword": ("space", "x", "pad a")},
    assets=Path(str(files("hoptick_assets"))),
)
if __name__ == "__main__":
    ht.play(game)
