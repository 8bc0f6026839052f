"""A comparison fails on a regression, and on nothing else."""

import itertools
import json
import random
from pathlib import Path

import pytest

from . import ROOT
from .made_up import row, sampled_row

COMPARE = "compare a.json b.json"
CASES = ROOT / "tests/data/compare"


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
        (1.08, 1, "", "slower", 1),
        (1.14, 10, "", "noisy", 0),  # B's fastest sample is quicker than A's median.
        (1.40, 10, "", "slower", 1),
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


def test_stalls_do_not_hide_a_threefold_slowdown(pqbench):
    steady, slow = CASES / "steady.json", CASES / "three-times-slower.json"
    assert verdicts(pqbench(f"compare {steady} {slow}", code=1)) == ["slower"]
    assert verdicts(pqbench(f"compare {slow} {steady}")) == ["faster"]


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_two_runs_of_one_build_with_two_modes_do_not_differ(pqbench, order):
    files = " ".join(str(CASES / f"same-build-{number}.json") for number in order)
    assert verdicts(pqbench(f"compare {files}")) == ["same", "noisy", "noisy", "same", "same"]


def test_a_tenth_is_caught_in_every_released_row_without_a_doubt(pqbench):
    stored = ROOT / "tests/data/compare/same-build-1.json", ROOT / "results/h100-icicle.json"
    for path in stored:
        run = json.loads(path.read_text())
        for each in run["results"]:
            each.update({k: 1.1 * ns for k, ns in each.items() if k.endswith("_ns") and ns})
        Path("b.json").write_text(json.dumps(run))
        lines = pqbench(f"compare {path} b.json", code=1).out.split("\n\n")[0].splitlines()[1:]
        assert {line.split()[-1] for line in lines if "unsettled" not in line} == {"slower"}


def rounds_at(*medians_ns, spread=0.002):
    return [[ns * (1 + spread * step / 5) for step in range(-5, 6)] for ns in medians_ns]


@pytest.mark.parametrize("time_ns", [30e3, 4e6])
@pytest.mark.parametrize("spread", [0.002, 0.02])
def test_rounds_within_3_percent_always_catch_a_tenth_and_never_a_phantom(
    pqbench, write, time_ns, spread
):
    runs = list(itertools.combinations_with_replacement([1, 1.015, 1.03], 3))
    pairs = list(itertools.product(runs, repeat=2))

    def write_side(path, side, factor):
        times = ([factor * time_ns * level for level in pair[side]] for pair in pairs)
        rows = (sampled_row(*rounds_at(*ns, spread=spread)) for ns in times)
        write(path, [made | {"method": f"m{index}"} for index, made in enumerate(rows)])

    write_side("a.json", 0, 1)
    write_side("b.json", 1, 1)
    assert set(verdicts(pqbench(COMPARE))) == {"same"}
    write_side("b.json", 1, 1.1)
    assert set(verdicts(pqbench(COMPARE, code=1))) == {"slower"}


def two_modes(slow_share, factor=1):
    return [factor * (120e3 if n < 100 * slow_share else 95e3) + n for n in range(100)]


@pytest.mark.parametrize("rounds", [1, 3])
def test_a_median_that_hops_between_two_modes_is_noise(pqbench, write, rounds):
    write("a.json", [sampled_row(*[two_modes(0.35)] * rounds)])
    write("b.json", [sampled_row(*[two_modes(0.65)] * rounds)])
    assert verdicts(pqbench(COMPARE)) == ["noisy"]


def test_rounds_that_agree_catch_a_tenth_despite_two_modes(pqbench, write):
    write("a.json", [sampled_row(*[two_modes(0.35)] * 3)])
    write("b.json", [sampled_row(*[two_modes(0.35, factor=1.1)] * 3)])
    assert verdicts(pqbench(COMPARE, code=1)) == ["slower"]


