"""In the GPU's machine code, no count of instructions or memory requests follows a secret."""

import csv
import shutil
import subprocess
from collections import defaultdict

import pytest
from conftest import BUILD

METRICS = [
    "smsp__inst_executed.sum",
    "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
]


def count(schemes, folder):
    """For each kernel, and each of its cases, the counters."""
    if shutil.which("ncu") is None:
        pytest.skip("there is no Nsight Compute")
    options = "--profile-from-start off --clock-control none --cache-control none --csv --page raw"
    log = folder / "counters.csv"
    ncu = ["ncu", *options.split(), "--metrics", ",".join(METRICS), "--log-file", log]
    done = subprocess.run(
        [*ncu, BUILD / "pqbench-counters", schemes], capture_output=True, text=True
    )
    if "ERR_NVGPUCTRPERM" in log.read_text():
        pytest.skip("the driver denies the performance counters")
    assert done.returncode == 0, done.stderr + log.read_text()[-2000:]

    launches = [
        line.split("\t")[1:] for line in done.stdout.splitlines() if line.startswith("launch")
    ]
    _units, *rows = csv.DictReader(line for line in log.read_text().splitlines() if line[:1] == '"')
    counts = defaultdict(dict)
    for (kernel, case), row in zip(launches, rows, strict=True):
        counts[kernel][case] = [float(row[metric].replace(",", "")) for metric in METRICS]
        assert counts[kernel][case][0] > 0
    return counts


def leaks(counts):
    """Key generation derives the matrix's public seed from its coins, so that sampler must vary."""
    return {
        kernel: cases
        for kernel, cases in counts.items()
        if len(set(map(tuple, cases.values()))) > 1
        and not (" keygen " in kernel and ": sample-matrix" in kernel)
    }


def test_a_kernel_that_leaks_on_purpose_is_the_only_one_caught(cuda, tmp_path):
    ((kernel, cases),) = leaks(count("ml-kem-512", tmp_path)).items()
    assert kernel.endswith(": leak (main)")
    assert cases["accepted"] != cases["rejected"]
    assert cases["accepted"] != cases["another secret"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "schemes", ["ml-kem-768,ml-kem-1024,kyber-*", "*saber", "*frodokem-*", "ntru*"]
)
def test_the_counters_are_equal_for_all_secrets(cuda, tmp_path, schemes):
    counts = count(schemes, tmp_path)
    assert any("rejected" in cases for cases in counts.values())
    assert leaks(counts) == {}
    print(f"{schemes}: {len(counts)} kernels, {sum(map(len, counts.values()))} launches")
