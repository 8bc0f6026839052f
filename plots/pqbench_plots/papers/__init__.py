"""The five papers' tables and figures. Each paper has a module here, and a preset of that name."""

from ..results import Results
from . import convkyber, dpcrypto, k2red, kybermat, tensorcrypto
from .exhibit import Exhibit, Sources

__all__ = ["PAPERS", "Exhibit", "exhibits"]

PAPERS = {
    "convkyber": convkyber.EXHIBITS,
    "tensorcrypto": tensorcrypto.EXHIBITS,
    "dpcrypto": dpcrypto.EXHIBITS,
    "kybermat": kybermat.EXHIBITS,
    "k2red": k2red.EXHIBITS,
}


def exhibits(results: Results) -> list[Exhibit]:
    """All of them, whether or not the file has their rows."""
    made = []
    for paper, designers in PAPERS.items():
        for design in designers:
            sources = Sources(f"{paper}-{design.__name__}", results)
            made.append(Exhibit(paper, design(sources), sources))
    return made
