"""Saves and settings: typed, versioned, and never lost to a crash or a damaged file."""

from hoptick.storage.naming import game_folder, user_folder
from hoptick.storage.saved import Saved, Storage

__all__ = ["Saved", "Storage", "game_folder", "user_folder"]
