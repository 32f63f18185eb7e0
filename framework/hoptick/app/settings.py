"""The format of settings.json, which holds the settings that every game has."""

from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from hoptick.app.ui.keymap import Changes

Volume = Annotated[float, msgspec.Meta(ge=0, le=1)]


@dataclass
class Settings:
    """The player's settings, as they are saved."""

    music_volume: Volume = 0.5
    """The volume of music, from 0 to 1."""
    sound_volume: Volume = 0.8
    """The volume of sound effects, from 0 to 1."""
    full_screen: bool = False
    """Whether the game starts in full screen."""
    keys: Changes = field(default_factory=dict)
    """The keys and buttons that the player has rebound, by player number and then by action."""
