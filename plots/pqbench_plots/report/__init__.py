"""`pqbench report`: one page that loads nothing, and needs its script only to sort and filter."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from .. import style
from ..errors import UsageError, notice
from ..gpus import Gpu, name_gpus
from ..output import check_target, write_file
from ..results import Results
from ..table import Html
from .answers import overview, workload_gains
from .facts import gpu_table
from .figures import paper_exhibits, throughput_against_latency
from .markup import fragment, html_table, tag, void_tag
from .troubles import doubted_rows, troubled_rows
from .workloads import best_configurations, sizing_answers, stage_breakdowns


def report(files: Sequence[Results], output: Path, bounds_ms: Sequence[float], force: bool) -> None:
    check_target(output, files, force)
    if not any(results.rows for results in files):
        raise UsageError(f"{files[0].path}: nothing to report: it has no rows")
    for results in files:
        for warning in results.warnings:
            notice(warning)
    style.apply()
    write_file(output, page(name_gpus(files), bounds_ms).source)


def parts_of(gpus: Sequence[Gpu], bounds_ms: Sequence[float]) -> dict[str, Iterator[Html]]:
    has_rates = any(gpu.workloads for gpu in gpus)
    parts = {"Summary": overview(gpus)}
    if len(gpus) > 1 and has_rates:
        parts["Gains"] = workload_gains(gpus)
    parts["GPUs" if len(gpus) > 1 else "GPU"] = iter([html_table(gpu_table(gpus))])
    if has_rates:
        parts |= {
            "Best configurations": best_configurations(gpus),
            "Sizing": sizing_answers(gpus, bounds_ms),
            "Throughput against latency": throughput_against_latency(gpus),
            "Stages": stage_breakdowns(gpus),
            "The papers": paper_exhibits(gpus),
        }
    return parts | {
        "Rows in doubt": doubted_rows(gpus),
        "Rows that are not ok": troubled_rows(gpus),
    }


def page(gpus: Sequence[Gpu], bounds_ms: Sequence[float]) -> Html:
    parts = parts_of(gpus, bounds_ms)
    title = "pqbench: " + ", ".join(gpu.name for gpu in gpus)
    stylesheet, script = (
        Path(__file__).with_name(name).read_text(encoding="utf-8")
        for name in ("report.css", "tables.js")
    )
    head = tag(
        "head",
        void_tag("meta", charset="utf-8"),
        void_tag("meta", http_equiv="Content-Security-Policy", content=policy(script)),
        void_tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Html(stylesheet)),
    )
    links = (tag("a", heading, href=f"#{anchor(heading)}") for heading in parts)
    sections = (tag("section", tag("h2", h), *part, id=anchor(h)) for h, part in parts.items())
    body = tag("body", tag("h1", title), tag("nav", *links), *sections, tag("script", Html(script)))
    return fragment([Html("<!DOCTYPE html>\n"), tag("html", head, body, lang="en"), "\n"])


def policy(script: str) -> str:
    """The browser may fetch nothing, and run no script but this one."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    sources = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    return f"{sources}; script-src 'sha256-{digest}'"


def anchor(heading: str) -> str:
    return heading.lower().replace(" ", "-")
