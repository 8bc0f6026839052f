"""What version 0.1 offered still works."""

import json

import pytest
from conftest import ROOT

DATA = ROOT / "tests/data"
AXES = ("backend", "op", "method", "precision", "split", "reduction", "matvec", "keys", "scope")


def test_every_implementation_is_still_listed(pqbench):
    listed = {
        (row["scheme"], " ".join(row[axis] or "-" for axis in AXES))
        for row in json.loads(pqbench.run("list --json").stdout)
    }
    by_schemes = json.loads((DATA / "implementations-v1.json").read_text())
    released = {
        (scheme, axes)
        for schemes, all_axes in by_schemes.items()
        for scheme in schemes.split()
        for axes in all_axes
    }
    assert len(released) > 2000
    assert released - listed == set()


def test_a_stored_rows_command_still_selects_one_configuration(pqbench):
    """The file has a command for each op and set of flags in that version's results."""
    for command in (DATA / "commands-v1.txt").read_text().splitlines():
        done = pqbench.run(f"{command.removeprefix('pqbench')} --dry-run")
        assert len(done.stdout.splitlines()) == 2, command


@pytest.mark.parametrize(
    "selection",
    [
        "--method mine --op ntt",
        "--method with-branches --scheme toy --batch 200 --slices 7",
        "--method direct --scheme ml-kem-512 --op intt,decaps --keys distinct --scope device",
    ],
)
def test_a_kernel_written_for_it_still_passes(faulty, backend, selection):
    rows = faulty.rows(f"--backend {backend} {selection} --min-samples 1")
    assert {row["status"] for row in rows} == {"ok"}
