"""Result files with invented times."""

import json
import math
import statistics

from . import ROOT

HEADLINE = ROOT / "results/h100-headline.json"
PAPERS_RUN = ROOT / "results/h100-papers.json"
SAMPLE_PATH = ROOT / "tests/data/result-v1.json"
SAMPLE = json.loads(SAMPLE_PATH.read_text())

READING_COMMANDS = [
    *(f"{command} r.json" for command in ("summary", "export", "plot", "report")),
    "compare r.json r.json",
]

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
    made |= {"ops_per_s": rate, "median_ns": time_ns, "p99_ns": time_ns, "min_ns": 0.8 * time_ns}
    return made | (UNTIMED if fields.get("status", "ok") != "ok" else {}) | fields


#: Student's t for a 95% interval, by the number of rounds.
T_95 = {2: 12.706, 3: 4.303}


def sampled_row(*rounds, **fields):
    """A row with quartiles and an interval, from each round's samples in nanoseconds."""
    samples = sorted(sample for each in rounds for sample in each)
    q1, median, q3 = statistics.quantiles(samples, method="inclusive")
    rank = max(0, math.floor(len(samples) / 2 - 0.98 * math.sqrt(len(samples))))
    low, high = samples[rank], samples[-1 - rank]
    if len(rounds) > 1:
        deviation = statistics.stdev(map(statistics.median, rounds))
        half = T_95[len(rounds)] * deviation / math.sqrt(len(rounds))
        low, high = max(0, min(low, median - half)), max(high, median + half)
    timing = {
        "samples": len(samples),
        "rounds": len(rounds),
        "min_ns": samples[0],
        "q1_ns": q1,
        "q3_ns": q3,
        "p99_ns": samples[-1],
        "ci_low_ns": low,
        "ci_high_ns": high,
        "noise": 100 * statistics.stdev(samples) / statistics.mean(samples),
        "coins_bytes": 32,
        "doubts": [],
    }
    return row(1e9 * fields.get("batch", 1000) / median, **timing | fields)


def cpu_row(rate, **fields):
    shape = dict.fromkeys(["grid", "block", "grid_requested", "block_requested", "warm"])
    names = {"backend": "cpu", "method": "reference", "precision": None, "cpu_threads": 8}
    return row(rate, **(shape | names | fields))


def with_faster_memory(path, factor=1.4):
    """A stored run, as if on a GPU whose only gain is its memory."""
    run = json.loads(path.read_text())
    run["device"]["name"] = "Made-up GPU"
    run["device"]["ceilings"]["memory_bytes_per_s"] *= factor
    for each in run["results"]:
        if each["bound"] == "memory" and each["ops_per_s"] > 0.75 * each["limit_ops_per_s"]:
            each.update({key: each[key] * factor for key in ("ops_per_s", "limit_ops_per_s")})
            each["median_ns"] /= factor
    return json.dumps(run)


def stages(**times_ns):
    """As the first release wrote them, with no `kind`."""
    return [{"name": name.replace("_", "-"), "median_ns": ns} for name, ns in times_ns.items()]


def document(rows, completed=True, **device):
    return SAMPLE | {
        "run": SAMPLE["run"] | {"completed": completed},
        "device": SAMPLE["device"] | {"name": "Made-up GPU"} | device,
        "results": rows,
    }
