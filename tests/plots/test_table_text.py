"""Text from a result file stays text, and numbers keep their meaning, in every format."""

import csv
import io

import pytest
from pqbench_plots.latex import as_latex, latex_text
from pqbench_plots.table import ABSENT, DASH, Number, Section, Table, labels, numbers
from pqbench_plots.table_text import as_csv, as_markdown
from pqbench_plots.units import quantity, significant

from .latex import compile_latex, needs_latex

AWKWARD = r"[x] \input{secret} $a_b^c$ 100% #1 & ~ ^^5c <b>|" + '"q", 漢'


def table_of(text):
    columns = [*labels("Name"), *numbers("Rate", ["a", "b"])]
    return Table(columns, [Section(text, [[text, Number.of(1234.5678), ABSENT]] * 2)])


def csv_line(text):
    return next(csv.DictReader(io.StringIO(as_csv([table_of(text)]))))


def test_csv_has_bare_numbers_and_whole_text():
    wanted = {"Source": AWKWARD, "Name": AWKWARD, "Rate: a": "1234.5678", "Rate: b": ""}
    assert csv_line(AWKWARD) == wanted


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", " =1"])
def test_csv_has_no_formulas(formula):
    assert csv_line(formula)["Name"] == csv_line(formula)["Source"] == "'" + formula


def test_markdown_has_no_tags_links_or_extra_cells():
    text = as_markdown("Title", "Caption", [table_of("<b>|[a](b)")])
    assert r"| \<b\>\|\[a\](b) | 1,235 |" in text


def test_markdown_makes_no_link_of_a_bare_address():
    text = as_markdown("", "", [table_of("https://a.b www.a.b a@b.c")])
    assert r"https\://a.b www\.a.b a\@b.c" in text


def test_latex_keeps_a_flags_two_hyphens():
    assert latex_text(f"--max-noise {DASH}") == "-{}-max-noise --"


def test_latex_has_no_commands():
    assert latex_text(r"\input{a_b} 5%") == r"\textbackslash{}input\{a\_b\} 5\%"
    assert as_latex("label", AWKWARD, AWKWARD, [table_of(AWKWARD)]).isascii()


@needs_latex
def test_latex_compiles():
    log = compile_latex(as_latex("label", AWKWARD, AWKWARD, [table_of(AWKWARD)]))
    assert "(1 page" in log


@pytest.mark.parametrize(
    ("value", "plain", "prefixed"),
    [
        (0, "0", "0 s"),
        (0.012345, "0.0123", "12.3 ms"),
        (9.996, "10.0", "10.0 s"),
        (999.7, "1,000", "1.00 ks"),
        (1_234_567, "1,235,000", "1.23 Ms"),
    ],
)
def test_numbers_have_three_significant_digits(value, plain, prefixed):
    assert (significant(value), quantity(value, "s")) == (plain, prefixed)
