"""The test kit. Installing hoptick gives every pytest run the `sim` fixture."""

from hoptick.input.holds import Hold
from hoptick.testing.opening import open_sim
from hoptick.testing.sim import Sim

__all__ = ["Hold", "Sim", "open_sim"]
