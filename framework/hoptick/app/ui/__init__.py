"""The parts that menus and notices are made of. Nothing here imports `App`."""
