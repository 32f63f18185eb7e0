"""Lets the stock moves change a body's fall without changing the settings that the game owns."""

from hoptick.physics.body import Body


def set_gravity_factor(body: Body, factor: float) -> None:
    """Multiply the gravity that physics adds, on top of `gravity_scale`."""
    body._gravity_factor = float(factor)
    body._update_acceleration()


def set_fall_limit(body: Body, limit: float | None) -> None:
    """Use `limit`, in px a second, in place of `max_fall`. None goes back to `max_fall`."""
    body._fall_limit = -1.0 if limit is None else float(limit)
