"""A GPU's measured peaks: their names, and which of them bound a row."""

from .results import Device
from .row import Row

TITLES = {
    "keccak_permutations_per_s": "Keccak permutations",
    "memory_bytes_per_s": "Memory bandwidth",
    "read_bytes_per_s": "Memory reads",
    "copy_bytes_per_s": "Host copies, one way",
    "copy_both_ways_bytes_per_s": "Host copies, both ways",
}
#: How the words of any other peak's key are spelled in its title.
SPELLINGS = {"aes": "AES", "sha2": "SHA-2"} | {
    word: word.upper() for word in ("int8", "int32", "fp16", "dp2a")
}
BUS = "copy"


def title(peak: str) -> str:
    words = peak.removesuffix("_per_s").replace("multiply_adds", "multiply-adds").split("_")
    return TITLES.get(peak) or " ".join(SPELLINGS.get(word, word) for word in words)


def unit(peak: str) -> str:
    return "B/s" if peak.endswith("bytes_per_s") else "/s"


def prefix_of_bound(row: Row) -> str | None:
    """A peak's key starts with its bound's name, so one that a later release adds is found too."""
    if row.bound == "tensor":
        return "fp16_tensor" if row.precision == "fp16" else "int8_tensor"
    return "int32" if row.bound == "integer" else row.bound


def peak_ratios(a: Device, b: Device, *rows: Row) -> dict[str, float]:
    """B's over A's, for each peak that bounds one of the rows. The bus bears on any with copies."""
    prefixes = {prefix_of_bound(row) for row in rows} | {BUS for row in rows if row.scope == "host"}
    starts = tuple(f"{prefix}_" for prefix in prefixes if prefix)
    return {
        peak: b.ceilings[peak] / rate
        for peak, rate in a.ceilings.items()
        if peak.startswith(starts) and peak in b.ceilings
    }
