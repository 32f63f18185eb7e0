"""What is seen and heard, as plain data. Nothing here needs pygame or a display."""

from hoptick.scene.assets import Assets
from hoptick.scene.bitmap import Bitmap
from hoptick.scene.camera import Camera
from hoptick.scene.colors import ColorLike
from hoptick.scene.emitter import Emitter
from hoptick.scene.group import Group
from hoptick.scene.light import Light
from hoptick.scene.particles import Particles
from hoptick.scene.pictures import Picture, Sheet
from hoptick.scene.scene import Scene
from hoptick.scene.shapes import Circle, Line, Polygon, Rectangle, Shape
from hoptick.scene.sounds import Sound, SoundHandle
from hoptick.scene.sprite import Sprite
from hoptick.scene.text import Panel, Text
from hoptick.scene.view import View
from hoptick.scene.visual import Anchor, Canvas, Visual

__all__ = [
    "Anchor",
    "Assets",
    "Bitmap",
    "Camera",
    "Canvas",
    "Circle",
    "ColorLike",
    "Emitter",
    "Group",
    "Light",
    "Line",
    "Panel",
    "Particles",
    "Picture",
    "Polygon",
    "Rectangle",
    "Scene",
    "Shape",
    "Sheet",
    "Sound",
    "SoundHandle",
    "Sprite",
    "Text",
    "View",
    "Visual",
]
