"""Opens a window with the tools in it."""

import sys
from pathlib import Path

from hoptick.app import App, loop
from hoptick.errors import GameError
from hoptick.replay import write_recording


async def show(app: App, *, watch: bool = False, record: Path | None = None) -> None:
    """Run an app that has begun. Players of a bundled game get no tools."""
    bench = None
    try:
        if getattr(sys, "frozen", False):
            if watch:
                raise GameError("a bundled game has no files to watch")
            await loop.show(app)
        else:
            from hoptick.devtools.loop import ToolLoop
            from hoptick.devtools.workbench import Workbench

            bench = tools = Workbench(app, watch=watch)
            await loop.show(app, lambda _, window, audio: ToolLoop(tools, window, audio))
    finally:
        if bench is not None:
            bench.close()
            app = bench.app
        if record is not None and app.last_played is not None:
            write_recording(app.last_played.recording, record)
