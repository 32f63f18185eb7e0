"""The keys beyond the framework's usual ones, and those of a second player."""

KEYS: list[dict[str, tuple[str, ...]]] = [
    {
        "sprint": ("left shift", "right shift", "z", "pad x"),
        "dash": ("x", "c", "left shift", "right shift", "pad x"),
        "attack": ("z", "f", "pad b"),
        "map": ("m", "pad back"),
        "next": ("z", "pad right shoulder"),
        "previous": ("x", "pad left shoulder"),
    },
    {"left": ("j",), "right": ("l",), "up": ("i",), "down": ("k",), "jump": ("i",)},
]
