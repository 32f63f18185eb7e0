"""Compares a screenshot with the picture that a test expects."""

from pathlib import Path

from PIL import Image, ImageChops

_MAX_CHANNEL_DIFFERENCE = 8
"""Pixels this close, out of 255, count as equal: smoothing differs a little between platforms."""


def compare(actual: Path, expected: Path, tolerance: float) -> str | None:
    """Describe how two pictures differ, or return None if they match.

    `tolerance` is the fraction of the pixels that may differ. If more do, a picture that marks them
    is saved beside `actual`.
    """
    with Image.open(actual) as now, Image.open(expected) as before:
        if now.size != before.size:
            return f"it is {now.size} px, not {before.size}"
        red, green, blue = ImageChops.difference(now.convert("RGB"), before.convert("RGB")).split()
        worst = ImageChops.lighter(ImageChops.lighter(red, green), blue)
        changed = worst.point(lambda value: 255 * (value > _MAX_CHANNEL_DIFFERENCE))
        fraction = changed.histogram()[255] / (now.width * now.height)
        if fraction <= tolerance:
            return None
        marked = now.convert("L").convert("RGB")
        marked.paste("red", mask=changed)
        marked.save(difference := actual.with_suffix(".difference.png"))
    return f"{fraction:.2%} of its pixels differ, marked red in {difference}"
