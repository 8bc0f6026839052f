"""Each method uses the instructions that it is named for. This needs no GPU."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, machine

pytestmark = pytest.mark.patient

SPECIAL = {"IMMA", "HMMA", "IDP"}


def cuobjdump(option):
    cache = BUILD / "CMakeCache.txt"
    text = cache.read_text() if cache.exists() else ""
    nvcc = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(.*)", text, re.MULTILINE)
    tool = shutil.which("cuobjdump", path=Path(nvcc[1]).parent if nvcc else None)
    if tool is None:
        pytest.skip("the toolkit has no cuobjdump")
    return subprocess.check_output([tool, option, BUILD / "pqbench"], text=True)


@pytest.fixture(scope="module")
def opcodes():
    """For each kernel's mangled name, the instructions that it holds."""
    if "sm_" not in machine()["build"]["architectures"]:
        pytest.skip("this build holds only PTX")
    instruction = re.compile(r"/\*[0-9a-f]{4,}\*/\s+(?:@!?U?P\d+ )?([A-Z0-9]+)")
    functions = cuobjdump("-sass").split("Function : ")[1:]
    return {text.split()[0]: set(instruction.findall(text)) for text in functions}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("8Scanning", {"IMMA"}),
        ("8TwoPhase", {"IMMA"}),
        ("10ThreePhase", {"IMMA"}),
        ("14ThreePhaseWmma", {"IMMA"}),
        ("14ThreePhaseHalf", {"HMMA"}),
        ("9Butterfly", set()),
        ("12ProductChain", set()),
        ("6Matvec", set()),
        ("6Tensor", {"IMMA"}),
        ("4Dp2a", {"IDP"}),
        ("(saber|frodo|ring|dense).*10Schoolbook", set()),
        ("8Multiply.*6Halves", {"HMMA"}),
        ("8Multiply.*11SignedBytes", {"IMMA"}),
    ],
)
def test_only_their_own_methods_hold_tensor_and_dot_product_instructions(opcodes, name, expected):
    kernels = {
        # AES finds its table's entries by a dot product, whatever the method.
        kernel: held & (SPECIAL - {"IDP"} | expected if "AesRow" in kernel else SPECIAL)
        for kernel, held in opcodes.items()
        if re.search(name, kernel)
    }
    assert kernels
    assert kernels == dict.fromkeys(kernels, expected)


def test_the_3_phase_transform_alone_needs_no_shared_memory(opcodes):
    def uses_shared_memory(method):
        return {
            bool(held & {"LDS", "STS"})
            for kernel, held in opcodes.items()
            if "TransformKernel" in kernel and method in kernel
        }

    assert uses_shared_memory("10ThreePhase") == {False}
    assert uses_shared_memory("14ThreePhaseWmma") == {True}


def test_no_kernel_spills(opcodes):
    if machine()["build"]["cuda_compiler"].split()[1].split(".")[:2] != ["13", "0"]:
        pytest.skip("register use is held for the pinned compiler")
    if re.findall(r"sm_(\d+)", machine()["build"]["architectures"]) != ["90"]:
        pytest.skip("register use is held for sm_90")
    assert len(opcodes) > 100
    assert [kernel for kernel, held in opcodes.items() if held & {"LDL", "STL"}] == []
