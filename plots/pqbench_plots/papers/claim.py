"""A paper's headline claim: one method is so many times better than another."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from .published import AxisValue

Axes = Mapping[str, AxisValue]


@dataclass(frozen=True)
class Claim:
    words: str
    #: The paper's ratio, the hardware that it was measured on, and where the paper gives it.
    published: float
    hardware: str
    place: str
    #: The flags of the proposal's row.
    proposal: Axes
    #: Those in which the baseline's row differs.
    baseline: Axes
    #: What differs between the paper's work and ours.
    differences: str = ""
    #: The count of operations that it compares, if it does not compare rates.
    count: str = ""

    def on_chip(self, differences: str, **axes: AxisValue) -> "Claim":
        """A second trial, by rows whose operands do not come from device memory."""
        words, proposal = f"{self.words}, on chip", {**self.proposal, **axes}
        return replace(self, words=words, proposal=proposal, differences=differences)


def over_schoolbook(
    method: str,
    hardware: str,
    words: str,
    ratio: float,
    place: str,
    differences: str,
    **axes: AxisValue,
) -> Claim:
    proposal, baseline = {"method": method, **axes}, {"method": "schoolbook"}
    words = f"{words}: {method} over schoolbook"
    return Claim(words, ratio, hardware, place, proposal, baseline, differences)
