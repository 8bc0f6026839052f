"""The operations that the kernels' own source performs are those that each method predicts."""

import pytest

N = 256
FIELDS = ["modular_multiplications", "matrix_multiplications", "mma_calls"]


def rows(pqbench, words):
    return pqbench.rows(f"--backend emulator --batch 1 --min-samples 1 {words}")


def test_transforms_count_as_convkybers_table_3(pqbench, emulator):
    counted = {
        (row["method"], row["precision"], row["split"]): [row[field] for field in FIELDS]
        for row in rows(pqbench, "--scheme kyber-1024 --op ntt --precision * --split *")
    }
    # A tile product is two calls of mma.sync for each product of limbs, or one of WMMA. Schoolbook
    # limbs lie side by side along k, so one call makes two of their four products.
    assert counted == {
        ("butterfly", "int16", None): [7 * N / 2, 0, 0],
        ("butterfly", "int8", None): [7 * N / 2, 0, 0],
        ("scanning", "int16", "schoolbook"): [0, 8, 8 * 4],
        ("scanning", "int8", "schoolbook"): [0, 8, 8 * 2],
        ("2-phase", "int16", "schoolbook"): [0, 2, 4 + 4],
        ("2-phase", "int8", "schoolbook"): [0, 2, 4 + 4],
        ("2-phase", "int16", "karatsuba"): [0, 2, 6 + 6],
        ("2-phase", "int8", "karatsuba"): [0, 2, 4 + 6],
        ("3-phase", "int16", "schoolbook"): [N, 2, 4 + 4],
        ("3-phase", "int8", "schoolbook"): [N, 2, 4 + 4],
        ("3-phase", "int16", "karatsuba"): [N, 2, 6 + 6],
        ("3-phase", "int8", "karatsuba"): [N, 2, 4 + 6],
        ("3-phase", "fp16", None): [N, 2, 4 + 2],
        ("3-phase-wmma", "int16", "schoolbook"): [N, 2, 4 + 4],
        ("3-phase-wmma", "int8", "schoolbook"): [N, 2, 2 + 4],
    }


def test_longer_operations_count_as_their_transforms(pqbench, emulator):
    words = "--scheme kyber-768 --op intt,polyvec-ntt,ntt-chain --method 3-phase"
    assert [row["mma_calls"] for row in rows(pqbench, words)] == [8, 3 * 8, 64 * 8]


@pytest.mark.parametrize("k", [2, 3, 4])
def test_matrix_products_count_as_kybermats_tables(pqbench, emulator, k):
    counted = {
        row["matvec"]: (row["modular_multiplications"], row["modular_additions"])
        for row in rows(pqbench, f"--scheme kyber-{256 * k} --op matvec --matvec *")
    }
    entries, polys = k * k * N, k * N
    shared = ((polys + 3 * entries) / 2, (polys + 4 * entries) / 2)
    unshared = (2 * entries, 7 * entries / 2 - polys)
    # The NTT layer that four-parallel undoes on a matrix entry, or redoes on a result, takes n / 2
    # products and n additions; on a vector entry, n of each.
    assert counted == {
        "schoolbook": (5 * entries / 2, 2 * entries - polys),
        "schoolbook-cached": (2 * entries + polys / 2, 2 * entries - polys),
        "kybermat-2": shared,
        "kybermat-2t": shared,
        "kybermat-2-unshared": unshared,
        "kybermat-2t-unshared": unshared,
        "kybermat-4": (
            (9 * entries + 3 * polys) / 4 + (entries + 3 * polys) / 2,
            (14 * entries + 12 * polys) / 4 + entries + 2 * polys,
        ),
        "kybermat-4-unshared": (
            13 * entries / 4 + (3 * entries + polys) / 2,
            (29 * entries - 4 * polys) / 4 + 2 * entries + polys,
        ),
    }
