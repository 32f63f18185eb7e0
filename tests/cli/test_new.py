import json
import subprocess
import sys
import tomllib

import pytest

from hoptick.cli.new import module_name, own_requirement

ODD_NAME = """2 Émile's "jeu" $module {x} \\n"""


def run(folder, *command):
    return subprocess.run(
        [sys.executable, "-m", *command], cwd=folder, capture_output=True, encoding="utf-8"
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    parent = tmp_path_factory.mktemp("new")
    assert run(parent, "hoptick", "new", ODD_NAME).returncode == 0
    return parent / ODD_NAME


def test_the_starters_own_tests_pass(project):
    done = run(project, "pytest", "-q")
    assert "4 passed" in done.stdout, done.stdout


def test_the_top_down_starters_own_tests_pass(tmp_path):
    assert run(tmp_path, "hoptick", "new", "maze", "--kind", "top-down").returncode == 0
    assert "top_down=True" in (tmp_path / "maze/maze/__init__.py").read_text(encoding="utf-8")
    done = run(tmp_path / "maze", "pytest", "-q")
    assert "4 passed" in done.stdout, done.stdout


def test_the_folders_name_stays_text(project):
    settings = tomllib.loads((project / "pyproject.toml").read_text(encoding="utf-8"))
    module = settings["tool"]["hoptick"]["game"]
    code = f"import json, {module}; print(json.dumps({module}.game.title))"
    assert (
        json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=project)) == ODD_NAME
    )


def test_with_no_display_the_starter_films_its_demo(project, hoptick_command):
    done = hoptick_command("play", cwd=project)
    assert (done.returncode, done.stderr) == (0, "")
    assert (project / "meadow.gif").read_bytes().startswith(b"GIF89a")


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("My Game", "my_game"),
        ("Émile's château", "emiles_chateau"),
        ("2048", "game_2048"),
        ("跳", "my_game"),
        ("class", "class_game"),
        ("random", "random_game"),
        ("tests", "tests_game"),
        ("hoptick", "hoptick_game_game"),
        ("_a-.b_", "a_b"),
        ("a" * 39 + " b", "a" * 39),
    ],
)
def test_any_name_gives_a_module_that_hides_no_other(title, name):
    assert module_name(title) == name


@pytest.mark.parametrize(
    ("origin", "place"),
    [
        ({"url": "file:///a%20b/hoptick", "dir_info": {}}, "file:///a%20b/hoptick"),
        (
            {"url": "file:///a b", "vcs_info": {"vcs": "git", "commit_id": "c0"}},
            "git+file://localhost/a%20b@c0",
        ),
        ({"url": "file:///a.zip", "subdirectory": "b"}, "file:///a.zip#subdirectory=b"),
    ],
)
def test_the_starter_asks_for_hoptick_from_where_it_came(origin, place):
    assert own_requirement(json.dumps(origin)) == f"hoptick @ {place}"


def test_hoptick_is_never_asked_for_by_its_bare_name():
    assert own_requirement(None) is None


def test_an_empty_folder_is_used(hoptick_command, tmp_path):
    assert hoptick_command("new", ".").returncode == 0
    assert hoptick_command("levels").stdout == "meadow\n"


def test_a_folder_with_only_an_environment_and_git_is_used(hoptick_command, tmp_path):
    files = tmp_path / "env/pyvenv.cfg", tmp_path / ".git/HEAD"
    for kept in files:
        kept.parent.mkdir()
        kept.write_text("mine")
    done = hoptick_command("new", ".")
    assert done.returncode == 0 and "cd " not in done.stdout
    assert [kept.read_text() for kept in files] == ["mine", "mine"]


def test_an_environment_with_the_name_of_the_games_package_is_not_written_into(
    hoptick_command, tmp_path
):
    (environment := tmp_path / "maze/maze").mkdir(parents=True)
    (environment / "pyvenv.cfg").touch()
    assert "holds 'maze' already" in hoptick_command("new", "maze").stderr
    assert [path.name for path in environment.iterdir()] == ["pyvenv.cfg"]


@pytest.mark.parametrize("target", [".", ".notes", ".notes/game", "n" * 300])
def test_a_place_that_is_taken_or_impossible_is_refused(hoptick_command, tmp_path, target):
    (tmp_path / ".notes").write_text("mine")
    done = hoptick_command("new", target)
    assert done.returncode == 2
    assert done.stderr.startswith(f"hoptick: {target}: ")
    assert done.stderr.count("\n") == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
