"""Fixtures. c_library.py finds the build and the vector files."""

import importlib
import sys

import pytest

from .c_library import BUILD, VECTORS, CError, Plan


@pytest.fixture(scope="session")
def lack(pytestconfig):
    """Skips for want of what every machine can have, unlike a GPU."""
    fails = pytestconfig.getoption("--fail-if-missing", default=False)
    return pytest.fail if fails else pytest.skip


def require(backend, lack):
    try:
        Plan("ml-kem-512", "keygen", 0, backend)
    except CError as error:
        if "there is no NVIDIA GPU" in str(error):
            pytest.skip("there is no GPU")
        if "has no emulator" in str(error):
            lack("this build has no emulator")
        raise
    if backend == "cuda":
        pytest.importorskip("torch")  # It holds the tests' device memory.
    return backend


@pytest.fixture(scope="session", params=["emulator", "cuda"])
def backend(request, lack):
    return require(request.param, lack)


@pytest.fixture(scope="session")
def emulator(lack):
    return require("emulator", lack)


@pytest.fixture(scope="session")
def cuda(lack):
    return require("cuda", lack)


@pytest.fixture(scope="session")
def package(lack):
    """The build's `pqbench` package."""
    if not any(BUILD.glob("lib/python/pqbench/_native.*.so")):
        lack("this build has no Python module: it needs Python's headers and nanobind")
    sys.path.insert(0, str(BUILD / "lib/python"))
    return importlib.import_module("pqbench")


@pytest.fixture(scope="session")
def vectors(lack):
    if not any(VECTORS.glob("*/*/*.rsp")):
        lack(f"there are no vector files at {VECTORS}: set PQBENCH_VECTORS")
    return VECTORS
