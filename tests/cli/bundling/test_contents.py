"""Which files go into a bundle, and where."""

import importlib.util
import json
import os
import sys
import unicodedata
from pathlib import Path

import pytest
from PIL import Image

import hoptick_game
from hoptick import GameError
from hoptick.cli.bundling import contents, search

PRIVATE = [
    "Documents/tax-return.pdf",
    "Documents/passport.png",
    "Music/holiday.ogg",
    "IMG_2041.jpg",
    "Scan 3.png",
    "signing-key.pem",
    "credentials.json",
    "passwords.txt",
    "hop.py.bak",
    ".env",
    "key",
    "._hero.png",
    "env/pyvenv.cfg",
    "env/hero.png",
]
HEAD = '''"""A docstring may speak of signing-key.pem."""
import os
from pathlib import Path
from hoptick import Game, Level
HERE = Path(__file__).parent
LABELS = ["Music", "key", "*", "?", ".", "..", "/", "", ".env"]
def unused(name, n, img):
    yield f"{name}", f"P{n}", f"{n}/{img}", f"{name}s", n / img
'''


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


@pytest.fixture(params=["hop.py", "hop/__init__.py"])
def script(request, tmp_path):
    script = tmp_path / "game" / request.param
    touch(script.parent, *PRIVATE)
    return script


@pytest.fixture
def choose(script, monkeypatch):
    def choose(code="pass", game="Game()", include=()):
        script.write_text(f"{HEAD}    {code}\ngame = {game}\n", encoding="utf-8")
        spec = importlib.util.spec_from_file_location("hop", script)
        monkeypatch.setitem(sys.modules, "hop", module := importlib.util.module_from_spec(spec))
        exec(compile(script.read_bytes(), script, "exec"), vars(module))
        return contents.choose(module.game, module, include)

    return choose


@pytest.fixture
def packed(choose, script):
    def packed(*args, **options):
        paths = choose(*args, **options).files.values()
        return sorted(Path(os.path.relpath(path, script.parent)).as_posix() for path in paths)

    return packed


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("pass", []),
        ('"hero.png", "art/Wall é.PNG"', ["art/Wall é.PNG", "hero.png"]),
        ('"é/é.png"', [unicodedata.normalize("NFD", "é/é.png")]),
        (r'"art\\a.png"', ["art/a.png"]),
        ('"world.ldtk#Cave"', ["world.ldtk"]),
        (
            '"hero.aseprite#run", f"bat.ase#{name}", "ui.json#a/b.png"',
            ["bat.ase", "hero.aseprite", "ui.json"],
        ),
        ('"walk_*.png"', ["walk_1.png", "walk_left.png"]),
        ('"art/*"', ["art/a.aseprite", "art/b.gif"]),
        ('f"coin_{n:02}.png"', ["coin_01.png", "coin_gold.png"]),
        ('"coin%d.png" % n, "gem{}.wav".format(n)', ["coin1.png", "gem2.wav"]),
        ('"art/" + name', ["art/deep/zebra.png"]),
        ('f"{name}/idle.png"', ["zebra/idle.png"]),
        ('f"{name}.png", ["bat", "art/owl"]', ["7.png", "art/owl.png", "bat.png", "bat_2.png"]),
        ('name + ".png"\nclass FireBat: pass', ["fire_bat.png", "firebat.png"]),
        ('f"{name}/{n}.png", "bat"', ["bat/1.png"]),
        ('(HERE / "art").glob("*.png")', ["art/zebra.png"]),
        ('(HERE / "rooms").rglob("*.txt")', ["rooms/a/b.txt", "rooms/zoo.txt"]),
        ('name.glob("*.png"), "tiles"', ["tiles/zebra.png"]),
        ('os.listdir(os.path.join(os.path.dirname(__file__), "talk"))', ["talk/zoe.json"]),
        ('HERE / "Documents" / "words.dat"', ["Documents/words.dat"]),
        ('Path(__file__).with_name("words.csv")', ["words.csv"]),
        ('name / "words.csv", HERE / "data"', ["data/words.csv"]),
        ('HERE.parent.parent / "shared" / "words.csv"', ["../../shared/words.csv"]),
        ('HERE / "data" / f"{name}.json"', ["data/zebra.json"]),
    ],
)
def test_what_the_code_can_reach_goes_in_and_nothing_private_does(packed, script, code, wanted):
    touch(script.parent, *wanted)
    assert packed(f"n = {code}" if code != "pass" else code) == wanted


def test_a_folder_of_assets_gives_its_art_but_not_its_paperwork(packed, script):
    art = ["art/a/b.png", "art/c.ogg", "art/d.ttf"]
    touch(script.parent, *art, "art/invoice.pdf", "art/todo.txt", "art/a.psd", "art/._c.ogg")
    assert packed(game='Game(assets=HERE / "art")') == art


def test_data_brings_the_files_that_it_names(packed, script):
    wanted = ["art/cast.csv", "art/hero.json", "art/é sheet.png", "yak.png", "zoo.wav"]
    touch(script.parent, *wanted, "art/unused.png")
    atlas = {"meta": {"image": "é sheet.png"}, "cast": "cast.csv"}
    (script.parent / "art/hero.json").write_text(json.dumps(atlas))
    (script.parent / "art/cast.csv").write_text("yak,zoo.wav\r\n")
    assert packed('n = "art/hero.json", f"{name}.png"') == wanted


