"""The runtime by itself, and what a row says of how it was run."""

import pytest
from conftest import BUILD, call, validate

FAST = "--min-samples 1 --min-time 0"
ENCAPS = "--scheme ml-kem-512 --op encaps --method butterfly"
RUNTIME_ONLY = BUILD / "pqbench-runtime-only"


def test_the_runtime_alone_gives_the_references_shared_secrets(pqbench, backend):
    lines = call(RUNTIME_ONLY, backend).splitlines()
    assert len(set(lines)) == 200
    records = []
    for count, line in enumerate(lines):
        seeds, pk, sk, m, ct, sent, received = line.split()
        assert sent == received
        fields = {
            "d": seeds[:64],
            "z": seeds[64:],
            "pk": pk,
            "sk": sk,
            "m": m,
            "ct": ct,
            "ss": sent,
        }
        records += [
            f"count = {count}",
            *(f"{name} = {value}" for name, value in fields.items()),
            "",
        ]
    (pqbench.folder / "run.rsp").write_text("\n".join(records))
    for op in ("keygen", "encaps", "decaps"):
        done = pqbench.run(f"verify run.rsp --backend cpu --scheme ml-kem-768 --op {op}")
        assert "200 of 200 cases passed" in done.stdout


def test_the_runtime_alone_links_neither_openssl_nor_the_harness():
    assert "libcrypto" not in call("ldd", RUNTIME_ONLY)
    symbols = call("nm", "--demangle", RUNTIME_ONLY)
    assert "pqbench::Plan::bind" in symbols
    assert [
        name for name in ("EVP_", "Checker", "::reference::", "nlohmann") if name in symbols
    ] == []


def test_a_row_has_its_schedule_and_each_stage_its_kind_and_unit(pqbench, backend):
    document = pqbench.sweep(f"--backend {backend} {ENCAPS} --batch 3 --path latency {FAST}")
    validate(document)
    (row,) = document["results"]
    # From sm_90 on, a GPU runs these in one chain, with no branch.
    assert row["schedule"].replace(
        "chained sample-matrix=warp:12x32", "sample-matrix=warp:12x32@1"
    ) == (
        "slices=1 sample-matrix=warp:12x32@1 hash-key=warp:3x32 hash-seed=warp:3x32"
        " sample-noise=warp:9x32 sample-wide-noise=warp:6x32 encrypt=main:1x128"
    )
    assert [(stage["kind"], stage["unit"]) for stage in row["stages"]] == [
        *((kind, "alu") for kind in ("sample", "hash", "hash", "sample", "sample")),
        ("product", "int32"),
    ]


def test_the_reference_has_no_schedule(pqbench):
    (row,) = pqbench.rows(f"--backend cpu --scheme saber --op keygen --batch 1 {FAST}")
    assert (row["schedule"], row["stages"][0]["unit"]) == (None, None)


@pytest.mark.parametrize(
    ("words", "slices", "is_announced"),
    [("", 4, False), ("--grid 3", 1, True), ("--grid 3 --slices 4", 4, False)],
)
def test_a_grid_turns_slicing_off_only_with_a_notice(
    pqbench, emulator, words, slices, is_announced
):
    done = pqbench.run(f"sweep --backend emulator {ENCAPS} --batch 960 {FAST} {words} -o out.json")
    assert pqbench.read("out.json")["results"][0]["slices"] == slices
    assert ("--slices 4 keeps the slices" in done.stderr) == is_announced


def test_a_write_that_a_stage_does_not_declare_is_caught(faulty, emulator):
    (row,) = faulty.rows("--backend emulator --op encaps --method hides-write", code=1)
    assert "stage sample-matrix writes to scratch buffer" in row["reason"]


def test_a_value_outside_its_asserted_range_is_incorrect(faulty, emulator):
    (row,) = faulty.rows("--backend emulator --scheme toy --method leaves-range", code=1)
    assert row["reason"] == "stage increment: the index is 66, outside [0, 65]"


def test_the_kernel_in_the_manual_passes(faulty, backend):
    done = faulty.run(f"verify --backend {backend} --method horner --op ntt")
    assert "1 of 1 configurations passed" in done.stdout
