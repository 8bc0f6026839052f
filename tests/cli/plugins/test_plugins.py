"""`--plugin`. The libraries' sources are in tests/harness/plugins and examples/openssl."""

import json
import os
import shutil
import subprocess

import pytest
from conftest import BUILD, hang_limit, machine, validate

PLUGINS = BUILD / "lib/test-plugins"
TOY = f"--plugin {PLUGINS}/toy.so --scheme toy"
ON_GPU = f"--plugin {PLUGINS}/device.so"
UNCHECKED = f"--plugin {PLUGINS}/unchecked.so --backend cpu --scheme ml-kem-768 --op encaps"


@pytest.fixture
def openssl():
    if not (BUILD / "lib/plugins/openssl.so").exists():
        pytest.skip("this build's OpenSSL is older than 3.5")
    return "--plugin openssl --backend cpu"


def by_method(rows):
    return {row["method"]: row for row in rows}


def test_a_host_plugin_is_verified_and_timed_in_the_kernels_own_run(faulty, backend):
    document = faulty.sweep(f"{TOY} --backend {backend} --method good,by-item --block 64")
    validate(document)
    fields = ("implementation", "backend", "block", "items_verified")
    assert [tuple(row[field] for field in fields) for row in document["results"]] == [
        ("pqbench", backend, 64, 67),
        *[("toy", "cpu", None, document["results"][1]["batch"])] * 2,
    ]
    _, whole, by_item = document["results"]
    assert whole["ops_per_s"] > 0
    assert (whole["cpu_threads"], by_item["cpu_threads"]) == (
        None,
        machine()["processor"]["threads"],
    )
    assert [(p["name"], p["version"]) for p in document["build"]["plugins"]] == [("toy", "1.2")]


def test_each_fault_of_a_plugin_costs_only_its_own_row(faulty):
    options = f"{TOY} --backend cpu --implementation toy --batch 9 --hang-limit 1 --min-time 0"
    rows = by_method(faulty.rows(f"{options} --max-noise 1e9", code=1))
    assert {method: (row["status"], row["reason"]) for method, row in rows.items()} == {
        "crashes": ("failed", "it crashed: Aborted"),
        "hangs": ("failed", "it hung: no progress for 1 s (--hang-limit)"),
        "fails": ("failed", "the plug-in gave status 2"),
        "declines": ("unsupported", "the plug-in says: not today"),
        "spoils-last-item": (
            "incorrect",
            "item 8: output is wrong at byte 15: expected 48, got 49; "
            "1 of 9 items and 1 byte differ, none left unwritten",
        ),
        "overruns-scratch": ("incorrect", "a stray write to byte 1 past the end of scratch memory"),
        "good": ("ok", None),
        "by-item": ("ok", None),
        "prints": ("ok", None),
    }


def test_a_plugins_row_has_a_command_that_gives_that_row_alone(faulty):
    shutil.copy(PLUGINS / "toy.so", faulty.folder / "it's.so")
    (row,) = faulty.rows("--plugin it's.so --backend cpu --scheme toy --method by-item")
    command = row["command"].replace("pqbench", str(faulty.path), 1)
    again = subprocess.check_output(f"{command} -o -", shell=True, cwd="/")
    assert [other["command"] for other in json.loads(again)["results"]] == [row["command"]]


def test_a_sweep_is_not_resumed_with_another_build_of_its_plugin(faulty):
    library = faulty.folder / "toy.so"
    shutil.copy(PLUGINS / "toy.so", library)
    words = "sweep --plugin toy.so --backend cpu --scheme toy --method good --timeout 0 -o run.json"
    faulty.run(words)
    library.write_bytes(library.read_bytes() + b"\0")
    assert "another build (plugins" in faulty.run(f"{words} --resume", code=2).stderr


@pytest.mark.parametrize(
    ("flaw", "message"),
    [
        ("later-abi", "it is for plug-in interface 2, and pqbench_plugin_info is for interface 1"),
        ("null", "not a pqbench plug-in"),
        ("our-name", "the name 'pq-bench' is taken"),
        ("odd-name", "the name 'My Toy' is not lower-case"),
        ("unknown-scheme", "implementation 1: unknown scheme 'kyber-786'; did you mean kyber-768?"),
        ("no-op", "implementation 1: unknown op ''"),
        ("twins", "implementation 1: toy increment is there twice"),
        ("unknown-flag", "implementation 1: it has no `run`, or an unknown place or flag"),
        ("no-run", "implementation 1: it has no `run`"),
    ],
)
def test_a_flawed_plugin_is_refused_with_the_cause(faulty, flaw, message):
    done = faulty.run(f"list {TOY}", code=2, env=os.environ | {"TOY_PLUGIN_FLAW": flaw})
    assert f"toy.so: {message}" in done.stderr


