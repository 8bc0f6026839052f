"""Every real kernel, through the harness."""

import json

import pytest


@pytest.mark.patient
def test_every_implementation_passes_its_known_answers_and_its_pool(pqbench, backend):
    # ML-KEM and Kyber share the kernels of each method, so the emulator need run only one of them.
    # FrodoKEM's sets share all theirs, and each set runs on its vector file.
    selections = [
        "--scheme ml-kem-* --keys distinct --batch 23",
        "--scheme kyber-* --precision fp16 --batch 23",
        "--scheme *saber --batch 7",
        "--scheme ml-dsa-* --keys distinct",
        "--scheme efrodokem-640-shake,frodokem-640-aes",
        # NTRU's and LAC's other sets, and their rejections, run on their files and in unit tests.
        "--scheme ntruhps2048509,lac-128 --op keygen,pke-enc,pke-dec,bch-decode --batch 3",
        "--scheme ntru*,lac-128,lac-256,cyclic-* --op polymul --keys shared --batch 3",
    ]
    for selection in selections if backend == "emulator" else ["--keys distinct"]:
        done = pqbench.run(f"verify --backend {backend} {selection}")
        listed = len(json.loads(pqbench.run(f"list --json --backend {backend} {selection}").stdout))
        assert f"{listed} of {listed} configurations passed" in done.stdout


def test_shared_keys_pass(pqbench, backend):
    schemes = "ml-kem-*,kyber-*" if backend == "cuda" else "ml-kem-512,kyber-1024"
    rows = pqbench.rows(
        f"--backend {backend} --scheme {schemes} --op encaps,decaps,pke-enc,pke-dec --keys shared "
        "--method butterfly,3-phase --batch 7 --min-samples 1 --min-time 0"
    )
    assert {(row["keys"], row["status"], row["kat"]) for row in rows} == {
        ("shared", "ok", "passed")
    }


def test_signatures_pass_with_a_shared_key(pqbench, backend):
    schemes = "ml-dsa-*" if backend == "cuda" else "ml-dsa-65"
    words = f"verify --backend {backend} --scheme {schemes} --op sign,verify --keys shared"
    assert "unsupported" not in pqbench.run(words).stdout


def test_messages_from_empty_to_the_limit_are_signed_and_verified(pqbench, backend):
    words = "--scheme ml-dsa-44 --op sign,verify --method 3-phase --message-bytes 0,1M --scope *"
    rows = pqbench.rows(f"--backend {backend} {words} --batch 2 --min-samples 1 --min-time 0")
    assert {(row["message_bytes"], row["status"]) for row in rows} == {(0, "ok"), (2**20, "ok")}


def test_every_bare_kernel_takes_batches_that_fill_no_tile(pqbench, backend):
    words = "--scheme kyber-768 --op *ntt,*matvec*,reduce --batch 1,7,33 --grid 1,auto"
    summary = pqbench.run(f"verify --backend {backend} {words}").stdout.splitlines()[-1]
    assert int(summary.split()[0]) > 300


def test_2_phase_needs_blocks_of_eight_warps(pqbench, backend):
    words = "--scheme kyber-512 --op ntt,pke-dec --method 2-phase --batch 19 --block 128,256,512"
    rows = pqbench.rows(f"--backend {backend} {words} --min-samples 1")
    assert [row["status"] for row in rows] == ["unsupported", "ok", "ok"] * 2
    assert "multiples of 256" in rows[0]["reason"]


def test_any_grid_serves_any_batch(pqbench, backend):
    rows = pqbench.rows(
        f"--backend {backend} --scheme ml-kem-512 --op keygen,decaps,ntt --batch 1,33 "
        "--method butterfly,3-phase --grid 1,3sm --block 32,160 --min-samples 1 --min-time 0"
    )
    assert {row["status"] for row in rows} == {"ok"}
    assert {(row["grid"], row["block"]) for row in rows if row["grid_requested"] == "1"} == {
        (1, 32),
        (1, 160),
    }


