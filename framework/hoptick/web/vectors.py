"""Draws the SVG of `rendering/figures.py` on a canvas. A browser would not decode it in time."""

import math
import re
from xml.etree.ElementTree import Element, fromstring

from hoptick.rendering.images import Drawing
from hoptick.web.canvases import Canvas


def drawn(drawing: Drawing) -> Canvas:
    canvas = Canvas(drawing.size)
    _draw(canvas, fromstring(drawing.document))
    return canvas


def _draw(canvas: Canvas, element: Element) -> None:
    def numbers(*names: str) -> list[float]:
        text = " ".join(element.get(name, "0") for name in names)
        return [float(each) for each in re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", text)]

    canvas.call("beginPath")
    match tag := element.tag.rpartition("}")[2]:
        case "svg" | "g":
            canvas.call("save")
            transform = element.get("transform", "")
            if transform.startswith("translate"):
                canvas.call("translate", *numbers("transform"))
            elif transform.startswith("rotate"):
                canvas.call("rotate", math.radians(*numbers("transform")))
            for child in element:
                _draw(canvas, child)
            canvas.call("restore")
        case "radialGradient":  # It stays the fill for the shape that follows it.
            stops = [(float(stop.attrib["offset"]), stop.attrib["stop-color"]) for stop in element]
            canvas.call("useGlow", *numbers("cx", "cy", "r"), stops)
        case "rect":
            *area, radius = numbers("x", "y", "width", "height", "rx")
            if min(area[2:]) > 0:
                canvas.call("roundRect", *area, radius)
                _paint(canvas, element)
        case "ellipse":
            if min(numbers("rx", "ry")) > 0:
                canvas.call("ellipse", *numbers("cx", "cy", "rx", "ry"), 0, 0, math.tau)
                _paint(canvas, element)
        case "polygon" | "polyline":
            flat = numbers("points")
            canvas.call("trace", list(zip(flat[::2], flat[1::2], strict=True)), tag == "polygon")
            _paint(canvas, element)
        case _:
            raise NotImplementedError(f"a figure has the element {tag}")


def _paint(canvas: Canvas, element: Element) -> None:
    if (fill := element.get("fill", "none")) != "none":
        if not fill.startswith("url"):
            canvas.set(fillStyle=fill)
        canvas.set(globalAlpha=float(element.get("fill-opacity", 1)))
        canvas.call("fill")
    stroke, width = element.get("stroke", "none"), float(element.get("stroke-width", 1))
    if stroke != "none" and width > 0:
        canvas.set(
            strokeStyle=stroke,
            globalAlpha=float(element.get("stroke-opacity", 1)),
            lineWidth=width,
            lineJoin=element.get("stroke-linejoin", "miter"),
            lineCap=element.get("stroke-linecap", "butt"),
        )
        canvas.call("stroke")
