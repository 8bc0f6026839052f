"""The claims table: each paper's headline ratios beside this GPU's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..row import Row
from ..table import ABSENT, DASH, TIMES, Column, Line, Number, Section, Table
from ..units import factor
from .claim import Claim
from .exhibit import Design, Sources
from .measured import Measured, waits_for_memory
from .verdict import LEAST_GAIN, SHARE_THAT_HOLDS, Interval, ratio_interval, verdict_text

COLUMNS = [
    Column("Claim", is_label=True, wraps_at=18),
    Column("Published"),
    Column("On", is_label=True, wraps_at=6),
    Column("Measured"),
    Column("Interval"),
    Column("Verdict", is_label=True, wraps_at=8),
    Column("What differs", is_label=True, wraps_at=21),
]
CAPTION = (
    "A ratio is the proposal's rate over its baseline's, or for a count the baseline's over the"
    f" proposal's. A claim holds with {SHARE_THAT_HOLDS:.0%} or more of the published gain over 1,"
    f" and is weaker with less. Within {LEAST_GAIN - 1:.0%} of 1 there is no gain, and below that"
    " it is reversed. An interval that spans two verdicts gets both. It combines the two rows' 95%"
    " intervals, or their standard deviations if they have none."
)


def claims_design(sources: Sources, papers: Mapping[str, Sequence[Claim]]) -> Design:
    gpu = sources.gpu()
    sections = [
        Section(paper, [claim_line(claim, gpu) for claim in claims])
        for paper, claims in papers.items()
    ]
    return Design("The papers' claims, on this GPU", CAPTION, [Table(COLUMNS, sections)])


def claim_line(claim: Claim, gpu: Measured) -> Line:
    rivals = gpu.find(**claim.proposal), gpu.find(**{**claim.proposal, **claim.baseline})
    published = Number.ratio(claim.published, TIMES, ())
    ratio, interval = measured_ratio(claim, *rivals)
    if ratio.is_absent:
        span, verdict = DASH, "not measured"
    else:
        span = "exact" if claim.count else " to ".join(map(factor, interval or ())) or DASH
        verdict = verdict_text(interval, claim.published)
    words = f"{claim.words} ({claim.place})"
    return [words, published, claim.hardware, ratio, span, verdict, claim.differences]


def measured_ratio(
    claim: Claim, proposal: Row | None, baseline: Row | None
) -> tuple[Number, Interval | None]:
    if proposal is None or baseline is None:
        return ABSENT, None
    if claim.count:
        new, old = getattr(proposal, claim.count), getattr(baseline, claim.count)
        if not new or not old:
            return ABSENT, None
        return Number.ratio(old / new, TIMES, ()), Interval(old / new, old / new)
    ratio = Number.ratio(proposal.rate / baseline.rate, TIMES, (proposal, baseline))
    shown = replace(ratio, shows_memory=waits_for_memory(proposal))
    # A rate that the GPU cannot give proves nothing either way.
    is_possible = proposal.is_ranked and baseline.is_ranked
    return shown, ratio_interval(proposal, baseline) if is_possible else None
