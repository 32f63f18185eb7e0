import pytest

from hoptick.errors import GameError
from hoptick.scene import Assets, Sheet
from hoptick.scene.pictures import clip


def test_frames_come_in_natural_order(assets):
    stems = [path.stem for path in assets.frames("hero/walk_*.png")]
    assert stems == ["walk_1", "walk_2", "walk_10"]


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("hero/stnd.png", "did you mean 'hero/stand.png'"),
        ("stand.png", "did you mean 'hero/stand.png'"),
        ("Hero/stand.png", "letter case counts"),
        ("hero/WALK_*.png", "letter case counts"),
        ("hero", "unknown asset 'hero'"),
        ("", "unknown asset ''"),
    ],
)
def test_a_wrong_name_gets_a_hint_and_where_it_looked(assets, tmp_path, name, hint):
    with pytest.raises(GameError, match=hint) as caught:
        assets.frames(name)
    assert str(tmp_path) in str(caught.value)


def test_accents_brackets_and_backslashes_are_found(assets):
    assert assets.path("cafe\u0301 [1].png") == assets.path("caf\u00e9 [1].png")
    assert assets.path("hero\\stand.png") == assets.path("./hero/stand.png")


def test_a_glob_is_refused_where_one_file_is_needed(assets):
    with pytest.raises(GameError, match="matches 3 files"):
        assets.path("hero/walk_*.png")


def test_the_first_folder_with_a_name_wins(assets, tmp_path):
    (tmp_path / "hero/jump.wav").touch()
    both = Assets(tmp_path / "hero", tmp_path)
    assert both.path("jump.wav").parent.name == "hero"
    assert both.path("sheet.png").parent == tmp_path


def test_a_glob_sees_new_files_after_forget(assets, tmp_path):
    assets.frames("hero/walk_*.png")
    (tmp_path / "hero/walk_3.png").touch()
    assert len(assets.frames("hero/walk_*.png")) == 3
    assets._clear_caches()
    assert len(assets.frames("hero/walk_*.png")) == 4


def test_a_sheet_is_cut_by_rows_within_its_margin(assets):
    cels = clip(Sheet("sheet.png", (8, 8), margin=1, spacing=1), assets).cels
    assert [cel.source[:2] for cel in cels] == [(x, y) for y in (1, 10) for x in (1, 10, 19)]


def test_a_frame_past_the_sheet_is_refused(assets):
    assert clip(Sheet("sheet.png", (8, 8), [5]), assets).cels[0].source == (16, 8, 8, 8)
    with pytest.raises(GameError, match="no frame 6"):
        clip(Sheet("sheet.png", (8, 8), [6]), assets)
