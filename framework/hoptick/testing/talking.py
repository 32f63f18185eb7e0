"""Pressing through a conversation, for `Sim.skip_talk`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hoptick.errors import MistakeError, unknown

if TYPE_CHECKING:
    from hoptick.testing.sim import Sim

_MAX_PRESSES = 2000


async def skip_talk(sim: Sim, answers: list[str]) -> list[str]:
    __tracebackhide__ = True
    world = sim.world
    pages: list[str] = []
    seen = None

    def a_dialogue_box() -> object:
        return world.dialogue

    await sim.until(a_dialogue_box)
    for _ in range(_MAX_PRESSES):
        if (dialogue := world.dialogue) is None:
            if answers:
                raise AssertionError(f"the talk ended, and nobody had asked for {answers}")
            return pages
        if seen != (dialogue, dialogue._pages_begun):
            seen, wanted = (dialogue, dialogue._pages_begun), 0
            pages.append(dialogue.text)
            if dialogue.options:
                if not answers:
                    raise MistakeError(
                        f"{dialogue.text!r} needs an answer: give `skip_talk` one of "
                        f"{list(dialogue.options)}"
                    )
                if (answer := answers.pop(0)) not in dialogue.options:
                    raise unknown("option", answer, dialogue.options)
                wanted = dialogue.options.index(answer)
        must_move = dialogue._box.typed == 1 and dialogue._box.chosen != wanted
        await sim.tap("down" if must_move else "confirm")
    raise AssertionError(f"the talk is still on after {_MAX_PRESSES} presses\n\n{sim.story()}")
