"""Waiting for a line of typed text, for `World.read_line`."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from hoptick.errors import MistakeError
from hoptick.input.edits import LineEditor
from hoptick.scene import Panel, Text
from hoptick.scheduler import running
from hoptick.waits import State

if TYPE_CHECKING:
    from hoptick.world.core.world import World

_LAYER = 1000


class OpenLine:
    """A line that is being typed. Of several in one world, the newest gets the keys."""

    def __init__(self, world: World, label: Text | None, text: str, limit: int) -> None:
        if not isinstance(label, Text | None):
            raise MistakeError(
                f"`read_line` shows the typing in a Text or a Panel, not in {label!r}. To start "
                "with some words, give them as `text=`"
            )
        width, height = world.camera.view
        self._world, self.editor = world, LineEditor(text, limit)
        self._label = label or Panel(
            "", min_size=(width / 3, 0), fixed=True, x=width / 2, y=height / 2, layer=_LAYER
        )
        self._ended = State("a line of text")

    async def read(self) -> str | None:
        world, label, fiber = self._world, self._label, running()
        if fiber is None or fiber.scheduler is not world._scheduler:
            raise MistakeError(
                "only a world's own behaviours can await its `read_line`: a game's flow uses "
                "`app.ui.read_line`"
            )
        with contextlib.ExitStack() as stack:
            if label.scene is None:
                stack.enter_context(world.showing(label))
            stack.callback(setattr, label, "text", label.text)
            stack.callback(self._close)
            label.text = self.editor.shown
            world._input_readers.append(self._take_edits)
            world.input._open_line(self)
            await self._ended
        return self.editor.text if self.editor.ended_by == "return" else None

    def _take_edits(self) -> None:
        world = self._world
        if world._snapshot.edits and world.input._lines[-1] is self:
            for edit in world._snapshot.edits:
                self.editor.apply(edit)
            self._label.text = self.editor.shown
            if self.editor.ended_by:
                self._close()  # Do it now, since a hold may keep the behaviour waiting.
                self._ended.set(True)

    def _close(self) -> None:
        if self in self._world.input._lines:
            self._world.input._lines.remove(self)
            self._world._input_readers.remove(self._take_edits)
