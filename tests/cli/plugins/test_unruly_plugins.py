"""A plug-in that prints, crashes, hangs, exits or forks: tests/harness/plugins/unruly.cpp."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import BUILD

PLUGIN = f"--plugin {BUILD}/lib/test-plugins/unruly.so --backend cpu --scheme toy"
SWEEP = f"sweep {PLUGIN} --implementation unruly --batch 1:3 --timeout 0 -o -"


def run(faulty, deed, words=SWEEP, code=0):
    return faulty.run(words, code=code, env=os.environ | {"UNRULY": deed})


def outcomes(done):
    return [(row["batch"], row["reason"]) for row in json.loads(done.stdout)["results"]]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def children_left(faulty):
    children = (faulty.folder / "children").read_text().split()
    assert children
    return list(filter(is_running, children))


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


ALL_OK = [(1, None), (2, None), (3, None)]


@pytest.mark.parametrize("when", ["open", "info", "run", "close"])
def test_what_it_prints_reaches_standard_error_once(faulty, when):
    done = run(faulty, f"{when}:prints")
    assert outcomes(done) == ALL_OK
    assert done.stderr.count("from C;") == 1
    # After the last destructor, nothing flushes a C++ stream that has its own buffer.
    assert done.stderr.count("from C++;") == 1 or when == "close"


@pytest.mark.parametrize("when", ["info", "run"])
def test_what_it_prints_before_a_crash_is_kept(faulty, when):
    assert "last words;" in run(faulty, f"{when}:crashes", code=3).stderr


@pytest.mark.parametrize("command", [SWEEP, f"list {PLUGIN}"], ids=["sweep", "list"])
@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        ("open:crashes", "it crashed: Aborted"),
        ("open:exits", "it crashed: the worker exited with status 0"),
        ("open:hangs", "it hung"),
        ("info:hangs", "it hung"),
        ("info:exits-at-once", "it crashed: the worker exited with status 1"),
        ("info:throws", "thrown"),
        ("info:points-nowhere", "it crashed: Segmentation fault"),
    ],
)
def test_a_fault_while_loading_is_exit_3_and_names_it(faulty, command, deed, cause):
    done = run(faulty, deed, command + (" --hang-limit 0.5" if "hangs" in deed else ""), code=3)
    assert f"unruly.so: while loading, {cause}" in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize("deed", ["crashes", "hangs", "exits-at-once"])
def test_a_fault_while_unloading_costs_nothing(faulty, deed):
    assert outcomes(run(faulty, f"close:{deed}", f"{SWEEP} --hang-limit 2")) == ALL_OK


def test_an_exit_while_running_fails_each_row_once(faulty):
    reason = "it crashed: the worker exited with status 0"
    assert outcomes(run(faulty, "run:exits", code=3)) == [(batch, reason) for batch in (1, 2, 3)]


@pytest.mark.parametrize("when", ["open", "info", "run"])
@pytest.mark.parametrize("deed", ["forks", "forks-bare", "leaves-a-daemon"])
def test_a_fork_repeats_no_row_and_leaves_no_child(faulty, when, deed):
    assert outcomes(run(faulty, f"{when}:{deed}")) == ALL_OK
    assert children_left(faulty) == []


def test_a_child_that_holds_the_pipe_does_not_hide_a_crash(faulty):
    done = run(faulty, "run:leaves-a-daemon-and-crashes", code=3)
    assert {reason for _, reason in outcomes(done)} == {"it crashed: Aborted"}
    assert children_left(faulty) == []


@pytest.mark.parametrize("when", ["info", "run"])
@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_sweep_leaves_no_child(faulty, when, stop, code):
    environment = os.environ | {"UNRULY": f"{when}:forks-and-hangs"}
    record = faulty.folder / "children"
    with subprocess.Popen(faulty.command(SWEEP), cwd=faulty.folder, env=environment) as process:
        try:
            wait_until(lambda: record.exists() and record.read_text())
            process.send_signal(stop)
            assert process.wait(30) == code
        finally:
            process.kill()
    wait_until(lambda: not children_left(faulty))


def test_a_child_that_came_with_the_process_is_spared(faulty):
    script = f"exec {faulty.path} {SWEEP} > >(cat; echo spared)"
    environment = os.environ | {"UNRULY": "run:forks"}
    printed = subprocess.check_output(["bash", "-c", script], cwd=faulty.folder, env=environment)
    assert printed.endswith(b"}\nspared\n")
