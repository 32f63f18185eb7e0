"""What a player meets, in Chromium."""

import gzip
import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from PIL import Image

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 844, "height": 390}, "device_scale_factor": 2, "has_touch": True}
SCREEN_SIZE = "(({width, height}) => [width, height])(document.getElementById('screen'))"
HIDE = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""
VIRTUAL_PAD = """
    const buttons = Array.from({length: 17}, () => ({value: 0}));
    window.pad = {index: 0, connected: true, buttons, axes: [0, 0, 0, 0]};
    navigator.getGamepads = () => [pad, null];
"""
METER = """
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (target, ...rest) {
        if (target instanceof AudioDestinationNode) {
            connect.call(this, (window.meter ??= new AnalyserNode(this.context)));
        }
        return connect.call(this, target, ...rest);
    };
    window.loudness = () => {
        const samples = new Float32Array(2048);
        window.meter?.getFloatTimeDomainData(samples);
        return Math.max(...samples);
    };
"""


def test_the_starter_is_small_and_a_run_by_real_keys_replays_natively(
    visit, sites, hoptick_command, tmp_path
):
    assert hoptick_command("new", "my-game").returncode == 0
    folder = sites.bundle(tmp_path / "my-game")
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*")}
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in files.values()) < 10_000_000
    assert {"index.html", *files} <= set(zipfile.ZipFile(f"{folder}.zip").namelist())
    notices = files["LICENCES.txt"].read_text("utf-8")
    assert all(each in notices for each in ("Mozilla Public", "PYTHON SOFTWARE", "\ntrio", "MIT"))

    guest = visit().open(folder, "?record")
    start = guest.report["x"]
    guest.page.keyboard.down("KeyD")
    guest.wait_ticks(20)
    guest.page.keyboard.press("Space", delay=200)
    guest.wait_ticks(20)
    report, text = guest.page.evaluate("[hoptick.report(), hoptick.recording()]")
    (tmp_path / "run.json").write_text(text)
    done = hoptick_command("replay", "run.json", "--game", "my-game")
    assert json.loads(done.stdout) == report and report["x"] > start + 50
    assert json.loads(text)["hashes"] and "jump" in text
    # Its art is SVG, so nothing at all is drawn until the page has loaded those files.
    assert len(Image.open(io.BytesIO(guest.page.screenshot())).getcolors(2**24)) > 200
    own = sites.address(folder), "blob:"
    assert [each for each in guest.requests if not each.startswith(own)] == []


def test_a_save_survives_a_reload_and_no_other_game_sees_it(visit, zoo):
    guest = visit()
    other = shutil.copytree(zoo, zoo.with_name("another"))
    visits = [guest.open(each).wait_for_line("visit:") for each in (zoo, zoo, other)]
    assert visits == ["1 0", "2 1", "1 0"]


@pytest.mark.parametrize(
    ("script", "notice"),
    [
        ("localStorage.junk = 'x'.repeat(5 * 2 ** 20 - 4)", "storage is full"),
        (
            "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException() }})",
            "storage is turned off",
        ),
    ],
    ids=["full", "forbidden"],
)
def test_the_game_goes_on_with_a_notice_when_it_cannot_save(visit, zoo, script, notice):
    guest = visit(script).open(zoo)
    guest.wait_ticks(5)
    assert any(notice in line for line in guest.printed)


def test_a_crash_shows_as_text_and_its_recording_replays_natively(
    visit, zoo, zoo_script, hoptick_command
):
    guest = visit().open(zoo, "?level=crash")
    assert guest.page.title().startswith('<b>Zoo</b> & "friends" $title </title>')
    guest.page.keyboard.press("Space", delay=100)
    with guest.page.expect_download() as saved:
        guest.page.click("#recording")
    assert "zoo.py:" in guest.message and "ValueError: <img src=x" in guest.message
    assert guest.page.locator("img, b").count() == 0
    done = hoptick_command("replay", saved.value.path(), "--game", zoo_script)
    assert done.returncode == 1 and f"on tick {guest.report['tick']} at" in done.stderr


def test_an_endless_loop_is_stopped(visit, zoo):
    guest = visit().open(zoo, "?level=spin")
    guest.page.wait_for_selector("#recording", state="visible")
    assert (
        "spin of the world on tick 3 at zoo.py:" in guest.message and "never waits" in guest.message
    )


