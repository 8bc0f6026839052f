"""The commands that the executable hands over to Python, and their exit codes."""

import argparse
import mmap
import sys
from collections.abc import Sequence

from .arguments import axis_flags, make_parser
from .compare import compare
from .errors import UsageError, notice
from .export import export
from .own_figure.request import RATE, Request
from .results import Results, load
from .row import join
from .selection import select
from .summary import summary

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
    paths = [args.a, args.b] if args.command == "compare" else args.results
    flags = axis_flags(args)
    files = select([load(path) for path in paths], flags)
    if args.command == "compare":
        return EXIT_REGRESSION if compare(files[0], files[1], args.threshold) else 0
    for results in files:
        if flags and not results.rows:
            notice(f"{results.path}: none of its rows is selected")
    if args.command == "summary":
        summary(files, flags)
    elif args.command == "export":
        export(files, args.format, args.stages, args.output, args.force)
    else:
        draw(args, files)
    return 0


def draw(args: argparse.Namespace, files: Sequence[Results]) -> None:
    """Only these commands import matplotlib, which takes most of a second."""
    check_room_to_draw()
    from .plot import plot
    from .report import report

    if args.command == "report":
        report(files, args.output, args.latency, args.force)
    else:
        plot(files, args.output, figure_request(args))


def figure_request(args: argparse.Namespace) -> Request | None:
    if not (args.x or args.by or args.y):
        return None
    request = Request(args.x or "batch", args.by or (), args.y or RATE)
    if request.x in request.by:
        raise UsageError(f"--by: {request.x} is already the x axis; give --x another")
    return request


def check_room_to_draw() -> None:
    """NumPy's OpenBLAS ends the process with exit 1 if it cannot get its buffers."""
    try:
        mmap.mmap(-1, DRAWING_BYTES).close()
    except OSError as error:
        raise MemoryError from error
