"""Whatever stops a command is one line, and never the exit code of a regression."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from pqbench_plots import results

from . import ROOT
from .made_up import READING_COMMANDS, row

ESCAPE = "\x1b[2J"
every_command = pytest.mark.parametrize("command", READING_COMMANDS)


def run_within(mebibytes, command):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))

    words = [sys.executable, ROOT / "plots", *command.split()]
    return subprocess.run(words, preexec_fn=limit, capture_output=True, text=True)


@every_command
def test_the_size_is_checked_before_the_file_is_read(command):
    Path("r.json").touch()
    os.truncate("r.json", 2**30 + 1)
    done = run_within(200, command)
    assert done.returncode == 2
    assert done.stderr == "pqbench: r.json is over 1 GiB, the limit for a result file\n"


def test_a_stream_is_held_to_the_same_size(pqbench, monkeypatch):
    monkeypatch.setattr(results, "LARGEST_FILE_BYTES", 2**22)
    assert "the limit for a result file" in pqbench("report /dev/zero", code=2).err


@every_command
def test_running_out_of_memory_is_exit_3(command):
    Path("r.json").write_text("[" + "{}," * 5_000_000 + "{}]")
    done = run_within(200, command)
    assert (done.returncode, done.stderr) == (3, "pqbench: out of memory\n")


def test_too_little_memory_for_the_drawing_libraries_is_exit_3(write):
    write("r.json", [row()])
    done = run_within(150, "plot r.json")
    assert (done.returncode, done.stderr) == (3, "pqbench: out of memory\n")


def test_a_fault_of_our_own_is_exit_3(pqbench, write, monkeypatch):
    write("r.json", [row()])
    monkeypatch.setattr(results, "read_document", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in pqbench("compare r.json r.json", code=3).err


@every_command
def test_a_folder_is_called_a_folder(pqbench, command):
    Path("r.json").mkdir()
    assert "r.json is a folder, not a result file" in pqbench(command, code=2).err


@every_command
def test_escape_characters_are_shown_as_text(pqbench, write, command):
    name = f"{ESCAPE}.json"
    command = command.replace("r.json", name)
    missing = pqbench(command, code=2).err
    unknown = pqbench(f"{command} --{ESCAPE}", code=2).err
    rows = [row(method=ESCAPE, doubts=[ESCAPE]), row(status="failed", reason=ESCAPE)]
    write(name, rows, name=ESCAPE, completed=False)
    output = f" -o {ESCAPE}" if command.startswith(("plot", "report", "export")) else ""
    for text in (missing, unknown, "".join(pqbench(command + output))):
        assert r"\x1b[2J" in text
        assert "\x1b" not in text
