"""Lee et al., "DPCrypto": FrodoKEM's and Saber's products by the DP2A instruction."""

from collections.abc import Iterator, Sequence
from functools import partial

from ..row import STAGE_LABELS, Row
from ..table import ABSENT, Line, Number, Table, labels, numbers
from .claim import over_schoolbook
from .exhibit import KEY_EXCHANGE, Design, Source, Sources, line_each, section_each
from .published import AxisValue

TITLE = "DPCrypto"
#: What round 3, and so the paper, called FrodoKEM-976.
FRODO = "efrodokem-976-shake"
METHODS = ("schoolbook", "dp2a", "tensor")
METHOD_TITLES = ("schoolbook", "dp2a", "dp2a /\nschoolbook", "tensor")
CSV_NAMES = {"dp2a / schoolbook": "speed-up", "over schoolbook": "speed-up"}
KEM_BATCHES = (64, 128, 256, 512, 768)

METHODS_NOTE = (
    "schoolbook is the paper's INT32 baseline and dp2a its method, both tiled here for registers"
    " and shared memory. tensor is our own method."
)
KEM_NOTE = (
    "Our KEMs have a key for each item and implicit rejection. Copies to and from the host are"
    " timed, since the paper's Table VIII counts them. KX is key exchanges, by the paper's formula:"
    " ab/(a+b) of the encaps and decaps rates, without key generation."
)


def by_method(source: Source, unit: str, **axes: AxisValue) -> list[Number]:
    schoolbook, dp2a, tensor = (source.read(unit, method=method, **axes) for method in METHODS)
    return [schoolbook, dp2a, source.speed_up(method="dp2a", **axes), tensor]


def table3(sources: Sources) -> Design:
    batches = (64, 128, 256, 512, 1024, 2048)

    def lines(source: Source) -> Iterator[Line]:
        cases = [by_method(source, "ops/s", batch=batch) for batch in batches]
        for title, *cells in zip(METHOD_TITLES, *cases, strict=True):
            yield [title.replace("\n", " "), *cells]

    columns = [*labels("Method"), *numbers("K", (f"{batch:,}" for batch in batches))]
    return Design(
        "DPCrypto, Table III: FrodoKEM-976 matrix products per second, in a batch of K",
        f"{METHODS_NOTE} Each of our products reads a 1.9 MB matrix of its own from device memory,"
        " so memory bandwidth, not arithmetic, may limit the rate.",
        [section_each(sources.gpu_and_published(scheme=FRODO, op="matmul"), columns, lines)],
        csv_names=CSV_NAMES,
    )


def kem_rates(source: Source) -> Line:
    rates = (source.read("ops/s", op=op) for op in KEY_EXCHANGE)
    return [*rates, source.in_turn("ops/s", KEY_EXCHANGE)]


def kem_tables(sources: Sources, scheme: str, full_batch: int, cpu_batch: int) -> Sequence[Table]:
    def gpu_lines(source: Source) -> Iterator[Line]:
        for batch in (*KEM_BATCHES, full_batch):
            yield [
                f"{batch:,}",
                *by_method(source, "ops/s", op="encaps", batch=batch),
                *by_method(source, "ops/s", op="decaps", batch=batch),
                *(source.in_turn("ops/s", KEY_EXCHANGE, method=m, batch=batch) for m in METHODS),
            ]

    columns = [
        *labels("K"),
        *numbers("encaps", METHOD_TITLES),
        *numbers("decaps", METHOD_TITLES),
        *numbers("KX", METHODS),
    ]
    cpus = sources.cpu_and_published(scheme=scheme, batch=cpu_batch)
    return [
        section_each(sources.gpu_and_published(scheme=scheme, scope="host"), columns, gpu_lines),
        line_each(cpus, numbers("On a CPU", [*KEY_EXCHANGE, "KX"]), kem_rates),
    ]


def table4(sources: Sources) -> Design:
    earlier_columns = numbers("Earlier work", [*KEY_EXCHANGE, "KX"])
    return Design(
        "DPCrypto, Table IV: FrodoKEM-976-SHAKE operations per second, in a batch of K",
        f"{METHODS_NOTE} {KEM_NOTE} The paper's claim of 4.37 times the earlier work rests on that"
        " work's KX as printed; by the formula it is 896.",
        [
            *kem_tables(sources, FRODO, full_batch=4096, cpu_batch=64),
            line_each(sources.published("earlier"), earlier_columns, kem_rates),
        ],
        csv_names=CSV_NAMES,
    )


