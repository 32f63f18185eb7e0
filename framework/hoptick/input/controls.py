"""One player's actions, as a behaviour sees them."""

from collections.abc import Container, Iterable, Mapping
from operator import attrgetter
from typing import cast

from hoptick.errors import unknown
from hoptick.scheduler import Phase, Scheduler, Waker, notify
from hoptick.waits import Condition, Duration, NextEvent, State, Steps, Wait, to_ticks
from hoptick.waits.base import parked
from hoptick.waits.conditions import checked


class Button(State):
    """One action. As a condition it holds while the action is held, like `down`."""

    __slots__ = ("_action", "_pressed_on", "_scheduler", "_spent_on", "strength", "up")

    def __init__(self, action: str, scheduler: Scheduler) -> None:
        super().__init__(f"{action}: down", False, scheduler)
        self.up = State(f"{action}: up", True, scheduler)
        self.strength = 0.0
        """From 0 to 1. Only a stick or a trigger gives values in between."""
        self._action, self._scheduler = action, scheduler
        self._pressed_on = self._spent_on = -1

    @property
    def down(self) -> State:
        return self

    @property
    def pressed(self) -> bool:
        """Whether it was pressed on this tick. A key held into a level is not pressed again."""
        return self._pressed_on == self._scheduler.tick

    @property
    def released(self) -> bool:
        """Whether it came up on this tick."""
        return self._fell_at == 2 * self._scheduler.tick

    def press(self, *, buffer: Duration = 0, when: Condition | None = None) -> Wait[None]:
        """The next press made while `when` holds.

        With a `buffer`, a press stays good for that long, its own tick included, and is taken
        at the start of the first tick on which `when` holds. It is then spent for every
        buffered wait, so several kinds of jump can share one button.
        """
        scheduler = self._scheduler
        lasts = to_ticks(buffer, scheduler.rate)

        def fresh() -> bool:
            age = scheduler.tick - self._pressed_on
            return age < lasts and self._pressed_on != self._spent_on

        def buffered(waker: Waker) -> Steps[None]:
            while not (scheduler.phase is Phase.TICK and fresh() and (when is None or when)):
                source = scheduler.phases[Phase.TICK] if fresh() else self.watched()
                yield from parked((source,), waker, lambda: True)
            self.spend()

        def plain(waker: Waker) -> Steps[None]:
            last = self._pressed_on
            return parked(
                (self.watched(),),
                waker,
                lambda: self.pressed and self._pressed_on != last and (when is None or when),
            )

        name = f"{self._action}: press"
        return NextEvent(
            name if when is None else f"{name} while {checked(when, '`when=`').describe()}",
            buffered if lasts else plain,
        )

    def release(self) -> Wait[None]:
        """The next release. To go on at once if it is up already, await `up`."""
        return NextEvent(f"{self._action}: release", self._until_release)

    def _until_release(self, waker: Waker) -> Steps[None]:
        last = self._fell_at
        return parked((self.watched(),), waker, lambda: self._fell_at != last)

    def spend(self) -> None:
        """Use up a press that waits in the buffer."""
        self._spent_on = self._pressed_on

    def _feed(self, strength: float, carried: bool = False) -> bool:
        """Take this tick's strength, and say whether it went down or up. Wakes nobody.

        A button that is `carried` goes down without being pressed.
        """
        self.strength, down = strength, strength > 0
        if down == self.value:
            return False
        if down and not carried:
            self._pressed_on = self._scheduler.tick
        self._set_silently(down)
        self.up._set_silently(not down)
        return True


class Controls:
    """`controls["jump"]` is a `Button`. `x` and `y` are the steering, from -1 to 1."""

    __slots__ = ("_buttons", "_x", "_y", "joined")

    def __init__(self, actions: Iterable[str], scheduler: Scheduler) -> None:
        self._buttons = {action: Button(action, scheduler) for action in actions}
        self.joined = State("the player to join")
        """Holds from this player's first press on."""
        self._x = self._y = 0.0

    x = cast(float, property(attrgetter("_x")))
    y = cast(float, property(attrgetter("_y")))

    def _advice_about(self, name: str) -> str | None:
        if name in self._buttons:
            return f"an action is looked up in brackets: `controls[{name!r}]`"
        return None

    def __getitem__(self, action: str) -> Button:
        try:
            return self._buttons[action]
        except KeyError:
            raise unknown("action", action, self._buttons) from None

    def axis(self, negative: str, positive: str) -> float:
        """How far `positive` outweighs `negative`. Both at once give 0."""
        return self[positive].strength - self[negative].strength

    def _feed(self, strengths: Mapping[str, float], carried: Container[str] = ()) -> list[Button]:
        """Take this tick's held actions, and give the buttons that changed. Wakes nobody."""
        changed = [
            button
            for action, button in self._buttons.items()
            if button._feed(strengths.get(action, 0.0), action in carried)
        ]
        self._x, self._y = self.axis("left", "right"), self.axis("up", "down")
        return changed

    def _announce(self, changed: Iterable[Button]) -> None:
        """Wake those who wait for these buttons."""
        for button in changed:
            notify(button._watchers)
            notify(button.up._watchers)
            self.joined.set(True)
