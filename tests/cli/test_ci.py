"""CI cannot pass by skipping."""

import os
import subprocess
import sys

import pytest
from conftest import ROOT


def run_without_vectors(folder, *command):
    environment = os.environ | {"PQBENCH_VECTORS": str(folder)}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def test_ci_fails_at_once_without_the_vector_files(tmp_path):
    done = run_without_vectors(tmp_path / "absent", "bash", ".ci/run")
    assert (done.returncode, done.stdout) == (1, "")
    assert "no vector files" in done.stderr


@pytest.mark.parametrize(("options", "code"), [([], 0), (["--fail-if-missing"], 1)])
def test_an_empty_folder_of_vectors_skips_or_fails(tmp_path, emulator, options, code):
    test = "tests/cli/test_wrong_answers.py::test_a_broken_stage_fails_a_vector_file[emulator]"
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", test, *options]
    done = run_without_vectors(tmp_path, *command)
    assert done.returncode == code
    assert "there are no vector files" in done.stdout
