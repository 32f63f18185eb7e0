"""The test kit. Installing hoptick gives every pytest run the `sim` fixture."""

from typing import TYPE_CHECKING

from hoptick import lazy

if TYPE_CHECKING:
    from hoptick.input.holds import Hold
    from hoptick.testing.opening import open_sim
    from hoptick.testing.sim import Sim
else:
    __getattr__, __dir__ = lazy.exports(__name__, "..input.holds", ".sim", ".opening")

__all__ = ["Hold", "Sim", "open_sim"]
