"""What the executable runs. This folder is then on the path, and with it the package."""

import sys

try:
    from pqbench_plots.cli import main
except ModuleNotFoundError as error:
    print(
        f"pqbench: plotting needs {error.name}: {sys.executable} -m pip install pandas matplotlib",
        file=sys.stderr,
    )
    sys.exit(3)

sys.exit(main(sys.argv[1:]))
