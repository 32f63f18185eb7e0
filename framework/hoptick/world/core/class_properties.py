"""What happens when a game sets a `Property` on an entity's class, as in `Hero.health = 5`.

Outside a behaviour, and in the body of a subclass, that sets the value with which new entities
start. In a behaviour it is a mistake, since it would change no living entity and would outlast the
level. A metaclass could see the assignment, but would slow `isinstance` and clash with `ABC`.
"""

import sys
import weakref

from hoptick.errors import MistakeError
from hoptick.physics import Body
from hoptick.physics.spelling import game_code_line
from hoptick.scene import Visual
from hoptick.scheduler import is_user_code, running
from hoptick.waits import Property
from hoptick.waits.properties import Memo


class _Guard(Memo):
    """The memo of a class's property. A change writes to it, and a replacement drops it."""

    __slots__ = ("_name", "_owner")

    def __init__(self, owner: type, name: str) -> None:
        self._owner, self._name = weakref.ref(owner), name

    def __setattr__(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)
        if name == "text":
            self._report()

    def __del__(self) -> None:
        frame = sys._getframe().f_back
        if frame is not None and is_user_code(frame):
            self._report()

    def _report(self) -> None:
        if (owner := self._owner()) is not None and (fiber := running()) is not None:
            kind, name = owner.__name__, self._name
            error = MistakeError(
                f"`{kind}.{name}` belongs to the class, so setting it changes no living {kind}: "
                f"write `self.{name}`, or keep what all share on the world"
            )
            fiber.scheduler.fail(error, fiber.label, game_code_line())


def guard_properties(cls: type) -> None:
    """Note the names of a new class's properties, and watch for changes to them."""
    own = {name: value for name, value in vars(cls).items() if isinstance(value, Property)}
    for name, each in own.items():
        if not isinstance(each._memo, _Guard):
            each._memo = _Guard(cls, name)
    cls._own_properties = tuple(own)  # type: ignore[attr-defined]


def restore_properties(cls: type) -> None:
    """Where a plain value has taken the place of a property, make it the property's first value."""
    names: dict[str, None] = {}
    for base in reversed(cls.__mro__):
        for name in names | dict.fromkeys(vars(base).get("_own_properties", ())):
            names[name] = None
            if name in vars(base) and _is_plain(value := vars(base)[name]):
                if "_own_properties" in vars(base):
                    owner = base
                elif getattr(cls, name) is value:
                    owner = cls  # A mixin may serve classes that are no entities.
                else:
                    continue
                restored = Property(value, name)
                setattr(owner, name, restored)
                restored._memo = _Guard(owner, name)


def _is_plain(value: object) -> bool:
    return not (hasattr(type(value), "__get__") or isinstance(value, Body | Visual))
