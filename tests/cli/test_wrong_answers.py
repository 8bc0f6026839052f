"""A harness that cannot catch a wrong kernel is worthless."""

import pytest
from conftest import machine


@pytest.mark.parametrize(
    ("method", "reason"),
    [
        ("writes-nothing", "item 0: output is wrong at byte 0"),
        ("writes-past-end", "byte 1 past the end of output"),
        ("writes-before-start", "byte 1 before the start of output"),
        ("writes-to-input", "item 66: the input input was changed at byte 3"),
        ("overruns-scratch", "past the end of scratch memory"),
    ],
)
def test_a_fault_after_a_good_kernel_is_incorrect(faulty, backend, method, reason):
    good, bad = faulty.rows(f"--backend {backend} --scheme toy --method good,{method}", code=1)
    assert (good["status"], good["items_verified"]) == ("ok", 67)
    assert bad["status"] == "incorrect"
    assert reason in bad["reason"]
    assert [bad[key] for key in ("ops_per_s", "median_ns", "items_verified")] == [None] * 3


@pytest.mark.parametrize("method", ["drifts", "reuses-scratch"])
def test_a_kernel_that_is_right_at_first_is_incorrect(faulty, backend, method):
    (row,) = faulty.rows(f"--backend {backend} --scheme toy --method {method}", code=1)
    assert row["reason"].startswith("item 66: output is wrong")
    assert row["ops_per_s"] is None


def test_the_last_item_of_any_batch_is_checked(faulty, backend):
    options = f"--backend {backend} --scheme toy --batch 1,7,33,65537"
    assert {row["status"] for row in faulty.rows(f"{options} --method good")} == {"ok"}
    reasons = [row["reason"] for row in faulty.rows(f"{options} --method spoils-last-item", code=1)]
    assert reasons == [f"item {last}: output is wrong at byte 15" for last in (0, 6, 32, 65536)]


def test_the_last_byte_of_a_buffer_past_4_gib_is_checked(faulty, backend):
    if machine()["processor"]["memory_bytes"] < 10e9:
        pytest.skip("this needs 10 GB of memory")
    (row,) = faulty.rows(f"--backend {backend} --scheme wide-toy --batch 65539", code=1)
    assert row["reason"] == "item 65538: output is wrong at byte 65535"


def test_a_barrier_that_only_one_thread_order_needs_is_missed(faulty, emulator):
    done = faulty.run("verify --backend emulator --scheme toy --method lacks-barrier", code=1)
    assert "output is wrong" in done.stdout


def test_a_barrier_that_a_thread_skips_fails(faulty, emulator):
    (row,) = faulty.rows("--backend emulator --scheme toy --method skips-barrier", code=3)
    assert "barrier" in row["reason"]


def test_the_reference_never_stands_in_for_a_broken_stage(faulty, backend):
    options = f"--backend {backend} --op decaps --method lacks-matrix"
    assert "known answer 0: ss is wrong" in faulty.run(f"verify {options}", code=1).stdout
    (row,) = faulty.rows(f"{options} --batch 5", code=1)
    assert (row["status"], row["kat"]) == ("incorrect", "failed")


def test_a_broken_stage_fails_a_vector_file(faulty, backend, vectors):
    file = vectors / "ml-kem/ML-KEM-768/PQCkemKAT_2400.rsp"
    done = faulty.run(f"verify --backend {backend} --op decaps --method lacks-matrix", file, code=1)
    assert "0 of 10 cases passed" in done.stdout


def test_a_decapsulation_that_never_rejects_passes_the_kats_but_not_the_pool(faulty, backend):
    (row,) = faulty.rows(
        f"--backend {backend} --op decaps --method never-rejects --batch 7", code=1
    )
    assert (row["status"], row["kat"]) == ("incorrect", "passed")


def test_a_wrong_output_outranks_a_crash(faulty, backend):
    options = f"--backend {backend} --scheme toy --method crashes-at-96,writes-nothing --block 96"
    assert [row["status"] for row in faulty.rows(options, code=1)] == ["failed", "incorrect"]
