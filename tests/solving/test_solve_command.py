"""`hoptick solve`, as it is run from a terminal."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

SPAWNING = """
import multiprocessing
from hoptick.cli.entry import main
from hoptick.solving import workers
multiprocessing.set_start_method("spawn")
workers._FEW_TASKS = 0
main()
"""
OLD_DEMO = Path(__file__).with_name("pits.json")
WAYS = {"default": ["-m", "hoptick"], "spawning": ["-c", SPAWNING]}


def test_the_recording_replays_and_spawned_workers_find_the_same(project, hoptick_command):
    done = hoptick_command("solve", "hop", "--record", "a.json", "--png", "a.png", "--cores", 1)
    assert done.returncode == 0 and "searching" in done.stderr and (project / "a.png").exists()
    assert json.loads(done.stdout)["finished"]
    assert hoptick_command("replay", "a.json").stdout == done.stdout
    command = [sys.executable, *WAYS["spawning"], "solve", "hop", "--record", "b.json"]
    subprocess.run([*command, "--cores", "2"], cwd=project, check=True, timeout=120)
    assert (project / "a.json").read_bytes() == (project / "b.json").read_bytes()


def test_not_found_says_where_and_writes_no_recording(project, hoptick_command):
    done = hoptick_command(
        "solve", "sealed", "--ticks", 500, "--record", "a.json", "--png", "a.png"
    )
    assert done.returncode == 1 and "sealed: not found" in done.stdout and "stuck at" in done.stdout
    assert (project / "a.png").exists() and not (project / "a.json").exists()


def test_a_crash_comes_with_its_recording(project, hoptick_command):
    done = hoptick_command("solve", "mined", "--record", "a.json")
    assert done.returncode == 1 and "boom" in done.stderr and "crash-mined.json" in done.stderr
    assert "boom" in hoptick_command("replay", "crash-mined.json").stderr
    assert not (project / "a.json").exists()


def test_a_demo_is_replaced_only_by_one_that_finishes(project, hoptick_command):
    demo, weaker = project / "pits.json", {"JUMP_PX": "70"}
    first = json.loads(OLD_DEMO.read_text())
    other = first | {"level": "wall", "hashes": "", "clues": ""}
    demo.write_text(old := json.dumps(first | {"earlier": [other]}))
    assert hoptick_command("solve", "--demos").stdout == "pits: the demo finishes\n"
    failed = hoptick_command("solve", "--demos", "--ticks", 1, env={"JUMP_PX": "1"})
    assert failed.returncode == 1 and demo.read_text() == old
    assert "mended" in hoptick_command("solve", "--demos", env=weaker).stdout
    assert json.loads(hoptick_command("demo", "pits", env=weaker).stdout)["finished"]
    assert [run["level"] for run in json.loads(demo.read_text())["earlier"]] == ["wall"]


def processes_in(session):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, its_session = stat.read_text().rpartition(")")[2].split()[:4]
        except OSError:
            continue
        if int(its_session) == session and state != "Z":
            found.append(int(stat.parent.name))
    return found


def wait_for(test):
    deadline = time.monotonic() + 60
    while not test():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("way", ["default", pytest.param("spawning", marks=pytest.mark.slow)])
@pytest.mark.parametrize(("victim", "status"), [("all", 130), ("workers", 2), ("main", -9)])
def test_no_process_or_file_is_left_behind(project, way, victim, status):
    command = [sys.executable, "-B", *WAYS[way], "solve", "sealed", "--record", "a.json"]
    before = set(project.iterdir())
    with subprocess.Popen(
        [*command, "--cores", "2"], cwd=project, start_new_session=True, stderr=subprocess.PIPE
    ) as main:
        try:
            wait_for(lambda: len(processes_in(main.pid)) >= 4)
            if victim == "all":
                os.killpg(main.pid, signal.SIGINT)
            elif victim == "main":
                main.kill()
            else:
                for worker in sorted(set(processes_in(main.pid)) - {main.pid})[1:]:
                    subprocess.run(["kill", "-9", str(worker)], capture_output=True)
            errors = main.communicate(timeout=60)[1].decode()
        finally:
            main.kill()
    assert main.returncode == status and "Traceback" not in errors
    assert ("a worker process died" in errors) == (victim == "workers")
    wait_for(lambda: not processes_in(main.pid))
    assert set(project.iterdir()) == before
