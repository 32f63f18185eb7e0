"""Conversations: `say` and `choose`."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from hoptick.errors import MistakeError
from hoptick.scene import Picture
from hoptick.scene.talk import TalkBox, TalkStyle
from hoptick.waits import tick
from hoptick.waits.base import current_fiber
from hoptick.world.core.entity import Entity
from hoptick.world.core.world import World

Page = str | Callable[[], str]

_PAUSES = {**dict.fromkeys(".!?…。", 8), **dict.fromkeys(",;:", 3)}  # in letters
_BLIP_SECONDS = 0.07
_COVERED = 0.68  # The box covers about what lies below this part of the view's height.


async def say(
    speaker: Entity | World, *pages: Page, name: str | None = None, portrait: Picture | None = None
) -> None:
    """Type each page out in a box, and return when the player has turned the last one.

        with world.hold():
            await say(keeper, "A visitor!", "Mind the well.")

    A press of "jump" or "confirm" shows the rest of a page, and the next press turns it. A page is
    a string, or what `key_hint` gives. `speaker` is an entity, or the world for a narrator. `name`
    and `portrait` default to an entity's attributes of those names.

    The level goes on meanwhile, unless it is held. If a box is open already, this waits for it to
    close. It raises `GameError` if there is no page, or if the portrait is missing.
    """
    with _opened(speaker, pages, name, portrait) as dialogue:
        for page in pages:
            await dialogue._type(page)
            while not await dialogue._next_press():
                pass


async def choose(
    speaker: Entity | World,
    question: Page,
    options: Iterable[str],
    *,
    name: str | None = None,
    portrait: Picture | None = None,
) -> str:
    """Ask a question in the box of `say`, and return the option that the player picks.

        if await choose(keeper, "Will you help?", ["Yes", "Not yet"]) == "Yes":
            ...

    "up" and "down" move through the options, and "jump" or "confirm" picks one. It raises
    `GameError` unless `options` is one or more strings.
    """
    answers = () if isinstance(options, str) else tuple(options)
    if not answers or not all(isinstance(each, str) for each in answers):
        raise MistakeError(f'`choose` takes a list of strings, like ["Yes", "No"], not {options!r}')
    with _opened(speaker, (question,), name, portrait) as dialogue:
        box = dialogue._box
        box.options = answers
        await dialogue._type(question)
        while (action := await dialogue._next_press("up", "down")) not in ("jump", "confirm"):
            if action:
                box.chosen = (box.chosen + (1 if action == "down" else -1)) % len(answers)
                dialogue._blip()
        return answers[box.chosen]


class Dialogue:
    """What the open box of `say` or `choose` shows, as `world.dialogue`."""

    def __init__(self, world: World, box: TalkBox) -> None:
        self._world, self._box, self._fiber = world, box, current_fiber()
        self._shown_on = world.tick
        self._pages_begun = 0

    @property
    def name(self) -> str | None:
        """The speaker's name, or None."""
        return self._box.name

    @property
    def text(self) -> str:
        """The whole of the present page, even while it is being typed."""
        return self._box.words

    @property
    def options(self) -> tuple[str, ...]:
        """The options of `choose`. There are none for `say`."""
        return self._box.options

    async def _type(self, page: Page) -> None:
        """Type a page out to its end, or until a press."""
        box, dt = self._box, self._world.dt
        # A key hint's words differ from player to player, so it is timed by its template.
        timed = getattr(page, "_template", None)
        if timed is None:
            timed = page = page() if callable(page) else page
        box.text, box.typed = page, 0
        self._pages_begun += 1
        count, credit, quiet = 0, 0.0, _BLIP_SECONDS
        while count < len(timed):
            if await self._next_press("up") in ("jump", "confirm"):
                break
            before, credit, quiet = count, credit + box.style.speed * dt, quiet + dt
            while credit >= 1 and count < len(timed):
                count += 1
                ends_a_word = timed[count : count + 1].isspace()
                credit -= 1 + (_PAUSES.get(timed[count - 1], 0) if ends_a_word else 0)
            box.typed, box.talked = count / len(timed), box.talked + dt
            if quiet >= _BLIP_SECONDS and timed[before:count].strip():
                quiet = 0
                self._blip()
        box.typed, box.talked = 1, 0

    async def _next_press(self, *moves: str) -> str | None:
        """Wait for the next tick on which this box is open, and return the action pressed, if any.

        The `moves` come first, because by default the Up key is also "jump".
        """
        world = self._world
        while True:
            await tick()
            _show_first(world)
            if self._box.visible and self._shown_on < world.tick:
                break
        for action in (*moves, "jump", "confirm"):
            for player in range(world.players):
                if (button := world.controls(player)[action]).pressed:
                    return button._action
        return None

    def _blip(self) -> None:
        if self._box.style.sound is not None:
            self._world.play_sound(self._box.style.sound)

    def __repr__(self) -> str:
        return f"<Dialogue {self.name or ''}: {self._box.text!r}>"


@contextlib.contextmanager
def _opened(
    speaker: Any, pages: tuple[Page, ...], name: str | None, portrait: Picture | None
) -> Iterator[Dialogue]:
    """Put a box in the world's queue for the length of a block."""
    if not isinstance(speaker, Entity | World):
        raise MistakeError(
            f'the speaker comes first, and is an entity or the world, as in `say(self, "Hello")`, '
            f"not {speaker!r}"
        )
    if not pages or not all(isinstance(page, str) or callable(page) for page in pages):
        raise MistakeError(f"give each page as a string, as in `say(self, *pages)`, not {pages!r}")
    world = speaker.world if isinstance(speaker, Entity) else speaker
    if current_fiber().scheduler is not world._scheduler:
        raise MistakeError("only a world's own behaviours can talk in it: use `world.start(...)`")
    if not isinstance(world.talk_style, TalkStyle):
        raise MistakeError(f"world.talk_style must be a TalkStyle, not {world.talk_style!r}")
    if speaker is not world:  # A world's name is that of its level.
        name = getattr(speaker, "name", None) if name is None else name
        portrait = getattr(speaker, "portrait", None) if portrait is None else portrait
    box = TalkBox(world.talk_style, format(name) if name else None, portrait or None)
    box.visible = False
    dialogue = Dialogue(world, box)
    with world.showing(box):
        world._dialogues.append(dialogue)
        try:
            _show_first(world)
            yield dialogue
        finally:
            world._dialogues.remove(dialogue)
            _show_first(world)


def _show_first(world: World) -> None:
    """Show the oldest box. One whose behaviour is held gives way, or it would block the holder."""
    queue, held = world._dialogues, world._scheduler.stepper.held
    first = min(queue, key=lambda each: each._fiber in held, default=None)
    vars(world)["dialogue"] = first
    if first is not None and not first._box.visible:
        for each in queue:
            each._box.visible = each is first
        camera, hero = world.camera, world.hero
        below = 0 if hero is None else (hero.y - camera.y) * camera.zoom / camera.view[1]
        first._box.origin = (0.5, 0 if below + 0.5 > _COVERED else 1)
        first._shown_on = world.tick
