"""Lee et al., "TensorCrypto": products with one shared operand, as matrices on tensor cores."""

import math
from collections.abc import Iterator
from functools import partial

from ..charts import Chart
from ..panel import Panel, Point, Series
from ..scales import BATCH, RATE
from ..table import Column, Line, Number, labels, numbers
from .claim import over_schoolbook
from .exhibit import KEY_EXCHANGE, Design, Source, Sources, line_each, section_each
from .published import AxisValue

TITLE = "TensorCrypto"
METHODS = ("schoolbook", "tensortru", "tensor")
NTRU_SCHEMES = ("ntruhps2048509", "ntruhps2048677")
NTRU_OPS = ("pke-enc", "encaps", "pke-dec", "decaps")
#: The paper's batch for NTRU, and one that fills a larger GPU.
PAPER_BATCH, FULL_BATCH = 512, 32_768

METHODS_NOTE = (
    "schoolbook is the paper's integer baseline, and tensortru its method, with the shared operand"
    " laid out as a matrix inside each timed launch. Our schoolbook is tiled for registers, and is"
    " a far stronger baseline than the paper's. tensor is our own method, and needs no shared"
    " operand."
)
NTRU_NOTE = "One key serves the whole batch, as in the paper."
SPEED_UP = "tensortru /\nschoolbook"
CSV_NAMES = {"tensortru / schoolbook": "speed-up"}


def method_columns(unit: str) -> list[Column]:
    return numbers(unit, ["schoolbook", "tensortru", SPEED_UP, "tensor"])


def by_method(source: Source, unit: str, **axes: AxisValue) -> list[Number]:
    schoolbook, tensortru, tensor = (source.read(unit, method=m, **axes) for m in METHODS)
    return [schoolbook, tensortru, source.speed_up(method="tensortru", **axes), tensor]


def by_method_down(cases: list[list[Number]]) -> Iterator[Line]:
    """Turns `by_method` of several cases into a column for each case."""
    for column, cells in zip(method_columns(""), zip(*cases, strict=True), strict=True):
        yield [column.full_title, *cells]


def table3(sources: Sources) -> Design:
    lengths = (32, 64, 128, 192, 256, 384, 512, 768, 1024)

    def lines(source: Source) -> Iterator[Line]:
        return by_method_down(
            [by_method(source, "us/op", scheme=f"cyclic-{n}", batch=n) for n in lengths]
        )

    gpus = sources.gpu_and_published(op="polymul", keys="shared")
    return Design(
        "TensorCrypto, Table 3: µs for a cyclic product of length N, in a batch of N",
        f"{METHODS_NOTE} At these batches a launch's fixed cost is much of our time.",
        [section_each(gpus, [*labels("Method"), *numbers("N", lengths)], lines)],
        csv_names=CSV_NAMES,
    )


def table4(sources: Sources) -> Design:
    batches = (16, 32, 64, 128, 256, 384, FULL_BATCH)

    def lines(source: Source) -> Iterator[Line]:
        return by_method_down([by_method(source, "us/op", batch=batch) for batch in batches])

    gpus = sources.gpu_and_published(scheme="cyclic-512", op="polymul", keys="shared")
    cpus = sources.cpu_and_published(scheme="cyclic-512", op="polymul", keys="shared", batch=512)
    columns = [*labels("Method"), *numbers("K", (f"{batch:,}" for batch in batches))]
    return Design(
        "TensorCrypto, Table 4: µs for a cyclic product of length 512, in a batch of K",
        f"{METHODS_NOTE} At a small K, most of either method's time is the launch.",
        [
            section_each(gpus, columns, lines),
            line_each(cpus, numbers("", ["µs on a CPU"]), lambda cpu: [cpu.read("us/op")]),
        ],
        csv_names=CSV_NAMES,
    )


def table5(sources: Sources) -> Design:
    def gpu_lines(source: Source) -> Iterator[Line]:
        for op in NTRU_OPS:
            cells = (by_method(source, "ops/s", scheme=scheme, op=op) for scheme in NTRU_SCHEMES)
            yield [op, *(cell for group in cells for cell in group)]

    def cpu_line(source: Source) -> Line:
        return [source.read("ops/s", scheme=s, op=op) for s in NTRU_SCHEMES for op in NTRU_OPS]

    gpu_columns = [column for scheme in NTRU_SCHEMES for column in method_columns(scheme)]
    cpu_columns = [column for scheme in NTRU_SCHEMES for column in numbers(scheme, NTRU_OPS)]
    gpus = sources.gpu_and_published(keys="shared", batch=PAPER_BATCH)
    cpus = sources.cpu_and_published(keys="shared", batch=PAPER_BATCH)
    return Design(
        f"TensorCrypto, Table 5: NTRU operations per second, in a batch of {PAPER_BATCH}",
        f"{NTRU_NOTE} {METHODS_NOTE} By every method, pke-enc and pke-dec are one launch each."
        " pke-enc takes its sampled polynomials as inputs. Decryption includes a product of two"
        " full-size polynomials, which the paper does not describe. On the CPU, decaps adds so"
        " little to pke-dec that noise may put it ahead.",
        [
            section_each(gpus, [*labels("Operation"), *gpu_columns], gpu_lines),
            line_each(cpus, cpu_columns, cpu_line),
        ],
        csv_names=CSV_NAMES,
    )


