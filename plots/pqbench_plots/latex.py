"""Tables as LaTeX floats, in which a cell's text stays text and can be read."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from .caveats import MEMORY_MARK
from .table import DASH, TIMES, Cell, Column, Line, Section, Table

#: LaTeX never breaks a float, and this many lines leave a page room for the caption.
LINES_A_PAGE = 40
#: At this many letters a table fits the 345 pt column of `article`, in type of 7 pt or more.
LETTERS_A_LINE = 92
#: The space between two columns, in letters.
GAP_LETTERS = 2
#: A letter's average width in a sentence.
LETTER_EM = 0.47
LATEX_SPELLINGS = {
    **{character: "\\" + character for character in "#$%&_{}"},
    # Braced, so that a preceding `\\` cannot read one as its option, nor two form a ligature.
    **{character: "{" + character + "}" for character in "[]*`"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    DASH: r"\textendash{}",
    TIMES: r"$\times$",
    "µ": r"\textmu{}",
    "²": r"\textsuperscript{2}",
    "†": r"\textsuperscript{\dag}",
    MEMORY_MARK: r"\textsuperscript{\ddag}",
}


def latex_text(text: object) -> str:
    """Other characters beyond ASCII are given by number, since pdfLaTeX stops at most of them."""
    spelled = (LATEX_SPELLINGS.get(c, c if c.isascii() else f"U+{ord(c):04X}") for c in str(text))
    # Two hyphens, as in a flag, would become a dash.
    return re.sub(r"-(?=-)", "-{}", "".join(spelled)).replace(r"\textendash{}", "--")


def as_latex(label: str, title: str, caption: str, tables: Sequence[Table]) -> str:
    """A table that is too wide is cut between its groups of columns, and one that is too long
    between its sections."""
    pages: list[list[Table]] = [[]]
    for part in (short for table in tables for t in narrowed(table) for short in shortened(t)):
        if pages[-1] and sum(map(height, [*pages[-1], part])) > LINES_A_PAGE:
            pages.append([])
        pages[-1].append(part)
    return "".join(floats(label, title, caption, pages))


def as_latex_pages(label: str, title: str, caption: str, table: Table) -> str:
    """A table of any length, with each line whole, as a float for each page."""
    starts = range(0, len(table.lines), LINES_A_PAGE)
    pages = [[Table.plain(table.columns, table.lines[i : i + LINES_A_PAGE])] for i in starts]
    return "\\clearpage\n".join(floats(label, title, caption, pages))


def letters(table: Table) -> int:
    def widest(index: int, column: Column) -> int:
        texts = [*column.title.split("\n"), *(str(line[index]) for line in lines)]
        return column.wraps_at or max(map(len, texts))

    lines = table.lines
    return sum(GAP_LETTERS + widest(*each) for each in enumerate(table.columns))


def narrowed(table: Table) -> list[Table]:
    """Each part repeats the columns that name the lines."""
    first_group = next((span.start for heading, span in table.groups if heading), 0)
    names = [i for i in range(first_group) if table.columns[i].is_label]
    parts = [list(range(first_group))]
    for _, span in table.groups:
        if span.start < first_group:
            continue
        if parts[-1] != names and letters(table.with_columns([*parts[-1], *span])) > LETTERS_A_LINE:
            parts.append(list(names))
        parts[-1] += span
    return [table.with_columns(part) for part in parts] if table.groups else [table]


def height(table: Table) -> int:
    """In lines of text, of which the rules and titles take three."""

    def lines_of(line: Line) -> int:
        pairs = zip(table.columns, line, strict=True)
        return max(len(textwrap.wrap(str(x), c.wraps_at)) if c.wraps_at else 1 for c, x in pairs)

    return 3 + len(table.sections) + sum(map(lines_of, table.lines))


def shortened(table: Table) -> list[Table]:
    parts: list[list[Section]] = [[]]
    for section in table.sections:
        if parts[-1] and height(Table(table.columns, [*parts[-1], section])) > LINES_A_PAGE:
            parts.append([])
        parts[-1].append(section)
    return [Table(table.columns, sections) for sections in parts]


def floats(label: str, title: str, caption: str, pages: Iterable[Sequence[Table]]) -> Iterator[str]:
    for page, tables in enumerate(pages, start=1):
        name, words = (label, caption) if page == 1 else (f"{label}-{page}", "Continued.")
        short, long = latex_text(title), latex_text(f"{title}. {words}")
        lines = [
            r"% Needs \usepackage{booktabs,graphicx}.",
            r"\begin{table*}[tp]",
            r"\centering",
            rf"\caption[{{{short}}}]{{\footnotesize {long}}}",
            rf"\label{{tab:{name}}}\smallskip\footnotesize\setlength{{\tabcolsep}}{{4pt}}",
        ]
        for table in tables:
            # A table shrinks to fit the page, but never grows.
            lines.append(r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%")
            lines.extend(tabular(table))
            lines.append(r"}\par\medskip")
        yield "\n".join([*lines, r"\end{table*}", ""])


def tabular(table: Table) -> Iterator[str]:
    def line_of(cells: Iterable[str]) -> str:
        return " & ".join(cells) + r" \\"

    yield rf"\begin{{tabular}}{{{''.join(map(alignment, table.columns))}}}"
    yield r"\toprule"
    if groups := table.groups:
        yield line_of(rf"\multicolumn{{{len(s)}}}{{c}}{{{latex_text(name)}}}" for name, s in groups)
        yield " ".join(rf"\cmidrule(lr){{{s.start + 1}-{s.stop}}}" for name, s in groups if name)
    yield line_of(map(title_of, table.columns))
    for section in table.sections:
        yield r"\midrule"
        if section.heading:
            heading = rf"\textit{{{latex_text(section.heading)}}}"
            yield line_of([rf"\multicolumn{{{len(table.columns)}}}{{l}}{{{heading}}}"])
        for line in section.lines:
            yield line_of(map(cell_of, table.columns, line))
    yield r"\bottomrule"
    yield r"\end{tabular}%"


def alignment(column: Column) -> str:
    if column.wraps_at:
        return f"p{{{LETTER_EM * column.wraps_at:.1f}em}}"
    return "l" if column.is_label else "r"


def title_of(column: Column) -> str:
    first, *others = map(latex_text, column.title.split("\n"))
    return r"\shortstack[r]{" + r"\\".join([first, *others]) + "}" if others else first


def cell_of(column: Column, cell: Cell) -> str:
    """A narrow column cannot be justified. The group keeps `\\raggedright` from the line's end."""
    if column.wraps_at and str(cell):
        return rf"\parbox[t]{{\linewidth}}{{\raggedright {latex_text(cell)}\strut}}"
    return latex_text(cell)
