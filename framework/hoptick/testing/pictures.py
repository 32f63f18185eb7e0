"""Compares a picture with the one that a test keeps."""

from pathlib import Path

from PIL import Image, ImageChops

_SAME_WITHIN = 8  # of 255, in each channel: smoothing differs a little between platforms


def compare(actual: Path, kept: Path, tolerance: float) -> str | None:
    """Say how `actual` differs from `kept` in more than `tolerance` of its pixels, if it does."""
    with Image.open(actual) as now, Image.open(kept) as before:
        if now.size != before.size:
            return f"it is {now.size} px, not {before.size}"
        red, green, blue = ImageChops.difference(now.convert("RGB"), before.convert("RGB")).split()
        worst = ImageChops.lighter(ImageChops.lighter(red, green), blue)
        changed = worst.point(lambda value: 255 * (value > _SAME_WITHIN))
        part = changed.histogram()[255] / (now.width * now.height)
        if part <= tolerance:
            return None
        marked = now.convert("L").convert("RGB")
        marked.paste("red", mask=changed)
        marked.save(difference := actual.with_suffix(".difference.png"))
    return f"{part:.2%} of its pixels differ, marked red in {difference}"