def table6(sources: Sources) -> Design:
    def lines(source: Source) -> Iterator[Line]:
        for n in (251, 401):
            for batch in (n, FULL_BATCH) if source is gpu else (n,):
                scheme = f"cyclic-{n}"
                rates = (
                    source.read("ops/s", scheme=scheme, method=m, batch=batch) for m in METHODS
                )
                yield [f"{n}", f"{batch:,}" if source is gpu else "not stated", *rates]

    def earlier_line(source: Source) -> Line:
        return [source.read(unit) for unit in ("N", "ops/s", "scaled ops/s", "speed-up")]

    gpu = sources.gpu(op="polymul", keys="shared")
    columns = [*labels("N", "Batch"), *numbers("", METHODS)]
    earlier_columns = numbers("Earlier work", ["N", "as measured", "scaled", "paper's gain"])
    return Design(
        "TensorCrypto, Table 6: cyclic products per second, at earlier NTRU lengths",
        "One operand is shared. tensortru is the paper's method, and tensor is ours. The paper's"
        " claim of 9.04 times the earlier work at N = 401 uses its rate for N = 251. It"
        " scales the earlier work to the RTX 2060 by the number of cores.",
        [
            section_each([gpu, *sources.published()], columns, lines),
            line_each(sources.published("earlier"), earlier_columns, earlier_line),
        ],
    )


def table7(sources: Sources) -> Design:
    entries = [*((NTRU_SCHEMES[0], method) for method in METHODS), ("kyber-512", "3-phase")]
    batches = (PAPER_BATCH, FULL_BATCH)

    def lines(source: Source) -> Iterator[Line]:
        for scheme, method in entries:
            axes = {"scheme": scheme, "method": method}
            axes |= {"precision": "int16"} if method == "3-phase" else {}
            rates = (source.in_turn("ops/s", KEY_EXCHANGE, batch=n, **axes) for n in batches)
            yield [scheme, method, *rates]

    columns = [*labels("Scheme", "Method"), *numbers("Batch", (f"{n:,}" for n in batches))]
    return Design(
        "TensorCrypto, Table 7: key exchanges per second",
        "The paper's formula, ab/(a+b) of the encaps and decaps rates, leaves out key generation."
        f" {NTRU_NOTE} The earlier work is as its authors measured it, not scaled.",
        [
            section_each(sources.gpu_and_published(keys="shared"), columns, lines),
            line_each(
                sources.published("earlier"),
                numbers("", ["Earlier work"]),
                lambda work: [work.read("ops/s")],
            ),
        ],
    )


def table8(sources: Sources) -> Design:
    lengths = {"lac-128": 512, "lac-256": 1024}

    def gpu_lines(source: Source) -> Iterator[Line]:
        for scheme, n in lengths.items():
            yield [scheme, f"{n:,}", *by_method(source, "us/op", scheme=scheme, batch=n)]

    def cpu_line(source: Source) -> Line:
        return [source.read("us/op", scheme=scheme) for scheme in lengths]

    gpus = sources.gpu_and_published(op="polymul", keys="shared")
    cpus = sources.cpu_and_published(op="polymul", keys="shared", batch=512)
    return Design(
        "TensorCrypto, Table 8: µs for LAC's negacyclic product of length N, in a batch of N",
        f"{METHODS_NOTE} The paper's baseline has 8-bit integers, and ours 32-bit. Its two lines"
        " for the RTX 3080 look swapped.",
        [
            section_each(gpus, [*labels("Scheme", "N"), *method_columns("")], gpu_lines),
            line_each(cpus, numbers("On a CPU", lengths), cpu_line),
        ],
        csv_names=CSV_NAMES,
    )


