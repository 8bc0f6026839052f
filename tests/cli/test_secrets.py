"""No branch or address in a KEM kernel's source depends on a secret. See docs/secrets.md."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import BUILD, ROOT, Program, build, require, require_tool

pytestmark = pytest.mark.slow

#: LAC's known answers force a sampler whose time and addresses follow its secret.
NOT_CONSTANT_TIME = ("lac-",)

#: What tests/schemes/secrets/leaky.cpp adds, and how each must be caught.
LEAKY = {
    "leaks-by-branch": "a branch or an address depends on a secret",
    "leaks-by-address": "a branch or an address depends on a secret",
    "leaks-by-declassification": "it declassifies bytes that are in no public key or ciphertext",
}


def kernels(words):
    listing = Program(BUILD / "pqbench", ROOT).run(f"list --json --backend emulator {words}")
    return json.loads(listing.stdout)


@pytest.fixture(scope="module")
def reports():
    """For each scheme, its verdicts by configuration, and what Valgrind said."""
    require("emulator")
    valgrind = require_tool("valgrind", "valgrind")
    build(BUILD, "pqbench-secrets")

    def check(scheme):
        options = [
            "-q",
            "--error-limit=no",
            f"--suppressions={ROOT}/tests/schemes/secrets/emulator.supp",
        ]
        command = [valgrind, *options, BUILD / "pqbench-secrets", scheme]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        return dict(line.split(": ", 1) for line in done.stdout.splitlines()), done.stderr

    schemes = {row["scheme"] for row in kernels("--op keygen")}
    checked = sorted(scheme for scheme in schemes if not scheme.startswith(NOT_CONSTANT_TIME))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return dict(zip(checked, pool.map(check, checked), strict=True))


def test_no_kernel_leaks(reports):
    assert "ml-kem-768" in reports
    for scheme, (verdicts, messages) in reports.items():
        real = {name: verdict for name, verdict in verdicts.items() if "leaks-by" not in name}
        assert len(real) >= len(kernels(f"--scheme {scheme} --op keygen,encaps,decaps"))
        leaks = {name: verdict for name, verdict in real.items() if verdict != "clean"}
        assert not leaks, messages


@pytest.mark.parametrize("method", LEAKY)
def test_a_leaky_kernel_is_caught(reports, method):
    verdicts, _ = reports["ml-kem-512"]
    assert verdicts[f"ml-kem-512 decaps {method} distinct device"] == LEAKY[method]
