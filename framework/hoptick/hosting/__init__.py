"""Runs a game inside another program, and asyncio code inside a game."""

from hoptick.hosting.aio import on_asyncio, play_in_asyncio, run_in_asyncio
from hoptick.hosting.embedded import Embedded

__all__ = ["Embedded", "on_asyncio", "play_in_asyncio", "run_in_asyncio"]
