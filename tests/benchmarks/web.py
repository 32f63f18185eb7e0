"""Measures web bundles in Chromium, on Linux: `python tests/benchmarks/web.py [NAME]...`.

The names are `start`, `frames` and `memory`. It needs npm and Chromium. No driver is attached to
the browser, since that would keep a copy of every download in the page's memory.
"""

import contextlib
import gzip
import http.server
import itertools
import json
import os
import queue
import re
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from urllib.parse import unquote

from hoptick.replay.run import read_demo
from hoptick_game import game

CHROMIUM = [
    *("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--autoplay-policy=no-user-gesture-required", "--remote-debugging-port=0"),
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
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
# Each frame is given one tick of time, and a pad follows the demo over and over. All but the last
# frame of a batch are wiped, which spares the browser from painting them.
PLAYER = """
<style>#screen { width: 1280px !important; height: 720px !important }</style>
<script>
const [held, batch, period] = SETTINGS, whenDue = requestAnimationFrame;
let count = 0, tick = 0, next = null;
window.requestAnimationFrame = (frame) => (next = frame);
navigator.getGamepads = () => {
  const down = held[tick % held.length];
  const buttons = Array.from({length: 17}, (_, n) => ({value: +down.includes(n)}));
  return [{index: 0, connected: true, buttons, axes: []}];
};
function play() {
  for (let n = 0; n < batch && next; n++) {
    if (n) document.getElementById("screen").getContext("2d").clearRect(0, 0, 1280, 720);
    next((count * 1000) / 60);
    const report = hoptick.report();
    tick = report?.tick ?? 0;
    if (count === 1) dispatchEvent(new Event("pointerup")); // It starts the sound.
    if (count++ % period === 0) fetch(`/mark/${JSON.stringify(report)}`);
  }
  whenDue(play);
}
play();
</script>
"""


@contextlib.contextmanager
def playing(folder, level="", batch=1, period=300):
    """Give an iterator that yields the page's process and its report, each `period` frames."""
    snapshots = read_demo(game, level)[1].snapshots() if level else ()
    held = [[BUTTONS.get(each.action) for each in snapshot.held] for snapshot in snapshots]
    script = PLAYER.replace("SETTINGS", json.dumps([held or [[]], batch, period]))
    (folder / "timed.html").write_text((folder / "index.html").read_text() + script)
    marks = queue.Queue()

    class Handler(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=folder)

        def do_GET(self):
            if self.path.startswith("/mark/"):
                marks.put(json.loads(unquote(self.path.removeprefix("/mark/"))))
            super().do_GET()

        def log_message(self, *_):
            pass

    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/timed.html?level={level}"
        command = [*CHROMIUM, f"--user-data-dir={profile}", address]
        browser = subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True)
        try:
            reports = (marks.get(timeout=300) for _ in itertools.count())
            yield ((page_process(browser.pid), report) for report in reports)
        finally:
            os.killpg(browser.pid, signal.SIGKILL)
            browser.wait()
            server.shutdown()


def page_process(session):
    found = subprocess.check_output(["pgrep", "-s", str(session), "-f", "type=renderer"], text=True)
    return max((Path("/proc", each) for each in found.split()), key=megabytes)


def megabytes(process):
    """A process's memory, without the browser's own program files."""
    sizes = re.findall(r"Rss(?:Anon|Shmem):\s*(\d+)", (process / "status").read_text())
    return round(sum(map(int, sizes)) * 1024 / 1e6)


def seconds(task):
    """The processor time of a process, or of one of its threads."""
    fields = (task / "stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def main_thread(process):
    return process / "task" / process.name


def start(dist):
    folder, times = dist / "starter-web", []
    size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in folder.rglob("*.*"))
    for _ in range(3):
        with playing(folder) as marks:
            process, _ = next(marks)
            times.append((seconds(main_thread(process)), seconds(process)))
    own, whole = min(times)
    print(f"starter: {size / 1e6:.1f} MB gzipped")
    print(f"starter: first frame after {own:.2f} s of the page's thread, {whole:.2f} s of all")


def frames(dist):
    for level in "summit", "caverns":
        with playing(dist / "hoptick-game-web", level) as marks:
            times = [seconds(main_thread(process)) for process, _ in itertools.islice(marks, 6)]
        costs = [f"{(b - a) / 300 * 1000:.1f}" for a, b in itertools.pairwise(times)]
        print(f"{level}: ms for a frame, in each 5 s: {', '.join(costs)}", flush=True)


def memory(dist):
    with playing(dist / "hoptick-game-web", "caverns", batch=10, period=3600) as marks:
        for minute, (process, report) in enumerate(itertools.islice(marks, 11)):
            print(
                f"caverns, minute {minute}: {megabytes(process)} MB in {report['room']}", flush=True
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        for words in "new starter", "bundle --web --game starter", "bundle --web":
            hoptick = [sys.executable, "-m", "hoptick", *words.split()]
            subprocess.run(hoptick, cwd=work, check=True, stdout=subprocess.DEVNULL)
        for name in sys.argv[1:] or ["start", "frames", "memory"]:
            {"start": start, "frames": frames, "memory": memory}[name](Path(work, "dist"))
