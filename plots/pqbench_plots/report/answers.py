"""The parts that open the report: the summary, and what each further GPU gains."""

from collections.abc import Iterator, Sequence
from itertools import islice

from .. import caveats
from ..gains import LEAST_CHANGE, Gain, gain_remarks, gain_table, gains
from ..gpus import Gpu, workloads_by_scheme
from ..row import Row
from ..summary import rates
from ..summary.gaps import gaps
from ..table import TIMES, Html, Line, Number, Section, Table, labels, numbers
from ..units import quantity
from .markup import html_table, note, tag
from .workloads import measured

#: With more workloads than this, the summary gives a line to each scheme instead.
MOST_LISTED_WORKLOADS = 30
MOST_GAPS = 5


def overview(gpus: Sequence[Gpu]) -> Iterator[Html]:
    if len(gpus) > 1:
        yield tag("p", "; ".join(f"{gpu.letter} is {gpu.name}" for gpu in gpus) + ".")
    tables = []
    for gpu in gpus[1:]:
        if every := gains(gpus[0], gpu):
            tables.append(gain_table(every))
            yield tag("h3", f"The best rates of {gpu.name} over those of {gpus[0].name}")
            yield html_table(tables[-1], "verdicts sortable")
        if remarks := " ".join(gain_remarks(gpus[0], gpu, every)):
            yield note(remarks)
    for gpu in gpus:
        yield from (tag("p", text, class_="warning") for text in warnings(gpu))

    workloads = [each for alike in workloads_by_scheme(gpus).values() for each in alike]
    schemes = list(dict.fromkeys(w.scheme for w in workloads if rates.is_plain_protocol_op(w)))
    if schemes and len(workloads) > MOST_LISTED_WORKLOADS:
        best = rates.protocol_tables(gpus, schemes)
        yield tag("h3", f"Each scheme's best rates on {gpus[0].name}")
    elif workloads:
        best = [rates.workload_table(gpus, workloads)]
        yield tag("h3", "Each workload's best rate")
    if workloads:
        tables += best
        yield from (html_table(table, "sortable") for table in best)
        yield note(
            "A percentage is the share of the limit that the GPU's measured peaks set."
            " Best configurations, below, has every workload and its command."
        )
    yield from map(note, rates.footnotes(tables))


def warnings(gpu: Gpu) -> Iterator[str]:
    yield from (f"{gpu.name}: {gap}" for gap in islice(gaps(gpu.results), MOST_GAPS))
    if doubts := caveats.doubt_counts(gpu.results.timed):
        yield f"{gpu.name}: rows in doubt: {doubts}"
    if not gpu.results.timed:
        yield f"{gpu.name}: no row is timed"


def workload_gains(gpus: Sequence[Gpu]) -> Iterator[Html]:
    yield note(
        f"Each workload's best rate, over its best on {gpus[0].name}. A ratio within"
        f" {LEAST_CHANGE - 1:.0%} of 1 counts as the same. A peak explains a change if it bounds"
        " the workload on either GPU, and went the same way at least about as far."
    )
    order = list(workloads_by_scheme(gpus))
    for gpu in gpus[1:]:
        schemes: dict[str, list[Line]] = {scheme: [] for scheme in order}
        for gain in gains(gpus[0], gpu):
            schemes[gain.base.scheme].append(gain_line(gain))
        sections = [Section(scheme, lines) for scheme, lines in schemes.items() if lines]
        columns = [
            *labels("Workload"),
            *numbers("", ["Ratio", gpus[0].name, gpu.name]),
            *labels("Change", "Peak"),
        ]
        yield tag("h3", gpu.name)
        if sections:
            yield html_table(Table(columns, sections), "wide sortable")
        else:
            yield note(f"It has no workload in common with {gpus[0].name}.")


def gain_line(gain: Gain) -> Line:
    def rate_cell(row: Row) -> Html:
        batches = [f"batch {row.batch:,}"] if gain.base.batch != gain.other.batch else []
        return measured(quantity(row.rate, "/s"), row.rate, row, *batches)

    return [
        gain.base.workload.task,
        Number.ratio(gain.ratio, TIMES, (gain.base, gain.other)),
        rate_cell(gain.base),
        rate_cell(gain.other),
        gain.direction,
        gain.explanation,
    ]
