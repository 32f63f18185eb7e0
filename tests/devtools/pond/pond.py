"""A second small game, for the tools to work on. Tests copy this folder and edit the copy."""

from frog import Fly, Frog

from hoptick import App, Game, Level, Text, tick

finishes = []
"""Stands for a save file."""


async def flow(app: App) -> None:
    """Unlike the stock flow, it counts on screen and goes on to the next level by itself."""
    names = list(app.game.named_levels)
    for name in names[names.index(app.level or names[0]) :]:
        with app.play(name) as world:
            counter = Text(lambda: f"flies: {world.hero.flies}", color="black", x=60, y=24)
            counter.fixed = True
            app.ui.show(counter)
            await world.finished
            finishes.append((name, world.tick))
            app.ui.hide(counter)
            await tick()


game = Game(
    {"shore": Level("shore.txt"), "lily": "\nP..f\n####"},
    {"frog": Frog},
    {"f": Fly},
    title="pond",
    flow=flow,
)
