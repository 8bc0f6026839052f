"""The colour, marker and hatching that tell a chart's series apart."""

import zlib
from collections import Counter
from collections.abc import Mapping
from itertools import cycle
from typing import NamedTuple

REDUCTIONS = ("plantard", "k2red", "barrett", "montgomery", "shoup", "kred", "kred-2x")
STRUCTURES = (
    "schoolbook-cached",
    *(f"kybermat-{form}{sharing}" for sharing in ("", "-unshared") for form in ("2", "2t", "4")),
)
#: Okabe and Ito's colours, then Tol's. Colour-blind readers can tell one family's methods apart.
COLOUR_OF_METHOD = {
    "butterfly": "#0072B2",
    "3-phase": "#D55E00",
    "2-phase": "#009E73",
    "scanning": "#CC79A7",
    "tensortru": "#E69F00",
    "3-phase-wmma": "#56B4E9",
    "schoolbook": "#332288",
    "dp2a": "#44AA99",
    "tensor": "#AA4499",
    "dp2a-packed": "#117733",
    "dp2a-reordered": "#999933",
    "dp2a-two-pass": "#882255",
    "reference": "#777777",
}
#: For the series that stand for something else, such as a GPU.
COLOURS = [*list(COLOUR_OF_METHOD.values())[:6], "#000000", *list(COLOUR_OF_METHOD.values())[6:]]
#: `reduce` and `matvec` have no method, so their reductions and structures take the colours.
COLOUR_OF_OPTION = {
    **dict(zip(REDUCTIONS, COLOURS, strict=False)),
    **dict(zip(STRUCTURES, COLOURS, strict=False)),
}
#: A plug-in's colours are no method's.
PLUG_IN_COLOURS = ["#661100", "#6699CC", "#AA7744", "#225555", "#EE3377"]
MARKERS = "osD^vPX<>p"
HATCHES = ["", "////", "....", "\\\\\\\\", "xxxx", "----", "oo", "++"]
#: More series than this are hard to tell apart by one legend.
MOST_IN_A_LEGEND = 7


class Look(NamedTuple):
    colour: str
    marker: str
    #: Tells apart the bars of one colour, such as a method's variants.
    hatch: str


def looks_of(methods: Mapping[str, str | None]) -> dict[str, Look]:
    """For each label of one legend, given the method or plug-in that it stands for, if any."""
    fixed = {label: colour_of(method) for label, method in methods.items() if method}
    spare = cycle(colour for colour in COLOURS if colour not in fixed.values())
    uses: Counter[str] = Counter()
    looks = {}
    for index, label in enumerate(methods):
        colour = fixed.get(label) or next(spare)
        hatch = HATCHES[uses[colour] % len(HATCHES)]
        looks[label] = Look(colour, MARKERS[index % len(MARKERS)], hatch)
        uses[colour] += 1
    return looks


def colour_of(method: str) -> str:
    """It follows from the name alone, and so is the same in every figure."""
    own = PLUG_IN_COLOURS[zlib.crc32(method.encode()) % len(PLUG_IN_COLOURS)]
    return (COLOUR_OF_METHOD | COLOUR_OF_OPTION).get(method, own)
