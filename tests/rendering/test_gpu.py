"""The GPU back end, on Mesa's OpenGL in a display of its own."""

import contextlib
import shutil
import subprocess

import pygame
import pytest
from PIL import ImageChops

from hoptick import (
    Bitmap,
    Canvas,
    Circle,
    Group,
    Light,
    Line,
    Panel,
    Particles,
    Polygon,
    Rectangle,
    Sprite,
    Text,
)
from hoptick.app.loop import Loop
from hoptick.backend import images, render
from hoptick.backend.audio import Audio
from hoptick.backend.raster import Rasterizer
from hoptick.backend.software import SoftwareBackend
from hoptick.backend.window import Window
from hoptick.errors import GameError
from hoptick.input import events
from hoptick.rendering.commands import Clipped, Fill, Frame, Offscreen
from hoptick_game import game


@pytest.fixture(scope="module")
def xvfb():
    if shutil.which("Xvfb") is None:
        pytest.skip("needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@pytest.fixture
def display(xvfb, monkeypatch):
    pygame.display.quit()
    monkeypatch.setenv("DISPLAY", xvfb)
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
    monkeypatch.setenv("LIBGL_ALWAYS_SOFTWARE", "1")
    yield
    pygame.display.quit()


def agreement(first, second):
    """The share of pixels that are within 32 levels on every channel."""
    red, green, blue, _ = ImageChops.difference(*map(images.to_pillow, (first, second))).split()
    counts = ImageChops.lighter(ImageChops.lighter(red, green), blue).histogram()
    return sum(counts[:33]) / sum(counts)


def on_screen(window):
    return window.gpu._sdl.to_surface()


async def test_both_back_ends_draw_every_sample_level_alike(sim, display):
    shares = {}
    with render.filming("gpu") as gpu, render.filming() as software:
        for name in game.named_levels:
            scene = sim.load(name, game=game).scene
            await sim.step(20)
            scene.remember()
            await sim.step()
            shares[name] = agreement(
                *(each([(scene, 0.5)], (1280, 720)) for each in (gpu, software))
            )
    assert min(shares.values()) >= 0.99, shares


POINTS = [(-20, -15), (0, -5), (20, -15), (15, 18), (-15, 15)]
FRAME = Bitmap("r#r\n#o#\nr#r", {"r": "red", "#": "black", "o": "gold"})
FEATURES = [
    lambda: Sprite("flag.png", scale_x=-3, scale_y=3, tint="gray", alpha=0.5),
    lambda: Sprite("flag.png", (60, 40), angle=30, origin=(0.3, 0.6)),
    lambda: Sprite("flag.png", (60, 40), blend="add", alpha=0.6),
    lambda: Sprite("flag.png", (60, 40), blend="multiply", alpha=0.6),
    lambda: Sprite("flag.png", (60, 40), flash="lime"),
    lambda: Sprite("flag.png", (70, 35), repeat=True),
    lambda: Rectangle(900, 40, "#ff000080", blend="multiply"),
    lambda: Circle(25, "gold", "black"),
    lambda: Polygon(POINTS, "gold", "black", angle=20, outline_width=3),
    lambda: Line((-40, -20), (40, 20), "white", 9, angle=5),
    lambda: Panel("Hi", outline="black", angle=10),
    lambda: Sprite(FRAME, (60, 40)),
    lambda: Panel("♥ →", picture=FRAME, picture_scale=5),
    lambda: Text("♠♥", 20, "gold", scale_x=-2, scale_y=2),
    lambda: Group(
        Rectangle(30, 20), Group(Text("A♠", 9, "red"), x=4), angle=20, scale_x=2, alpha=0.8
    ),
    lambda: Canvas(lambda surface, _: surface.fill("red", None, pygame.BLEND_RGB_MULT)),
]


@pytest.mark.parametrize("camera_angle", [0, 25])
def test_both_back_ends_draw_every_feature_alike(scene, display, camera_angle):
    scene.background, scene.camera.angle = (60, 90, 160), camera_angle
    with (
        render.filming("gpu") as gpu,
        render.filming() as software,
        scene.open_view((70, 35, 28, 20), zoom=0.3),
    ):
        empty = software([(scene, 1)], (500, 320))
        for number, make in enumerate(FEATURES):
            visual = scene.show(make())
            visual.x, visual.y = 50, 30
            ours, theirs = (each([(scene, 1)], (500, 320)) for each in (gpu, software))
            assert agreement(ours, theirs) > 0.98 > agreement(ours, empty), number
            scene.hide(visual)
        scene.burst(Particles(size=20, speed=0, blend="add"), 50, 30)
        assert agreement(*(each([(scene, 1)], (500, 320)) for each in (gpu, software))) > 0.98


@pytest.mark.parametrize("camera_angle", [0, 25])
async def test_both_back_ends_draw_lights_and_shadows_alike(sim, display, camera_angle):
    world = sim.load("basic", game=game)
    scene, hero = world.scene, world.hero
    scene.ambient, world.camera.angle = "#202040", camera_angle
    lights = [hero.show(Light(500, "orange")), hero.show(Light(300, "cyan", x=200, y=-100))]
    with (
        render.filming("gpu") as gpu,
        render.filming() as software,
        world.open_view((700, 10, 250, 140), follow=hero, zoom=0.3),
        scene.emit(Particles(blend="add"), hero, rate=200),
    ):
        await sim.step(20)
        for light in lights:
            light.shadows = True
        ours, theirs = (each([(scene, 1)], (960, 540)) for each in (gpu, software))
        scene.ambient = None
        assert agreement(ours, theirs) > 0.99 > agreement(ours, gpu([(scene, 1)], (960, 540)))


def test_off_screen_targets_nest_and_blend_in_both_back_ends(display):
    lamp = Frame([Fill((0, 0, 10, 10), (0, 200, 0, 128))], opaque=False)
    dark = [Fill((0, 0, 40, 40), (50, 50, 50, 255)), Offscreen((20, 20), lamp, 5, 5, blend="add")]
    light = Offscreen((40, 40), Frame(dark, opaque=True), 0, 0, blend="multiply")
    frame = Frame(
        [Fill((0, 0, 64, 64), (255,) * 4), Clipped((10, 10, 40, 40), [light])], opaque=True
    )
    software = SoftwareBackend(Rasterizer())
    software.target = pygame.Surface((64, 64), 0, 32)
    software.draw(frame)
    with Window("test", (64, 64), renderer="gpu") as window:
        for picture in software.target, window.gpu.capture(frame, (64, 64)):
            greens = [picture.get_at((n, n)).g for n in (5, 12, 20, 30, 55)]
            assert greens == pytest.approx([255, 50, 150, 50, 255], abs=2)


def test_an_emulated_gpu_is_used_only_when_asked_for(display):
    with Window("test", (320, 180), renderer=None) as window:
        assert window.gpu is None
    with Window("test", (320, 180), renderer="gpu") as window:
        assert window.gpu is not None and window.refresh_rate > 0


def test_without_a_gpu_software_draws_unless_the_gpu_is_asked_for(monkeypatch):
    pygame.display.quit()
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with Window("test", (320, 180), renderer=None) as window:
        assert window.gpu is None
    with pytest.raises(GameError, match="cannot draw on the GPU"):
        Window("test", (320, 180), renderer="gpu")
    pygame.display.quit()


async def test_a_reset_a_resize_and_a_canvas_lose_nothing(sim, display):
    app = sim.launch("basic", game=game)
    with Window("test", (320, 180), renderer="gpu") as window, contextlib.closing(Audio()) as audio:
        loop = Loop(app, window, audio)

        def is_right():
            for _ in range(3):
                loop.frame(0)
            loop.draw()
            expected = render.Renderer().capture(loop.scenes(), window.size)
            return agreement(on_screen(window), expected) > 0.99

        assert is_right()
        pygame.event.post(pygame.Event(pygame.RENDER_DEVICE_RESET))
        assert events.Exposed() in window.events() and is_right()
        window._window.size = 500, 400
        assert is_right() and window.size == (500, 400)
        sim.world.show(Canvas(lambda surface, _: surface.fill("red", (0, 100, 200, 200))))
        assert is_right()


def test_simulate_draws_its_picture_on_the_gpu(xvfb, hoptick_command, tmp_path):
    for name, env in ("gpu", {"DISPLAY": xvfb}), ("software", {}):
        options = "--ticks", 5, "--last", "--png", f"{name}.png", "--renderer", name
        assert hoptick_command("simulate", "basic", *options, env=env).returncode == 0
    assert (
        agreement(*(pygame.image.load(tmp_path / f"{n}.png") for n in ("gpu", "software"))) > 0.99
    )
    options = "--ticks", 1, "--png", "a.png", "--renderer", "gpu"
    refused = hoptick_command("simulate", "basic", *options, env={"SDL_VIDEODRIVER": "dummy"})
    assert refused.returncode == 2 and "cannot draw on the GPU" in refused.stderr
