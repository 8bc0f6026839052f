"""What the executable runs. This folder is then on the path, and with it the package."""

import io
import os
import signal
import sys

# Nothing here multiplies matrices, and OpenBLAS exits with 1 if it has no memory for its threads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# As any filter: end quietly when the reader does, and print in whatever encoding it has.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(errors="replace")

try:
    from pqbench_plots.cli import main
except (ImportError, MemoryError) as error:
    print(f"pqbench: cannot load the plotting package: {error!r}", file=sys.stderr)
    sys.exit(3)

sys.exit(main(sys.argv[1:]))
