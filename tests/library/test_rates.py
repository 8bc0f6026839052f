"""From PyTorch tensors, ML-KEM-768 keeps 95% of its rate in a sweep. `pytest -s` shows the figures.

A rate is of calls that follow each other with no wait between, by the wall clock, and so it counts
Python, the allocation of the outputs, and erasing the workspace.
"""

import json
import statistics
import subprocess
import time

import pytest

from .c_library import BUILD

SCHEME, BATCH = "ml-kem-768", 262144


def sweep_rate(op):
    words = f"sweep --scheme {SCHEME} --op {op} --method 3-phase --batch {BATCH} --repeat 4 -o -"
    (row,) = json.loads(subprocess.check_output([BUILD / "pqbench", *words.split()]))["results"]
    return row["ops_per_s"]


def seconds_per_call(torch, call, in_a_row, samples):
    def sample():
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(in_a_row):
            call()
        torch.cuda.synchronize()
        elapsed = time.perf_counter() - start
        time.sleep(elapsed)  # A sweep's GPU also rests between samples, while it checks them.
        return elapsed / in_a_row

    sample()
    return statistics.median(sample() for _ in range(samples))


def calls_of(torch, kem, op, batch):
    """The operation with its coins given, and with its own."""

    def coins(length):
        return torch.randint(256, (batch, length), dtype=torch.uint8, device="cuda")

    seeds, messages = coins(kem.keygen_coins_bytes), coins(kem.encaps_coins_bytes)
    pk, sk = kem.keygen(coins=seeds)
    ct, ss, ok = kem.encaps(pk, coins=messages)
    assert ok.all()
    assert torch.equal(kem.decaps(sk, ct), ss)
    return {
        "keygen": (lambda: kem.keygen(coins=seeds), lambda: kem.keygen(batch)),
        "encaps": (lambda: kem.encaps(pk, coins=messages), lambda: kem.encaps(pk)),
        "decaps": (lambda: kem.decaps(sk, ct),) * 2,
    }[op]


@pytest.mark.parametrize("op", ["keygen", "encaps", "decaps"])
def test_the_rate_from_pytorch_is_that_of_a_sweep(package, cuda, op):
    torch = pytest.importorskip("torch")
    kem, swept = package.Kem(SCHEME), sweep_rate(op)
    given, drawn = (
        BATCH / seconds_per_call(torch, call, 10, 15) for call in calls_of(torch, kem, op, BATCH)
    )
    one = seconds_per_call(torch, calls_of(torch, kem, op, 1)[1], 1, 1000)
    print(
        f"\n{torch.cuda.get_device_name()}, {SCHEME} {op}: sweep {swept / 1e6:.1f} M/s; "
        f"coins given {given / 1e6:.1f} M/s ({given / swept:.1%}); "
        f"coins drawn {drawn / 1e6:.1f} M/s; one item {one * 1e6:.0f} us"
    )
    assert given >= 0.95 * swept
