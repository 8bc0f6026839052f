"""An exhibit is one of a paper's tables or figures, remade from a result file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from .. import caveats
from ..charts import Chart
from ..results import Results
from ..row import Row
from ..table import Cell, Column, Line, Number, Section, Table, labels
from ..table_text import as_csv
from ..units import counted
from .measured import MEMORY_BOUND_SHARE, Measured
from .published import DISPUTED, AxisValue, Published, published_tables

Source = Measured | Published

#: The two operations that TensorCrypto, DPCrypto and K2-RED call a key exchange.
KEY_EXCHANGE = ("encaps", "decaps")


@dataclass(frozen=True)
class Design:
    """An exhibit's content, as its paper's module defines it: either tables or a chart."""

    title: str
    caption: str
    tables: Sequence[Table] = ()
    chart: Chart | None = None
    #: The headings that its CSV spells otherwise, since scripts look for them by those names.
    csv_names: Mapping[str, str] = field(default_factory=dict)

    @property
    def csv(self) -> str:
        return as_csv([table.renamed(self.csv_names) for table in self.tables])


@dataclass
class Sources:
    """Where one exhibit gets its numbers."""

    name: str
    results: Results
    measured: list[Measured] = field(default_factory=list)

    def gpu(self, **axes: AxisValue) -> Measured:
        self.measured.append(Measured(self.results, {"backend": "cuda", **axes}))
        return self.measured[-1]

    def cpu(self, **axes: AxisValue) -> Measured:
        self.measured.append(Measured(self.results, {"backend": "cpu", **axes}))
        return self.measured[-1]

    def published(self, part: str = "") -> list[Published]:
        return list(published_tables()[f"{self.name} {part}".strip()].values())

    def gpu_and_published(self, **axes: AxisValue) -> list[Source]:
        return [self.gpu(**axes), *self.published()]

    def cpu_and_published(self, **axes: AxisValue) -> list[Source]:
        return [self.cpu(**axes), *self.published("cpu")]


def as_shown(source: Source, line: Line) -> Line:
    """What a paper does not give is blank, so that a dash always means a row that the run lacks."""
    if isinstance(source, Measured):
        return line
    return ["" if isinstance(cell, Number) and cell.is_absent else cell for cell in line]


def section_each(
    sources: Sequence[Source], columns: Sequence[Column], lines: Callable[[Source], Iterable[Line]]
) -> Table:
    """A section for each source, with the same lines. A paper's empty lines are left out."""
    sections = []
    for source in sources:
        shown = (as_shown(source, line) for line in lines(source))
        kept = [line for line in shown if any(isinstance(cell, Number) for cell in line)]
        sections.append(Section(source.heading, kept))
    return Table(columns, sections)


def line_each(
    sources: Sequence[Source], columns: Sequence[Column], line: Callable[[Source], Line]
) -> Table:
    def headed(source: Source) -> list[Cell]:
        cells = line(source)  # First, since the heading tells of the rows that were used.
        return [source.heading, *as_shown(source, cells)]

    return Table.plain([*labels("Source"), *columns], map(headed, sources))


@dataclass(frozen=True)
class Exhibit:
    #: The preset that measures it.
    paper: str
    design: Design
    sources: Sources

    @property
    def name(self) -> str:
        return self.sources.name

    @property
    def used(self) -> list[Row]:
        return [row for source in self.sources.measured for row in source.used]

    @property
    def lacking(self) -> list[str]:
        """The flags of each configuration that it wants, and for which the file has no ok row."""
        return list(dict.fromkeys(x for source in self.sources.measured for x in source.lacking))

    @property
    def can_be_drawn(self) -> bool:
        return any(row.backend == "cuda" for row in self.used)

    @property
    def caption(self) -> str:
        results = self.sources.results
        cache = "warm" if any(row.warm for row in self.used) else "flushed"
        sentences = [
            self.design.caption,
            f"Measured on {results.device.name} by pqbench {results.build}:"
            f" medians of verified launches, L2 {cache}.",
        ]
        cells = [cell for table in self.design.tables for line in table.lines for cell in line]
        if any(isinstance(cell, Number) and DISPUTED in cell.text for cell in cells):
            sentences.append(
                f"{DISPUTED} As printed in the paper, though its other numbers disagree."
            )
        if any(isinstance(cell, Number) and cell.shows_memory for cell in cells):
            sentences.append(
                f"{caveats.MEMORY_MARK} At {MEMORY_BOUND_SHARE:.0%} or more of the memory's peak,"
                " which hides what the method could do."
            )
        # A count of operations does not depend on the timing, and so carries no row.
        timed = [row for cell in cells if isinstance(cell, Number) for row in cell.rows]
        if said := caveats.sentences(self.used if self.design.chart else timed):
            sentences.append(said)
        if self.lacking:
            count = counted(len(self.lacking), "configuration")
            sentences.append(f"The run lacks {count}, which --config {self.paper} measures.")
        return " ".join(sentences)
