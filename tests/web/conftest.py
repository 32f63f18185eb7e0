"""Web bundles, a plain static server for them, and Chromium. Only slow tests use these."""

import base64
import functools
import http.server
import json
import math
import shutil
import struct
import subprocess
import sys
import threading
import wave
from pathlib import Path

import pytest
import zstandard
from PIL import Image

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
STARTED = (
    "document.getElementById('card')?.hidden || document.getElementById('again')?.hidden === false"
)


class PlainHandler(http.server.SimpleHTTPRequestHandler):
    """Sends no header that a browser could not do without, and knows no type but the oldest."""

    def guess_type(self, path):
        known = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
        return known.get(Path(path).suffix, "application/octet-stream")

    def log_message(self, *_):
        pass


class Sites:
    """Bundles games into sub-folders of one server."""

    def __init__(self, root, port):
        self.root, self.port = root, port

    @functools.cache  # noqa: B019 (There is one of these for the whole run.)
    def bundle(self, game):
        """Return the folder of the game's bundle."""
        command = [sys.executable, "-m", "hoptick", "bundle", "--web", "--game", game]
        done = subprocess.run(
            [*command, "--out", self.root / "games"], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return Path(done.stdout.splitlines()[-1])

    def address(self, folder, query=""):
        return f"http://127.0.0.1:{self.port}/{folder.relative_to(self.root).as_posix()}/{query}"


@pytest.fixture(scope="session")
def sites(tmp_path_factory):
    root = tmp_path_factory.mktemp("sites")
    handler = functools.partial(PlainHandler, directory=root)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield Sites(root, server.server_port)
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


class Visit:
    """A page with a game on it."""

    def __init__(self, context, sites):
        self.page, self.sites = context.new_page(), sites
        self.frame = self.page.main_frame
        self.printed, self.requests, self.faults = [], [], []
        self.page.set_default_timeout(90_000)
        self.page.on("console", lambda message: self.printed.append(message.text))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", self.faults.append)
        self.page.on(
            "dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss())
        )

    def open(self, folder, query=""):
        self.page.goto(self.sites.address(folder, query))
        self.until(STARTED)
        return self

    def until(self, script):
        self.frame.wait_for_function(script, polling=30)

    def wait_ticks(self, count):
        self.until(f"hoptick.report().tick >= {self.report['tick'] + count}")

    def wait_for_line(self, start):
        """Return the rest of the first line that the game prints with this start, and forget it."""
        for _ in range(600):
            for line in self.printed:
                if line.startswith(start):
                    self.printed.remove(line)
                    return line.removeprefix(start).strip()
            self.page.wait_for_timeout(50)
        raise AssertionError(f"{start!r} is not among {self.printed}")

    @property
    def report(self):
        return self.frame.evaluate("hoptick.report()")

    @property
    def message(self):
        return self.frame.inner_text("#message")


@pytest.fixture
def visit(browser, sites):
    """Make a page. `script` runs before the page's own, and the rest are Playwright's options."""
    visits = []

    def new(script=None, **options):
        context = browser.new_context(**{"viewport": {"width": 960, "height": 540}, **options})
        if script:
            context.add_init_script(script)
        visits.append(Visit(context, sites))
        return visits[-1]

    yield new
    for each in visits:
        each.page.context.close()
    assert [fault for each in visits for fault in each.faults] == []


@pytest.fixture(scope="session")
def zoo_script(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zoo")
    flag = Image.new("RGBA", (8, 4), "white")
    flag.paste("red", (0, 0, 3, 2))
    flag.paste((0, 200, 0, 128), (5, 1, 8, 4))
    flag.save(folder / "flag.png")
    flag.save(folder / "flag.tga")
    red, green = (Image.new("RGB", (8, 4), color) for color in ("red", "lime"))
    red.save(folder / "coin.gif", save_all=True, append_images=[green], duration=400)
    boxes = {"first": {"x": 0, "y": 0, "w": 4, "h": 4}, "second": {"x": 2, "y": 0, "w": 4, "h": 4}}
    frames = {name: {"frame": box} for name, box in boxes.items()}
    (folder / "atlas.json").write_text(
        json.dumps({"frames": frames, "meta": {"image": "flag.png"}})
    )
    (folder / "tête à tête.svg").write_text(
        '<svg viewBox="0 0 20 20"><circle cx="10" cy="10" r="10" fill="#fc0"/></svg>'
    )
    for name, repeats in ("tone.wav", 1), ("long.wav", 160):
        samples = struct.pack("<4000h", *(int(9000 * math.sin(n / 4)) for n in range(4000)))
        with wave.open(str(folder / name), "wb") as tone:
            tone.setparams((1, 2, 8000, 0, "NONE", ""))
            tone.writeframes(samples * repeats)
    _write_slope(folder)
    return Path(shutil.copy(Path(__file__).with_name("zoo.py"), folder))


def _write_slope(folder):
    """Write a zstd map with a colour key, and a ramp whose shape is only in its picture."""
    tiles = Image.new("RGBA", (64, 32))
    tiles.paste("brown", (0, 0, 32, 32))
    tiles.paste("magenta", (8, 8, 24, 24))
    for x in range(32):
        tiles.paste("green", (32 + x, 31 - x // 2, 33 + x, 32))
    tiles.save(folder / "tiles.png")
    cells = struct.pack("<24I", *[0] * 12, 2, 0, 0, 0, *[1] * 8)
    size = {"width": 8, "height": 3}
    ground = {"type": "tilelayer", "name": "solid", "encoding": "base64", "compression": "zstd"}
    ground["data"] = base64.b64encode(zstandard.compress(cells)).decode()
    start = {"id": 1, "name": "start", "x": 32, "y": 64, "point": True}
    tileset = {
        "firstgid": 1,
        "name": "tiles",
        "image": "tiles.png",
        "transparentcolor": "#ff00ff",
        "tilewidth": 32,
        "tileheight": 32,
        "tiles": [{"id": 1, "type": "slope"}],
    }
    layers = [ground | size, {"type": "objectgroup", "name": "things", "objects": [start]}]
    whole = {"type": "map", "orientation": "orthogonal", "tilewidth": 32, "tileheight": 32, **size}
    (folder / "slope.tmj").write_text(json.dumps(whole | {"layers": layers, "tilesets": [tileset]}))


@pytest.fixture(scope="session")
def zoo(sites, zoo_script):
    return sites.bundle(zoo_script)
