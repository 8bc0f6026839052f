"""Ten times the rows take about ten times the work."""

import sys

import pytest

from .made_up import cpu_row, row, stages


def rows(count):
    """Both the workloads and the rows of one workload grow."""
    times = stages(hash_key=1, encrypt=2)
    made = [row(scheme=f"s{n}", stages=times, samples=2) for n in range(count)]
    made += [cpu_row(5, scheme=f"s{n}") for n in range(count)]
    made += [row(op="ntt", method=f"m{n}", bound="memory") for n in range(count)]
    return made + [row(status="failed", batch=n + 1, reason=str(n)) for n in range(count)]


def lines_run(action):
    """Unlike a time, this count is the same on a busy machine."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace if "pqbench_plots" in frame.f_code.co_filename else None

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize(
    "command",
    [
        "summary r.json r.json --batch auto",
        "export r.json --stages",
        "export r.json --format tex",
        "compare r.json r.json",
        "report r.json r.json --force",
    ],
)
def test_the_work_grows_linearly(pqbench, write, command):
    def work(count):
        write("r.json", rows(count))
        return lines_run(lambda: pqbench(command))

    work(1)  # Imports and caches.
    small, middle, large = map(work, (60, 120, 600))
    assert (large - middle) / 480 < 1.1 * (middle - small) / 60
