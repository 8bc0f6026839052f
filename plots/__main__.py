"""What the executable runs. This folder is then on the path, and with it the package."""

import io
import signal
import sys

try:
    from pqbench_plots.cli import main
except ModuleNotFoundError as error:
    print(
        f"pqbench: plotting needs {error.name}: {sys.executable} -m pip install pandas matplotlib",
        file=sys.stderr,
    )
    sys.exit(3)

# As any filter: end quietly when the reader does, and print in whatever encoding it has.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(errors="replace")

sys.exit(main(sys.argv[1:]))
