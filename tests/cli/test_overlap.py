"""Paths and slices."""

import pytest
from conftest import validate

FAST = "--min-samples 1 --min-time 0"


@pytest.mark.parametrize(
    "selection",
    [
        "--scheme ml-kem-512,kyber-1024 --method butterfly --reduction plantard",
        "--scheme lightsaber --method tensor",
        "--scheme frodokem-640-aes --method tensor --op keygen",
    ],
)
def test_the_latency_path_passes_the_known_answers(pqbench, backend, selection):
    rows = pqbench.rows(f"--backend {backend} {selection} --path latency --batch 3 {FAST}")
    assert {(row["path"], row["status"], row["kat"]) for row in rows} == {
        ("latency", "ok", "passed")
    }
    assert all("--path latency" in row["command"] for row in rows)


def test_auto_picks_the_path_from_the_batch(pqbench, cuda):
    rows = pqbench.rows(
        "--scheme ml-kem-768 --op encaps,pke-dec --method butterfly --batch 1,65536"
    )
    assert [row["path"] for row in rows] == ["latency", "throughput", None, None]


@pytest.mark.parametrize("keys", ["distinct", "shared"])
def test_uneven_slices_that_reuse_their_scratch_are_right(pqbench, backend, keys):
    words = f"--backend {backend} --scheme ml-kem-512 --op decaps --method butterfly --keys {keys}"
    document = pqbench.sweep(f"{words} --scope * --batch 289 --slices 10 {FAST}")
    validate(document)
    assert {(row["slices"], row["status"]) for row in document["results"]} == {(10, "ok")}


def test_slices_overlap_their_copies(pqbench, cuda):
    words = "--scheme ml-kem-768 --op encaps --method butterfly --scope host"
    (whole,), (sliced,) = pqbench.rows(f"{words} --slices 1"), pqbench.rows(words)
    assert sliced["slices"] > 4
    assert sliced["ops_per_s"] > 1.2 * whole["ops_per_s"]
