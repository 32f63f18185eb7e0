"""What is remembered from one sitting to the next."""

from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from hoptick import App
from hoptick.storage import Saved

Seconds = Annotated[float, msgspec.Meta(ge=0, le=1e9)]


@dataclass
class Progress:
    level: str | None = None
    """Where to continue."""
    best_seconds: dict[str, Seconds] = field(default_factory=dict)
    """Has an entry for each level that is done."""


def saved_progress(app: App) -> Saved[Progress]:
    return app.storage.open("progress", Progress)


def counts(app: App) -> bool:
    """Whether the level on screen is played as it ships: not a file, nor with another hero."""
    return app.run is not None and app.run.is_named and app.hero is None
