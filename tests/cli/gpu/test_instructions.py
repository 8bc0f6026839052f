"""Each method uses the instructions that it is named for. This needs no GPU."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, machine

pytestmark = pytest.mark.patient

SPECIAL = {"IMMA", "HMMA", "IDP.2A"}
PICKS_BYTES = "AesRow|(mlkem|saber).*(Keygen|Encrypt|Reencrypt)"


def cuobjdump(option):
    cache = BUILD / "CMakeCache.txt"
    text = cache.read_text() if cache.exists() else ""
    nvcc = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(.*)", text, re.MULTILINE)
    tool = shutil.which("cuobjdump", path=Path(nvcc[1]).parent if nvcc else None)
    if tool is None:
        pytest.skip("the toolkit has no cuobjdump")
    return subprocess.check_output([tool, option, BUILD / "pqbench"], text=True)


@pytest.fixture(scope="module")
def listings():
    """For each kernel's mangled name, its instructions in order."""
    if "sm_" not in machine()["build"]["architectures"]:
        pytest.skip("this build holds only PTX")
    instruction = re.compile(r"/\*[0-9a-f]{4,}\*/\s+(?:@!?U?P\d+ )?(IDP\..A|[A-Z0-9]+)")
    functions = cuobjdump("-sass").split("Function : ")[1:]
    return {text.split()[0]: instruction.findall(text) for text in functions}


@pytest.fixture(scope="module")
def opcodes(listings):
    """`wgmma` counts as the `mma.sync` that other generations have in its place."""
    portable = {"HGMMA": "HMMA", "IGMMA": "IMMA"}
    return {
        kernel: {portable.get(name, name) for name in listing}
        for kernel, listing in listings.items()
    }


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
        ("4Dp2a", {"IDP.2A"}),
        ("(saber|frodo|ring|dense).*10Schoolbook", set()),
        ("10Dp2aPacked", {"IDP.2A"}),
        ("11MatvecChain", set()),
        ("4Gemm.*6Halves", {"HMMA"}),
        ("4Gemm.*11SignedBytes", {"IMMA"}),
        ("ntru.*5Fused", {"HMMA"}),
        ("lac.*5Fused", {"IMMA"}),
    ],
)
def test_only_their_own_methods_hold_tensor_and_dot_product_instructions(opcodes, name, expected):
    kernels = {
        # AES and the noise samplers pick out bytes by DP4A, whatever the method.
        kernel: held & (SPECIAL if re.search(PICKS_BYTES, kernel) else SPECIAL | {"IDP.4A"})
        for kernel, held in opcodes.items()
        if re.search(name, kernel)
    }
    assert kernels
    assert kernels == dict.fromkeys(kernels, expected)


def test_hoppers_gemm_kernels_use_wgmma_alone(listings):
    if re.findall(r"sm_(\w+)", machine()["build"]["architectures"]) != ["90a"]:
        pytest.skip("only code for sm_90a has wgmma")
    used = {name for kernel in listings if "4Gemm" in kernel for name in listings[kernel]}
    assert {name for name in used if name.endswith("MMA")} == {"HGMMA", "IGMMA"}


def test_the_3_phase_transform_alone_needs_no_shared_memory(opcodes):
    def uses_shared_memory(method):
        return {
            bool(held & {"LDS", "STS"})
            for kernel, held in opcodes.items()
            if "TransformKernel" in kernel and method in kernel
        }

    assert uses_shared_memory("10ThreePhase") == {False}
    assert uses_shared_memory("14ThreePhaseWmma") == {True}


def test_no_kernel_reads_before_it_has_waited_for_the_last(listings):
    """A load of constant data is one that the compiler may move, and a chain would then break."""
    if min(map(int, re.findall(r"sm_(\d+)", machine()["build"]["architectures"]))) < 90:
        pytest.skip("only code for sm_90 and later is chained")
    first = {
        kernel: next(name for name in listing if name in {"ACQBULK", "LDG", "LD", "PREEXIT"})
        for kernel, listing in listings.items()
        if "2hw5entry" in kernel
    }
    assert len(first) > 100
    assert [kernel for kernel, name in first.items() if name != "ACQBULK"] == []


def test_no_kernel_spills(opcodes):
    if machine()["build"]["cuda_compiler"].split()[1].split(".")[:2] != ["13", "0"]:
        pytest.skip("register use is held for the pinned compiler")
    if re.findall(r"sm_(\d+)", machine()["build"]["architectures"]) != ["90"]:
        pytest.skip("register use is held for sm_90")
    assert len(opcodes) > 100
    assert [kernel for kernel, held in opcodes.items() if held & {"LDL", "STL"}] == []
