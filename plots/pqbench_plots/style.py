"""The one look that all figures share."""

from functools import cache

import matplotlib as mpl
from matplotlib.font_manager import FontProperties, findfont, get_font

HEAT_MAP = "cividis"
#: Its lighter colours, on which black text can be read.
STAGE_COLOURS = ["#CC79A7", "#E69F00", "#56B4E9", "#F0E442", "#BBBBBB"]
DOUBT = "#B00020"
MUTED = "#555555"
BAND = "#EEF2F6"
#: The opacity of the first of several GPUs.
PALE = 0.55

FONT = "DejaVu Sans"
FONT_PT = 9
CAPTION_PT = 8
POINTS_PER_INCH = 72


def apply() -> None:
    mpl.rcParams.update(
        {
            "font.family": FONT,
            "font.size": FONT_PT,
            "axes.titlesize": FONT_PT + 1,
            "axes.axisbelow": True,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "grid.alpha": 0.3,
            "hatch.linewidth": 0.6,
            "legend.fontsize": CAPTION_PT,
            "legend.frameon": False,
            "lines.markersize": 4,
            "savefig.dpi": 160,
            # Publishers refuse the default, Type 3.
            "pdf.fonttype": 42,
            # Text from a result file stays text.
            "text.parse_math": False,
        }
    )


def text_width(text: str, size_pt: float = FONT_PT, bold: bool = False) -> float:
    """In points. Adding up letters is far quicker than having matplotlib lay the text out."""
    return size_pt * sum(letter_width(letter, bold) for letter in text)


@cache
def letter_width(letter: str, bold: bool) -> float:
    font = get_font(findfont(FontProperties(family=FONT, weight="bold" if bold else "normal")))
    if not font.get_char_index(ord(letter)):
        return 1  # The box that stands for it is no wider.
    font.set_size(1, POINTS_PER_INCH)
    return font.load_char(ord(letter)).linearHoriAdvance / 2**16


def wrap(text: str, width_pt: float, size_pt: float, bold: bool = False) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size_pt, bold) <= width_pt:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
