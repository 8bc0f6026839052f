"""Tan, Lao and Parhi, "KyberMat": Kyber's matrix product as a fast parallel filter, on an FPGA."""

from collections.abc import Iterator, Sequence

from ..table import Line, Table, labels, numbers
from .claim import Claim
from .exhibit import Design, Source, Sources, line_each, section_each
from .published import AxisValue

TITLE = "KyberMat"
SCHEMES = ("kyber-512", "kyber-768", "kyber-1024")
TWO_PARALLEL = (
    "schoolbook",
    "schoolbook-cached",
    "kybermat-2-unshared",
    "kybermat-2",
    "kybermat-2t-unshared",
    "kybermat-2t",
)
FOUR_PARALLEL = ("kybermat-4-unshared", "kybermat-4")
#: Those that the KEM, `ntt-matvec` and `matvec-chain` have.
MAIN_STRUCTURES = ("schoolbook", "schoolbook-cached", "kybermat-2", "kybermat-2t", "kybermat-4")
FULL_BATCH = 262_144
#: An item of `matvec-chain` is 32 products.
CHAIN_BATCH, CHAIN_PRODUCTS = 32_768, 32

TIME_TITLES = ("µs alone", "ns an item")
CSV_NAMES = {"ns an item": "ns in a batch"}
TIMES_NOTE = (
    "The time alone is a whole launch for one item; the time an item is in a batch of"
    f" {FULL_BATCH:,}. A GPU has no area to report, so the FPGA's figures have their own table."
)
COUNTS_NOTE = (
    "Our counts come from running each kernel's source. The paper prints its counts for k = 2, and"
    " its formulas give the rest."
)


def times(source: Source, **axes: str) -> Line:
    return [
        source.read("us", batch=1, **axes),
        source.read("ns/op", batch=FULL_BATCH, **axes),
    ]


def fpga_table(sources: Sources, axis: str, names: Sequence[str], units: Sequence[str]) -> Table:
    def lines(source: Source) -> Iterator[Line]:
        for name in names:
            yield [name, *(source.read(unit, **{axis: name}) for unit in units)]

    columns = [*labels("Scheme" if axis == "scheme" else "Structure"), *numbers("", units)]
    return section_each(sources.published(), columns, lines)


def count_table(sources: Sources, structures: Sequence[str]) -> Table:
    counts = {"modular_multiplications": "products", "modular_additions": "additions"}

    def lines(source: Source) -> Iterator[Line]:
        for matvec in structures:
            cells = (source.read(c, scheme=s, matvec=matvec) for s in SCHEMES for c in counts)
            yield [matvec, *cells]

    columns = labels("Structure")
    for k in (2, 3, 4):
        columns += numbers(f"k = {k}", counts.values())
    return section_each(sources.gpu_and_published(op="matvec"), columns, lines)


def table1(sources: Sources) -> Design:
    ops = ("ntt-matvec", "pke-enc", "pke-dec")
    units = ("LUTs", "FFs", "DSPs", "MHz", "µs")

    def lines(source: Source) -> Iterator[Line]:
        for matvec in MAIN_STRUCTURES:
            yield [matvec, *(cell for op in ops for cell in times(source, op=op, matvec=matvec))]

    gpu = sources.gpu(scheme="kyber-512", method="butterfly")
    columns = [*labels("Structure"), *(c for op in ops for c in numbers(op, TIME_TITLES))]
    return Design(
        "KyberMat, Table I: Kyber-512's matrix structures between their transforms",
        "ntt-matvec is the FPGA's operation: the vector's transforms, the product and the inverse"
        " transforms, as one kernel. kybermat-2t is the paper's Algorithm 1. pke-enc and pke-dec"
        f" show the same structures inside the scheme. {TIMES_NOTE}",
        [
            section_each([gpu], columns, lines),
            fpga_table(sources, "matvec", MAIN_STRUCTURES, units),
            line_each(
                sources.published("earlier"),
                numbers("Earlier work", units),
                lambda work: [work.read(unit) for unit in units],
            ),
        ],
        csv_names=CSV_NAMES,
    )