def test_what_is_no_plugin_is_refused(faulty):
    assert "absent.so: cannot load it" in faulty.run("list --plugin absent.so", code=2).stderr
    library = next((BUILD / "lib").glob("libcrypto.so*"))
    assert "not a pqbench plug-in" in faulty.run("list --plugin", library, code=2).stderr
    assert "is taken" in faulty.run(f"list {TOY} {TOY}", code=2).stderr


def test_a_plugin_with_no_key_check_is_measured_only_if_it_says_so(pqbench):
    rows = by_method(pqbench.rows(f"{UNCHECKED} --batch 30 --timeout 0", code=1))
    assert {method: (row["status"], row["key_check"]) for method, row in rows.items()} == {
        "reference": ("ok", True),
        "admits": ("ok", False),
        "conceals": ("incorrect", True),
    }
    assert rows["conceals"]["reason"].startswith("item 21: ")
    assert (rows["admits"]["kat"], rows["admits"]["items_verified"]) == ("passed", 30)

    table = pqbench.run(f"sweep {UNCHECKED} --method admits --keys * --batch 3 --timeout 0").stdout
    assert table.count("ok [1] [2]") == 2  # The first is for its one sample.
    assert "[2] it does not make the standard's check of the key" in table


def test_openssl_agrees_with_the_reference(pqbench, openssl):
    rows = pqbench.rows(f"{openssl} --implementation openssl --batch 32 --timeout 0")
    assert len({(row["scheme"], row["op"]) for row in rows}) == 18
    assert {(row["status"], row["kat"]) for row in rows} == {("ok", "passed")}


def test_openssl_agrees_on_every_form_of_message(pqbench, openssl):
    words = f"verify {openssl} --implementation openssl --scheme ml-dsa-44 --op sign,verify"
    assert "2 of 2 configurations passed" in pqbench.run(f"{words} --batch 40").stdout


@pytest.mark.parametrize(("family", "cases"), [("ml-kem", 180), ("ml-dsa", 189)])
def test_openssl_passes_the_acvp_files(pqbench, openssl, vectors, family, cases):
    done = pqbench.run(f"verify {openssl} --implementation openssl", vectors / family / "acvp")
    assert f"{cases} of {cases} cases passed" in done.stdout


def test_a_plugin_for_the_gpu_is_listed_and_planned_without_one(faulty):
    rows = json.loads(faulty.run(f"list {ON_GPU} --json --implementation gpu --op decaps").stdout)
    assert {(row["backend"], row["keys"], row["scope"]) for row in rows} == {
        ("cuda", keys, scope) for keys in ("distinct", "shared") for scope in ("device", "host")
    }
    words = f"sweep {ON_GPU} --dry-run --backend cuda --scheme toy --method good --block 32,64"
    assert [line.count("gpu") for line in faulty.run(words).stdout.splitlines()] == [0, 0, 0, 1]


def test_a_plugin_on_the_gpu_is_verified_and_timed(faulty, cuda):
    options = f"{ON_GPU} --scheme toy --implementation gpu --batch 1000 {hang_limit(cuda)}"
    rows = by_method(faulty.rows(options, code=1))
    assert {method: row["status"] for method, row in rows.items()} == {
        "crashes": "failed",
        "hangs": "failed",
        "spoils-last-item": "incorrect",
        "good": "ok",
        "takes-2-ms": "ok",
    }
    assert rows["good"]["median_ns"] < 1e6 < 1.9e6 < rows["takes-2-ms"]["median_ns"] < 3e6


def test_a_kem_plugin_on_the_gpu_runs_beside_our_kernel(faulty, cuda):
    axes = "--scheme ml-kem-768 --op decaps --method butterfly --keys * --scope * --batch 9"
    rows = faulty.rows(f"{ON_GPU} {axes}")
    assert [row["implementation"] for row in rows] == ["pqbench"] * 4 + ["gpu"] * 4
    assert {(row["status"], row["kat"], row["backend"]) for row in rows} == {("ok", "passed", cuda)}
    assert [stage["name"] for stage in rows[-1]["stages"]] == ["copy-in", "plug-in", "copy-out"]
