"""`Mouse` and `Drag`: hovering, clicking and dragging, as behaviours await them."""

from __future__ import annotations

import cmath
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakValueDictionary

from hoptick import angles
from hoptick.errors import MistakeError
from hoptick.input.names import check_mouse_button
from hoptick.scene import Group, Rectangle, Shape, Sprite, Text, Visual, picking
from hoptick.scheduler import ATTRIBUTE_HINTS, Scheduler, Waker, Watchers, notify, running
from hoptick.waits import Condition, NextEvent, Steps, Wait, tick
from hoptick.waits.base import parked
from hoptick.world.core.entity import Entity

if TYPE_CHECKING:
    from hoptick.world.core.world import World

Thing = Entity | Visual
Point = tuple[float, float]

_DRAG_PX = 4  # A press that moves less than this is still a click.
_BODY = Rectangle()


class Drag:
    """One drag, as `world.mouse.drag` gives it.

    `async for x, y in drag` takes a turn on each tick until the button comes up. `x` and `y` are
    the values to give the dragged thing, so that it stays under the mouse where it was grabbed.
    """

    def __init__(self, thing: Thing, locate: Callable[[complex], complex], start: complex) -> None:
        self._thing, self._locate = thing, locate
        self._offset = complex(thing.x, thing.y) - locate(start)
        self._place: Point = thing.x, thing.y
        self._has_begun = self._is_dropped = False

    def __aiter__(self) -> AsyncIterator[Point]:
        return _Moves(self)

    def _move(self, pointer: complex) -> None:
        place = self._locate(pointer) + self._offset
        if cmath.isfinite(place):  # It is NaN while a group around the thing has no size.
            self._place = place.real, place.imag


class _Moves(AsyncIterator[Point]):
    def __init__(self, drag: Drag) -> None:
        self._drag, self._is_first, self._is_over = drag, True, False

    async def __anext__(self) -> Point:
        if self._is_over:
            raise StopAsyncIteration
        if not self._is_first:
            await tick()
        self._is_first, self._is_over = False, self._drag._is_dropped
        return self._drag._place


class _Press(NamedTuple):
    """A button that is down: where it went down, what it may click, and the drag it may begin."""

    point: complex
    clicked: Thing | None
    drag: Drag | None


class _Hover(Condition):
    __slots__ = ("_mouse", "_thing")

    def __init__(self, mouse: Mouse, thing: Thing) -> None:
        self._mouse, self._thing = mouse, thing

    def __bool__(self) -> bool:
        return self._mouse._is_over(self._thing)

    def _sources(self, scheduler: Scheduler) -> tuple[Watchers, ...]:
        # A thing that is no target is not followed, so it has to be tested on each tick.
        is_target = id(self._thing) in self._mouse._targets["over"]
        return (self._mouse._watchers if is_target else scheduler.polled,)

    def __str__(self) -> str:
        return f"the mouse over {self._thing}"


