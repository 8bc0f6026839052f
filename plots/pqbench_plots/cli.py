"""The commands that the executable hands over to Python: plot, report and compare."""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path

from . import style
from .compare import compare
from .errors import UsageError, notice
from .plot import plot
from .report import report

EXIT_REGRESSION, EXIT_USAGE, EXIT_INTERRUPTED = 1, 2, 130


def main(argv: Sequence[str]) -> int:
    args = make_parser().parse_args(argv)
    style.apply()
    try:
        if args.command == "plot":
            plot(args.result, args.output)
        elif args.command == "report":
            report(args.results, args.output, args.latency, args.force)
        elif compare(args.a, args.b, args.threshold):
            return EXIT_REGRESSION
    except (UsageError, OSError) as error:
        notice(str(error))
        return EXIT_USAGE
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    return 0


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pqbench")
    commands = parser.add_subparsers(dest="command", required=True)

    plotting = commands.add_parser(
        "plot",
        description="Draw the papers' tables and figures, throughput against batch, and heat maps"
        " of grid against block.",
        epilog="Example: pqbench plot run.json -o figures",
    )
    plotting.add_argument("result", type=Path, metavar="RESULT.json")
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
