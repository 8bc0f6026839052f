"""A file is read whole, or refused with its name and the cause."""

import json
from dataclasses import fields
from pathlib import Path

import pytest
from pqbench_plots.results import load
from pqbench_plots.row import Row, Stage

from . import ROOT
from .made_up import READING_COMMANDS, document, row, stages

STORED = sorted([*(ROOT / "tests/data").glob("result-v*.json"), *(ROOT / "results").glob("*.json")])


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_stored_files_open_whole(path):
    assert len(load(path).rows) == len(json.loads(path.read_text())["results"])


def test_every_field_of_the_schema_is_read_and_so_exported():
    schema = json.loads((ROOT / "docs/result.schema.json").read_text())["$defs"]
    for kind in (Row, Stage):
        described = set(schema[kind.__name__.lower()]["properties"])
        assert described - {field.name for field in fields(kind)} == set()


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_stored_files_work_in_every_command(pqbench, path):
    Path("r.json").write_bytes(path.read_bytes())
    first = load(path).timed[0]
    for command in (*READING_COMMANDS, "plot r.json --x method", "export r.json --stages"):
        assert pqbench(f"{command} --scheme {first.scheme} --op {first.op}").out


def test_fields_of_a_later_release_are_ignored(write):
    results = write("r.json", [row(5, novelty=[1])], ceilings={"novelty": "x"})
    assert results.timed[0].rate == 5
    assert results.device.ceilings == {}


def kind_labels(write, timed_stages):
    (loaded,) = write("r.json", [row(stages=timed_stages)]).rows
    return [stage.kind_label for stage in loaded.stages]


def test_a_stages_kind_is_read_from_the_file_whatever_its_name(write):
    kinds = ["copy", "sample", "product", "hash", "other"]
    labels = kind_labels(write, [{"name": "hash-key", "kind": kind} for kind in kinds])
    assert labels == ["copies", "sampling", "products", "hashing", "other"]


def test_a_kind_from_a_later_release_counts_as_other(write):
    assert kind_labels(write, [{"name": "hash-key", "kind": "novelty"}]) == ["other"]


def test_a_stage_of_an_older_file_gets_its_kind_from_its_name(write):
    old = stages(copy_in=1, sample_noise=1, product_key=1, generate_keys=1, hash_key=1, pack=1)
    labels = kind_labels(write, old)
    assert labels == ["copies", "sampling", "products", "products", "hashing", "other"]


def with_row(**changes):
    return json.dumps(document([row() | changes])).encode()


@pytest.mark.parametrize("command", READING_COMMANDS)
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "r.json:1: not valid JSON"),
        (b"\xff\xfe", "not a pqbench result file"),
        (b"[" * 100_000, "not a pqbench result file"),
        (b"[]", "not a JSON object"),
        (b'{"schema_version": 1}', "it lacks 'run'"),
        (b'{"schema_version": 2}', "its schema_version is 2"),
        (json.dumps(document({})).encode(), "results is not an array"),
        (json.dumps(document([3])).encode(), "results[0] is not an object"),
        (with_row(scheme=None), "it lacks results[0].scheme"),
        (with_row(scheme="x" * 201), "results[0].scheme has over 200 characters"),
        (with_row(batch="64"), "results[0].batch is not of type int"),
        (with_row(batch=0), "results[0].batch is out of range"),
        (with_row(ops_per_s=float("nan")), "results[0].ops_per_s is out of range"),
        (with_row(median_ns=-1), "results[0].median_ns is out of range"),
        (with_row(stages=[{"name": 1}]), "results[0].stages[0].name is not of type str"),
        (with_row(stages=[{"name": "x", "kind": 1}]), "stages[0].kind is not of type str"),
        (with_row(stages=[3]), "results[0].stages[0] is not an object"),
        (with_row(doubts="throttled"), "results[0].doubts is not an array"),
        (with_row(doubts=[1]), "results[0].doubts[0] is not of type str"),
        (with_row(stages=3), "results[0].stages is not an array"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused(pqbench, command, content, message):
    Path("r.json").write_bytes(content)
    (line,) = pqbench(command, code=2).err.splitlines()
    assert message in line
    assert [path.name for path in Path().iterdir()] == ["r.json"]


def test_a_file_that_is_not_there_is_named(pqbench):
    assert "nowhere.json" in pqbench("report nowhere.json", code=2).err


def test_a_files_text_cannot_command_a_terminal(write):
    results = write("r.json", [row(method="a\x1b[2J\nb\ud800")])
    assert results.rows[0].method == r"a\x1b[2J b\ud800"
