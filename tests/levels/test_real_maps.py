"""Other people's maps, against their editors' own pictures. Skipped where the maps are absent."""

import json
from pathlib import Path

import pytest
from PIL import Image, ImageChops

from hoptick.backend.map_picture import picture_box, pygame, render_map
from hoptick.errors import GameError
from hoptick.levels import describe, read_map, read_maps

MAPS = Path(__file__).parents[3] / "shared" / "levels"
MANIFEST = MAPS / "manifest.json"
ENTRIES = json.loads(MANIFEST.read_text()) if MANIFEST.exists() else []


def entries(keep):
    return pytest.mark.parametrize("entry", list(filter(keep, ENTRIES)), ids=lambda e: e["path"])


def agreement(level, reference, only_opaque=False):
    """The share of pixels within 3 of 255, on every channel, of the reference picture."""
    surface = render_map(level, tiles_only=True)
    ours = Image.frombytes("RGBA", surface.size, pygame.image.tobytes(surface, "RGBA"))
    theirs = Image.open(MAPS / reference).convert("RGBA")
    assert ours.size == theirs.size
    # Premultiplied, because the colour of a transparent pixel means nothing.
    worst = Image.new("L", ours.size)
    for a, b in zip(ours.convert("RGBa").split(), theirs.convert("RGBa").split(), strict=True):
        worst = ImageChops.lighter(worst, ImageChops.difference(a, b))
    mask = theirs.getchannel("A").point(lambda a: 255 * (a == 255)) if only_opaque else None
    counts = worst.histogram(mask)
    return sum(counts[:4]) / sum(counts)


@entries(lambda entry: "reference_origin_px" in entry)
def test_a_tiled_map_looks_as_it_does_in_tiled(entry):
    level = read_map(MAPS / entry["path"])
    assert list(picture_box(level)) == entry["reference_origin_px"] + entry["reference_size_px"]
    assert agreement(level, entry["reference"]) >= 0.995


@entries(lambda entry: entry.get("reference") and "levels" in entry)
def test_ldtk_levels_look_as_they_do_in_ldtk(entry):
    for each in entry["levels"]:
        level = read_map(MAPS / entry["path"], each["name"])
        assert agreement(level, each["reference"], only_opaque=True) >= 0.995, each["name"]


@entries(lambda entry: not entry.get("reference") and "expect" not in entry)
def test_a_map_without_a_reference_loads_and_draws(entry):
    levels = read_maps(MAPS / entry["path"])
    expected = [(each["width_px"], each["height_px"]) for each in entry.get("levels", [entry])]
    assert [(level.width, level.height) for level in levels] == expected
    for level in levels:
        assert level.name in describe(level)
        assert render_map(level).get_at((0, 0)).a == 255


@entries(lambda entry: "expect" in entry)
def test_other_projections_are_refused(entry):
    with pytest.raises(GameError, match="only orthogonal"):
        read_map(MAPS / entry["path"])