def table5(sources: Sources) -> Design:
    ops = ("matvec", "inner-product")

    def lines(source: Source) -> Iterator[Line]:
        for batch in (64, 128, 256, 512, 1024, 65_536):
            groups = (by_method(source, "kops/s", op=op, batch=batch) for op in ops)
            yield [f"{batch:,}", *(cell for group in groups for cell in group)]

    columns = [*labels("K"), *(column for op in ops for column in numbers(op, METHOD_TITLES))]
    return Design(
        "DPCrypto, Table V: thousands of Saber's products per second, in a batch of K",
        f"{METHODS_NOTE} Our dp2a is not the paper's Algorithm 6: it extends the secret"
        " negacyclically, so it has none of the branches that the paper names as its bottleneck.",
        [section_each(sources.gpu_and_published(scheme="saber"), columns, lines)],
        csv_names=CSV_NAMES,
    )


def table6(sources: Sources) -> Design:
    return Design(
        "DPCrypto, Table VI: Saber operations per second, in a batch of K",
        f"{METHODS_NOTE} {KEM_NOTE} The authors' public code has one key for the batch, and no"
        " rejection.",
        kem_tables(sources, "saber", full_batch=32_768, cpu_batch=768),
        csv_names=CSV_NAMES,
    )


def table7(sources: Sources) -> Design:
    def lines(source: Source) -> Iterator[Line]:
        yield ["schoolbook", source.read("ops/s", method="schoolbook"), ""]
        for method in ("dp2a", "dp2a-reordered", "dp2a-two-pass", "tensor"):
            yield [method, source.read("ops/s", method=method), source.speed_up(method=method)]

    gpus = sources.gpu_and_published(scheme=FRODO, op="matmul", batch=256)
    columns = [*labels("Method"), *numbers("", ["products a second", "over schoolbook"])]
    return Design(
        "DPCrypto, Table VII: other ways to feed DP2A in FrodoKEM-976, in a batch of 256",
        "dp2a-reordered is the paper's method 1, which first rewrites the matrix; the rewrite is"
        " timed. dp2a-two-pass is its method 2. Both remove a branch that our dp2a does not have,"
        " since each lane takes both columns of a word. tensor is our own method.",
        [section_each(gpus, columns, lines)],
        csv_names=CSV_NAMES,
    )


def stage_shares(row: Row | None) -> list[Number]:
    stages = row.stages if row else ()
    total_ns = sum(stage.median_ns or 0 for stage in stages)
    if row is None or not total_ns:
        return [ABSENT] * len(STAGE_LABELS)
    sums = (sum(s.median_ns or 0 for s in stages if s.kind_label == k) for k in STAGE_LABELS)
    return [Number(share, f"{share:.1f}", (row,)) for share in (100 * ns / total_ns for ns in sums)]


def table8(sources: Sources) -> Design:
    gpu = sources.gpu(scope="host", batch=KEM_BATCHES[-1])

    def lines(_: Source) -> Iterator[Line]:
        for scheme in (FRODO, "saber"):
            for op in KEY_EXCHANGE:
                for method in METHODS:
                    row = gpu.find(scheme=scheme, op=op, method=method)
                    yield [scheme, op, method, *stage_shares(row)]

    columns = [*labels("Scheme", "Operation", "Method"), *numbers("Percent", STAGE_LABELS)]
    return Design(
        f"DPCrypto, Table VIII: where the time goes, in a batch of {KEM_BATCHES[-1]}",
        "Stages are timed in separate runs, one slice of the batch at a time. That overstates the"
        " serial hashes, which otherwise overlap. Our FrodoKEM generates its matrix inside the"
        " product kernel, so that work is most of the products column here, where the paper counts"
        " it as sampling. The published shares are not shown; sampling is the largest of them.",
        [section_each([gpu], columns, lines)],
    )


EXHIBITS = [table3, table4, table5, table6, table7, table8]

claim = partial(over_schoolbook, "dp2a", "RTX 3080")
CLAIMS = [
    claim(
        "FrodoKEM-976 product",
        1.35,
        "Table III",
        "Each of our products reads its own matrix from memory.",
        scheme=FRODO,
        op="matmul",
        batch=512,
    ),
    claim(
        "FrodoKEM-976 decaps",
        1.08,
        "Table IV",
        "Our product kernel also generates the matrix.",
        scheme=FRODO,
        op="decaps",
        scope="host",
        batch=768,
    ),
    claim(
        "Saber matvec",
        1.64,
        "Table V",
        "Our dp2a has none of Algorithm 6's branches.",
        scheme="saber",
        op="matvec",
        batch=512,
    ),
    claim(
        "Saber encaps",
        1.10,
        "Table VI",
        "Ours has a key for each item. The authors' code has one for the batch.",
        scheme="saber",
        op="encaps",
        scope="host",
        batch=768,
    ),
]
