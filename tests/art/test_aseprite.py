import random
import re
import struct
from pathlib import Path

import pytest
from PIL import Image

from hoptick import art
from hoptick.art.aseprite.blending import MODES

SHARED = Path(__file__).parents[3] / "shared" / "art"
RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
WHITE, CLEAR = (255, 255, 255, 255), (0, 0, 0, 0)


def pixels(file, frame=0):
    data = art.read(file.save()).image(frame).tobytes()
    return [pixel if pixel[3] else CLEAR for pixel in struct.iter_unpack("4B", data)]


def test_cels_are_placed_in_layer_order_and_cut_at_the_edge(aseprite):
    file = aseprite((4, 1)).layer().layer()
    file.cel(1, [BLUE, CLEAR, GREEN], at=(-1, 0), raw=True).cel(0, [RED] * 3)
    assert pixels(file) == [RED, GREEN, RED, CLEAR]


def test_hidden_layers_hidden_groups_and_reference_layers_are_left_out(aseprite):
    file = aseprite((4, 1)).layer(flags=0).layer(flags=65)
    file.layer(flags=0, kind=1).layer(kind=1, level=1).layer(level=2).layer()
    for x, layer in enumerate([0, 1, 4, 5]):
        file.cel(layer, [RED], at=(x, 0))
    assert pixels(file) == [CLEAR, CLEAR, CLEAR, RED]


@pytest.mark.parametrize(("flags", "alpha"), [(1, 64), (0, 128)])
def test_a_layers_opacity_multiplies_the_cels_if_the_file_has_it(aseprite, flags, alpha):
    file = aseprite(flags=flags).layer(opacity=128).cel(0, [RED], opacity=128)
    assert pixels(file) == [(255, 0, 0, alpha)]


@pytest.mark.parametrize(("flags", "color"), [(1, BLUE), (3, (0, 0, 255, 128))])
def test_a_group_fades_as_one_only_in_a_file_that_composes_groups(aseprite, flags, color):
    file = aseprite(flags=flags).layer(kind=1, opacity=128).layer(level=1).layer(level=1)
    assert pixels(file.cel(1, [RED]).cel(2, [BLUE])) == [color]


@pytest.mark.parametrize(
    ("below", "above", "color"), [(0, 0, BLUE), (1, 0, BLUE), (2, 0, RED), (0, -2, RED)]
)
def test_a_z_index_counts_hidden_layers_and_wins_a_tie(aseprite, below, above, color):
    file = aseprite().layer().layer(flags=0).layer()
    assert pixels(file.cel(0, [RED], z=below).cel(2, [BLUE], z=above)) == [color]


def test_a_linked_cel_shows_an_earlier_one(aseprite):
    file = aseprite().layer().cel(0, [RED]).frame().cel(0, [BLUE]).frame().link(0, 0).frame()
    assert [pixels(file, frame)[0] for frame in range(4)] == [RED, BLUE, RED, CLEAR]


def test_grey_pixels_have_alpha(aseprite):
    assert pixels(aseprite(depth=16).layer().cel(0, [(7, 99)])) == [(7, 7, 7, 99)]


@pytest.mark.parametrize(("flags", "second"), [(1, CLEAR), (9, GREEN)])
def test_the_transparent_index_is_a_colour_on_the_background_alone(aseprite, flags, second):
    file = aseprite((3, 1), depth=8, transparent=1).palette([RED, GREEN, (0, 0, 255, 9)])
    assert pixels(file.layer(flags).cel(0, [0, 1, 2])) == [RED, second, (0, 0, 255, 9)]


def test_a_palette_can_change_on_a_later_frame(aseprite):
    file = aseprite(depth=8).palette([CLEAR, RED]).layer().cel(0, [1])
    file.frame().palette([BLUE], first=1).link(0, 0)
    assert pixels(file, 0) + pixels(file, 1) == [RED, BLUE]


@pytest.mark.parametrize(("kind", "full"), [(0x04, 255), (0x11, 63)])
def test_the_old_kinds_of_palette_are_read(aseprite, kind, full):
    file = aseprite(depth=8).chunk(kind, bytes([1, 0, 2, 1, full, 0, 0]))
    assert pixels(file.layer().cel(0, [2])) == [RED]


@pytest.mark.parametrize(
    ("flips", "corners"),
    [
        (0b000, [RED, GREEN, BLUE, WHITE]),
        (0b100, [GREEN, RED, WHITE, BLUE]),
        (0b010, [BLUE, WHITE, RED, GREEN]),
        (0b001, [RED, BLUE, GREEN, WHITE]),
        (0b101, [BLUE, RED, WHITE, GREEN]),
    ],
)
def test_a_tile_is_flipped_diagonally_first(aseprite, flips, corners):
    file = aseprite((2, 2)).tileset((2, 2), [CLEAR] * 4, [RED, GREEN, BLUE, WHITE]).layer(kind=2)
    assert pixels(file.tiles(0, [0, flips << 29 | 1, 99], at=(-2, 0))) == corners