def table2(sources: Sources) -> Design:
    return Design(
        "KyberMat, Table II: modular operations in a matrix-vector product, two-parallel",
        f"{COUNTS_NOTE} Its schoolbook leaves out the additions inside each base multiplication."
        " kybermat-2t is its Algorithm 1, and kybermat-2 the same sharing in the original filter."
        " kybermat-2-unshared is the earlier work that it cites.",
        [count_table(sources, TWO_PARALLEL)],
    )


def table3(sources: Sources) -> Design:
    return Design(
        "KyberMat, Table III: modular operations in a matrix-vector product, four-parallel",
        f"{COUNTS_NOTE} This filter works one NTT layer short of where Kyber samples its matrix."
        " Our counts include taking both operands back a layer and the result forward again, which"
        " the paper leaves out.",
        [count_table(sources, FOUR_PARALLEL)],
    )


def table4(sources: Sources) -> Design:
    def lines(source: Source) -> Iterator[Line]:
        for matvec in (*TWO_PARALLEL, *FOUR_PARALLEL):
            yield [matvec, *(x for s in SCHEMES for x in times(source, scheme=s, matvec=matvec))]

    def chain_lines(_: Source) -> Iterator[Line]:
        for matvec in MAIN_STRUCTURES:
            cells = (chain.time_a_part(CHAIN_PRODUCTS, scheme=s, matvec=matvec) for s in SCHEMES)
            yield [matvec, *cells]

    chain = sources.gpu(op="matvec-chain", keys="shared", batch=CHAIN_BATCH)
    columns = [*labels("Structure"), *(c for s in SCHEMES for c in numbers(s, TIME_TITLES))]
    chain_columns = [*labels("Structure"), *numbers("ns on chip, shared matrix", SCHEMES)]
    return Design(
        "KyberMat, Table IV: time of a matrix-vector product in the NTT domain",
        "In the first table each item's matrix comes from device memory, so bandwidth may limit a"
        " batch whatever the structure. The time on chip is a share of matvec-chain, which does"
        f" {CHAIN_PRODUCTS} products with the vector in registers and one matrix in cache. The"
        f" FPGA's structure is two-parallel. {TIMES_NOTE}",
        [
            section_each([sources.gpu(op="matvec")], columns, lines),
            section_each([chain], chain_columns, chain_lines),
            fpga_table(sources, "scheme", SCHEMES, ["LUTs", "FFs", "DSPs", "MHz"]),
        ],
        csv_names=CSV_NAMES,
    )


EXHIBITS = [table1, table2, table3, table4]

PRODUCT: dict[str, AxisValue] = {
    "scheme": "kyber-512",
    "op": "matvec",
    "matvec": "kybermat-2t",
    "batch": FULL_BATCH,
}
#: Table II's multiplications for k = 2.
PROPOSED, UNSHARED, SCHOOLBOOK = 1792, 2048, 2560
SAVING_IN_TIME = Claim(
    "Time: kybermat-2t over schoolbook",
    SCHOOLBOOK / PROPOSED,
    "any",
    "Table II",
    PRODUCT,
    {"matvec": "schoolbook"},
    "The paper claims the count, and times only its own structures, on an FPGA.",
)
CLAIMS = [
    *(
        Claim(
            f"Multiplications: kybermat-2t over {rival}",
            count / PROPOSED,
            "any",
            "Table II",
            PRODUCT,
            {"matvec": rival},
            count="modular_multiplications",
        )
        for rival, count in {"kybermat-2-unshared": UNSHARED, "schoolbook": SCHOOLBOOK}.items()
    ),
    SAVING_IN_TIME,
    SAVING_IN_TIME.on_chip(
        f"Ours is a chain of {CHAIN_PRODUCTS} products.",
        op="matvec-chain",
        keys="shared",
        batch=CHAIN_BATCH,
    ),
    Claim(
        "With transforms: kybermat-4 over kybermat-2t",
        1.00 / 0.67,
        "FPGA",
        "Table I",
        PRODUCT | {"op": "ntt-matvec", "matvec": "kybermat-4"},
        {"matvec": "kybermat-2t"},
        "The FPGA gains by twice the multipliers. A GPU has the same ones for both.",
    ),
]
