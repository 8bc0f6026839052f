"""Result files with invented times."""

import json

from . import ROOT

SAMPLE_PATH = ROOT / "tests/data/result-v1.json"
SAMPLE = json.loads(SAMPLE_PATH.read_text())

UNTIMED = dict.fromkeys(["median_ns", "min_ns", "p99_ns", "noise", "ops_per_s", "stages"])


def row(rate=1e6, **fields):
    """ML-KEM-768's encaps at a rate, unless the fields say otherwise."""
    made = SAMPLE["results"][0] | {
        "scheme": "ml-kem-768",
        "op": "encaps",
        "method": "3-phase",
        "reduction": None,
        "keys": "distinct",
        "batch": 1000,
        "grid_requested": "auto",
        "block_requested": "auto",
        "noise": 0.1,
    }
    time_ns = 1e9 * fields.get("batch", made["batch"]) / rate
    made |= {"ops_per_s": rate, "median_ns": time_ns, "p99_ns": time_ns}
    return made | (UNTIMED if fields.get("status", "ok") != "ok" else {}) | fields


def cpu_row(rate, **fields):
    shape = dict.fromkeys(["grid", "block", "grid_requested", "block_requested", "warm"])
    names = {"backend": "cpu", "method": "reference", "precision": None, "cpu_threads": 8}
    return row(rate, **(shape | names | fields))


def stages(**times_ns):
    """As the first release wrote them, with no `kind`."""
    return [{"name": name.replace("_", "-"), "median_ns": ns} for name, ns in times_ns.items()]


def document(rows, completed=True, **device):
    return SAMPLE | {
        "run": SAMPLE["run"] | {"completed": completed},
        "device": SAMPLE["device"] | {"name": "Made-up GPU"} | device,
        "results": rows,
    }
