"""Zhou et al., "ConvKyber": Kyber's NTT as small matrix products on tensor cores."""

import math
from collections.abc import Iterator
from dataclasses import replace

from ..charts import Chart
from ..panel import Panel, Point, Series
from ..row import KEM_OPS
from ..scales import LATENCY, RATE, Axis
from ..table import Line, Number, labels, numbers
from .claim import Claim
from .exhibit import Design, Source, Sources, line_each, section_each
from .measured import Measured
from .published import AxisValue

TITLE = "ConvKyber"
METHODS = ("butterfly", "scanning", "2-phase", "3-phase")
PKE_OPS = {"pke-keygen": "KeyGen", "pke-enc": "Enc", "pke-dec": "Dec"}
#: The paper's batches for Kyber-1024 on an RTX 3080, and ones that fill a larger GPU.
PAPER_BATCH, FULL_BATCH = 17_408, 262_144
PAPER_NTT_BATCH, FULL_NTT_BATCH = 69_632, 1_048_576
#: An item of `ntt-chain` is 64 transforms, or as many as 16 of Kyber-1024's polyvec NTTs.
CHAIN_BATCH, CHAIN_TRANSFORMS, POLYVEC_TRANSFORMS = 131_072, 64, 4

CPA_ONLY = "KeyGen, Enc and Dec are the inner encryption scheme of round-3 Kyber, as in the paper."
REDUCTION_NOTE = (
    "Our tensor-core NTTs reduce by Plantard's method, and the paper's by Montgomery's."
)
CHAIN_NOTE = (
    "The time on chip is a share of ntt-chain, which does 32 forward and 32 inverse transforms,"
    " with entrywise products between them, for one load and one store."
)


def kyber_1024(sources: Sources) -> Measured:
    return sources.gpu(scheme="kyber-1024", precision="int16")


def table3(sources: Sources) -> Design:
    counts = {
        "modular_multiplications": "element products",
        "matrix_multiplications": "matrix products",
        "mma_calls": "mma calls",
    }

    def lines(source: Source) -> Iterator[Line]:
        for method in METHODS:
            yield [method, *(source.read(count, op="ntt", method=method) for count in counts)]

    def size_lines(source: Source) -> Iterator[Line]:
        for method in METHODS:
            yield [method, source.read("entries", method=method)]

    columns = [*labels("Method"), *numbers("", counts.values())]
    size_columns = [*labels("Method"), *numbers("", ["precomputed entries"])]
    return Design(
        "ConvKyber, Table 3: operations in one NTT",
        "Our counts come from running each kernel's source. Matrix products are 16 by 16, and are"
        " counted before operands are split into limbs; mma calls are counted after. The paper"
        " counts a product for each output of each layer, but a butterfly's two outputs share one.",
        [
            section_each([kyber_1024(sources), *sources.published()], columns, lines),
            section_each(sources.published("sizes"), size_columns, size_lines),
        ],
    )


def table5(sources: Sources) -> Design:
    transforms = (("ntt", "int8"), ("ntt", "int16"), ("intt", "int16"))
    blocks = (128, 256)

    def lines(source: Source) -> Iterator[Line]:
        for batch in source.choices("batch", [PAPER_NTT_BATCH, FULL_NTT_BATCH]):
            grid = "auto" if batch == FULL_NTT_BATCH else "2sm"
            for method in ("2-phase", "3-phase"):
                rates = (
                    source.read(
                        "Mops/s",
                        op=op,
                        method=method,
                        precision=precision,
                        batch=batch,
                        grid=grid,
                        block=block,
                    )
                    if (method, block) != ("2-phase", 128)
                    else ""
                    for op, precision in transforms
                    for block in blocks
                )
                yield [method, f"{batch:,}", grid, *rates]

    columns = labels("Method", "Batch", "Grid")
    for op, precision in transforms:
        columns += numbers(f"{op.upper()}, {precision}", blocks)
    return Design(
        "ConvKyber, Table 5: millions of transforms per second, by input type and block size",
        "A grid of 2sm is two blocks for each SM, as in the paper. 2-phase needs blocks of 256"
        " threads. Our kernels read and write every polynomial in device memory, in the standard's"
        " order and fully reduced, so memory bandwidth may limit a large batch."
        f" {REDUCTION_NOTE}",
        [section_each([kyber_1024(sources), *sources.published()], columns, lines)],
    )


