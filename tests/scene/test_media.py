"""A file that is no picture, sound or font is refused where it is named, with nothing drawn."""

import subprocess
import sys

import pytest
from PIL import Image

from hoptick import Game, GameError, Level, Particles, Sheet, Sprite, Text
from hoptick.scene import Assets

USES = {
    "sprite": lambda world: world.show(Sprite("bad")),
    "frames": lambda world: world.show(Sprite(["sheet.png", "bad"])),
    "sheet": lambda world: world.show(Sprite(Sheet("bad", (8, 8)))),
    "play": lambda world: world.show(Sprite("sheet.png")).play("bad"),
    "particles": lambda world: world.scene.burst(Particles(picture="bad"), 0, 0),
    "font": lambda world: world.show(Text("a", font="bad")),
    "sound": lambda world: world.play_sound("bad"),
    "music": lambda world: setattr(world.scene, "music", "bad"),
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
async def test_a_file_of_another_kind_is_refused_where_it_is_named(sim, assets, tmp_path, use):
    (tmp_path / "bad").write_text("only words")
    with pytest.raises(GameError, match="bad: cannot read this"):
        use(sim.load(game=Game(Level(), assets=tmp_path)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"OggS", "it is a sound"),
        (b"<!DOCTYPE html><html><svg/></html>", "save it as PNG"),
    ],
)
def test_the_refusal_names_the_cause(tmp_path, content, cause):
    (tmp_path / "hero.png").write_bytes(content)
    with pytest.raises(GameError, match=cause):
        Assets(tmp_path).path("hero.png", "picture")


@pytest.mark.parametrize(
    "suffix", ["png", "jpg", "gif", "bmp", "webp", "tiff", "tga", "pcx", "ppm", "ico"]
)
def test_every_usual_format_of_picture_passes(tmp_path, suffix):
    Image.new("RGB", (16, 16)).save(file := tmp_path / f"hero.{suffix}")
    assert Assets(tmp_path).path(file.name, "picture") == file


def test_an_svg_file_may_begin_with_a_mark_and_a_comment(tmp_path):
    file = tmp_path / "hero.svg"
    file.write_text('\r\n<?xml version="1.0"?>\r\n<!-- é -->\r\n<svg/>', encoding="utf-8-sig")
    assert Assets(tmp_path).path(file.name, "picture") == file


def test_checking_a_file_loads_no_pygame(assets, tmp_path):
    code = (
        "import sys; from hoptick.scene import Assets; "
        "Assets(sys.argv[1]).path('sheet.png', 'picture'); print('pygame' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path]).strip() == b"False"
