"""A game runs and looks in Chromium as it does natively."""

import base64
import contextlib
import io
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import pytest
from PIL import Image, ImageChops

from hoptick.backend import images, render
from hoptick.input.holds import feed, parse_hold
from hoptick.launch import on_stage
from hoptick.project import find_game
from hoptick.replay import Playthrough, Replay
from hoptick_game import game as sample

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "game" / "examples"
SIZE = (960, 540)
REPLAY = "async text => [await hoptick.replay(text), document.getElementById('screen').toDataURL()]"


def natively(begin, play):
    """Return a run's recording with hashes, its report and the picture of its last tick."""

    async def work(stage):
        run = begin(stage)
        with contextlib.closing(run.world):
            play(run)
            picture = images.to_pillow(render.picture(run.world.scene, SIZE))
            assert run.recording.hashes
            return msgspec.json.encode(run.recording).decode(), run.report(), picture

    with ThreadPoolExecutor(1) as thread:  # Playwright's own loop is running in this one.
        return thread.submit(on_stage, work).result()


def played(game, level, ticks, *holds):
    def play(run):
        for _ in feed(run.world.input, [parse_hold(each, game.actions) for each in holds], ticks):
            run.step()

    return natively(lambda stage: Playthrough(stage, game, level, hashing=True), play)


def agreement(first, second):
    """The share of pixels that are within 32 levels on every channel."""
    red, green, blue = ImageChops.difference(first.convert("RGB"), second.convert("RGB")).split()
    counts = ImageChops.lighter(ImageChops.lighter(red, green), blue).histogram()
    return sum(counts[:33]) / sum(counts)


def compare(page, native, name, tmp_path):
    """Replay a native run, which checks every tick's hash. Return how well the pictures agree."""
    recording, report, picture = native
    found, address = page.evaluate(REPLAY, recording)
    assert found == report, name
    drawn = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))
    drawn.save(tmp_path / f"{name}-browser.png")
    picture.convert("RGB").save(tmp_path / f"{name}-native.png")
    return agreement(drawn, picture)


def test_every_demo_gives_its_native_hashes_and_picture(visit, sites, tmp_path):
    page = visit().open(sites.bundle("hoptick_game"), "?level=basic").page
    shares = {}
    for name in sample.named_levels:
        native = natively(lambda stage, name=name: Replay.demo(stage, sample, name), Replay.finish)
        assert native[1]["finished"]
        shares[name] = compare(page, native, name, tmp_path)
    assert {name: share for name, share in shares.items() if share < 0.98} == {}

    recording = json.loads(played(sample, "meadow", 30, "right:1-30")[0])
    recording["inputs"] = []
    with pytest.raises(Exception, match="differs from the recording, first at tick 1"):
        page.evaluate(REPLAY, json.dumps(recording))


def test_every_kind_of_visual_and_art_file_is_drawn_alike(visit, zoo, zoo_script, tmp_path):
    game, page = find_game(str(zoo_script)), visit().open(zoo).page
    names = list(game.named_levels)
    empty, shares = Image.new("RGB", SIZE, (60, 90, 160)), {}
    for name in "slope", "lit", *names[names.index("tint") :]:
        native = played(game, name, 35, "right:1-24")
        # Only the part that the visual covers counts, so that a missing one cannot pass.
        covered = 1 - agreement(native[2], empty)
        shares[name] = (1 - compare(page, native, name, tmp_path)) / covered
        if name == "slope":
            assert 48 < native[1]["y"] < 64  # The hero is part of the way up.
    most = dict.fromkeys(("panel", "wrap", "symbols", "group"), 0.2)  # Letters differ a little.
    assert {name: share for name, share in shares.items() if share > most.get(name, 0.08)} == {}


@pytest.mark.parametrize(
    "name", [path.stem for path in sorted(EXAMPLES.glob("*.py")) if "rigid" not in path.read_text()]
)
def test_each_example_runs_and_looks_alike(visit, sites, tmp_path, name):
    script = EXAMPLES / f"{name}.py"
    guest = visit().open(sites.bundle(script))
    guest.wait_ticks(5)
    native = played(find_game(str(script)), None, 200, "right:10-90", "jump:40-60", "up:90-150")
    assert compare(guest.page, native, name, tmp_path) > 0.97
    assert guest.message == ""
