"""Holds: `with` blocks for which most of a level stands still.

A hold takes whole ticks away from what it holds. It begins after the tick on which its block opens,
and ends after the tick on which that closes, so nothing is ever stopped between two phases.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from hoptick.errors import MistakeError
from hoptick.scene import Sprite
from hoptick.scheduler import running
from hoptick.waits import State
from hoptick.world.core.entity import Entity

if TYPE_CHECKING:
    from hoptick.world.core.world import World


class _Hold:
    """One open block, and the behaviours, entities and sprites that go on during it."""

    def __init__(self, holder: object, exempt: tuple[Entity, ...]) -> None:
        self.speaker = getattr(holder, "owner", None)
        # They are kept by identity, since an entity that is a dataclass cannot be hashed.
        self.going = {id(each): each for each in (holder, *exempt)}

    def lets_go(self, thing: object) -> bool:
        """Return whether a thing goes on, by its own right or that of an entity that it is of."""
        while thing is not None:
            if id(thing) in self.going:
                return True
            thing = thing._parent if isinstance(thing, Entity) else getattr(thing, "owner", None)
        return False


class Holds:
    """The open holds of a world, of which the newest decides what goes on."""

    def __init__(self, world: World) -> None:
        self.held = State("the level to be held")
        self._world = world
        self._open: list[_Hold] = []
        self._ruling: _Hold | None = None

    @contextlib.contextmanager
    def hold(self, exempt: tuple[Entity, ...]) -> Iterator[None]:
        scheduler, fiber = self._world._scheduler, running()
        if fiber is None or fiber.scheduler is not scheduler:
            raise MistakeError(
                "only a level's own behaviours can hold it: from the game's flow or a test, set "
                "`world.paused`"
            )
        for each in exempt:
            if not isinstance(each, Entity):
                raise MistakeError(f"`hold` takes the entities that go on, not {each!r}")
        self._open.append(hold := _Hold(fiber.label, exempt))
        scheduler.holds = self
        try:
            self.held.set(True)
            yield
        finally:
            self._open.remove(hold)
            self.held.set(bool(self._open))

    def admit(self, thing: object) -> None:
        """Let a thing go on in each hold in which the running behaviour does."""
        if (fiber := running()) is not None:
            for hold in self._open:
                if hold.lets_go(fiber.label):
                    hold.going[id(thing)] = thing

    def begin_tick(self) -> None:
        """Take this tick away from all that the newest hold does not let go on."""
        world, scheduler = self._world, self._world._scheduler
        hold = self._open[-1] if self._open else None
        if self._ruling not in (None, hold):
            for controls in world._controls.values():
                controls._forget_presses()
        self._ruling = hold
        if hold is None:
            scheduler.holds = None
            world.space._hold(())
            scheduler.stepper.hold(())
            return
        world.space._hold([body for body in world.space._bodies if not hold.lets_go(body)])
        for visual in world.scene.visuals:
            is_speakers = visual.owner is not None and visual.owner is hold.speaker
            if isinstance(visual, Sprite) and not (is_speakers or hold.lets_go(visual)):
                visual._since += 1
        scheduler.stepper.hold([each for each in scheduler.fibers if not hold.lets_go(each.label)])
