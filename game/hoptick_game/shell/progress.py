"""The player's saved progress."""

from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from hoptick import App
from hoptick.storage import Saved

Seconds = Annotated[float, msgspec.Meta(ge=0, le=1e9)]


@dataclass
class Progress:
    level: str | None = None
    """The level at which to continue."""
    best_seconds: dict[str, Seconds] = field(default_factory=dict)
    """The best time of each level that has been finished."""
    adventure_seconds: Seconds = 0
    """The time spent on the adventure under way, over all earlier sittings."""


def saved_progress(app: App) -> Saved[Progress]:
    return app.storage.open("progress", Progress)


def counts_for_progress(app: App) -> bool:
    """Whether the level on screen is one of the game's own, played with its own hero."""
    return app.run is not None and app.run.is_named and app.hero is None
