"""2D games in which each behaviour is a coroutine."""
