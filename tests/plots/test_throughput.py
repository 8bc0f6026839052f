"""The automatic figures never mix work, and a method looks the same in all of them."""

import csv

import pytest
from pqbench_plots.gpus import name_gpus
from pqbench_plots.looks import looks_of
from pqbench_plots.throughput import throughput_charts

from .made_up import cpu_row, row


@pytest.fixture
def chart(write):
    return lambda rows: throughput_charts(name_gpus([write("r.json", rows)]))["ml-kem-768"]


def rates(panel):
    return {series.label: [point.y for point in series.points] for series in panel.series}


def test_each_workload_has_a_panel_and_each_variant_its_best_shape(chart):
    rows = [row(1), row(3, grid_requested="2sm"), cpu_row(5), row(6, implementation="plug-in")]
    rows += [row(4, keys="shared", method="butterfly"), row(2, scope="host")]
    assert {panel.title: rates(panel) for panel in chart(rows).panels} == {
        "encaps": {"3-phase": [3], "reference (CPU)": [5], "plug-in 3-phase": [6]},
        "encaps, shared key": {"butterfly": [4]},
        "encaps, with copies": {"3-phase": [2]},
    }


@pytest.mark.parametrize(("batches", "bars"), [([1], 1), ([1, 1000], 2), ([1, 10, 1000], 0)])
def test_too_few_batches_for_a_curve_get_bars(chart, batches, bars):
    (axes,) = chart([row(batch=batch) for batch in batches]).draw().axes
    assert (len(axes.patches), len(axes.lines)) == (bars, 0 if bars else 1)


def test_the_csv_has_each_point_and_its_doubts(chart):
    lines = csv.DictReader(chart([row(7, batch=10), row(9, throttled=True)]).csv().splitlines())
    assert [(line["x"], float(line["y"]), line["notes"]) for line in lines] == [
        ("10", 7, ""),
        ("1000", 9, "throttled"),
    ]


@pytest.mark.parametrize("method", ["butterfly", "tensortru", "a plug-in"])
def test_a_method_keeps_its_colour_whatever_stands_beside_it(method):
    alone = looks_of({method: method})
    crowded = looks_of({"a GPU": None, "dp2a": "dp2a", method: method})
    assert alone[method].colour == crowded[method].colour
    assert len({look.colour for look in crowded.values()}) == 3


def test_a_structure_keeps_its_colour_in_an_operation_that_has_no_method(chart):
    def last_colour(*structures):
        rows = [row(op="matvec", method=None, matvec=name) for name in structures]
        return chart(rows).draw().axes[0].patches[-1].get_facecolor()

    colour = last_colour("schoolbook", "kybermat-2t")
    assert colour == last_colour("schoolbook", "kybermat-2", "kybermat-2t")
    assert colour != last_colour("schoolbook", "kybermat-2")
