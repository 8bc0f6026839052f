"""The five papers' tables and figures. Each paper has a module here, and a preset of that name."""

from ..results import Results
from . import convkyber, dpcrypto, k2red, kybermat, tensorcrypto
from .claims import claims_design
from .exhibit import Exhibit, Sources

__all__ = ["PAPERS", "Exhibit", "exhibits"]

PAPERS = {
    "convkyber": convkyber,
    "tensorcrypto": tensorcrypto,
    "dpcrypto": dpcrypto,
    "kybermat": kybermat,
    "k2red": k2red,
}


def exhibits(results: Results) -> list[Exhibit]:
    """All of them, whether or not the file has their rows. The claims come first."""
    sources = Sources("claims", results)
    claims = {module.TITLE: module.CLAIMS for module in PAPERS.values()}
    made = [Exhibit("papers", claims_design(sources, claims), sources)]
    for paper, module in PAPERS.items():
        for design in module.EXHIBITS:
            sources = Sources(f"{paper}-{design.__name__}", results)
            made.append(Exhibit(paper, design(sources), sources))
    return made
