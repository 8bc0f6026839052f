import json

import pytest
from pqbench_plots import style
from pqbench_plots.cli import main
from pqbench_plots.results import load

from .made_up import document


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    style.apply()


@pytest.fixture
def write(tmp_path):
    """Writes a result file of these rows, and gives it as the package reads it."""

    def write_file(path, rows, **changes):
        (tmp_path / path).write_text(json.dumps(document(rows, **changes)))
        return load(tmp_path / path)

    return write_file


@pytest.fixture
def pqbench(capsys):
    """Runs a command, checks its exit code, and gives its `out` and `err`."""

    def run(words, code=0):
        try:
            returned = main(words.split())
        except SystemExit as refusal:
            returned = refusal.code
        printed = capsys.readouterr()
        assert returned == code, printed.err
        return printed

    return run
