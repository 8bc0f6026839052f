"""The commands' flags and help."""

import argparse
import math
from pathlib import Path
from typing import NoReturn

from .errors import UsageError
from .export import FORMATS
from .own_figure.request import FIGURE_AXES, LATENCY, RATE
from .row import AMOUNT_AXES, NAME_AXES, flag_of

AXIS_EXAMPLES = {
    "scheme": "ml-kem-768, saber, 'frodokem-*'",
    "op": "keygen, encaps, decaps, sign, verify, ntt",
    "method": "butterfly, 3-phase, dp2a, tensor",
    "precision": "int8, int16, int32, fp16",
    "split": "schoolbook, karatsuba",
    "reduction": "plantard, montgomery, k2red",
    "matvec": "schoolbook-cached, 'kybermat-*'",
    "keys": "distinct, shared",
    "scope": "device, host",
    "backend": "cuda, cpu, emulator",
    "implementation": "pqbench, or a plug-in's name",
    "param": "a plug-in's: unroll=1,2 or tile=8:64:x2",
    "message_bytes": "a signed message's length: 32, 1k, 32:64k:x4",
    "batch": "1024, 64k, 64:65536:x4, or auto for each variant's largest",
    "grid": "auto, 264, 2sm",
    "block": "auto, 128, 64:512:x2",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def make_parser() -> Parser:
    parser = Parser(prog="pqbench")
    commands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, description: str, example: str) -> Parser:
        files = "A.json B.json" if name == "compare" else "RESULT.json..."
        command = commands.add_parser(
            name,
            usage=f"%(prog)s {files} [axes] [options]",
            description=description,
            epilog=f"Example: pqbench {name} {example}",
        )
        if name != "compare":
            command.add_argument("results", type=Path, nargs="+", metavar="RESULT.json")
        add_axes(command)
        return command

    add(
        "summary",
        "Print each scheme's best rates and methods on one screen. Several files get ratios"
        " against the first.",
        "h100.json h200.json --scheme saber",
    )
    add_export_flags(
        add(
            "export",
            "Write the selected rows as a table.",
            "run.json --scheme 'ml-kem-*' --format tex",
        )
    )
    add_plot_flags(
        add(
            "plot",
            "Draw the papers' tables and figures, throughput against batch, and heat maps of grid"
            " against block. With --x, --by or --y, draw your own figure instead.",
            "h100.json h200.json --scheme ml-kem-768 --op encaps --x batch",
        )
    )
    add_report_flags(
        add(
            "report",
            "Write one self-contained HTML page. Several files are shown side by side.",
            "h100.json a100.json -o report.html",
        )
    )
    add_compare_flags(
        add(
            "compare",
            "Compare the times of two sweeps. Exit 1 if a row of B is slower than A's by more than"
            " both the noise and the threshold, or is no longer correct.",
            "before.json after.json --threshold 2",
        )
    )
    return parser


def add_axes(command: Parser) -> None:
    axes = command.add_argument_group("axes", "Each selects rows by a list, with globs or ranges.")
    for axis in (*NAME_AXES, *AMOUNT_AXES):
        axes.add_argument(flag_of(axis), action="append", metavar="LIST", help=AXIS_EXAMPLES[axis])


def axis_flags(args: argparse.Namespace) -> dict[str, str]:
    """A flag that is given twice adds to its list."""
    given = {axis: getattr(args, axis) for axis in (*NAME_AXES, *AMOUNT_AXES)}
    return {axis: ",".join(lists) for axis, lists in given.items() if lists}


def add_output(command: Parser, metavar: str, default: str | None, what: str) -> None:
    text = f"{what} (default: {default or 'standard output'})"
    command.add_argument("-o", "--output", type=Path, default=default, metavar=metavar, help=text)


def add_export_flags(command: Parser) -> None:
    command.add_argument(
        "--format",
        type=str.lower,
        choices=FORMATS,
        help="csv has every field; md and tex are for reading (default: by -o's ending, else csv)",
    )
    command.add_argument("--stages", action="store_true", help="a line for each stage of each row")
    add_output(command, "FILE", None, "the file to write")
    command.add_argument("--force", action="store_true", help="overwrite an existing file")


def add_plot_flags(command: Parser) -> None:
    add_output(command, "DIR", "figures", "the folder to write into")
    command.add_argument(
        "--x", type=figure_axis, metavar="AXIS", help="any axis, or gpu (default: batch)"
    )
    command.add_argument(
        "--by", type=figure_axes, metavar="AXIS,...", help="draw a series for each value of these"
    )
    command.add_argument(
        "--y", type=str.lower, choices=(RATE, LATENCY), help="what to draw (default: rate)"
    )


def add_report_flags(command: Parser) -> None:
    add_output(command, "FILE", "report.html", "the page to write")
    command.add_argument(
        "--latency",
        type=milliseconds,
        default="0.1,1,10",
        metavar="MS,...",
        help="report the best rate at which a batch takes at most this many milliseconds"
        " (default: %(default)s)",
    )
    command.add_argument("--force", action="store_true", help="overwrite an existing report")


def add_compare_flags(command: Parser) -> None:
    command.add_argument("a", type=Path, metavar="A.json")
    command.add_argument("b", type=Path, metavar="B.json")
    command.add_argument(
        "--threshold",
        type=percent,
        default="5",
        metavar="PERCENT",
        help="changes up to this size count as the same (default: %(default)s)",
    )


def figure_axis(text: str) -> str:
    axis = text.strip().lower().replace("-", "_")
    if axis not in FIGURE_AXES:
        raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(FIGURE_AXES)}")
    return axis


def figure_axes(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(figure_axis, text.split(","))))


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
