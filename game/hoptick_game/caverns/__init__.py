"""The caverns: an adventure in connected rooms, drawn in LDtk."""

from hoptick import Entity, Level, Tile, World
from hoptick.world import Legend, TalkStyle
from hoptick_game.caverns import foes, looks, things
from hoptick_game.caverns.hero import CRACKED
from hoptick_game.caverns.looks import AMBER, NIGHT, PALE

OTHERS = things.Crystal, things.Crate, things.Gate, foes.Beetle, foes.Bat, foes.Puffcap, foes.Moth
KINDS: list[type[Entity]] = [*things.Thing.__subclasses__(), *OTHERS]
LEGEND: Legend = {
    "gem": things.Treasure,
    "cracked": CRACKED,
    "thorns": Tile(zone="thorns", outline=((0.2, 0.6), (0.8, 0.6), (0.8, 1), (0.2, 1))),
    **{kind.__name__: kind for kind in KINDS},
}
TALK = TalkStyle(background=NIGHT, border=AMBER, color=PALE, accent=AMBER, sound="caverns/blip.wav")


def setup(world: World) -> None:
    camera = world.camera
    camera.view, camera.zoom, camera.slide = looks.VIEW, looks.ZOOM, 0.4
    camera.dead_zone, camera.look_ahead, camera.smoothing = (16, 32), 28, 0.14
    world.input.exclusive = ("up",)  # Up talks and opens doors, so it does not jump
    world.respawn_delay, world.talk_style = 1.2, TALK
    for script in looks.dress_rooms, looks.show_hearts, looks.show_map:
        world.start(script)


CAVERNS = Level(
    "caverns/caverns.ldtk",
    rooms=True,
    hero="lamplighter",
    setup=setup,
    legend=LEGEND,
    title="The caverns",
    demo="demos/caverns.json",
)
