"""No branch or address in a kernel's source depends on a secret. See docs/secrets.md."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import BUILD, ROOT, Program, build, call, require, require_tool

pytestmark = pytest.mark.patient

#: Without --all: the smallest parameter set of each kind.
SHORT = (
    "efrodokem-640-aes",
    "efrodokem-640-shake",
    "ntruhrss701",
    "ntruhps2048509",
    "lightsaber",
    "ml-kem-512",
    "ml-dsa-44",
)

#: LAC's known answers force a sampler whose time and addresses follow its secret.
NOT_CONSTANT_TIME = ("lac-",)

#: What tests/schemes/secrets/leaky.cpp adds, and how each must be caught.
LEAKY = {
    "leaks-by-branch": "a branch or an address depends on a secret",
    "leaks-by-address": "a branch or an address depends on a secret",
    "leaks-by-declassification": "it declassifies bytes that are in no public key or ciphertext",
    "leaks-by-decision": "it reveals a decision that the scheme keeps secret",
}


def kernels(words):
    listing = Program(BUILD / "pqbench", ROOT).run(f"list --json --backend emulator {words}")
    return json.loads(listing.stdout)


def loader():
    """Valgrind needs the loader's symbols, which Debian keeps apart in libc6-dbg. The pinned
    toolchain has a loader with them, and the C library to match."""
    sysroot = call(os.environ["CXX"], "-print-sysroot").strip() if "CXX" in os.environ else ""
    found = sorted(Path(sysroot).glob("lib64/ld-linux*")) if sysroot else []
    return [found[0], "--library-path", found[0].parent] if found else []


@pytest.fixture(scope="module", params=["short", pytest.param("all", marks=pytest.mark.slow)])
def extent(request):
    return request.param


@pytest.fixture(scope="module")
def reports(extent):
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
        command = [valgrind, *options, *loader(), BUILD / "pqbench-secrets", extent, scheme]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        assert done.stdout, done.stderr
        return dict(line.split(": ", 1) for line in done.stdout.splitlines()), done.stderr

    schemes = {row["scheme"] for row in kernels("--op keygen")}
    checked = sorted(scheme for scheme in schemes if not scheme.startswith(NOT_CONSTANT_TIME))
    checked = SHORT if extent == "short" else checked
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return dict(zip(checked, pool.map(check, checked), strict=True))


def test_no_kernel_leaks(reports, extent):
    assert set(SHORT) <= set(reports)
    keys = "distinct" if extent == "short" else "distinct,shared"
    for scheme, (verdicts, messages) in reports.items():
        real = {name: verdict for name, verdict in verdicts.items() if "leaks-by" not in name}
        operations = kernels(f"--scheme {scheme} --keys {keys}")
        with_secrets = [
            row for row in operations if row["op"] in {"keygen", "encaps", "decaps", "sign"}
        ]
        assert len(real) >= len(with_secrets) > 0
        leaks = {name: verdict for name, verdict in real.items() if verdict != "clean"}
        assert not leaks, messages


@pytest.mark.parametrize("method", LEAKY)
def test_a_leaky_kernel_is_caught(reports, method):
    verdicts, _ = reports["ml-kem-512"]
    assert verdicts[f"ml-kem-512 decaps {method} distinct device"] == LEAKY[method]