@pytest.mark.parametrize(
    ("mode", "color"),
    {
        "normal": (50, 150, 250),
        "multiply": (39, 59, 39),
        "screen": (211, 191, 251),
        "overlay": (167, 118, 78),
        "darken": (50, 100, 40),
        "lighten": (200, 150, 250),
        "color dodge": (249, 243, 255),
        "color burn": (0, 0, 36),
        "hard light": (78, 127, 247),
        "soft light": (174, 111, 98),
        "difference": (150, 50, 210),
        "exclusion": (172, 132, 212),
        "hue": (58, 138, 218),
        "saturation": (219, 94, 19),
        "color": (42, 142, 242),
        "luminosity": (207, 107, 47),
        "addition": (250, 250, 255),
        "subtract": (150, 0, 0),
        "divide": (255, 170, 41),
    }.items(),
)
def test_each_blend_mode_mixes_with_what_is_behind_and_with_nothing_else(aseprite, mode, color):
    front = (50, 150, 250, 255)
    file = aseprite((2, 1)).layer().layer(mode=MODES.index(mode))
    assert pixels(file.cel(0, [(200, 100, 40, 255)]).cel(1, [front] * 2)) == [(*color, 255), front]


@pytest.mark.parametrize("mode", ["normal", "difference"])
def test_translucent_layers_blend_as_a_reference_that_works_pixel_by_pixel(aseprite, mode):
    def scaled(value, by):
        product = value * by + 128
        return (product + product // 256) // 256

    def reference(back, front):
        cover = scaled(front[3], 200)
        alpha = back[3] + cover - scaled(back[3], cover)
        result = []
        for below, above in zip(back[:3], front[:3], strict=True):
            plain, mixed = (
                below + int((top - below) * cover / alpha) for top in (above, abs(below - above))
            )
            if mode == "difference":
                plain += scaled(mixed - plain, back[3])
                plain += scaled(mixed - plain, scaled(back[3], cover))
            result.append(plain)
        return (*result, alpha)

    rng = random.Random(1)
    backs, fronts = ([(*rng.randbytes(3), rng.randint(1, 255)) for _ in range(500)] for _ in "ab")
    file = aseprite((500, 1)).layer().layer(mode=MODES.index(mode), opacity=200)
    assert pixels(file.cel(0, backs).cel(1, fronts)) == list(map(reference, backs, fronts))


@pytest.mark.parametrize(
    ("direction", "repeat", "frames"),
    [
        (0, 0, "123"),
        (1, 0, "321"),
        (2, 0, "1232"),
        (3, 0, "3212"),
        (0, 2, "123123"),
        (2, 1, "123"),
        (2, 2, "12321"),
        (3, 3, "3212321"),
    ],
)
def test_a_tag_has_a_direction_and_a_number_of_repeats(aseprite, direction, repeat, frames):
    file = aseprite().tag("é", 1, 3, direction, repeat).frame().frame().frame().frame()
    assert art.read(file.save()).find("e\u0301") == ([*map(int, frames)], not repeat)


def test_each_frame_has_its_own_duration(aseprite):
    read = art.read(aseprite(milliseconds=40).frame(250).frame(0).save())
    assert [frame.seconds for frame in read.frames] == [0.04, 0.25, 0.1]


def test_a_slice_keeps_its_box_until_its_next_key(aseprite):
    read = art.read(aseprite().slice("hit", {1: (-1, 2, 3, 4), 3: (0, 0, 0, 0)}).save())
    box = (-1, 2, 3, 4)
    assert [art.box_at(read.slices["hit"], frame) for frame in range(4)] == [None, box, box, None]


def test_a_file_that_changes_is_read_again(aseprite):
    file = aseprite().layer().cel(0, [RED])
    assert pixels(file) + pixels(file.layer().cel(1, [BLUE])) == [RED, BLUE]


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared/art")
def test_real_files_give_the_pictures_that_aseprite_exported():
    pictures = sorted(SHARED.glob("asefile/*.png"))
    assert pictures
    for path in pictures:
        name, number = re.fullmatch(r"(.*?)(?:_(\d\d))?", path.stem).groups("1")
        ours = art.read(path.with_name(f"{name}.aseprite")).image(int(number) - 1)
        theirs = Image.open(path).convert("RGBA")
        assert ours.convert("RGBa").tobytes() == theirs.convert("RGBa").tobytes(), path.name
