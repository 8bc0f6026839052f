"""A harness that cannot catch a wrong kernel is worthless."""

import re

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
    for reason, batch in zip(reasons, (1, 7, 33, 65537), strict=True):
        assert reason.startswith(f"item {batch - 1}: output is wrong at byte 15: expected ")
        assert f"; 1 of {batch} items and 1 byte differ" in reason


def test_unwritten_outputs_are_called_so(faulty, backend):
    (row,) = faulty.rows(f"--backend {backend} --scheme toy --method writes-nothing", code=1)
    assert re.search(
        r"; 67 of 67 items and 10\d\d bytes differ, all left unwritten$", row["reason"]
    )


@pytest.mark.parametrize("command", ["sweep -o run.json --force", "verify"])
def test_a_wrong_item_is_dumped_and_no_dump_is_overwritten(faulty, backend, command):
    words = f"{command} --backend {backend} --scheme toy --method spoils-last-item --scope device"
    printed = [faulty.run(f"{words} --dump wrong/items", code=1).stdout for _ in range(2)]
    folders = sorted((faulty.folder / "wrong/items").iterdir())
    for text, folder in zip(printed, folders, strict=True):
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
        word = (int.from_bytes(files["input-input.bin"], "little") + 1).to_bytes(8, "little")
        expected, actual = files["expected-output.bin"], files["actual-output.bin"]
        assert expected == 2 * word
        assert actual[:15] == expected[:15]
        assert f"expected {expected[15]:02x}, got {actual[15]:02x}" in text
        assert f"none left unwritten; the item is in wrong/items/{folder.name}" in text


def test_a_wrong_known_answer_is_dumped_once(faulty, backend):
    words = f"verify --backend {backend} --op decaps --method lacks-matrix --scope device"
    faulty.run(f"{words} --keys shared --dump wrong", code=1)
    (folder,) = (faulty.folder / "wrong").iterdir()
    names = {"input-sk.bin", "input-ct.bin", "expected-ss.bin", "actual-ss.bin"}
    assert {path.name for path in folder.iterdir()} == names


def test_a_dump_folder_that_cannot_be_made_is_refused_at_once(pqbench):
    (pqbench.folder / "file").touch()
    assert "file is not a folder" in pqbench.run("verify --dump file/wrong", code=2).stderr


def test_the_last_byte_of_a_buffer_past_4_gib_is_checked(faulty, backend):
    if machine()["processor"]["memory_bytes"] < 10e9:
        pytest.skip("this needs 10 GB of memory")
    (row,) = faulty.rows(f"--backend {backend} --scheme wide-toy --batch 65539", code=1)
    assert row["reason"].startswith("item 65538: output is wrong at byte 65535: ")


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
