"""The one look that all figures share."""

import re
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

#: Okabe and Ito's palette, which colour-blind readers can tell apart. Markers differ as well.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
MARKERS = "osD^vP"
HEAT_MAP = "cividis"


def apply() -> None:
    mpl.rcParams.update(
        {
            "font.size": 9,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "grid.alpha": 0.3,
            "legend.frameon": False,
            "savefig.dpi": 160,
            # Text from a result file stays text.
            "text.parse_math": False,
        }
    )


def format_rate(value: float) -> str:
    for size, prefix in ((1e9, " G"), (1e6, " M"), (1e3, " k")):
        if value >= 0.9995 * size:
            return f"{value / size:.3g}{prefix}"
    return f"{value:.3g}"


def save(figure: Figure, folder: Path, name: str) -> list[Path]:
    """Writes PNG and PDF. The name may come from a result file, so it is made safe first."""
    stem = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:200]
    paths = [folder / f"{stem}.{extension}" for extension in ("png", "pdf")]
    for path in paths:
        figure.savefig(path)
    return paths