@pytest.mark.parametrize("block", [48, 2048])
def test_a_block_that_a_kernel_cannot_take_is_unsupported_with_the_reason(pqbench, backend, block):
    options = f"--backend {backend} --scheme kyber-512 --op ntt --method butterfly --batch 9"
    refused, _ = pqbench.rows(f"{options} --block {block},64")
    assert refused["status"] == "unsupported"
    assert "multiples of 32 threads, up to 1024" in refused["reason"]
    pqbench.rows(f"{options} --block {block}", code=2)


def test_ml_kem_768_needs_under_16_kb_an_item(pqbench, backend):
    rows = pqbench.rows(f"--backend {backend} --scheme ml-kem-768 --batch 4 --min-samples 1")
    assert all(0 < row["device_bytes"] / 4 < 16000 for row in rows)


def test_ml_dsa_65_needs_under_64_kb_an_item(pqbench, backend):
    batch = "auto" if backend == "cuda" else 4
    rows = pqbench.rows(f"--backend {backend} --scheme ml-dsa-65 --batch {batch} --min-samples 1")
    assert [0 < row["device_bytes"] / row["batch"] < 64000 for row in rows] == [True] * 6


def test_frodo_976_needs_under_256_kb_an_item(pqbench, backend):
    options = f"--backend {backend} --scheme frodokem-976-aes --method tensor --batch 1"
    rows = pqbench.rows(f"{options} --min-samples 1")
    assert [0 < row["device_bytes"] < 256000 for row in rows] == [True] * 3
    kinds = {stage["name"].split("-")[0] for row in rows for stage in row["stages"]}
    assert kinds == {"hash", "sample", "product", "pack", "unpack", "compare"}


def test_frodos_products_take_a_last_tile_that_is_not_full(pqbench, backend):
    words = "--scheme efrodokem-976-shake --op matmul --batch 2 --grid 1,auto --keys distinct"
    assert (
        "10 of 10 configurations passed"
        in pqbench.run(f"verify --backend {backend} {words}").stdout
    )


@pytest.mark.parametrize(
    "words",
    [
        "cyclic-251 --batch 4099",
        "lac-128 --op polymul --batch 2051",
        "ntruhrss701 --op polymul --batch 771",
    ],
)
def test_tensortrus_kernel_for_large_batches_is_right(pqbench, backend, words):
    fast = "--pool 67 --min-samples 1 --min-time 0"
    (row,) = pqbench.rows(f"--backend {backend} --method tensortru {fast} --scheme {words}")
    assert row["status"] == "ok"
    assert "=coarse:" in row["schedule"]


def test_tensortru_serves_any_batch_with_any_grid(pqbench, backend):
    words = "--scheme cyclic-251 --method tensortru --batch 1,65,259 --grid 1,7 --block 128,256"
    assert "12 of 12" in pqbench.run(f"verify --backend {backend} {words}").stdout


def test_a_block_of_any_size_shares_a_schoolbook_product(pqbench, backend):
    words = "--scheme cyclic-251 --method schoolbook --batch 5 --grid 2 --block 32,96,256"
    rows = pqbench.rows(f"--backend {backend} {words} --min-samples 1")
    assert [(row["status"], "=fine:" in row["schedule"]) for row in rows] == [("ok", True)] * 3


def test_a_matrix_shape_that_needs_padding_is_right_on_both_units(pqbench, backend):
    assert "2 of 2" in pqbench.run(f"verify --backend {backend} --scheme frodo-ii-server").stdout


def test_keys_past_4_gib_are_right(pqbench, cuda):
    options = "--backend cuda --scheme ml-kem-768 --op keygen,decaps --method butterfly"
    assert [row["status"] for row in pqbench.rows(f"{options} --batch 1800001")] == ["ok", "ok"]


def test_messages_past_4_gib_are_right(pqbench, cuda):
    options = "--backend cuda --scheme ml-dsa-44 --op verify --method butterfly --message-bytes 64k"
    assert [row["status"] for row in pqbench.rows(f"{options} --batch 65601")] == ["ok"]


def test_host_scope_times_the_copies(pqbench, cuda):
    options = "--backend cuda --scheme ml-kem-768 --op encaps --method butterfly --batch 8192"
    device, host = pqbench.rows(f"{options} --scope device,host")
    assert [host["stages"][i]["name"] for i in (0, -1)] == ["copy-in", "copy-out"]
    assert host["median_ns"] > device["median_ns"]
