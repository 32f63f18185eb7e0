"""A running level: the world, its entities, their handlers and the state hash."""
