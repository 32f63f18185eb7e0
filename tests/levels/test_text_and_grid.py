import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptick.errors import GameError
from hoptick.levels import CellRange, Grid, describe, parse_text, read_map

PLACES = st.tuples(st.integers(-150, 150), st.integers(-150, 150))


def marks(level):
    return level.width, level.height, list(level.layers[0].grid.cells())


def test_each_character_is_a_tile_and_dots_and_spaces_are_empty():
    cells = [(2, 0, "P"), (0, 1, "#"), (1, 1, "é")]
    assert marks(parse_text(". P\n#é")) == (96, 64, cells)


@pytest.mark.parametrize(
    "saved", ["\ufeff P\n##", " P\r\n##\r\n", "\n\n P  \n##\t\n \n", " P\r##", "\xa0P\n##"]
)
def test_how_a_text_level_was_saved_does_not_matter(folder, saved):
    assert marks(read_map(folder.write("A.TXT", saved))) == marks(parse_text(" P\n##"))


def test_a_blank_line_inside_a_level_is_a_row():
    assert marks(parse_text("P\n\n#")) == (32, 96, [(0, 0, "P"), (0, 2, "#")])


def test_a_whole_row_of_spaces_is_a_row_like_one_of_dots():
    dotted = "...\n.P.\n###\n..."
    assert marks(parse_text(dotted.replace(".", " "))) == marks(parse_text(dotted))
    assert marks(parse_text("  \n P\n###\n  ")) == marks(parse_text(".P\n###"))


def test_a_tab_is_refused_with_its_line():
    with pytest.raises(GameError, match="line 3 has a tab"):
        parse_text("\n#\n\t#")


def test_a_description_counts_the_marks():
    assert "4 values (3 '#', 1 'P')" in describe(parse_text("P\n###"))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.dictionaries(PLACES, st.sampled_from("abc"), max_size=60), PLACES, PLACES)
def test_a_grid_gives_back_the_cells_of_any_area(cells, corner, size):
    grid = Grid.of(cells)
    area = CellRange(*corner, corner[0] + size[0], corner[1] + size[1])
    inside = [
        (x, y, value)
        for (x, y), value in cells.items()
        if area.left <= x < area.right and area.top <= y < area.bottom
    ]
    assert sorted(grid.cells(area)) == sorted(inside)
    assert {place: grid.get(*place) for place in cells} == cells
    assert grid.count() == len(cells)
