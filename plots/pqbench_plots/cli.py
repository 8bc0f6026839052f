"""The commands that the executable hands over to Python: plot, report and compare."""

import argparse
import math
import mmap
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from .compare import compare
from .errors import UsageError, notice
from .results import load
from .row import join

EXIT_REGRESSION, EXIT_USAGE, EXIT_SYSTEM, EXIT_INTERRUPTED = 1, 2, 3, 130
#: The address space that matplotlib and NumPy take, with some to spare.
DRAWING_BYTES = 512 * 2**20


def main(argv: Sequence[str]) -> int:
    try:
        return run(make_parser().parse_args(argv))
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except UsageError as error:
        code, message = EXIT_USAGE, str(error)
    except OSError as error:
        code, message = (
            EXIT_USAGE,
            join(error.filename and f"{error.filename}:", error.strerror or str(error)),
        )
    except MemoryError:
        code, message = EXIT_SYSTEM, "out of memory"
    except ModuleNotFoundError as error:
        install = f"{sys.executable} -m pip install pandas matplotlib"
        code, message = EXIT_SYSTEM, f"plotting needs {error.name}: {install}"
    except Exception as error:
        # Python would exit with 1, which scripts take for a regression.
        code, message = EXIT_SYSTEM, f"{type(error).__name__}: {error}"
    # Only here has the exception let go of the memory that its frames held.
    notice(message)
    return code


def run(args: argparse.Namespace) -> int:
    """Only the commands that draw import matplotlib, which takes most of a second."""
    if args.command == "compare":
        return EXIT_REGRESSION if compare(load(args.a), load(args.b), args.threshold) else 0
    files = [load(path) for path in args.results]
    check_room_to_draw()
    if args.command == "plot":
        from .plot import plot

        plot(files[0], args.output)
    else:
        from .report import report

        report(files, args.output, args.latency, args.force)
    return 0


def check_room_to_draw() -> None:
    """NumPy's OpenBLAS ends the process with exit 1 if it cannot get its buffers."""
    try:
        mmap.mmap(-1, DRAWING_BYTES).close()
    except OSError as error:
        raise MemoryError from error


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def make_parser() -> argparse.ArgumentParser:
    parser = Parser(prog="pqbench")
    commands = parser.add_subparsers(dest="command", required=True)

    plotting = commands.add_parser(
        "plot",
        description="Draw the papers' tables and figures, throughput against batch, and heat maps"
        " of grid against block.",
        epilog="Example: pqbench plot run.json -o figures",
    )
    plotting.add_argument("results", type=Path, nargs=1, metavar="RESULT.json")
    plotting.add_argument(
        "-o",
        "--output",
        type=Path,
        default="figures",
        metavar="DIR",
        help="the folder to write into (default: %(default)s)",
    )

    reporting = commands.add_parser(
        "report",
        description="Write one self-contained HTML page. Several files are shown side by side.",
        epilog="Example: pqbench report h100.json a100.json -o report.html",
    )
    reporting.add_argument("results", type=Path, nargs="+", metavar="RESULT.json")
    reporting.add_argument(
        "-o",
        "--output",
        type=Path,
        default="report.html",
        metavar="FILE",
        help="the page to write (default: %(default)s)",
    )
    reporting.add_argument(
        "--latency",
        type=milliseconds,
        default="0.1,1,10",
        metavar="MS,...",
        help="report the best rate at which a batch takes at most this many milliseconds"
        " (default: %(default)s)",
    )
    reporting.add_argument("--force", action="store_true", help="overwrite an existing report")

    comparing = commands.add_parser(
        "compare",
        description="Compare the times of two sweeps. Exit 1 if a row of B is slower than A's by"
        " more than both the noise and the threshold, or is no longer correct.",
        epilog="Example: pqbench compare before.json after.json --threshold 2",
    )
    comparing.add_argument("a", type=Path, metavar="A.json")
    comparing.add_argument("b", type=Path, metavar="B.json")
    comparing.add_argument(
        "--threshold",
        type=percent,
        default="5",
        metavar="PERCENT",
        help="changes up to this size count as the same (default: %(default)s)",
    )
    return parser


def number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 up")
    return value


def percent(text: str) -> float:
    return number(text.removesuffix("%"))


def milliseconds(text: str) -> list[float]:
    return sorted({number(part) for part in text.split(",")})
