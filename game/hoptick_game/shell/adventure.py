"""The adventure's save. It is written at each shrine, and the next sitting starts from there."""

import contextlib
from collections.abc import Iterator

from hoptick import App, World
from hoptick.storage import Saved
from hoptick_game.caverns.hero import Bag
from hoptick_game.shell.progress import counts_for_progress, saved_progress

ADVENTURE = "caverns"


def saved_bag(app: App) -> Saved[Bag]:
    return app.storage.open(ADVENTURE, Bag)


def forget_adventure(app: App) -> None:
    saved_bag(app).save(Bag())
    with saved_progress(app).edit() as progress:
        progress.adventure_seconds = 0


@contextlib.contextmanager
def play_adventure(app: App) -> Iterator[World]:
    """Play it from the last save, and add the time spent to that of earlier sittings."""
    with app.play(ADVENTURE, carry=saved_bag(app)) as world:
        try:
            yield world
        finally:
            if counts_for_progress(app) and not world.finished:
                with saved_progress(app).edit() as progress:
                    progress.adventure_seconds += world.time
