"""`pqbench report`: one page that needs no other file, and runs no script."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from .. import caveats, style
from ..errors import UsageError, notice, printable
from ..results import Results
from ..table import Html, Line, Section, Table, labels, numbers
from ..units import quantity
from .figures import paper_exhibits, throughput_against_latency
from .gpus import Gpu, gpu_table, name_gpus
from .markup import fragment, html_table, note, tag, void_tag
from .workloads import best_configurations, sizing_answers, stage_breakdowns

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def report(files: Sequence[Results], output: Path, bounds_ms: Sequence[float], force: bool) -> None:
    style.apply()
    gpus = name_gpus(files)
    if output.exists():
        if any(output.samefile(results.path) for results in files):
            raise UsageError(f"{output} is one of the result files")
        if not force:
            raise UsageError(f"{output} exists; --force overwrites it")
    for gpu in gpus:
        if not gpu.results.rows:
            raise UsageError(f"{gpu.results.path}: nothing to report: it has no rows")
        for warning in gpu.results.warnings:
            notice(warning)
    text = page(gpus, bounds_ms).source
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(text, encoding="utf-8")
    print(printable(output))


def page(gpus: Sequence[Gpu], bounds_ms: Sequence[float]) -> Html:
    parts = {"GPUs" if len(gpus) > 1 else "GPU": gpu_facts(gpus)}
    if any(gpu.workloads for gpu in gpus):
        parts |= {
            "Best configurations": best_configurations(gpus),
            "Sizing": sizing_answers(gpus, bounds_ms),
            "Throughput against latency": throughput_against_latency(gpus),
            "Stages": stage_breakdowns(gpus),
            "The papers": paper_exhibits(gpus),
        }
    parts["Rows in doubt"] = doubted_rows(gpus)
    parts["Rows that are not ok"] = troubled_rows(gpus)

    title = "pqbench: " + ", ".join(gpu.name for gpu in gpus)
    stylesheet = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    head = tag(
        "head",
        void_tag("meta", charset="utf-8"),
        void_tag("meta", http_equiv="Content-Security-Policy", content=POLICY),
        void_tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Html(stylesheet)),
    )
    links = (tag("a", heading, href=f"#{anchor(heading)}") for heading in parts)
    sections = (tag("section", tag("h2", h), *part, id=anchor(h)) for h, part in parts.items())
    body = tag("body", tag("h1", title), tag("nav", *links), *sections)
    return fragment([Html("<!DOCTYPE html>\n"), tag("html", head, body, lang="en"), "\n"])


def anchor(heading: str) -> str:
    return heading.lower().replace(" ", "-")


def gpu_facts(gpus: Sequence[Gpu]) -> Iterator[Html]:
    for gpu in gpus:
        yield from (tag("p", warning, class_="warning") for warning in gpu.results.warnings)
        if not gpu.results.timed:
            yield tag("p", f"{gpu.name}: no row is timed", class_="warning")
    yield html_table(gpu_table(gpus))


def doubted_rows(gpus: Sequence[Gpu]) -> Iterator[Html]:
    sections = []
    for gpu in gpus:
        lines: list[Line] = [
            [
                tag("details", tag("summary", row.configuration), tag("code", row.command)),
                "; ".join([*map(caveats.explained, row.doubts), *caveats.coin_notes(row)]),
                quantity(row.rate, "/s") + caveats.DOUBT_MARK,
            ]
            for row in gpu.results.timed
            if row.doubts
        ]
        if lines:
            sections.append(Section(gpu.name, lines))
    if sections:
        yield note(f"Wherever a number comes from one of these rows, it has a {caveats.DOUBT_MARK}")
        columns = [*labels("Configuration", "Doubts"), *numbers("", ["Rate"])]
        yield html_table(Table(columns, sections), "wide prose")
    else:
        yield note("None.")


def troubled_rows(gpus: Sequence[Gpu]) -> Iterator[Html]:
    sections = []
    for gpu in gpus:
        lines: list[Line] = [
            [
                tag("strong", row.status),
                tag("details", tag("summary", row.configuration), tag("code", row.command)),
                row.reason or "",
            ]
            for row in gpu.results.rows
            if row.status != "ok"
        ]
        if lines:
            sections.append(Section(gpu.name, lines))
    if sections:
        yield html_table(Table(labels("Status", "Configuration", "Reason"), sections), "wide prose")
    else:
        yield note("None: every row was verified.")