def table9(sources: Sources) -> Design:
    operand_sizes = {
        "frodo-ii-server": (570, 570),
        "frodo-ii-client": (570, 512),
        "tensorfro-server": (560, 550),
        "tensorfro-client": (560, 552),
    }
    batches = (1, 64)
    gpu = sources.gpu(op="matmul", keys="shared")

    def cells(source: Source, scheme: str, batch: int) -> Iterator[Number]:
        for method in METHODS[:2]:
            time = source.read("us/op", scheme=scheme, method=method, batch=batch)
            per_vector = Number.of(time.value / operand_sizes[scheme][1], rows=time.rows)
            yield per_vector if source is gpu else time
        yield source.speed_up(scheme=scheme, method="tensortru", batch=batch)

    def lines(source: Source) -> Iterator[Line]:
        for scheme, (n, width) in operand_sizes.items():
            times = (cell for batch in batches for cell in cells(source, scheme, batch))
            yield [scheme, f"{n} by {width}", *times]

    columns = labels("Scheme", "Small operand")
    for group in ("One product", f"{batches[1]} products"):
        columns += method_columns(group)[:3]
    return Design(
        "TensorCrypto, Table 9: µs for one vector of a Frodo variant's matrix product",
        "Our item is the whole product of the square matrix and the small operand. Its time is"
        " divided here by the operand's vectors, to give the paper's unit. The square matrix is"
        " shared and already in memory, so generating it is not timed. Our schoolbook is tiled for"
        " registers, and is a stronger baseline than the paper's. One product is too little work"
        " for either method to reach its full rate on a large GPU.",
        [section_each([gpu, *sources.published()], columns, lines)],
        csv_names=CSV_NAMES,
    )


def batch_figure(sources: Sources, number: int, scheme: str) -> Design:
    batches = [2 * 4**step for step in range(8)]
    gpu = sources.gpu(scheme=scheme, keys="shared")
    cpu = sources.cpu(scheme=scheme, keys="shared")

    def curve(source: Source, largest: int, **axes: str) -> list[Point]:
        rates = {n: source.read("ops/s", batch=n, **axes) for n in batches if n <= largest}
        return [Point(n, rate.value, rate.rows) for n, rate in rates.items()]

    def panel(op: str) -> Panel:
        # Where the two tensor-core curves meet, the paper's lies on top.
        methods = ("schoolbook", "tensor", "tensortru")
        series = [Series(m, curve(gpu, FULL_BATCH, op=op, method=m), method=m) for m in methods]
        on_cpu = curve(cpu, PAPER_BATCH, op=op)
        series.append(Series("portable reference, CPU", on_cpu, is_aside=True, method="reference"))
        for paper in sources.published("cpu"):
            level = Point(math.nan, paper.read("ops/s", op=op).value)
            series.append(Series(f"published: {paper.hardware}", [level], is_level=True))
        for paper in sources.published():
            point = Point(PAPER_BATCH, paper.read("ops/s", op=op).value)
            series.append(Series(f"published: {paper.hardware}", [point], is_aside=True))
        return Panel(f"{op}, shared key", BATCH, RATE, series)

    chart = Chart([panel(op) for op in KEY_EXCHANGE])
    threads = max((row.cpu_threads or 1 for row in cpu.used), default=1)
    return Design(
        f"TensorCrypto, Figure {number}: throughput of {scheme} by batch",
        f"{NTRU_NOTE} tensortru is the paper's method, schoolbook its baseline, and tensor is ours."
        f" {STRONGER_BASELINE} Our CPU line is the portable reference, with a thread an item up to"
        f" {threads}. The published points are tensortru in the paper's Table 5, and the level line"
        " is that table's optimised CPU code.",
        chart=chart,
    )


def figure7(sources: Sources) -> Design:
    return batch_figure(sources, 7, NTRU_SCHEMES[0])


def figure8(sources: Sources) -> Design:
    return batch_figure(sources, 8, NTRU_SCHEMES[1])


EXHIBITS = [table3, table4, table5, table6, table7, table8, table9, figure7, figure8]

claim = partial(over_schoolbook, "tensortru", "RTX 2060", keys="shared")
STRONGER_BASELINE = "Our schoolbook is far stronger than the paper's."
NTRU_DIFFERENCES = {
    "encaps": f"{STRONGER_BASELINE} Sampling and hashing are the same for both.",
    "decaps": f"{STRONGER_BASELINE} Our tensortru also does the full-size product.",
}
CLAIMS = [
    claim(
        "Cyclic product, N = 1,024",
        3.41,
        "Table 3",
        STRONGER_BASELINE,
        scheme="cyclic-1024",
        op="polymul",
        batch=1024,
    ),
    *(
        claim(
            f"{scheme} {op}",
            ratio,
            "Table 5",
            NTRU_DIFFERENCES[op],
            scheme=scheme,
            op=op,
            batch=PAPER_BATCH,
        )
        for scheme, ratios in zip(NTRU_SCHEMES, [(2.02, 1.56), (1.98, 1.90)], strict=True)
        for op, ratio in zip(KEY_EXCHANGE, ratios, strict=True)
    ),
    *(
        claim(
            f"{scheme} product",
            ratio,
            "Table 8",
            "The paper's baseline has 8-bit integers, and ours 32-bit.",
            scheme=scheme,
            op="polymul",
            batch=n,
        )
        for scheme, n, ratio in [("lac-128", 512, 2.93), ("lac-256", 1024, 3.10)]
    ),
    claim(
        "Frodo-II server's product",
        3.07,
        "Table 9",
        STRONGER_BASELINE,
        scheme="frodo-ii-server",
        op="matmul",
        batch=1,
    ),
]
