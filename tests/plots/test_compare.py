"""A comparison fails on a regression, and on nothing else."""

import pytest

from .made_up import row

COMPARE = "compare a.json b.json"


def verdicts(printed):
    return [line.split()[-1] for line in printed.out.split("\n\n")[0].splitlines()[1:]]


@pytest.mark.parametrize(
    ("time_ratio", "noise", "flags", "verdict", "code"),
    [
        (1.00, 0.1, "", "same", 0),
        (1.05, 0.1, "", "same", 0),
        (1.06, 0.1, "", "slower", 1),
        (1 / 1.06, 0.1, "", "faster", 0),
        (1.06, 0.1, "--threshold 10", "same", 0),
        (1.02, 0.1, "--threshold 1%", "slower", 1),
        (1.14, 10, "", "noisy", 0),  # Two noises of 10% make 14.1%.
        (1.15, 10, "", "slower", 1),
        (2.00, None, "", "noisy", 0),
    ],
)
def test_a_change_must_exceed_the_threshold_and_the_noise(
    pqbench, write, time_ratio, noise, flags, verdict, code
):
    write("a.json", [row(1e6, noise=noise)])
    write("b.json", [row(1e6 / time_ratio, noise=noise)])
    printed = pqbench(f"{COMPARE} {flags}", code)
    assert verdicts(printed) == [verdict]
    assert f" {time_ratio:.3f} " in printed.out
    assert ("the noise is unknown" in printed.err) == (noise is None)


@pytest.mark.parametrize(
    ("status", "verdict", "code"),
    [("incorrect", "broken", 1), ("failed", "broken", 1), ("unsupported", "untimed", 0)],
)
def test_a_row_that_stops_working_is_a_regression(pqbench, write, status, verdict, code):
    write("a.json", [row(), row(batch=1)])
    write("b.json", [row(), row(batch=1, status=status)])
    assert verdicts(pqbench(COMPARE, code)) == ["same", verdict]


def test_rows_match_on_the_shape_asked_for_and_other_gpus_are_warned_of(pqbench, write):
    write("a.json", [row(grid_requested="2sm", grid=264)])
    write("b.json", [row(grid_requested="2sm", grid=136)], name="Other GPU", sm_count=68)
    printed = pqbench(COMPARE)
    assert verdicts(printed) == ["same"]
    assert "the GPUs differ" in printed.err
    assert "Other GPU with 68 SMs" in printed.err


@pytest.mark.parametrize(
    "difference",
    [{"keys": "shared"}, {"scope": "host"}, {"implementation": "plug-in"}, {"batch": 7}],
    ids=str,
)
def test_unmatched_rows_are_listed_and_not_judged(pqbench, write, difference):
    write("a.json", [row(op="keygen"), row(1e6)])
    write("b.json", [row(1e3, **difference), row(op="keygen")])
    printed = pqbench(COMPARE)
    assert "Only in A:\n  ml-kem-768 encaps: 3-phase int16, batch 1000 (ok)" in printed.out
    assert "1 same, 1 only in A, 1 only in B" in printed.out
    assert not printed.err


def test_nothing_in_common_is_no_success(pqbench, write):
    write("a.json", [row(op="encaps")])
    write("b.json", [row(op="decaps")])
    assert "no configuration in common" in pqbench(COMPARE, code=2).err


def test_nothing_timed_is_no_success(pqbench, write):
    write("a.json", [row()])
    write("b.json", [row(status="unsupported")])
    assert "no configuration is timed in both" in pqbench(COMPARE, code=2).err


def test_unlike_conditions_are_warned_of(pqbench, write):
    write("a.json", [row(), row()], completed=False)
    write("b.json", [row(warm=True, throttled=True)])
    warnings = pqbench(COMPARE).err
    for warning in ("interrupted", "throttled", "L2 was flushed in one", "a later one repeats"):
        assert warning in warnings


@pytest.mark.parametrize("threshold", ["-1", "nan", "inf", "much"])
def test_a_threshold_must_be_a_percentage(pqbench, threshold):
    assert "not a number from 0 up" in pqbench(f"{COMPARE} --threshold={threshold}", code=2).err
