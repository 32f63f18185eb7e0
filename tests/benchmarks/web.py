"""Measures web bundles in Chromium, on Linux: `python tests/benchmarks/web.py [MINUTES]`.

It needs the `dev` extra, npm and Chromium. With MINUTES, it plays each level for that long.
"""

import contextlib
import functools
import gzip
import http.server
import itertools
import json
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import sync_playwright

from hoptick.replay.run import read_demo
from hoptick_game import game

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
BUTTONS = {
    "jump": 0,
    "attack": 1,
    "dash": 2,
    "sprint": 2,
    "up": 12,
    "down": 13,
    "left": 14,
    "right": 15,
}
# Each frame is given exactly one tick of time, and a pad that follows the demo over and over.
PLAYER = """
const held = HELD, nextFrame = requestAnimationFrame;
window.frames_ = 0;
window.requestAnimationFrame = (frame) => nextFrame(() => frame((++frames_ * 1000) / 60));
navigator.getGamepads = () => {
    const buttons = Array.from({length: 17}, (_, n) => ({value: +held[tick % held.length].includes(n)}));
    return [{index: 0, connected: true, buttons, axes: []}];
};
let tick = 0;
const follow = () => { tick = window.hoptick?.report()?.tick ?? 0; nextFrame(follow) };
follow();
"""


class Handler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Tab:
    def __init__(self, browser, address, script=""):
        self.page = browser.new_page(viewport={"width": 1280, "height": 720})
        self.page.add_init_script(script)
        self._tools = self.page.context.new_cdp_session(self.page)
        self._browser_tools = browser.new_browser_cdp_session()
        self._tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        self.page.goto(address)
        self.page.wait_for_selector("#card", state="hidden", timeout=120_000)

    def seconds(self, name="ThreadTime"):
        metrics = self._tools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == name)

    def megabytes(self):
        """The memory of the page's process that is not mapped from the browser's own files."""
        processes = self._browser_tools.send("SystemInfo.getProcessInfo")["processInfo"]
        own = max((p for p in processes if p["type"] == "renderer"), key=lambda p: p["cpuTime"])
        status = Path(f"/proc/{own['id']}/status").read_text()
        return sum(map(int, re.findall(r"Rss(?:Anon|Shmem):\s*(\d+)", status))) * 1024 / 1e6

    def play_until(self, frame):
        self.page.wait_for_function(f"frames_ >= {frame}", polling=500, timeout=0)
        return self.seconds(), self.page.evaluate("frames_")


def measure_start(browser, folder, address):
    size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in folder.rglob("*.*"))
    times = []
    for _ in range(3):
        with contextlib.closing((tab := Tab(browser, address)).page):
            times.append((tab.seconds(), tab.seconds("ProcessTime")))
    print(
        "starter: {:.1f} MB gzipped; first frame after {:.2f} s of the page's thread, "
        "{:.2f} s of all its threads".format(size / 1e6, *min(times))
    )


def measure_play(browser, address, level, minutes):
    snapshots = read_demo(game, level)[1].snapshots()
    held = [[BUTTONS.get(each.action) for each in snapshot.held] for snapshot in snapshots]
    tab = Tab(browser, f"{address}?level={level}", PLAYER.replace("HELD", json.dumps(held)))
    with contextlib.closing(tab.page):
        tab.page.keyboard.press("KeyU")  # It starts the sound.
        marks, memory = [tab.play_until(60)], []
        for second in range(10, round(60 * minutes) + 1, 10):
            marks.append(tab.play_until(60 * second))
            memory.append(round(tab.megabytes()))
        costs = [1000 * (b[0] - a[0]) / (b[1] - a[1]) for a, b in itertools.pairwise(marks)]
        print(
            f"{level}: a frame takes {sum(costs) / len(costs):.1f} ms, and {max(costs):.1f} ms in the worst 10 s"
        )
        print(
            f"{level}: MB each minute: {memory[5::6]}, at most {max(memory)}; {tab.page.evaluate('hoptick.report()')}",
            flush=True,
        )


def main(minutes):
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        for arguments in "new starter", "bundle --web --game starter", "bundle --web":
            command = [sys.executable, "-m", "hoptick", *arguments.split()]
            subprocess.run(command, cwd=name, check=True, stdout=subprocess.DEVNULL)
        handler = functools.partial(Handler, directory=f"{name}/dist")
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        measure_start(browser, Path(name, "dist", "starter-web"), f"{site}/starter-web/")
        for level in "summit", "caverns":
            measure_play(browser, f"{site}/hoptick-game-web/", level, minutes)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 0.5)