def on_chip(gpu: Measured, transforms: int, **axes: AxisValue) -> Number:
    parts = CHAIN_TRANSFORMS / transforms
    return gpu.time_a_part(parts, op="ntt-chain", batch=CHAIN_BATCH, **axes)


def table6(sources: Sources) -> Design:
    gpu = kyber_1024(sources)

    def lines(source: Source) -> Iterator[Line]:
        for method in METHODS:
            splits = ("schoolbook", "karatsuba") if method.endswith("phase") else ("schoolbook",)
            for split in splits:
                axes = {"method": method, "split": split}
                time = source.read("ns/op", op="polyvec-ntt", batch=FULL_BATCH, **axes)
                inside = on_chip(gpu, POLYVEC_TRANSFORMS, **axes) if source is gpu else ""
                yield [method, split if len(splits) > 1 else "", time, inside]

    columns = [*labels("Method", "Limbs"), *numbers("", ["ns an item", "ns on chip"])]
    return Design(
        "ConvKyber, Table 6: average time of a polyvec NTT of Kyber-1024",
        "A polyvec NTT is four transforms. Ours take 16-bit inputs, in a batch of"
        f" {FULL_BATCH:,}; the paper states neither its input type nor its batch. Its butterfly is"
        " by Gupta et al. Its scanning is by Wan et al., and had the even and odd coefficients"
        " separated beforehand, which ours does not. Our butterfly is tuned for a warp, and is a"
        f" far stronger baseline than the paper's. {CHAIN_NOTE} {REDUCTION_NOTE}",
        [section_each([gpu, *sources.published()], columns, lines)],
        csv_names={"ns an item": "ns"},
    )


def registers(sources: Sources) -> Design:
    gpu = kyber_1024(sources)
    methods = ("3-phase-wmma", "3-phase")

    def lines(_: Source) -> Iterator[Line]:
        for op in ("ntt", "intt"):
            axes: dict[str, AxisValue] = {"op": op, "batch": FULL_NTT_BATCH}
            times = (gpu.read("ns/op", method=method, **axes) for method in methods)
            yield [
                f"{op}, from memory",
                *times,
                gpu.gain_over(methods[0], method="3-phase", **axes),
            ]
        gain = gpu.gain_over(methods[0], method="3-phase", op="ntt-chain", batch=CHAIN_BATCH)
        yield ["on chip", *(on_chip(gpu, 1, method=method) for method in methods), gain]

    columns = [
        *labels("Transform"),
        *numbers("ns a transform", methods),
        *numbers("", ["3-phase's gain\nover 3-phase-wmma"]),
    ]
    return Design(
        "ConvKyber, Section 4.3: what staying in registers is worth",
        "Both methods do the same products. 3-phase-wmma uses the WMMA API, so each product's"
        " result goes through shared memory. 3-phase hands it to the next product in registers, as"
        " the paper proposes. The paper does not time this step alone. Transforms from memory are"
        f" in a batch of {FULL_NTT_BATCH:,}. {CHAIN_NOTE} {REDUCTION_NOTE}",
        [section_each([gpu], columns, lines)],
    )


def table7(sources: Sources) -> Design:
    def lines(source: Source) -> Iterator[Line]:
        for batch in source.choices("batch", [1, 16, 68]):
            time = source.read("us", op="polyvec-ntt", method="3-phase", batch=batch, block=128)
            yield [f"{batch}", time]

    columns = [*labels("Batch"), *numbers("", ["µs for the batch"])]
    return Design(
        "ConvKyber, Table 7: latency of a polyvec NTT of Kyber-1024, by 3-phase",
        "Our time is a whole launch, between two CUDA events. The published times are shorter than"
        " a kernel launch, and the paper does not say how they were taken, so the two are not"
        " comparable.",
        [section_each([kyber_1024(sources), *sources.published()], columns, lines)],
    )


def pke_rates(source: Source, pair: tuple[str, str], method: str, batch: int) -> list[Number]:
    rates = [source.read("kops/s", op=op, method=method, batch=batch) for op in PKE_OPS]
    return [*rates, source.in_turn("kops/s", pair, method=method, batch=batch)]


