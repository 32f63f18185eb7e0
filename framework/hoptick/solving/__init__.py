"""The search for input that finishes a level, behind `hoptick solve` and `sim.solve`."""
