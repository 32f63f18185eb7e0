"""`Controls` and `Button`: one player's actions, as behaviours read and await them."""

from collections.abc import Container, Iterable, Mapping
from operator import attrgetter
from typing import cast

from hoptick.errors import GameError, near_miss, unknown
from hoptick.input.names import CONTROLS
from hoptick.scheduler import Phase, Scheduler, Waker, notify
from hoptick.waits import Condition, Duration, NextEvent, State, Steps, Wait, to_ticks
from hoptick.waits.base import parked
from hoptick.waits.conditions import require_condition

_LONG_AGO = 2**40  # in half ticks


class Button(State):
    """One action of one player, such as `controls["jump"]`.

        await jump.press(buffer=0.1, when=body.grounded)
        with during(jump.down):
            await seconds(0.3)

    The button is itself a condition, which holds while the action is held.
    """

    __slots__ = ("_action", "_pressed_on", "_scheduler", "_spent_on", "strength", "up")

    def __init__(self, action: str, scheduler: Scheduler) -> None:
        super().__init__(f"{action}: down", False, scheduler)
        self.up = State(f"{action}: up", True, scheduler)
        """A condition that holds while the action is not held."""
        self.strength = 0.0
        """How hard it is held, from 0 to 1. Only a stick or a trigger gives values in between."""
        self._action, self._scheduler = action, scheduler
        self._pressed_on = self._spent_on = -1

    @property
    def down(self) -> State:
        """A condition that holds while the action is held. It is the button itself."""
        return self

    @property
    def pressed(self) -> bool:
        """Whether it was pressed on this tick. A key already down when a level begins was not."""
        return self._pressed_on == self._scheduler.tick

    @property
    def released(self) -> bool:
        """Whether it was released on this tick."""
        return self._fell_at == 2 * self._scheduler.tick

    def press(self, *, buffer: Duration = 0, when: Condition | None = None) -> Wait[None]:
        """Return an event for the next press that is made while the condition `when` holds.

        `buffer` is in seconds, or `ticks(n)`. A press is remembered for that long, counting its own
        tick, and is taken at the start of the first tick on which `when` holds. It is then used up
        for every buffered wait, so several kinds of jump can share one button.

        It raises `MistakeError` if `when` is not a condition or `buffer` is negative.
        """
        scheduler = self._scheduler
        buffer_ticks = to_ticks(buffer, scheduler.rate)

        def is_buffered() -> bool:
            age = scheduler.tick - self._pressed_on
            return age < buffer_ticks and self._pressed_on != self._spent_on

        def buffered(waker: Waker) -> Steps[None]:
            while not (scheduler.phase is Phase.TICK and is_buffered() and (when is None or when)):
                source = scheduler.phases[Phase.TICK] if is_buffered() else self.watched()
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
        if when is not None:
            name += f" while {require_condition(when, '`when=`').describe()}"
        return NextEvent(name, buffered if buffer_ticks else plain)

    def release(self) -> Wait[None]:
        """Return an event for the next release. Await `up` instead if being up already will do."""
        return NextEvent(f"{self._action}: release", self._until_release)

    def _until_release(self, waker: Waker) -> Steps[None]:
        last = self._fell_at
        return parked((self.watched(),), waker, lambda: self._fell_at != last)

    def spend(self) -> None:
        """Use up the latest press, so that no buffered wait takes it."""
        self._spent_on = self._pressed_on

    def _feed(self, strength: float, carried: bool = False) -> bool:
        """Store this tick's strength without waking anyone. Return whether it went down or up.

        A button that is `carried` goes down without counting as pressed.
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
    """The actions of one player. Look one up by name to get its `Button`.

        body.vx = controls.x * 90
        await controls["jump"].press()

    An unknown name raises `GameError`.
    """

    __slots__ = ("_asked_for", "_buttons", "_x", "_y", "joined")

    def __init__(self, actions: Iterable[str], scheduler: Scheduler) -> None:
        self._buttons = {action: Button(action, scheduler) for action in actions}
        self._asked_for: dict[str, Button] = {}
        """The buttons that the game has looked up. A touch screen shows only these."""
        self.joined = State("the player to join")
        """A condition that becomes true at this player's first press, and stays true."""
        self._x = self._y = 0.0

    x = cast(float, property(attrgetter("_x")))
    """The horizontal steering, from -1 (left) to 1 (right)."""
    y = cast(float, property(attrgetter("_y")))
    """The vertical steering, from -1 (up) to 1 (down)."""

    def _advice_about(self, name: str) -> str | None:
        if name in self._buttons:
            return f"an action is looked up in brackets: `controls[{name!r}]`"
        return None

    def __getitem__(self, action: str) -> Button:
        try:
            return self._asked_for[action]
        except KeyError:
            if action not in self._buttons:
                raise _unknown_action(action, self._buttons) from None
            return self._asked_for.setdefault(action, self._buttons[action])

    def axis(self, negative: str, positive: str) -> float:
        """Return the strength of action `positive` minus that of `negative`, from -1 to 1.

        It raises `GameError` for an unknown action.
        """
        return self[positive].strength - self[negative].strength

    def _feed(self, strengths: Mapping[str, float], carried: Container[str] = ()) -> list[Button]:
        """Store this tick's actions without waking anyone. Return the buttons that changed."""
        changed = [
            button
            for action, button in self._buttons.items()
            if button._feed(strengths.get(action, 0.0), action in carried)
        ]
        buttons = self._buttons
        self._x = buttons["right"].strength - buttons["left"].strength
        self._y = buttons["down"].strength - buttons["up"].strength
        return changed

    def _forget_presses(self) -> None:
        """Keep the presses so far from every buffer and every `within`."""
        for button in self._buttons.values():
            button.spend()
            if button._fell_at > 0:
                button._fell_at -= _LONG_AGO

    def _announce(self, changed: Iterable[Button]) -> None:
        """Wake those who wait for these buttons."""
        for button in changed:
            notify(button._watchers)
            notify(button.up._watchers)
            self.joined.set(True)


def _unknown_action(name: object, actions: Iterable[str]) -> GameError:
    """Make the error for a misspelt action, a key in place of one, or one that the game lacks."""
    if near_miss(str(name), actions):
        return unknown("action", name, actions)
    choices = f"choose from {', '.join(actions)}"
    if name in CONTROLS:
        adding = f"Game(keys={{'fire': {name!r}}})"
        return GameError(f"{name!r} is a key, not an action: {choices}, or add one with `{adding}`")
    adding = f"Game(keys={{{name!r}: 'z'}})"
    return GameError(f"unknown action {name!r}: {choices}, or add it with `{adding}`")
