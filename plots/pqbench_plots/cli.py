"""The commands that the executable hands over."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from . import style
from .results import ResultError, load
from .sweep_figures import shape_maps, throughput_curves


def plot(result: Path, folder: Path) -> None:
    results = load(result)
    if results.timed.empty:
        raise ResultError(f"{result}: nothing to draw: it has no timed row with status ok")
    if left_out := results.row_count - len(results.timed):
        notice(f"{left_out} rows are not drawn: they are untimed, or their status is not ok")
    folder.mkdir(parents=True, exist_ok=True)
    style.apply()
    for name, figure in throughput_curves(results):
        print(*style.save(figure, folder, name), sep="\n")
    maps = 0
    for name, figure in shape_maps(results):
        print(*style.save(figure, folder, name), sep="\n")
        maps += 1
    if maps == 0:
        notice("no heat map: that needs a sweep over several values of --grid or --block")


def notice(text: str) -> None:
    print(f"pqbench: {text}", file=sys.stderr)


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="pqbench")
    commands = parser.add_subparsers(required=True)
    plotting = commands.add_parser(
        "plot",
        description="Draw throughput against batch, and a heat map of grid against block.",
        epilog="Example: pqbench plot run.json -o figures",
    )
    plotting.add_argument("result", type=Path, metavar="RESULT.json")
    plotting.add_argument(
        "-o", "--output", type=Path, default=Path("figures"), metavar="DIR", help="default: figures"
    )
    args = parser.parse_args(argv)
    try:
        plot(args.result, args.output)
    except (ResultError, OSError) as error:
        notice(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
