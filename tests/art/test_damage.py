import random
import struct
import tracemalloc
import zlib

import pytest

from hoptick import GameError, art

RED = (255, 0, 0, 255)


def use(path):
    if read := art.read(path):
        for part in None, *read.tags:
            for frame in set(read.find(part).frames):
                assert read.image(frame).size == read.frames[frame].size


@pytest.fixture
def samples(aseprite, pack, flag, tmp_path):
    file = aseprite((4, 2), depth=8, flags=3).palette([RED] * 3).tileset((2, 1), [0, 0], [1, 2])
    file.layer(kind=1).layer(level=1, mode=1).layer(kind=2, opacity=99)
    file.tag("run", 0, 1, 2, 2).slice("hit", {0: (0, 0, 1, 1)})
    file.cel(1, [1, 2], z=1).tiles(2, [1, 2**31 + 1]).frame().link(1, 0).cel(2, [1], raw=True)
    tags = [{"name": "run", "from": 0, "to": 1, "direction": "pingpong", "repeat": "3"}]
    paths = [file.save(), pack({"a": flag(), "b": flag()}, meta={"frameTags": tags})]
    for suffix in "gif", "png":
        paths.append(tmp_path / f"a.{suffix}")
        flag().save(paths[-1], save_all=True, append_images=[flag("blue")])
    return {path.suffix: path for path in paths}


@pytest.mark.parametrize("suffix", [".aseprite", ".json", ".gif", ".png"])
def test_a_file_that_is_damaged_anywhere_is_read_or_gets_one_line(samples, suffix):
    rng, sample, refused = random.Random(12), samples[suffix], 0
    use(sample)
    for number in range(400):
        data = bytearray(sample.read_bytes())
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(len(data))] = rng.choice([0, 1, 255, *b"-9.", rng.randrange(256)])
        path = sample.with_stem(f"damaged{number}")
        path.write_bytes(data[: rng.randrange(len(data))] if number % 5 == 0 else data)
        try:
            use(path)
        except GameError as error:
            refused += 1
            assert path.name in str(error) and "\n" not in str(error)
    assert refused > 40


def test_a_zip_bomb_is_not_unpacked(aseprite):
    cel = struct.pack("<HhhBHh5xHH", 0, 0, 0, 255, 2, 0, 1, 1) + zlib.compress(bytes(2**25))
    read = art.read(aseprite().layer().chunk(0x2005, cel).save())
    tracemalloc.start()
    try:
        with pytest.raises(GameError, match="do not have the size that it states"):
            read.image()
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


def test_a_file_past_a_limit_is_refused_with_the_limit(aseprite, samples):
    nested, gif = aseprite(), samples[".gif"]
    for level in range(66):
        nested.layer(kind=1, level=level)
    data = gif.read_bytes()
    gif.write_bytes(data[:6] + struct.pack("<HH", 9000, 9000) + data[10:])
    for path in (
        aseprite((65535, 65535)).save(),
        aseprite().layer().cel(0, [RED], size=(65535, 65535)).save(),
        aseprite().tag("long", 0, 1, repeat=65535).frame().save(),
        nested.save(),
        gif,
    ):
        with pytest.raises(GameError, match=r"limit (is|of) [\d,]+"):
            use(path)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.aseprite", b"", "empty"),
        ("a.aseprite", b"\x89PNG and so on", "not an Aseprite file"),
        ("a.ase", b"ASEF\0\1", "Adobe swatch"),
        ("a.json", b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("a.json", b'{"frames": ', "not valid JSON"),
        ("a.json", b"[" * 10**6, "nested too deeply"),
    ],
    ids=range(6),
)
def test_a_file_of_another_kind_is_named_with_the_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(GameError, match=f"{name}: .*{cause}"):
        art.read(tmp_path / name)
