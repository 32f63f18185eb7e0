"""Opens a window with the tools in it."""

import sys
from pathlib import Path

from hoptick.app import App, loop
from hoptick.devtools.crashes import slug
from hoptick.errors import GameError
from hoptick.files import unused
from hoptick.rendering import RendererName
from hoptick.replay import write_recording


async def show(
    app: App,
    *,
    watch: bool = False,
    record: Path | None = None,
    renderer: RendererName | None = None,
) -> None:
    """Run an app that has begun. Players of a bundled game get no tools."""
    bench = None
    try:
        if getattr(sys, "frozen", False):
            if watch:
                raise GameError("a bundled game has no files to watch")
            await loop.show(app, renderer=renderer)
        else:
            from hoptick.devtools.loop import ToolLoop
            from hoptick.devtools.workbench import Workbench

            bench = tools = Workbench(app, watch=watch)
            await loop.show(app, lambda _, window, audio: ToolLoop(tools, window, audio), renderer)
    finally:
        if bench is not None:
            bench.close()
            app = bench.app
        if record is not None:
            _record(app, record)


def _record(app: App, path: Path) -> None:
    """Write the last run to `path`, and beside it each earlier one that was finished."""
    runs = [*app.finishes, *([app.last_played.recording] if app.last_played else [])]
    if (last := next((each for each in reversed(runs) if each.ticks), None)) is None:
        if sys.exception() is None:
            print(f"hoptick: no level was played, so {path} was not written", file=sys.stderr)
        return
    write_recording(last, path)
    for recording in app.finishes:
        if recording is not last:
            beside = unused(path.with_stem(f"{path.stem}-{slug(recording.level)}"))
            write_recording(recording, beside)
            print(f"hoptick: your finish of {recording.level} is in {beside}", file=sys.stderr)
