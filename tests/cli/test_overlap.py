"""Paths and slices."""

import pytest
from conftest import validate

FAST = "--min-samples 1 --min-time 0"


@pytest.mark.parametrize(
    "selection",
    [
        "--scheme ml-kem-512,kyber-1024 --method butterfly --reduction plantard",
        "--scheme lightsaber --method tensor",
        "--scheme ml-dsa-44 --method butterfly",
        "--scheme frodokem-640-aes --method tensor --op keygen",
    ],
)
def test_the_latency_path_passes_the_known_answers(pqbench, backend, selection):
    rows = pqbench.rows(f"--backend {backend} {selection} --path latency --batch 3 {FAST}")
    assert {(row["path"], row["status"], row["kat"]) for row in rows} == {
        ("latency", "ok", "passed")
    }
    assert all("--path latency" in row["command"] for row in rows)


@pytest.mark.parametrize(
    ("selection", "batches"),
    [
        # Less than a group, one group and a bit, and a whole warp and a bit. One entry of the
        # matrix in 120 takes a fourth block.
        ("--scheme ml-kem-512,kyber-768 --method butterfly --reduction plantard", "1,33,67"),
        ("--scheme lightsaber --method tensor", "67"),
        ("--scheme ml-dsa-44 --method butterfly", "67"),
        # Its last warp has 16 rows of the matrix, and a row ends within a block.
        ("--scheme frodokem-976-shake --method tensor --op keygen,encaps", "1"),
    ],
)
def test_the_sliced_path_takes_any_batch(pqbench, backend, selection, batches):
    words = f"--backend {backend} {selection} --path sliced --batch {batches} --pool 67"
    document = pqbench.sweep(f"{words} {FAST}")
    validate(document)
    assert {(row["path"], row["status"], row["kat"]) for row in document["results"]} == {
        ("sliced", "ok", "passed")
    }


def test_auto_picks_the_path_from_the_batch(pqbench, cuda):
    rows = pqbench.rows(
        "--scheme ml-kem-768 --op encaps,pke-dec --method butterfly --batch 1,4096,262144"
    )
    assert [row["path"] for row in rows] == ["latency", "throughput", "sliced", None, None, None]


@pytest.mark.parametrize("keys", ["distinct", "shared"])
def test_uneven_slices_that_reuse_their_scratch_are_right(pqbench, backend, keys):
    words = f"--backend {backend} --scheme ml-kem-512 --op decaps --method butterfly --keys {keys}"
    document = pqbench.sweep(f"{words} --scope * --batch 289 --slices 10 {FAST}")
    validate(document)
    assert {(row["slices"], row["status"]) for row in document["results"]} == {(10, "ok")}


def test_each_slice_finds_its_own_mixed_messages(pqbench, backend):
    words = "--scheme ml-dsa-44 --op sign,verify --method butterfly --keys distinct"
    done = pqbench.run(f"verify --backend {backend} {words} --batch 70 --slices 3")
    assert "unsupported" not in done.stdout


def test_slices_overlap_their_copies(pqbench, cuda):
    words = "--scheme ml-kem-768 --op encaps --method butterfly --scope host"
    (whole,), (sliced,) = pqbench.rows(f"{words} --slices 1"), pqbench.rows(words)
    assert sliced["slices"] > 4
    assert sliced["ops_per_s"] > 1.2 * whole["ops_per_s"]
