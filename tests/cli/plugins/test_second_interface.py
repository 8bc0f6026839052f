"""A plug-in with a launch shape and parameters: tests/harness/plugins/tunable.c."""

import itertools
import os
import re
import shlex

import pytest
from conftest import BUILD, validate

PLUGINS = BUILD / "lib/test-plugins"
TUNABLE = f"--plugin {PLUGINS}/tunable.so --backend cpu --scheme toy --implementation tunable"
BRIEF = "--min-samples 2 --min-time 0 --max-noise 1000"


def test_with_no_flags_it_gets_its_defaults(faulty):
    document = faulty.sweep(f"{TUNABLE} {BRIEF} --batch 100")
    validate(document)
    (row,) = document["results"]
    assert (row["grid"], row["block"], row["param"]) == (4, 128, None)
    assert (row["schedule"], row["schedule_source"]) == (
        "block=128 grid=4 tile=2 unroll=1",
        "rules",
    )


def test_every_call_gets_the_launch_and_lies_between_set_up_and_tear_down(faulty):
    log = faulty.folder / "log"
    words = (
        f"sweep {TUNABLE} {BRIEF} --batch 5 --grid 7 --block 64 --param tile=4,16 --param unroll=0"
    )
    faulty.run(words, env=os.environ | {"TUNABLE_LOG": str(log)})
    assert [line for line, _ in itertools.groupby(log.read_text().splitlines())] == [
        f"{call} 5 7x64 {tile} 0" for tile in (4, 16) for call in ("set-up", "run", "tear-down")
    ]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--param tile=4:8:x2", ["tile=4", "tile=8"]),
        ("--param unroll=*", ["unroll=1", "unroll=0"]),
        ("--param UNROLL=0,tile=2,2,8", ["tile=2 unroll=0", "tile=8 unroll=0"]),
    ],
)
def test_parameters_are_swept_and_each_rows_command_repeats_it(faulty, flags, expected):
    rows = faulty.rows(f"{TUNABLE} {BRIEF} {flags}")
    assert [row["param"] for row in rows] == expected
    (again,) = faulty.rows(
        " ".join(shlex.split(rows[-1]["command"])[2:]).replace("--timeout 0.2", "")
    )
    assert (again["schedule"], again["schedule_source"]) == (rows[-1]["schedule"], "flags")


def test_a_config_file_takes_them_and_the_readers_tell_them_apart(faulty, pqbench):
    faulty.write("c.json", {"param": ["tile=2,8", "unroll=0"]})
    faulty.run(f"sweep {TUNABLE} {BRIEF} --config c.json -o r.json")
    assert (
        "2 rows are kept"
        in faulty.run(f"sweep {TUNABLE} {BRIEF} --config c.json -o r.json --resume").stderr
    )
    assert "2 same" in pqbench.run("compare r.json r.json").stdout
    assert re.findall(
        r"tile=\d", pqbench.run("export r.json --param tile=4:8:x2 --format md").stdout
    ) == ["tile=8"]


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--param tile=3", "tile is one of 2, 4, 8, 16"),
        ("--block 96", "multiples of 64 threads, up to 256"),
        ("--grid 2^32", "a grid has from 1 to"),
    ],
)
def test_what_it_cannot_take_is_unsupported(faulty, flags, reason):
    (row,) = faulty.rows(f"{TUNABLE} {flags}", code=2)
    assert row["status"] == "unsupported"
    assert reason in row["reason"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--param tyle=2", "did you mean tile?"),
        ("--param 2", "is not NAME=VALUES"),
        ("--param tile=auto", "param tile: "),
        ("--param tile=", "param tile: "),
    ],
)
def test_a_bad_parameter_is_refused(faulty, flags, message):
    assert message in faulty.run(f"sweep {TUNABLE} {flags}", code=2).stderr


def test_a_parameter_that_nothing_selected_has_gets_a_notice(faulty):
    words = (
        f"sweep --plugin {PLUGINS}/tunable.so --backend cpu --scheme saber --param tile=2 --dry-run"
    )
    assert "--param tile has no effect" in faulty.run(words).stderr


@pytest.mark.parametrize(
    ("flaw", "message"),
    [
        ("reserved-name", "the parameter name 'grid' is taken"),
        ("twins", "the parameter name 'tile' is taken"),
        ("no-values", "needs from 1 to 1024 values"),
        ("no-parameters", "its parameters are missing"),
        ("odd-shapes", "its shapes need"),
        ("declines", "not today"),
    ],
)
def test_a_flaw_is_named(faulty, flaw, message):
    done = faulty.run(f"sweep {TUNABLE}", code=2, env=os.environ | {"TUNABLE_FLAW": flaw})
    assert message in done.stdout + done.stderr


def test_the_cuda_example_is_right_at_every_option(pqbench, cuda):
    example = f"--plugin {PLUGINS}/ntt.so --implementation example --op ntt"
    rows = pqbench.rows(
        f"{example} {BRIEF} --batch 1,1001 --grid auto,3 --block 32,512 --param polys=*"
    )
    assert [row["status"] for row in rows] == ["ok"] * 24
