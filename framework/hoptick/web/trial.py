"""The trial run of a new bundle, in Pyodide under Node. Missing files and modules show here."""

import contextlib

from hoptick.crashes import explain
from hoptick.replay import Playthrough
from hoptick.web.manifest import TOP, Manifest
from hoptick.web.session import catch_freezes
from hoptick.web.trio_guest import GuestRun


def first_fault() -> str | None:
    """Load each level and run it for a tick. Return what went wrong first, if anything did."""
    what = "the game"
    catch_freezes()
    try:
        manifest = Manifest.read()
        game, stage = manifest.open_game(), GuestRun().stage
        for name in game.named_levels:
            what = f"the level {name!r}"
            run = Playthrough(stage, game, name)
            with contextlib.closing(run.world):
                run.step()
    except Exception as error:
        cause = explain(error)[0].replace(f"{TOP}/", "")
        return f"{what} does not run in a browser: {cause}"
    return None