def batches_of(source: Source) -> list[tuple[int, str]]:
    """With their labels. A published line has the peak of each operation, whatever its batch."""
    if isinstance(source, Measured):
        return [(batch, f"{batch:,}") for batch in (PAPER_BATCH, FULL_BATCH)]
    return [(PAPER_BATCH, "peak")]


def table8(sources: Sources) -> Design:
    def lines(source: Source) -> Iterator[Line]:
        for batch, label in batches_of(source):
            for method in ("butterfly", "scanning", "3-phase"):
                yield [method, label, *pke_rates(source, ("pke-keygen", "pke-dec"), method, batch)]

    columns = [*labels("Method", "Batch"), *numbers("", [*PKE_OPS.values(), "KX"])]
    return Design(
        "ConvKyber, Table 8: thousands of Kyber-1024 operations per second, by NTT",
        f"{CPA_ONLY} KX is key exchanges, by the paper's formula: ab/(a+b) of the KeyGen and Dec"
        " rates. The paper's own entry combines Enc and Dec instead; its formula gives 1,666. Its"
        " peak rates are at a batch of 17,408, or 8,704 for Dec."
        " Its butterfly is by Gupta et al., and its scanning by Wan et al. Ours differ only in the"
        f" NTT, and our butterfly is a far stronger baseline than the paper's. {REDUCTION_NOTE}",
        [section_each([kyber_1024(sources), *sources.published()], columns, lines)],
    )


def table9(sources: Sources) -> Design:
    def gpu_lines(source: Source) -> Iterator[Line]:
        for batch, label in batches_of(source):
            kem = (source.read("kops/s", op=op, method="3-phase", batch=batch) for op in KEM_OPS)
            yield [label, *pke_rates(source, ("pke-enc", "pke-dec"), "3-phase", batch), *kem]

    def cpu_line(source: Source) -> Line:
        return [source.read("kops/s", op=op) for op in KEM_OPS]

    inner = numbers("Inner scheme", [*PKE_OPS.values(), "Enc + Dec"])
    kem = numbers("Whole KEM", KEM_OPS)
    gpus: list[Source] = [kyber_1024(sources), *sources.published()]
    cpus = [
        sources.cpu(scheme="kyber-1024", batch=4096),
        *sources.cpu_and_published(scheme="kyber-1024", batch=1),
    ]
    return Design(
        "ConvKyber, Table 9: thousands of Kyber-1024 operations per second, by platform",
        f"{CPA_ONLY} What the paper calls Decaps is Enc + Dec, ab/(a+b) of those two rates: it"
        " timed no KEM operation on a GPU. Our KEM operations use 3-phase, and are timed whole,"
        " hashing included."
        " The published CPU figures are the Kyber team's.",
        [
            section_each(gpus, [*labels("Batch"), *inner, *kem], gpu_lines),
            line_each(cpus, kem, cpu_line),
        ],
    )


