"""The test kit. Installing hoptick gives every pytest run the `sim` fixture."""

from hoptick.testing.sim import Sim

__all__ = ["Sim"]
