"""These tests use the executables as a user does.

PQBENCH_BUILD names the build folder, and PQBENCH_VECTORS the folder of published vector files.
"""

import contextlib
import functools
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("PQBENCH_BUILD", ROOT / "build")).resolve()
VECTORS = Path(os.environ.get("PQBENCH_VECTORS", ROOT.parent / "shared" / "vectors")).resolve()
MISSING = "missing: "


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests that take minutes")
    parser.addoption(
        "--fail-if-missing",
        action="store_true",
        help="fail, and do not skip, without the vector files, the emulator or a tool",
    )


def pytest_configure(config):
    # A shell's background job ignores SIGINT, and the programs under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "slow: takes minutes, and runs only with --all")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not item.config.getoption("--all"):
        pytest.skip("it is slow: scripts/test --all runs it")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    report = (yield).get_result()
    reason = str(call.excinfo.value) if report.skipped else ""
    if reason.startswith(MISSING) and item.config.getoption("--fail-if-missing"):
        report.outcome, report.longrepr = "failed", reason


def skip_for_lack(reason):
    """For what every machine can have, unlike a GPU."""
    pytest.skip(f"{MISSING}{reason}")


def call(*command, **options):
    """Runs a tool that must succeed, and gives its output."""
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


def build(folder, *targets):
    cores = str(len(os.sched_getaffinity(0)))
    call("cmake", "--build", folder, "--parallel", cores, "--target", *targets)


def require_tool(name, package):
    path = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    if path is None:
        skip_for_lack(f"there is no {name}: sudo apt install {package}")
    return path


class Program:
    def __init__(self, path, folder):
        self.path = path
        self.folder = folder

    def command(self, words, *paths):
        return [self.path, *words.split(), *map(str, paths)]

    def run(self, words, *paths, code=0, **options):
        done = subprocess.run(
            self.command(words, *paths),
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=600,
            **options,
        )
        assert done.returncode == code, done.stdout + done.stderr[-3000:]
        return done

    def sweep(self, words, code=0):
        return json.loads(self.run(f"sweep -o - --timeout 0.2 {words}", code=code).stdout)

    def rows(self, words, code=0):
        return self.sweep(words, code)["results"]

    def read(self, name):
        return json.loads((self.folder / name).read_text())

    def write(self, name, document):
        (self.folder / name).write_text(json.dumps(document))

    @contextlib.contextmanager
    def running(self, words, rows):
        """A sweep that is under way, once its journal holds so many rows."""
        command = self.command(words)
        with subprocess.Popen(command, cwd=self.folder, start_new_session=True) as process:
            try:
                deadline = time.monotonic() + 60
                while not any(
                    path.read_text().count("\n") > rows for path in self.folder.glob("*.journal")
                ):
                    assert process.poll() is None
                    assert time.monotonic() < deadline
                    time.sleep(0.02)
                yield process
            finally:
                process.kill()


def validate(document):
    jsonschema = pytest.importorskip("jsonschema")
    jsonschema.validate(document, json.loads((ROOT / "docs/result.schema.json").read_text()))


def hang_limit(backend):
    """As short as will outlast the start of the device."""
    return f"--hang-limit {8 if backend == 'cuda' else 1}"


@functools.cache
def machine():
    return json.loads(Program(BUILD / "pqbench", ROOT).run("info --json").stdout)


def require(backend):
    if backend == "cuda" and not machine()["devices"]:
        pytest.skip("there is no GPU")
    if backend == "emulator" and not machine()["build"]["emulator"]:
        skip_for_lack("this build has no emulator")
    return backend


@pytest.fixture
def pqbench(tmp_path):
    return Program(BUILD / "pqbench", tmp_path)


@pytest.fixture
def faulty(tmp_path):
    return Program(BUILD / "pqbench-faulty", tmp_path)


@pytest.fixture(params=["emulator", "cuda"])
def backend(request):
    """Each back end that runs the kernels."""
    return require(request.param)


@pytest.fixture
def emulator():
    return require("emulator")


@pytest.fixture
def cuda():
    return require("cuda")


@pytest.fixture
def vectors():
    if not any(VECTORS.glob("*/*/*.rsp")):
        skip_for_lack(f"there are no vector files at {VECTORS}: set PQBENCH_VECTORS")
    return VECTORS