def figure18(sources: Sources) -> Design:
    shapes = [
        ("1sm", "128", 8_704),
        ("1sm", "256", 17_408),
        ("2sm", "128", 17_408),
        ("2sm", "256", 34_816),
        ("auto", "auto", FULL_BATCH),
    ]
    one_batch = 34_816
    gpu = sources.gpu(method="3-phase", precision="int16")
    (paper,) = sources.published()
    bars: dict[str, tuple[Source, str]] = {
        **{f"Kyber-{n}": (gpu, f"kyber-{n}") for n in (512, 768, 1024)},
        f"Kyber-1024, published: {paper.hardware}": (paper, "kyber-1024"),
    }

    def rates(source: Source, scheme: str, op: str, batch: int | None = None) -> list[Point]:
        read = (
            source.read("kops/s", scheme=scheme, op=op, grid=g, block=b, batch=batch or n)
            for g, b, n in shapes
        )
        return [Point(i, 1e3 * rate.value, rate.rows) for i, rate in enumerate(read)]

    def panels(op: str) -> tuple[Panel, Panel, Panel]:
        throughputs, latencies, by_shape = [], [], []
        for label, (source, scheme) in bars.items():
            points = rates(source, scheme, op)
            if source is paper:
                points = [point for point in points if not math.isnan(point.y)]
            throughputs.append(Series(label, points, is_aside=source is paper))
            if source is gpu:
                # The last batch's time would dwarf the others.
                times = [p._replace(y=shapes[i][2] / p.y) for i, p in enumerate(points[:-1])]
                latencies.append(Series(label, times))
                by_shape.append(Series(label, rates(gpu, scheme, op, one_batch)))
        x, rate = Axis("grid, block and batch"), replace(RATE, base=None)
        names = [f"{grid}\n{block}\n{batch:,}" for grid, block, batch in shapes]
        shape_names = [f"{grid}\n{block}" for grid, block, _ in shapes]
        fixed_title = f"{PKE_OPS[op]}, batch {one_batch:,}"
        return (
            Panel(PKE_OPS[op], x, rate, throughputs, names),
            Panel(PKE_OPS[op], x, replace(LATENCY, base=None), latencies, names[:-1]),
            Panel(fixed_title, Axis("grid and block"), rate, by_shape, shape_names),
        )

    tiers = zip(*map(panels, PKE_OPS), strict=True)
    return Design(
        "ConvKyber, Figure 18: throughput and latency of Kyber by launch shape",
        f"{CPA_ONLY} The first four launch shapes are the paper's; 1sm is a block for each SM. The"
        " paper gives each item a thread, so its batch grows with the shape, and the upper two rows"
        " have the batches of its 68 SMs. The bottom row has one batch, and shows the shape alone."
        " We give each item a warp, and the shape applies to the arithmetic stage only. The"
        " published bars are the peak rates of the paper's Table 8.",
        chart=Chart([panel for tier in tiers for panel in tier]),
    )


EXHIBITS = [table3, table5, table6, table7, table8, table9, figure18, registers]

THREE_PHASE: dict[str, AxisValue] = {
    "scheme": "kyber-1024",
    "method": "3-phase",
    "precision": "int16",
}
POLYVEC_NTT = THREE_PHASE | {"op": "polyvec-ntt", "batch": FULL_BATCH}
ON_CHIP: dict[str, AxisValue] = {"op": "ntt-chain", "batch": CHAIN_BATCH}
TABLE6_CLAIMS = [
    Claim(
        "Polyvec NTT: 3-phase over butterfly",
        12.5,
        "RTX 3080",
        "Table 6",
        POLYVEC_NTT,
        {"method": "butterfly"},
        "The paper's butterfly is one thread's, and ours a tuned warp's.",
    ),
    Claim(
        "Polyvec NTT: 3-phase over scanning",
        1.93,
        "RTX 3080",
        "Table 6",
        POLYVEC_NTT,
        {"method": "scanning"},
        "The paper's scanning is other authors' code, given its coefficients already separated.",
    ),
    Claim(
        "Polyvec NTT: Karatsuba over schoolbook limbs",
        1.09,
        "RTX 3080",
        "Table 6",
        POLYVEC_NTT | {"split": "karatsuba"},
        {"split": "schoolbook"},
        "Our schoolbook does two limbs' products in one mma.",
    ),
]
CLAIMS = [
    Claim(
        "Matrix products: 3-phase over scanning",
        8 / 2,
        "any",
        "Table 3",
        THREE_PHASE | {"op": "ntt", "batch": FULL_NTT_BATCH},
        {"method": "scanning"},
        count="matrix_multiplications",
    ),
    *(
        each
        for claim in TABLE6_CLAIMS
        for each in (claim, claim.on_chip("Ours is a chain of 64 transforms.", **ON_CHIP))
    ),
    Claim(
        "NTT: 3-phase over 2-phase",
        1.31,
        "RTX 3080",
        "Table 5",
        THREE_PHASE | {"op": "ntt", "batch": PAPER_NTT_BATCH, "grid": "2sm", "block": 256},
        {"method": "2-phase"},
    ),
    *(
        Claim(
            f"{PKE_OPS[op]}: 3-phase over scanning",
            ratio,
            "RTX 3080",
            "Table 8",
            THREE_PHASE | {"op": op, "batch": PAPER_BATCH},
            {"method": "scanning"},
            "The paper compares two programs. Ours differ only in the NTT.",
        )
        for op, ratio in {"pke-keygen": 1.65, "pke-enc": 1.22, "pke-dec": 3.55}.items()
    ),
]
