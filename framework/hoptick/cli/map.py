"""`hoptick map`: describes a level, and draws the whole of it as one picture."""

from dataclasses import replace
from pathlib import Path

import click

from hoptick.cli.group import current_game, game_option, hoptick
from hoptick.cli.outputs import PNG, refuse_to_overwrite
from hoptick.errors import GameError
from hoptick.levels import describe, level_names, read_map
from hoptick.world import Level, is_level_file, with_tile_art


@hoptick.command("map")
@click.argument("file")
@click.option(
    "--level", "part", metavar="NAME", help="Which level of an LDtk project or a Tiled world."
)
@click.option("--png", type=PNG, metavar="OUT", help="Draw the whole level here.")
@click.option(
    "--tiles-only", is_flag=True, help="Draw only tile and image layers, on transparency."
)
@game_option
def show_map(file: str, part: str | None, png: Path | None, tiles_only: bool) -> None:
    """Say what a level file holds, and draw it whole. FILE may be a level's name."""
    if is_level_file(
        file
    ):  # A file needs no game, so this works even if the game's code is broken.
        level, data = Level(), read_map(file, part)
    else:
        name, level = current_game().level(file)
        found = current_game().read(name, replace(level, part=part or level.part))
        if found is None:
            raise GameError(f"the level {name!r} is built in code; `simulate --png` can draw it")
        data = found
    lines = [describe(data)]
    worlds = [each for each in data.files if each.suffix.lower() == ".world"]
    project = data.source if data.format == "LDtk" else next(iter(worlds), None)
    if project and len(names := level_names(project)) > 1:
        lines.append(f"levels in this file, for --level: {', '.join(names)}")
    if png is not None:
        from hoptick.backend.map_picture import render_map
        from hoptick.backend.render import save_png

        refuse_to_overwrite(data, png)
        if data.format == "text":
            game = current_game()
            data = with_tile_art(data, game.legend_of(level), game.library)
        save_png(render_map(data, tiles_only), png)
    click.echo("\n".join(lines))
