"""Zhou et al., "ConvKyber": Kyber's NTT as small matrix products on tensor cores."""

import math
from collections.abc import Iterator
from dataclasses import replace

from ..charts import Chart
from ..panel import Panel, Point, Series
from ..row import KEM_OPS
from ..scales import LATENCY, RATE, Axis
from ..table import ABSENT, Line, Number, labels, numbers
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

CPA_ONLY = "KeyGen, Enc and Dec are the inner encryption scheme of round-3 Kyber, as in the paper."
REDUCTION_NOTE = (
    "Our tensor-core NTTs reduce by Plantard's method, and the paper's by Montgomery's."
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

    columns = [*labels("Method"), *numbers("", counts.values())]
    return Design(
        "ConvKyber, Table 3: operations in one NTT",
        "Our counts come from running each kernel's source. Matrix products are 16 by 16, and are"
        " counted before operands are split into limbs; mma calls are counted after. The paper"
        " counts a product for each output of each layer, but a butterfly's two outputs share one.",
        [section_each([kyber_1024(sources), *sources.published()], columns, lines)],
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
                    else ABSENT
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


def table6(sources: Sources) -> Design:
    def lines(source: Source) -> Iterator[Line]:
        for method in METHODS:
            splits = ("schoolbook", "karatsuba") if method.endswith("phase") else ("schoolbook",)
            for split in splits:
                time = source.read(
                    "ns/op", op="polyvec-ntt", method=method, split=split, batch=FULL_BATCH
                )
                yield [method, split if len(splits) > 1 else "", time]

    columns = [*labels("Method", "Limbs"), *numbers("", ["ns an item"])]
    return Design(
        "ConvKyber, Table 6: average time of a polyvec NTT of Kyber-1024",
        "A polyvec NTT is four transforms. Ours take 16-bit inputs, in a batch of"
        f" {FULL_BATCH:,}; the paper states neither its input type nor its batch. Its butterfly is"
        " by Gupta et al. Its scanning is by Wan et al., and had the even and odd coefficients"
        " separated beforehand, which ours does not. Our butterfly is tuned for a warp, and is a"
        f" far stronger baseline than the paper's. {REDUCTION_NOTE}",
        [section_each([kyber_1024(sources), *sources.published()], columns, lines)],
        csv_names={"ns an item": "ns"},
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
        " Its butterfly is by Gupta et al., and its scanning by Wan et al.",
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
    gpu = sources.gpu(method="3-phase", precision="int16")
    (paper,) = sources.published()
    bars: dict[str, tuple[Source, str]] = {
        **{f"Kyber-{n}": (gpu, f"kyber-{n}") for n in (512, 768, 1024)},
        f"Kyber-1024, published: {paper.hardware}": (paper, "kyber-1024"),
    }

    def rates(source: Source, scheme: str, op: str) -> list[Point]:
        read = (
            source.read("kops/s", scheme=scheme, op=op, grid=g, block=b, batch=n)
            for g, b, n in shapes
        )
        return [Point(i, 1e3 * rate.value, rate.rows) for i, rate in enumerate(read)]

    def panels(op: str) -> tuple[Panel, Panel]:
        throughputs, latencies = [], []
        for label, (source, scheme) in bars.items():
            points = rates(source, scheme, op)
            if source is paper:
                points = [point for point in points if not math.isnan(point.y)]
            throughputs.append(Series(label, points, is_aside=source is paper))
            # The last batch's time would dwarf the others.
            if source is gpu:
                times = [p._replace(y=shapes[i][2] / p.y) for i, p in enumerate(points[:-1])]
                latencies.append(Series(label, times))
        x = Axis("grid, block and batch")
        names = [f"{grid}\n{block}\n{batch:,}" for grid, block, batch in shapes]
        return (
            Panel(PKE_OPS[op], x, replace(RATE, base=None), throughputs, names),
            Panel("", x, replace(LATENCY, base=None), latencies, names[:-1]),
        )

    upper, lower = zip(*map(panels, PKE_OPS), strict=True)
    return Design(
        "ConvKyber, Figure 18: throughput and latency of Kyber by launch shape",
        f"{CPA_ONLY} The first four launch shapes are the paper's, with the batches that they had"
        " on its 68 SMs. The paper gives each item a thread. We give it a warp, and the launch"
        " shape applies to the arithmetic stage only. The published bars are the peak rates of the"
        " paper's Table 8.",
        chart=Chart([*upper, *lower]),
    )


EXHIBITS = [table3, table5, table6, table7, table8, table9, figure18]

THREE_PHASE: dict[str, AxisValue] = {
    "scheme": "kyber-1024",
    "method": "3-phase",
    "precision": "int16",
}
POLYVEC_NTT = THREE_PHASE | {"op": "polyvec-ntt", "batch": FULL_BATCH}
CLAIMS = [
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
