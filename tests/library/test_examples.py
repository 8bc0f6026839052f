"""The programs of examples/library, and the Python that docs/library.md prints."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from .c_library import BUILD, ROOT

EXAMPLES = ROOT / "examples/library"


def output_of(*command):
    environment = os.environ | {"PYTHONPATH": str(BUILD / "lib/python")}
    return subprocess.check_output(command, env=environment, text=True)


def test_each_example_has_under_60_lines():
    for name in ("exchange.c", "with_openssl.py"):
        assert len((EXAMPLES / name).read_text().splitlines()) < 60


def test_the_c_example(backend):
    assert output_of(BUILD / "examples/library/exchange", backend) == "32 shared secrets agree\n"


def test_the_python_example(package, backend):
    if not shutil.which("openssl") or "ML-DSA" not in output_of(
        "openssl", "list", "-signature-algorithms"
    ):
        pytest.skip("there is no openssl of version 3.5 or later")
    printed = output_of(sys.executable, EXAMPLES / "with_openssl.py", backend)
    assert printed.count("both ways") == 2


def test_the_manuals_first_program(package, backend):
    page = (ROOT / "docs/library.md").read_text()
    code = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    assert 'backend="emulator"' in code
    printed = output_of(sys.executable, "-c", code.replace('"emulator"', f'"{backend}"'))
    assert printed.splitlines() == re.findall(r"print\(.*# (.*)", code)
