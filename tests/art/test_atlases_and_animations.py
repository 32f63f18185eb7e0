import json

import pytest
from PIL import Image

from hoptick import GameError, art


def names(read, part):
    return [read.frames[index].name for index in read.find(part).frames]


def edit(path, change):
    document = json.loads(path.read_text())
    path.write_text(json.dumps(change(document) or document))
    return path


@pytest.mark.parametrize("array", [False, True])
@pytest.mark.parametrize("rotated", [False, True])
def test_a_trimmed_or_rotated_frame_comes_back_as_it_was_drawn(pack, flag, rotated, array):
    read = art.read(pack({"b": flag("blue"), "a": flag()}, rotated=rotated, array=array))
    assert [read.image(0), read.image(1)] == [flag(), flag("blue")]


def test_aseprites_inner_padding_does_not_move_a_frame(pack, flag):
    path = pack({"a": flag()}, entry={"frame": {"x": 0, "y": 0, "w": 6, "h": 5}})
    assert art.read(path).image() == flag()


def test_frames_are_found_by_name_or_pattern_with_or_without_their_suffix(pack, flag):
    read = art.read(pack(dict.fromkeys(["coin_10.png", "coin_2.png", "ui/[x].png"], flag())))
    assert names(read, "coin_*") == names(read, "coin_*.png") == ["coin_2.png", "coin_10.png"]
    assert names(read, "coin_?") == names(read, "coin_2.png") == ["coin_2.png"]
    assert names(read, "ui/[x]") == ["ui/[x].png"]
    assert read.find("coin") is None
    assert "did you mean 'coin_2'" in str(read.missing("coin"))


def test_an_aseprite_export_keeps_its_order_durations_tags_and_slices(pack, flag):
    meta = {
        "frameTags": [{"name": "run", "from": 1, "to": 2, "direction": "reverse", "repeat": "2"}],
        "slices": [{"name": "hit", "keys": [{"frame": 1, "bounds": dict.fromkeys("xywh", 2)}]}],
    }
    read = art.read(pack(dict.fromkeys("cab", flag()), entry={"duration": 80}, meta=meta))
    assert names(read, None) == list("cab")
    assert names(read, "run") == list("baba")
    assert read.frames[0].seconds == 0.08
    assert [art.box_at(read.slices["hit"], frame) for frame in (0, 2)] == [None, (2, 2, 2, 2)]


@pytest.mark.parametrize(
    ("written", "played"),
    [(["a 10", "a 9"], ["a 9", "a 10"]), (["a2 0", "a1 1"], ["a2 0", "a1 1"])],
)
def test_an_export_whose_keys_were_sorted_plays_by_its_frame_numbers(pack, flag, written, played):
    read = art.read(pack(dict.fromkeys(written, flag()), entry={"duration": 80}))
    assert names(read, None) == played


def test_a_multipack_is_one_atlas_that_needs_all_its_files(pack, flag):
    pack({"c_1": flag("blue")}, "two", meta={"related_multi_packs": ["one.json"]})
    meta, animations = {"related_multi_packs": ["two.json"]}, {"spin": ["c_2", "c_1", "c_2"]}
    read = art.read(pack({"c_2": flag()}, "one", meta=meta, animations=animations))
    assert [read.image(index) for index in read.find("c_*").frames] == [flag("blue"), flag()]
    assert names(read, "spin") == animations["spin"]
    assert sorted(path.name for path in read.needs) == ["one.png", "two.json", "two.png"]


def test_phasers_list_of_textures_is_read(pack, flag):
    path = pack({"a": flag()}, array=True)
    edit(path, lambda atlas: {"textures": [{"image": "atlas.png", "frames": atlas["frames"]}]})
    assert art.read(path).image() == flag()


@pytest.mark.parametrize("image", ["", r"C:\art\atlas.png", "/art/atlas.png", r".\atlas.png"])
def test_the_page_is_found_beside_the_atlas_whatever_computer_wrote_it(pack, flag, image):
    assert art.read(pack({"a": flag()}, meta={"image": image})).image() == flag()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_atlas_may_have_a_byte_order_mark(pack, flag, encoding):
    path = pack({"a": flag()})
    path.write_text(path.read_text(), encoding=encoding)
    assert art.read(path).image() == flag()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"meta": {"image": "gone.png"}}, "needs the file 'gone.png'"),
        ({"entry": {"frame": dict.fromkeys("xywh", 40)}}, "'a' lies outside atlas.png"),
        ({"entry": {"frame": None}}, r"Expected `object`.*frame"),
        ({"entry": {"sourceSize": {"w": 10**5, "h": 10**5}}}, "past the limit"),
        ({"meta": {"frameTags": [{"name": "a", "from": 0, "to": 1}]}}, "frames that the file"),
        ({"frames": []}, "not an atlas"),
    ],
)
def test_a_bad_atlas_is_named_with_the_cause(pack, flag, options, cause):
    with pytest.raises(GameError, match=rf"atlas\.json: .*{cause}"):
        read = art.read(pack({"a": flag()}, **options))
        read.image(*read.find("a").frames)


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_an_animated_picture_gives_its_frames_in_any_order(tmp_path, flag, suffix):
    frames, path = [flag(color) for color in ("red", "lime", "blue")], tmp_path / f"a.{suffix}"
    frames[0].save(
        path, save_all=True, append_images=frames[1:], duration=[50, 10, 200], lossless=True
    )
    read = art.read(path)
    assert [frame.seconds for frame in read.frames] == [0.05, 0.1, 0.2]
    for index in 2, 0, 1, 1, 0:
        ours, drawn = read.image(index).convert("RGBa"), frames[index].convert("RGBa")
        assert ours.tobytes() == drawn.tobytes()


@pytest.mark.parametrize("suffix", ["gif", "png", "webp", "bmp"])
def test_a_still_picture_is_left_to_the_back_end(tmp_path, suffix):
    Image.new("RGB", (2, 2)).save(tmp_path / f"a.{suffix}")
    assert art.read(tmp_path / f"a.{suffix}") is None
