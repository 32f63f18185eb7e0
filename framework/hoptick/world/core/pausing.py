"""The switch that pauses a world, which the world's own behaviours cannot use."""

from hoptick.errors import MistakeError
from hoptick.scheduler import Scheduler, running
from hoptick.waits import Property

SELF_PAUSE = (
    "a level cannot pause itself: a paused world has no ticks, so none of its behaviours could "
    "ever resume it. Use `with world.hold():` to keep the rest of the level still, or "
    "`world.freeze(seconds)` for a hit pause, or pause it from the game's flow"
)


class PauseSwitch(Property[bool]):
    """The type of `world.paused`. A behaviour that it would stop for good cannot turn it on."""

    __slots__ = ("_scheduler",)

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(False, "paused")
        self._scheduler = scheduler

    @property
    def value(self) -> bool:
        return super().value

    @value.setter
    def value(self, value: bool) -> None:
        fiber = running()
        if value and not self and fiber is not None and fiber.scheduler is self._scheduler:
            raise MistakeError(SELF_PAUSE)
        vars(Property)["value"].fset(self, value)
