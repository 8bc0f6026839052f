"""Bisheh-Niasar, Azarderakhsh and Mozaffari Kermani's K2-RED: a reduction made for FPGAs."""

from collections.abc import Iterator

from ..row import KEM_OPS
from ..table import Line, Number, labels, numbers
from .claim import Claim
from .exhibit import KEY_EXCHANGE, Design, Source, Sources, section_each
from .published import AxisValue

TITLE = "K²-RED"
SCHEMES = ("kyber-512", "kyber-768", "kyber-1024")
KEM_REDUCTIONS = ("k2red", "barrett", "montgomery", "plantard")
REDUCTIONS = ("k2red", "kred", "kred-2x", *KEM_REDUCTIONS[1:], "shoup")
KEM_BATCH, REDUCE_BATCH, CHAIN_BATCH = 65_536, 262_144, 131_072


def reduction(sources: Sources) -> Design:
    kernels = {
        "alone, G products/s": ("Gproducts/s", "reduce", REDUCE_BATCH),
        "ntt, M/s": ("Mops/s", "ntt", 1_048_576),
        "ntt-chain, M/s": ("Mops/s", "ntt-chain", CHAIN_BATCH),
    }
    area = ("critical path, ns", "LUTs", "FFs", "slices", "DSPs", "output bits")

    def gpu_lines(source: Source) -> Iterator[Line]:
        for name in REDUCTIONS:
            cases = kernels.values()
            yield [name, *(source.read(u, op=op, reduction=name, batch=n) for u, op, n in cases)]

    def fpga_lines(source: Source) -> Iterator[Line]:
        for name in REDUCTIONS:
            yield [name, *(source.read(unit, reduction=name) for unit in area)]

    gpu = sources.gpu(scheme="kyber-1024", method="butterfly", precision="int16")
    label = labels("Reduction")
    return Design(
        "K²-RED: modular reductions compared",
        "GPU rates stand in for FPGA area. We time a multiplication by a constant and its"
        " reduction in three ways: alone, in a butterfly NTT from memory, and in 64 transforms on"
        " chip. The results of kred and kred-2x are wider than the others', so their times include"
        " full reductions wherever a value would outgrow its range. The FPGA's figures are for the"
        " reduction only, and its Montgomery and KRED are by Nguyen et al. K²-RED's output needs 13"
        " bits until it is corrected.",
        [
            section_each([gpu], [*label, *numbers("", kernels)], gpu_lines),
            section_each(sources.published(), [*label, *numbers("", area)], fpga_lines),
        ],
    )


def kem(sources: Sources) -> Design:
    def batch_lines(source: Source) -> Iterator[Line]:
        for scheme in SCHEMES:
            for name in KEM_REDUCTIONS:
                times = (source.read("ns/op", scheme=scheme, op=o, reduction=name) for o in KEM_OPS)
                rate = source.in_turn("ops/s", KEY_EXCHANGE, scheme=scheme, reduction=name)
                yield [scheme, name, *times, rate]

    def lone_lines(source: Source) -> Iterator[Line]:
        for scheme in SCHEMES:
            rate = source.in_turn("ops/s", KEY_EXCHANGE, scheme=scheme)
            yield [scheme, "k2red", *(microseconds(source, scheme, op) for op in KEM_OPS), rate]

    def design_lines(source: Source) -> Iterator[Line]:
        for scheme in SCHEMES:
            yield [scheme, *(source.read(unit, scheme=scheme) for unit in design_units)]

    def microseconds(source: Source, scheme: str, op: str) -> Number:
        if source is alone:
            return source.read("us", scheme=scheme, op=op)
        cycles = source.read("cycles", scheme=scheme, op=op)
        return Number.of(cycles.value / source.read("MHz", scheme=scheme).value)

    batched = sources.gpu(method="butterfly", batch=KEM_BATCH)
    alone = sources.gpu(method="butterfly", reduction="k2red", batch=1)
    design_units = ("LUTs", "FFs", "slices", "DSPs", "BRAMs", "KEM/s")
    design_columns = [*labels("Scheme"), *numbers("", design_units)]
    label, rate = labels("Scheme", "Reduction"), numbers("", ["KEM/s"])
    batch_title = f"ns an item, in a batch of {KEM_BATCH:,}"
    batch_columns = [*label, *numbers(batch_title, KEM_OPS), *rate]
    lone_columns = [*label, *numbers("µs for one item", KEM_OPS), *rate]
    return Design(
        "K²-RED: the Kyber KEM",
        "As in the paper, KEM/s counts one encaps and one decaps, without key generation. The named"
        " reduction is used in our butterflies; sums of products always take a Barrett step. The"
        " FPGA does one item at a time; its times are its published cycles divided by its clock."
        " Of the earlier designs that the paper lists, the two fastest are shown.",
        [
            section_each([batched], batch_columns, batch_lines),
            section_each([alone, *sources.published()], lone_columns, lone_lines),
            section_each(sources.published("designs"), design_columns, design_lines),
        ],
        csv_names={batch_title: f"ns in a batch of {KEM_BATCH:,}"},
    )


EXHIBITS = [reduction, kem]

#: In the FPGA's table of reductions.
CRITICAL_PATH_NS = {"k2red": 0.91, "kred": 1.99, "barrett": 1.34, "montgomery": 2.10}


def claim(words: str, rival: str, differences: str, **axes: AxisValue) -> Claim:
    return Claim(
        f"{words}: k2red over {rival}",
        CRITICAL_PATH_NS[rival] / CRITICAL_PATH_NS["k2red"],
        "FPGA",
        "critical path",
        {"scheme": "kyber-1024", "reduction": "k2red", **axes},
        {"reduction": rival},
        differences,
    )


SHIFTS_COST = "Shifts are free on an FPGA. On a GPU each is an instruction, as a multiplication is."
CLAIMS = [
    *(
        claim("Reduction", rival, SHIFTS_COST, op="reduce", batch=REDUCE_BATCH)
        for rival in ("barrett", "montgomery", "kred")
    ),
    claim(
        "NTT on chip",
        "kred",
        "The FPGA's ratio is for the reduction alone. Our kred needs full reductions too.",
        op="ntt-chain",
        method="butterfly",
        batch=CHAIN_BATCH,
    ),
]
