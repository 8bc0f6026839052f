"""The `pqbench` command of a wheel, which holds an installation in this package's folder."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

PREFIX = Path(__file__).parent


def main() -> NoReturn:
    """Becomes the executable, and has it plot with this environment's Python."""
    os.environ.setdefault("PQBENCH_PYTHON", sys.executable)
    # Python ignores it, and the executable would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(PREFIX / "lib/pqbench/pqbench", ["pqbench", *sys.argv[1:]])