@pytest.mark.parametrize(
    ("a_ns", "b_ns", "flags", "verdict"),
    [
        ([1e6], [1.06e6], "", "noisy"),
        ([1e6], [1.10e6], "", "slower"),
        ([1e6], [1.02e6], "--threshold 1", "slower"),
        ([1e6] * 3, [1.06e6] * 3, "", "slower"),
        ([1e6, 0.9e6, 1.1e6], [1.1e6, 1e6, 1.2e6], "", "noisy"),
        ([4096] * 3, [5120] * 3, "", "noisy"),
        ([4096] * 3, [6144] * 3, "", "slower"),
    ],
    ids=["drift", "one round", "threshold", "rounds", "rounds apart", "one tick", "two ticks"],
)
def test_the_noise_follows_from_what_the_rounds_can_know(
    pqbench, write, a_ns, b_ns, flags, verdict
):
    write("a.json", [sampled_row(*rounds_at(*a_ns))])
    write("b.json", [sampled_row(*rounds_at(*b_ns))])
    printed = pqbench(f"{COMPARE} {flags}", code=int(verdict == "slower"))
    assert verdicts(printed) == [verdict]
    assert ("--repeat 3" in printed.err) == (len(a_ns) == 1)


def test_stalls_do_not_hide_a_tenth_where_there_are_quartiles(pqbench, write):
    chance = random.Random(0)

    def stalling(ns):
        return sampled_row([ns * chance.choice([1] * 9 + [100]) for _ in range(200)])

    write("a.json", [stalling(1e6)])
    write("b.json", [stalling(1.1e6)])
    assert verdicts(pqbench(COMPARE, code=1)) == ["slower"]


@pytest.mark.parametrize(
    ("slowdown", "gpu", "verdict"),
    [(1.39, "Made-up GPU", "noisy"), (2, "Made-up GPU", "slower"), (1.39, "Other", "slower")],
)
def test_a_slower_bus_is_named_and_excuses_only_its_own_share(
    pqbench, write, slowdown, gpu, verdict
):
    def rows(rate):
        return [row(rate, scope="host", bound="copy"), row(bound="keccak")]

    write("a.json", rows(1e6), ceilings={"copy_bytes_per_s": 55e9, "memory_bytes_per_s": 1e12})
    peaks = {"copy_bytes_per_s": 40e9, "memory_bytes_per_s": 2e12}
    write("b.json", rows(1e6 / slowdown), ceilings=peaks, name=gpu)
    printed = pqbench(COMPARE, code=int(verdict == "slower"))
    assert verdicts(printed) == [verdict, "same"]
    assert "copy peak -27%" in printed.out.splitlines()[1]
    assert "55.0 GB/s in A, 40.0 GB/s in B: -27%, in 1 row" in printed.out
    assert "Memory" not in printed.out


@pytest.mark.parametrize(
    ("bound", "peak", "title"),
    [
        ("aes", "aes_blocks_per_s", "AES blocks"),
        ("read", "read_bytes_per_s", "Memory reads"),
        ("integer", "int32_multiply_adds_per_s", "INT32 multiply-adds"),
        ("novelty", "novelty_things_per_s", "novelty things"),
    ],
)
def test_any_changed_peak_is_named(pqbench, write, bound, peak, title):
    write("a.json", [row(2e6, bound=bound)], ceilings={peak: 2e9})
    write("b.json", [row(1e6, bound=bound)], ceilings={peak: 1e9})
    assert f"{title} ({peak}): 2.00 G" in pqbench(COMPARE, code=1).out


@pytest.mark.parametrize(("slowdown", "verdict"), [(1.25, "noisy"), (2, "slower")])
def test_throttling_excuses_only_what_the_clock_lost(pqbench, write, slowdown, verdict):
    write("a.json", [row(sm_clock_mhz=2000)])
    write("b.json", [row(1e6 / slowdown, sm_clock_mhz=1600, throttled=True)])
    printed = pqbench(COMPARE, code=int(verdict == "slower"))
    assert verdicts(printed) == [verdict]
    assert "B throttled" in printed.out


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