class Mouse:
    """The mouse, as `world.mouse`.

        await world.mouse.click(button)
        async for drag in world.mouse.drag(card):
            async for x, y in drag:
                card.x, card.y = x, y

    Each `thing` is an entity, or a sprite, shape, text or group. It becomes a *target* when a
    behaviour first asks about it, and where targets overlap, the one that is drawn in front wins.
    Other visuals let the mouse through. A `button` is "left", "middle", "right", "back" or
    "forward". Any other thing or button raises `GameError`.
    """

    __slots__ = (
        "_buttons",
        "_dragged",
        "_events",
        "_is_picking",
        "_is_used",
        "_presses",
        "_targets",
        "_under",
        "_watchers",
        "_world",
    )

    def __init__(self, world: World) -> None:
        self._world = world
        self._is_used = self._is_picking = False
        # For each kind of wait, such as "left click", its targets by their `id`.
        self._targets: dict[str, WeakValueDictionary[int, Thing]] = defaultdict(WeakValueDictionary)
        self._under: list[Thing] = []  # the visual under the mouse, its groups and its entity
        self._dragged: list[Thing] = []
        self._buttons: tuple[str, ...] = ()
        self._presses: dict[str, _Press] = {}
        self._events: dict[tuple[str, int], Any] = {}  # this tick's, by kind and id
        self._watchers: Watchers = {}

    @property
    def wheel(self) -> int:
        """How many notches the wheel turned on this tick. Up, away from the player, is positive."""
        self._begin()
        return self._world._snapshot.wheel

    def over(self, thing: Thing) -> Condition:
        """Return a condition that holds while the mouse hovers over `thing`, or drags it.

        A thing that is being dragged hides nothing, so this also tells what it is dropped on.
        """
        self._add("over", _checked(thing))
        return _Hover(self, thing)

    def press(self, thing: Thing | None = None, *, button: str = "left") -> Wait[Point]:
        """Return an event for the button going down on `thing`, or anywhere if that is None.

        It gives `world.pointer`.
        """
        return self._event(f"{check_mouse_button(button)} press", thing)

    def click(self, thing: Thing | None = None, *, button: str = "left") -> Wait[Point]:
        """Return an event for the button going down and up on `thing`, or anywhere if that is None.

        It gives `world.pointer`. A press that turns into a drag is no click.
        """
        return self._event(f"{check_mouse_button(button)} click", thing)

    def drag(self, thing: Thing, *, button: str = "left") -> Wait[Drag]:
        """Return an event for the start of a drag: a press on `thing` that has moved 4 px."""
        return self._event(f"{check_mouse_button(button)} drag", _checked(thing))

    def scroll(self, thing: Thing | None = None) -> Wait[int]:
        """Return an event for a turn of the wheel over `thing`, or anywhere. It gives `wheel`."""
        return self._event("scroll", thing)

    def _event(self, kind: str, thing: Thing | None) -> Wait[Any]:
        scheduler = self._world._scheduler
        key = kind, id(thing if thing is None else _checked(thing))

        def steps(waker: Waker) -> Steps[Any]:
            self._add(kind, thing)
            began = scheduler.tick
            yield from parked(
                (self._watchers,), waker, lambda: key in self._events and scheduler.tick != began
            )
            return self._events[key]

        return NextEvent(f"a {kind}" if thing is None else f"a {kind} on {thing}", steps)

    def _begin(self) -> bool:
        """Follow the mouse from now on, if a behaviour is asking, and return whether one is.

        Drawing and tests may ask too, and must leave the run as it would be without them.
        """
        world, fiber = self._world, running()
        if fiber is None or fiber.scheduler is not world._scheduler or self._is_picking:
            return False
        if not self._is_used:
            self._is_used, self._buttons = True, world._snapshot.buttons
            world._input_readers.append(self._read)
        return True

    def _add(self, kind: str, thing: Thing | None) -> None:
        if not self._begin() or thing is None:
            return
        is_new = id(thing) not in self._targets["over"]
        self._targets[kind][id(thing)] = self._targets["over"][id(thing)] = thing
        if is_new and self._top(self._visuals_of([thing]), self._pointer()):
            self._under = self._pick()
            notify(self._watchers)

    def _is_over(self, thing: Thing) -> bool:
        if id(thing) not in self._targets["over"]:
            self._add("over", thing)
        is_known = self._is_picking or id(thing) in self._targets["over"]
        under = self._under if is_known else self._pick(thing)
        return any(each is thing for each in (*under, *self._dragged))

    def _pointer(self) -> complex:
        return complex(*self._world._snapshot.pointer)

    def _pick(self, *extra: Thing, at: complex | None = None) -> list[Thing]:
        """Return the frontmost visual of the targets and `extra`, its groups and its entity."""
        things = *self._targets["over"].values(), *extra
        visuals = self._visuals_of(things)
        return _outwards(self._top(visuals, self._pointer() if at is None else at))

    def _top(self, visuals: list[Visual], point: complex) -> Visual | None:
        dragged = self._visuals_of(self._dragged)
        if self._dragged:
            ids = set(map(id, self._dragged))
            visuals = [each for each in visuals if ids.isdisjoint(map(id, _outwards(each)))]
        self._is_picking = True  # Measuring a text calls the game's function for its words.
        try:
            return picking.top_at(self._world.scene, visuals, point, dragged)
        finally:
            self._is_picking = False

    def _visuals_of(self, things: Iterable[Thing]) -> list[Visual]:
        """Return what things show. An entity that shows nothing gets a stand-in for its body."""
        scene, entities = self._world.scene, self._world.entities
        visuals: list[Visual] = []
        for thing in things:
            if isinstance(thing, Visual):
                if thing.scene is scene:
                    visuals.append(thing)
            elif entities.get(thing._id) is thing:
                for each in thing._visuals or ():
                    if each.scene is scene:
                        visuals.append(each)
                if not thing._visuals:
                    visuals.append(stand_in := _BODY.__copy__())
                    stand_in.owner = thing
        return visuals

    def _innermost(self, kind: str) -> Thing | None:
        return next((each for each in self._under if id(each) in self._targets[kind]), None)

    def _read(self) -> None:
        """Work out this tick's hover and events from its input."""
        snapshot, point, events = self._world._snapshot, self._pointer(), self._events
        before = list(map(id, (*self._under, *self._dragged)))
        events.clear()
        self._dragged = []
        for button, (start, _, drag) in self._presses.items():
            if drag is not None:
                moved = point - start
                if not drag._has_begun and angles.length(moved.real, moved.imag) >= _DRAG_PX:
                    drag._has_begun, events[f"{button} drag", id(drag._thing)] = True, drag
                if drag._has_begun:
                    drag._move(point)
                    self._dragged.append(drag._thing)
        self._under = self._pick()
        if snapshot.buttons != self._buttons:
            self._change_buttons(snapshot.buttons, point)
        if snapshot.wheel:
            for each in None, self._innermost("scroll"):
                events["scroll", id(each)] = snapshot.wheel
        if events or before != list(map(id, (*self._under, *self._dragged))):
            notify(self._watchers)

    def _change_buttons(self, buttons: tuple[str, ...], point: complex) -> None:
        place = self._world.pointer
        for button in buttons:
            if button not in self._buttons:
                clicked = self._innermost(f"{button} click")
                self._presses[button] = _Press(point, clicked, self._grab(button, point))
                for each in None, self._innermost(f"{button} press"):
                    self._events[f"{button} press", id(each)] = place
        for button in [each for each in self._presses if each not in buttons]:
            _, pressed, drag = self._presses.pop(button)
            if drag is not None and drag._has_begun:
                drag._is_dropped = True
            else:
                clicked = self._innermost(f"{button} click")
                for each in None, clicked if clicked is pressed else None:
                    self._events[f"{button} click", id(each)] = place
        self._buttons = buttons

    def _grab(self, button: str, point: complex) -> Drag | None:
        if (thing := self._innermost(f"{button} drag")) is None:
            return None
        # An entity moves in the space of its outermost visual, which may be `fixed`.
        visuals = [each for each in self._under if isinstance(each, Visual)]
        visual = thing if isinstance(thing, Visual) else visuals[-1]
        under = self._world.scene._view_at_pointer()
        view = picking.view_of(visual, under) or under
        return Drag(thing, lambda at: picking.to_parent(visual, view, at), point)


ATTRIBUTE_HINTS["Mouse"] = lambda _: (
    "it has `over`, `press`, `click`, `drag`, `scroll` and `wheel`; its place is `world.pointer`"
)


def _outwards(visual: Visual | None) -> list[Thing]:
    if visual is None:
        return []
    owners = [visual.owner] if isinstance(visual.owner, Entity) else []
    return [visual, *visual._groups(), *owners]


def _checked(thing: Thing) -> Thing:
    if not isinstance(thing, Entity | Sprite | Shape | Text | Group):
        hint = f": write `button={thing!r}`" if isinstance(thing, str) else ""
        raise MistakeError(
            f"the mouse points at an entity, a sprite, a shape, a text or a group, not {thing!r}"
            f"{hint}"
        )
    return thing
