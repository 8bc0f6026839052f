"""The scripts and CMake beside other machines' drivers and GPUs, with a fake nvidia-smi."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import BUILD, ROOT, require_tool

#: It keeps the file that it is given, and installs tools that do nothing.
FAKE_CONDA = r"""
while [ $# -gt 0 ]; do
  case $1 in --prefix) prefix=$2 ;; --file) cp "$2" "$HOME/asked.yml" ;; esac
  shift
done
mkdir -p "$prefix/bin"
for tool in cmake g++ ninja; do printf '#!/bin/sh\n' >"$prefix/bin/$tool"; done
chmod +x "$prefix"/bin/*
"""


class Machine:
    """A checkout of the scripts alone, on a machine with some tools replaced."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "bin").mkdir()
        shutil.copytree(ROOT / "scripts", folder / "scripts")
        shutil.copy(ROOT / "environment.yml", folder)
        self.fake("micromamba", FAKE_CONDA)

    def fake(self, name, script):
        path = self.folder / "bin" / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def has_driver(self, cuda):
        self.fake(
            "nvidia-smi", f"echo '| NVIDIA-SMI 1.2  Driver Version: 1.2  CUDA Version: {cuda}  |'"
        )

    def run(self, *command, code=0, **variables):
        path = f"{self.folder / 'bin'}:{os.environ['PATH']}"
        environment = {"PATH": path, "HOME": str(self.folder)} | variables
        done = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == code, done.stderr
        return done

    def asked_for(self):
        return (self.folder / "asked.yml").read_text()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize(
    ("driver", "override", "toolchain"),
    [
        ("12.0", None, "12.9"),
        ("13.1", None, "13.0"),
        ("13.0", "12.8", "12.9"),
        ("N/A", None, "13.0"),
    ],
)
def test_the_toolchain_is_one_that_the_driver_runs(machine, driver, override, toolchain):
    machine.has_driver(driver)
    done = machine.run("scripts/setup", **({"CONDA_OVERRIDE_CUDA": override} if override else {}))
    assert set(re.findall(r"- cuda-.*=(\d+\.\d+)", machine.asked_for())) == {toolchain}
    assert done.stdout == ""
    assert "the first build takes" in done.stderr


def test_a_toolchain_is_installed_once_and_cuda_12_serves_any_node(machine):
    machine.has_driver("12.4")
    assert "installing the CUDA 12 toolchain" in machine.run("scripts/setup").stderr
    for driver in ("12.4", "13.0", "N/A"):
        machine.has_driver(driver)
        assert "installing" not in machine.run("scripts/setup").stderr


def test_an_arm_host_gets_its_own_sysroot(machine):
    machine.fake("uname", "echo aarch64")
    machine.run("scripts/setup")
    assert re.findall(r"linux-\w+", machine.asked_for()) == ["linux-aarch64"]


@pytest.mark.parametrize("script", ["scripts/run", "scripts/test"])
def test_a_failure_shows_its_cause_and_is_exit_3(machine, script):
    machine.has_driver("11.8")
    assert "runs CUDA 11.8 at most" in machine.run(script, code=3).stderr
    machine.has_driver("12.4")
    machine.fake("micromamba", "echo nothing provides it; exit 1")
    assert "nothing provides it" in machine.run(script, code=3).stderr
    machine.fake("cmake", "echo no such compiler; exit 1")
    done = machine.run(script, code=3, PQBENCH_SYSTEM_TOOLCHAIN="1")
    assert "no such compiler\npqbench: configuring the build failed" in done.stderr


NVCC_12_0 = "50 52 60 61 70 75 80 86 87 89 90"
NVCC_13_0 = "75 80 86 87 88 89 90 100 103 110 120 121"


@pytest.mark.parametrize(
    ("gpus", "known", "built", "notice"),
    [
        ("", NVCC_13_0, "sm_90a compute_80", ""),
        ("9.0 9.0", NVCC_13_0, "sm_90a compute_80", ""),
        ("10.0 7.5", NVCC_13_0, "sm_75 compute_75 sm_100 compute_100", ""),
        ("7.0", NVCC_13_0, "sm_90a compute_80", "the sm_70 GPU is left out"),
        ("6.1 8.9", NVCC_12_0, "sm_89 compute_89", "the sm_61 GPU is left out"),
        ("12.0", NVCC_12_0, "compute_90", "does not know sm_120"),
    ],
)
def test_the_build_is_for_the_gpus_that_can_run_it(machine, gpus, known, built, notice):
    machine.fake("nvidia-smi", rf"printf '%s\n' {gpus}")
    machine.fake("nvcc", rf"printf 'sm_%s\n' {known}")
    script = ROOT / "cmake/architectures.cmake"
    done = machine.run(require_tool("cmake", "cmake"), "-P", script, CUDACXX="nvcc")
    assert done.stdout == f"-- Building the kernels for: {built}\n"
    assert notice in done.stderr
    assert bool(notice) == bool(done.stderr)


def test_the_tensor_instructions_compile_for_turing(tmp_path):
    cache = BUILD / "CMakeCache.txt"
    if not cache.exists():
        pytest.skip("this is a copied build")
    nvcc = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(.*)", cache.read_text(), re.M)[1]
    flags = [
        "-std=c++20",
        "--expt-relaxed-constexpr",
        "-arch=sm_75",
        "-cubin",
        "--keep",
        f"-I{ROOT}",
    ]
    subprocess.run([nvcc, *flags, ROOT / "tests/kernels/hw/probe.cu"], cwd=tmp_path, check=True)
    shapes = re.findall(r"\smma\.sync\.aligned\.(\w+)", (tmp_path / "probe.ptx").read_text())
    assert set(shapes) == {"m8n8k16", "m16n8k8"}
