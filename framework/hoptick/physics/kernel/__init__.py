"""The arithmetic of a step. It knows nothing of waits, so that mypyc can compile it."""
