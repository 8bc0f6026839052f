"""The axis flags select rows as they select configurations in a sweep."""

import csv
import io

import pytest
from pqbench_plots.amounts import parse_amounts
from pqbench_plots.errors import UsageError

from .made_up import READING_COMMANDS, cpu_row, row

ROWS = {
    "small": row(batch=64, reduction="k2red"),
    "large": row(batch=1024, reduction="k2red"),
    "shaped": row(scheme="ml-kem-512", reduction="shoup", grid_requested="2sm", grid=264),
    "saber": row(scheme="saber", op="decaps", method="dp2a"),
    "cpu": cpu_row(5, scheme="saber"),
}


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--scheme ML_KEM768", "small large"),
        ("--scheme ml-kem-*", "small large shaped"),
        ("--scheme *5?2,saber", "shaped saber cpu"),
        ("--scheme *512 --scheme saber --op encaps", "shaped cpu"),
        ("--reduction shoup", "shaped saber cpu"),
        ("--backend cpu", "cpu"),
        ("--batch 1k", "large"),
        ("--batch 16:4096:x4", "small large"),
        ("--batch auto", "large shaped saber cpu"),
        ("--grid 2sm --backend cuda", "shaped"),
        ("--grid 264 --backend cuda", "shaped"),
    ],
)
def test_flags_select_these_rows(pqbench, write, flags, names):
    write("r.json", [made | {"command": name} for name, made in ROWS.items()])
    lines = csv.DictReader(io.StringIO(pqbench(f"export r.json {flags}").out))
    assert [line["command"] for line in lines] == names.split()


@pytest.mark.parametrize("command", READING_COMMANDS)
@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--scheme saber,sabre", "no row has 'sabre'; there are: ml-kem-512, ml-kem-768, saber"),
        ("--scheme ml-kem-* --op decaps", "with --scheme ml-kem-*, there are: encaps"),
        ("--batch 7", "there are: 64, 1000, 1024"),
        ("--split karatsuba", "no row has a value for split"),
        ("--op encaps,", "a comma too many"),
        ("--batch 1,024", "thousands separator"),
    ],
)
def test_an_empty_selection_is_one_line_that_names_what_exists(
    pqbench, write, command, flags, message
):
    write("r.json", list(ROWS.values()))
    (line,) = pqbench(f"{command} {flags}", code=2).err.splitlines()
    assert message in line


def test_compare_judges_only_the_selected_rows(pqbench, write):
    write("a.json", [row(2e6), row(op="decaps")])
    write("b.json", [row(1e6), row(op="decaps")])
    assert "\n1 same;" in pqbench("compare a.json b.json --op decaps").out
    assert "\n1 slower;" in pqbench("compare a.json b.json --op encaps", code=1).out


def test_a_file_with_no_selected_row_is_named(pqbench, write):
    write("a.json", [row()])
    write("b.json", [row(op="decaps")])
    assert "b.json: none of its rows" in pqbench("summary a.json b.json --op encaps").err
    (line,) = pqbench("compare a.json b.json --op encaps", code=2).err.splitlines()
    assert "no configuration in common" in line


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1k,64K,1M", "1024 65536 1048576"),
        ("1e6,2^16,1.5k", "1000000 65536 1536"),
        ("64,128,256", "64 128 256"),
        ("1,128", "1 128"),
        ("68:272:68", "68 136 204 272"),
        ("1k:64k:X8", "1024 8192 65536"),
        ("3:5", "3 4 5"),
        ("1sm:8SM:x2,Auto", "1sm 2sm 4sm 8sm auto"),
    ],
)
def test_amounts_are_read(text, values):
    assert parse_amounts(text, allow_sm=True) == set(values.split())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((text, "separator") for text in ("1,000", "1,048,576", "65,536", "1:4,096:x2")),
        *((text, "not a whole number") for text in ("0", "-1", "1.5", "2^99", "1e99", "1:9:x1")),
        ("9:1", "ends before it starts"),
        ("1:2:3:4", "not a range"),
        ("1:2sm", "SMs at one end"),
        ("1:1e12", "over 100,000 values"),
    ],
)
def test_bad_amounts_are_refused(text, message):
    with pytest.raises(UsageError, match=message):
        parse_amounts(text, allow_sm=True)


def test_a_list_of_blocks_is_never_one_large_number():
    assert parse_amounts("32,768", allow_sm=False, may_be_large=False) == {"32", "768"}
    with pytest.raises(UsageError, match="thousands separator"):
        parse_amounts("49,152", allow_sm=False)
