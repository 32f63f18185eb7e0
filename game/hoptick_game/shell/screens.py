"""The menus. Each gives the name of a level to go to, or one of the words below."""

from hoptick import App, Level, Sprite, World
from hoptick.app import Fact, Item, clock, level_after, menu, options
from hoptick_game.caverns.looks import art
from hoptick_game.shell.adventure import ADVENTURE
from hoptick_game.shell.looks import CLOCK, COIN, EMBLEM, LEVEL_GRID, SKULL, TICK
from hoptick_game.shell.progress import saved_progress
from hoptick_game.things.tally import tally

RESUME, RESTART, TITLE, QUIT = "Resume", "Restart", "Title screen", "Quit"
START_OVER = "Start over"
PORTRAIT_PX = 27

ACTIONS = {
    "left": "Left",
    "right": "Right",
    "jump": "Jump",
    "up": "Climb or talk",
    "down": "Drop",
    "sprint": "Sprint or dash",
    "attack": "Sword",
    "map": "Map",
    "next": "Next lab room",
    "previous": "Previous lab room",
    "pause": "Pause",
}


async def choose_level(app: App, start: str) -> str | None:
    best, levels = saved_progress(app).value.best_seconds, app.game.named_levels
    items = [
        Item(
            level.title or name,
            key=name,
            detail=clock(best[name]) if name in best else name,
            icon=TICK if name in best else None,
            ornament=portrait(app, level),
            hint=f"{name} · {len(best.keys() & levels)} of {len(levels)} levels done",
        )
        for name, level in levels.items()
    ]
    return await menu(app, "Levels", items, start=start, columns=4, style=LEVEL_GRID)


def portrait(app: App, level: Level) -> Sprite:
    """The level's hero, standing small and still."""
    hero = app.game.named_heroes[level.hero or "meadow"]()
    scale = PORTRAIT_PX / hero.body.height
    return Sprite(hero.sprite.picture, fps=0, scale_x=scale, scale_y=scale, origin=(0.5, 1))


async def pause_menu(app: App, world: World) -> str:
    levels = Item("Levels", action=lambda: choose_level(app, world.name))
    settings = Item("Options", action=lambda: options(app, ACTIONS))
    items: list[Item | str] = [RESUME, RESTART, levels, settings, TITLE, QUIT]

    async def start_over() -> str | None:
        answer = await menu(app, "Erase the save?", ["Keep it", "Erase it"])
        return START_OVER if answer == "Erase it" else None

    if world.name == ADVENTURE:
        items[1:2] = Item("Back to the last save", key=RESTART), Item(START_OVER, action=start_over)
    return await menu(app, "Paused", items) or RESUME


async def game_over(app: App, world: World) -> str:
    deaths = Fact("Deaths", detail=str(world.deaths.value), icon=SKULL)
    levels = Item("Levels", action=lambda: choose_level(app, world.name))
    items: list[Item | str] = [deaths, Item("Try again", key=RESTART), levels, TITLE]
    return await menu(app, "Game over", items, closable=False) or TITLE


async def results(app: App, world: World, time: float, deaths: int, to_beat: float | None) -> str:
    """`time` and `deaths` are those at the goal. `to_beat` is the best time before, if any."""
    found, following = tally(world), level_after(app)
    items: list[Item | str] = [Fact("Time", detail=clock(time), icon=CLOCK)]
    if to_beat is not None:
        label = "New best! It was" if time < to_beat else "Best"
        items.append(Fact(label, detail=clock(to_beat), icon=TICK))
    if found.all_coins:
        items.append(Fact("Coins", detail=f"{found.coins} of {found.all_coins}", icon=COIN))
    if found.all_emblems:
        items.append(Fact("Emblems", detail=f"{found.emblems} of {found.all_emblems}", icon=EMBLEM))
    if gems := world.carry.items.count("gem"):
        items.append(Fact("Gems", detail=str(gems), icon=art("gem")))
    items.append(Fact("Deaths", detail=str(deaths), icon=SKULL))
    if following is not None:
        items.append(Item("Next level", key=following))
    else:
        items.append(Item("Levels", action=lambda: choose_level(app, world.name)))
    items += [Item("Play again", key=RESTART), TITLE]
    all_done = saved_progress(app).value.best_seconds.keys() >= app.game.named_levels.keys()
    heading = "Every level done!" if all_done and following is None else "Level done!"
    return await menu(app, heading, items, closable=False) or TITLE
