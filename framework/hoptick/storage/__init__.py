"""Saves and settings: typed, versioned, and never lost to a crash or a damaged file."""

from hoptick.storage.folders import user_folder
from hoptick.storage.saved import Saved, Storage

__all__ = ["Saved", "Storage", "user_folder"]
