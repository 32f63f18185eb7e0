"""Runs a game in a browser, on Pyodide. `hoptick bundle --web` packs it, and nothing else uses it.

This is a back end like the two in `hoptick.backend`. All that decides anything is Python, and the
scripts in `page/` only carry out calls on canvases and speakers, and pass on raw events.
"""

import sys

if sys.platform == "emscripten":
    from hoptick.web import trio_guest  # noqa: F401 (It has to be the first to import Trio.)
