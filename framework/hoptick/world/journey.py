"""`Journey`: what a game remembers about where its hero has been."""

from dataclasses import dataclass, field


@dataclass(kw_only=True)
class Journey:
    """The rooms that the hero has seen, the things that are gone for good, and its checkpoint.

    Every world has one, as `world.journey`. To keep it from level to level and in saves, let the
    class that the hero carries inherit from it:

        @dataclass
        class Bag(Journey):
            hearts: int = 3

    A room or a thing that the map no longer has is ignored, so old saves stay usable.
    """

    gone: list[str] = field(default_factory=list)
    """The keys of the entities and tiles that the map will not make again."""
    visited: list[str] = field(default_factory=list)
    """The names of the rooms that the hero has entered, in the order of its first visits."""
    checkpoint: tuple[str, float, float] | None = None
    """Where the hero starts: a room's name, and its feet in px from that room's top-left corner.

    In a level without rooms the name is "", and the feet are measured from (0, 0).
    """
    checkpoint_level: str = ""
    """The name of the level that `checkpoint` is in. With "", it applies to any level."""
