"""2D games in which each behaviour of an entity is a coroutine.

Stock behaviours are in `hoptick.moves`, menus in `hoptick.app`, and the test kit in
`hoptick.testing`. Each name is imported at its first use, and none loads pygame.
"""

from typing import TYPE_CHECKING

from hoptick import lazy

if TYPE_CHECKING:
    from hoptick.app import App
    from hoptick.errors import BehaviourError, GameError
    from hoptick.launch import play
    from hoptick.physics import Body, Platform, Sensor, Surface
    from hoptick.scene import (
        Bitmap,
        Canvas,
        Circle,
        Group,
        Light,
        Line,
        Panel,
        Particles,
        Polygon,
        Rectangle,
        Sheet,
        Sprite,
        Text,
        View,
    )
    from hoptick.scheduler import open_stage
    from hoptick.waits import (
        Condition,
        Duration,
        Property,
        Signal,
        Wait,
        after_physics,
        all_of,
        before_physics,
        condition,
        during,
        ease,
        override,
        paint,
        race,
        seconds,
        tick,
        ticks,
        tween,
        until,
        whenever,
    )
    from hoptick.world import (
        Behaviours,
        Bullets,
        EdgeSheet,
        Entity,
        Game,
        Journey,
        Level,
        Player,
        Tile,
        World,
        choose,
        say,
    )
else:
    __getattr__, __dir__ = lazy.exports(
        __name__,
        ".errors",
        ".scheduler",
        ".waits",
        ".physics",
        ".scene",
        ".world",
        ".app",
        ".launch",
    )

__all__ = [
    "App",
    "BehaviourError",
    "Behaviours",
    "Bitmap",
    "Body",
    "Bullets",
    "Canvas",
    "Circle",
    "Condition",
    "Duration",
    "EdgeSheet",
    "Entity",
    "Game",
    "GameError",
    "Group",
    "Journey",
    "Level",
    "Light",
    "Line",
    "Panel",
    "Particles",
    "Platform",
    "Player",
    "Polygon",
    "Property",
    "Rectangle",
    "Sensor",
    "Sheet",
    "Signal",
    "Sprite",
    "Surface",
    "Text",
    "Tile",
    "View",
    "Wait",
    "World",
    "after_physics",
    "all_of",
    "before_physics",
    "choose",
    "condition",
    "during",
    "ease",
    "open_stage",
    "override",
    "paint",
    "play",
    "race",
    "say",
    "seconds",
    "tick",
    "ticks",
    "tween",
    "until",
    "whenever",
]