def test_an_unknown_level_is_named_on_the_page(visit, zoo):
    assert "unknown level 'flor': did you mean 'floor'" in visit().open(zoo, "?level=flor").message


def test_it_plays_in_a_frame_of_another_origin_whose_page_does_not_scroll(visit, zoo, sites):
    frame = f'<iframe src="{sites.address(zoo)}" width=640 height=360></iframe>'
    (sites.root / "shop.html").write_text(f'{frame}<div style="height: 5000px"></div>')
    guest = visit()
    guest.page.goto(f"http://localhost:{sites.port}/shop.html")
    guest.frame = guest.page.frames[1]
    guest.frame.wait_for_selector("#card", state="hidden")
    guest.page.mouse.click(300, 200)
    start = guest.report["x"]
    for key in "ArrowDown", "Space", "ArrowRight":
        guest.page.keyboard.down(key)
        guest.wait_ticks(10)
    guest.page.mouse.wheel(0, -100)
    guest.wait_for_line("fired")
    assert guest.report["x"] > start and guest.page.evaluate("scrollY") == 0


def test_a_script_that_cannot_load_is_reported(visit, zoo, sites):
    frame = f'<iframe sandbox="allow-scripts" src="{sites.address(zoo)}"></iframe>'
    (sites.root / "strict.html").write_text(frame)
    page = visit().page
    page.goto(f"http://localhost:{sites.port}/strict.html")
    page.frames[1].get_by_text("allow-same-origin").wait_for(timeout=20_000)
    page.route("**/sound.js", lambda route: route.fulfill(status=404))
    page.goto(sites.address(zoo))
    page.get_by_text("did not arrive").wait_for(timeout=20_000)


def test_the_picture_follows_the_window_and_a_hidden_tab_stands_still(visit, zoo):
    guest = visit(device_scale_factor=2).open(zoo)
    page = guest.page
    assert page.evaluate(SCREEN_SIZE) == [1920, 1080]
    page.set_viewport_size({"width": 400, "height": 300})
    guest.until(f"{SCREEN_SIZE}.join() === '800,600'")

    page.keyboard.down("ArrowRight")
    guest.wait_ticks(5)
    page.evaluate(HIDE, True)
    before = guest.report
    page.wait_for_timeout(300)
    assert guest.report == before
    page.evaluate(HIDE, False)
    guest.wait_ticks(30)
    stopped_at = guest.report["x"]
    guest.wait_ticks(5)
    assert guest.report["x"] == stopped_at < before["x"] + 60

    page.keyboard.press("F11")
    guest.until("document.fullscreenElement")
    page.evaluate("document.exitFullscreen()")
    guest.wait_ticks(20)
    assert page.evaluate("document.fullscreenElement") is None


def test_a_pad_steers_by_degrees_and_lets_go_when_it_is_unplugged(visit, zoo):
    guest = visit(VIRTUAL_PAD).open(zoo)
    guest.page.evaluate("pad.axes = [0.55, 0, 0, 0]; pad.buttons[0].value = 1")
    guest.until("!hoptick.report().grounded")
    guest.page.evaluate("pad.connected = false")
    guest.wait_ticks(5)
    inputs = json.loads(guest.page.evaluate("hoptick.recording()"))["inputs"]
    assert '"right", 0.5' in json.dumps(inputs) and "right" not in json.dumps(inputs[-1])


def test_a_phone_gets_buttons_for_the_actions_in_use_and_two_thumbs_work(visit, zoo):
    guest = visit(**PHONE, is_mobile=True).open(zoo)
    page, start = guest.page, guest.report["x"]
    guest.wait_ticks(2)
    assert page.locator("#buttons button").all_inner_texts() == ["Jump", "Fire"]
    pad, jump = page.locator("#pad").bounding_box(), page.get_by_text("Jump").bounding_box()
    thumbs = [
        {"id": 0, "x": pad["x"] + 0.9 * pad["width"], "y": pad["y"] + pad["height"] / 2},
        {"id": 1, "x": jump["x"] + jump["width"] / 2, "y": jump["y"] + jump["height"] / 2},
    ]
    devtools = page.context.new_cdp_session(page)
    devtools.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": thumbs})
    guest.until(f"!hoptick.report().grounded && hoptick.report().x > {start}")
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.get_by_text("Pause").tap()
    page.get_by_text("Back").tap()
    page.get_by_text("Fire").tap()
    guest.wait_for_line("fired")