def test_an_atlas_brings_its_image_though_it_has_the_artists_path_for_it(packed, script):
    wanted = ["art/hero.json", "art/sheet.png"]
    touch(script.parent, *wanted, "art/unused.png")
    frames = {"run": {"frame": dict.fromkeys("xywh", 1)}}
    atlas = {"frames": frames, "meta": {"image": "C:\\Users\\artist\\sheet.png"}}
    (script.parent / "art/hero.json").write_text(json.dumps(atlas))
    assert packed('n = "art/hero.json#run"') == wanted


def test_names_in_a_module_beside_the_game_count(choose, tmp_path):
    touch(tmp_path / "game", "sounds/zap.wav", "sounds/zap.json", "unrelated.py")
    (tmp_path / "game/places.py").write_text(
        "from pathlib import Path\nSOUNDS = Path(__file__).parent / 'sounds'"
    )
    chosen = choose('from places import SOUNDS; SOUNDS.glob("*.json")')
    assert list(chosen.files) == ["sounds/zap.json", "sounds/zap.wav"]
    assert list(chosen.modules) == ["hop", "places"]


MAP = """<map class="Cave" orientation="orthogonal"
width="1" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="{}"/>
<layer name="ground" width="1" height="1"><data encoding="csv">1</data></layer></map>"""
TILESET = """<tileset name="t" tilewidth="8" tileheight="8">
<image source="t.png" width="8" height="8"/></tileset>"""


@pytest.mark.parametrize("linked", [False, True])
def test_a_maps_files_keep_their_places_even_above_the_game(choose, script, tmp_path, linked):
    touch(tmp_path, "art/t.tsx", "art/draft.png")
    (tmp_path / "art/t.tsx").write_text(TILESET)
    (tmp_path / "all.tiled-project").write_text('{"folders": ["."]}')
    Image.new("RGB", (8, 8)).save(tmp_path / "art/t.png")
    way = os.path.relpath(tmp_path / "art/t.tsx", script.parent)
    if linked:
        if os.name == "nt":
            pytest.skip("links need a privilege")
        (script.parent / "link").symlink_to(tmp_path / "art")
        way = "link/t.tsx"
    (script.parent / "cave.tmx").write_text(MAP.format(way))
    chosen = choose(game='Game(Level(HERE / "cave.tmx"))')
    home = Path(chosen.root_place, script.parent.relative_to(chosen.root))
    needed = ["cave.tmx", way, Path(way).with_suffix(".png")]
    assert {Path(place) for place in chosen.files} == {
        Path("project/all.tiled-project"),
        *(Path(os.path.normpath(home / name)) for name in needed),
    }


def test_the_project_and_the_command_can_list_more(choose, tmp_path, monkeypatch):
    touch(root := tmp_path / "game", "LICENSE", "data/a/b.bin")
    (root / "pyproject.toml").write_text('[tool.hoptick]\ninclude = ["data"]')
    monkeypatch.chdir(root)
    assert list(choose(include=["LIC*"]).files) == ["LICENSE", "data/a/b.bin"]
    with pytest.raises(GameError, match="'LICENCE' matches no file"):
        choose(include=["LICENCE"])
    (root / "pyproject.toml").write_text('[tool.hoptick]\ninclude = "data"')
    with pytest.raises(GameError, match="as a list"):
        choose()


def test_art_that_is_left_out_is_reported(choose):
    names = {path.name for path in choose().left_out}
    assert names == {"passport.png", "holiday.ogg", "IMG_2041.jpg", "Scan 3.png"}


def test_assets_in_another_package_keep_their_place_in_it():
    chosen = contents.choose(hoptick_game.game, hoptick_game)
    assert {"hoptick_assets/ui/icon.svg", "hoptick_assets/levels/classic.txt"} < set(chosen.files)
    assert "hoptick_game.heroes.meadow" in chosen.modules and chosen.root_place == "."


def test_a_path_that_depends_on_the_current_folder_is_refused(choose):
    with pytest.raises(GameError, match=r"Path\(__file__\).parent / 'art'"):
        choose(game='Game(assets=Path("art"))')


def test_a_folder_past_the_limit_is_refused(choose, script, monkeypatch):
    monkeypatch.setattr(search, "MAX_FILES", 2)
    touch(script.parent, "art/a.png", "art/b.png")
    assert len(choose(game='Game(assets=HERE / "art")').files) == 2
    touch(script.parent, "art/c.png")
    with pytest.raises(GameError, match="limit of 2 files"):
        choose(game='Game(assets=HERE / "art")')


def test_the_list_can_be_printed_without_a_build(hoptick_command, tmp_path):
    assert hoptick_command("new", ".").returncode == 0
    done = hoptick_command("bundle", "--list")
    assert "meadow.txt" in done.stdout and "hero.py" in done.stdout, done.stderr
    assert "README" not in done.stdout and not (tmp_path / "dist").exists()
