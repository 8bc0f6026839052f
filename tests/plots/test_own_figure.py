"""The user's own figure shows what was asked, and never joins rows that do different work."""

import csv
from pathlib import Path

import pytest
from pqbench_plots.gpus import name_gpus
from pqbench_plots.own_figure.drawing import own_figure
from pqbench_plots.own_figure.request import Request

from .made_up import cpu_row, row, sampled_row


@pytest.fixture
def draw(write):
    def make(*files, x="batch", by=(), y="rate"):
        loaded = [write(f"{n}.json", rows, name=f"GPU {n}") for n, rows in enumerate(files)]
        return own_figure(name_gpus(loaded), Request(x, by, y)).figure

    return make


def legend(figure):
    return [text.get_text() for text in figure.legends[0].texts]


def words(figure):
    return " ".join(text.get_text() for text in figure.texts)


def curves(figure, style="-"):
    lines = figure.axes[0].lines
    return [line.get_xydata().tolist() for line in lines if line.get_linestyle() == style]


def test_each_gpu_has_a_curve_of_its_fastest_rows_and_its_limit(draw):
    first = [row(rate, batch=n, limit_ops_per_s=9) for n, rate in ((10, 1), (100, 2))]
    figure = draw([*first, row(1, batch=100, method="slow")], [row(3, batch=10), row(4, batch=100)])
    assert legend(figure) == ["GPU 0", "GPU 1"]
    assert curves(figure) == [[[10, 1], [100, 2]], [[10, 3], [100, 4]]]
    assert curves(figure, ":") == [[[10, 9], [100, 9]]]
    assert "the fastest over method" in words(figure)
    assert "different work" not in words(figure)


@pytest.mark.parametrize(("y", "ends"), [("rate", [5e5, 2e6]), ("latency", [5e-4, 2e-3])])
def test_a_whisker_spans_the_interval(draw, y, ends):
    figure = draw([sampled_row([1e6] * 9, ci_low_ns=5e5, ci_high_ns=2e6)], y=y)
    ((low, high),) = figure.axes[0].collections[0].get_segments()
    assert [low[1], high[1]] == pytest.approx(ends)
    assert "a single round" in words(figure)


def test_different_work_is_kept_apart_and_the_legend_says_so(draw):
    rows = [row(), row(keys="shared"), row(op="decaps"), cpu_row(5)]
    figure = draw(rows, by=("method",))
    assert legend(figure) == [
        "encaps, 3-phase",
        "encaps, shared key, 3-phase",
        "decaps, 3-phase",
        "CPU, encaps, reference",
    ]
    assert "different work: they differ in op, keys" in words(figure)


def test_names_make_bars_and_latencies_of_two_batches_are_never_merged(draw):
    rows = [row(1e6, batch=batch, method=method) for batch in (10, 100) for method in "ba"]
    figure = draw(rows, x="method", y="latency")
    assert [label.get_text() for label in figure.axes[0].get_xticklabels()] == ["a", "b"]
    assert legend(figure) == ["batch 10", "batch 100"]
    assert [bar.get_height() for bar in figure.axes[0].patches] == [1e-5, 1e-5, 1e-4, 1e-4]


def test_more_series_than_colours_are_spread_over_panels(draw):
    figure = draw([row(op=op, scheme=f"s{n}") for op in ("ntt", "intt") for n in range(4)])
    assert [axes.get_title() for axes in figure.axes] == ["ntt", "intt"]


def test_doubts_and_coins_are_in_the_figure(draw):
    figure = draw([row(scheme="ntruhps2048509", throttled=True)])
    assert [text.get_text() for text in figure.axes[0].texts] == ["!"]
    assert "1 throttled" in words(figure)
    assert "2,413" in words(figure)


def test_it_replaces_the_automatic_figures_and_has_its_csv(pqbench, write):
    write("r.json", [row(1, block=64), row(2, block=64, batch=9), row(3, block=128, method="m")])
    printed = pqbench("plot r.json --x block --by method")
    stem = "figures/rate-against-block-by-method"
    assert printed.out.split() == [f"{stem}.{kind}" for kind in ("png", "pdf", "csv")]
    lines = csv.DictReader(Path(f"{stem}.csv").read_text().splitlines())
    points = [(line["series"], line["block"], line["ops_per_s"]) for line in lines]
    assert points == [("3-phase", "64", "2"), ("m", "128", "3")]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--x size", "'size' is not one of scheme, op,"),
        ("--by batch", "already the x axis"),
        ("--x split", "no selected row has a value for split"),
        ("--by method", "70 series are too many"),
        ("--x method", "70 values of method are too many"),
    ],
)
def test_a_figure_that_cannot_be_drawn_is_one_line(pqbench, write, flags, message):
    write("r.json", [row(method=f"m{n}", samples=2) for n in range(70)])
    (line,) = pqbench(f"plot r.json {flags}", code=2).err.splitlines()
    assert message in line
    assert not Path("figures").exists()