def test_text_is_typed_and_the_mouse_points(visit, zoo):
    guest = visit(viewport={"width": 480, "height": 400}).open(zoo, "?level=talk")
    guest.wait_ticks(2)
    keyboard = guest.page.keyboard
    keyboard.type("Zoé x")
    guest.wait_ticks(2)
    keyboard.press("Backspace")
    keyboard.insert_text("<ü>")
    devtools = guest.page.context.new_cdp_session(guest.page)
    devtools.send("Input.imeSetComposition", {"text": "go", "selectionStart": 2, "selectionEnd": 2})
    keyboard.insert_text("語")
    keyboard.press("Enter")
    assert guest.wait_for_line("line:") == "Zoé <ü>語" and "fired" not in guest.printed
    places = []
    for x in 100, 200:
        guest.page.mouse.click(x, 200)
        places.append([int(each) for each in guest.wait_for_line("click:").split()])
    assert places[1] == [places[0][0] + 200, places[0][1]]  # The view is shown at half its size.
    guest.page.mouse.click(100, 100, button="right")
    guest.wait_for_line("fired")


def test_outside_work_runs_with_no_thread(visit, zoo):
    assert visit().open(zoo, "?level=work").wait_for_line("outside:") == "2 3"


def test_sound_starts_at_the_first_press_and_ends_with_its_handle(visit, zoo):
    guest = visit(METER).open(zoo, "?level=hum")
    guest.wait_ticks(10)
    assert guest.page.evaluate("loudness()") == 0
    guest.page.keyboard.press("KeyU")
    guest.until("loudness() > 0.1 && loudness() < 0.15")  # the music, at half its volume
    guest.page.keyboard.press("Space", delay=100)
    guest.until("loudness() > 0.2")
    guest.page.keyboard.press("Space", delay=100)
    guest.until("loudness() === 0")
    guest.page.keyboard.press("Space", delay=100)
    guest.until("loudness() > 0.1")


def test_play_serves_the_level_and_opens_a_browser(visit, zoo_script, tmp_path, monkeypatch):
    opened = tmp_path / "opened.txt"
    monkeypatch.setenv("BROWSER", f"sh -c 'echo %s > {opened}'")
    command = [sys.executable, "-m", "hoptick", "play", "work", "--web", "--game", zoo_script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(word for line in server.stdout for word in line.split() if "://" in word)
            guest = visit()
            guest.page.goto(address)
            guest.wait_for_line("outside:")
            assert opened.read_text().strip() == address
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import idna\nfrom PIL import Image", "hop.py:2: this import needs pillow, which has no"),
        ("import hoptick.rigid", "hop.py:1: this import needs pymunk, which needs cffi, which"),
        ("open('a' + str(ord('a')))", "the game does not run in a browser: hop.py:1: FileNotFound"),
    ],
    ids=["no wheel", "rigid", "missing file"],
)
def test_what_would_fail_for_players_stops_the_build(hoptick_command, tmp_path, code, message):
    (tmp_path / "a97").touch()
    (tmp_path / "hop.py").write_text(f"{code}\nfrom hoptick import Game\ngame = Game()")
    done = hoptick_command("bundle", "--web", "--game", "hop.py")
    assert done.returncode == 2 and message in done.stderr and not Path(tmp_path, "dist").exists()


def test_a_glob_beside_the_script_finds_only_the_games_own_data(visit, sites, tmp_path):
    (tmp_path / "words.json").write_text("[]")
    code = "print('data:', *(each.name for each in Path(__file__).parent.glob('*.json')))"
    script = f"from pathlib import Path\n{code}\nfrom hoptick import *\nplay(Game('...'))"
    (tmp_path / "globs.py").write_text(script)
    assert visit().open(sites.bundle(tmp_path / "globs.py")).wait_for_line("data:") == "words.json"


def test_a_games_own_library_goes_in(visit, sites, tmp_path):
    code = "from packaging.version import Version\nprint('major:', Version('3.1').major)"
    (tmp_path / "uses.py").write_text(f"{code}\nfrom hoptick import *\nplay(Game('...'))")
    assert visit().open(sites.bundle(tmp_path / "uses.py")).wait_for_line("major:") == "3"
