"""The compiled and the uncompiled physics are one product."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
ROOT = HERE.parent.parent


def python(*arguments, cwd=None, **env):
    clean = {name: value for name, value in os.environ.items() if name != "HOPTICK_COMPILE"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=clean | env, capture_output=True, text=True)


@pytest.fixture(scope="module")
def conducts():
    kernel = runpy.run_path(str(HERE / "builds.py"))["compiled_kernel"]()
    runs = python(HERE / "conduct.py", kernel), python(HERE / "conduct.py")
    assert [run.stderr for run in runs] == ["", ""]
    return [json.loads(run.stdout) for run in runs]


def test_both_builds_give_the_same_hash_on_every_tick(conducts):
    compiled, plain = (each["hashes"] for each in conducts)
    assert len(set(plain["brawl 0"])) == 400 and plain["foundation-1"]
    assert [name for name in plain if compiled[name] != plain[name]] == []


def test_both_builds_accept_and_refuse_the_same_things_in_the_same_words(conducts):
    compiled, plain = (each["outcomes"] for each in conducts)
    assert compiled == plain
    refused = [name for name, outcome in plain.items() if outcome.startswith("raised")]
    assert refused == [name for name in plain if name.startswith("bad")]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The project, as unpacked from its own sdist."""
    folder = tmp_path_factory.mktemp("sdist")
    built = python("-m", "hatchling", "build", "-t", "sdist", "-d", folder, cwd=ROOT)
    assert built.returncode == 0, built.stderr
    with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
        archive.extractall(folder, filter="data")
    return next(folder.glob("hoptick-*/"))


def build(source, folder, target="wheel:standard", **env):
    before = set(source.rglob("*"))
    done = python("-B", "-m", "hatchling", "build", "-t", target, "-d", folder, cwd=source, **env)
    assert set(source.rglob("*")) == before
    return done


def test_a_wheel_is_compiled_when_there_is_a_compiler(source, tmp_path):
    assert build(source, tmp_path).returncode == 0
    (wheel,) = tmp_path.glob("*.whl")
    assert "none-any" not in wheel.name
    shutil.unpack_archive(wheel, tmp_path, "zip")
    assert "(compiled physics)" in python("-m", "hoptick", "--version", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("target", "env"),
    [
        ("wheel:standard", {"HOPTICK_COMPILE": "0"}),
        ("wheel:standard", {"CC": "no-such-compiler"}),
        ("wheel:standard", {"CC": "false"}),
        ("wheel:editable", {}),
    ],
)
def test_any_other_wheel_is_plain_python(source, tmp_path, target, env):
    assert build(source, tmp_path, target, **env).returncode == 0
    (wheel,) = tmp_path.glob("*-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert [name for name in archive.namelist() if name.endswith((".so", ".pyd"))] == []


def test_a_build_that_must_compile_fails_if_it_cannot(source, tmp_path):
    done = build(source, tmp_path, CC="false", HOPTICK_COMPILE="1")
    assert done.returncode and "CompileError" in done.stderr
