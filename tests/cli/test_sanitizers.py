"""The kernels and the emulator are clean under ASan and UBSan."""

import json
import subprocess

import pytest
from conftest import BUILD, ROOT, Program, build, call, require

pytestmark = pytest.mark.patient

#: What tests/schemes/sanitized/unsound.cpp adds, and what each must be stopped with.
UNSOUND = {
    "overflow": "signed integer overflow",
    "misaligned": "load of misaligned address",
    "before-input": "heap-buffer-overflow",
    "past-scratch": "use-after-poison",
    "past-shared": "heap-buffer-overflow",
    "past-member": "Assertion '__n < this->size()' failed",
    "past-local": "stack-buffer-overflow",
}


@pytest.fixture(scope="module")
def sanitized():
    require("emulator")
    build(BUILD, "pqbench-sanitized")
    return lambda selection: subprocess.run(
        [BUILD / "pqbench-sanitized", selection], capture_output=True, text=True
    )


@pytest.mark.parametrize("selection", ["short", pytest.param("all", marks=pytest.mark.slow)])
def test_every_kernel_is_clean(sanitized, pqbench, selection):
    done = sanitized(selection)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout[-300:] + done.stderr[:5000]
    listed = json.loads(pqbench.run("list --json --backend emulator").stdout)
    ran = [line.removesuffix(": right").split() for line in done.stdout.splitlines()]
    assert {method for _, _, method in ran} == {row["method"] or "-" for row in listed}


@pytest.mark.parametrize("fault", UNSOUND)
def test_an_unsound_kernel_is_stopped(sanitized, fault):
    done = sanitized(f"unsound-{fault}")
    assert done.returncode != 0
    assert UNSOUND[fault] in done.stderr


def test_the_fibers_of_a_failed_block_unwind_cleanly(sanitized):
    (line,) = sanitized("unsound-parting").stderr.splitlines()
    assert line.startswith("stage unsound has threads meet at different collectives")


@pytest.mark.slow
def test_the_cmake_option_gives_a_sanitized_pqbench(emulator, tmp_path):
    folder = BUILD / "sanitized"
    call("cmake", "-S", ROOT, "-B", folder, "-DPQBENCH_SANITIZE=ON", "-DPQBENCH_TESTS=OFF")
    build(folder, "pqbench")
    assert b"__ubsan_handle_add_overflow_abort" in (folder / "pqbench").read_bytes()
    words = "verify --backend emulator --scheme ml-kem-512 --op decaps --method 3-phase"
    assert "Sanitizer" not in Program(folder / "pqbench", tmp_path).run(words).stderr
