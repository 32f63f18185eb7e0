"""Changes that last as long as a `with` block."""

import contextlib
from collections.abc import Iterator

from hoptick.errors import unknown
from hoptick.waits.base import PerInstance

# For each overridden attribute: its own value, then those laid over it, newest last.
_layers: dict[tuple[int, str], dict[object, object]] = {}


def read(target: object, name: str) -> object:
    """The plain value of an attribute, even one that is declared as a property."""
    if not hasattr(target, name):
        known = [each for each in dir(target) if not each.startswith("_")]
        raise unknown(f"attribute of {type(target).__name__}", name, known)
    found = getattr(target, name)
    return getattr(found, "value", found) if isinstance(found, PerInstance) else found


@contextlib.contextmanager
def override(target: object, /, **values: object) -> Iterator[None]:
    """Set attributes of `target` for a `with` block, however the block ends.

    Overrides may overlap and end in any order: the newest that is still open applies, and
    the last to end puts the first value back.
    """
    token = object()
    try:
        for name, value in values.items():
            _layers.setdefault((id(target), name), {None: read(target, name)})[token] = value
            setattr(target, name, value)
        yield
    finally:
        for name in values:
            if (layers := _layers.get((id(target), name))) and token in layers:
                del layers[token]
                if len(layers) == 1:
                    del _layers[id(target), name]
                setattr(target, name, next(reversed(layers.values())))
