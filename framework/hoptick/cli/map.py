"""`hoptick map`: describes a level, and draws the whole of it as one picture."""

from dataclasses import replace
from pathlib import Path

import click

from hoptick.cli.group import current_game, game_option, hoptick
from hoptick.cli.outputs import PNG, refuse_to_overwrite
from hoptick.errors import GameError
from hoptick.levels import Map, ValueLayer, describe, level_names, read_map
from hoptick.world import Game, Level, Tile
from hoptick.world.game import is_file
from hoptick.world.loading.classify import ClassifiedMap
from hoptick.world.loading.layers import pictures


@hoptick.command("map")
@click.argument("file")
@click.option("--level", "part", metavar="NAME", help="Which level of an LDtk project.")
@click.option("--png", type=PNG, metavar="OUT", help="Draw the whole level here.")
@click.option(
    "--tiles-only", is_flag=True, help="Draw only tile and image layers, on transparency."
)
@game_option
def show_map(file: str, part: str | None, png: Path | None, tiles_only: bool) -> None:
    """Say what a level file holds, and draw it whole. FILE may be a level's name."""
    if is_file(file):  # A file needs no game, so this works even if the game's code is broken.
        level, data = Level(), read_map(file, part)
    else:
        name, level = current_game().level(file)
        found = current_game().read(name, replace(level, part=part or level.part))
        if found is None:
            raise GameError(f"the level {name!r} is built in code; `simulate --png` can draw it")
        data = found
    lines = [describe(data)]
    if data.format == "LDtk" and data.source and len(names := level_names(data.source)) > 1:
        lines.append(f"levels in this file, for --level: {', '.join(names)}")
    if png is not None:
        from hoptick.backend.map_picture import render_map
        from hoptick.backend.render import save_png

        refuse_to_overwrite(data, png)
        drawn = _with_tile_art(data, current_game(), level) if data.format == "text" else data
        save_png(render_map(drawn, tiles_only), png)
    click.echo("\n".join(lines))


def _with_tile_art(data: Map, game: Game, level: Level) -> Map:
    """Give a text level the pictures of the game's tiles. Its other marks stay as letters."""
    (marks,) = data.layers
    assert isinstance(marks, ValueLayer)
    legend, palette = game.legend_of(level), marks.grid.palette
    tiles = {mark: tile for mark, tile in legend.items() if isinstance(tile, Tile) and tile.picture}
    classified = ClassifiedMap(data, dict.fromkeys(palette.values()) | tiles)
    other_marks = {code: mark for code, mark in palette.items() if mark not in tiles}
    letters = marks.grid.meaning(other_marks)
    layers = [layer for _, layer in pictures(classified, game.library)]
    return replace(data, layers=(*layers, replace(marks, name="letters", grid=letters)))
