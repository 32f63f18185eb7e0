"""The options for playing a map that was made for some other game."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DropIn:
    """Marks a level as a map made for another game, so that what it leaves unsaid is guessed.

    Each field lists the names of layers, IntGrid values or classes, and overrules the guesses:

        Level(Path("cave.tmx"), drop_in=DropIn(solid=("Rocks",), deadly=("Thorns",)))

    Loading the level raises `GameError` if the map has nothing of one of these names.
    """

    solid: tuple[str, ...] = ()
    """The names to take as solid ground. If any are given, nothing else is guessed to be solid."""
    one_way: tuple[str, ...] = ()
    """The names to take as one-way platforms."""
    ladder: tuple[str, ...] = ()
    """The names to take as ladders."""
    deadly: tuple[str, ...] = ()
    """The names to take as zones that kill a hero."""
