"""Lee et al., "DPCrypto": FrodoKEM's and Saber's products by the DP2A instruction."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from ..row import STAGE_LABELS, Row
from ..table import ABSENT, Column, Line, Number, Section, Table, labels, numbers
from .claim import Claim, over_schoolbook
from .exhibit import KEY_EXCHANGE, Design, Source, Sources, line_each, section_each
from .measured import Measured
from .published import AxisValue

TITLE = "DPCrypto"
#: What round 3, and so the paper, called FrodoKEM-976.
FRODO = "efrodokem-976-shake"
#: The baseline, the paper's method, and then ours.
METHODS = {
    FRODO: ("schoolbook", "dp2a", "tensor"),
    "saber": ("schoolbook", "dp2a-packed", "dp2a", "tensor"),
}
CSV_NAMES = {"dp2a / schoolbook": "speed-up", "over schoolbook": "speed-up"}
KEM_BATCHES = (64, 128, 256, 512, 768)

FRODO_NOTE = (
    "schoolbook is the paper's INT32 baseline and dp2a its method. Both are tiled here for"
    " registers and shared memory, which makes our baseline stronger than the paper's. tensor is"
    " our own method."
)
SABER_NOTE = (
    "schoolbook is the paper's INT32 baseline, which we tile for registers, so that it is far"
    " stronger than the paper's. dp2a-packed is its Algorithm 6, with selections in place of its"
    " branches. dp2a and tensor are our own: dp2a extends the secret negacyclically, and so has no"
    " signs to choose."
)
KEM_NOTE = (
    "Our KEMs have a key for each item and implicit rejection. Copies to and from the host are"
    " timed, since the paper's Table VIII counts them. KX is key exchanges, by the paper's formula:"
    " ab/(a+b) of the encaps and decaps rates, without key generation."
)
SHARED_NOTE = (
    "Each of our products reads a 1.9 MB matrix of its own from device memory, whose bandwidth may"
    " limit the rate. A shared matrix stays in L2, so those columns show the arithmetic."
)


def method_columns(methods: Sequence[str], group: str = "") -> list[Column]:
    """A rate by each method, and after each that uses DP2A its gain."""
    titles = []
    for method in methods:
        titles += [method, f"{method} /\nschoolbook"] if method.startswith("dp2a") else [method]
    return numbers(group, titles)


def by_method(
    source: Source, unit: str, scheme: str, methods: Sequence[str] = (), **axes: AxisValue
) -> list[Number]:
    cells = []
    for method in methods or METHODS[scheme]:
        cells.append(source.read(unit, scheme=scheme, method=method, **axes))
        if method.startswith("dp2a"):
            cells.append(source.speed_up(scheme=scheme, method=method, **axes))
    return cells


def table3(sources: Sources) -> Design:
    batches = (64, 128, 256, 512, 1024, 2048)

    def lines(source: Source) -> Iterator[Line]:
        cases = [by_method(source, "ops/s", FRODO, batch=batch) for batch in batches]
        for column, *cells in zip(method_columns(METHODS[FRODO]), *cases, strict=True):
            yield [column.full_title, *cells]

    def columns(group: str) -> list[Column]:
        return [*labels("Method"), *numbers(group, (f"{batch:,}" for batch in batches))]

    shared = sources.gpu(op="matmul", keys="shared")
    return Design(
        "DPCrypto, Table III: FrodoKEM-976 matrix products per second, in a batch of K",
        f"{FRODO_NOTE} {SHARED_NOTE}",
        [
            section_each(sources.gpu_and_published(op="matmul"), columns("K"), lines),
            section_each([shared], columns("K, shared matrix"), lines),
        ],
        csv_names=CSV_NAMES,
    )


def kem_rates(source: Source) -> Line:
    rates = (source.read("ops/s", op=op) for op in KEY_EXCHANGE)
    return [*rates, source.in_turn("ops/s", KEY_EXCHANGE)]


def kem_table(
    gpus: Sequence[Source], scheme: str, methods: Sequence[str], full_batch: int
) -> Table:
    def lines(source: Source) -> Iterator[Line]:
        for batch in (*KEM_BATCHES, full_batch):
            yield [
                f"{batch:,}",
                *by_method(source, "ops/s", scheme, methods, op="encaps", batch=batch),
                *by_method(source, "ops/s", scheme, methods, op="decaps", batch=batch),
                *(source.in_turn("ops/s", KEY_EXCHANGE, method=m, batch=batch) for m in methods),
            ]

    columns = [
        *labels("K"),
        *method_columns(methods, "encaps"),
        *method_columns(methods, "decaps"),
        *numbers("KX", methods),
    ]
    return section_each(gpus, columns, lines)


def cpu_table(sources: Sources, scheme: str, batch: int) -> Table:
    cpus = sources.cpu_and_published(scheme=scheme, batch=batch)
    return line_each(cpus, numbers("On a CPU", [*KEY_EXCHANGE, "KX"]), kem_rates)


def table4(sources: Sources) -> Design:
    def earlier_line(source: Source) -> Line:
        return [*kem_rates(source), source.speed_up()]

    gpus = sources.gpu_and_published(scheme=FRODO, scope="host")
    earlier_columns = numbers("Earlier work", [*KEY_EXCHANGE, "KX", "paper's gain"])
    return Design(
        "DPCrypto, Table IV: FrodoKEM-976-SHAKE operations per second, in a batch of K",
        f"{FRODO_NOTE} {KEM_NOTE} The paper's claim of 4.37 times the earlier work rests on that"
        " work's KX as printed; by the formula it is 896.",
        [
            kem_table(gpus, FRODO, METHODS[FRODO], full_batch=4096),
            cpu_table(sources, FRODO, batch=64),
            line_each(sources.published("earlier"), earlier_columns, earlier_line),
        ],
        csv_names=CSV_NAMES,
    )


def table5(sources: Sources) -> Design:
    ops = ("matvec", "inner-product")

    def lines(source: Source) -> Iterator[Line]:
        for batch in (64, 128, 256, 512, 1024, 65_536):
            groups = (by_method(source, "kops/s", "saber", op=op, batch=batch) for op in ops)
            yield [f"{batch:,}", *(cell for group in groups for cell in group)]

    columns = [
        *labels("K"),
        *(column for op in ops for column in method_columns(METHODS["saber"], op)),
    ]
    return Design(
        "DPCrypto, Table V: thousands of Saber's products per second, in a batch of K",
        SABER_NOTE,
        [section_each(sources.gpu_and_published(), columns, lines)],
        csv_names=CSV_NAMES,
    )


def table6(sources: Sources) -> Design:
    """Four methods side by side would be wider than a page."""
    gpus = sources.gpu_and_published(scheme="saber", scope="host")
    packed = kem_table(gpus, "saber", ("schoolbook", "dp2a-packed"), full_batch=32_768)
    # A source and a K name one line of the CSV.
    ours, *published = packed.sections
    renamed = Section(f"{ours.heading}, by Algorithm 6", ours.lines)
    return Design(
        "DPCrypto, Table VI: Saber operations per second, in a batch of K",
        f"{SABER_NOTE} {KEM_NOTE} The authors' public code has one key for the batch, and no"
        " rejection.",
        [
            kem_table(gpus[:1], "saber", ("schoolbook", "dp2a", "tensor"), full_batch=32_768),
            Table(packed.columns, [renamed, *published]),
            cpu_table(sources, "saber", batch=768),
        ],
        csv_names=CSV_NAMES,
    )


def table7(sources: Sources) -> Design:
    def cells(source: Source, method: str) -> Line:
        gain = "" if method == "schoolbook" else source.speed_up(method=method)
        return [source.read("ops/s", method=method), gain]

    def lines(source: Source) -> Iterator[Line]:
        for method in ("schoolbook", "dp2a", "dp2a-reordered", "dp2a-two-pass", "tensor"):
            on_chip = cells(shared, method) if isinstance(source, Measured) else ["", ""]
            yield [method, *cells(source, method), *on_chip]

    gpus = sources.gpu_and_published(scheme=FRODO, op="matmul", batch=256)
    shared = sources.gpu(scheme=FRODO, op="matmul", batch=256, keys="shared")
    titles = ["products\na second", "over\nschoolbook"]
    columns = [*labels("Method"), *numbers("", titles), *numbers("Shared matrix", titles)]
    return Design(
        "DPCrypto, Table VII: other ways to feed DP2A in FrodoKEM-976, in a batch of 256",
        "dp2a-reordered is the paper's method 1, which first rewrites the matrix; the rewrite is"
        " timed, and a shared matrix needs only one. dp2a-two-pass is its method 2. Both remove a"
        " branch that our dp2a does not have, since each lane takes both columns of a word. tensor"
        f" is our own method. {SHARED_NOTE}",
        [section_each(gpus, columns, lines)],
        csv_names=CSV_NAMES,
    )


def time_by_kind(row: Row) -> dict[str, float]:
    return {
        label: sum(stage.median_ns or 0 for stage in row.stages if stage.kind_label == label)
        for label in STAGE_LABELS
    }


def breakdown(gpu: Measured, scheme: str, op: str, method: str) -> list[Number]:
    """The operation's time in µs, then each kind's share of it, and what overlap takes off."""
    absent = [ABSENT] * (len(STAGE_LABELS) + 2)
    host = gpu.find(scheme=scheme, op=op, method=method, scope="host")
    if host is None or not host.stages_ns:
        return absent
    times, whole_ns, rows = time_by_kind(host), host.latency_ns, [host]

    # A serial hash takes as long for a slice as for the batch, so its sum over slices is too high.
    if (host.slices or 1) > 1:
        device = gpu.find(scheme=scheme, op=op, method=method)
        if device is None or (device.slices or 1) > 1 or not device.stages_ns:
            return absent
        times = time_by_kind(device) | {"copies": times["copies"]}
        whole_ns = device.latency_ns + times["copies"]
        rows.append(device)

    # One stage generates FrodoKEM's matrix and multiplies by it.
    if scheme == FRODO:
        product = gpu.find(scheme=scheme, op="matmul", method=method, keys="shared")
        fused_ns = sum(s.median_ns or 0 for s in rows[-1].stages if s.name == "product-matrix")
        if product is None:
            return absent
        generating_ns = max(0, fused_ns - product.latency_ns)
        times["sampling"] += generating_ns
        times["products"] -= generating_ns
        rows.append(product)

    overlap_ns = whole_ns - math.fsum(times.values())
    shares = (100 * ns / whole_ns for ns in (*times.values(), overlap_ns))
    whole = Number.of(whole_ns / 1e3, rows=tuple(rows))
    return [whole, *(Number(share, f"{share:.1f}", tuple(rows)) for share in shares)]


def table8(sources: Sources) -> Design:
    gpu = sources.gpu(batch=KEM_BATCHES[-1])

    def lines(_: Source) -> Iterator[Line]:
        for scheme, methods in METHODS.items():
            for op in KEY_EXCHANGE:
                for method in methods:
                    yield [scheme, op, method, *breakdown(gpu, scheme, op, method)]

    columns = [
        *labels("Scheme", "Operation", "Method"),
        *numbers("", ["µs"]),
        *numbers("Percent", [*STAGE_LABELS, "overlap"]),
    ]
    return Design(
        f"DPCrypto, Table VIII: where the time goes, in a batch of {KEM_BATCHES[-1]}",
        "The time is the batch's in one slice, with its copies before and after. Each line sums to"
        " 100% of it. Stages are timed one by one, so overlap is what running them together saves,"
        " the events between them included. One kernel generates FrodoKEM's matrix and multiplies"
        " by it: as much of its time as matmul takes with a shared matrix counts as products, and"
        " the rest as sampling. The published shares are not shown; sampling is the largest.",
        [section_each([gpu], columns, lines)],
    )


EXHIBITS = [table3, table4, table5, table6, table7, table8]


def saber_claims(
    op: str, ratio: float, place: str, note: str = "", **axes: AxisValue
) -> list[Claim]:
    """By the paper's algorithm, and then by our own kernel for the same instruction."""
    differences = {
        "dp2a-packed": "Both methods are tiled for registers here.",
        "dp2a": "Our own kernel, tiled as our schoolbook is.",
    }
    axes |= {"scheme": "saber", "op": op}
    return [
        over_schoolbook(m, "RTX 3080", f"Saber {op}", ratio, place, f"{own} {note}".strip(), **axes)
        for m, own in differences.items()
    ]


frodo_claim = partial(over_schoolbook, "dp2a", "RTX 3080", scheme=FRODO)
FRODO_PRODUCT = frodo_claim(
    "FrodoKEM-976 product",
    1.35,
    "Table III",
    "Each of our products reads its own matrix from memory.",
    op="matmul",
    batch=512,
)
CLAIMS = [
    FRODO_PRODUCT,
    FRODO_PRODUCT.on_chip("One matrix serves our batch, from L2.", keys="shared"),
    frodo_claim(
        "FrodoKEM-976 decaps",
        1.08,
        "Table IV",
        "Our product kernel also generates the matrix.",
        op="decaps",
        scope="host",
        batch=768,
    ),
    *saber_claims("matvec", 1.64, "Table V", batch=512),
    *saber_claims(
        "encaps", 1.10, "Table VI", "Our KEM has a key for each item.", scope="host", batch=768
    ),
]
