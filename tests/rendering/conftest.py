from types import SimpleNamespace

import pytest
from PIL import Image

from hoptick.backend import images, render
from hoptick.scene import Assets, Scene


@pytest.fixture
def scene(tmp_path):
    """100 x 60 and white, with the world's (0, 0) at the top left."""
    Image.new("RGB", (10, 10), "red").save(tmp_path / "red.png")
    flag = Image.new("RGBA", (20, 10), "red")
    flag.paste("blue", (10, 0, 20, 5))
    flag.paste((0, 0, 0, 0), (10, 5, 20, 10))
    flag.save(tmp_path / "flag.png")
    scene = Scene(SimpleNamespace(tick=0, rate=60, admit=lambda thing: None), Assets(tmp_path))
    scene.background, scene.camera.view, scene.camera.follows = "white", (100, 60), False
    scene.camera.look_at(50, 30)
    return scene


class Shot:
    def __init__(self, surface):
        self.image = images.to_pillow(surface).convert("RGB")

    def at(self, x, y):
        return self.image.getpixel((x, y))

    def colors(self):
        return {color for _, color in self.image.getcolors(2**16)}

    def where(self, color=(255, 0, 0)):
        """The box round all pixels of one colour."""
        pixels = self.image.tobytes()
        mask = bytes(pixels[n : n + 3] == bytes(color) for n in range(0, len(pixels), 3))
        return Image.frombytes("L", self.image.size, mask).getbbox()


@pytest.fixture
def shot(scene):
    """Draws with one renderer throughout, so that stale caches show."""
    renderer = render.Renderer()
    return lambda between=1.0, size=(100, 60): Shot(renderer.capture([(scene, between)], size))


@pytest.fixture
def tick(scene):
    def step():
        scene.remember()
        scene._scheduler.tick += 1

    return step
