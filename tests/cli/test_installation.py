"""Each way of installing gives a pqbench that works once the checkout is gone.

What is installed is the last commit. One build serves CMake and the wheel, and pip makes another.
"""

import json
import os
import shutil
import sys

import pytest
from conftest import ROOT, Program, build, call

pytestmark = pytest.mark.slow


def new_environment(folder, *options):
    call(sys.executable, "-m", "venv", *options, folder)
    return folder / "bin"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with CMake's installation, moved to prefix/, and a wheel."""
    pytest.importorskip("scikit_build_core")
    pytest.importorskip("nanobind")
    folder = tmp_path_factory.mktemp("installed")
    checkout = folder / "checkout"
    call("git", "clone", ROOT, checkout)
    call("cmake", "-S", checkout, "-B", checkout / "build", "-DPQBENCH_TESTS=OFF")
    build(checkout / "build", "all")
    call("cmake", "--install", checkout / "build", "--prefix", folder / "first-place")
    (folder / "first-place").rename(folder / "prefix")
    options = ["--no-deps", "--no-build-isolation", "--config-settings=build-dir=build"]
    call(sys.executable, "-m", "pip", "wheel", *options, "--wheel-dir", folder, checkout)
    shutil.rmtree(checkout)
    return folder


def check_works(command, executable, folder):
    """Sweeps, verifies and plots, with none of the build's settings or libraries."""
    assert str(ROOT) not in call("ldd", executable)
    folder.mkdir()
    pqbench = Program(command, folder)
    options = {"env": {"PATH": os.defpath, "HOME": str(folder)}}
    axes = "--scheme ml-kem-512 --op keygen"
    pqbench.run(f"sweep {axes} --config quick --batch 1,8 -o run.json", **options)
    document = pqbench.read("run.json")
    assert {row["status"] for row in document["results"]} == {"ok"}
    assert document["build"]["commit"] == call("git", "rev-parse", "HEAD", cwd=ROOT).strip()

    backend = "emulator" if document["build"]["emulator"] else "cpu"
    pqbench.run(f"verify {axes} --backend {backend}", **options)
    if (executable.parent / "lib/plugins").exists():
        done = pqbench.run(f"verify {axes} --backend cpu --plugin openssl", **options)
        assert "2 of 2 configurations passed" in done.stdout

    pqbench.run("plot run.json -o figures", **options)
    assert next(folder.glob("figures/*.png")).read_bytes().startswith(b"\x89PNG")


def usable_backend(command):
    machine = json.loads(call(command, "info", "--json"))
    if not machine["devices"] and not machine["build"]["emulator"]:
        pytest.skip("there is no GPU, and this build has no emulator")
    return "cuda" if machine["devices"] else "emulator"


def check_imports(python, command, prefix, **settings):
    """Exchanges a key, with none of the build's libraries."""
    (module,) = prefix.glob("**/_native.*.so")
    assert str(ROOT) not in call("ldd", module)
    assert {"py.typed", "_native.pyi"} <= {path.name for path in module.parent.iterdir()}
    backend = usable_backend(command)
    code = (
        f"import numpy, pqbench; kem = pqbench.Kem('ml-kem-512', backend='{backend}')"
        "; pk, sk = kem.keygen(2); ct, ss, ok = kem.encaps(pk)"
        "; print(numpy.array_equal(kem.decaps(sk, ct), ss), pqbench.PREFIX)"
    )
    printed = call(python, "-c", code, cwd="/", env={"PATH": os.defpath, **settings})
    assert printed == f"True {module.parent}\n"


def check_c_example(command, prefix, folder):
    source = prefix / "share/pqbench/examples/library"
    call("cmake", "-S", source, "-B", folder, f"-Dpqbench_ROOT={prefix}")
    build(folder, "all")
    assert "agree" in call(folder / "exchange", usable_backend(command))


def check_pip_installation(scripts, folder):
    (prefix,) = scripts.parent.glob("lib/*/site-packages/pqbench")
    check_works(scripts / "pqbench", prefix / "lib/pqbench/pqbench", folder)
    check_imports(scripts / "python", scripts / "pqbench", prefix)
    check_c_example(scripts / "pqbench", prefix, folder / "example")


def test_cmake_install(installed, tmp_path):
    command = installed / "prefix/bin/pqbench"
    check_works(command, command.resolve(), tmp_path / "work")


def test_the_library_works_from_an_installation(installed, tmp_path):
    prefix = installed / "prefix"
    check_c_example(prefix / "bin/pqbench", prefix, tmp_path)
    packages = str(prefix / "lib/pqbench/lib/python")
    check_imports(sys.executable, prefix / "bin/pqbench", prefix, PYTHONPATH=packages)


def test_the_example_plugin_builds_against_an_installation(installed, tmp_path):
    prefix = installed / "prefix"
    if not (prefix / "lib/pqbench/lib/plugins").exists():
        pytest.skip("this build's OpenSSL is older than 3.5")
    source = prefix / "share/pqbench/examples/openssl"
    call("cmake", "-S", source, "-B", tmp_path, f"-Dpqbench_ROOT={prefix}")
    build(tmp_path, "all")
    words = "list --json --plugin openssl.so --implementation openssl"
    assert len(json.loads(Program(prefix / "bin/pqbench", tmp_path).run(words).stdout)) == 18


def test_a_wheel(installed, tmp_path):
    (wheel,) = installed.glob("*.whl")
    scripts = new_environment(tmp_path / "environment", "--system-site-packages")
    call(scripts / "pip", "install", "--no-index", wheel)
    check_pip_installation(scripts, tmp_path / "work")
    assert call(scripts / "pqbench", "--version").split() == wheel.name.split("-")[:2]


def test_pip_install_from_git(tmp_path):
    """As a user would: pip fetches the build's tools and the plotting libraries."""
    scripts = new_environment(tmp_path / "environment")
    call("git", "clone", ROOT, tmp_path / "checkout")
    call(scripts / "pip", "install", f"git+file://{tmp_path}/checkout")
    shutil.rmtree(tmp_path / "checkout")
    check_pip_installation(scripts, tmp_path / "work")
