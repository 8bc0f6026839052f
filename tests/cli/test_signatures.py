"""The axis `message_bytes`, and what a signature's rows say."""

import json

import pytest
from conftest import validate

FAST = "--backend cpu --scheme ml-dsa-44 --batch 2 --min-samples 1 --min-time 0"


def planned(pqbench, words):
    """Each configuration's cells, by column."""
    heading, *lines = pqbench.run(f"sweep --dry-run {words}").stdout.splitlines()
    return [dict(zip(heading.split(), line.split(), strict=True)) for line in lines]


def test_each_kind_of_scheme_has_its_own_three_operations(pqbench):
    rows = planned(pqbench, "--backend cpu --scheme saber,ml-dsa-65")
    assert [(row["op"], row["message_bytes"]) for row in rows] == [
        *((op, "-") for op in ("keygen", "encaps", "decaps", "keygen")),
        ("sign", "32"),
        ("verify", "32"),
    ]
    assert "message_bytes" not in planned(pqbench, "--backend cpu --scheme saber")[0]


@pytest.mark.parametrize(
    ("lengths", "expected"),
    [
        ("0,128", [0, 128]),
        ("0:64:32,32", [0, 32, 64]),
        ("1k:1M:x32", [1024, 32768, 1048576]),
    ],
)
def test_lengths_multiply_only_the_rows_with_a_message(pqbench, lengths, expected):
    words = "--backend cpu --scheme ml-dsa-44 --op keygen,sign"
    rows = planned(pqbench, f"{words} --message-bytes {lengths}")
    assert [row["message_bytes"] for row in rows] == ["-", *map(str, expected)]
    pqbench.write("c.json", {"message_bytes": expected})
    assert planned(pqbench, f"{words} --config c.json") == rows
    assert len(planned(pqbench, f"{words} --config c.json --message-bytes 5")) == 2


@pytest.mark.parametrize(
    ("lengths", "message"),
    [
        ("1048577", "message-bytes: '1048577' is not a whole number from 0 to 1048576"),
        ("1k:2M:x2", "'2M' is not a whole number from 0 to 1048576"),
        ("auto", "'auto' is not a whole number"),
        ("0:64:x2", "multiplies 0"),
        ("0:64:0", "'0' is not a whole number from 1"),
        ("65,536", "thousands separator"),
        ("0:99999", "over 100000 configurations"),
    ],
)
def test_a_bad_length_is_refused_at_once(pqbench, lengths, message):
    assert message in pqbench.run(f"sweep --backend cpu --message-bytes {lengths}", code=2).stderr


@pytest.mark.parametrize(
    ("words", "notice"),
    [
        ("sweep --dry-run --backend cpu --scheme saber", "it applies to sign and verify"),
        ("list --op sign", "--message-bytes has no effect on list"),
    ],
)
def test_a_length_that_changes_nothing_gets_a_notice(pqbench, words, notice):
    assert notice in pqbench.run(f"{words} --message-bytes 7").stderr


def test_a_row_counts_its_own_messages_and_the_mean_attempts(pqbench):
    document = pqbench.sweep(f"{FAST} --op sign --message-bytes 0,1M")
    validate(document)
    empty, longest = document["results"]
    for row in (empty, longest):
        assert (row["status"], row["kat"], row["mean_attempts"]) == ("ok", "passed", 4.36)
        assert "few-inputs" in row["doubts"]
    # sk, the coins, the form, two extents, the signature and its status.
    assert empty["bytes_moved"] == 2560 + 32 + 1 + 2 * 16 + 2420 + 1
    assert longest["bytes_moved"] - empty["bytes_moved"] == 2**20
    assert longest["keccak_permutations"] - empty["keccak_permutations"] == (2**20 + 66) // 136
    again = json.loads(pqbench.run(empty["command"].removeprefix("pqbench ") + " -o -").stdout)
    assert [row["message_bytes"] for row in again["results"]] == [0]


def test_lengths_are_told_apart_by_shards_merge_resume_and_the_tables(pqbench):
    words = f"sweep {FAST} --op verify --message-bytes 0,32,100"
    printed = pqbench.run(f"{words} --shard 1/3 -o 1.json").stdout
    assert "message_bytes" not in printed.splitlines()[0]
    assert "message_bytes=32" in printed
    pqbench.run("merge --lenient 1.json -o all.json")
    done = pqbench.run(f"{words} --resume -o all.json")
    assert "1 rows are kept, and 2 are left" in done.stderr
    assert "message_bytes" in done.stdout.splitlines()[0]
    assert "verify, 100 B messages" in done.stdout
    rows = pqbench.read("all.json")["results"]
    assert [(row["message_bytes"], row["mean_attempts"]) for row in rows] == [
        (length, None) for length in (0, 32, 100)
    ]


def test_the_headline_preset_has_every_set_and_both_methods(pqbench):
    rows = planned(pqbench, "--backend cuda --config headline")
    fields = ("scheme", "op", "method", "keys", "scope", "batch")
    found = {" ".join(row[field] for field in fields) for row in rows}
    for method in ("butterfly", "3-phase"):
        for op in ("sign", "verify"):
            for size in (44, 65, 87):
                assert f"ml-dsa-{size} {op} {method} distinct device 131072" in found
            for rest in ("shared device 131072", "distinct host 131072", "distinct device 1"):
                assert f"ml-dsa-65 {op} {method} {rest}" in found
